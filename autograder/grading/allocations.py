"""Finds a line that does quadratic work on whole arrays, by counting the bytes that it allocates.

A loop that masks, slices or copies the whole input on each pass is a common slow answer. A clock
needs seconds to see it grow, since the loop's own time hides it on small inputs. A count sees it
sooner. The clock serves only to give up a very slow call, and to leave out unwritten arrays.
"""

import math
from contextlib import suppress
from typing import Any, NamedTuple, NoReturn

import msgspec

from autograder.grading.collect import SMALLEST_SIZE, Case, Test, body_errors
from autograder.grading.proxy import Call, Student
from autograder.sandbox.channel import Kind
from autograder.sandbox.module import SandboxedModule
from autograder.sandbox.protocol import Allocations, Fault, FaultError, Place, StalledError, Tally

# A call's opening ends after this many lines, or once a line has allocated on this many passes.
_OPENING_LINES, _OPENING_PASSES = 200, 6
# A line is a suspect if it allocates on this many passes of an opening, and on the latest at least
# this many bytes for each unit of size.
_LEAST_PASSES, _LEAST_BYTES = 3, 1 / 16
# Whole calls are counted at this share of the trial size, and at a size `_STEP` times smaller.
# A line's passes must grow by the last factor between the two.
_SHARE_OF_TRIAL, _STEP, _LEAST_GROWTH = 1 / 8, 4, 3.5
# Counting slows every line, so a whole call may run only this many for each unit of size.
_MOST_LINES = 100
# An opening and a whole call are given up after these shares of the test's time limit.
_OPENING_SHARE, _WHOLE_SHARE = 1 / 16, 1 / 4
# Code that fills new arrays of a test's full size seldom goes faster than this many bytes a second.
_BYTES_A_SECOND = 8 * 10**9


def find_wasteful_line(test: Test, case: Case, program: SandboxedModule) -> Place | None:
    """Return the worst of the lines that allocate a share of the input on each of many passes.

    Together they must be on course for more bytes than could be written within the test's limit.
    """
    assert test.sizes and test.scale_seconds
    trial_size, full_size = test.sizes
    counter = _Counter(case, program, test.scale_seconds)
    size = round(trial_size * _SHARE_OF_TRIAL / _STEP)
    if size < SMALLEST_SIZE or not (suspects := _growing_lines(counter, trial_size, full_size)):
        return None
    quadratic = _quadratic_bytes(counter, suspects, size)
    if sum(quadratic.values()) * full_size**2 < _BYTES_A_SECOND * test.scale_seconds:
        return None
    return max(quadratic, key=quadratic.__getitem__)


class _Counter(NamedTuple):
    """Counts the first call that a test makes at some size. A call that fails has no lines."""

    case: Case
    program: SandboxedModule
    seconds: float

    def opening(self, size: int) -> dict[Place, Tally]:
        counted = self._count(size, _OPENING_LINES, _OPENING_PASSES, _OPENING_SHARE)
        return dict(counted.lines) if counted else {}

    def whole_call(self, size: int) -> dict[Place, Tally]:
        counted = self._count(size, _MOST_LINES * size, _MOST_LINES * size, _WHOLE_SHARE)
        return dict(counted.lines) if counted and counted.is_complete else {}

    def _count(self, size: int, lines: int, passes: int, share: float) -> Allocations | None:
        if (call := _first_call(self.case, size)) is None:
            return None
        request = (call.name, call.args, call.kwargs), lines, passes
        try:
            with self.program.measuring():
                reply = self.program.request(Kind.COUNT, request, self.seconds * share)
            return msgspec.convert(reply.value, Allocations)
        except (FaultError, StalledError, msgspec.ValidationError):
            return None


def _growing_lines(counter: _Counter, trial_size: int, full_size: int) -> set[Place]:
    """Return the lines that repeat, and allocate far more on a pass at full size than in a trial.

    Small inputs cannot show this. An answer that works in large blocks of a fixed size, or has
    another method for small inputs, is quadratic on them and still right.
    """

    def bytes_a_pass(size: int) -> dict[Place, int]:
        return {
            place: tally.latest
            for place, tally in counter.opening(size).items()
            if tally.passes >= _LEAST_PASSES and tally.latest >= _LEAST_BYTES * size
        }

    in_trial = bytes_a_pass(trial_size)
    in_full = bytes_a_pass(full_size) if in_trial else {}
    # This is halfway between no growth and growth in proportion.
    factor = math.sqrt(full_size / trial_size)
    return {place for place, nbytes in in_trial.items() if in_full.get(place, 0) > factor * nbytes}


def _quadratic_bytes(counter: _Counter, suspects: set[Place], size: int) -> dict[Place, float]:
    """Return b for each suspect whose passes grow with n, if its bytes in all are a·n + b·n²."""
    small = counter.whole_call(size)
    suspects = suspects & small.keys()
    large = counter.whole_call(_STEP * size) if suspects else {}
    return {
        place: (tally.nbytes - _STEP * small[place].nbytes) / (_STEP * (_STEP - 1) * size**2)
        for place, tally in large.items()
        if place in suspects and tally.passes >= _LEAST_GROWTH * small[place].passes
    }


def _first_call(case: Case, size: int) -> Call | None:
    """Run a test's body as far as its first call of the student's code, which is not made."""
    calls = []

    def stop(name: str, /, *args: Any, **kwargs: Any) -> NoReturn:
        calls.append(Call(name, args, kwargs))
        raise FaultError(Fault("skipped"))

    with suppress(*body_errors()):
        case(student=Student(stop), size=size)
    return calls[0] if calls else None
