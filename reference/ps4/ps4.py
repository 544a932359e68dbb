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


# 1(a): [?, ?]
def outcome_entropies():
    ### BEGIN SOLUTION
    return [0.824, 1.189]
    ### END SOLUTION


# 1(b): ?
def outcome_divergence():
    ### BEGIN SOLUTION
    return 0.365
    ### END SOLUTION


# 1(c): ?
def outcome_reverse_divergence():
    ### BEGIN SOLUTION
    return 0.575
    ### END SOLUTION


# 2(a)
def divergence_identity(H_p, H_pq):
    ### BEGIN SOLUTION
    return H_pq - H_p
    ### END SOLUTION


# 2(b)
def uniform_divergence(H_p, K):
    ### BEGIN SOLUTION
    return log(K) - H_p
    ### END SOLUTION


# 2(c)
def density_cross_entropy(mu, v, m, w):
    ### BEGIN SOLUTION
    return log(2 * pi * w) / 2 + (v + (mu - m)**2) / (2 * w)
    ### END SOLUTION


# 3(a): [?, ?, ?]
def table_losses():
    ### BEGIN SOLUTION
    return [2.996, 1.609, 1.204]
    ### END SOLUTION


# 3(b): ?
def table_mean_loss():
    ### BEGIN SOLUTION
    return 1.936
    ### END SOLUTION


# 3(c): [?, ?]
def table_binary_losses():
    ### BEGIN SOLUTION
    return [2.996, 0.916]
    ### END SOLUTION


# 4(a)
def sigmoid_mirror(s):
    ### BEGIN SOLUTION
    return 1 - s
    ### END SOLUTION


# 4(b)
def sigmoid_slope(s):
    ### BEGIN SOLUTION
    return s * (1 - s)
    ### END SOLUTION


# 4(c)
def sigmoid_inverse(s):
    ### BEGIN SOLUTION
    return log(s / (1 - s))
    ### END SOLUTION


# 5(a)
def loss_by_probability(y_i, p_i):
    ### BEGIN SOLUTION
    return -y_i / p_i + (1 - y_i) / (1 - p_i)
    ### END SOLUTION


# 5(b)
def loss_by_score(y_i, p_i):
    ### BEGIN SOLUTION
    return p_i - y_i
    ### END SOLUTION


# 5(c)
def mean_loss_gradient(X, y, theta, n):
    ### BEGIN SOLUTION
    return X.T @ (sigmoid(X @ theta) - y) / n
    ### END SOLUTION


# 5(d)
def example_hessian(x_i, p_i):
    ### BEGIN SOLUTION
    return p_i * (1 - p_i) * outer(x_i, x_i)
    ### END SOLUTION


# 6(a): ?
def step_probability():
    ### BEGIN SOLUTION
    return 0.985
    ### END SOLUTION


# 6(b): [?, ?, ?]
def step_weights():
    ### BEGIN SOLUTION
    return [0.406, 0.712, -0.818]
    ### END SOLUTION


# 6(c): ?
def step_score_threshold():
    ### BEGIN SOLUTION
    return -2.197
    ### END SOLUTION


# 7(a): [?, ?, ?, ?, ?, ?]
def separation_scores():
    ### BEGIN SOLUTION
    return [23, 11, 28, -9, -1, -14]
    ### END SOLUTION


# 7(b): [?, ?]
def separation_interval():
    ### BEGIN SOLUTION
    return [-11, 1]
    ### END SOLUTION


# 8(a)
def true_class_gradient(p_j, x):
    ### BEGIN SOLUTION
    return (1 - p_j) * x
    ### END SOLUTION


# 8(b)
def other_class_gradient(p_j, p_k, x):
    ### BEGIN SOLUTION
    return -p_k * x
    ### END SOLUTION


# 8(c)
def all_classes_gradient(X, P, Y, n):
    ### BEGIN SOLUTION
    return X.T @ (P - Y) / n
    ### END SOLUTION


# 9(a)
def reduced_weights(w_k, w_last):
    ### BEGIN SOLUTION
    return w_k - w_last
    ### END SOLUTION


# 9(b)
def reference_probability(u):
    ### BEGIN SOLUTION
    return 1 / (1 + sum(exp(u)))
    ### END SOLUTION


# 9(c)
def two_class_weights(w_0, w_1):
    ### BEGIN SOLUTION
    return w_1 - w_0
    ### END SOLUTION


# 10(a): [?, ?, ?]
def class_scores():
    ### BEGIN SOLUTION
    return [1, -1, 0.2]
    ### END SOLUTION


# 10(b): [?, ?, ?]
def class_softmax():
    ### BEGIN SOLUTION
    return [0.631, 0.085, 0.284]
    ### END SOLUTION


# 10(c): ?
def class_sigmoid_total():
    ### BEGIN SOLUTION
    return 1.550
    ### END SOLUTION


# 10(d): [[?, ?], [?, ?]]
def class_reduced():
    ### BEGIN SOLUTION
    return [[0.4, -1.4], [0, 1.6]]
    ### END SOLUTION
