"""Judges one hand-in of a problem set against its own sheet."""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.course.layout import Assignment, SuiteKind
from autograder.course.problems.form import require_form
from autograder.course.problems.formulas import FormulaReader, NotAFormulaError
from autograder.course.problems.keys import key_of, practice_key
from autograder.course.problems.loading import (
    load_solutions,
    numbered_parts,
)
from autograder.course.problems.module import declared_sheet
from autograder.course.problems.numbers import read_numbers
from autograder.course.problems.questions import Calculation, Part, Step
from autograder.course.problems.solutions import Working
from autograder.course.problems.variants import PRACTICE, Variant, Variants
from autograder.messages import Message
from autograder.result import Result, SheetResult
from autograder.testing.compare import Mismatch

_Array = NDArray[np.float64]


class HandedSheet:
    """One hand-in of a problem set, and the key that its numbers are held to.

    In `check`, a student's own sheet has no key, and its numbers need only be well formed.
    """

    def __init__(
        self, assignment: Assignment, kind: SuiteKind, source: str, variant: Variant | None = None
    ) -> None:
        self._assignment, self._kind = assignment, kind
        self._declared = declared_sheet(source)
        self._steps = frozenset(assignment.exercise_names)
        self.calculated = {
            part.name for _, part, _, _ in numbered_parts(assignment) if isinstance(part, Part)
        }
        self._formulas = FormulaReader(source, self._steps)
        self._student = variant.student if variant else self._declared or PRACTICE
        if kind == "hidden":
            self._variant = variant or Variants(assignment).of(self._student)
            self._key = key_of(assignment, self._variant)
        elif self._is_judged:
            self._key = practice_key(assignment)
        self._given: dict[str, _Array] = {}
        # This maps each part that follows from wrong earlier answers to the names of those.
        self._carried: dict[str, list[str]] = {}

    @property
    def _is_judged(self) -> bool:
        return self._kind == "hidden" or self._student == PRACTICE

    def check_form(self, step: Step, value: object) -> None:
        """Raise Mismatch unless a step's answer is a formula that the step accepts."""
        try:
            require_form(self._formulas.formula(step.name, step.parameters), step, self._steps)
        except NotAFormulaError as error:
            raise Mismatch(error.message, value, "") from None

    def check_numbers(self, problem: Calculation, part: Part, value: object) -> None:
        """Raise Mismatch unless a part is right, or follows from the student's earlier parts.

        The mismatch never holds the right answer, which the student could hand in again.
        """
        if (given := read_numbers(value, part.shape)) is None:
            raise Mismatch(_describe_form(value, part), value, "")
        self._given[part.name] = given
        if not self._is_judged or _is_near(given, self._key.right[part.name], part):
            return
        wrong: dict[str, Any] = self._key.wrong[part.name]
        mistakes = [name for name in wrong if _is_near(given, wrong[name], part)]
        for earlier, working in self._workings_from_own_answers(problem, part):
            if _is_near(given, working.right(part.name), part):
                self._carried[part.name] = [one.name for one in earlier if not self._is_right(one)]
                return
            wrong = working.wrong(part.name)
            mistakes += [name for name in wrong if _is_near(given, wrong[name], part)]
        observation = _describe_wrong(
            given, np.reshape(self._key.right[part.name], part.shape), part
        )
        raise Mismatch(observation, value, "", mistake=next(iter(mistakes), None))

    def _is_right(self, part: Part) -> bool:
        return _is_near(self._given[part.name], self._key.right[part.name], part)

    def _workings_from_own_answers(
        self, problem: Calculation, part: Part
    ) -> list[tuple[tuple[Part, ...], Working]]:
        """Return the workings in which some earlier parts have the student's own answers."""
        if self._kind == "public":
            return []
        solutions, numbers = load_solutions(self._assignment), self._variant.numbers[problem.name]
        sources = solutions.sources_of(part.name) & self._given.keys()
        # Nothing follows from a placeholder: an answer of 0, or the same answer given twice.
        earlier = [
            one
            for one in problem.parts
            if one.name in sources and self._given[one.name].any()
            if set(self._given[one.name].flat) != set(self._given[part.name].flat)
        ]
        # A student who answers with a fraction may still go on with its rounded value.
        rounded = {one.name: self._given[one.name].round(one.places) for one in earlier}
        return [
            (used, Working(solutions, numbers | {one.name: own[one.name] for one in used}))
            for own in (self._given, rounded)
            for size in range(len(earlier), 0, -1)
            for used in itertools.combinations(earlier, size)
        ]

    def add_to(self, result: Result) -> None:
        """Put in a result whose sheet it was, what was answered, and what was carried through."""
        answers = {name: given.ravel().tolist() for name, given in self._given.items()}
        result.sheet = SheetResult(self._student, self._declared, answers)
        for exercise in result.exercises:
            if exercise.status != "passed" or exercise.name not in answers:
                continue
            if not self._is_judged:
                exercise.message = Message("problems.well_formed")
            elif earlier := self._carried.get(exercise.name):
                exercise.follow_through = earlier
                exercise.message = Message("problems.carried", names=earlier)
        if self._kind == "public" and self._student == PRACTICE and answers:
            is_declared = self._declared == PRACTICE
            note = Message("problems.is_practice") if is_declared else Message("problems.no_id")
            result.notes.append(note)
        elif self._declared not in ("", self._student):
            result.notes.append(
                Message("problems.other_sheet", declared=self._declared, graded=self._student)
            )


def _is_near(given: _Array, right: Any, part: Part, tolerances: float = 1) -> bool:
    flat = np.ravel(right)
    close = given.size == flat.size and np.abs(given.ravel() - flat) <= tolerances * part.tolerance
    return bool(np.all(close))


def _describe_form(value: object, part: Part) -> str:
    if value is None:
        return Message("comparison.returned_none")
    if len(part.shape) == 2:
        return Message("problems.wants_matrix", rows=part.shape[0], columns=part.shape[1])
    if part.shape:
        return Message("problems.wants_vector", size=part.shape[0])
    return Message("problems.wants_number")


def _describe_wrong(given: _Array, right: _Array, part: Part) -> str:
    """Say what can be seen about a wrong answer, short of giving the right one."""
    if _is_near(-given, right, part):
        return Message("problems.wrong_sign")
    if _is_near(given / 100, right, part):
        return Message("problems.missing_percent")
    if part.precision != "whole" and _is_near(given, right, part, tolerances=10):
        return Message("problems.imprecise", places=part.places)
    wrong = int(np.sum(np.abs(given - right) > part.tolerance))
    if wrong < given.size:
        return Message("problems.some_wrong", count=wrong, total=given.size)
    return Message("problems.wrong_number")
