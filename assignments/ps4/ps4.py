# linlab ps4, version 273e33a2. Keep this line: it says what you worked from.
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
    # YOUR CODE HERE
    raise NotImplementedError()


# 1(b): ?
def outcome_divergence():
    # YOUR CODE HERE
    raise NotImplementedError()


# 1(c): ?
def outcome_reverse_divergence():
    # YOUR CODE HERE
    raise NotImplementedError()


# 2(a)
def divergence_identity(H_p, H_pq):
    # YOUR CODE HERE
    raise NotImplementedError()


# 2(b)
def uniform_divergence(H_p, K):
    # YOUR CODE HERE
    raise NotImplementedError()


# 2(c)
def density_cross_entropy(mu, v, m, w):
    # YOUR CODE HERE
    raise NotImplementedError()


# 3(a): [?, ?, ?]
def table_losses():
    # YOUR CODE HERE
    raise NotImplementedError()


# 3(b): ?
def table_mean_loss():
    # YOUR CODE HERE
    raise NotImplementedError()


# 3(c): [?, ?]
def table_binary_losses():
    # YOUR CODE HERE
    raise NotImplementedError()


# 4(a)
def sigmoid_mirror(s):
    # YOUR CODE HERE
    raise NotImplementedError()


# 4(b)
def sigmoid_slope(s):
    # YOUR CODE HERE
    raise NotImplementedError()


# 4(c)
def sigmoid_inverse(s):
    # YOUR CODE HERE
    raise NotImplementedError()


# 5(a)
def loss_by_probability(y_i, p_i):
    # YOUR CODE HERE
    raise NotImplementedError()


# 5(b)
def loss_by_score(y_i, p_i):
    # YOUR CODE HERE
    raise NotImplementedError()


# 5(c)
def mean_loss_gradient(X, y, theta, n):
    # YOUR CODE HERE
    raise NotImplementedError()


# 5(d)
def example_hessian(x_i, p_i):
    # YOUR CODE HERE
    raise NotImplementedError()


# 6(a): ?
def step_probability():
    # YOUR CODE HERE
    raise NotImplementedError()


# 6(b): [?, ?, ?]
def step_weights():
    # YOUR CODE HERE
    raise NotImplementedError()


# 6(c): ?
def step_score_threshold():
    # YOUR CODE HERE
    raise NotImplementedError()


# 7(a): [?, ?, ?, ?, ?, ?]
def separation_scores():
    # YOUR CODE HERE
    raise NotImplementedError()


# 7(b): [?, ?]
def separation_interval():
    # YOUR CODE HERE
    raise NotImplementedError()


# 8(a)
def true_class_gradient(p_j, x):
    # YOUR CODE HERE
    raise NotImplementedError()


# 8(b)
def other_class_gradient(p_j, p_k, x):
    # YOUR CODE HERE
    raise NotImplementedError()


# 8(c)
def all_classes_gradient(X, P, Y, n):
    # YOUR CODE HERE
    raise NotImplementedError()


# 9(a)
def reduced_weights(w_k, w_last):
    # YOUR CODE HERE
    raise NotImplementedError()


# 9(b)
def reference_probability(u):
    # YOUR CODE HERE
    raise NotImplementedError()


# 9(c)
def two_class_weights(w_0, w_1):
    # YOUR CODE HERE
    raise NotImplementedError()


# 10(a): [?, ?, ?]
def class_scores():
    # YOUR CODE HERE
    raise NotImplementedError()


# 10(b): [?, ?, ?]
def class_softmax():
    # YOUR CODE HERE
    raise NotImplementedError()


# 10(c): ?
def class_sigmoid_total():
    # YOUR CODE HERE
    raise NotImplementedError()


# 10(d): [[?, ?], [?, ?]]
def class_reduced():
    # YOUR CODE HERE
    raise NotImplementedError()
