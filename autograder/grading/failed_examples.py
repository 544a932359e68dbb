"""Finds more examples on which a test fails, and picks the one that shows the fault best.

The smallest example is often 2 by 2, and there a transposition or a mix-up of sizes is hidden.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import dropwhile
from typing import Any, NamedTuple

import numpy as np

from autograder.diagnosis.relations import WrongCall, factor_of
from autograder.grading.proxy import Call
from autograder.sandbox.protocol import FaultError, Raised, StalledError
from autograder.testing.compare import Mismatch
from autograder.testing.display import MOST_ENTRIES_SHOWN

Case = dict[str, Any]
Shape = tuple[int, ...]

# The search is bounded by counts and not by time, so that it gives the same result on each run.
_MOST_CASES_RUN = 12
_MOST_OF_ONE_SHAPE = 2
_ENOUGH_EXAMPLES = 4
_MOST_BYTES_KEPT = 2**24
# These errors do not depend on the example.
_ALWAYS_THE_SAME = (
    "NotImplementedError", "NameError", "ImportError", "ModuleNotFoundError", "RecursionError",
)  # fmt: skip


class FailedExample(NamedTuple):
    """One case of a test, the error that the test raised on it, and the calls that it had made."""

    case: Case
    error: BaseException
    calls: list[Call]

    @property
    def raised(self) -> Raised | None:
        """The exception from the student's code, if that is why the example failed."""
        if isinstance(self.error, FaultError) and self.error.fault.kind == "raised":
            return self.error.fault.raised
        return None

    @property
    def is_ordinary(self) -> bool:
        """Whether it is a wrong value or an exception, of which other examples may tell more."""
        if self.raised:
            return self.raised.type_name not in _ALWAYS_THE_SAME
        return isinstance(self.error, Mismatch) and not self.error.mistake and bool(self.calls)

    @property
    def call(self) -> Call | None:
        """The call that gave the wrong value, or else the last call."""
        value = self.error.value if isinstance(self.error, Mismatch) else self
        sources = [call for call in self.calls if call.value is value] or self.calls
        return sources[-1] if sources else None

    @property
    def wrong_call(self) -> WrongCall | None:
        """The wrong value and its call, if the test compared it with one right answer."""
        if isinstance(self.error, Mismatch) and self.error.comparison and (call := self.call):
            return WrongCall(self.error.comparison, call.args, call.value)
        return None

    def compares_the_same_as(self, other: "FailedExample") -> bool:
        """Say whether both examples failed on the same part of a result."""
        own, theirs = self.error, other.error
        return (
            isinstance(own, Mismatch) and isinstance(theirs, Mismatch) and own.what == theirs.what
        )


def more_failing_examples(
    first: FailedExample, cases: Sequence[Case], run: Callable[[Case], FailedExample | None]
) -> list[FailedExample]:
    """Return `first`, and a few of the later cases that fail in a comparable way."""
    examples = [first]
    seen = Counter([tuple(_shapes(first.case))])
    for case in list(dropwhile(lambda case: case is not first.case, cases))[1:]:
        if seen.total() > _MOST_CASES_RUN or _are_enough(examples):
            break
        if sum(call.bytes_kept for each in examples for call in each.calls[-1:]) > _MOST_BYTES_KEPT:
            break
        shapes = tuple(_shapes(case))
        if shapes and seen[shapes] >= _MOST_OF_ONE_SHAPE:
            continue
        seen[shapes] += 1
        try:
            example = run(case)
        except StalledError:
            break
        if example and isinstance(example.error, FaultError) and not example.raised:
            break  # The worker passed a limit or ended, and may well do so again.
        if example and _is_comparable(example, first):
            examples.append(example)
    return examples


def clearest(examples: list[FailedExample]) -> FailedExample:
    """Return the earliest example among those whose sizes hide the least."""

    def rank(example: FailedExample) -> tuple[int, bool, int]:
        wrong = example.wrong_call
        in_result = _coincidences([wrong.comparison.wanted.shape]) if wrong else 0
        return _hiding_sizes(example), bool(example.raised), in_result

    return min(examples, key=rank)


def _are_enough(examples: list[FailedExample]) -> bool:
    """Say whether one example hides nothing, and there are enough to confirm a description."""
    if min(map(_hiding_sizes, examples)):
        return False
    if (wrong := examples[0].wrong_call) is None:
        return True
    if len(examples) < _ENOUGH_EXAMPLES:
        return False
    # A constant factor can be told from a size only once that size has varied.
    sizes = [sum(_shapes(example.case), ()) for example in examples]
    have_varied = all(len(set(size)) > 1 for size in zip(*sizes, strict=False))
    return have_varied or not factor_of(wrong.comparison)


def _is_comparable(example: FailedExample, first: FailedExample) -> bool:
    """Say whether an example seems to show the same fault as the first."""
    if not example.is_ordinary:
        return False
    if (own := first.raised) is None:
        # What gives a wrong value on equal sizes often cannot be computed on unequal ones.
        if example.raised:
            is_about_sizes = example.raised.type_name in ("ValueError", "IndexError", "LinAlgError")
            return is_about_sizes and _hiding_sizes(example) < _hiding_sizes(first)
        return example.compares_the_same_as(first)
    other = example.raised
    return other is not None and (other.type_name, other.frames) == (own.type_name, own.frames)


def _hiding_sizes(example: FailedExample) -> int:
    """Count the ways in which the sizes of the call's arguments may hide a fault."""
    call = example.call
    shapes = list(_shapes((call.args, call.kwargs))) if call else []
    # An array that is too large to print shows nothing at all.
    unprinted = sum(math.prod(shape) > MOST_ENTRIES_SHOWN for shape in shapes)
    return _coincidences(shapes) + 100 * unprinted


def _coincidences(shapes: list[Shape]) -> int:
    matrices = [shape for shape in shapes if len(shape) > 1]
    ones = sum(1 in shape for shape in shapes)
    squares = sum(len(set(shape)) < len(shape) for shape in matrices)
    twins = len(matrices) - len({tuple(sorted(shape)) for shape in matrices})
    # With two entries, reversed looks like shifted, and a factor of n like a factor of 2.
    is_tiny = max((size for shape in shapes for size in shape), default=3) < 3
    return ones + squares + twins + is_tiny


def _shapes(value: object, depth: int = 0) -> Iterator[Shape]:
    """Yield the shapes of the arrays among some arguments. Lists of rows are not opened."""
    if isinstance(value, np.ndarray) and value.ndim:
        yield value.shape
    elif isinstance(value, tuple | dict) and depth < 3:
        for item in value.values() if isinstance(value, dict) else value:
            yield from _shapes(item, depth + 1)
