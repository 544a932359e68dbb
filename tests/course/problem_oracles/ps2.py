"""The answers to ps2, from the questions alone. `test_problem_oracles.py` gives the conventions."""

import numpy as np
import sympy as sp
from scipy import linalg, stats
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel

from tests.course.problem_oracles.numerical import derivative, hessian, regression, scalar_minimum


def _objective(X, y, lam=0):
    return lambda theta: (np.sum((y - X @ theta) ** 2) + lam * theta @ theta) / 2


def _weights(X, y, lam=0):
    return Ridge(lam, fit_intercept=False, solver="svd").fit(X, y).coef_


def vector_rules(rng):
    (A, B), (b, theta) = rng.normal(size=(2, 3, 3)), rng.normal(size=(2, 3))
    functions = lambda t: b @ A @ t, lambda t: A @ B.T @ t, lambda t: t @ A @ t
    return {"A": A, "B": B, "b": b, "theta": theta}, [derivative(f, theta) for f in functions]


def least_squares(rng):
    X, y, theta = regression(rng)
    J = _objective(X, y)
    answers = [hessian(J, theta), -derivative(J, 0 * theta), derivative(J, theta), _weights(X, y)]
    return {"X": X, "y": y, "theta": theta}, answers


def fitted_line(x, y):
    J = _objective(np.vander(x, 2, increasing=True), y)
    model = LinearRegression().fit(x[:, None], y)
    system = np.column_stack([hessian(J, [0, 0]), -derivative(J, [0, 0])])
    return system, [model.intercept_, *model.coef_], y - model.predict(x[:, None])


def projection(rng):
    (X, y, _), t = regression(rng), rng.uniform(0.2, 3)
    H, fitted = linalg.orth(X) @ linalg.orth(X).T, X @ _weights(X, y)
    k = (np.eye(6) - np.linalg.matrix_power(np.eye(6) - t * H, 2))[0, 0] / H[0, 0]
    return {"X": X, "t": t, "p": y @ y, "q": fitted @ fitted}, [H, k, np.sum((y - fitted) ** 2)]


def ridge(rng):
    (X, y, theta), lam = regression(rng), rng.uniform(0.2, 3)
    [k] = _weights(X[:, :1], y, lam) / _weights(X[:, :1], y)
    symbols = {"X": X, "y": y, "theta": theta, "lam": lam, "d": 3, "c": X[:, 0] @ X[:, 0]}
    return symbols, [derivative(_objective(X, y, lam), theta), _weights(X, y, lam), k]


def collinear(X, y, lam):
    [[across], [up]] = linalg.null_space(X)
    k = -across / up
    return [k, np.linalg.lstsq(X, y)[0] @ [1, k]], _weights(X, y, lam)


def gaussian_noise(rng):
    (X, y, theta), sigma = regression(rng), rng.uniform(0.5, 2)

    def likelihood(theta, sigma=sigma):
        return stats.norm.logpdf(y, X @ theta, sigma).sum()

    best = scalar_minimum(lambda deviation: -likelihood(theta, deviation), 0.01, 20)
    S = np.sum((y - X @ theta) ** 2)
    symbols = {"X": X, "y": y, "theta": theta, "sigma": sigma, "n": 6, "S": S}
    return symbols, [likelihood(theta), derivative(likelihood, theta), best]


def line_likelihood(x, y, theta, variance):
    noise = y - np.polyval(theta[::-1], x)
    _, best = stats.norm.fit(noise, floc=0)
    return noise, stats.norm.logpdf(noise, 0, variance**0.5).sum(), best**2


def dual_form(rng):
    (Phi, y, _), lam = regression(rng, n=3, d=5), rng.uniform(0.2, 3)
    P, R = (np.cov(rng.normal(size=(size, 20))) for size in (5, 3))
    left = (linalg.inv(P) + Phi.T @ linalg.inv(R) @ Phi) @ P @ Phi.T
    M, theta = np.linalg.lstsq(Phi.T @ linalg.inv(R), left)[0], _weights(Phi, y, lam)
    symbols = {"G": Phi @ P @ Phi.T, "R": R, "K": Phi @ Phi.T, "y": y, "lam": lam, "n": 3}
    return symbols, [M, np.linalg.lstsq(Phi.T, theta)[0], Phi @ theta]


def kernel_features(rng):
    (c, gamma), points = rng.uniform(0.2, 2, 2), rng.normal(size=(2, 2))
    s, t = sp.symbols("s t")  # These stand for a₁b₁ and a₂b₂.
    kernel = sp.Poly((s + t + c) ** 2, s, t)
    scales = [sp.sqrt(kernel.coeff_monomial(term)) for term in (1, s, s * t)]
    features = np.linalg.cholesky(rbf_kernel(points, gamma=gamma))
    symbols = {"c": c, "gamma": gamma, "r": np.linalg.norm(points[0] - points[1])}
    return symbols, [scales, np.sum((features[0] - features[1]) ** 2)]


def kernel_fit(x, x_new, y, c, lam):
    kernel = {"degree": 2, "gamma": 1, "coef0": c}
    model = KernelRidge(lam, kernel="poly", **kernel).fit(x[:, None], y)
    return polynomial_kernel(x[:, None], **kernel), model.dual_coef_, model.predict([[x_new]])[0]
