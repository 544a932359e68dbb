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


# 1(a): [[?, ?], [?, ?]]
def threshold_counts():
    ### BEGIN SOLUTION
    return [[1, 3], [2, 4]]
    ### END SOLUTION


# 1(b): [?, ?]
def threshold_high_metrics():
    ### BEGIN SOLUTION
    return [1/3, 0.25]
    ### END SOLUTION


# 1(c): [?, ?]
def threshold_low_metrics():
    ### BEGIN SOLUTION
    return [3/7, 0.75]
    ### END SOLUTION


# 2(a): [[?, ?], [?, ?]]
def spam_counts():
    ### BEGIN SOLUTION
    return [[37, 22], [6, 135]]
    ### END SOLUTION


# 2(b): ?
def spam_accuracy():
    ### BEGIN SOLUTION
    return 0.86
    ### END SOLUTION


# 2(c): [?, ?]
def spam_metrics():
    ### BEGIN SOLUTION
    return [37/43, 37/59]
    ### END SOLUTION


# 2(d): ?
def spam_f1():
    ### BEGIN SOLUTION
    return 37/51
    ### END SOLUTION


# 3(a)
def f1_from_rates(S, Q):
    ### BEGIN SOLUTION
    return 2 * Q / S
    ### END SOLUTION


# 3(b)
def f1_from_counts(TP, E):
    ### BEGIN SOLUTION
    return 2 * TP / (2 * TP + E)
    ### END SOLUTION


# 3(c)
def recall_from_f1(F_1, P):
    ### BEGIN SOLUTION
    return F_1 * P / (2 * P - F_1)
    ### END SOLUTION


# 4(a)
def false_alarm_rate(rho, R_pos, R_neg):
    ### BEGIN SOLUTION
    return 1 - R_neg
    ### END SOLUTION


# 4(b)
def accuracy_from_recalls(rho, R_pos, R_neg):
    ### BEGIN SOLUTION
    return rho * R_pos + (1 - rho) * R_neg
    ### END SOLUTION


# 4(c)
def precision_from_recalls(rho, R_pos, R_neg):
    ### BEGIN SOLUTION
    return rho * R_pos / (rho * R_pos + (1 - rho) * (1 - R_neg))
    ### END SOLUTION


# 5(a): [?, ?]
def screening_positives():
    ### BEGIN SOLUTION
    return [98, 186]
    ### END SOLUTION


# 5(b): ?
def screening_precision():
    ### BEGIN SOLUTION
    return 49/142
    ### END SOLUTION


# 5(c): [?, ?]
def screening_accuracies():
    ### BEGIN SOLUTION
    return [0.886, 0.93]
    ### END SOLUTION


# 6(a)
def guess_accuracy(rho, q):
    ### BEGIN SOLUTION
    return rho * q + (1 - rho) * (1 - q)
    ### END SOLUTION


# 6(b)
def guess_f1(rho, q):
    ### BEGIN SOLUTION
    return 2 * rho * q / (rho + q)
    ### END SOLUTION


# 7(a): [?, ?, ?, ?, ?, ?, ?, ?]
def roc_heights():
    ### BEGIN SOLUTION
    return [0, 0, 1/3, 2/3, 1, 1, 1, 1]
    ### END SOLUTION


# 7(b): [?, ?, ?, ?, ?, ?, ?, ?]
def roc_positions():
    ### BEGIN SOLUTION
    return [0.2, 0.4, 0.4, 0.4, 0.4, 0.6, 0.8, 1]
    ### END SOLUTION


# 7(c): ?
def roc_area():
    ### BEGIN SOLUTION
    return 0.6
    ### END SOLUTION


# 8(a): [[?, ?, ?], [?, ?, ?]]
def tied_points():
    ### BEGIN SOLUTION
    return [[1/12, 1/3, 0.75], [5/12, 0.75, 5/6]]
    ### END SOLUTION


# 8(b): [?, ?]
def tied_pairs():
    ### BEGIN SOLUTION
    return [90, 28]
    ### END SOLUTION


# 8(c): ?
def tied_area():
    ### BEGIN SOLUTION
    return 13/18
    ### END SOLUTION


# 9(a)
def one_point_area(TPR, FPR):
    ### BEGIN SOLUTION
    return (1 + TPR - FPR) / 2
    ### END SOLUTION


# 9(b)
def segment_area(a, b, c, n_pos, n_neg):
    ### BEGIN SOLUTION
    return b * (c + a / 2) / (n_pos * n_neg)
    ### END SOLUTION


# 9(c)
def rank_sum_area(S, n_pos, n_neg):
    ### BEGIN SOLUTION
    return (S - n_pos * (n_pos + 1) / 2) / (n_pos * n_neg)
    ### END SOLUTION


# 10(a)
def cost_threshold(a, b):
    ### BEGIN SOLUTION
    return a / (a + b)
    ### END SOLUTION


# 10(b)
def mean_cost(a, b, rho, TPR, FPR):
    ### BEGIN SOLUTION
    return a * (1 - rho) * FPR + b * rho * (1 - TPR)
    ### END SOLUTION


# 10(c)
def equal_cost_slope(a, b, rho):
    ### BEGIN SOLUTION
    return a * (1 - rho) / (b * rho)
    ### END SOLUTION


# 11(a): [[?, ?], [?, ?]]
def choice_recalls():
    ### BEGIN SOLUTION
    return [[0.625, 0.965], [0.75, 0.885]]
    ### END SOLUTION


# 11(b): [?, ?]
def choice_costs():
    ### BEGIN SOLUTION
    return [127, 103]
    ### END SOLUTION


# 11(c): ?
def choice_break_even():
    ### BEGIN SOLUTION
    return 3.2
    ### END SOLUTION
