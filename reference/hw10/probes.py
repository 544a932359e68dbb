"""Inputs on which hw10's mistakes can be told apart. Students get this file."""

import numpy as np

from autograder.course.probes import Probes

X = np.array([[0.8, -1.1, 0.4, 1.3], [1.7, 0.3, -0.9, 0.6], [-0.6, 0.9, 1.2, -0.2]])
Y = np.array([1, 0, 0])
W = np.array([0.73, -0.41, 0.2, -0.6])
V = np.array([[0.3, -0.7], [0.9, 0.2], [-0.5, 0.4], [0.1, 0.8]])
B1, W2 = np.array([0.2, -0.35]), np.array([1.3, -0.8])

PROBES: Probes = {
    "cross_features": [(X,)],
    "fm_score": [(X, 0.3, W, V)],
    "fm_gradients": [(X, Y, w0, W, V) for w0 in (0.3, 900.0)],
    "network_score": [(X, V, B1, W2, 0.3)],
    "network_gradients": [(X, Y, V, B1, W2, b2) for b2 in (0.3, 900.0)],
}
