"""Runs one case of a test on many candidates at once. Those that answer alike share a run."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from autograder.grading.allocations import find_wasteful_line
from autograder.grading.collect import Case, Test, body_errors
from autograder.grading.growth import forecast_test
from autograder.grading.locate.edited import Candidate, EditedProgram
from autograder.grading.proxy import Call, Student
from autograder.sandbox.channel import restore_generators
from autograder.sandbox.protocol import SandboxError
from autograder.sandbox.wire import Packed, pack

_WORK_OF_A_RUN = 100
_WORK_OF_A_REPLY = 20


class CallRaised(Exception):
    """A candidate raised on this line of the student's, or on none of theirs if the line is 0."""

    def __init__(self, line: int) -> None:
        self.line = line


class ArgumentChanged(Exception):
    """A candidate changed one of its arguments."""


class Trial(NamedTuple):
    """How some candidates did on one case. They all gave the same replies to these calls."""

    candidates: list[Candidate]
    calls: list[Call]
    # This is None if they passed.
    error: BaseException | None


@np.errstate(all="ignore")
def try_case(
    edited: EditedProgram, case: Case, candidates: Sequence[Candidate], steps: int
) -> list[Trial]:
    """Return how the candidates do on a case, if each of their calls may take this many steps."""
    trials: list[Trial] = []
    pending: list[tuple[list[Candidate], list[Packed]]] = [(list(candidates), [])]
    while pending and candidates:
        run = _SharedRun(edited, *pending.pop(), steps)
        error = _error_of(case, Student(run.call))
        trials.append(Trial(run.candidates, run.calls, error))
        pending += reversed(run.others)
    return trials


@np.errstate(all="ignore")
def passes_at_scale(
    edited: EditedProgram, checks: Sequence[tuple[Test, Sequence[Case]]], candidate: Candidate
) -> bool:
    """Say whether a candidate passes every case call by call, under the limits of grading."""
    scale_seconds: float | None = None

    def call(name: str, /, *args: Any, **kwargs: Any) -> Any:
        return _value(edited.call(candidate, (name, args, kwargs), scale_seconds), args, kwargs)

    def run_at_size(case: Case, size: int, seconds: float) -> BaseException | None:
        nonlocal scale_seconds
        scale_seconds = seconds
        return _error_of(partial(case, size=size), student)

    student = Student(call)  # The tests may share a slow call through a cache.
    for test, cases in checks:
        for case in cases:
            # The function is counted as it was written, since a small repair keeps its loops.
            find_line = cache(partial(find_wasteful_line, test, case, edited.program))
            forecast = forecast_test(test, edited.program, partial(run_at_size, case), find_line)
            scale_seconds = test.scale_seconds
            if forecast == "quadratic" or (forecast == "unknown" and _error_of(case, student)):
                return False
    return True


def _error_of(case: Case, student: Student) -> BaseException | None:
    try:
        case(student=student)
    except SandboxError:
        raise
    except body_errors() as error:
        return error.with_traceback(None)
    return None


def _value(outcome: Any, args: Any, kwargs: Any) -> Any:
    match outcome:
        case (value, False, states):
            restore_generators(args, kwargs, states)
            return value
        case (_, True, _):
            raise ArgumentChanged
    raise CallRaised(outcome if isinstance(outcome, int) else 0)


class _SharedRun:
    """One run of a case's body, for candidates whose first replies are known to be the same.

    Where their replies part, the run goes on with the first group, and leaves the rest in `others`.
    """

    def __init__(
        self,
        edited: EditedProgram,
        candidates: list[Candidate],
        replies: list[Packed],
        steps: int,
    ) -> None:
        self.candidates = candidates
        self.calls: list[Call] = []
        self.others: list[tuple[list[Candidate], list[Packed]]] = []
        self._edited, self._replies = edited, replies
        self._steps = steps
        edited.work += _WORK_OF_A_RUN

    def call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        self._edited.work += _WORK_OF_A_REPLY
        if len(self.calls) == len(self._replies):
            self._ask((name, args, kwargs))
        self.calls.append(call := Call(name, args, kwargs))
        call.value = _value(self._edited.open(self._replies[len(self.calls) - 1]), args, kwargs)
        return call.value

    def _ask(self, call: tuple[str, Any, Any]) -> None:
        if len(self.candidates) > 1 and _has_callback(call):
            # The test may watch how its callback is used, so each candidate needs a run of its own.
            self.others += [([other], self._replies.copy()) for other in self.candidates[1:]]
            self.candidates = self.candidates[:1]
        (reply, self.candidates), *rest = self._edited.call_each(
            self.candidates, self._steps, call
        ).items()
        self.others += [(group, [*self._replies, other]) for other, group in rest]
        self._replies.append(reply)


def _has_callback(call: object) -> bool:
    try:
        pack(call, strict=True)
    except TypeError:
        return True
    return False
