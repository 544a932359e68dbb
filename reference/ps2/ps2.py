### BEGIN SOLUTION
# `linlab build` writes this file from problem_set.py and solutions.py.
### END SOLUTION
"""Your answers to the problem set.

Put your student id in STUDENT below. The questions are on your own sheet, which the notebook shows
and `linlab problems` prints. Each function here is one part of that sheet. Replace its `raise` line
with `return` and your answer.

- A number: `return 3/4`, `return 0.75` and `return 75%` are the same answer.
- A vector or a matrix: `return [1, -1/2]` or `return [[1, 2], [3, 4]]`.
- A formula: write it in the function's own arguments, as in `return A.T @ (u - v) / n`. `@` is the
  matrix product, `*` multiplies entry by entry, and `**` is a power. A vector is a one-dimensional
  array, but a formula that is right for column vectors also passes. You may use NumPy, `sum`, `abs`
  and your earlier steps.

A formula is right if it has the same value as ours on random inputs, so every equivalent form
passes. A formula that only restates the question, or that differentiates numerically, gets no
points. If one part of a calculation is wrong, the later parts may follow from your answer.
"""

import numpy as np
from numpy import diag, exp, eye, log, log2, maximum, minimum, outer, pi, sign, sqrt, trace
from numpy.linalg import det, inv, norm, solve


def sigmoid(z):
    return 1 / (1 + exp(-z))


STUDENT = ""


# 1(a)
def linear_rule(A, b):
    ### BEGIN SOLUTION
    return A.T @ b
    ### END SOLUTION


# 1(b)
def matrix_rule(A, B):
    ### BEGIN SOLUTION
    return B @ A.T
    ### END SOLUTION


# 1(c)
def quadratic_rule(A, theta):
    ### BEGIN SOLUTION
    return (A + A.T) @ theta
    ### END SOLUTION


# 2(a)
def expansion_matrix(X):
    ### BEGIN SOLUTION
    return X.T @ X
    ### END SOLUTION


# 2(b)
def expansion_vector(X, y):
    ### BEGIN SOLUTION
    return X.T @ y
    ### END SOLUTION


# 2(c)
def squares_gradient(X, y, theta):
    ### BEGIN SOLUTION
    return X.T @ X @ theta - X.T @ y
    ### END SOLUTION


# 2(d)
def squares_minimum(X, y):
    ### BEGIN SOLUTION
    return inv(X.T @ X) @ X.T @ y
    ### END SOLUTION


# 3(a): [[?, ?, ?], [?, ?, ?]]
def line_system():
    ### BEGIN SOLUTION
    return [[4, -3, -7], [-3, 11, -7]]
    ### END SOLUTION


# 3(b): [?, ?]
def line_weights():
    ### BEGIN SOLUTION
    return [-2.8, -1.4]
    ### END SOLUTION


# 3(c): [?, ?, ?, ?]
def line_residuals():
    ### BEGIN SOLUTION
    return [0.6, -1.6, 0.8, 0.2]
    ### END SOLUTION


# 4(a)
def projection_matrix(X):
    ### BEGIN SOLUTION
    return X @ inv(X.T @ X) @ X.T
    ### END SOLUTION


# 4(b)
def projection_square(t):
    ### BEGIN SOLUTION
    return 2 * t - t**2
    ### END SOLUTION


# 4(c)
def projection_error(p, q):
    ### BEGIN SOLUTION
    return p - q
    ### END SOLUTION


# 5(a)
def penalised_gradient(X, y, theta, lam):
    ### BEGIN SOLUTION
    return X.T @ (X @ theta - y) + lam * theta
    ### END SOLUTION


# 5(b)
def penalised_minimum(X, y, lam, d):
    ### BEGIN SOLUTION
    return inv(X.T @ X + lam * eye(d)) @ X.T @ y
    ### END SOLUTION


# 5(c)
def penalised_shrinkage(c, lam):
    ### BEGIN SOLUTION
    return c / (c + lam)
    ### END SOLUTION


# 6(a): [?, ?]
def collinear_line():
    ### BEGIN SOLUTION
    return [-3, 5/9]
    ### END SOLUTION


# 6(b): [?, ?]
def collinear_ridge():
    ### BEGIN SOLUTION
    return [1/19, -3/19]
    ### END SOLUTION


# 7(a)
def noise_log_likelihood(S, n, sigma):
    ### BEGIN SOLUTION
    return -n / 2 * log(2 * pi * sigma**2) - S / (2 * sigma**2)
    ### END SOLUTION


# 7(b)
def noise_gradient(X, y, theta, sigma):
    ### BEGIN SOLUTION
    return X.T @ (y - X @ theta) / sigma**2
    ### END SOLUTION


# 7(c)
def noise_deviation(S, n):
    ### BEGIN SOLUTION
    return sqrt(S / n)
    ### END SOLUTION


# 8(a): [?, ?, ?, ?]
def likelihood_noise():
    ### BEGIN SOLUTION
    return [2, 1, -4, -2]
    ### END SOLUTION


# 8(b): ?
def likelihood_value():
    ### BEGIN SOLUTION
    return -10.040
    ### END SOLUTION


# 8(c): ?
def likelihood_variance():
    ### BEGIN SOLUTION
    return 6.25
    ### END SOLUTION


# 9(a)
def push_through(G, R):
    ### BEGIN SOLUTION
    return G + R
    ### END SOLUTION


# 9(b)
def dual_coefficients(K, y, lam, n):
    ### BEGIN SOLUTION
    return inv(K + lam * eye(n)) @ y
    ### END SOLUTION


# 9(c)
def dual_predictions(K, y, lam, n):
    ### BEGIN SOLUTION
    return K @ inv(K + lam * eye(n)) @ y
    ### END SOLUTION


# 10(a)
def quadratic_scales(c):
    ### BEGIN SOLUTION
    return [c, sqrt(2 * c), sqrt(2)]
    ### END SOLUTION


# 10(b)
def radial_distance(gamma, r):
    ### BEGIN SOLUTION
    return 2 - 2 * exp(-gamma * r**2)
    ### END SOLUTION


# 11(a): [[?, ?], [?, ?]]
def kernel_entries():
    ### BEGIN SOLUTION
    return [[25, 1], [1, 1]]
    ### END SOLUTION


# 11(b): [?, ?]
def kernel_alpha():
    ### BEGIN SOLUTION
    return [-0.1875, -0.5625]
    ### END SOLUTION


# 11(c): ?
def kernel_prediction():
    ### BEGIN SOLUTION
    return -0.75
    ### END SOLUTION
