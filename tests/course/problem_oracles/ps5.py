"""The answers to ps5, from the questions alone. `test_problem_oracles.py` gives the conventions."""

from itertools import combinations

import numpy as np
from scipy import stats
from scipy.special import expit, log_expit, logit
from sklearn.linear_model import Lasso
from sklearn.preprocessing import OneHotEncoder

from tests.course.problem_oracles.numerical import derivative, descend, minimum, regression, root


def _penalised_loss(x, y, lam):
    return lambda theta: lam * theta @ theta / 2 - stats.bernoulli.logpmf(y, expit(theta @ x))


def _lasso(v, t):
    return Lasso(t / len(v), fit_intercept=False).fit(np.eye(len(v)), v).coef_


def _pair_terms(x, V):
    return np.array([V[i] @ V[j] * x[i] * x[j] for i, j in combinations(range(len(x)), 2)])


def overconfidence(w, x, c, target):
    z = w @ [1, *x]
    factor = root(lambda k: max(expit(k * z), expit(-k * z)) - target, 0, 1000)
    return z, expit([z, c * z]), factor


def scaled_weights(rng):
    m, c, q, w = (
        rng.uniform(0.1, 2),
        rng.uniform(1.2, 4),
        rng.uniform(0.6, 0.95),
        rng.normal(size=3),
    )
    edge = root(lambda length: expit(c * w @ (length * w / np.linalg.norm(w))) - q, 0, 1000)
    answers = [derivative(lambda at: log_expit(at * m), c), expit(c * m), 2 * edge]
    return {"m": m, "c": c, "p": expit(m), "q": q, "w": w}, answers


def l2_penalty(rng):
    (X, _, w), y, t = regression(rng), rng.choice([-1, 1], 6), rng.integers(0, 2)
    eta, lam = rng.uniform(0.1, 0.9, 2)

    def likelihood(w):
        return log_expit(y * (X @ w)).sum()

    def F(w):
        return likelihood(w) - lam * w @ w

    k = (descend(F, w, -eta) - eta * derivative(likelihood, w))[0] / w[0]
    best = minimum(lambda at: -F(at), 3)
    mu = derivative(likelihood, best)[0] / 6 / best[0]
    symbols = {
        "X": X,
        "y": y,
        "w": w,
        "theta": w,
        "x": X[0],
        "t": t,
        "eta": eta,
        "lam": lam,
        "n": 6,
    }
    return symbols, [derivative(F, w), k, descend(_penalised_loss(X[0], t, lam), w, eta), mu]


def shrinkage(rng):
    (u, v), t = rng.normal(size=(2, 6)), rng.uniform(0.3, 1)
    slope = derivative(lambda at: np.sum((at - v) ** 2 / 2 + t * abs(at)), u, step=1e-6)
    smooth = minimum(lambda at: np.sum((at - v) ** 2 / 2 + t * at**2), 6)
    return {"u": u, "v": v, "t": t}, [slope, _lasso(v, t), smooth]


def penalty_steps(w, g, eta, lam):
    plain = descend(lambda at: g @ at, w, -eta)
    return plain, descend(lambda at: g @ at - lam * at @ at, w, -eta), _lasso(plain, eta * lam)


def choosing_lambda(training, mistakes):
    errors = np.mean(mistakes / 50, axis=0).round(9)
    models = list(zip(training, errors, strict=True))
    return errors, [any(t > own_t and e < own_e for t, e in models) for own_t, own_e in models]


def one_hot_fields(sizes, places):
    encoder = OneHotEncoder(categories=[list(range(1, size + 1)) for size in sizes])
    row = encoder.fit_transform([places])
    fields = np.repeat(range(3), sizes)
    return row.indices + 1, row.shape[1], sum(a != b for a, b in combinations(fields, 2))


def sparse_step(theta, indices, y, eta, lam):
    x = np.isin(range(1, 7), indices)
    return expit(theta @ x), descend(_penalised_loss(x, y, lam), theta, eta)[x]


def _sampled(q, r):
    return np.average([1, 0], weights=[q, (1 - q) * r])


def down_sampling(rng):
    q, r = rng.uniform(0.05, 0.9, 2)
    p = _sampled(q, r)
    return {"q": q, "r": r, "p": p}, [p, q, logit(q) - logit(p)]


def click_log(n, clicks, r, p):
    tenths = np.split(np.arange(1, n + 1), 10)
    kept = np.where(np.concatenate(tenths[:8]) <= clicks, 1, r).sum()
    return tenths[8][[0, -1]], kept, root(lambda q: _sampled(q, r) - p, 0, 1)


def pair_identity(rng):
    x, V = rng.normal(size=5), rng.normal(size=(5, 3))
    sums = {"S": x.sum(), "Q": x @ x, "u": x @ V, "R": np.sum((x[:, None] * V) ** 2)}
    slope = derivative(lambda at: _pair_terms(x, at).sum(), V)[2]
    answers = [sum(a * b for a, b in combinations(x, 2)), _pair_terms(x, V).sum(), slope]
    return sums | {"x_i": x[2], "v_i": V[2]}, answers


def machine_score(x, V, w, w_0):
    slope = derivative(lambda at: _pair_terms(x, at).sum(), V)[0]
    return _pair_terms(x, V), w_0 + w @ x + _pair_terms(x, V).sum(), slope
