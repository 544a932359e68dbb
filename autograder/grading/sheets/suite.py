"""Makes the tests of a problem set from its questions."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from autograder.course.layout import Assignment, SuiteKind
from autograder.course.modules import import_reference
from autograder.course.probes import load_probes
from autograder.course.problems.loading import (
    Numbered,
    numbered_parts,
    step_inputs,
)
from autograder.course.problems.questions import Calculation, Derivation, Part, Step
from autograder.diagnosis.signatures import load_signatures
from autograder.grading.collect import Test
from autograder.grading.sheets.handed import HandedSheet
from autograder.messages import Message
from autograder.sandbox.protocol import FaultError
from autograder.testing.compare import Mismatch, as_numbers, assert_close

_HIDDEN_CASES = 12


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
