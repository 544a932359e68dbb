"""The tests that grade hw3. Each exercise's first test is its ordinary one."""

import numpy as np
import pytest
from hypothesis import example, given

from autograder.testing import (
    assert_agrees,
    assert_at_most,
    assert_close,
    assert_convex,
    assert_returns,
    exercise,
    load_reference,
    numbers,
    parts,
)
from autograder.testing.edges import as_arrays, regression_edges
from autograder.testing.slopes import slope_of
from autograder.testing.strategies import (
    penalties,
    regression_problems,
    tall_problems,
    with_second_point,
)

reference = load_reference(__file__)

EDGES = regression_edges()
[TALL] = as_arrays(
    ([[1.5, 2.0], [-0.5, 1.25], [2.0, -1.0], [0.25, 0.5]], [1.0, -2.5, 0.75, 2.0], [0.5, -0.25])
)
NOISE = np.random.default_rng(0).normal(size=(60, 13))
CORRELATED = np.column_stack([NOISE[:9, 0], NOISE[:9, 0] + NOISE[:9, 1] / 50])
FULL_RANK = [
    *((X, y) for X, y, _ in EDGES if np.linalg.matrix_rank(X) == X.shape[1]),
    *((scale * TALL[0], TALL[1]) for scale in (1e-5, 1e3)),
    (TALL[0] * [1, 0.01], TALL[1]),
    (np.array([[0.0, 1.0], [2.0, 0.0], [0.0, 0.0]]), np.array([1.0, -3.0, 2.0])),
    (CORRELATED, NOISE[:9, 2]),
    (NOISE[:, 1:], NOISE[:, 0]),
]
THREE_TIMES = np.array([[1.0, 3.0], [2.0, 6.0], [-1.5, -4.5]])
DEPENDENT = [
    THREE_TIMES,
    np.array([[1.0, 1.0, 0.0], [1.0, 0.0, 1.0], [1.0, 1.0, 0.0], [1.0, 0.0, 1.0]]),
    *(np.column_stack([X, X @ [0.1, 0.7]]) for X in (TALL[0], NOISE[:5, :2], NOISE[:7, 2:4])),
    np.column_stack([NOISE[:, :12], NOISE[:, :12].sum(axis=1)]),
]
INDEPENDENT = [
    TALL[0],
    np.array([[1.0, 1.0], [1.0, 2.0], [1.0, 4.0]]),
    np.array([[1.0, 3.0], [2.0, 4.0], [4.0, 6.0]]),
    np.array([[1.0, 2.0], [1.0, 2.0], [0.0, 0.0], [3.0, 1.0]]),
    np.array([[0.0, 1.0], [1.0, 0.0]]),
    TALL[0] * [1, 0.01],
    CORRELATED,
    NOISE,
    np.random.default_rng(0).normal(size=(50, 45)),
]


@exercise("normal_equation", points=10)
@given(tall_problems())
@example(TALL[:2])
def test_normal_equation(student, problem):
    """θ minimises the sum of squared errors."""
    assert_agrees(student.normal_equation, reference.normal_equation, *problem)


@exercise("normal_equation", points=2)
@given(tall_problems())
def test_residuals_are_orthogonal_to_the_columns(student, problem):
    """The residuals are orthogonal to every column of X."""
    X, y = problem
    theta = numbers(student.normal_equation(X, y), X.shape[1:])
    assert_close(X.T @ (y - X @ theta), np.zeros(len(theta)), "Xᵀ times the residuals", atol=1e-3)


@exercise("normal_equation", points=4)
def test_normal_equation_of_any_problem(student):
    """It works for one feature or many, a square X, any scale, and a y of integers."""
    for problem in FULL_RANK:
        assert_agrees(student.normal_equation, reference.normal_equation, *problem)


@exercise("hat_matrix", points=7)
@given(tall_problems())
@example(TALL[:2])
def test_hat_matrix(student, problem):
    """H is X(XᵀX)⁻¹Xᵀ."""
    assert_agrees(student.hat_matrix, reference.hat_matrix, problem[0])


@exercise("hat_matrix", points=2)
@given(tall_problems())
def test_hat_matrix_is_a_projection(student, problem):
    """H is symmetric and idempotent, with trace d, and does not change the columns of X."""
    X, _ = problem
    H = numbers(student.hat_matrix(X), (len(X), len(X)))
    assert_close(H.T, H, "the transpose of H", atol=1e-5)
    assert_close(H @ H, H, "H times H", atol=1e-5)
    assert_close(np.trace(H), X.shape[1], "the trace", atol=1e-5)
    assert_close(H @ X, X, "H times X", atol=1e-5)


@exercise("hat_matrix", points=3)
def test_hat_matrix_of_any_matrix(student):
    """It works for one feature or many, a square X, and any scale."""
    for X, _ in FULL_RANK:
        assert_agrees(student.hat_matrix, reference.hat_matrix, X[:150])


@exercise("has_collinear_columns", points=5)
@given(tall_problems())
@example(TALL[:2])
def test_collinear(student, problem):
    """Independent columns are not collinear. They become collinear if one of them is repeated."""
    # The entries are of size 1, and the repeated column is a unit vector. Elimination on XᵀX then
    # gives an exact 0, so that rounding and scale are left to the later tests.
    X = np.eye(*problem[0].shape)
    X[:, 1:] += np.round(4 * problem[0][:, 1:]) / 32
    assert_returns(student.has_collinear_columns, X, expected=False, rtol=0)
    repeated = -2 * X[:, 0]
    assert_returns(
        student.has_collinear_columns, np.column_stack([X, repeated]), expected=True, rtol=0
    )
    only_similar = repeated + np.eye(len(X))[-1]
    assert_returns(
        student.has_collinear_columns, np.column_stack([X, only_similar]), expected=False, rtol=0
    )


@exercise("has_collinear_columns", points=2)
def test_collinear_combinations(student):
    """x₂ = 3x₁, or any combination of other columns, is collinear. Correlation alone is not."""
    for X in DEPENDENT:
        assert_returns(student.has_collinear_columns, X, expected=True, rtol=0)
    for X in INDEPENDENT:
        assert_returns(student.has_collinear_columns, X, expected=False, rtol=0)


@exercise("has_collinear_columns", points=3)
@pytest.mark.parametrize("scale", [1e-4, 1e4, 8])
def test_collinear_at_any_scale(student, scale):
    """The overall scale of X changes nothing."""
    for X in INDEPENDENT:
        assert_returns(student.has_collinear_columns, scale * X, expected=False, rtol=0)
    for X in [*DEPENDENT, *(np.column_stack([X, -2 * X[:, 0]]) for X in INDEPENDENT[:4])]:
        assert_returns(student.has_collinear_columns, scale * X, expected=True, rtol=0)


@exercise("has_collinear_columns", points=2)
def test_collinear_of_any_shape(student):
    """It works for one column, a column of zeros, and fewer rows than columns."""
    for X in [*(X for X, _, _ in EDGES), TALL[0] * [1, 0], TALL[0].T, np.zeros((2, 1))]:
        assert_agrees(student.has_collinear_columns, reference.has_collinear_columns, X)


@exercise("ridge_objective", points=6)
@given(regression_problems(), penalties())
@example(TALL, 0.7)
def test_ridge_objective(student, problem, lam):
    """It is half the sum of squared errors, plus (λ/2)‖θ‖²."""
    assert_agrees(student.ridge_objective, reference.ridge_objective, *problem, lam)


@exercise("ridge_objective", points=1)
@given(with_second_point(regression_problems()), penalties())
def test_ridge_objective_is_convex(student, problem, lam):
    """It is convex in θ."""
    X, y, a, b = problem
    assert_convex(lambda theta: student.ridge_objective(X, y, theta, lam), a, b)


@exercise("ridge_objective", points=3)
@pytest.mark.parametrize("lam", [0.3, 0.0, 3, 1e6])
def test_ridge_objective_of_any_problem(student, lam):
    """It works for any shape, for integers, and for a λ that is zero or huge."""
    for problem in EDGES:
        assert_agrees(student.ridge_objective, reference.ridge_objective, *problem, lam)


@exercise("ridge_gradient", points=8)
@given(regression_problems(), penalties())
@example(TALL, 0.7)
def test_ridge_gradient_is_the_slope(student, problem, lam):
    """The gradient agrees with finite differences of the objective."""
    X, y, theta = problem
    slope = slope_of(reference.ridge_objective, X, y, theta, lam, position=2)
    assert_returns(student.ridge_gradient, X, y, theta, lam, expected=slope)


@exercise("ridge_gradient", points=4)
@pytest.mark.parametrize("lam", [0.3, 0.0, 3, 1e6])
def test_ridge_gradient_of_any_problem(student, lam):
    """It works for any shape, for integers, and for a λ that is zero or huge."""
    for problem in EDGES:
        assert_agrees(student.ridge_gradient, reference.ridge_gradient, *problem, lam)


@exercise("ridge_solution", points=8)
@given(tall_problems(), penalties())
@example(TALL[:2], 0.7)
def test_ridge_solution(student, problem, lam):
    """θ minimises the ridge objective."""
    assert_agrees(student.ridge_solution, reference.ridge_solution, *problem, lam)


@exercise("ridge_solution", points=3)
@pytest.mark.parametrize("lam", [0.5, 1e-3])
def test_ridge_repairs_a_singular_problem(student, lam):
    """There is a solution even when x₂ = 3x₁, X has fewer rows than columns, or X is zero."""
    for X in [*DEPENDENT, TALL[0].T, TALL[0] * [1, 0], np.zeros((3, 2))]:
        assert_agrees(student.ridge_solution, reference.ridge_solution, X, NOISE[: len(X), 5], lam)


@exercise("ridge_solution", points=3)
def test_ridge_solution_of_any_problem(student):
    """It works for any shape and scale, for integers, and for a λ that is tiny or huge."""
    for X, y, _ in EDGES:
        for lam in (0.3, 3, 1e4):
            assert_agrees(student.ridge_solution, reference.ridge_solution, X, y, lam)
    assert_agrees(student.ridge_solution, reference.ridge_solution, 1e-6 * TALL[0], TALL[1], 1e-12)


@exercise("gaussian_log_likelihood", points=6)
@given(regression_problems(), penalties().map(lambda sigma2: sigma2 + 0.25))
@example(TALL, 0.7)
def test_log_likelihood(student, problem, sigma2):
    """It is the sum of the examples' log-densities, constants included."""
    assert_agrees(
        student.gaussian_log_likelihood, reference.gaussian_log_likelihood, *problem, sigma2
    )


@exercise("gaussian_log_likelihood", points=3)
@pytest.mark.parametrize("sigma2", [1.5, 0.01])
def test_log_likelihood_is_finite(student, sigma2):
    """It is finite and accurate for thousands of examples, and for one far from its prediction."""
    X, theta = np.sin(np.arange(10_000.0)).reshape(-1, 2), TALL[2]
    for problem in ((X, X @ theta + np.cos(np.arange(5000)), theta), (X[:3], 99 * X[:3, 0], theta)):
        assert_agrees(
            student.gaussian_log_likelihood, reference.gaussian_log_likelihood, *problem, sigma2
        )


@exercise("gaussian_log_likelihood", points=3)
@pytest.mark.parametrize("sigma2", [0.7, 3, 1e-14, 1e8])
def test_log_likelihood_of_any_problem(student, sigma2):
    """It works for any shape, for integers, and for a variance that is tiny or huge."""
    X, _, theta = TALL
    for problem in [*EDGES, (X, X @ theta, theta)]:
        assert_agrees(
            student.gaussian_log_likelihood, reference.gaussian_log_likelihood, *problem, sigma2
        )


@exercise("gaussian_mle", points=7)
@given(tall_problems())
@example(TALL[:2])
def test_mle(student, problem):
    """θ is the least-squares θ, and σ² is the most likely variance for that θ."""
    assert_agrees(student.gaussian_mle, reference.gaussian_mle, *problem, parts=("θ", "σ²"))


@exercise("gaussian_mle", points=2)
@given(tall_problems())
def test_mle_is_a_maximum(student, problem):
    """Changing either estimate a little lowers the likelihood."""
    X, y = problem
    theta, sigma2 = parts(student.gaussian_mle(X, y), "θ", "σ²")
    theta, sigma2 = numbers(theta, X.shape[1:], "θ"), numbers(sigma2, (), "σ²")
    best = reference.gaussian_log_likelihood(X, y, theta, sigma2)
    for factor in (0.95, 1.05):
        for other in ((factor * theta, sigma2), (theta, factor * sigma2)):
            nearby = reference.gaussian_log_likelihood(X, y, *other)
            assert_at_most(nearby, best, "the likelihood at a nearby point")


@exercise("gaussian_mle", points=3)
def test_mle_of_any_problem(student):
    """It works for one feature or many, any scale, little noise, and a y of integers."""
    for X, y in [*FULL_RANK, (TALL[0], TALL[0] @ TALL[2] + TALL[1] / 5000)]:
        if np.linalg.matrix_rank(np.column_stack([X, y])) > X.shape[1]:
            assert_agrees(student.gaussian_mle, reference.gaussian_mle, X, y, parts=("θ", "σ²"))
