"""A right answer with masks, tanh and exponentials that overflow harmlessly."""

import numpy as np


def log_likelihood(X, y, w):
    margins = (y[:, None] * X) @ w
    hits, misses = -np.log1p(np.exp(-margins)), margins - np.log1p(np.exp(margins))
    return np.where(margins > 0, hits, misses).sum()


def l2_objective(X, y, w, lam):
    return log_likelihood(X, y, w) - lam * np.linalg.norm(w) ** 2


def l2_gradient(X, y, w, lam):
    return (y - np.tanh(X @ w / 2)) @ X / 2 - 2 * lam * w


def fit_l2(X, y, lam, lr, tol, max_steps):
    w = np.zeros_like(X[0])
    for _ in range(max_steps):
        gradient = l2_gradient(X, y, w, lam)
        w = w + lr * gradient * (np.sqrt(gradient @ gradient) > tol)
    return w


def soft_threshold(w, t):
    return w - np.clip(w, -t, t)


def fit_l1(X, y, lam, lr, n_steps):
    w = np.zeros_like(X[0])
    for _ in range(n_steps):
        w += lr * (y / (1 + np.exp(y * (X @ w)))) @ X
        w -= np.clip(w, -lr * lam, lr * lam)
    return w


def coefficient_path(fit, X, y, lams):
    path = np.empty((len(lams), X.shape[1]))
    for i in reversed(range(len(lams))):
        path[i] = fit(X, y, lams[i])
    return path


def uncertain_fraction(X, w, margin):
    return np.count_nonzero(np.abs(X @ w) < np.log((0.5 + margin) / (0.5 - margin))) / len(X)


def overfit_models(train_errors, true_errors):
    fits_closer = np.less.outer(train_errors, train_errors)
    return (fits_closer & np.greater.outer(true_errors, true_errors)).any(axis=1)


def k_fold_indices(n, k, rng):
    fold_of = np.arange(n) % k
    np.random.default_rng(rng.integers(2**62)).shuffle(fold_of)
    return [np.flatnonzero(fold_of == fold) for fold in range(k)]


def select_lambda(fit, error, X, y, lams, folds):
    masks = [np.isin(np.arange(len(y)), fold) for fold in folds]
    table = [[error(X[m], y[m], fit(X[~m], y[~m], lam)) for m in masks] for lam in lams]
    best = lams[np.lexsort((-lams, np.mean(table, axis=1)))[0]]
    fit(X, y, best)
    return best
