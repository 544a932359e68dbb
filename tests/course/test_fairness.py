"""Right answers get every point, and wrong ones do not."""

import doctest
from pathlib import Path

import pytest

from autograder.course.catalogue import load_catalogue
from autograder.course.modules import import_reference
from tests.support import ASSIGNMENTS, losses, solution, stub

EACH_ASSIGNMENT = pytest.mark.parametrize("name", ASSIGNMENTS)
EACH_SUITE = pytest.mark.parametrize("kind", ["public", "hidden"])
ANSWERS = sorted(Path(__file__).parent.glob("answers/*/*.py"))


@EACH_ASSIGNMENT
@EACH_SUITE
def test_the_reference_scores_100(grade, name, kind):
    result = grade(solution(name), name, kind)
    assert (result.score, result.max_score, result.notes) == (100, 100, [])


@EACH_ASSIGNMENT
@EACH_SUITE
def test_the_stub_scores_0(grade, name, kind):
    result = grade(ASSIGNMENTS[name].stub_path.read_text("utf-8"), name, kind)
    assert (result.score, result.notes) == (0, [])
    assert {exercise.status for exercise in result.exercises} == {"unattempted"}


@EACH_SUITE
@pytest.mark.parametrize("path", ANSWERS, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_another_right_answer_scores_100(grade, path, kind):
    result = grade(path.read_text("utf-8"), path.parent.name, kind)
    assert (losses(result), result.score) == ({}, 100)
    assert not any(exercise.mistake or exercise.follow_through for exercise in result.exercises)


@EACH_ASSIGNMENT
@pytest.mark.parametrize(
    "value",
    ["None", "0", "1", "0.75", "np.nan", "arguments[0]", "0 * arguments[0]", "arguments[-1]"],
)
def test_doing_no_work_scores_0(grade, name, value):
    body = f"arguments = list(locals().values())\nreturn {value}"
    result = grade(stub(name, **dict.fromkeys(ASSIGNMENTS[name].exercise_names, body)), name)
    assert result.score == 0
    assert {exercise.status for exercise in result.exercises} == {"failed"}


@EACH_ASSIGNMENT
def test_every_exercise_has_a_worked_example_that_is_right(name):
    reference = import_reference(ASSIGNMENTS[name])
    for exercise in ASSIGNMENTS[name].exercise_names:
        [test] = doctest.DocTestFinder().find(getattr(reference, exercise), globs=vars(reference))
        failed, attempted = doctest.DocTestRunner().run(test)
        assert attempted and not failed, exercise


@EACH_ASSIGNMENT
def test_every_exercise_has_a_hint_and_three_mistakes(name):
    mistaken = [entry.exercise for entry in load_catalogue(ASSIGNMENTS[name]).mistakes]
    for exercise in ASSIGNMENTS[name].manifest.exercises:
        assert exercise.hints and mistaken.count(exercise.name) >= 3, exercise.name
