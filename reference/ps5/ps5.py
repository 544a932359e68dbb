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


# 1(a): ?
def confidence_score():
    ### BEGIN SOLUTION
    return 1.9
    ### END SOLUTION


# 1(b): [?, ?]
def confidence_probabilities():
    ### BEGIN SOLUTION
    return [0.870, 0.978]
    ### END SOLUTION


# 1(c): ?
def confidence_factor():
    ### BEGIN SOLUTION
    return 2.048
    ### END SOLUTION


# 2(a)
def scaling_slope(m, c):
    ### BEGIN SOLUTION
    return m * (1 - sigmoid(c * m))
    ### END SOLUTION


# 2(b)
def scaled_probability(p, c):
    ### BEGIN SOLUTION
    return p**c / (p**c + (1 - p)**c)
    ### END SOLUTION


# 2(c)
def uncertain_width(q, c, w):
    ### BEGIN SOLUTION
    return 2 * log(q / (1 - q)) / (c * norm(w))
    ### END SOLUTION


# 3(a)
def ascent_gradient(X, y, w, lam):
    ### BEGIN SOLUTION
    return X.T @ (y * sigmoid(-y * (X @ w))) - 2 * lam * w
    ### END SOLUTION


# 3(b)
def ascent_decay(eta, lam):
    ### BEGIN SOLUTION
    return 1 - 2 * eta * lam
    ### END SOLUTION


# 3(c)
def descent_update(theta, x, t, eta, lam):
    ### BEGIN SOLUTION
    return (1 - eta * lam) * theta + eta * (t - sigmoid(theta @ x)) * x
    ### END SOLUTION


# 3(d)
def equivalent_penalty(lam, n):
    ### BEGIN SOLUTION
    return 2 * lam / n
    ### END SOLUTION


# 4(a)
def l1_slope(u, v, t):
    ### BEGIN SOLUTION
    return u - v + t * sign(u)
    ### END SOLUTION


# 4(b)
def l1_minimum(v, t):
    ### BEGIN SOLUTION
    return sign(v) * maximum(abs(v) - t, 0)
    ### END SOLUTION


# 4(c)
def l2_minimum(v, t):
    ### BEGIN SOLUTION
    return v / (1 + 2 * t)
    ### END SOLUTION


# 5(a): [?, ?, ?, ?]
def plain_step():
    ### BEGIN SOLUTION
    return [0, -0.5, 0.1, -0.6]
    ### END SOLUTION


# 5(b): [?, ?, ?, ?]
def l2_step():
    ### BEGIN SOLUTION
    return [-0.16, -0.34, 0.18, 0.12]
    ### END SOLUTION


# 5(c): [?, ?, ?, ?]
def l1_step():
    ### BEGIN SOLUTION
    return [0, -0.1, 0, -0.2]
    ### END SOLUTION


# 6(a): [?, ?, ?, ?]
def fold_errors():
    ### BEGIN SOLUTION
    return [0.14, 0.22, 23/150, 7/30]
    ### END SOLUTION


# 6(b): [?, ?, ?, ?]
def fold_overfitted():
    ### BEGIN SOLUTION
    return [0, 1, 0, 0]
    ### END SOLUTION


# 7(a): [?, ?, ?]
def field_indices():
    ### BEGIN SOLUTION
    return [2, 8, 39]
    ### END SOLUTION


# 7(b): ?
def field_dimension():
    ### BEGIN SOLUTION
    return 48
    ### END SOLUTION


# 7(c): ?
def field_crosses():
    ### BEGIN SOLUTION
    return 467
    ### END SOLUTION


# 8(a): ?
def sparse_probability():
    ### BEGIN SOLUTION
    return 0.731
    ### END SOLUTION


# 8(b): [?, ?]
def sparse_new_weights():
    ### BEGIN SOLUTION
    return [0.694, 0.374]
    ### END SOLUTION


# 9(a)
def sampled_probability(q, r):
    ### BEGIN SOLUTION
    return q / (q + r * (1 - q))
    ### END SOLUTION


# 9(b)
def recalibrated_probability(p, r):
    ### BEGIN SOLUTION
    return r * p / (r * p + 1 - p)
    ### END SOLUTION


# 9(c)
def intercept_shift(r):
    ### BEGIN SOLUTION
    return log(r)
    ### END SOLUTION


# 10(a): [?, ?]
def log_validation_rows():
    ### BEGIN SOLUTION
    return [38401, 43200]
    ### END SOLUTION


# 10(b): ?
def log_sample_size():
    ### BEGIN SOLUTION
    return 9975
    ### END SOLUTION


# 10(c): ?
def log_true_probability():
    ### BEGIN SOLUTION
    return 0.2
    ### END SOLUTION


# 11(a)
def pair_sum(S, Q):
    ### BEGIN SOLUTION
    return (S**2 - Q) / 2
    ### END SOLUTION


# 11(b)
def interaction_sum(u, R):
    ### BEGIN SOLUTION
    return (u @ u - R) / 2
    ### END SOLUTION


# 11(c)
def latent_gradient(x_i, v_i, u):
    ### BEGIN SOLUTION
    return x_i * (u - x_i * v_i)
    ### END SOLUTION


# 12(a): [?, ?, ?]
def machine_pairs():
    ### BEGIN SOLUTION
    return [-8, 36, 0]
    ### END SOLUTION


# 12(b): ?
def machine_total():
    ### BEGIN SOLUTION
    return 17
    ### END SOLUTION


# 12(c): [?, ?]
def machine_gradient():
    ### BEGIN SOLUTION
    return [13, 5]
    ### END SOLUTION
