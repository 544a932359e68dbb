# linlab ps2, version 5e83a3a2. Keep this line: it says what you worked from.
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
    # YOUR CODE HERE
    raise NotImplementedError()


# 1(b)
def matrix_rule(A, B):
    # YOUR CODE HERE
    raise NotImplementedError()


# 1(c)
def quadratic_rule(A, theta):
    # YOUR CODE HERE
    raise NotImplementedError()


# 2(a)
def expansion_matrix(X):
    # YOUR CODE HERE
    raise NotImplementedError()


# 2(b)
def expansion_vector(X, y):
    # YOUR CODE HERE
    raise NotImplementedError()


# 2(c)
def squares_gradient(X, y, theta):
    # YOUR CODE HERE
    raise NotImplementedError()


# 2(d)
def squares_minimum(X, y):
    # YOUR CODE HERE
    raise NotImplementedError()


# 3(a): [[?, ?, ?], [?, ?, ?]]
def line_system():
    # YOUR CODE HERE
    raise NotImplementedError()


# 3(b): [?, ?]
def line_weights():
    # YOUR CODE HERE
    raise NotImplementedError()


# 3(c): [?, ?, ?, ?]
def line_residuals():
    # YOUR CODE HERE
    raise NotImplementedError()


# 4(a)
def projection_matrix(X):
    # YOUR CODE HERE
    raise NotImplementedError()


# 4(b)
def projection_square(t):
    # YOUR CODE HERE
    raise NotImplementedError()


# 4(c)
def projection_error(p, q):
    # YOUR CODE HERE
    raise NotImplementedError()


# 5(a)
def penalised_gradient(X, y, theta, lam):
    # YOUR CODE HERE
    raise NotImplementedError()


# 5(b)
def penalised_minimum(X, y, lam, d):
    # YOUR CODE HERE
    raise NotImplementedError()


# 5(c)
def penalised_shrinkage(c, lam):
    # YOUR CODE HERE
    raise NotImplementedError()


# 6(a): [?, ?]
def collinear_line():
    # YOUR CODE HERE
    raise NotImplementedError()


# 6(b): [?, ?]
def collinear_ridge():
    # YOUR CODE HERE
    raise NotImplementedError()


# 7(a)
def noise_log_likelihood(S, n, sigma):
    # YOUR CODE HERE
    raise NotImplementedError()


# 7(b)
def noise_gradient(X, y, theta, sigma):
    # YOUR CODE HERE
    raise NotImplementedError()


# 7(c)
def noise_deviation(S, n):
    # YOUR CODE HERE
    raise NotImplementedError()


# 8(a): [?, ?, ?, ?]
def likelihood_noise():
    # YOUR CODE HERE
    raise NotImplementedError()


# 8(b): ?
def likelihood_value():
    # YOUR CODE HERE
    raise NotImplementedError()


# 8(c): ?
def likelihood_variance():
    # YOUR CODE HERE
    raise NotImplementedError()


# 9(a)
def push_through(G, R):
    # YOUR CODE HERE
    raise NotImplementedError()


# 9(b)
def dual_coefficients(K, y, lam, n):
    # YOUR CODE HERE
    raise NotImplementedError()


# 9(c)
def dual_predictions(K, y, lam, n):
    # YOUR CODE HERE
    raise NotImplementedError()


# 10(a)
def quadratic_scales(c):
    # YOUR CODE HERE
    raise NotImplementedError()


# 10(b)
def radial_distance(gamma, r):
    # YOUR CODE HERE
    raise NotImplementedError()


# 11(a): [[?, ?], [?, ?]]
def kernel_entries():
    # YOUR CODE HERE
    raise NotImplementedError()


# 11(b): [?, ?]
def kernel_alpha():
    # YOUR CODE HERE
    raise NotImplementedError()


# 11(c): ?
def kernel_prediction():
    # YOUR CODE HERE
    raise NotImplementedError()
