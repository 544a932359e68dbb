"""Every catalogued mistake, in an otherwise right module and under the real limits."""

import pytest

from autograder.course.catalogue import load_catalogue
from tests.support import ASSIGNMENTS, exercise_of, losses, with_mistakes

ENTRIES = [
    pytest.param(name, entry, id=f"{name}-{entry.name}")
    for name, assignment in ASSIGNMENTS.items()
    for entry in load_catalogue(assignment).mistakes
]


@pytest.mark.parametrize(("name", "entry"), ENTRIES)
def test_a_mistake_is_caught_named_and_charged_once(grade, name, entry):
    result = grade(with_mistakes(name, entry.name), name)
    assert list(losses(result)) == [entry.exercise]
    exercise = exercise_of(result, entry.exercise)
    assert exercise.mistake == entry.name
    assert entry.hint in exercise.message
