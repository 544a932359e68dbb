# linlab ps5, version 1322737d. Keep this line: it says what you worked from.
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


# 1(a): ?
def confidence_score():
    # YOUR CODE HERE
    raise NotImplementedError()


# 1(b): [?, ?]
def confidence_probabilities():
    # YOUR CODE HERE
    raise NotImplementedError()


# 1(c): ?
def confidence_factor():
    # YOUR CODE HERE
    raise NotImplementedError()


# 2(a)
def scaling_slope(m, c):
    # YOUR CODE HERE
    raise NotImplementedError()


# 2(b)
def scaled_probability(p, c):
    # YOUR CODE HERE
    raise NotImplementedError()


# 2(c)
def uncertain_width(q, c, w):
    # YOUR CODE HERE
    raise NotImplementedError()


# 3(a)
def ascent_gradient(X, y, w, lam):
    # YOUR CODE HERE
    raise NotImplementedError()


# 3(b)
def ascent_decay(eta, lam):
    # YOUR CODE HERE
    raise NotImplementedError()


# 3(c)
def descent_update(theta, x, t, eta, lam):
    # YOUR CODE HERE
    raise NotImplementedError()


# 3(d)
def equivalent_penalty(lam, n):
    # YOUR CODE HERE
    raise NotImplementedError()


# 4(a)
def l1_slope(u, v, t):
    # YOUR CODE HERE
    raise NotImplementedError()


# 4(b)
def l1_minimum(v, t):
    # YOUR CODE HERE
    raise NotImplementedError()


# 4(c)
def l2_minimum(v, t):
    # YOUR CODE HERE
    raise NotImplementedError()


# 5(a): [?, ?, ?, ?]
def plain_step():
    # YOUR CODE HERE
    raise NotImplementedError()


# 5(b): [?, ?, ?, ?]
def l2_step():
    # YOUR CODE HERE
    raise NotImplementedError()


# 5(c): [?, ?, ?, ?]
def l1_step():
    # YOUR CODE HERE
    raise NotImplementedError()


# 6(a): [?, ?, ?, ?]
def fold_errors():
    # YOUR CODE HERE
    raise NotImplementedError()


# 6(b): [?, ?, ?, ?]
def fold_overfitted():
    # YOUR CODE HERE
    raise NotImplementedError()


# 7(a): [?, ?, ?]
def field_indices():
    # YOUR CODE HERE
    raise NotImplementedError()


# 7(b): ?
def field_dimension():
    # YOUR CODE HERE
    raise NotImplementedError()


# 7(c): ?
def field_crosses():
    # YOUR CODE HERE
    raise NotImplementedError()


# 8(a): ?
def sparse_probability():
    # YOUR CODE HERE
    raise NotImplementedError()


# 8(b): [?, ?]
def sparse_new_weights():
    # YOUR CODE HERE
    raise NotImplementedError()


# 9(a)
def sampled_probability(q, r):
    # YOUR CODE HERE
    raise NotImplementedError()


# 9(b)
def recalibrated_probability(p, r):
    # YOUR CODE HERE
    raise NotImplementedError()


# 9(c)
def intercept_shift(r):
    # YOUR CODE HERE
    raise NotImplementedError()


# 10(a): [?, ?]
def log_validation_rows():
    # YOUR CODE HERE
    raise NotImplementedError()


# 10(b): ?
def log_sample_size():
    # YOUR CODE HERE
    raise NotImplementedError()


# 10(c): ?
def log_true_probability():
    # YOUR CODE HERE
    raise NotImplementedError()


# 11(a)
def pair_sum(S, Q):
    # YOUR CODE HERE
    raise NotImplementedError()


# 11(b)
def interaction_sum(u, R):
    # YOUR CODE HERE
    raise NotImplementedError()


# 11(c)
def latent_gradient(x_i, v_i, u):
    # YOUR CODE HERE
    raise NotImplementedError()


# 12(a): [?, ?, ?]
def machine_pairs():
    # YOUR CODE HERE
    raise NotImplementedError()


# 12(b): ?
def machine_total():
    # YOUR CODE HERE
    raise NotImplementedError()


# 12(c): [?, ?]
def machine_gradient():
    # YOUR CODE HERE
    raise NotImplementedError()
