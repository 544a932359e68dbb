"""A small edit that makes the tests pass shows the suspect line, and may make a near miss."""

import pytest

from autograder.grading import growth
from autograder.grading.locate.edited import Candidate, Change
from autograder.grading.locate.suspects import suspect_lines

ONE_SLIP = {
    "operator": ("hw1", "mse_gradient", "差 = X @ theta + y\nreturn X.T @ 差 / len(y)", 1),
    "entrywise product": ("hw1", "mse_gradient", "r = X @ theta - y\nreturn X.T * r / len(y)", 2),
    "caret": ("hw1", "squared_loss", "gap = y - y_pred\nreturn 0.5 * gap ^ 2", 2),
    "math": ("hw6", "sigmoid", "import math\nt = math.tanh(z / 2)\nreturn (1 + t) / 2", 2),
    "axis": ("hw7", "predict_class", "scores = X @ W\nreturn np.argmax(scores, axis=0)", 2),
    "swapped names": ("hw6", "kl_divergence", "c = cross_entropy(q, p)\nreturn c - entropy(p)", 1),
    "sum for mean": ("hw1", "mse_objective", "r = X @ theta - y\nreturn np.sum(r**2) / 2", 2),
    "range": (
        "hw6",
        "fit_logistic",
        "t = np.zeros(X.shape[1])\nfor _ in range(1, n_steps):\n"
        "    t = t - lr * logistic_gradient(X, y, t)\nreturn t",
        2,
    ),
    "return too deep": (
        "hw2",
        "sgd_epoch",
        "for i in order:\n    theta = theta + lr * (y[i] - X[i] @ theta) * X[i]\n    return theta",
        3,
    ),
    "no return": ("hw3", "ridge_gradient", "r = X @ theta - y\ng = X.T @ r + lam * theta", 2),
    "endless loop": (
        "hw6",
        "fit_logistic",
        "t, k = np.zeros(X.shape[1]), 0\nwhile k < n_steps:\n"
        "    t = t - lr * logistic_gradient(X, y, t)\n    k -= 1\nreturn t",
        4,
    ),
    "callback": (
        "hw2",
        "convexity_gap",
        "chord = t * f(a) + (1 - t) * f(b)\npoint = t * b + (1 - t) * b\nreturn chord - f(point)",
        2,
    ),
    "cause above the crash": (
        "hw8",
        "k_fold_indices",
        "order = rng.shuffle(np.arange(n))\nfolds = np.array_split(order, k)\nreturn folds",
        1,
    ),
    "statement on several lines": (
        "hw3",
        "ridge_gradient",
        "return (\n    X.T @ (X @ theta - y)\n    + 2 * lam * theta\n)",
        3,
    ),
}  # fmt: skip


@pytest.mark.parametrize(("name", "exercise", "body", "line"), ONE_SLIP.values(), ids=ONE_SLIP)
def test_one_slip_is_located_and_is_a_near_miss(locate, name, exercise, body, line):
    result = locate(name, exercise, body)
    assert (result.lines, result.near_miss) == ([line], True)
    assert result.status != "passed" and result.clues[0].id == "clue.look_at"


def test_two_slips_are_both_located(locate):
    body = "r = X * theta - y\nn = X.shape[1]\nreturn X.T @ r / n"
    result = locate("hw1", "mse_gradient", body)
    assert (result.lines, result.near_miss) == ([1, 2], True)


def test_a_repair_that_leaves_an_edge_wrong_locates_but_is_no_near_miss(locate):
    result = locate("hw6", "entropy", "logs = np.log10(p)\nreturn -np.sum(p * logs)")
    assert (result.lines, result.near_miss) == ([1], False)
    assert result.clues[-1].id == "clue.more_than_one"


def test_the_students_own_helper_is_searched_and_shown(locate):
    helper = "\n\ndef _gaps(X, y, theta):\n    return X @ theta + y\n"
    result = locate("hw1", "mse_gradient", "return X.T @ _gaps(X, y, theta) / len(y)", after=helper)
    own, other = result.code
    assert other.text == helper.strip() and result.lines == [other.line + 1 - own.line]


def test_under_follow_through_the_edits_see_the_replaced_helper(locate):
    body = "s = sigmoid(z)\nreturn s * (1 + s)"
    result = locate("hw6", "sigmoid_derivative", body, sigmoid="return z")
    assert (result.follow_through, result.lines, result.near_miss) == (["sigmoid"], [2], True)


def test_the_public_tests_point_at_nothing_while_a_helper_is_wrong(locate):
    body = "s = sigmoid(z)\nreturn s * (1 + s)"
    result = locate("hw6", "sigmoid_derivative", body, "public", sigmoid="return z")
    assert (result.fix_first, result.lines, result.clues) == (["sigmoid"], [], [])


@pytest.mark.parametrize(
    ("exercise", "body"),
    [
        ("predict", "return X"),
        ("predict", "return X + theta"),
        ("predict", "unused = X * 2 + theta * 3\nreturn X + theta"),
        ("predict", "scores = X @ theta + 0\nreturn 0"),
        ("squared_loss", "return y - y_pred"),
        ("predict", "pass"),
    ],
)
def test_a_stub_a_constant_or_a_guess_is_no_near_miss(locate, exercise, body):
    result = locate("hw1", exercise, body)
    assert result.score == 0 and not result.near_miss


def test_a_repair_that_is_too_slow_at_scale_is_no_near_miss(locate):
    body = """
    good, bad = scores[y_true == 1], scores[y_true == 0]
    wins = (good[:, None] < bad) + 0.5 * (good[:, None] == bad)
    return wins.sum() / (len(good) * len(bad))
    """
    result = locate("hw5", "roc_auc", body)
    assert 2 in result.lines and not result.near_miss


def test_a_repair_that_copies_at_each_step_is_no_near_miss_whatever_the_clock_says(
    locate, monkeypatch
):
    def by_count_alone(scale, measure, is_wasteful):
        return "quadratic" if is_wasteful() else "passes"

    monkeypatch.setattr(growth, "forecast", by_count_alone)
    body = """
    order = np.argsort(scores)
    labels, values, wins = y_true[order], scores[order], 0.0
    negatives = values[labels == 0]
    for value in values[labels == 1]:
        {copy}
        wins += (negatives.searchsorted(value) - negatives.searchsorted(value, "right")) / 2
    return wins / (len(negatives) * (len(values) - len(negatives)))
    """
    assert locate("hw5", "roc_auc", body.format(copy="pass")).near_miss
    assert not locate("hw5", "roc_auc", body.format(copy="negatives = negatives.copy()")).near_miss


def test_a_clue_has_no_word_of_the_edit(locate):
    one, other = (
        locate("hw1", "mse_gradient", f"r = X @ theta {slip} y\nreturn X.T @ r / len(y)").clues
        for slip in "+*"
    )
    assert one == other and "-" not in one[0]


def test_the_result_repeats(locate):
    body = "r = np.abs(X @ theta) % 3 - y**2\nreturn np.sort(X.T @ r)"
    assert locate("hw1", "mse_gradient", body) == locate("hw1", "mse_gradient", body)


def repair(*lines):
    return Candidate((1, 0), (Change("sign", lines, 1),))


def test_repairs_on_three_lines_point_at_none():
    assert suspect_lines([repair(3), repair(5)]) == [3, 5]
    assert suspect_lines([repair(3), repair(4), repair(5)]) == []
    assert suspect_lines([repair(3, 4), repair(4), repair(5)]) == [4, 5]
