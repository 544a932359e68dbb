"""A right answer with the lecture's formulas, inverses and all."""

import numpy as np
from numpy.linalg import inv


def normal_equation(X, y):
    return inv(X.T @ X) @ X.T @ y


def hat_matrix(X):
    return X @ inv(X.T @ X) @ X.T


def has_collinear_columns(X):
    return np.linalg.matrix_rank(X.T @ X) != X.shape[1]


def ridge_objective(X, y, theta, lam):
    return np.linalg.norm(y - X @ theta) ** 2 / 2 + lam / 2 * np.linalg.norm(theta) ** 2


def ridge_gradient(X, y, theta, lam):
    return (X.T @ X + lam * np.identity(len(theta))) @ theta - X.T @ y


def ridge_solution(X, y, lam):
    return inv(X.T @ X + lam * np.identity(X.shape[1])) @ X.T @ y


def gaussian_log_likelihood(X, y, theta, sigma2):
    squares = np.square(y - X @ theta).sum()
    return -len(y) / 2 * (np.log(2 * np.pi) + np.log(sigma2)) - squares / (2 * sigma2)


def gaussian_mle(X, y):
    theta = inv(X.T @ X) @ X.T @ y
    return theta, (y - X @ theta) @ (y - X @ theta) / len(y)
