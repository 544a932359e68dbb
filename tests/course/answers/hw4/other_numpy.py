"""A right answer with inverses, the expanded square, and a feature map with negated columns."""

import numpy as np


def polynomial_features(X, degree):
    features, block = np.ones((len(X), 1)), np.ones_like(X)
    for _ in range(degree):
        block = block * X
        features = np.hstack([features, block])
    return features


def ridge_dual_solution(Phi, y, lam):
    return Phi.T @ np.linalg.inv(Phi @ Phi.T + lam * np.identity(len(Phi))) @ y


def polynomial_kernel(A, B, degree, coef0):
    return np.power(coef0 + np.inner(A, B), degree)


def rbf_kernel(A, B, gamma):
    squares = np.add.outer(np.sum(A * A, axis=1), np.sum(B * B, axis=1))
    return np.exp(gamma * (2 * A @ B.T - squares))


def quadratic_feature_map(X):
    products = np.einsum("ni,nj->nij", X, X).reshape(len(X), -1)
    return np.hstack([-products, X, np.zeros_like(X), X, -np.ones((len(X), 1))])


def kernel_ridge_fit(K, y, lam):
    eigenvalues, Q = np.linalg.eigh(K)
    return Q @ (Q.T @ y / (eigenvalues + lam))


def kernel_ridge_predict(kernel, X_train, alpha, X_new):
    return alpha @ kernel(X_train, X_new)
