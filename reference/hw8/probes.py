"""Inputs on which hw8's mistakes can be told apart. Students get this file."""

import numpy as np

from autograder.course.probes import Array, Probes


def shrunken(X: Array, y: Array, lam: float) -> Array:
    return np.mean(X, axis=0) / (1 + lam)


def lambda_and_size(X: Array, y: Array, lam: float) -> Array:
    return np.array([lam, len(X)])


def distance_from_the_mean(X: Array, y: Array, w: Array) -> float:
    return float((w[0] - np.mean(X)) ** 2)


def distance_from_the_size(X: Array, y: Array, w: Array) -> float:
    return float((w[0] - w[1]) ** 2)


X = np.array([[0.8, -1.1], [1.7, 0.3], [-0.6, 0.9], [0.2, 1.4], [-1.2, -0.7]])
Y = np.array([1, -1, -1, 1, 1])
W = np.array([0.73, -0.41])
PENALISED = [(X, Y, W, 1.7), (X, Y, 800 * W, 1e-6)]
COLUMN = np.array([[1.0], [1.0], [1.0], [5.0], [9.0]])
FOLDS = [np.array([0, 1, 2]), np.array([3])]

PROBES: Probes = {
    "log_likelihood": [(X, Y, W), (X, Y, 800 * W)],
    "l2_objective": PENALISED,
    "l2_gradient": PENALISED,
    "fit_l2": [(X, Y, 1.7, 0.07, 1e-9, 4), (X, Y, 1.7, 0.03, 0.2, 40)],
    "soft_threshold": [(np.array([1.93, -0.21, 0.37, -2.57]), 0.6), (np.array([3, -2]), 0.6)],
    "fit_l1": [(X, Y, 0.3, 0.07, 4)],
    "coefficient_path": [(shrunken, X, Y, np.array([1.7, 0.1, 0.6]))],
    "uncertain_fraction": [
        (np.linspace(-3, 4, 97)[:, None], np.ones(1), 0.23),
        (np.zeros((2, 1)), np.ones(1), 0.0),
    ],
    "overfit_models": [
        (np.array([0.4, 0.1, 0.3, 0.05, 0.5, 0.2]), np.array([0.45, 0.2, 0.55, 0.3, 0.6, 0.15])),
        (np.array([0.4, 0.1, 0.3]), np.array([0.45, 0.2, 0.55])),
        (np.array([0.25, 0.25, 0.125]), np.array([0.5, 0.375, 0.375])),
    ],
    "select_lambda": [
        (lambda_and_size, error, COLUMN, Y, lams, FOLDS)
        for error in (distance_from_the_mean, distance_from_the_size)
        for lams in (np.arange(0.0, 8.0, 0.5), np.array([2.5, 3.5, 7.0]))
    ],
}
