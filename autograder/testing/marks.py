"""Ties a test file to its assignment, and a test to its exercise."""

from types import FunctionType, ModuleType
from typing import TYPE_CHECKING

from autograder.course.layout import assignment_of_test
from autograder.course.modules import import_reference
from autograder.testing.once import computed_once

if TYPE_CHECKING:
    import pytest


def exercise(
    name: str,
    *,
    points: float = 1,
    scale_seconds: float | None = None,
    trial_size: int | None = None,
) -> "pytest.MarkDecorator":
    """Mark a test of an exercise. The test's docstring is the title that students see.

    An exercise's tests share the manifest's points in proportion to `points`. Its first test is
    the ordinary one, and the others count only once that passes. `scale_seconds` makes this a
    test at scale, whose calls get that time limit and the larger memory limit.

    A test at scale with a `trial_size` takes a parameter `size`, whose default is the full size.
    The grader tries `trial_size` first, and runs the full size only if the outcome is in doubt.
    """
    import pytest

    return pytest.mark.exercise(
        name=name, points=points, scale_seconds=scale_seconds, trial_size=trial_size
    )


def load_reference(test_file: str) -> ModuleType:
    """Import the reference solution for the test file whose `__file__` is given.

    Its exercises are `computed_once`, since every student's tests ask them the same things.
    """
    assignment = assignment_of_test(test_file)
    module = import_reference(assignment)
    # This is a copy, so that the reference's calls of its own functions are not remembered too.
    reference = ModuleType(module.__name__)
    vars(reference).update(vars(module))
    for name in assignment.exercise_names:
        if isinstance(function := getattr(module, name, None), FunctionType):
            setattr(reference, name, computed_once(function))
    return reference
