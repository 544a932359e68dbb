"""The tests that grade hw4. Each exercise's first test is its ordinary one."""

from functools import cache

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.testing import (
    assert_agrees,
    assert_at_most,
    assert_close,
    assert_returns,
    assert_that,
    exercise,
    load_reference,
    numbers,
    runs_in_worker,
)
from autograder.testing.compare import as_numbers, is_close
from autograder.testing.edges import arrays_only, as_arrays, regression_edges
from autograder.testing.strategies import arrays, matrices, penalties, regression_problems

reference = load_reference(__file__)

EDGES = [(X[:40], y[:40]) for X, y, _ in regression_edges()]
[(TALL, TARGETS, OTHER)] = as_arrays(
    ([[1.5, 2.0], [-0.5, 1.25], [2.0, -1.0]], [1.0, -2.5, 0.75], [[0.5, -1.0], [-1.5, 0.25]])
)
MANY = np.sin(np.arange(1.0, 2201.0) ** 2).reshape(-1, 2)
PAIRS = [
    *(pair for X, _ in EDGES for pair in ((X, X), (X, 0.5 - X[::-1]), (X, X[:1]), (-X[:1], X))),
    (MANY, TALL),
    (TALL, MANY),
]


@st.composite
def point_sets(draw):
    A = draw(matrices(size=1))
    return A, draw(arrays((draw(st.integers(2, 5)), A.shape[1]), size=1))


@runs_in_worker
def linear(A, B):
    return np.asarray(A) @ np.transpose(B)


@runs_in_worker
def hyperbolic(A, B):
    return np.sinh(np.asarray(A) @ np.transpose(B)) + 0.125


# Like the RBF kernel, this is positive, spans many sizes, and takes only matrices.
@runs_in_worker
def exponential(A, B):
    return np.exp(np.einsum("ik,jk->ij", A, B) / 2 - 3)


# This answers an exercise, so it stays in the grader, where each call of it is a round trip.
def rbf(A, B):
    return reference.rbf_kernel(np.asarray(A), np.asarray(B), 0.3)


def assert_is_a_kernel_matrix(value, n):
    K = numbers(value, (n, n))
    assert_close(K.T, K, "the transpose", rtol=2e-6)
    assert_at_most(-np.linalg.eigvalsh(K)[0], 1e-5 * K.max(), "minus the smallest eigenvalue")


@exercise("polynomial_features", points=8)
@given(matrices(size=2), st.integers(2, 4))
@example(TALL, 3)
def test_polynomial_features(student, X, degree):
    """The columns are 1, then X, then its squares, and so on."""
    assert_agrees(student.polynomial_features, reference.polynomial_features, X, degree)


@exercise("polynomial_features", points=4)
@pytest.mark.parametrize("degree", [0, 1, 2, 20])
def test_polynomial_features_of_any_degree(student, degree):
    """It works for degree 0, 1 or 20, for one row or one column, and for zeros."""
    for X in [*(X for X, _ in EDGES), 10 * TALL, MANY]:
        assert_agrees(student.polynomial_features, reference.polynomial_features, X, degree)


@exercise("ridge_dual_solution", points=10)
@given(regression_problems(), penalties())
@example((TALL.T, TARGETS[:2], None), 0.7)
@example((TALL, TARGETS, None), 0.7)
def test_dual_agrees_with_primal(student, problem, lam):
    """It is the same θ that ridge regression's primal form gives."""
    Phi, y, _ = problem
    primal = np.linalg.solve(Phi.T @ Phi + lam * np.eye(Phi.shape[1]), Phi.T @ y)
    assert_returns(student.ridge_dual_solution, Phi, y, lam, expected=primal)


@exercise("ridge_dual_solution", points=4)
def test_dual_of_any_problem(student):
    """It works for any shape and scale, repeated rows, integers, and a very small or large λ."""
    cases = [(Phi, y, lam) for Phi, y in EDGES for lam in (0.05, 3, 1e4)]
    for case in [*cases, (1e-6 * TALL, TARGETS, 1e-12), (0 * TALL, TARGETS, 0.5)]:
        assert_agrees(student.ridge_dual_solution, reference.ridge_dual_solution, *case)


@cache
def many_features(n):
    rng = np.random.default_rng(0)
    problem = rng.normal(size=(n, 50_000)) / 200, 100 * rng.normal(size=n), 0.5
    return problem, reference.ridge_dual_solution(*problem)


# A trial has fewer examples but all the features, so an h × h matrix is just as large in it.
@exercise("ridge_dual_solution", points=6, scale_seconds=30, trial_size=6)
def test_dual_at_scale(student, size=20):
    """With 50,000 features, it does not make an h × h matrix."""
    problem, expected = many_features(size)
    assert_close(student.ridge_dual_solution(*problem), expected)


@exercise("polynomial_kernel", points=6)
@given(point_sets(), st.integers(2, 4), penalties())
@example((TALL, OTHER), 3, 0.5)
def test_polynomial_kernel(student, pair, degree, coef0):
    """Entry (i, j) is (aᵢ·bⱼ + coef0)^degree."""
    assert_agrees(student.polynomial_kernel, reference.polynomial_kernel, *pair, degree, coef0)


@exercise("polynomial_kernel", points=1)
@given(matrices(size=1), st.integers(1, 4))
def test_polynomial_kernel_is_a_kernel(student, X, degree):
    """When A and B are the same, the matrix is symmetric and positive semi-definite."""
    assert_is_a_kernel_matrix(student.polynomial_kernel(X, X, degree, 1.0), len(X))


@exercise("polynomial_kernel", points=3)
@pytest.mark.parametrize(("degree", "coef0"), [(1, 0.0), (0, 0.5), (3, -0.5), (2, 0), (11, 2)])
def test_polynomial_kernel_of_any_points(student, degree, coef0):
    """It works for one point or many, one feature, any degree, and any coef0."""
    for pair in PAIRS:
        assert_agrees(student.polynomial_kernel, reference.polynomial_kernel, *pair, degree, coef0)


@exercise("rbf_kernel", points=10)
@given(point_sets(), penalties())
@example((TALL, OTHER), 0.3)
def test_rbf_kernel(student, pair, gamma):
    """Entry (i, j) is exp(−γ‖aᵢ − bⱼ‖²)."""
    assert_agrees(student.rbf_kernel, reference.rbf_kernel, *pair, gamma)


@exercise("rbf_kernel", points=2)
@given(matrices(size=1), penalties())
def test_rbf_kernel_is_a_kernel(student, X, gamma):
    """When A and B are the same, the matrix is symmetric and positive semi-definite."""
    assert_is_a_kernel_matrix(student.rbf_kernel(X, X, gamma), len(X))


@exercise("rbf_kernel", points=4)
def test_rbf_kernel_of_any_points(student):
    """It works for one point or many, one feature, and points that are equal, close or distant."""
    cases = [(*pair, gamma) for pair in PAIRS for gamma in (0.3, 2)]
    cases += [(scale * TALL, scale * OTHER, 0.3 / scale**2) for scale in (1e-5, 1e5)]
    for case in [*cases, (TALL + 40, TALL + 40.5, 1.0), (TALL, OTHER + 50, 1.0)]:
        assert_agrees(student.rbf_kernel, reference.rbf_kernel, *case)


def features_of(student, X):
    value = student.quadratic_feature_map(X)
    Phi = as_numbers(value)
    is_a_matrix = Phi is not None and Phi.ndim == 2 and len(Phi) == len(X)
    assert_that(is_a_matrix, "There must be one row for each row of X.", value, f"({len(X)}, h)")
    return Phi


def check_feature_map(student, A, B):
    first, second = features_of(student, A), features_of(student, B)
    observation = "The number of features must depend only on d."
    assert_that(
        first.shape[1] == second.shape[1], observation, second.shape[1], f"{first.shape[1]}"
    )
    products, dots = first @ second.T, A @ B.T
    if not is_close(products, right := (dots + 1) ** 2).all():
        name_the_kernel(products, right, dots, A**2 @ B.T**2)
        assert_close(products, right, "the dot products of the two results' rows", atol=1e-6)


def name_the_kernel(products, right, dots, squares):
    """The order of the columns is free, so a mistake shows only in the kernel that they give."""
    for name, kernel in (
        ("omits_the_weights", 1 + dots + (dots**2 + squares) / 2),
        ("omits_the_cross_terms", 1 + 2 * dots + squares),
        ("omits_the_lower_terms", dots**2),
        ("weights_of_two", 1 + 4 * dots + 2 * dots**2 - squares),
    ):
        is_that = is_close(products, kernel).all() and not np.allclose(kernel, right)
        assert_that(
            not is_that, "The dot products are wrong.", products, "(a·b + 1)²", mistake=name
        )


@exercise("quadratic_feature_map", points=9)
@given(arrays((3, 2)), arrays((3, 2)))
def test_feature_map(student, A, B):
    """With two features, φ(a)·φ(b) is (a·b + 1)²."""
    check_feature_map(student, A, B)


@exercise("quadratic_feature_map", points=5)
@pytest.mark.parametrize("d", [1, 3, 4, 12])
def test_feature_map_in_any_dimension(student, d):
    """It works for any number of features."""
    A, B = 2 * MANY.ravel()[: 10 * d].reshape(2, 5, d)
    check_feature_map(student, A, B)


@exercise("quadratic_feature_map", points=2)
def test_feature_map_is_row_by_row(student):
    """A row's features do not depend on the other rows, or on how many there are."""
    for pair in [*PAIRS, (TALL * [1, 0], OTHER)]:
        check_feature_map(student, *pair)


@exercise("kernel_ridge_fit", points=7)
@given(regression_problems(), penalties())
@example((TALL, TARGETS, None), 0.7)
def test_dual_coefficients(student, problem, lam):
    """α solves (K + λI)α = y."""
    X, y, _ = problem
    assert_agrees(student.kernel_ridge_fit, reference.kernel_ridge_fit, rbf(X, X), y, lam)


@exercise("kernel_ridge_fit", points=2)
@given(regression_problems(), penalties())
def test_linear_kernel_is_ridge(student, problem, lam):
    """With the linear kernel, the fitted values Kα are those of ridge regression."""
    X, y, _ = problem
    alpha = numbers(student.kernel_ridge_fit(X @ X.T, y, lam), y.shape)
    ridge = X @ reference.ridge_dual_solution(X, y, lam)
    assert_close(X @ X.T @ alpha, ridge, "the fitted values", atol=1e-3)


@exercise("kernel_ridge_fit", points=3)
def test_dual_coefficients_of_any_problem(student):
    """It works for one example or many, a singular K, integers, and a very small or large λ."""
    cases = [(X @ X.T, y, lam) for X, y in EDGES for lam in (0.05, 3, 1e4)]
    cases += [(1e-12 * TALL @ TALL.T, TARGETS, 1e-12), (np.zeros((3, 3)), TARGETS, 0.5)]
    for case in cases:
        assert_agrees(student.kernel_ridge_fit, reference.kernel_ridge_fit, *case)


@exercise("kernel_ridge_predict", points=8)
@given(point_sets(), arrays((6,)))
@example((TALL, OTHER), TARGETS)
def test_predictions(student, pair, weights):
    """Each prediction is the sum of the new point's kernel values, weighted by α."""
    X_train, X_new = pair
    for kernel in (linear, hyperbolic, exponential):
        arguments = kernel, X_train, weights[: len(X_train)], X_new
        assert_agrees(student.kernel_ridge_predict, reference.kernel_ridge_predict, *arguments)


@exercise("kernel_ridge_predict", points=2)
def test_fitted_values(student):
    """On the training points, the predictions are K(K + λI)⁻¹y."""
    K = rbf(TALL, TALL)
    alpha = reference.kernel_ridge_fit(K, TARGETS, 0.5)
    fitted = K @ np.linalg.inv(K + 0.5 * np.eye(3)) @ TARGETS
    assert_close(student.kernel_ridge_predict(rbf, TALL, alpha, TALL), fitted)


@exercise("kernel_ridge_predict", points=4)
def test_predictions_of_any_points(student):
    """It works for one or many training and new points, equal numbers of each, and a tiny α."""
    cases = [(exponential, A, np.cos(np.arange(len(A))), B) for A, B in PAIRS]
    for case in [*cases, (arrays_only(linear), 1e6 * TALL, 1e-9 * TARGETS, 1e6 * OTHER)]:
        assert_agrees(student.kernel_ridge_predict, reference.kernel_ridge_predict, *case)
