"""Feedback shows an example that displays the fault, and checks its words on further examples."""

import numpy as np
import pytest

from autograder.diagnosis.relations import parameter_names
from autograder.grading.attempt import _TestRunner, attempt_exercise
from autograder.grading.grader import program_of
from autograder.submissions.submission import Submission
from tests.support import ASSIGNMENTS, exercise_of, solution

LOSS = "np.mean((X @ theta - y) ** 2) / 2"


@pytest.fixture
def attempt(sandbox, suite_of):
    """Tries one exercise's body, without the catalogue."""

    def attempt(name="hw1", /, **body):
        [exercise] = (each for each in ASSIGNMENTS[name].manifest.exercises if each.name in body)
        submission = Submission("a", "a.py", solution(name, **body))
        with program_of(submission, ASSIGNMENTS[name], sandbox[0]) as program:
            return attempt_exercise(suite_of(name), exercise, program).result

    return attempt


def shape_shown(result):
    [call] = result.evidence.calls
    return eval(call, {"np": np, result.name: lambda X, *others: X.shape})


@pytest.mark.parametrize("body", ["return X.T @ theta", "return X @ theta + 1", "return X ^ theta"])
def test_the_example_is_not_square_and_the_verdict_is_unchanged(attempt, monkeypatch, body):
    result = attempt(predict=body)
    rows, columns = shape_shown(result)
    assert 1 != rows != columns != 1
    assert attempt(predict=body) == result
    monkeypatch.setattr(_TestRunner, "clarify", lambda self, failure, may_call: None)
    plain = attempt(predict=body)
    assert shape_shown(plain) == (2, 2)
    assert (plain.status, plain.score, plain.tests) == (result.status, result.score, result.tests)


def test_a_transposition_is_shown_where_it_raises(grade):
    result = exercise_of(grade(solution("hw1", predict="return X.T @ theta"), "hw1"), "predict")
    assert result.status == "failed"
    assert "It raised ValueError in `X.T @ theta`" in result.message


def test_a_fault_of_square_input_alone_keeps_its_example(attempt):
    result = attempt(predict="return X @ theta + (len(X) == len(theta) == 2)")
    assert shape_shown(result) == (2, 2)


def test_a_later_example_that_ends_the_worker_changes_nothing(attempt):
    result = attempt(predict="import os\nif X.shape != (2, 2): os._exit(0)\nreturn -X @ theta")
    assert (result.status, shape_shown(result)) == ("failed", (2, 2))
    assert "opposite sign" in result.message


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (f"len(y) * {LOSS}", "That is n, where n is the number of rows of `X`."),
        (f"{LOSS} / len(theta)", "That is 1/n, where n is the number of columns of `X`."),
        (f"{LOSS} * len(y) / (len(y) - 1)", "That is n/(n − 1), where"),
        (f"{LOSS} + 0.125", "too large by 0.125, and by the same amount"),
        (f"{LOSS} + theta @ theta", "too large in all"),
        ("0.3", "It is 0.3 in all"),
    ],
)
def test_a_single_number_is_described_from_several_examples(attempt, value, words):
    assert words in attempt(mse_objective=f"return {value}").message


@pytest.mark.parametrize("factor", [2, 3])
def test_a_constant_factor_is_not_taken_for_a_size(attempt, factor):
    message = attempt(mse_objective=f"return {factor} * {LOSS}").message
    assert message == f"The result is {factor} times what it should be."


def test_a_factor_can_be_an_argument(attempt):
    body = "return lam * (X.T @ (X @ theta - y) + lam * theta)"
    assert "is n, where n is the value of `lam`" in attempt("hw3", ridge_gradient=body).message


def test_an_error_can_be_a_multiple_of_an_argument(attempt):
    body = "return X.T @ (X @ theta - y) / len(y) + 0.5 * theta"
    assert "is 0.5 times `theta`" in attempt(mse_gradient=body).message


def test_an_argument_that_comes_back_is_named(attempt):
    assert attempt(standardize="return X").message == "The result is `X`, unchanged."


def test_swapped_parts_of_a_tuple_are_named(attempt):
    body = "theta = np.linalg.lstsq(X, y)[0]\nreturn np.mean((y - X @ theta) ** 2), theta"
    assert (
        "Item 2 of the result has the value that item 1"
        in attempt("hw3", gaussian_mle=body).message
    )


@pytest.mark.parametrize(
    ("head", "names"),
    [
        ("def f(X: tuple[A, B], y=(1, 2),\n) -> C:", ["X", "y"]),
        ("def f(a): pass\ndef f(b, c):", ["b", "c"]),
        ("def f(*args):", []),
        ("f = lambda x: x", []),
    ],
)
def test_parameters_are_named_only_where_they_can_be_read(head, names):
    assert parameter_names(head, "f") == names
