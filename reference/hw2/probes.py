"""Inputs on which hw2's mistakes can be told apart. Students get this file."""

from collections.abc import Callable

import numpy as np

from autograder.course.probes import Array, Probes


def wells(theta: Array) -> float:
    return float(np.sum(np.cos(2 * theta) + 0.3 * theta))


def slope(theta: Array) -> Array:
    return -2 * np.sin(2 * np.asarray(theta)) + 0.3


def without(*holes: float) -> Callable[[Array], bool]:
    return lambda point: all(abs(point[0] - hole) > 1e-6 for hole in holes)


X = np.array([[0.8, -1.1], [1.7, 0.3], [-0.6, 0.9], [0.2, 1.4], [-1.2, -0.7]])
Y = np.array([1.3, -0.4, 2.1, 0.6, -1.7])
THETA = np.array([0.73, -0.41])
WHOLE = np.array([2, -1])
ORDER = np.array([3, 0, 4, 1, 2])
BATCHES = [np.array([3, 0, 4]), np.array([1, 2])]

PROBES: Probes = {
    "batch_gradient_descent": [(slope, THETA, 0.13, 3), (slope, WHOLE, 0.13, 3)],
    "sgd_epoch": [(X, Y, theta, 0.13, ORDER) for theta in (THETA, WHOLE)],
    "minibatch_epoch": [(X, Y, theta, 0.13, BATCHES) for theta in (THETA, WHOLE)],
    "combine_gradients": [(X, np.array([3, 1, 7, 2, 4])), (X[:2], np.array([3, 4]))],
    "segment_in_set": [
        (without(*holes), np.array([1.0]), np.array([4.0]), 4)
        for holes in [(), (1,), (2,), (3,), (4,), (2.5,), (1, 2, 3, 4)]
    ],
    "convexity_gap": [(wells, THETA, X[1], 0.3), (wells, X[0], -X[0], 0.3)],
    "max_stable_learning_rate": [(X,)],
    "best_of_restarts": [(wells, slope, np.array([[1.5], [-0.3], [0.2], [2.9]]), 0.13, 6)],
}
