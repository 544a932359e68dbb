"""The steps of grading a submission: load, attempt, confirm, follow through, diagnose, locate."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple, Self, TypeVar

from msgspec.structs import replace

from autograder.course.manifest import Exercise
from autograder.diagnosis.matching import Diagnoser
from autograder.diagnosis.notes import (
    loading_notes,
    rewriting_cautions,
    rewriting_notes,
    set_aside_notes,
)
from autograder.grading.attempt import Attempt, CallObserver, Try, attempt_exercise
from autograder.grading.follow_through import FollowThrough
from autograder.grading.locate.locator import Locator
from autograder.grading.prefetch import Batch, CallRecorder
from autograder.grading.readings import changes_a_name, readings_down_to
from autograder.grading.sheets.handed import HandedSheet
from autograder.grading.stand_ins.helping import StandIns
from autograder.grading.suite import Suite
from autograder.messages import Message, has_id
from autograder.messages.text import sentences
from autograder.result import ExerciseResult
from autograder.sandbox.module import SandboxedModule
from autograder.sandbox.protocol import FaultError, StalledError
from autograder.submissions.submission import Submission

_T = TypeVar("_T")
# An attempt with one of these statuses counts only if it was made on a fresh load, call by call.
_CONFIRMED = ("failed", "error", "crashed")


class Tools(NamedTuple):
    """What is made once for a suite, and serves every submission."""

    suite: Suite
    diagnoser: Diagnoser
    recorder: CallRecorder
    stand_ins: StandIns
    observer: CallObserver | None
    locator: Locator
    # A problem set's run has tools of its own, with the sheet that was handed in.
    sheet: HandedSheet | None = None


class GradingRun:
    """Grades one submission. Call `load`, and then read `grade_exercises` to its end.

    Along the way it gathers `notes` for the student and `cautions` for staff.
    """

    def __init__(self, tools: Tools, submission: Submission, program: SandboxedModule) -> None:
        self.program, self.sheet = program, tools.sheet
        self.notes: list[str] = []
        self.cautions: list[str] = []
        self.results: dict[str, ExerciseResult] = {}
        self.exercises = {
            exercise.name: exercise
            for exercise in tools.suite.assignment.manifest.exercises
            if submission.only is None or exercise.name in submission.only
        }
        # The answers are kept, so that no worker is started only to ask again.
        self.exercises_called_by: Callable[[str], list[str]] = cache(program.exercises_called_by)
        self._tools, self._file, self._problem = tools, submission.file, submission.problem
        self._follow_through = FollowThrough(self, tools.suite, tools.stand_ins)
        self._first_attempts: dict[str, tuple[Attempt, bool]] = {}
        self._own_tries: dict[str, Try] = {}
        self._counted: dict[str, Try] = {}
        self._leftovers: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.program.stop()

    def load(self) -> None:
        """Run the submission's top-level code in a worker, and note what did not load."""
        if not self._problem:
            try:
                self._again_if_stalled(self.program.load)
            except FaultError:
                self._problem = "error", Message("feedback.not_python", file=self._file)
        if self._problem:
            self.notes.append(self._problem[1])
        else:
            self.notes += rewriting_notes(self.program) + loading_notes(self.program)
            self.cautions += rewriting_cautions(self.program)

    def grade_exercises(
        self, done: Mapping[str, ExerciseResult] | None = None
    ) -> Iterator[ExerciseResult]:
        """Yield each exercise's result in turn. Those in `done` were graded by an earlier run."""
        self.results |= done or {}
        for name, exercise in self.exercises.items():
            if name not in self.results:
                self.results[name] = self._again_if_stalled(partial(self._grade, exercise))
                yield self.results[name]

    def _grade(self, exercise: Exercise) -> ExerciseResult:
        if self._problem:
            status, message = self._problem
            return ExerciseResult(exercise.name, status, 0, exercise.points, None, message)
        best = self._excused(exercise) or self.own_try(exercise.name)
        # The reference has another sheet's numbers, so a calculation's own test carries errors.
        if best.is_wrong and not (self.sheet and exercise.name in self.sheet.calculated):
            best = self._follow_through.retry(exercise, best)
        self._keep_remarks(best)
        self._counted[exercise.name] = best
        return best.result

    def _excused(self, exercise: Exercise) -> Try | None:
        """Return a passing try with stand-ins, which spares confirming and naming a failure."""
        batches = self._batches(exercise)
        if batches and self._first_attempt(exercise)[0].result.status in _CONFIRMED:
            return self._follow_through.excuse(exercise, batches)
        return None

    def locate(self, name: str) -> None:
        """Add the code, the suspect lines and the clues to a wrong answer's result.

        Call this once every exercise is graded. It changes no status and no score.
        """
        if (best := self._counted.get(name)) is None or not best.is_wrong:
            return
        if self.sheet:  # An answer is one line, and an edit of a number is no near miss.
            return
        self.program.unload()
        try:
            self._again_if_stalled(partial(self._tools.locator.locate, best, self.results))
        except Exception:  # The verdicts are in, and no fault in the search may take them away.
            self.cautions.append(Message("caution.not_located", name=name))

    def own_try(self, name: str) -> Try:
        """Return how an exercise does with the student's code alone. It is tried only once."""
        if name not in self._own_tries:
            exercise = self.exercises[name]
            attempt, is_fresh = self._first_attempt(exercise)
            if not is_fresh:
                attempt = self._confirm(exercise, attempt)
            first = self.diagnose(attempt, self.program, self.program)
            self._own_tries[name] = self._set_later_work_aside(exercise, first)
        return self._own_tries[name]

    def attempt(
        self,
        exercise: Exercise,
        program: SandboxedModule,
        batches: Sequence[Batch] = (),
        to_beat: float = -1,
    ) -> Attempt:
        """Run an exercise's tests. Any call that is not in `batches` is made by itself."""
        suite, observer = self._tools.suite, self._tools.observer
        return attempt_exercise(suite, exercise, program, observer, batches, to_beat)

    def _batches(self, exercise: Exercise) -> list[Batch]:
        # Replies that passed on one student's sheet may be wrong on another's.
        is_singly = self._tools.observer or self.sheet
        return [] if is_singly else self._tools.recorder.runs(exercise.name)

    def _first_attempt(self, exercise: Exercise) -> tuple[Attempt, bool]:
        """Run an exercise's tests once, and say whether the program had made no other call."""
        if exercise.name not in self._first_attempts:
            if self._tools.suite.tests[exercise.name][0].scale_seconds:
                self.program.unload()  # This costs less than confirming a failure at scale.
            is_used = bool(self._first_attempts) and self.program.is_running
            batches = self._batches(exercise)
            attempt = self.attempt(exercise, self.program, batches)
            self._first_attempts[exercise.name] = attempt, not (is_used or batches)
        return self._first_attempts[exercise.name]

    def make_way(self) -> None:
        """Unload the program for another. It first makes the quick attempts that remain."""
        failed: dict[str, list[str]] = {}
        for name, exercise in self.exercises.items():
            tests = self._tools.suite.tests[name]
            is_quick = self._batches(exercise) and not any(test.scale_seconds for test in tests)
            is_due = is_quick and name not in self.results and self.program.is_running
            if is_due and self._first_attempt(exercise)[0].result.status in _CONFIRMED:
                failed[name] = self.exercises_called_by(name)
        for name, helpers in failed.items():
            # No helper can excuse this failure, and later it would need a worker with no stand-ins.
            if all(map(self._passes_at_first, helpers)):
                self.own_try(name)
        self.program.unload()

    def _passes_at_first(self, name: str) -> bool:
        tried = self._first_attempts.get(name)
        return tried is not None and tried[0].failure is None

    def _confirm(self, exercise: Exercise, attempt: Attempt) -> Attempt:
        """Repeat a failure on a fresh load, since other calls may have left a bad state."""
        if attempt.result.status not in _CONFIRMED:
            return attempt
        self.program.unload()
        return self.attempt(exercise, self.program)

    def _set_later_work_aside(self, exercise: Exercise, first: Try) -> Try:
        """Try a wrong answer without the statements after it, and return the best try."""
        best = first
        for reading in self.other_readings(first):
            with reading.unloaded_after():
                other = self.diagnose(self.attempt(exercise, reading), reading, reading)
            best = other if other.rank > best.rank else best
            if best.result.status == "passed":
                break
        return best

    def other_readings(self, tried: Try) -> Iterator[SandboxedModule]:
        """Yield the readings of the submission that are worth trying for a wrong answer."""
        name = tried.result.name
        for reading in readings_down_to(self.program, name) if tried.is_wrong else ():
            # A timeout is slow to repeat, so it takes some sign that later work is the cause.
            if tried.result.status != "timeout" or changes_a_name(reading, name):
                self.program.unload()
                yield reading

    def reading_of(self, name: str) -> SandboxedModule:
        """Return the reading of the submission that gives an exercise its result."""
        return (self._counted.get(name) or self.own_try(name)).reading

    def diagnose(self, attempt: Attempt, program: SandboxedModule, reading: SandboxedModule) -> Try:
        """Name the attempt's mistake if the catalogue has it. `program` made the attempt."""
        result, failure = attempt.result, attempt.failure
        if failure and (failure.exhausted or result.status in ("failed", "error")):
            program.allow(program.limits.call_seconds)
            if found := self._tools.diagnoser.diagnose(result.name, program, failure):
                # A function that gives wrong values may be shown on an example on which it raises.
                is_wrong_value = result.status == "failed" and not failure.evidence.traceback
                cause = "" if is_wrong_value else result.message
                message = sentences(cause, found.hint)
                result = replace(result, mistake=found.name, message=message, hint=found.hint)
        return Try(attempt, result, reading)

    def _keep_remarks(self, best: Try) -> None:
        if best.reading is not self.program:
            notes = set_aside_notes(best.reading, best.result.name)
            self.notes += [note for note in notes if note not in self.notes]
        failure = best.attempt.failure
        if failure and failure.caution and failure.caution not in self.cautions:
            self.cautions.append(failure.caution)
        if failure and failure.leftover_in and failure.leftover_in not in self._leftovers:
            self._leftovers.append(failure.leftover_in)
            # One caution names all such functions, so it takes the place of the last.
            others = [text for text in self.cautions if not has_id(text, "caution.leftover_raise")]
            self.cautions[:] = [
                *others,
                Message("caution.leftover_raise", names=[*self._leftovers]),
            ]

    def _again_if_stalled(self, step: Callable[[], _T]) -> _T:
        """Repeat a step that a busy machine stalled.

        A second stall is passed on, so that the student gets no result rather than a wrong one.
        """
        try:
            return step()
        except StalledError:
            self.program.stop()
            return step()
