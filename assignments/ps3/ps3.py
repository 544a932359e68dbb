# linlab ps3, version 5aa9fbdb. Keep this line: it says what you worked from.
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


# 1(a): [[?, ?], [?, ?]]
def threshold_counts():
    # YOUR CODE HERE
    raise NotImplementedError()


# 1(b): [?, ?]
def threshold_high_metrics():
    # YOUR CODE HERE
    raise NotImplementedError()


# 1(c): [?, ?]
def threshold_low_metrics():
    # YOUR CODE HERE
    raise NotImplementedError()


# 2(a): [[?, ?], [?, ?]]
def spam_counts():
    # YOUR CODE HERE
    raise NotImplementedError()


# 2(b): ?
def spam_accuracy():
    # YOUR CODE HERE
    raise NotImplementedError()


# 2(c): [?, ?]
def spam_metrics():
    # YOUR CODE HERE
    raise NotImplementedError()


# 2(d): ?
def spam_f1():
    # YOUR CODE HERE
    raise NotImplementedError()


# 3(a)
def f1_from_rates(S, Q):
    # YOUR CODE HERE
    raise NotImplementedError()


# 3(b)
def f1_from_counts(TP, E):
    # YOUR CODE HERE
    raise NotImplementedError()


# 3(c)
def recall_from_f1(F_1, P):
    # YOUR CODE HERE
    raise NotImplementedError()


# 4(a)
def false_alarm_rate(rho, R_pos, R_neg):
    # YOUR CODE HERE
    raise NotImplementedError()


# 4(b)
def accuracy_from_recalls(rho, R_pos, R_neg):
    # YOUR CODE HERE
    raise NotImplementedError()


# 4(c)
def precision_from_recalls(rho, R_pos, R_neg):
    # YOUR CODE HERE
    raise NotImplementedError()


# 5(a): [?, ?]
def screening_positives():
    # YOUR CODE HERE
    raise NotImplementedError()


# 5(b): ?
def screening_precision():
    # YOUR CODE HERE
    raise NotImplementedError()


# 5(c): [?, ?]
def screening_accuracies():
    # YOUR CODE HERE
    raise NotImplementedError()


# 6(a)
def guess_accuracy(rho, q):
    # YOUR CODE HERE
    raise NotImplementedError()


# 6(b)
def guess_f1(rho, q):
    # YOUR CODE HERE
    raise NotImplementedError()


# 7(a): [?, ?, ?, ?, ?, ?, ?, ?]
def roc_heights():
    # YOUR CODE HERE
    raise NotImplementedError()


# 7(b): [?, ?, ?, ?, ?, ?, ?, ?]
def roc_positions():
    # YOUR CODE HERE
    raise NotImplementedError()


# 7(c): ?
def roc_area():
    # YOUR CODE HERE
    raise NotImplementedError()


# 8(a): [[?, ?, ?], [?, ?, ?]]
def tied_points():
    # YOUR CODE HERE
    raise NotImplementedError()


# 8(b): [?, ?]
def tied_pairs():
    # YOUR CODE HERE
    raise NotImplementedError()


# 8(c): ?
def tied_area():
    # YOUR CODE HERE
    raise NotImplementedError()


# 9(a)
def one_point_area(TPR, FPR):
    # YOUR CODE HERE
    raise NotImplementedError()


# 9(b)
def segment_area(a, b, c, n_pos, n_neg):
    # YOUR CODE HERE
    raise NotImplementedError()


# 9(c)
def rank_sum_area(S, n_pos, n_neg):
    # YOUR CODE HERE
    raise NotImplementedError()


# 10(a)
def cost_threshold(a, b):
    # YOUR CODE HERE
    raise NotImplementedError()


# 10(b)
def mean_cost(a, b, rho, TPR, FPR):
    # YOUR CODE HERE
    raise NotImplementedError()


# 10(c)
def equal_cost_slope(a, b, rho):
    # YOUR CODE HERE
    raise NotImplementedError()


# 11(a): [[?, ?], [?, ?]]
def choice_recalls():
    # YOUR CODE HERE
    raise NotImplementedError()


# 11(b): [?, ?]
def choice_costs():
    # YOUR CODE HERE
    raise NotImplementedError()


# 11(c): ?
def choice_break_even():
    # YOUR CODE HERE
    raise NotImplementedError()
