"""Which of a course's files each audience gets, and whose data a course reads."""

import pytest

from autograder.api import grade_file
from autograder.course.layout import Audience, Course
from autograder.gradebook.fingerprint import course_sha256
from tests.support import copy_course, linlab, solution

USES_OWN_DATA = '''

from autograder.data.shipped import load
from autograder.testing import assert_close

OWN = load("own")


@exercise("sigmoid")
def test_on_our_own_data(student):
    """It works on this course's own data."""
    assert_close(student.sigmoid(OWN.X[:, 0]), [0.5, 0.5])
    assert load("penguins").classes
'''


def write(course, name, text="x"):
    (path := course / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


@pytest.mark.parametrize(
    ("name", "audiences"),
    [
        ("tests/hidden/data/x.csv", {"GRADING", "STAFF"}),
        ("tests/hidden/test_data.csv", {"GRADING", "STAFF"}),
        ("reference/hw6/helpers/more.py", {"GRADING", "STAFF"}),
        ("reference/hw6/handout.md", {"STAFF"}),
        ("tests/public/data/x.csv", {"STUDENTS", "STAFF"}),
        ("datasets/own.csv", {"STUDENTS", "GRADING", "STAFF"}),
        ("datasets/raw/secret.csv", {"GRADING", "STAFF"}),
        ("tests/hidden/test_hw7.py", set()),
        ("tests/hidden/__pycache__/x.pyc", set()),
        ("reference/hw6/.DS_Store", set()),
    ],
)
def test_a_file_goes_to_its_audiences_and_counts_if_grading_reads_it(tmp_path, name, audiences):
    write(course := copy_course(tmp_path), name)
    assignment = Course(course).assignment("hw6")
    assert {it.name for it in Audience if name in assignment.files(it)} == audiences
    before = course_sha256(assignment, 0)
    write(course, name, "changed")
    assert (course_sha256(assignment, 0) != before) == ("GRADING" in audiences)


def test_a_course_reads_its_own_data_and_the_built_in_too(confined, tmp_path):
    course = copy_course(tmp_path / "course")
    write(course, "datasets/own.csv", "z,y\n0,0\n0,1\n")
    for kind in ("public", "hidden"):
        with (course / f"tests/{kind}/test_hw6.py").open("a", encoding="utf-8") as tests:
            tests.write(USES_OWN_DATA)
    write(tmp_path, "logistic_regression.py", solution())
    assert grade_file("hw6", tmp_path / "logistic_regression.py", course=course).score == 100

    linlab("release", "--course", course, "--out", bundle := tmp_path / "bundle", check=True)
    done = linlab("check", "hw6", cwd=tmp_path, env={"PYTHONPATH": str(bundle)})
    assert done.returncode == 0, done.stdout + done.stderr
