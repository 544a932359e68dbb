"""The reference for hw1 to hw4 agrees with scikit-learn, SciPy and exact arithmetic."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from scipy import linalg, optimize, stats
from sklearn import preprocessing
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression, Ridge, SGDRegressor
from sklearn.metrics import mean_squared_error, pairwise

from autograder.course.modules import import_reference
from autograder.testing.strategies import matrices, penalties, regression_problems, tall_problems
from tests.support import ASSIGNMENTS

linear, descent, squares, kernels = (import_reference(ASSIGNMENTS[f"hw{n}"]) for n in (1, 2, 3, 4))


def assert_near(actual, expected, atol=1e-9):
    assert_allclose(actual, expected, atol=atol)


@given(matrices())
def test_preprocessing(X):
    assert_near(linear.add_intercept(X), preprocessing.add_dummy_feature(X))
    train = np.c_[X, np.full(len(X), 0.1)]
    scaler = preprocessing.StandardScaler().fit(train)
    assert_near(linear.standardize(train, 2 * train), scaler.transform(2 * train))
    powers = preprocessing.PolynomialFeatures(3).fit(X)
    pure = np.count_nonzero(powers.powers_, axis=1) <= 1
    assert_near(kernels.polynomial_features(X, 3), powers.transform(X)[:, pure])


@given(regression_problems(), penalties())
def test_objectives_and_gradients(problem, lam):
    X, y, theta = problem
    error = mean_squared_error(y, linear.predict(X, theta))
    assert_near(linear.mse_objective(*problem), error / 2)
    assert_near(squares.ridge_objective(*problem, lam), (len(y) * error + lam * theta @ theta) / 2)
    slope = optimize.approx_fprime(theta, lambda t: mean_squared_error(y, X @ t) / 2)
    assert_near(linear.mse_gradient(*problem), slope, atol=1e-5)
    numerical = linear.numerical_gradient(lambda t: linear.mse_objective(X, y, t), theta)
    assert_near(numerical, slope, atol=1e-5)
    assert_near(squares.ridge_gradient(*problem, lam), len(y) * slope + lam * theta, atol=1e-4)
    density = stats.norm(X @ theta, np.sqrt(lam))
    assert_near(squares.gaussian_log_likelihood(*problem, lam), density.logpdf(y).sum())


@given(regression_problems())
def test_stochastic_descent(problem):
    X, y, theta = problem
    model = SGDRegressor(
        penalty=None, fit_intercept=False, learning_rate="constant", eta0=0.1, shuffle=False
    )
    model.set_params(max_iter=1, tol=None).fit(X, y, coef_init=theta.copy())
    order = np.arange(len(y))
    assert_near(descent.sgd_epoch(X, y, theta, 0.1, order), model.coef_)
    assert_near(descent.minibatch_epoch(X, y, theta, 0.1, list(order[:, None])), model.coef_)


@given(tall_problems())
def test_least_squares(problem):
    X, y = problem
    model = LinearRegression(fit_intercept=False).fit(X, y)
    assert_near(squares.normal_equation(X, y), model.coef_)
    assert_near(squares.hat_matrix(X) @ y, model.predict(X))
    theta, sigma2 = squares.gaussian_mle(X, y)
    assert_near(theta, model.coef_)
    assert_near(sigma2, stats.norm.fit(y - model.predict(X), floc=0)[1] ** 2)
    rate = descent.max_stable_learning_rate(X)
    assert_near(rate, 2 * len(X) / linalg.svdvals(X)[0] ** 2)
    path = descent.batch_gradient_descent(
        lambda t: linear.mse_gradient(X, y, t), np.zeros(X.shape[1]), 0.9 * rate, 2000
    )
    assert_near(path[-1], model.coef_, atol=1e-5)


@given(regression_problems(), penalties())
def test_ridge(problem, lam):
    X, y, _ = problem
    # ½‖y − Xθ‖² + (λ/2)‖θ‖² is half of scikit-learn's objective with alpha = λ.
    expected = Ridge(alpha=lam, fit_intercept=False).fit(X, y).coef_
    assert_near(squares.ridge_solution(X, y, lam), expected)
    assert_near(kernels.ridge_dual_solution(X, y, lam), expected)
    assert squares.has_collinear_columns(X) == (linalg.null_space(X).size > 0)


@given(regression_problems(), penalties())
def test_kernels(problem, lam):
    X, y, _ = problem
    new = 0.5 - X[1:]
    cubic = pairwise.polynomial_kernel(X, new, degree=3, gamma=1, coef0=lam)
    assert_near(kernels.polynomial_kernel(X, new, 3, lam), cubic)
    products = kernels.quadratic_feature_map(X) @ kernels.quadratic_feature_map(new).T
    assert_near(products, pairwise.polynomial_kernel(X, new, degree=2, gamma=1, coef0=1))

    def rbf(A, B):
        return kernels.rbf_kernel(A, B, 0.3)

    model = KernelRidge(alpha=lam, kernel="rbf", gamma=0.3).fit(X, y)
    alpha = kernels.kernel_ridge_fit(rbf(X, X), y, lam)
    assert_near(alpha, model.dual_coef_)
    assert_near(kernels.kernel_ridge_predict(rbf, X, alpha, new), model.predict(new))


def exact_least_squares(X, y):
    X, y = (np.vectorize(Fraction, otypes=[object])(each) for each in (X, y))
    rows = np.column_stack([X.T @ X, X.T @ y])
    for k in range(len(rows)):
        pivot = rows[k] / rows[k, k]
        rows -= np.outer(rows[:, k], pivot)
        rows[k] = pivot
    return rows[:, -1].astype(float)


@pytest.mark.parametrize(
    "X",
    [
        np.vander(np.linspace(0, 1, 40), 11),
        np.vander(np.linspace(1990, 2020, 40), 4),
        np.vander(np.linspace(0, 1, 40), 9) * np.logspace(-12, 12, 9),
    ],
    ids=["ill conditioned", "powers of years", "badly scaled"],
)
def test_least_squares_is_as_accurate_as_qr(X):
    y = X @ (1 / np.linalg.norm(X, axis=0))
    exact = exact_least_squares(X, y)

    def error(theta):
        return np.abs(theta / exact - 1).max()

    Q, R = linalg.qr(X, mode="economic")
    bound = 10 * error(linalg.solve_triangular(R, Q.T @ y))
    assert error(squares.normal_equation(X, y)) <= bound < 1e-6
    assert error(np.linalg.inv(X.T @ X) @ X.T @ y) > 100 * bound
