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


# 1(a): [?, ?, ?]
def parabola_predictions():
    ### BEGIN SOLUTION
    return [2, 5, 14]
    ### END SOLUTION


# 1(b): ?
def parabola_objective():
    ### BEGIN SOLUTION
    return 157/3
    ### END SOLUTION


# 2(a)
def one_point_slope(theta_0, theta_1, x, y):
    ### BEGIN SOLUTION
    return -(y - theta_0 - theta_1 * x) * x
    ### END SOLUTION


# 2(b)
def one_point_minimum(x, y):
    ### BEGIN SOLUTION
    return y * np.array([1, x]) / (1 + x**2)
    ### END SOLUTION


# 2(c)
def one_point_factor(eta, x):
    ### BEGIN SOLUTION
    return 1 - eta * (1 + x**2)
    ### END SOLUTION


# 3(a)
def example_gradient(x_i, y_i, theta):
    ### BEGIN SOLUTION
    return (theta @ x_i - y_i) * x_i
    ### END SOLUTION


# 3(b)
def objective_gradient(X, y, theta, n):
    ### BEGIN SOLUTION
    return X.T @ (X @ theta - y) / n
    ### END SOLUTION


# 3(c)
def objective_hessian(X, n):
    ### BEGIN SOLUTION
    return X.T @ X / n
    ### END SOLUTION


# 3(d)
def stochastic_matrix(x_i, eta, d):
    ### BEGIN SOLUTION
    return eye(d) - eta * outer(x_i, x_i)
    ### END SOLUTION


# 4(a): [?, ?, ?, ?]
def batch_residuals():
    ### BEGIN SOLUTION
    return [-7, -1, -1, 9]
    ### END SOLUTION


# 4(b): [?, ?]
def batch_slope():
    ### BEGIN SOLUTION
    return [0, -15]
    ### END SOLUTION


# 4(c): [?, ?]
def batch_theta():
    ### BEGIN SOLUTION
    return [1, -0.5]
    ### END SOLUTION


# 5(a): [?, ?, ?]
def sgd_first_theta():
    ### BEGIN SOLUTION
    return [2.6, -1.2, 0.6]
    ### END SOLUTION


# 5(b): ?
def sgd_second_residual():
    ### BEGIN SOLUTION
    return -2.8
    ### END SOLUTION


# 5(c): [?, ?, ?]
def sgd_second_theta():
    ### BEGIN SOLUTION
    return [2.04, -2.88, -1.08]
    ### END SOLUTION


# 6(a): [?, ?]
def mini_first_theta():
    ### BEGIN SOLUTION
    return [0.5, 0.5]
    ### END SOLUTION


# 6(b): [?, ?]
def mini_second_theta():
    ### BEGIN SOLUTION
    return [2.625, -0.75]
    ### END SOLUTION


# 7(a)
def two_shards(g_1, g_2, n_1, n_2):
    ### BEGIN SOLUTION
    return (n_1 * g_1 + n_2 * g_2) / (n_1 + n_2)
    ### END SOLUTION


# 7(b)
def many_shards(G, m):
    ### BEGIN SOLUTION
    return G.T @ m / sum(m)
    ### END SOLUTION


# 8(a)
def square_gap(t):
    ### BEGIN SOLUTION
    return t * (1 - t)
    ### END SOLUTION


# 8(b)
def objective_gap(t, X, n):
    ### BEGIN SOLUTION
    return t * (1 - t) * X.T @ X / (2 * n)
    ### END SOLUTION


# 8(c)
def disc_segment(t, r, s):
    ### BEGIN SOLUTION
    return r**2 - t * (1 - t) * s**2
    ### END SOLUTION


# 9(a): [?, ?, ?]
def cubic_values():
    ### BEGIN SOLUTION
    return [-1, 13, 44]
    ### END SOLUTION


# 9(b): ?
def cubic_gap():
    ### BEGIN SOLUTION
    return 16
    ### END SOLUTION


# 9(c): ?
def cubic_convex_from():
    ### BEGIN SOLUTION
    return -2
    ### END SOLUTION


# 10(a)
def descent_iterate(u_0, eta, c, k):
    ### BEGIN SOLUTION
    return (1 - eta * c)**k * u_0
    ### END SOLUTION


# 10(b)
def descent_limit(c):
    ### BEGIN SOLUTION
    return 2 / c
    ### END SOLUTION


# 10(c)
def descent_best_rate(c_1, c_2):
    ### BEGIN SOLUTION
    return 2 / (c_1 + c_2)
    ### END SOLUTION


# 11(a): [[?, ?], [?, ?]]
def bowl_hessian():
    ### BEGIN SOLUTION
    return [[18, -4], [-4, 12]]
    ### END SOLUTION


# 11(b): [?, ?]
def bowl_eigenvalues():
    ### BEGIN SOLUTION
    return [10, 20]
    ### END SOLUTION


# 11(c): ?
def bowl_limit():
    ### BEGIN SOLUTION
    return 0.1
    ### END SOLUTION
