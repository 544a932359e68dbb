"""Gradient and convexity checks."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from autograder.testing.compare import assert_at_most, numbers

Array = NDArray[np.float64]


def finite_differences(f: Callable[[Array], float], point: Array, step: float = 1e-3) -> Array:
    """The gradient of a trusted `f`, for a point of any shape.

    The five-point formula is good to about 1e-11 on moderate data, far inside the tolerance.
    """
    gradient = np.zeros(point.shape)
    for index in np.ndindex(point.shape):
        h = np.zeros(point.shape)
        h[index] = step
        near, far = f(point + h) - f(point - h), f(point + 2 * h) - f(point - 2 * h)
        gradient[index] = (8 * near - far) / (12 * step)
    return gradient


def assert_convex(f: Callable[[Array], object], a: Array, b: Array) -> None:
    """Halfway from `a` to `b`, a student's `f` lies on or below its chord."""
    at_a, at_b, halfway = (numbers(f(point), ()) for point in (a, b, (a + b) / 2))
    assert_at_most(halfway, float(at_a + at_b) / 2, "the value halfway between the first two")
