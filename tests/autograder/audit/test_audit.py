"""The audit fails on each way in which tests can be weak or unfair."""

import shutil

import pytest

from autograder.audit.idle import LOOK_UP, idle_modules
from autograder.audit.sides import swapped_sides
from autograder.cli.commands.audit import run_audit
from autograder.course.layout import Course
from autograder.grading.suite import load_suite
from tests.support import ASSIGNMENTS, copy_course, edit, linlab, losses


@pytest.fixture
def course(tmp_path):
    course = copy_course(tmp_path / "course", "hw1")
    shutil.copytree(ASSIGNMENTS["hw1"].answers_folder, course / "tests/course/answers/hw1")
    return course


def test_each_kind_of_fault_is_reported(course, capsys):
    hidden, answers = course / "tests/hidden/test_hw1.py", course / "tests/course/answers/hw1"
    # Weak: an edge goes, one test tries only the public case, and one checks only the shape.
    edit(hidden, "[5.0, 0.0, 0.1, -0.7, 123456.789]", "[5.0]")
    edit(
        hidden,
        "    assert_agrees(student.add_intercept, reference.add_intercept, X)",
        "    X = np.array([[1.0, 2.0], [3.0, 0.0], [-1.0, 1.0]])\n"
        "    assert_agrees(student.add_intercept, reference.add_intercept, X)",
    )
    edit(
        hidden,
        "    assert_agrees(student.predict, reference.predict, X, theta)",
        "    assert np.shape(student.predict(X, theta)) == (len(X),)",
    )
    # Unfair: a list will no longer do.
    edit(
        hidden,
        "    assert_returns(student.mse_gradient, X, y, theta, expected=slope)",
        "    assert_close(student.mse_gradient(X, y, theta).copy().T, slope)",
    )
    edit(answers / "other_numpy.py", "np.insert(X, 0, 1, axis=1)", "[[1, *row] for row in X]")
    with (course / "reference/hw1/mistakes.py").open("a", encoding="utf-8") as mistakes:
        mistakes.write('\ntwin = mistake("squared_loss", "A twin.")\n\n\n@twin\n')
        mistakes.write("def twice_the_loss(y, y_pred):\n    return np.square(y - y_pred)\n")

    assert run_audit([], course, seeds=1, jobs=2) == 1
    shown = capsys.readouterr().out
    where = "(hidden tests, seed 0)"
    for fault in (
        "add_intercept needs 2 other right answers in tests/course/answers/hw1, and has 1",
        f"add_intercept, {LOOK_UP} {where}: it earns 7 points for no work",
        f"predict, 0s of the right shape {where}: it earns 7 points for no work",
        f"standardize, trusts_a_zero_deviation {where}: it is wrong, but loses no points",
        f"mse_gradient, plain_python.py {where}: it is right, but fails",
        f"squared_loss, twice_the_loss {where}: it loses points, but is diagnosed as nothing",
    ):
        assert fault in shown
    assert "13 of 14" in shown


@pytest.mark.parametrize(
    "swapped",
    [
        "assert_agrees(reference.predict, student.predict, X, theta)",
        "assert_close(X @ theta, student.predict(X, theta))",
    ],
)
def test_a_comparison_with_its_sides_swapped_is_reported(course, swapped):
    right = "assert_agrees(student.predict, reference.predict, X, theta)"
    edit(course / "tests/hidden/test_hw1.py", right, swapped)
    faults = list(swapped_sides(load_suite(Course(course).assignment("hw1"), "hidden")))
    assert faults
    assert all(fault.startswith("predict, ") for fault in faults)


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_the_look_up_table_does_pass_the_public_tests(name, suite_of, grade):
    table = idle_modules(suite_of(name, "public"))[LOOK_UP]
    assert losses(grade(table, name, "public")) == {}


def test_an_unknown_assignment_is_a_usage_error():
    done = linlab("audit", "hw99")
    assert (done.returncode, done.stdout) == (2, "")
    assert "there is no assignment 'hw99'" in done.stderr
