"""Public tests for hw3. The hidden tests go further: they cover all that each docstring says."""

import numpy as np
from hypothesis import given

from autograder.testing import assert_close, assert_equal, assert_parts_close, exercise, numbers
from autograder.testing.strategies import tall_problems

X = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]])
Y = np.array([1.0, 1.0, 4.0])
THETA = np.array([2.0, -1.0])
THREE_TIMES = np.array([[1.0, 3.0], [2.0, 6.0], [0.0, 0.0]])


@exercise("normal_equation")
def test_normal_equation(student):
    """The best line for the points (0, 1), (1, 1) and (2, 4) is 0.5 + 1.5x."""
    assert_close(student.normal_equation(X, Y), [0.5, 1.5])


@exercise("hat_matrix")
def test_hat_matrix(student):
    """H is correct for a line fitted to three evenly spaced points."""
    assert_close(student.hat_matrix(X), np.array([[5, 2, -1], [2, 2, 2], [-1, 2, 5]]) / 6)


@exercise("hat_matrix")
@given(tall_problems())
def test_hat_matrix_is_idempotent(student, problem):
    """Projecting twice is the same as projecting once."""
    X, _ = problem
    H = numbers(student.hat_matrix(X), (len(X), len(X)))
    assert_close(H @ H, H, "H times H", atol=1e-5)


@exercise("has_collinear_columns")
def test_collinear(student):
    """Columns with x₂ = 3x₁ are collinear. A column of ones and a varying feature are not."""
    assert_equal(student.has_collinear_columns(THREE_TIMES), True)
    assert_equal(student.has_collinear_columns(X), False)


@exercise("has_collinear_columns")
def test_collinear_in_small_units(student):
    """Small numbers do not make columns collinear."""
    assert_equal(student.has_collinear_columns(X / 10_000), False)


@exercise("ridge_objective")
def test_ridge_objective(student):
    """The errors add 8.5 to the objective, and the penalty adds 7.5."""
    assert_close(student.ridge_objective(X, Y, THETA, 3.0), 16)


@exercise("ridge_gradient")
def test_ridge_gradient(student):
    """The gradient is correct without a penalty, and with λ = 3."""
    assert_close(student.ridge_gradient(X, Y, THETA, 0.0), [-3, -8])
    assert_close(student.ridge_gradient(X, Y, THETA, 3.0), [3, -11])


@exercise("ridge_solution")
def test_ridge_solution(student):
    """With λ = 3, the line's coefficients shrink."""
    assert_close(student.ridge_solution(X, Y, 3.0), [21 / 39, 36 / 39])


@exercise("ridge_solution")
def test_ridge_with_collinear_columns(student):
    """There is a solution even when x₂ = 3x₁."""
    assert_close(student.ridge_solution(THREE_TIMES, Y, 10.0), [0.05, 0.15])


@exercise("gaussian_log_likelihood")
def test_log_likelihood(student):
    """It is correct for errors of −1, 0 and 4, with a variance of 4."""
    assert_close(student.gaussian_log_likelihood(X, Y, THETA, 4.0), -6.96125714)


@exercise("gaussian_mle")
def test_mle(student):
    """The best line for the points (0, 1), (1, 1) and (2, 4) gives a variance of 0.5."""
    assert_parts_close(student.gaussian_mle(X, Y), ([0.5, 1.5], 0.5), "θ", "σ²")
