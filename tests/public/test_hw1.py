"""Public tests for hw1. The hidden tests go further: they cover all that each docstring says."""

import numpy as np
from hypothesis import given

from autograder.testing import assert_close, assert_convex, exercise, numbers
from autograder.testing.strategies import matrices, regression_problems, with_second_point

X = np.array([[1.0, 2.0], [3.0, 0.0], [-1.0, 1.0]])
Y = np.array([2.0, 0.0, 1.5])
THETA = np.array([1.0, -0.5])


def cubic(theta):
    return theta[0] ** 3 + 2 * theta[0] * theta[1]


@exercise("add_intercept")
def test_intercept(student):
    """The column of ones comes first."""
    assert_close(student.add_intercept(X), [[1, 1, 2], [1, 3, 0], [1, -1, 1]])


@exercise("standardize")
def test_standardize(student):
    """The training columns have means 3 and 20, and standard deviations 2 and 10."""
    X_train = np.array([[1.0, 10.0], [5.0, 30.0]])
    assert_close(student.standardize(X_train, X), [[-1, -1.8], [0, -2], [-2, -1.9]])


@exercise("standardize")
@given(matrices())
def test_standardized_training_data(student, X_train):
    """Standardizing X_train itself gives columns with mean 0 and standard deviation 1."""
    result = numbers(student.standardize(X_train, X_train), X_train.shape)
    assert_close(result.mean(axis=0), np.zeros(X_train.shape[1]), "the columns' means")
    assert_close(result.std(axis=0), np.ones(X_train.shape[1]), "the columns' standard deviations")


@exercise("standardize")
def test_standardize_a_constant_column(student):
    """A constant column is only centred."""
    assert_close(student.standardize(np.full((2, 1), 5.0), np.array([[7.0]])), [[2]])


@exercise("predict")
def test_predict(student):
    """There is one prediction for each row."""
    assert_close(student.predict(X, THETA), [0, 3, -1.5])


@exercise("squared_loss")
def test_squared_loss(student):
    """Errors of 2, −3 and 0 give losses of 2, 4.5 and 0."""
    assert_close(student.squared_loss(Y, np.array([0.0, 3.0, 1.5])), [2, 4.5, 0])


@exercise("mse_objective")
def test_objective(student):
    """Errors of 2, −3 and 3 give J = 11/3."""
    assert_close(student.mse_objective(X, Y, THETA), 11 / 3)


@exercise("mse_objective")
@given(with_second_point(regression_problems()))
def test_objective_is_convex(student, problem):
    """J is convex in θ."""
    X, y, a, b = problem
    assert_convex(lambda theta: student.mse_objective(X, y, theta), a, b)


@exercise("mse_gradient")
def test_gradient(student):
    """The gradient is correct for three examples."""
    assert_close(student.mse_gradient(X, Y, THETA), [10 / 3, -7 / 3])


@exercise("mse_gradient")
def test_gradient_of_a_perfect_fit(student):
    """When every prediction is correct, the gradient is zero."""
    assert_close(student.mse_gradient(X, np.array([0.0, 3.0, -1.5]), THETA), [0, 0])


@exercise("numerical_gradient")
def test_numerical_gradient(student):
    """θ₀³ + 2θ₀θ₁ has the gradient (7, 2) at (1, 2)."""
    assert_close(student.numerical_gradient(cubic, np.array([1.0, 2.0])), [7, 2])


@exercise("numerical_gradient")
def test_numerical_gradient_with_a_long_step(student):
    """With a step of 0.5, the central differences of θ₀³ + 2θ₀θ₁ at (1, 2) are (7.25, 2)."""
    assert_close(student.numerical_gradient(cubic, np.array([1.0, 2.0]), 0.5), [7.25, 2])
