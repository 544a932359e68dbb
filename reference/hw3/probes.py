"""Inputs on which hw3's mistakes can be told apart. Students get this file."""

import numpy as np

from autograder.course.probes import Probes

X = np.array([[0.8, -1.1], [1.7, 0.3], [-0.6, 0.9], [0.2, 1.4], [-1.2, -0.7]])
Y = np.array([1.3, -0.4, 2.1, 0.6, -1.7])
THETA = np.array([0.73, -0.41])
COMBINED = np.column_stack([X, X @ [0.3, 0.9]])

PROBES: Probes = {
    "normal_equation": [(X, Y), (X[:2], Y[:2]), (X / 1e5, Y)],
    "hat_matrix": [(X,)],
    "has_collinear_columns": [
        (X,),
        (X / 1e4,),
        (np.column_stack([X, 2 * X[:, 0]]),),
        (COMBINED,),
        (COMBINED * 1e4,),
        (X.T,),
    ],
    "ridge_objective": [(X, Y, THETA, 1.7)],
    "ridge_gradient": [(X, Y, THETA, 1.7)],
    "ridge_solution": [(X, Y, 1.7)],
    "gaussian_log_likelihood": [
        (X, Y, THETA, 1.7),
        (np.tile(X, (400, 1)), np.tile(Y, 400), THETA, 1.7),
        (X, 100 * Y, THETA, 1.7),
    ],
    "gaussian_mle": [(X, Y)],
}
