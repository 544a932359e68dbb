"""Partial credit, follow-through credit, and what feedback says."""

import numpy as np
import pytest

from autograder.course.modules import import_reference
from autograder.sandbox.module import Limits, SandboxedModule
from tests.support import ASSIGNMENTS, exercise_of, losses, solution, stub, with_mistakes


def test_an_edge_case_costs_only_its_own_points(grade):
    loss = exercise_of(grade(with_mistakes("hw6", "clips_probabilities")), "logistic_loss")
    assert (loss.status, loss.score, loss.mistake) == ("failed", 11, "clips_probabilities")


def test_a_law_counts_only_after_the_ordinary_test(grade):
    loss = exercise_of(grade(with_mistakes("hw6", "sums_the_loss")), "logistic_loss")
    assert loss.score == 0
    assert [test.status for test in loss.tests] == ["failed", None, None, None]


def test_a_changed_argument_costs_a_quarter(grade):
    exercise = exercise_of(
        grade(solution(predict_proba="X *= theta\nreturn sigmoid(X.sum(1))")), "predict_proba"
    )
    assert (exercise.status, exercise.score) == ("failed", 6)
    assert "changes argument 1" in exercise.message


def test_a_mistake_is_charged_once_along_a_chain_of_calls(grade):
    result = grade(with_mistakes("hw6", "falling_sigmoid"))
    assert losses(result) == {"sigmoid": "failed"}
    assert exercise_of(result, "fit_logistic").follow_through == ["sigmoid"]


def test_an_unwritten_function_does_not_cost_those_that_call_it(grade):
    result = grade(stub(predict_proba="return sigmoid(X @ theta)"))
    assert (result.score, exercise_of(result, "predict_proba").follow_through) == (8, ["sigmoid"])


def test_two_mistakes_are_each_named(grade):
    result = grade(with_mistakes("hw6", "falling_sigmoid", "sums_the_gradient"))
    named = {each.name: each.mistake for each in result.exercises if each.status != "passed"}
    assert named == {"sigmoid": "falling_sigmoid", "logistic_gradient": "sums_the_gradient"}


def test_two_mistakes_that_cancel_keep_the_later_exercise(grade):
    source = solution(
        sigmoid="return 1 / (1 + np.exp(z))", predict_proba="return sigmoid(-X @ theta)"
    )
    assert losses(grade(source)) == {"sigmoid": "failed"}


def test_a_right_function_that_returns_a_list_costs_its_callers_nothing(grade):
    result = grade(solution(sigmoid="return np.exp(-np.logaddexp(0, -z)).tolist()"))
    assert result.score == 100
    assert exercise_of(result, "sigmoid_derivative").follow_through == ["sigmoid"]


def test_the_public_tests_say_what_to_fix_first(grade):
    result = grade(with_mistakes("hw6", "falling_sigmoid"), kind="public")
    exercise = exercise_of(result, "predict_proba")
    assert (exercise.status, exercise.fix_first) == ("failed", ["sigmoid"])


@pytest.mark.parametrize(
    ("body", "mistake"),
    [
        (
            "p = sigmoid(X @ theta)\nreturn -(y @ np.log(p) + (1 - y) @ np.log(1 - p))",
            "sums_the_loss",
        ),
        (
            "p = sigmoid(X @ theta)\n"
            "return -np.mean(y * np.log(p + 1e-9) + (1 - y) * np.log(1 - p + 1e-9))",
            "clips_probabilities",
        ),
        (
            "import math\nz = X @ theta\n"
            "return np.mean([math.log(1 + math.exp(s)) - t * s for s, t in zip(z, y)])",
            "takes_the_log_of_the_sigmoid",
        ),
        ("return np.mean((sigmoid(X @ theta) - y) ** 2)", None),
    ],
)
def test_a_mistake_is_named_however_it_is_written(grade, body, mistake):
    assert exercise_of(grade(solution(logistic_loss=body)), "logistic_loss").mistake == mistake


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("None", "Is a `return` missing?"),
        ("right[None]", "shape (3,), but is an array of shape (1, 3)"),
        ("3 * right", "3 times what it should be"),
        ("-right", "opposite sign"),
        ("right * np.nan", "has NaN"),
        ("map(float, right)", "an object of type map"),
    ],
)
def test_an_unknown_mistake_gets_an_observation(grade, value, words):
    result = grade(solution(predict_proba=f"right = sigmoid(X @ theta)\nreturn {value}"))
    exercise = exercise_of(result, "predict_proba")
    assert exercise.mistake is None and words in exercise.message


def test_a_transposed_square_result_is_called_that(grade):
    body = "return (softmax(X @ W) - one_hot(y, W.shape[1])).T @ X / len(y)"
    exercise = exercise_of(grade(solution("hw7", softmax_gradient=body), "hw7"), "softmax_gradient")
    assert "transpose" in exercise.message


def test_a_name_that_numpy_lacks_gives_the_version(grade):
    message = exercise_of(grade(solution(entropy="return np.ln(p)")), "entropy").message
    assert f"NumPy {np.__version__}" in message


def test_the_call_that_is_shown_can_be_pasted(grade):
    evidence = exercise_of(
        grade(with_mistakes("hw6", "sums_the_gradient")), "logistic_gradient"
    ).evidence
    value = eval(evidence.calls[0], vars(import_reference(ASSIGNMENTS["hw6"])))
    np.testing.assert_allclose(value, eval(evidence.expected), rtol=1e-6)


def test_feedback_holds_no_line_of_the_tests_or_the_reference(grade):
    assignment = ASSIGNMENTS["hw7"]
    source = stub("hw7", softmax_loss="return log_softmax('a')", fit_one_vs_all="fit_binary(X, X)")
    result = grade(source, "hw7")
    stored = result.to_json().decode()
    assert "a correct log_softmax rejects" in stored and "fit_binary takes" in stored
    secret = assignment.reference_source() + assignment.tests_path("hidden").read_text("utf-8")
    code = {line.strip() for line in secret.splitlines() if "(" in line and '"""' not in line}
    # The arguments of a call are meant to be shown, and a test may have them on a line by itself.
    calls = [call for each in result.exercises if each.evidence for call in each.evidence.calls]
    data = {line for line in code if line.startswith("np.array([") and line in "".join(calls)}
    assert not [
        line for line in code - data if len(line) > 20 and line in stored and line not in source
    ]


def test_unseeded_randomness_gives_the_same_result_each_time(grade):
    body = """
        import random
        print(object(), {"a", "b", "c"})
        return random.random() + np.random.rand() + np.random.default_rng().random()
    """
    assert grade(solution(gaussian_kl=body)) == grade(solution(gaussian_kl=body))


@pytest.mark.parametrize("change", ["rows[-1][1][0] += 1", "rows.reverse()", "rows.pop()"])
def test_a_change_to_a_long_list_of_rows_is_seen(sandbox, change):
    source = f"def changes(rows): {change}\ndef reads(rows): return len(rows)"
    rows = [(np.array([n]), np.ones(1)) for n in range(300)]
    with SandboxedModule(sandbox[0], source, "sample", [], Limits()) as program:
        assert program.call("changes", (rows,), {}).changed_arguments == [0]
        assert program.call("reads", (rows,), {}).changed_arguments == []
