"""Finds a line that does quadratic work on whole arrays, by counting the bytes that it allocates.

A loop that masks, slices or copies the whole input on each pass is the commonest slow answer. A
clock needs seconds to see it grow, since the loop's own time hides it on small inputs. A count
sees it at once, and is the same on every machine.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NoReturn

import msgspec

from autograder.grading.collect import SMALLEST_SIZE, Test, body_errors
from autograder.grading.proxy import Call, Student
from autograder.sandbox.channel import Kind
from autograder.sandbox.module import SandboxedModule
from autograder.sandbox.protocol import Allocations, Fault, FaultError, Place, StalledError

# Each count is made at `_STEP` times the size of the one before. The first rules most answers out
# cheaply, and the last is larger than the blocks in which a right answer may compare all pairs.
_STEP = 4
_SHARES_OF_TRIAL = 1 / 128, 1 / 32, 1 / 8
# Code that fills new arrays seldom goes faster than this many bytes a second.
_BYTES_A_SECOND = 10**10
# Counting slows every line, so it is given up after this many lines for each unit of size, or
# after this share of the test's time limit.
_MOST_LINES, _LONGEST_SHARE = 100, 1 / 4


def find_wasteful_line(test: Test, case: dict[str, Any], program: SandboxedModule) -> Place | None:
    """Return the line that makes a program quadratic on a test with trials, if a count shows it."""
    assert test.sizes and test.scale_seconds
    count = partial(count_allocations, test, case, program, test.scale_seconds * _LONGEST_SHARE)
    return wasteful_line(*test.sizes, test.scale_seconds, count)


def wasteful_line(
    trial_size: int, full_size: int, seconds: float, count: Callable[[int], Allocations | None]
) -> Place | None:
    """Return the line that allocates the most, if the bytes grow as the square of the size.

    At every size, that growth must be on course for more than could be written in `seconds`.
    """
    before, place = 0, None
    for size in (round(trial_size * share) for share in _SHARES_OF_TRIAL):
        if size < SMALLEST_SIZE or (counted := count(size)) is None:
            return None
        # If the bytes are a·n + b·n², this is b·n².
        quadratic = (counted.nbytes - _STEP * before) * _STEP / (_STEP - 1)
        if quadratic * (full_size / size) ** 2 < _BYTES_A_SECOND * seconds:
            return None
        before, place = counted.nbytes, counted.place
    return place


def count_allocations(
    test: Test, case: dict[str, Any], program: SandboxedModule, seconds: float, size: int
) -> Allocations | None:
    """Count the first call that a test makes at this size. Return None if that call fails."""
    if (call := _first_call(test, case | {"size": size})) is None:
        return None
    request = call.name, call.args, call.kwargs, _MOST_LINES * size
    try:
        with program.measuring():
            return msgspec.convert(program.request(Kind.COUNT, request, seconds).value, Allocations)
    except (FaultError, StalledError, msgspec.ValidationError):
        return None


def _first_call(test: Test, case: dict[str, Any]) -> Call | None:
    """Run a test's body as far as its first call of the student's code, which is not made."""
    calls = []

    def stop(name: str, /, *args: Any, **kwargs: Any) -> NoReturn:
        calls.append(Call(name, args, kwargs))
        raise FaultError(Fault("skipped"))

    with suppress(*body_errors()):
        test.body(student=Student(stop), **case)
    return calls[0] if calls else None
