# linlab ps1, version 97e4b91f. Keep this line: it says what you worked from.
"""Your answers to the problem set.

Put your student id in STUDENT below. The questions are on your own sheet, which the notebook shows
and `linlab problems` prints. Each function here is one part of that sheet. Replace its `raise` line
with `return` and your answer.

- A number: `return 3/4`, `return 0.75` and `return 75%` are the same answer.
- A vector or a matrix: `return [1, -1/2]` or `return [[1, 2], [3, 4]]`.
- A formula: write it in the function's own arguments, as in `return A.T @ (u - v) / n`. `@` is the
  matrix product, `*` multiplies entry by entry, and `**` is a power. A vector is a one-dimensional
  array. You may use the names that are imported below, `sum`, `abs` and your earlier steps.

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
def example_gradient(x_i, y_i, theta):
    # YOUR CODE HERE
    raise NotImplementedError()


# 1(b)
def objective_gradient(X, y, theta, n):
    # YOUR CODE HERE
    raise NotImplementedError()


# 2(a): [?, ?, ?, ?]
def batch_residuals():
    # YOUR CODE HERE
    raise NotImplementedError()


# 2(b): [?, ?]
def batch_slope():
    # YOUR CODE HERE
    raise NotImplementedError()


# 2(c): [?, ?]
def batch_theta():
    # YOUR CODE HERE
    raise NotImplementedError()
