"""Makes the tests of a problem set, and ties them to one student's sheet."""

import itertools
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.course.layout import Assignment, SuiteKind
from autograder.course.modules import import_reference
from autograder.course.probes import load_probes
from autograder.course.problems.form import require_form
from autograder.course.problems.formulas import FormulaReader, NotAFormulaError
from autograder.course.problems.keys import key_of, practice_key
from autograder.course.problems.loading import (
    Numbered,
    load_solutions,
    numbered_parts,
    step_inputs,
)
from autograder.course.problems.module import declared_sheet
from autograder.course.problems.numbers import read_numbers
from autograder.course.problems.questions import Calculation, Derivation, Part, Step
from autograder.course.problems.solutions import Working
from autograder.course.problems.variants import PRACTICE, Variant, Variants
from autograder.diagnosis.signatures import load_signatures
from autograder.grading.collect import Test
from autograder.messages import Message
from autograder.result import Result, SheetResult
from autograder.sandbox.protocol import FaultError
from autograder.testing.compare import Mismatch, as_numbers, assert_close

_HIDDEN_CASES = 12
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
        return [
            (used, Working(solutions, numbers | {one.name: self._given[one.name] for one in used}))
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


def problem_tests(assignment: Assignment, kind: SuiteKind, seed: int) -> list[Test]:
    """Return a test for each step and part. Until `for_sheet`, they are for the reference."""
    sheet = None if assignment.is_bundled else _reference_sheet(assignment, kind)
    probes = load_probes(assignment) if kind == "public" else {}
    outcomes = load_signatures(assignment).right if kind == "public" else {}
    tests = []
    for numbered in numbered_parts(assignment):
        problem, part = numbered.problem, numbered.part
        body: Callable[..., None]
        cases: list[dict[str, Any]] = [{}]
        if isinstance(problem, Derivation) and isinstance(part, Step):
            if kind == "public":
                inputs, values = probes[part.name], [one.value for one in outcomes[part.name]]
            else:
                inputs = step_inputs(problem, part, str(seed), _HIDDEN_CASES)
                values = [getattr(import_reference(assignment), part.name)(*one) for one in inputs]
            cases = [{"inputs": a, "right": b} for a, b in zip(inputs, values, strict=True)]
            body = partial(_test_step, part)
        else:
            assert isinstance(problem, Calculation) and isinstance(part, Part)
            body = partial(_test_part, problem, part)
        cases = [case | {"sheet": sheet} for case in cases]
        tests.append(Test(f"test_{part.name}", _title(numbered), part.name, 1, None, body, cases))
    return tests


def for_sheet(
    cases: dict[str, list[dict[str, Any]]], sheet: HandedSheet
) -> dict[str, list[dict[str, Any]]]:
    """Return a suite's cases as they are for one hand-in."""
    return {name: [case | {"sheet": sheet} for case in own] for name, own in cases.items()}


def _reference_sheet(assignment: Assignment, kind: SuiteKind) -> HandedSheet:
    return HandedSheet(assignment, kind, assignment.reference_source())


def _title(numbered: Numbered) -> str:
    if isinstance(numbered.part, Step):
        return Message("problems.step_title", label=numbered.label)
    return Message("problems.part_title", label=numbered.label)


def _test_step(
    step: Step, *, student: Any, inputs: tuple[Any, ...], right: Any, sheet: HandedSheet
) -> None:
    """Compare a formula's value with ours. It may treat the vectors as flat, or as columns."""
    formula = getattr(student, step.name)

    def compare() -> None:
        value = formula(*inputs)
        sheet.check_form(step, value)
        assert_close(_as_shaped_like(value, right), right)

    try:
        compare()
    except (Mismatch, FaultError) as error:
        if isinstance(error, FaultError) and error.fault.raised is None:
            raise
        if _holds_for_columns(formula, inputs, right):
            sheet.check_form(step, None)
        else:
            compare()  # The call is made again, because feedback describes the last one.


def _holds_for_columns(formula: Callable[..., Any], inputs: tuple[Any, ...], right: Any) -> bool:
    """Say whether a formula is right for column vectors, as `x @ x.T` is for an outer product."""
    columns = [one[:, None] if np.ndim(one) == 1 else one for one in inputs]
    try:
        assert_close(_as_shaped_like(formula(*columns), right), right)
    except (Mismatch, FaultError):
        return False
    return True


def _as_shaped_like(value: object, right: Any) -> object:
    """Return a row, a column or a 1 × 1 matrix in the shape of the right answer."""
    array = as_numbers(value)
    if array is None or array.shape == np.shape(right):
        return value
    is_alike = array.squeeze().shape == np.squeeze(right).shape
    return array.reshape(np.shape(right)) if is_alike else value


def _test_part(problem: Calculation, part: Part, *, student: Any, sheet: HandedSheet) -> None:
    sheet.check_numbers(problem, part, getattr(student, part.name)())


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
