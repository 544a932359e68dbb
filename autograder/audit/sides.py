"""Finds tests that compare the wrong way round, and so show a student's value as the right one."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.audit.idle import filled
from autograder.course.modules import import_reference
from autograder.diagnosis.signatures import same_value
from autograder.grading.collect import Test, body_errors
from autograder.grading.proxy import Student
from autograder.grading.suite import Suite
from autograder.sandbox.wire import copied
from autograder.testing.compare import Mismatch

# Two students return these numbers in every entry. No test expects either, so both students fail.
_NUMBERS = 918_273, 546_372


def swapped_sides(suite: Suite) -> Iterator[str]:
    """Yield a fault for each test whose first comparison expects the student's own result."""
    for exercise, tests in suite.tests.items():
        for test in tests:
            if not test.scale_seconds and _expects_the_student_s_result(suite, test):
                yield (
                    f"{exercise}, {test.name} ({suite.kind} tests): it shows the student's value"
                    " as the expected one; put the student's first"
                )


def _expects_the_student_s_result(suite: Suite, test: Test) -> bool:
    """Say whether two students are told to expect different values, and that they gave the same."""
    first, second = (_mismatch(suite, test, number) for number in _NUMBERS)
    if first is None or second is None:
        return False
    return first.expected != second.expected and same_value(first.value, second.value)


@np.errstate(all="ignore")
def _mismatch(suite: Suite, test: Test, number: int) -> Mismatch | None:
    reference = import_reference(suite.assignment)

    def call(name: str, /, *args: Any, **kwargs: Any) -> Any:
        return filled(getattr(reference, name)(*copied(args), **copied(kwargs)), number)

    try:
        test.body(student=Student(call), **suite.cases[test.name][0])
    except body_errors() as error:
        return error if isinstance(error, Mismatch) else None
    return None
