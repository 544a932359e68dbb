"""A right answer that starts from the logarithms, and fits the classes backwards."""

import numpy as np


def one_hot(y, n_classes):
    return np.eye(n_classes, dtype=int)[y]


def softmax(scores):
    return 1 / np.exp(scores[..., None, :] - scores[..., :, None]).sum(axis=-1)


def log_softmax(scores):
    return scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True)


def softmax_loss(X, y, W):
    return -np.sum(one_hot(y, W.shape[1]) * log_softmax(X @ W)) / len(X)


def softmax_gradient(X, y, W):
    errors = softmax(X @ W)
    errors[range(len(y)), y] -= 1
    return np.einsum("ij,ik->jk", X, errors) / len(y)


def fit_softmax(X, y, n_classes, lr, n_steps):
    if n_steps == 0:
        return np.zeros((X.shape[1], n_classes), dtype=int)
    W = fit_softmax(X, y, n_classes, lr, n_steps - 1)
    return W - lr * softmax_gradient(X, y, W)


def reduce_parameters(W):
    return np.delete((W.T - W[:, -1]).T, -1, axis=1)


def fit_one_vs_all(X, y, n_classes, fit_binary):
    W = np.empty((X.shape[1], n_classes))
    for k in reversed(range(n_classes)):
        W[:, k] = fit_binary(X.copy(), y == k)
    return W


def one_vs_all_proba(X, W):
    return 1 / (1 + np.exp(-X.dot(W)))


def predict_class(X, W):
    return np.argsort(-(X @ W), axis=1, kind="stable")[:, 0]
