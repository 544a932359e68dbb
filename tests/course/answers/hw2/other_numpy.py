"""A right answer with other NumPy idioms, whose batches are sorted within."""

import numpy as np


def batch_gradient_descent(gradient, theta0, lr, n_steps):
    path = np.empty((n_steps + 1, len(theta0)))
    path[0] = theta0
    for k in range(n_steps):
        path[k + 1] = path[k] - lr * gradient(path[k])
    return path


def sgd_epoch(X, y, theta, lr, order):
    for x, target in zip(X[order], y[order], strict=True):
        theta = theta - lr * np.outer(x, x) @ theta + lr * target * x
    return theta


def make_minibatches(n, batch_size, rng):
    rank = np.argsort(rng.spawn(1)[0].random(n)) // batch_size
    return tuple(np.flatnonzero(rank == k) for k in range(rank.max() + 1))


def minibatch_epoch(X, y, theta, lr, batches):
    for rows in batches:
        theta = theta - lr * np.mean((X @ theta - y)[rows, None] * X[rows], axis=0)
    return theta


def combine_gradients(gradients, sizes):
    return np.average(gradients, axis=0, weights=sizes)


def segment_in_set(contains, a, b, n_points):
    points = a + np.outer(np.arange(n_points), (b - a) / (n_points - 1))
    return np.apply_along_axis(contains, 1, points).all()


def convexity_gap(f, a, b, t):
    weights = np.array([t, 1 - t])
    return weights @ [f(a), f(b)] - f(weights @ np.stack([a, b]))


def max_stable_learning_rate(X):
    return 2 * len(X) / np.linalg.svd(X, compute_uv=False)[0] ** 2


def best_of_restarts(f, gradient, starts, lr, n_steps):
    points = starts
    for _ in range(n_steps):
        points = points - lr * np.array([gradient(point) for point in points])
    return points[np.argmin([f(point) for point in points])]
