"""Charges each mistake once, by retrying an exercise with the reference's other exercises."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Protocol

from msgspec.structs import replace

from autograder.course.manifest import Exercise
from autograder.grading.attempt import Attempt, Try
from autograder.grading.prefetch import Batch
from autograder.grading.stand_ins.helping import Finding, Helped, StandIns
from autograder.grading.suite import Suite
from autograder.messages import Message
from autograder.result import ExerciseResult
from autograder.sandbox.module import SandboxedModule


class _Run(Protocol):
    """What follow-through needs of `steps.GradingRun`."""

    program: SandboxedModule
    notes: list[str]
    cautions: list[str]
    results: dict[str, ExerciseResult]
    exercises: dict[str, Exercise]
    exercises_called_by: Callable[[str], list[str]]

    def make_way(self) -> None: ...
    def own_try(self, name: str) -> Try: ...
    def attempt(
        self,
        exercise: Exercise,
        program: SandboxedModule,
        batches: Sequence[Batch] = (),
        to_beat: float = -1,
    ) -> Attempt: ...
    def other_readings(self, tried: Try) -> Iterator[SandboxedModule]: ...
    def reading_of(self, name: str) -> SandboxedModule: ...
    def diagnose(
        self, attempt: Attempt, program: SandboxedModule, reading: SandboxedModule
    ) -> Try: ...


class FollowThrough:
    """Retries one submission's wrong exercises. A helper is an exercise that another one calls."""

    def __init__(self, run: _Run, suite: Suite, stand_ins: StandIns) -> None:
        self._run, self._stand_ins = run, stand_ins
        self._has_reference = suite.kind == "hidden"

    def excuse(self, exercise: Exercise, batches: Sequence[Batch]) -> Try | None:
        """Return a try with the failing helpers replaced, if it passes.

        Its calls are prefetched, so a failure is no verdict. That is left to `retry`.
        """
        failing, _ = self._helpers_of(exercise.name)
        if not failing:
            return None
        program = self._run.program
        self._run.make_way()
        with self._stand_ins.helping(exercise.name, program, failing) as helped:
            attempt = self._attempt(exercise, helped, batches)
        return Try(attempt, attempt.result, program) if attempt and not attempt.failure else None

    def retry(self, exercise: Exercise, own: Try) -> Try:
        """Return the try that counts. The public tests only name the helpers to fix first."""
        failing, passing = self._helpers_of(exercise.name)
        if not self._has_reference:
            result = replace(own.attempt.result, fix_first=failing) if failing else own.result
            return own._replace(result=result)
        best = self._with_failing_replaced(exercise, own, failing) if failing else own
        if passing and best.result.status not in ("passed", "timeout"):
            best = self._with_all_replaced(exercise, best, failing, passing)
        return best

    def _helpers_of(self, name: str) -> tuple[list[str], list[str]]:
        """Return the helpers that the reference may answer for: the failing, and the passing."""
        failing, passing = list[str](), list[str]()
        for helper in self._run.exercises_called_by(name):
            if helper in self._run.exercises and self._may_help(helper, name):
                (passing if self._status_of(helper) == "passed" else failing).append(helper)
        return failing, passing

    def _may_help(self, helper: str, name: str) -> bool:
        """Refuse a circle, or exercises that only call one another would all earn credit."""
        if helper in self._run.results:
            return name not in self._helped_by(helper)
        is_circular = name in self._run.exercises_called_by(helper)
        return not is_circular and self._status_of(helper) != "unattempted"

    def _status_of(self, name: str) -> str:
        return (self._run.results.get(name) or self._run.own_try(name).result).status

    def _replaced_for(self, name: str) -> list[str]:
        return self._run.results[name].follow_through if name in self._run.results else []

    def _helped_by(self, name: str) -> set[str]:
        helpers = set(self._replaced_for(name))
        return helpers.union(*map(self._helped_by, helpers))

    def _with_failing_replaced(self, exercise: Exercise, own: Try, failing: list[str]) -> Try:
        retries: list[Try] = []
        for reading in (self._run.program, *self._run.other_readings(own)):
            if retry := self._helped_try(exercise, reading, failing):
                retries.append(retry)
                if self._may_need_own_form(retry) and (
                    mimicking := self._helped_try(exercise, reading, failing, mimics=True)
                ):
                    retries.append(mimicking)
            if any(retry.result.status == "passed" for retry in retries):
                break
        if not retries:
            return own
        best = max(retries, key=lambda retry: retry.rank)
        if best.extended and best.result.status != "passed":
            self._run.cautions.append(
                Message("caution.own_option", exercise=exercise.name, helpers=best.extended)
            )
        # On a tie the retry is the better lesson, since it shows this exercise's own mistake.
        return best if best.result.score >= own.result.score else own

    def _may_need_own_form(self, retry: Try) -> bool:
        """Say whether the caller may count on what only the student's own helper returns."""
        status = retry.result.status
        gives_values = "failed" in map(self._status_of, retry.result.follow_through)
        return gives_values and (status == "error" or (status == "failed" and bool(retry.extended)))

    def _with_all_replaced(
        self, exercise: Exercise, best: Try, failing: list[str], passing: list[str]
    ) -> Try:
        """Replace the passing helpers too, since one that returns a list may not suit a caller."""
        run = self._run
        is_spoiled = any(run.reading_of(name) is not run.program for name in passing)
        readings = [run.program, *run.other_readings(best)] if is_spoiled else [best.reading]
        retries = [
            self._helped_try(exercise, reading, failing, passing, to_beat=best.result.score)
            for reading in readings
        ]
        retry = max(filter(None, retries), key=lambda retry: retry.rank, default=None)
        if retry is None:
            return best
        findings = self._examine_helpers(exercise, retry, failing)
        if any(finding.is_callers_fault for finding in findings.values()):
            return best
        doubts = {name: finding.doubt for name, finding in findings.items() if finding.doubt}
        is_explained = is_spoiled or any(finding.differs_in_form for finding in findings.values())
        if doubts or not is_explained:
            doubt = next(iter(doubts.values()), Message("caution.no_call_shows_why"))
            self._report(best.result, retry.result, list(doubts or findings or passing), doubt)
        return retry

    def _examine_helpers(
        self, exercise: Exercise, retry: Try, failing: list[str]
    ) -> dict[str, Finding]:
        """Put the retry's calls to each passing helper, as it was run when it passed."""
        findings = {}
        for name in dict.fromkeys(retry.calls.values()):
            calls = [call for call, callee in retry.calls.items() if callee == name]
            replaced = [*failing, *self._replaced_for(name)]
            reading = self._run.reading_of(name)
            findings[name] = self._stand_ins.examine(exercise.name, reading, replaced, calls)
        return findings

    def _helped_try(
        self,
        exercise: Exercise,
        reading: SandboxedModule,
        failing: list[str],
        passing: Sequence[str] = (),
        *,
        mimics: bool = False,
        to_beat: float = -1,
    ) -> Try | None:
        """Try with the reference answering. It must be asked, and the score beat `to_beat`."""
        self._run.make_way()
        helping = partial(
            self._stand_ins.helping, exercise.name, reading, failing, passing, mimics=mimics
        )
        with helping() as helped:
            if not (attempt := self._attempt(exercise, helped, to_beat=to_beat)):
                return None
            calls, extended = dict(helped.calls), sorted(helped.extended)
            diagnosed = self._run.diagnose(attempt, helped.program, reading)
        return diagnosed._replace(calls=calls, extended=extended, helping=helping)

    def _attempt(
        self,
        exercise: Exercise,
        helped: Helped,
        batches: Sequence[Batch] = (),
        to_beat: float = -1,
    ) -> Attempt | None:
        attempt = self._run.attempt(exercise, helped.program, batches, to_beat)
        asked = [name for name in self._run.exercises if name in helped.asked]
        attempt.result.follow_through = asked
        return attempt if asked and attempt.result.score > to_beat else None

    def _report(
        self, own: ExerciseResult, helped: ExerciseResult, suspects: list[str], doubt: str
    ) -> None:
        self._run.notes.append(Message("notes.doubtful_helper", name=own.name, helpers=suspects))
        self._run.cautions.append(
            Message(
                "caution.doubtful_helper",
                name=own.name,
                helpers=suspects,
                doubt=doubt,
                helped=helped.score,
                own=own.score,
            )
        )
