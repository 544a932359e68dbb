"""A right answer with loops and lists, which shuffles with a generator seeded from rng."""

import random

import numpy as np


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def batch_gradient_descent(gradient, theta0, lr, n_steps):
    path = [list(theta0)]
    while len(path) <= n_steps:
        slope = gradient(np.array(path[-1]))
        path.append([t - lr * g for t, g in zip(path[-1], slope, strict=True)])
    return path


def sgd_epoch(X, y, theta, lr, order):
    theta = list(theta)
    for i in order:
        error = y[i] - dot(X[i], theta)
        theta = [t + lr * error * x for t, x in zip(theta, X[i], strict=True)]
    return theta


def make_minibatches(n, batch_size, rng):
    order, batches = list(range(n)), []
    random.Random(int(rng.integers(2**62))).shuffle(order)
    for index in order:
        if not batches or len(batches[-1]) == batch_size:
            batches.append([])
        batches[-1].append(index)
    return batches


def minibatch_epoch(X, y, theta, lr, batches):
    theta = list(theta)
    for batch in batches:
        errors = [y[i] - dot(X[i], theta) for i in batch]
        for j in range(len(theta)):
            theta[j] += lr * dot(errors, [X[i][j] for i in batch]) / len(batch)
    return theta


def combine_gradients(gradients, sizes):
    return [dot(column, sizes) / sum(sizes) for column in zip(*gradients, strict=True)]


def segment_in_set(contains, a, b, n_points):
    weights = [k / (n_points - 1) for k in range(n_points)]
    return not [t for t in weights if not contains(t * a + (1 - t) * b)]


def convexity_gap(f, a, b, t):
    between = np.array([q + t * (p - q) for p, q in zip(a, b, strict=True)])
    return f(b) + t * (f(a) - f(b)) - f(between)


def max_stable_learning_rate(X):
    columns = X.T.tolist()
    gram = [[dot(a, b) / len(X) for b in columns] for a in columns]
    v = [1 / (j + 1.5) for j in range(len(gram))]
    for _ in range(300):
        v = [dot(row, v) for row in gram]
        eigenvalue = dot(v, v) ** 0.5
        v = [entry / eigenvalue for entry in v]
    return 2 / eigenvalue


def best_of_restarts(f, gradient, starts, lr, n_steps):
    best = None
    for start in starts:
        end = np.array(batch_gradient_descent(gradient, start, lr, n_steps)[-1])
        if best is None or f(end) <= f(best):
            best = end
    return list(best)
