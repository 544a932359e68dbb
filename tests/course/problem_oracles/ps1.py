"""The answers to ps1, from the questions alone. `test_problem_oracles.py` gives the conventions."""

import numpy as np
import sympy as sp
from numpy.polynomial import Polynomial
from sklearn.linear_model import SGDRegressor
from sklearn.metrics import mean_squared_error

from tests.course.problem_oracles.numerical import (
    derivative,
    descend,
    hessian,
    regression,
    root,
    scalar_minimum,
)


def _objective(X, y):
    return lambda theta: mean_squared_error(y, X @ theta) / 2


def _line(x, y):
    return _objective(np.vander(x, 2, increasing=True), y)


def _gap(f, a, b, t):
    return t * f(a) + (1 - t) * f(b) - f(t * a + (1 - t) * b)


def quadratic_loss(x, y, theta):
    predictions = Polynomial(theta)(x)
    return predictions, mean_squared_error(y, predictions) / 2


def one_point(rng):
    (x, y, eta), theta = rng.uniform(0.1, 2, 3), rng.normal(size=2)
    row, J = np.array([1, x]), _line([x], [y])
    symbols = {"theta_0": theta[0], "theta_1": theta[1], "x": x, "y": y, "eta": eta}
    factor = (y - row @ descend(J, theta, eta)) / (y - row @ theta)
    return symbols, [derivative(J, theta)[1], np.linalg.lstsq([row], [y])[0], factor]


def mse_gradient(rng):
    X, y, theta = regression(rng)
    J, L = _objective(X, y), _objective(X[:1], y[:1])
    symbols = {"X": X, "y": y, "theta": theta, "x_i": X[0], "y_i": y[0], "n": 6, "d": 3, "eta": 0.3}
    step = derivative(lambda at: descend(L, at, 0.3), theta).T
    return symbols, [derivative(L, theta), derivative(J, theta), hessian(J, theta), step]


def batch_step(x, y, theta, eta):
    J = _line(x, y)
    return y - Polynomial(theta)(x), derivative(J, theta), descend(J, theta, eta)


def stochastic_steps(X, y, theta, eta):
    def after(steps):
        model = SGDRegressor(
            penalty=None, learning_rate="constant", eta0=eta, shuffle=False, max_iter=1, tol=None
        ).fit(X[:steps], y[:steps], coef_init=theta[1:] * 1.0, intercept_init=theta[:1] * 1.0)
        return np.append(model.intercept_, model.coef_)

    return after(1), y[1] - after(1) @ [1, *X[1]], after(2)


def minibatch_steps(x, y, theta, eta):
    first = descend(_line(x[:4], y[:4]), theta, eta)
    return first, descend(_line(x[4:], y[4:]), first, eta)


def shards(rng):
    X, y, theta = regression(rng, n=12)

    def g(start, stop):
        return derivative(_objective(X[start:stop], y[start:stop]), theta)

    G, m = np.array([g(0, 2), g(2, 7), g(7, 8), g(8, 12)]), np.array([2, 5, 1, 4])
    return {"G": G, "m": m, "g_1": G[0], "g_2": G[1], "n_1": 2, "n_2": 5}, [g(0, 7), g(0, 12)]


def convexity(rng):
    (X, y, b), t, r = regression(rng), rng.uniform(), rng.uniform(1, 3)
    u, v = (r * point / np.linalg.norm(point) for point in rng.normal(size=(2, 2)))
    M = hessian(lambda a: _gap(_objective(X, y), a, b, t), b) / 2
    symbols = {"t": t, "X": X, "n": 6, "r": r, "s": np.linalg.norm(u - v)}
    return symbols, [_gap(np.square, 5, 2, t) / 9, M, np.sum((t * u + (1 - t) * v) ** 2)]


def cubic_chord(a, b, t, p, q):
    f = Polynomial([0, q, p, 1])
    return f(np.array([a, t * a + (1 - t) * b, b])), _gap(f, a, b, t), f.deriv(2).roots()[0]


def _factor(c, eta):
    return descend(lambda u: c * u**2 / 2, 1.0, eta)


def stable_rate(rng):
    c, c_1, c_2 = rng.uniform(0.5, 3), rng.uniform(0.5, 2), rng.uniform(2.5, 6)
    u = u_0 = rng.normal()
    for _ in range(5):
        u = descend(lambda at: c * at**2 / 2, u, 0.2)
    best = scalar_minimum(lambda eta: max(abs(_factor(c_1, eta)), abs(_factor(c_2, eta))), 0, 2)
    limit = root(lambda eta: abs(_factor(c, eta)) - 1, 0.01, 10)
    return {"u_0": u_0, "eta": 0.2, "c": c, "k": 5, "c_1": c_1, "c_2": c_2}, [u, limit, best]


def bowl_rate(p, q, r):
    u, v = sp.symbols("u v")
    H = sp.hessian(int(p) * u**2 + int(q) * u * v + int(r) * v**2, (u, v))
    values, H = sorted(H.eigenvals(multiple=True)), np.array(H, float)
    return H, values, root(lambda eta: np.linalg.norm(np.eye(2) - eta * H, 2) - 1, 1e-3, 10)
