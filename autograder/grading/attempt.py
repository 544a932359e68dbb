"""Runs one exercise's tests against one student's program, and scores them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from autograder.course.manifest import Exercise
from autograder.diagnosis.explain import caution_for, explain_call, explain_definition
from autograder.diagnosis.failure import Failure
from autograder.diagnosis.leftovers import leftover_raise
from autograder.diagnosis.relations import describe_wrong_call, parameter_names
from autograder.grading.allocations import find_wasteful_line
from autograder.grading.collect import Test, body_errors
from autograder.grading.failed_examples import FailedExample, clearest, more_failing_examples
from autograder.grading.growth import forecast_test
from autograder.grading.prefetch import Batch, Prefetched, prefetch
from autograder.grading.proxy import Call, Caller, Student
from autograder.grading.stand_ins.helping import Helped
from autograder.grading.suite import Suite
from autograder.messages import Message, has_id
from autograder.messages.text import sentences
from autograder.result import Evidence, ExerciseResult, TestResult
from autograder.sandbox.module import SandboxedModule
from autograder.sandbox.protocol import Fault, FaultError, SandboxError
from autograder.sandbox.wire import Packed
from autograder.testing.compare import Mismatch
from autograder.testing.display import describe_type, show_value

_MOST_CALLS_SHOWN = 3

# An observer is told of each run of a test's body: the program, the calls, and any failure.
CallObserver = Callable[[SandboxedModule, Test, list[Call], Failure | None], None]


@dataclass
class Attempt:
    """The result of one pass through an exercise's tests, and its first failure."""

    result: ExerciseResult
    failure: Failure | None


class Try(NamedTuple):
    """An attempt that has been diagnosed. An exercise may get several, and the best one counts."""

    attempt: Attempt
    # This is the attempt's result, with its mistake named if it can be.
    result: ExerciseResult
    # This is the whole submission, or a reading of it that leaves later work out.
    reading: SandboxedModule
    # These two are as in `helping.Helped`, if the reference answered for other exercises.
    calls: Mapping[Packed, str] = {}
    extended: Sequence[str] = ()
    # In that case, this opens a program with the same stand-ins again.
    helping: Callable[[], AbstractContextManager[Helped]] | None = None

    @property
    def is_wrong(self) -> bool:
        """Whether the exercise is written, and does not pass."""
        return self.result.status not in ("passed", "unattempted")

    @property
    def rank(self) -> tuple[float, bool, bool, bool]:
        """A key that is higher for a better try. On equal scores, that is the more instructive."""
        # An optional exercise scores 0 whether or not it passes.
        status = self.result.status
        return self.result.score, status == "passed", bool(self.result.mistake), status == "failed"


def attempt_exercise(
    suite: Suite,
    exercise: Exercise,
    program: SandboxedModule,
    witness: CallObserver | None = None,
    runs: Sequence[Batch] = (),
    to_beat: float = -1,
) -> Attempt:
    """Run an exercise's tests in order, prefetching the calls of each batch in `runs`.

    The other tests count only once the first passes, and none runs after a timeout. An attempt is
    given up, and its failure only briefly worded, once it cannot score more than `to_beat`.
    """
    tests = suite.tests[exercise.name]
    scale_seconds = sum(test.scale_seconds or 0 for test in tests)
    program.allow(program.limits.exercise_seconds + scale_seconds)
    runner = _TestRunner(suite, program, witness, runs)
    per_point = exercise.points / sum(test.points for test in tests)
    outcomes = [
        TestResult(test.title, None, 0, round(test.points * per_point, 2)) for test in tests
    ]
    earned, lost = 0.0, 0.0
    failures: list[Failure] = []
    for test, outcome in zip(tests, outcomes, strict=True):
        if (failure := runner.run(test)) is None:
            outcome.status, outcome.score = "passed", outcome.max_score
            earned += test.points * per_point
            continue
        outcome.status = failure.status
        failures.append(failure)
        lost += test.points * per_point
        is_beaten = round(exercise.points - lost, 2) <= to_beat
        # A prefetched failure is always tried again, and that attempt is what counts.
        if runs or test is tests[0] or failure.status == "timeout" or is_beaten:
            break
    passes_first = outcomes[0].status == "passed"
    share = suite.assignment.manifest.changed_argument_cost
    if (call := runner.changing_call) and passes_first and share:
        cost = earned * share
        earned -= cost
        title = Message("feedback.leaves_arguments")
        outcomes.append(TestResult(title, "failed", -round(cost, 2), 0))
        failures.append(Failure("failed", describe_change(call), Evidence(title, [str(call)])))
    result = ExerciseResult(exercise.name, "passed", round(earned, 2), exercise.points)
    result.tests = outcomes
    if not failures:
        return Attempt(result, None)
    first = failures[0]
    # Under follow-through, the calls that earned points are examined later, so none may be added.
    if not runs and result.score > to_beat:
        runner.clarify(first, may_call=not (program.stand_ins and passes_first))
    is_unwritten = has_id(first.message, "feedback.unwritten", "feedback.calls_unwritten")
    line = first.raised_on[-1] if is_unwritten and first.raised_on else None
    if line and (leftover := leftover_raise(line, program, suite.assignment)):
        first.status, first.message = "error", leftover.message
        first.leftover_in = leftover.function
    if first.status == "unattempted" and passes_first:
        first.status = "error"
    result.status, result.message = first.status, first.message
    result.evidence = None if first.status == "unattempted" else first.evidence
    return Attempt(result, first)


def describe_change(call: Call) -> str:
    """Tell the student that a call changed one of its arguments."""
    return Message("feedback.changes_argument", position=call.changed_arguments[0] + 1)


class _TestRunner:
    """Runs the tests of one attempt."""

    def __init__(
        self,
        suite: Suite,
        program: SandboxedModule,
        observer: CallObserver | None,
        batches: Sequence[Batch],
    ) -> None:
        # This is the first call that changed an argument, in a case that otherwise passed.
        self.changing_call: Call | None = None
        self._suite, self._observer = suite, observer
        self._caller = Caller(program)
        # The tests get the same `student`, so that they can share a slow call through a cache.
        self._student = Student(self._caller.call)
        self._batch_starting_at = {next(iter(batch)): batch for batch in batches}
        self._prefetched: dict[str, Prefetched] = {}
        # This is the first failure, with its test and its example.
        self._first: tuple[Failure, Test, FailedExample] | None = None

    def run(self, test: Test) -> Failure | None:
        """Return the test's first failure, or None if it passes."""
        caller = self._caller
        if batch := self._batch_starting_at.get(test.name):
            self._prefetched = prefetch(caller.program, batch)
        if (prefetched := self._prefetched.get(test.name)) is None:
            caller.expect([])
            return self._run_cases(test)
        if prefetched.is_sure_to_pass():
            return None
        caller.expect(zip(prefetched.recorded.calls, prefetched.replies, strict=False))
        failure = self._run_cases(test)
        is_complete = len(prefetched.replies) == len(prefetched.recorded.calls)
        if failure is None and is_complete and caller.went_as_expected:
            prefetched.remember_as_passing()
        return failure

    @np.errstate(all="ignore")
    def clarify(self, failure: Failure, *, may_call: bool) -> None:
        """Word the first failure in full, with what more examples show if it `may_call` for them.

        Call this after the last test, so that the extra calls cannot affect any verdict.
        """
        if self._first is None or self._first[0] is not failure:
            return
        (_, test, first), program = self._first, self._caller.program
        if explain_definition(test.exercise, program):
            return
        examples = [first]
        if may_call and first.is_ordinary and not test.scale_seconds:
            self._caller.expect([])
            self._caller.scale_seconds = None
            run_case = partial(self._run_case, test)
            examples = more_failing_examples(first, self._suite.cases[test.name], run_case)
        elif not isinstance(first.error, Mismatch):
            return
        shown = clearest(examples)
        others = [example for example in examples if example is not shown]
        clearer = _describe_example(shown, test, program, others)
        failure.message, failure.evidence = clearer.message, clearer.evidence
        failure.raised_on = clearer.raised_on
        if shown.raised and not first.raised:
            failure.message = sentences(clearer.message, Message("feedback.wrong_without_error"))

    @np.errstate(all="ignore")
    def _run_cases(self, test: Test) -> Failure | None:
        caller = self._caller
        caller.scale_seconds = test.scale_seconds
        for case in self._suite.cases[test.name]:
            failure = None
            if example := (self._run_with_trials if test.sizes else self._run_case)(test, case):
                # Only an observer reads each failure. For the rest, `clarify` words the first.
                others = list[FailedExample]() if self._observer else None
                failure = _describe_example(example, test, caller.program, others)
                self._first = self._first or (failure, test, example)
            if self._observer:
                self._observer(caller.program, test, caller.calls, failure)
            if failure:
                return failure
            for call in caller.calls:
                if call.changed_arguments and not self.changing_call:
                    self.changing_call = call
        return None

    def _run_with_trials(self, test: Test, case: dict[str, Any]) -> FailedExample | None:
        """Run a case of a test at scale on smaller inputs, and at full size if that is needed."""
        caller, first_calls = self._caller, list[Call]()

        def run(size: int, seconds: float) -> BaseException | None:
            caller.scale_seconds = seconds
            example = self._run_case(test, case | {"size": size})
            first_calls[:] = first_calls or caller.calls
            return example.error if example else None

        body = partial(test.body, **case)
        find_line = cache(partial(find_wasteful_line, test, body, caller.program))
        forecast = forecast_test(test, caller.program, run, find_line)
        caller.scale_seconds = test.scale_seconds
        if forecast == "quadratic":
            # Only the earliest run is made on every machine, so the feedback shows that.
            caller.calls[:] = first_calls
            fault = Fault("quadratic", limit=test.scale_seconds or 0, place=find_line())
            return FailedExample(case, FaultError(fault), first_calls)
        first_calls.clear()
        return None if forecast == "passes" else self._run_case(test, case)

    def _run_case(self, test: Test, case: dict[str, Any]) -> FailedExample | None:
        self._caller.calls.clear()
        try:
            test.body(student=self._student, **case)
        except SandboxError:
            raise
        except (Mismatch, FaultError) as error:
            # A traceback would keep the test's frames alive, with all of their arrays.
            return FailedExample(case, error.with_traceback(None), list(self._caller.calls))
        except body_errors() as error:
            return FailedExample(case, error, list(self._caller.calls))
        return None


def _describe_example(
    example: FailedExample, test: Test, program: SandboxedModule, others: list[FailedExample] | None
) -> Failure:
    """Return the failure on one example. `others` are more on which the same test fails.

    If they are None, no pattern is sought in a wrong value, which takes longer than most tests do.
    """
    _, error, calls = example
    evidence = Evidence(test.title, output=calls[-1].output if calls else "")
    if isinstance(error, FaultError):
        status, message, traceback = explain_call(error.fault, calls[-1].name, program)
        evidence.traceback = list(traceback)
        if error.fault.kind != "missing":
            evidence.calls = [str(calls[-1])]
        is_exhausted = error.fault.kind in ("timeout", "quadratic", "memory")
        caution = caution_for(error.fault, calls[-1].name, program)
        exhausted = test.name if is_exhausted else None
        lines = error.fault.raised.lines_of_main_file if error.fault.raised else ()
        failure = Failure(status, message, evidence, exhausted, caution=caution, raised_on=lines)
        if (place := error.fault.place) and not place.file:
            failure.wasteful_line = place.line
        return failure
    broken = explain_definition(test.exercise, program)
    if broken:
        evidence.traceback = list(broken.traceback)
        return Failure(broken.status, broken.message, evidence)
    if isinstance(error, Mismatch):
        shown = [call for call in calls if call.value is error.value][-1:] if not error.what else []
        evidence.calls = [str(call) for call in shown or calls[-_MOST_CALLS_SHOWN:]]
        evidence.what, evidence.expected, evidence.actual = error.what, error.expected, error.actual
        message = Message("feedback.not_right")
        if others is not None:
            message = _describe_mismatch(error, example, others, program.source)
        return Failure("failed", message, evidence, mistake=error.mistake)
    # The reference passes this test, so the value is at fault. The error might quote the test.
    evidence.calls = [str(call) for call in calls[-1:]]
    evidence.actual = show_value(calls[-1].value) if calls else ""
    message = Message("feedback.not_as_asked")
    if calls and calls[-1].value is None:
        message = Message("comparison.returned_none")
    elif calls:
        found = describe_type(calls[-1].value)
        message = sentences(
            message, Message("feedback.not_accepted", found=found, title=test.title)
        )
    return Failure("failed", message, evidence, error=error)


def _describe_mismatch(
    error: Mismatch, example: FailedExample, others: list[FailedExample], source: str
) -> str:
    # A description that cannot be made must not cost the student their result.
    with suppress(ArithmeticError, LookupError, TypeError, ValueError):
        if (wrong := example.wrong_call) and (call := example.call):
            alike = [other.wrong_call for other in others if other.compares_the_same_as(example)]
            names = parameter_names(source, call.name)
            return describe_wrong_call(wrong, list(filter(None, alike)), names)
        if error.observation:
            return error.observation
    sides = Message("feedback.not_as_expected", expected=error.expected, actual=error.actual)
    return sentences(Message("feedback.not_right"), sides)
