"""A right answer with loops, lists and `math`, which deals the folds like cards."""

from math import exp, hypot, log1p


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def sigmoid(z):
    return 1 / (1 + exp(-z)) if z >= 0 else exp(z) / (1 + exp(z))


def log_likelihood(X, y, w):
    margins = [label * dot(row, w) for row, label in zip(X, y, strict=True)]
    return sum(min(m, 0) - log1p(exp(-abs(m))) for m in margins)


def l2_objective(X, y, w, lam):
    return log_likelihood(X, y, w) - sum(lam * weight**2 for weight in w)


def l2_gradient(X, y, w, lam):
    errors = [(label == 1) - sigmoid(dot(row, w)) for row, label in zip(X, y, strict=True)]
    return [dot(X[:, j], errors) - 2 * lam * w[j] for j in range(len(w))]


def fit_l2(X, y, lam, lr, tol, max_steps):
    w, steps = [0.0] * len(X[0]), 0
    while hypot(*(gradient := l2_gradient(X, y, w, lam))) > tol and steps < max_steps:
        w, steps = [a + lr * g for a, g in zip(w, gradient, strict=True)], steps + 1
    return w


def soft_threshold(w, t):
    return [a - t if a > t else a + t if a < -t else 0 for a in w]


def fit_l1(X, y, lam, lr, n_steps):
    w = [0] * len(X[0])
    for _ in range(n_steps):
        moved = [a + lr * g for a, g in zip(w, l2_gradient(X, y, w, 0.0), strict=True)]
        w = soft_threshold(moved, lam * lr)
    return w


def coefficient_path(fit, X, y, lams):
    fits = {lam: list(fit(X, y, lam)) for lam in sorted(set(lams))}
    return [fits[lam] for lam in lams]


def uncertain_fraction(X, w, margin):
    return len([row for row in X if 0.5 - margin < sigmoid(dot(row, w)) < 0.5 + margin]) / len(X)


def overfit_models(train_errors, true_errors):
    models = list(zip(train_errors, true_errors, strict=True))
    return [any(other[0] > own[0] and other[1] < own[1] for other in models) for own in models]


def k_fold_indices(n, k, rng):
    left, folds = list(range(n)), [[] for _ in range(k)]
    for turn in range(n):
        folds[-1 - turn % k].append(left.pop(rng.integers(len(left))))
    return folds


def select_lambda(fit, error, X, y, lams, folds):
    totals = [0] * len(lams)
    for fold in folds:
        rest = [i for i in range(len(y)) if i not in fold]
        for position, lam in enumerate(lams):
            totals[position] += error(X[fold], y[fold], fit(X[rest], y[rest], lam))
    return max(lam for lam, total in zip(lams, totals, strict=True) if total == min(totals))
