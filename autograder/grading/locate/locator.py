"""Adds a wrong answer's code, suspect lines and clues to its result."""

import copy
import warnings
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from functools import cached_property, partial
from typing import Any

from autograder.diagnosis.failure import Failure
from autograder.diagnosis.matching import Diagnoser
from autograder.diagnosis.signatures import Outcome, returned, same_outcome
from autograder.grading.attempt import Try
from autograder.grading.collect import Test
from autograder.grading.locate.edited import EditedProgram, OutOfWork
from autograder.grading.locate.excerpts import excerpts_of
from autograder.grading.locate.intermediates import NotedReference
from autograder.grading.locate.observations import Observer
from autograder.grading.locate.search import Check, Repair, Search
from autograder.grading.locate.suspects import pointers, suspect_lines
from autograder.grading.locate.trials import passes_at_scale
from autograder.grading.suite import Suite
from autograder.messages import Message
from autograder.result import ExerciseResult
from autograder.sandbox.protocol import FaultError

_MOST_EDITS_IN_A_NEAR_MISS = 2
_MOST_CONFIRMED = 2
_WORK_AFTER_THE_SEARCH = 400_000


class Locator:
    """Locates mistakes in the answers to one suite. One locator serves a whole class."""

    def __init__(self, suite: Suite, diagnoser: Diagnoser) -> None:
        self._suite, self._diagnoser = suite, diagnoser

    def locate(self, best: Try, results: Mapping[str, ExerciseResult]) -> None:
        """Fill in the result of a wrong try. `results` has those of all the exercises."""
        result, reading = best.result, best.reading
        result.code = excerpts_of(reading, result.name)
        broken = [
            statement.error_line
            for statement in reading.statements
            if statement.syntax_error and any(statement.line == part.line for part in result.code)
        ]
        if broken:
            result.lines = broken[:1]
        elif best.attempt.failure and best.attempt.failure.leftover_in:
            # The message already says what to do about the stub's `raise`.
            result.lines = [
                line for line in best.attempt.failure.raised_on[-1:] if line in _lines_shown(result)
            ]
        elif result.code and not result.fix_first:
            # Whatever the student's code does to the search, its verdict and its code stand.
            with ExitStack() as stack, suppress(FaultError, OutOfWork):
                program = stack.enter_context(best.helping()).program if best.helping else reading
                stack.callback(program.unload)
                stack.enter_context(warnings.catch_warnings(action="ignore"))
                edited = EditedProgram(program, result.code, _working_exercises(result, results))
                self._search(edited, result)
            if not result.lines and best.attempt.failure:
                _point_at_the_fault(result, best.attempt.failure)

    def _search(self, edited: EditedProgram, result: ExerciseResult) -> None:
        tests = [test for test in self._suite.tests[result.name] if not test.scale_seconds]
        checks = [self._cases(test) for test in tests] + self._probe_checks(result.name)
        search = Search(edited, checks)
        if search.target >= len(tests):
            return  # It fails only at scale, where a search would be far too slow.
        repairs = search.best_repairs()
        edited.allow(_WORK_AFTER_THE_SEARCH)
        candidates = [repair.candidate for repair in repairs]
        shown = _lines_shown(result)
        if lines := [line for line in suspect_lines(candidates) if line in shown]:
            result.lines, result.clues = lines, pointers(candidates, lines)
        else:
            observer = Observer(edited, self._noted_reference)
            lines, result.clues = observer.observe(search.first_failure, checks[: len(tests)])
            result.lines = [line for line in lines if line in shown]
        whole = [
            repair for repair in repairs if all(index >= len(tests) for index in repair.failing)
        ]
        result.near_miss = any(
            self._is_near_miss(edited, result.name, repair) for repair in whole[:_MOST_CONFIRMED]
        )
        if result.lines and repairs and not whole:
            result.clues.append(Message("clue.more_than_one"))

    def _is_near_miss(self, edited: EditedProgram, name: str, repair: Repair) -> bool:
        """Say whether a repair is small, is of a real attempt, and passes at scale too."""
        candidate, program = repair.candidate, edited.program
        if candidate.edits > _MOST_EDITS_IN_A_NEAR_MISS or not edited.is_real_attempt(candidate):
            return False
        tests = [test for test in self._suite.tests[name] if test.scale_seconds]
        scale_seconds = sum(test.scale_seconds or 0 for test in tests)
        program.allow(program.limits.exercise_seconds + scale_seconds)
        return passes_at_scale(edited, [(test, self._cases(test)) for test in tests], candidate)

    def _cases(self, test: Test) -> Check:
        return [partial(test.body, **case) for case in self._suite.cases[test.name]]

    def _probe_checks(self, name: str) -> list[Check]:
        """Return a check for each probe. The public tests alone are too few to rank repairs."""

        def agrees(probe: tuple[Any, ...], right: Outcome, student: Any) -> None:
            value = getattr(student, name)(*copy.deepcopy(probe))
            if not same_outcome(returned(value, False), right):
                raise AssertionError

        known = self._diagnoser.known_answers(name) if self._suite.kind == "public" else []
        return [[partial(agrees, probe, right)] for probe, right in known]

    @cached_property
    def _noted_reference(self) -> NotedReference | None:
        if self._suite.kind != "hidden":
            return None
        return NotedReference(self._suite.assignment.reference_source())


def _point_at_the_fault(result: ExerciseResult, failure: Failure) -> None:
    """Make the suspect a wasteful line, or the innermost of the function's own in a traceback."""
    shown = _lines_shown(result)
    if failure.wasteful_line in shown:
        result.lines = [failure.wasteful_line]
        return
    result.lines = [line for line in failure.raised_on if line in shown][-1:]
    result.clues[:0] = [Message("clue.raises", line=line) for line in result.lines]


def _working_exercises(result: ExerciseResult, results: Mapping[str, ExerciseResult]) -> list[str]:
    """Return the exercises that an edit may call: those that pass, or that have a stand-in."""
    return [
        name
        for name, other in results.items()
        if name in result.follow_through or (other.status == "passed" and not other.follow_through)
    ]


def _lines_shown(result: ExerciseResult) -> set[int]:
    return {
        part.line + offset for part in result.code for offset in range(part.text.count("\n") + 1)
    }
