"""The answers to ps4, from the questions alone. `test_problem_oracles.py` gives the conventions."""

import numpy as np
from scipy import stats
from scipy.special import expit, log_softmax, logit, softmax
from sklearn.metrics import log_loss

from tests.course.problem_oracles.numerical import derivative, descend, hessian, regression


def _loss(y, p):
    return -np.mean(stats.bernoulli.logpmf(y, p))


def three_outcomes(p, q):
    H, KL = stats.entropy(p), stats.entropy(p, q)
    return [H, H + KL], KL, stats.entropy(q, p)


def divergences(rng):
    (p, q), (mu, m), (v, w) = rng.dirichlet([2] * 5, 2), rng.normal(size=2), rng.uniform(0.3, 3, 2)
    # The answer must hold for a density that is not Gaussian.
    density = stats.uniform(mu - np.sqrt(3 * v), np.sqrt(12 * v))
    cross = -density.expect(stats.norm(m, np.sqrt(w)).logpdf)
    symbols = {"H_p": stats.entropy(p), "H_pq": -p @ np.log(q), "K": 5}
    answers = [stats.entropy(p, q), stats.entropy(p, [0.2] * 5), cross]
    return symbols | {"mu": mu, "v": v, "m": m, "w": w}, answers


def loss_tables(P, y, p):
    losses = [log_loss(y[[i]], P[[i]], labels=range(5)) for i in range(3)]
    return losses, log_loss(y, P, labels=range(5)), [_loss(1, p[0]), _loss(0, p[1])]


def sigmoid_facts(rng):
    z = rng.normal()
    return {"s": expit(z)}, [expit(-z), derivative(expit, z), z]


def logistic_chain(rng):
    (X, _, theta), y = regression(rng), rng.integers(0, 2, 6)
    z, p = X[0] @ theta, expit(X[0] @ theta)
    return {"X": X, "y": y, "theta": theta, "n": 6, "x_i": X[0], "y_i": y[0], "p_i": p}, [
        derivative(lambda at: _loss(y[0], at), p, step=1e-5),
        derivative(lambda at: _loss(y[0], expit(at)), z),
        derivative(lambda at: log_loss(y, expit(X @ at), labels=[0, 1]), theta),
        hessian(lambda at: _loss(y[0], expit(X[0] @ at)), theta),
    ]


def logistic_step(theta, x, y, eta, h):
    stepped = descend(lambda at: _loss(y, expit(at @ [1, *x])), theta, eta)
    return expit(theta @ [1, *x]), stepped, logit(h)


def separating_lines(x_1, x_2, w):
    z = np.column_stack([x_1, x_2]) @ w
    fit = [c for c in np.arange(-99.5, 99) if list(z + c > 0) == [True] * 3 + [False] * 3]
    return z, [min(fit) - 0.5, max(fit) + 0.5]


def softmax_chain(rng):
    X, W, y = rng.normal(size=(6, 3)), rng.normal(size=(3, 4)), rng.integers(0, 4, 6)
    P = softmax(X @ W, axis=1)
    one = derivative(lambda at: log_softmax(X[0] @ at)[2], W)
    mean = derivative(lambda at: log_loss(y, softmax(X @ at, axis=1), labels=range(4)), W)
    symbols = {"X": X, "P": P, "Y": np.eye(4)[y], "n": 6, "x": X[0], "p_j": P[0, 2], "p_k": P[0, 1]}
    return symbols, [one[:, 2], one[:, 1], mean]


def reference_class(rng):
    W, x = rng.normal(size=(3, 4)), rng.normal(size=3)

    def u(x):
        p = softmax(x @ W)
        return np.log(p[:-1] / p[-1])

    theta = derivative(lambda at: logit(softmax(at @ W[:, :2])[1]), x)
    symbols = {"w_k": W[:, 2], "w_last": W[:, 3], "u": u(x), "w_0": W[:, 0], "w_1": W[:, 1]}
    return symbols, [derivative(u, x)[:, 2], softmax(x @ W)[-1], theta]


def three_scores(W, x):
    # Row j of a matrix whose last column is 0 holds the log-odds of the j-th unit vector.
    P = softmax(W, axis=1)
    return x @ W, softmax(x @ W), expit(x @ W).sum(), np.log(P[:, :2] / P[:, 2:])
