"""A right answer with loops, lists and `math`. NumPy only makes the callback's labels."""

from math import exp, log, tanh

import numpy as np


def one_hot(y, n_classes):
    return [[label == k for k in range(n_classes)] for label in y]


def row_by_row(f, scores):
    return [f(row) for row in scores] if hasattr(scores[0], "__len__") else f(scores)


def log_probabilities(row):
    total = max(row) + log(sum(exp(score - max(row)) for score in row))
    return [score - total for score in row]


def softmax(scores):
    return row_by_row(lambda row: [exp(each) for each in log_probabilities(row)], scores)


def log_softmax(scores):
    return row_by_row(log_probabilities, scores)


def scores_of(x, W):
    return [sum(x[j] * W[j][k] for j in range(len(x))) for k in range(len(W[0]))]


def softmax_loss(X, y, W):
    return -sum(log_softmax(scores_of(x, W))[k] for x, k in zip(X, y, strict=True)) / len(y)


def softmax_gradient(X, y, W):
    gradient = [[0] * len(row) for row in W]
    for x, label in zip(X, y, strict=True):
        for k, p in enumerate(softmax(scores_of(x, W))):
            for j in range(len(x)):
                gradient[j][k] += (p - (k == label)) * x[j] / len(y)
    return gradient


def fit_softmax(X, y, n_classes, lr, n_steps):
    W = [[0] * n_classes for _ in X[0]]
    for _ in range(n_steps):
        for j, row in enumerate(softmax_gradient(X, y, W)):
            for k, slope in enumerate(row):
                W[j][k] -= lr * slope
    return W


def reduce_parameters(W):
    return [[weight - row[-1] for weight in row[:-1]] for row in W]


def fit_one_vs_all(X, y, n_classes, fit_binary):
    columns = [fit_binary(X, np.array([int(label == k) for label in y])) for k in range(n_classes)]
    return list(zip(*columns, strict=True))


def one_vs_all_proba(X, W):
    return [[(1 + tanh(score / 2)) / 2 for score in scores_of(x, W)] for x in X]


def predict_class(X, W):
    return [scores_of(x, W).index(max(scores_of(x, W))) for x in X]
