"""Checks gradients, for hidden tests only. This is close to an exercise, so no bundle has it."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.testing.once import computed_once

Array = NDArray[np.float64]


def finite_differences(f: Callable[[Array], float], point: Array, step: float = 1e-3) -> Array:
    """Estimate the gradient of a trusted `f`, at a point of any shape.

    The five-point formula is good to about 1e-11 on moderate data, far inside the tolerance.
    """
    gradient = np.zeros(point.shape)
    for index in np.ndindex(point.shape):
        h = np.zeros(point.shape)
        h[index] = step
        near, far = f(point + h) - f(point - h), f(point + 2 * h) - f(point - 2 * h)
        gradient[index] = (8 * near - far) / (12 * step)
    return gradient


def slope_of(function: Callable[..., float], *arguments: Any, position: int = -1) -> Array:
    """Estimate a trusted function's gradient in one of its arguments, once for a whole class."""
    return _estimator(function)(arguments, position)


@cache
def _estimator(function: Callable[..., float]) -> Callable[[tuple[Any, ...], int], Array]:
    # The values at the points in between are not worth remembering.
    bare = inspect.unwrap(function)

    @computed_once
    def estimate(arguments: tuple[Any, ...], position: int) -> Array:
        def at(point: Array) -> float:
            moved = list(arguments)
            moved[position] = point
            return float(bare(*moved))

        return finite_differences(at, np.asarray(arguments[position]))

    return estimate
