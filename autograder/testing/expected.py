"""Checks many results at once, against the values that a test compares them with."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from autograder.testing.closeness import as_numbers, is_close
from autograder.testing.compare import Expected, Mismatch, parts


class ExpectedValues:
    """The numbers that a test expects from each of its calls.

    They are held to the strictest of the test's tolerances. So results that meet them pass every
    comparison, but only the test itself can say that results fail.
    """

    def __init__(self, expected: Sequence[Expected]) -> None:
        """Raise Mismatch if an expected value does not consist of numbers."""
        self._names = [each.parts for each in expected]
        arrays = list(self._arrays(each.value for each in expected))
        self._shapes = tuple(array.shape for array in arrays)
        self._numbers = np.concatenate(arrays, axis=None)
        self._rtol = min(each.rtol for each in expected)
        self._atol = min(each.atol for each in expected)

    def are_met_by(self, results: Iterable[object]) -> bool:
        """Say whether there is one result for each call, and it is close to the expected one."""
        arrays = []
        try:
            for array, shape in zip(self._arrays(results), self._shapes, strict=True):
                if array.shape != shape:  # Stopping here keeps large results from adding up.
                    return False
                arrays.append(array)
        except (Mismatch, ValueError):
            return False
        return self._are_close(np.concatenate(arrays, axis=None))

    def are_met_by_joined(self, shapes: tuple[tuple[int, ...], ...], entries: object) -> bool:
        """Do as `are_met_by`, for arrays of these shapes whose entries are joined in one vector."""
        if any(self._names) or shapes != self._shapes or (numbers := as_numbers(entries)) is None:
            return False
        return self._are_close(numbers)

    def _are_close(self, numbers: NDArray[np.float64]) -> bool:
        return bool(is_close(numbers, self._numbers, self._rtol, self._atol).all())

    def _arrays(self, values: Iterable[object]) -> Iterator[NDArray[np.float64]]:
        for value, names in zip(values, self._names, strict=True):
            for part in parts(value, *names) if names else (value,):
                if (array := as_numbers(part)) is None:
                    raise Mismatch("", part, "numbers")
                yield array
