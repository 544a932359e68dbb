"""A right answer with loops, lists and `math`."""

from itertools import combinations
from math import dist, exp, sqrt

import numpy as np


def dot(a, b):
    total = 0.0
    for index in range(len(a)):
        total += a[index] * b[index]
    return total


def polynomial_features(X, degree):
    return [[1] + [x**power for power in range(1, degree + 1) for x in row] for row in X.tolist()]


def ridge_dual_solution(Phi, y, lam):
    rows = Phi.tolist()
    alpha = kernel_ridge_fit([[dot(a, b) for b in rows] for a in rows], y, lam)
    return [dot(column, alpha) for column in zip(*rows, strict=True)]


def polynomial_kernel(A, B, degree, coef0):
    return [[pow(dot(a, b) + coef0, degree) for b in B] for a in A]


def rbf_kernel(A, B, gamma):
    return [[exp(-gamma * dist(a, b) ** 2) for b in B] for a in A]


def quadratic_feature_map(X):
    return [
        [*(x * x for x in row), *(sqrt(2) * a * b for a, b in combinations([*row, 1], 2)), 1]
        for row in X
    ]


def kernel_ridge_fit(K, y, lam):
    n = len(y)
    rows = [[float(K[i][j] + lam * (i == j)) for j in range(n)] + [float(y[i])] for i in range(n)]
    for k in range(n):
        for i in range(k + 1, n):
            factor = rows[i][k] / rows[k][k]
            rows[i] = [a - factor * b for a, b in zip(rows[i], rows[k], strict=True)]
    alpha = []
    for k in reversed(range(n)):
        alpha.insert(0, (rows[k][n] - dot(rows[k][k + 1 : n], alpha)) / rows[k][k])
    return alpha


def kernel_ridge_predict(kernel, X_train, alpha, X_new):
    def pair(a, b):
        return kernel(np.array([a]), np.array([b]))[0][0]

    return [dot([pair(old, new) for old in X_train], alpha) for new in X_new]
