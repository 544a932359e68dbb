"""What one answer to a step or a part earns."""

import pytest

from autograder.course.problems.loading import load_problems
from autograder.course.problems.numbers import read_numbers
from autograder.course.problems.typed import as_python
from autograder.course.problems.variants import Variant, Variants
from autograder.grading.sheets.handed import HandedSheet
from autograder.messages import has_id
from autograder.testing.compare import Mismatch
from tests.support import PROBLEM_SETS


def with_body(source, name, body):
    """Replace one function's `return` line with several lines."""
    head, found, rest = source.partition(f"def {name}(")
    signature, _, rest = rest.partition("\n")
    indented = "".join(f"    {line}\n" for line in body.split("\n"))
    return f"{head}{found}{signature}\n{indented}{rest.partition(chr(10))[2]}"


def failing(exercises):
    return [name for name, exercise in exercises.items() if exercise.status != "passed"]


@pytest.mark.parametrize(
    "typed",
    ["3/4", ".75", "75%", "75 %", "３／４", "０．７５", "0。75", "７５％", "¾", "“3/4”", "'７５％'",
     "' 3 / 4 '", "'¾'", "[0.75]", "3÷4", "1 − 0.5^2", "75%  # three quarters"],
)  # fmt: skip
def test_a_number_may_be_typed_in_any_usual_way(typed):
    assert read_numbers(eval(as_python(typed)), ()) == 0.75


@pytest.mark.parametrize(
    "value", [None, True, "", "three", "1 3/4", "1¾", "1/0", "0,75", [1, 2], float("nan"), {}, 1j]
)
def test_what_is_not_one_number_is_refused(value):
    assert read_numbers(value, ()) is None


def test_a_matrix_may_be_flat_but_not_transposed():
    rows = [[1, 2, 3], [4, 5, 6]]
    for value in (rows, [1, 2, 3, 4, 5, 6], "[[1, 2, 3], [4, 5, 6]]"):
        assert read_numbers(value, (2, 3)).tolist() == rows
    assert read_numbers([[1, 2], [3, 4], [5, 6]], (2, 3)) is None


def test_rewriting_keeps_remainders_comments_and_lines():
    source = 'a = 7 % 2  # θ^2，75%\nb = "θ^2"\n'
    assert as_python(source) == source


def test_the_key_gets_every_point(grade_sheet, module_of):
    assert failing(grade_sheet(module_of("ann"))) == []


def test_another_students_numbers_fail_and_their_formulas_pass(grade_sheet, module_of):
    graded = grade_sheet(module_of("bob", declared="ann"))
    assert failing(graded) == ["total", "thirds", "logs_of"]


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("slope", "return (X.T @ X @ theta - X.T @ y) / len(y)"),
        ("slope", "return Xᵀ @ (X @ θ − y) ／ n"),
        ("slope", "return X^T @ errors(X, y, theta) / n"),
        ("slope", "m, d = X.shape\nr = X.dot(theta)\nr -= y\nreturn np.dot(X.T, r) / m"),
        ("slope", "return sum((X[i] @ theta - y[i]) * X[i] for i in range(n)) / n"),
        ("slope", "return np.mean((X @ theta - y)[:, None] * X, axis=0).reshape(-1, 1)"),
        ("square", "return theta @ theta.T"),
        ("bend", "import math\nreturn math.exp(-z) / (1 + math.exp(-z))^2"),
        ("bend", "s = lambda t: 1 / (1 + np.e ** -t)\nreturn s(z) - s(z)²"),
        ("bend", "if z > 0:\n    return σ(z) * σ(-z)\nelse:\n    return exp(z) / (1 + exp(z))**2"),
        ("bend", "def s(t):\n    return 1 / (1 + exp(-t))\nreturn s(z) * (1 - s(z))"),
    ],
)
def test_every_equivalent_formula_passes(grade_sheet, module_of, name, body):
    assert failing(grade_sheet(with_body(module_of("ann"), name, body))) == []


@pytest.mark.parametrize(
    ("name", "body", "why"),
    [
        ("bend", "return (sigmoid(z + 1e-5) - sigmoid(z - 1e-5)) / 2e-5", "numerical"),
        ("bend", "h = 2 ** -17\nreturn (-sigmoid(z - h) + sigmoid(z + h)) / (2 * h)", "numerical"),
        ("bend", "return sigmoid(z + 1e-20j).imag * 1e20", "numerical"),
        (
            "slope",
            "J = lambda t: sum((X @ t - y)**2) / (2 * n)\n"
            "return [(J(theta + e) - J(theta - e)) / 2 for e in eye(3)]",
            "numerical",
        ),
        ("best", "return np.linalg.lstsq(X, y)[0]", "restates"),
        ("best", "from numpy.linalg import pinv as p\nreturn p(X) @ y", "restates"),
        ("best", "return eval('np.linalg.lstsq(X, y)[0]')", "unknown_name"),
        (
            "best",
            "t = np.zeros(3)\nfor _ in range(9):\n    t = t - X.T @ (X @ t - y) / 99\nreturn t",
            "not_a_formula",
        ),
    ],
)
def test_restating_and_numerical_slopes_earn_nothing(grade_sheet, module_of, name, body, why):
    exercise = grade_sheet(with_body(module_of("ann"), name, body))[name]
    assert exercise.score == 0
    assert has_id(exercise.message, f"problems.{why}")


def test_a_numerical_slope_cannot_hide_in_a_helper(grade_sheet, module_of):
    helper = "\nH = 1e-5\ndef slope_of(f, t):\n    return (f(t + H) - f(t - H)) / (2 * H)\n"
    graded = grade_sheet(module_of("ann", bend="slope_of(sigmoid, z)") + helper)
    assert has_id(graded["bend"].message, "problems.numerical")


def test_a_wrong_step_is_named_and_charged_once(grade_sheet, module_of):
    source = module_of("ann", errors="2 * X @ theta - 2 * y", slope="errors(X, y, theta) @ X / n")
    graded = grade_sheet(source)
    assert failing(graded) == ["errors"]
    assert (graded["errors"].mistake, graded["errors"].hint) == (
        "errors_doubled",
        "Halve the errors.",
    )
    assert graded["slope"].follow_through == ["errors"]


def test_a_wrong_part_is_named_and_carried_through(grade_sheet, module_of, sums, key_of):
    short = sum(Variants(sums).of("ann").numbers["mean"]["x"][:-1])
    graded = grade_sheet(module_of("ann", total=short, quarter=f"{short / 4}%"))
    assert failing(graded) == ["total"]
    assert graded["total"].mistake == "drops_last"
    assert graded["quarter"].follow_through == ["total"]
    assert key_of("ann")["total"] not in repr(graded["total"])

    graded = grade_sheet(module_of("ann", total=short, quarter=short / 4))
    assert graded["quarter"].mistake == "by_four"


def test_nothing_is_carried_from_a_zero(grade_sheet, module_of):
    assert failing(grade_sheet(module_of("ann", total=0, quarter=0))) == ["total", "quarter"]


@pytest.mark.parametrize(
    ("name", "error", "passes"),
    [("total", 1e-4, False), ("quarter", 4e-4, True), ("quarter", 6e-4, False)],
)
def test_the_stated_precision_decides(grade_sheet, module_of, key_of, name, error, passes):
    graded = grade_sheet(module_of("ann", **{name: f"{key_of('ann')[name]} + {error}"}))
    assert (graded[name].status == "passed") == passes


def test_a_broken_answer_costs_only_itself(grade_sheet, module_of):
    graded = grade_sheet(module_of("ann", errors="X @ (theta - y", thirds="[1, 2, 3]"))
    assert failing(graded) == ["errors", "thirds"]
    assert has_id(graded["thirds"].message, "problems.wants_vector")


def test_a_later_part_may_go_on_from_the_rounded_value_of_an_exact_answer():
    ps2 = PROBLEM_SETS["ps2"]
    numbers = {"x": [0, 2], "x_new": -1, "y": [-2, 8], "c": 1, "lam": 1}
    drawn = Variants(ps2).of("ann").numbers
    sheet = HandedSheet(ps2, "hidden", "", Variant("ann", drawn | {"kernel_fit": numbers}))
    problem = load_problems(ps2)[-1]
    _, alpha, prediction = problem.parts
    sheet.check_numbers(problem, alpha, [-20 / 17, 6 / 17])
    for accepted in (-14 / 17, -1.176 + 0.353):
        sheet.check_numbers(problem, prediction, accepted)
    with pytest.raises(Mismatch):
        sheet.check_numbers(problem, prediction, -0.822)


def test_a_wrong_count_inside_an_answer_is_carried_through():
    ps3 = PROBLEM_SETS["ps3"]
    numbers = {"positives": 40, "negatives": 200, "TP": [27, 30], "FP": [5, 20], "cost": 5}
    drawn = Variants(ps3).of("ann").numbers
    sheet = HandedSheet(ps3, "hidden", "", Variant("ann", drawn | {"model_choice": numbers}))
    problem = load_problems(ps3)[-1]
    _, costs, break_even = problem.parts
    with pytest.raises(Mismatch):
        sheet.check_numbers(problem, costs, [120, 70])  # This takes 40 − 27 for 23.
    sheet.check_numbers(problem, break_even, 15 / 13)
