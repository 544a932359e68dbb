"""Inputs on which hw7's mistakes can be told apart. Students get this file."""

import numpy as np

from autograder.course.probes import Array, Probes

X = np.array([[0.8, -1.1], [1.7, 0.3], [-0.6, 0.9], [0.2, 1.4], [-1.2, -0.7]])
Y = np.array([1, 2, 0, 0, 2])
W = np.array([[0.7, -0.4, 0.2], [-0.3, 0.9, 0.5]])
SCORES = [
    (W,),
    (W[0],),
    (np.array([[900.0, 899.0], [890.0, 893.0]]),),
    (np.array([[900.0, 899.0], [-900.0, -902.0]]),),
    (np.array([[900.0, -900.0]]),),
    (np.array([[-900.0, -902.0]]),),
]
PROBLEMS = [(X, Y, W), (X, Y, 700 * W)]


def centre_of_the_class(X: Array, labels: Array) -> Array:
    return np.asarray(X).T @ np.asarray(labels, dtype=float) / 3


PROBES: Probes = {
    "one_hot": [(Y, 3), (np.array([1, 0]), 4), (np.array([3, 1, 3]), 4)],
    "softmax": SCORES,
    "log_softmax": SCORES,
    "softmax_loss": [
        *PROBLEMS,
        (np.ones((1, 1)), np.array([1]), np.array([[900.0, 899.0]])),
        (np.ones((1, 1)), np.array([1]), np.array([[0.0, -900.0]])),
        (np.array([[1.0], [-1.0]]), np.array([1, 0]), np.array([[500.0, 499.0]])),
    ],
    "softmax_gradient": PROBLEMS,
    "fit_softmax": [(X, Y, 3, 0.3, 4), (X, Y, 4, 0.3, 2)],
    "reduce_parameters": [(W,)],
    "fit_one_vs_all": [(X, Y, 3, centre_of_the_class), (X, Y, 4, centre_of_the_class)],
    "one_vs_all_proba": [(X, W), (X, 700 * W)],
    "predict_class": [
        (X, W),
        (np.array([[1.0, 3.0, 3.0], [2.0, 2.0, 0.0]]), np.eye(3)),
        (np.array([[45.0, 60.0, 50.0], [1.0, 70.0, 80.0]]), np.eye(3)),
    ],
}
