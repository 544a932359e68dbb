"""A function that a student is given takes NumPy arrays, as each assignment's rules say."""

import pytest

from autograder.grading.grader import Grader
from autograder.submissions.submission import Submission
from tests.support import exercise_of, solution

GIVEN = [
    ("hw1", "numerical_gradient", "f"),
    ("hw2", "batch_gradient_descent", "gradient"),
    ("hw2", "segment_in_set", "contains"),
    ("hw2", "convexity_gap", "f"),
    ("hw2", "best_of_restarts", "f"),
    ("hw2", "best_of_restarts", "gradient"),
    ("hw4", "kernel_ridge_predict", "kernel"),
    ("hw7", "fit_one_vs_all", "fit_binary"),
    ("hw8", "coefficient_path", "fit"),
    ("hw8", "select_lambda", "fit"),
    ("hw8", "select_lambda", "error"),
]
# This is the right answer, except that the last array of each call of one callback is a list.
WITH_A_LIST = """
import inspect
right = {exercise}

def {exercise}(*args, **kwargs):
    arguments = inspect.signature(right).bind(*args, **kwargs).arguments
    given = arguments["{parameter}"]

    def with_a_list(*values):
        last = max(i for i, value in enumerate(values) if np.ndim(value))
        return given(*values[:last], values[last].tolist(), *values[last + 1 :])

    return right(**arguments | {{"{parameter}": with_a_list}})
"""


@pytest.fixture
def grade(sandbox, suite_of):
    def grade(name, exercise, source):
        work = Submission("sample", "sample.py", source)
        return exercise_of(Grader(suite_of(name), *sandbox).grade(work, locate=False), exercise)

    return grade


@pytest.mark.parametrize(("name", "exercise", "parameter"), GIVEN)
def test_a_list_for_an_array_loses_points_and_is_named(grade, name, exercise, parameter):
    source = solution(name) + WITH_A_LIST.format(exercise=exercise, parameter=parameter)
    result = grade(name, exercise, source)
    assert result.score < result.max_score
    assert "takes NumPy arrays" in result.message


def test_a_given_function_may_be_called_with_keywords(grade):
    source = solution("hw8", coefficient_path="return [fit(X, y, lam=lam) for lam in lams]")
    assert grade("hw8", "coefficient_path", source).status == "passed"


def test_a_list_that_another_exercise_may_return_costs_nothing(grade):
    source = solution(
        "hw2",
        batch_gradient_descent="""
        path = [theta0.tolist()]
        for _ in range(n_steps):
            path.append((path[-1] - lr * gradient(np.array(path[-1]))).tolist())
        return path
        """,
        best_of_restarts="""
        ends = [batch_gradient_descent(gradient, start, lr, n_steps)[-1] for start in starts]
        return min(ends, key=f)
        """,
    )
    result = grade("hw2", "best_of_restarts", source)
    assert result.score == result.max_score
