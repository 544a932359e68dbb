"""Public tests for hw4. The hidden tests go further: they cover all that each docstring says."""

import numpy as np
from hypothesis import given

from autograder.testing import assert_close, exercise, numbers, runs_in_worker
from autograder.testing.strategies import matrices

A = np.array([[1.0, 2.0], [3.0, 0.0], [-1.0, 1.0]])
B = np.array([[1.0, 2.0], [0.0, -1.0]])


@runs_in_worker
def linear(A, B):
    return np.asarray(A) @ np.transpose(B)


@exercise("polynomial_features")
def test_polynomial_features(student):
    """Two features, up to degree 3."""
    expected = [[1, 1, 2, 1, 4, 1, 8], [1, 0, -1, 0, 1, 0, -1]]
    assert_close(student.polynomial_features(B, 3), expected)


@exercise("polynomial_features")
def test_degree_zero(student):
    """Degree 0 gives only the constant column."""
    assert_close(student.polynomial_features(B, 0), [[1], [1]])


@exercise("ridge_dual_solution")
def test_dual_solution(student):
    """Two examples with three features."""
    Phi = np.array([[1.0, 0.0, 1.0], [0.0, 2.0, 1.0]])
    assert_close(student.ridge_dual_solution(Phi, np.array([9.0, -6.0]), 3.0), [2, -2, 1])


@exercise("polynomial_kernel")
def test_polynomial_kernel(student):
    """Three points in A and two in B, with degree 3 and coef0 = 2."""
    assert_close(student.polynomial_kernel(A, B, 3, 2.0), [[343, 0], [125, 8], [27, 1]])


@exercise("rbf_kernel")
def test_rbf_kernel(student):
    """Three points in A and two in B, with γ = 0.1."""
    assert_close(student.rbf_kernel(A, B, 0.1), np.exp([[0, -1], [-0.8, -1], [-0.5, -0.5]]))


@exercise("rbf_kernel")
@given(matrices())
def test_rbf_kernel_of_a_point_with_itself(student, X):
    """A point's kernel value with itself is 1."""
    K = numbers(student.rbf_kernel(X, X, 0.5), (len(X), len(X)))
    assert_close(np.diag(K), np.ones(len(X)), "the diagonal")


@exercise("quadratic_feature_map")
def test_feature_map(student):
    """The dot products of the features are (a·b + 1)²."""
    products = linear(student.quadratic_feature_map(A), student.quadratic_feature_map(B))
    assert_close(products, [[36, 1], [16, 1], [4, 0]], "the dot products", atol=1e-6)


@exercise("kernel_ridge_fit")
def test_dual_coefficients(student):
    """Two examples, with λ = 3."""
    K = np.array([[2.0, 1.0], [1.0, 5.0]])
    assert_close(student.kernel_ridge_fit(K, np.array([9.0, -6.0]), 3.0), [2, -1])


@exercise("kernel_ridge_predict")
def test_predictions(student):
    """Two new points, with three training points and the linear kernel."""
    assert_close(student.kernel_ridge_predict(linear, A, np.array([1.0, 0.5, -2.0]), B), [4.5, 0])
