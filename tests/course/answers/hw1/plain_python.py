"""A right answer with loops and lists."""

from statistics import fmean, pstdev

import numpy as np


def add_intercept(X):
    return [[1, *row] for row in X]


def standardize(X_train, X):
    columns = X_train.T.tolist()
    means = [fmean(column) for column in columns]
    scales = [pstdev(column) if len(set(column)) > 1 else 1 for column in columns]
    return [[(x - m) / s for x, m, s in zip(row, means, scales, strict=True)] for row in X]


def predict(X, theta):
    return [sum(x * t for x, t in zip(row, theta, strict=True)) for row in X]


def squared_loss(y, y_pred):
    return [0.5 * (a - b) * (a - b) for a, b in zip(y, y_pred, strict=True)]


def mse_objective(X, y, theta):
    return sum(squared_loss(y, predict(X, theta))) / len(y)


def mse_gradient(X, y, theta):
    gradient = [0.0] * len(theta)
    for row, target, guess in zip(X, y, predict(X, theta), strict=True):
        for j, x in enumerate(row):
            gradient[j] -= (target - guess) * x / len(y)
    return gradient


def numerical_gradient(f, theta, eps=1e-6):
    def moved(j, step):
        return f(np.array([t + step * (k == j) for k, t in enumerate(theta)]))

    return [(moved(j, eps) - moved(j, -eps)) / eps / 2 for j in range(len(theta))]
