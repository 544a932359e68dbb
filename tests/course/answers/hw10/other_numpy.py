"""A right answer with `einsum`, and exponentials that overflow harmlessly."""

import numpy as np


def cross_features(X):
    return np.hstack([X[:, [i]] * X[:, i + 1 :] for i in range(X.shape[1])])


def fm_score(X, w0, w, V):
    terms = X[:, :, None] * V
    return w0 + X.dot(w) + np.einsum("ndk,ndk->n", terms, terms.cumsum(axis=1) - terms)


def fm_gradients(X, y, w0, w, V):
    e = 1 / (1 + np.exp(-fm_score(X, w0, w, V))) - y
    pairs = np.einsum("n,ni,nj->ij", e, X, X) / len(y)
    np.fill_diagonal(pairs, 0)
    return e.mean(), (e[:, None] * X).mean(axis=0), pairs @ V


def network_score(X, W1, b1, w2, b2):
    hidden = 2 / (1 + np.exp(-2 * (np.c_[X, np.ones(len(X))] @ np.vstack([W1, b1])))) - 1
    return (hidden * w2).sum(axis=1) + b2


def network_gradients(X, y, W1, b1, w2, b2):
    inputs = X @ W1 + b1
    e = (1 + np.tanh(network_score(X, W1, b1, w2, b2) / 2)) / 2 - y
    back = np.einsum("n,h,nh->nh", e, w2, 1 / np.cosh(inputs) ** 2)
    return X.T @ back / len(y), back.mean(axis=0), e @ np.tanh(inputs) / len(y), e.mean()
