"""Inputs on which hw4's mistakes can be told apart. Students get this file."""

import numpy as np

from autograder.course.probes import Array, Probes


def wavy(A: Array, B: Array) -> Array:
    return np.inner(np.cos(A), np.cos(B)) + np.inner(A, B)


A = np.array([[0.83, -1.1], [1.7, 0.37], [-0.6, 0.9]])
B = np.array([[0.2, 1.43], [-1.21, -0.7], [0.5, 0.3], [0.9, -0.4]])
Y = np.array([1.3, -0.4, 2.1])

PROBES: Probes = {
    "polynomial_features": [(A, 3)],
    "ridge_dual_solution": [(A, Y, 1.7)],
    "polynomial_kernel": [(A, B, 3, 0.7)],
    "rbf_kernel": [(A, B, 0.3)],
    "quadratic_feature_map": [(A,)],
    "kernel_ridge_fit": [(np.minimum.outer(Y + 1, Y + 1), Y, 1.7)],
    "kernel_ridge_predict": [(wavy, A, Y, B), (wavy, A, Y, B[:3])],
}
