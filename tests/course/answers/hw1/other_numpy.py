"""A right answer with other NumPy idioms, and work in place on copies."""

import numpy as np


def add_intercept(X):
    return np.insert(X, 0, 1, axis=1)


def standardize(X_train, X):
    mean = X_train.sum(axis=0) / len(X_train)
    deviation = np.linalg.norm(X_train - mean, axis=0) / np.sqrt(len(X_train))
    result = X - mean
    varies = X_train.max(axis=0) > X_train.min(axis=0)
    result[:, varies] /= deviation[varies]
    return result


def predict(X, theta):
    return np.einsum("ij,j->i", X, theta)


def squared_loss(y, y_pred):
    return 0.5 * np.square(np.subtract(y_pred, y))


def mse_objective(X, y, theta):
    return np.linalg.norm(X.dot(theta) - y) ** 2 / (2 * X.shape[0])


def mse_gradient(X, y, theta):
    return (X.T @ X @ theta - X.T @ y) / len(X)


def numerical_gradient(f, theta, eps=1e-6):
    point, gradient = theta.astype(float), np.empty(len(theta))
    for j in reversed(range(len(point))):
        point[j] -= eps
        below = f(point)
        point[j] += 2 * eps
        gradient[j] = (f(point) - below) / (2 * eps)
        point[j] -= eps
    return gradient
