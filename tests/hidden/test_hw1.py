"""The tests that grade hw1. Each exercise's first test is its ordinary one."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.testing import (
    assert_agrees,
    assert_close,
    assert_convex,
    assert_returns,
    exercise,
    load_reference,
    runs_in_worker,
)
from autograder.testing.edges import arrays_only, as_arrays, regression_edges
from autograder.testing.slopes import finite_differences, slope_of
from autograder.testing.strategies import (
    arrays,
    matrices,
    regression_problems,
    vectors,
    with_second_point,
)

reference = load_reference(__file__)

EDGES = regression_edges()
[TALL] = as_arrays(([[1.5, 2.0], [-0.5, 1.25], [2.0, -1.0]], [1.0, -2.5, 0.75], [0.5, -0.25]))
ONE_POINT = np.array([[1.0, 2.0]]), np.array([1.0])


@st.composite
def train_and_test(draw):
    X_train = draw(matrices())
    return X_train, draw(arrays((draw(st.integers(2, 5)), X_train.shape[1]), size=5))


@runs_in_worker
def bowl(theta):
    return 10 * np.sum(np.square(theta)) + theta[0] * theta[-1]


def ripples(theta):
    return np.sin(np.arange(1, len(theta) + 1) @ theta) + theta[0] ** 3 * theta[-1]


def fast_wave(theta):
    return np.sin(3e5 * theta[0])


@exercise("add_intercept", points=7)
@given(matrices())
@example(TALL[0])
def test_intercept(student, X):
    """A column of ones comes first, then X."""
    assert_agrees(student.add_intercept, reference.add_intercept, X)


@exercise("add_intercept", points=3)
def test_intercept_of_any_matrix(student):
    """It works for one row, one column, and an X that has a column of ones already."""
    for X in [*(X for X, _, _ in EDGES), np.ones((1, 1)), np.array([[1e-7, -1e300]])]:
        assert_agrees(student.add_intercept, reference.add_intercept, X)


@exercise("standardize", points=9)
@given(train_and_test())
@example((TALL[0], np.array([[0.5, 4.0], [3.0, -2.0]])))
def test_standardize(student, pair):
    """Each column of X is centred and scaled by that column's statistics in X_train."""
    assert_agrees(student.standardize, reference.standardize, *pair)


@exercise("standardize", points=5)
@pytest.mark.parametrize("value", [5.0, 0.0, 0.1, -0.7, 123456.789])
def test_standardize_a_constant_column(student, value):
    """A column that is constant in X_train is only centred, and the others are still scaled."""
    for n in (3, 7, 10, 1):
        X_train = np.column_stack([np.arange(n) ** 2, np.full(n, value), np.full(n, 2.0)])
        X = np.array([[1.0, value + 2, 2.0], [-3.0, value, 2.5]])
        assert_agrees(student.standardize, reference.standardize, X_train, X)


@exercise("standardize", points=2)
def test_standardize_a_column_that_barely_varies(student):
    """A column that is not constant is scaled, even if it varies very little."""
    for column in (
        *(scale * np.array([1.0, 2.0, 4.0, -3.0]) for scale in (1e-4, 1e-9, 1e-20)),
        2.0**18 + np.array([0.0, 1.0, 1.0, 2.0]),
        np.array([3.0, 3.0, 5.0, 3.0]),
        np.array([-2.0, 2.0, -2.0, 2.0]),
    ):
        X_train = np.column_stack([column, [1.0, 5.0, 2.0, 7.0]])
        assert_agrees(student.standardize, reference.standardize, X_train, X_train[1:])


@exercise("standardize", points=2)
def test_standardize_any_matrix(student):
    """It works for one row, one column, X_train itself, and values far outside X_train's."""
    for X_train, _, _ in EDGES:
        for X in (X_train, 50 * X_train[:1] + 1, X_train[::-1] + 1, np.tile(X_train[-1], (2, 1))):
            assert_agrees(student.standardize, reference.standardize, X_train, X)


@exercise("predict", points=7)
@given(regression_problems())
@example(TALL)
def test_predict(student, problem):
    """Each prediction is θᵀx."""
    X, _, theta = problem
    assert_agrees(student.predict, reference.predict, X, theta)


@exercise("predict", points=3)
def test_predict_any_problem(student):
    """It works for one example or many, one feature or many, and a theta of integers."""
    for X, _, theta in EDGES:
        assert_agrees(student.predict, reference.predict, X, theta)


@exercise("squared_loss", points=7)
@given(regression_problems())
@example(TALL)
def test_squared_loss(student, problem):
    """Each example's loss is half its squared error."""
    X, y, theta = problem
    assert_agrees(student.squared_loss, reference.squared_loss, y, X @ theta)


@exercise("squared_loss", points=3)
def test_squared_loss_of_any_values(student):
    """It works for one example or many, for integers, and for errors of any size."""
    pairs = as_arrays(
        ([3, 0, -2], [0, 1, -2]), ([0.5, 2.25], [1, -2]), ([1.0, 1000.0], [1.001, 1000.005])
    )
    for pair in pairs + [(y, X @ theta) for X, y, theta in EDGES]:
        assert_agrees(student.squared_loss, reference.squared_loss, *pair)


@exercise("mse_objective", points=8)
@given(regression_problems())
@example(TALL)
def test_objective(student, problem):
    """J is the mean of the examples' squared losses."""
    assert_agrees(student.mse_objective, reference.mse_objective, *problem)


@exercise("mse_objective", points=1)
@given(arrays((2,)))
@example(np.array([-1.0, 1.0]))
def test_objective_of_the_lecture_example(student, theta):
    """The one point (x, y) = (2, 1) gives J = ½(1 − θ₀ − 2θ₁)²."""
    assert_returns(
        student.mse_objective, *ONE_POINT, theta, expected=(1 - theta[0] - 2 * theta[1]) ** 2 / 2
    )


@exercise("mse_objective", points=2)
@given(with_second_point(regression_problems()))
def test_objective_is_convex(student, problem):
    """J is convex in θ."""
    X, y, a, b = problem
    assert_convex(lambda theta: student.mse_objective(X, y, theta), a, b)


@exercise("mse_objective", points=3)
def test_objective_of_any_problem(student):
    """It works for one example or many, one feature or many, integers, and large errors."""
    for problem in EDGES:
        assert_agrees(student.mse_objective, reference.mse_objective, *problem)


@exercise("mse_gradient", points=14)
@given(regression_problems())
@example(TALL)
def test_gradient_is_the_slope_of_the_objective(student, problem):
    """The gradient agrees with finite differences of J."""
    X, y, theta = problem
    slope = slope_of(reference.mse_objective, X, y, theta)
    assert_returns(student.mse_gradient, X, y, theta, expected=slope)


@exercise("mse_gradient", points=6)
def test_gradient_of_any_problem(student):
    """It works for one example or many, one feature or many, integers, and large errors."""
    for problem in EDGES:
        assert_agrees(student.mse_gradient, reference.mse_gradient, *problem)


@exercise("numerical_gradient", points=9)
@given(vectors(size=1, longest=4))
@example(np.array([0.5, 0.0, -0.25]))
def test_numerical_gradient(student, theta):
    """Central differences give the gradient of a smooth function."""
    for f in (bowl, ripples):
        # Rounding in f is magnified a million times, and differs from answer to answer.
        assert_close(student.numerical_gradient(f, theta), finite_differences(f, theta), atol=1e-6)


@exercise("numerical_gradient", points=5)
def test_numerical_gradient_takes_the_step_given(student):
    """Each entry is changed by exactly eps in each direction, or by 1e-6 if eps is not given."""
    for theta in (np.array([0.5, -1.25]), np.array([40.0, 0.0, -3.0]), np.array([0.75])):
        for eps in (0.5, 0.03, 2):
            expected = reference.numerical_gradient(ripples, theta, eps)
            assert_close(student.numerical_gradient(ripples, theta, eps), expected)
            assert_close(student.numerical_gradient(ripples, theta, eps=eps), expected)
    assert_agrees(student.numerical_gradient, reference.numerical_gradient, fast_wave, np.zeros(1))
    assert_agrees(
        student.numerical_gradient, reference.numerical_gradient, fast_wave, np.zeros(1), 1e-8
    )


@exercise("numerical_gradient", points=4)
def test_numerical_gradient_of_any_theta(student):
    """It works for a theta of integers, and for one entry or many."""
    # Here a step up leaves f as it was.
    assert_close(student.numerical_gradient(arrays_only(bowl), np.array([-0.25]), 0.5), [-5.5])
    for theta in (np.array([1, -2]), np.array([0]), np.arange(40) % 3 - 1):
        for eps in (0.25, 1e-4):
            assert_agrees(
                student.numerical_gradient, reference.numerical_gradient, ripples, theta, eps
            )
