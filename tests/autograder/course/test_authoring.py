"""An author's slip stops the grading with a clear error, and is never charged to a student."""

import pytest

from autograder.cli.class_options import ClassOptions
from autograder.cli.commands.build import build
from autograder.cli.commands.grade import grade
from autograder.course.layout import Course
from autograder.diagnosis.signatures import load_signatures
from autograder.errors import CourseError
from autograder.grading.batch.options import RunOptions
from tests.support import copy_course, edit, solution, write_class

MANIFEST = "reference/hw6/assignment.toml"
REFERENCE = "reference/hw6/logistic_regression.py"
MISTAKES = "reference/hw6/mistakes.py"
HIDDEN = "tests/hidden/test_hw6.py"
STUB = "assignments/hw6/logistic_regression.py"


@pytest.fixture
def course(tmp_path):
    return copy_course(tmp_path / "course")


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        (MANIFEST, "points = 6", "points = 7", "add up to 101, not 100"),
        (MANIFEST, "points = 6", "pionts = 6", "unknown field `pionts`"),
        (MANIFEST, "format = 1", "format = 2", "format"),
        (MANIFEST, "title =", "title", "line 2"),
        (MANIFEST, '"cross_entropy"', '"entropy"', "listed twice"),
        (REFERENCE, "    ### END SOLUTION\n", "", "unexpected ### BEGIN SOLUTION"),
        (REFERENCE, "def entropy(", "def information(", "entropy is not defined"),
        (HIDDEN, "import pytest", "import pytset", "No module named 'pytset'"),
        (HIDDEN, '@exercise("entropy"', '@exercise("entorpy"', "entorpy, which is no exercise"),
        (HIDDEN, "with_zeros(student)", "with_zeros(student, tmp_path)", "no other fixture"),
        (HIDDEN, "-np.log(0.7)", "-np.log(0.8)", "the reference's cross_entropy fails"),
        (HIDDEN, "-np.log(0.7)", "oops", r"test_hw6.py, line \d+: .*NameError: name 'oops'"),
        (HIDDEN, "expected=0)", "expected=0, atol=np.nan)", "atol=nan must be one finite"),
        (HIDDEN, "expected=0)", "expected=[0], parts='a, b')", "must name each item"),
        (HIDDEN, "points=4", 'points="4"', "test_entropy's points must be a number"),
        (HIDDEN, "points=4", "points=4, scale_seconds=-1", "scale_seconds must be a number"),
        (HIDDEN, "points=4", "points=4, trial_size=10", "whose default is the full size"),
        (HIDDEN, "-np.log(0.7)", "pytest.skip('later')", "the reference's cross_entropy fails"),
        (HIDDEN, "-np.log(0.7)", "pytest.fail('oops')", "the reference's cross_entropy fails"),
        (MISTAKES, "np.log2(p[p > 0])", "np.log(p[p > 0])", "no probe tells entropy_in_bits"),
        (MISTAKES, '@mistake("entropy"', '@mistake("entorpy"', "entorpy, which is no exercise"),
    ],
)
def test_a_faulty_course_is_refused(course, tmp_path, file, old, new, words):
    edit(course / file, old, new)
    submissions, out = write_class(tmp_path / "in", {"a": solution()}), tmp_path / "out"
    with pytest.raises(CourseError, match=words):
        grade("hw6", submissions, out, course, 0, ClassOptions(), RunOptions(1, confine=False))
    assert not (out / "students").exists()
    assert not (out / "grades.csv").exists()


def test_a_mistake_may_call_the_reference_by_a_bare_name(course):
    with (course / MISTAKES).open("a", encoding="utf-8") as mistakes:
        mistakes.write('\n\n@mistake("kl_divergence", "A hint.")\n')
        mistakes.write("def bare(p, q):\n    return 3 * gaussian_kl(0, 1, p[0], 1)\n")
    wrong = load_signatures(Course(course).assignment("hw6")).wrong
    assert {outcome.error for outcome in wrong[-1].outcomes} == {None}


@pytest.mark.parametrize(
    "drift",
    [
        lambda course: edit(course / REFERENCE, "The entropy", "Entropy"),
        lambda course: edit(course / STUB, "# YOUR CODE HERE", "return 0"),
        lambda course: (course / STUB).unlink(),
    ],
    ids=["reference", "stub", "deleted"],
)
def test_build_check_fails_on_drift_until_the_next_build(course, drift):
    assert build(course, only_check=True) == 0
    drift(course)
    assert [build(course, only_check=each) for each in (True, True, False, True)] == [
        1,
        1,
        0,
        0,
    ]
    assert "logaddexp" not in (course / STUB).read_text("utf-8")


def test_a_stray_module_among_the_stubs_fails_the_build(course):
    (course / STUB).with_name("answers.py").write_text(solution(), "utf-8")
    assert build(course, only_check=True) == 1
