"""A right answer with the literal formulas, which overflow harmlessly and warn."""

import numpy as np


def entropy(p):
    return -np.nansum(p * np.log(p))


def cross_entropy(p, q):
    return -p @ np.log(np.where(p > 0, q, 1))


def kl_divergence(p, q):
    return np.where(p == 0, 0, p * np.log(p / q)).sum()


def gaussian_kl(mean_p, var_p, mean_q, var_q):
    ratio = var_p / var_q
    return 0.5 * (ratio - 1 - np.log(ratio) + np.square(mean_q - mean_p) / var_q)


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def sigmoid_derivative(z):
    return (1 - np.tanh(z / 2) ** 2) / 4


def predict_proba(X, theta):
    return sigmoid((X * theta).sum(axis=1))


def logistic_loss(X, y, theta):
    return np.logaddexp(0, (1 - 2 * y) * X.dot(theta)).mean()


def logistic_gradient(X, y, theta):
    return ((predict_proba(X, theta) - y)[:, None] * X).mean(axis=0)


def fit_logistic(X, y, lr, n_steps):
    theta = np.zeros_like(X[0])
    for step in range(n_steps):
        theta = theta + lr * np.einsum("i,ij", y - sigmoid(X @ theta), X) / len(X)
        print(step, theta)
    return theta


def separates(X, y, theta):
    return (np.sign(X @ theta) == 2 * y - 1).all()
