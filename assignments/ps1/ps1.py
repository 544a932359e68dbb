# linlab ps1, version 5f5d6e20. Keep this line: it says what you worked from.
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
    # YOUR CODE HERE
    raise NotImplementedError()


# 1(b): ?
def parabola_objective():
    # YOUR CODE HERE
    raise NotImplementedError()


# 2(a)
def one_point_slope(theta_0, theta_1, x, y):
    # YOUR CODE HERE
    raise NotImplementedError()


# 2(b)
def one_point_minimum(x, y):
    # YOUR CODE HERE
    raise NotImplementedError()


# 2(c)
def one_point_factor(eta, x):
    # YOUR CODE HERE
    raise NotImplementedError()


# 3(a)
def example_gradient(x_i, y_i, theta):
    # YOUR CODE HERE
    raise NotImplementedError()


# 3(b)
def objective_gradient(X, y, theta, n):
    # YOUR CODE HERE
    raise NotImplementedError()


# 3(c)
def objective_hessian(X, n):
    # YOUR CODE HERE
    raise NotImplementedError()


# 3(d)
def stochastic_matrix(x_i, eta, d):
    # YOUR CODE HERE
    raise NotImplementedError()


# 4(a): [?, ?, ?, ?]
def batch_residuals():
    # YOUR CODE HERE
    raise NotImplementedError()


# 4(b): [?, ?]
def batch_slope():
    # YOUR CODE HERE
    raise NotImplementedError()


# 4(c): [?, ?]
def batch_theta():
    # YOUR CODE HERE
    raise NotImplementedError()


# 5(a): [?, ?, ?]
def sgd_first_theta():
    # YOUR CODE HERE
    raise NotImplementedError()


# 5(b): ?
def sgd_second_residual():
    # YOUR CODE HERE
    raise NotImplementedError()


# 5(c): [?, ?, ?]
def sgd_second_theta():
    # YOUR CODE HERE
    raise NotImplementedError()


# 6(a): [?, ?]
def mini_first_theta():
    # YOUR CODE HERE
    raise NotImplementedError()


# 6(b): [?, ?]
def mini_second_theta():
    # YOUR CODE HERE
    raise NotImplementedError()


# 7(a)
def two_shards(g_1, g_2, n_1, n_2):
    # YOUR CODE HERE
    raise NotImplementedError()


# 7(b)
def many_shards(G, m):
    # YOUR CODE HERE
    raise NotImplementedError()


# 8(a)
def square_gap(t):
    # YOUR CODE HERE
    raise NotImplementedError()


# 8(b)
def objective_gap(t, X, n):
    # YOUR CODE HERE
    raise NotImplementedError()


# 8(c)
def disc_segment(t, r, s):
    # YOUR CODE HERE
    raise NotImplementedError()


# 9(a): [?, ?, ?]
def cubic_values():
    # YOUR CODE HERE
    raise NotImplementedError()


# 9(b): ?
def cubic_gap():
    # YOUR CODE HERE
    raise NotImplementedError()


# 9(c): ?
def cubic_convex_from():
    # YOUR CODE HERE
    raise NotImplementedError()


# 10(a)
def descent_iterate(u_0, eta, c, k):
    # YOUR CODE HERE
    raise NotImplementedError()


# 10(b)
def descent_limit(c):
    # YOUR CODE HERE
    raise NotImplementedError()


# 10(c)
def descent_best_rate(c_1, c_2):
    # YOUR CODE HERE
    raise NotImplementedError()


# 11(a): [[?, ?], [?, ?]]
def bowl_hessian():
    # YOUR CODE HERE
    raise NotImplementedError()


# 11(b): [?, ?]
def bowl_eigenvalues():
    # YOUR CODE HERE
    raise NotImplementedError()


# 11(c): ?
def bowl_limit():
    # YOUR CODE HERE
    raise NotImplementedError()
