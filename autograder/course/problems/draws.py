"""Draws a problem's numbers, with the same result on every machine."""

import math
import random
from collections.abc import Collection, Sequence
from typing import Any, TypeVar

import numpy as np

_T = TypeVar("_T")


class Draw:
    """A stream of random choices.

    Every method is built on `random.random`, the one stream that Python promises never to change.
    A student's computer and the grader must draw the same sheet, whatever NumPy they have.
    """

    def __init__(self, seed: str) -> None:
        self._next = random.Random(seed).random

    def choice(self, options: Sequence[_T], *shape: int) -> Any:
        """Return one of the options, or an array of that shape with an option in each entry."""
        picked = [options[int(self._next() * len(options))] for _ in range(math.prod(shape))]
        return np.reshape(np.array(picked), shape) if shape else picked[0]

    def integer(self, low: int, high: int, *shape: int, without: Collection[int] = ()) -> Any:
        """Return whole numbers from `low` to `high`, both included."""
        options = range(low, high + 1)
        return self.choice([n for n in options if n not in without] if without else options, *shape)

    def real(self, low: float, high: float, *shape: int) -> Any:
        """Return numbers between `low` and `high` that have two decimals, and are not 0."""
        return self.integer(round(low * 100), round(high * 100), *shape, without=[0]) / 100

    def sample(self, options: Sequence[_T], count: int) -> list[_T]:
        """Return options from different places in the sequence, in random order."""
        rest = list(options)
        return [rest.pop(int(self._next() * len(rest))) for _ in range(count)]
