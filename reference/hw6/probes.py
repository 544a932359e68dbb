"""Inputs on which hw6's mistakes can be told apart. Students get this file."""

import numpy as np

from autograder.course.probes import Probes

PAIRS = [
    (np.array([0.15, 0.3, 0.55]), np.array([0.6, 0.35, 0.05])),
    (np.array([0.4, 0.0, 0.6]), np.array([0.7, 0.0, 0.3])),
    (np.array([0.4, 0.6]), np.array([1e-200, 1.0])),
]
Z = [(np.array([-1.3, 0.4, 2.2]),), (np.array([-900.0, 900.0]),), (0.7,)]
X = np.array([[0.8, -1.1], [1.7, 0.3], [-0.6, 0.9], [0.2, 1.4], [-1.2, -0.7]])
Y = np.array([1, 0, 0, 1, 1])
THETA = np.array([0.7, -0.4])
PROBLEMS = [(X, Y, THETA), (X, Y, 800 * THETA)]
LINE = np.array([[2.0], [-1.0], [0.25]])

PROBES: Probes = {
    "entropy": [(p,) for p, _ in PAIRS],
    "cross_entropy": PAIRS,
    "kl_divergence": PAIRS,
    "gaussian_kl": [(0.3, 1.7, -1.1, 2.9)],
    "sigmoid": Z,
    "sigmoid_derivative": Z,
    "predict_proba": [(X, THETA), (X, 800 * THETA)],
    "logistic_loss": PROBLEMS,
    "logistic_gradient": PROBLEMS,
    "fit_logistic": [(X, Y, 0.3, 4), (X, Y, 0.3, 0)],
    "separates": [
        (LINE, np.array([1, 0, 1]), np.array([4.0])),
        (LINE, np.array([1, 0, 1]), np.array([0.1])),
        (LINE, np.array([1, 0, 0]), np.array([4.0])),
        (LINE, np.array([1, 1, 1]), np.array([4.0])),
        (LINE, np.array([0, 1, 0]), np.array([4.0])),
        (np.array([[2.0], [-1.0], [0.0]]), np.array([1, 0, 0]), np.array([4.0])),
        (np.array([[2.0], [-1.0], [0.0]]), np.array([1, 0, 1]), np.array([4.0])),
    ],
}
