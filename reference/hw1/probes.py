"""Inputs on which hw1's mistakes can be told apart. Students get this file."""

import numpy as np

from autograder.course.probes import Array, Probes


def curved(theta: Array) -> float:
    return float(np.sin(theta[0]) * theta[1] ** 3)


X = np.array([[0.8, -1.1], [1.7, 0.3], [-0.6, 0.9], [0.2, 1.4], [-1.2, -0.7]])
Y = np.array([1.3, -0.4, 2.1, 0.6, -1.7])
THETA = np.array([0.73, -0.41])
NEW = np.array([[0.4, 2.3], [-1.9, 0.5], [1.1, -0.2]])
PROBLEMS = [(X, Y, THETA), (X[:2], Y[:2], THETA), (X, Y, np.array([2, -1]))]

PROBES: Probes = {
    "add_intercept": [(X,)],
    "standardize": [
        (X, NEW),
        (np.array([[1.0, 4.0], [3.0, 4.0]]), NEW),
        (np.array([[1.0, 0.1], [3.0, 0.1], [8.0, 0.1]]), NEW),
        (X * 1e-20, NEW * 1e-20),
    ],
    "predict": [(X, theta) for X, _, theta in PROBLEMS] + [(X[:1], THETA)],
    "squared_loss": [(Y, X @ THETA)],
    "mse_objective": PROBLEMS,
    "mse_gradient": PROBLEMS,
    "numerical_gradient": [(curved, THETA, 0.3), (curved, np.array([2, -1]), 0.3)],
}
