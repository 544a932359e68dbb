"""A course whose one assignment is a small problem set, built as its author would build it."""

import pytest

from autograder.cli.everyone import app
from autograder.course.problems import pools
from autograder.course.problems.module import answered_module, key_answers
from autograder.course.problems.variants import Variants
from autograder.grading.grader import Grader
from autograder.grading.suite import load_suite
from autograder.overlay.resolve import open_course
from autograder.submissions.submission import Submission

QUESTIONS = r"""
from autograder.course.problems.questions import Calculation, Derivation, Part, Step


def inputs(draw):
    X, y, theta = draw.real(-2, 2, 5, 3), draw.real(-2, 2, 5), draw.real(-2, 2, 3)
    return {"X": X, "y": y, "theta": theta, "n": 5, "z": draw.real(-3, 3)}


PROBLEMS = [
    Derivation("slopes", "Slopes", r"Let $J = \frac{1}{2n} \|X\theta - y\|^2$.", inputs, [
        Step("errors", "X y theta", "Give the errors."),
        Step("slope", "X y theta n", r"Give $\nabla J$.", derivative_in="theta"),
        Step("square", "theta", r"Give $\theta\theta^\top$."),
        Step("bend", "z", r"Differentiate $\sigma(z)$.", derivative_in="z"),
        Step("best", "X y", "Minimise $J$.", without=("pinv",)),
    ]),
    Calculation("mean", "A mean", "The values are <<x>>.", lambda d: {"x": d.integer(1, 999, 4)}, [
        Part("total", "Add them.", precision="whole"),
        Part("quarter", "Divide that by 400."),
    ]),
    Calculation("pair", "A pair", "$v = <<v>>$", lambda d: {"v": d.integer(1, 99, 2)}, [
        Part("thirds", "Give $v/3$.", (2,)),
    ]),
    Calculation("logs", "Logarithms", "$w = <<w>>$", lambda d: {"w": d.integer(2, 99, 2)}, [
        Part("logs_of", r"Give $\log w$.", (2,), precision="rounded"),
    ]),
]
"""
SOLUTIONS = """
import numpy as np

from autograder.course.problems.solutions import Formula, answer, wrong


def formula(step, code, also):
    mistakes = {f"{step}_doubled": (f"2 * ({code})", f"Halve the {step}.")}
    return Formula(step, code, f"The secret of {step}.", wrong=mistakes, also=[also])


FORMULAS = [
    formula("errors", "X @ theta - y", "-(y - X @ theta)"),
    formula("slope", "X.T @ (X @ theta - y) / n", "(X @ theta - y) @ X / n"),
    formula("square", "outer(theta, theta)", "theta[:, None] * theta"),
    formula("bend", "sigmoid(z) * (1 - sigmoid(z))", "sigmoid(z) * sigmoid(-z)"),
    formula("best", "solve(X.T @ X, X.T @ y)", "inv(X.T @ X) @ X.T @ y"),
]


@answer("The sum is $<<x:sum>>$.")
def total(x):
    return x.sum()


@wrong("total", "The last value is missing.")
def drops_last(x):
    return x[:-1].sum()


@answer("Divide <<total>>.")
def quarter(total):
    return total / 400


@wrong("quarter", "Divide by 400, and not by 4.")
def by_four(total):
    return total / 4


@answer("Divide each.")
def thirds(v):
    return v / 3


@wrong("thirds", "Divide, and do not multiply.")
def tripled(v):
    return v * 3


@answer("Use a calculator.")
def logs_of(w):
    return np.log(w)


@wrong("logs_of", "Use natural logarithms.")
def in_bits(w):
    return np.log2(w)
"""
PARTS = ["errors", "slope", "square", "bend", "best", "total", "quarter", "thirds", "logs_of"]


def write_course(folder, settings=""):
    own = folder / "reference" / "sums"
    own.mkdir(parents=True)
    (folder / "course.toml").write_text(f"format = 1\ninherit = []\n{settings}")
    (own / "problem_set.py").write_text(QUESTIONS)
    (own / "solutions.py").write_text(SOLUTIONS)
    exercises = "".join(f'[[exercises]]\nname = "{name}"\npoints = 10\n' for name in PARTS)
    manifest = f'format = 1\ntitle = "Sums"\nmodule = "sums"\npoints = 90\n{exercises}'
    (own / "assignment.toml").write_text(manifest)
    return folder


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    folder = write_course(tmp_path_factory.mktemp("sets"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pools, "_WANTED", 2048)
        assert app(["build", "--course", str(folder)], standalone_mode=False) == 0
    return folder


@pytest.fixture(scope="session")
def sums(course):
    return open_course(course).assignment("sums")


@pytest.fixture(scope="session")
def key_of(sums):
    return lambda student: key_answers(sums, Variants(sums).of(student))


@pytest.fixture(scope="session")
def module_of(sums, key_of):
    """Gives the key to one student's sheet as a hand-in, with some answers replaced."""

    def module_of(student, declared=None, **answers):
        declared = student if declared is None else declared
        return answered_module(sums, key_of(student) | answers, declared)

    return module_of


@pytest.fixture(scope="session")
def grade_sheet(sums, sandbox):
    """Grades source text with the numbers of the student `ann`, and gives the exercises by name."""
    grader = Grader(load_suite(sums, "hidden"), *sandbox)

    def grade_sheet(source):
        submission = Submission("ann", "sums.py", source, variant=Variants(sums).of("ann"))
        return {exercise.name: exercise for exercise in grader.grade(submission).exercises}

    return grade_sheet


@pytest.fixture
def linlab(course, capsys):
    """Runs a command on the course, checks its exit code, and gives what it prints."""

    def linlab(*words, code=0, course=course):
        capsys.readouterr()
        chosen = ["--course", str(course)] if course else []
        assert app([*map(str, words), *chosen], standalone_mode=False) == code
        printed = capsys.readouterr()
        return " ".join((printed.out + printed.err).split())

    return linlab
