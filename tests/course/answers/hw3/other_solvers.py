"""Right answers with `solve`, `lstsq` and the singular value decomposition."""

import numpy as np


def normal_equation(X, y):
    return np.linalg.solve(X.T @ X, X.T @ y)


def hat_matrix(X):
    return X @ np.linalg.pinv(X)


def has_collinear_columns(X):
    return not np.linalg.cond(X.T @ X) < 1e12


def ridge_solution(X, y, lam):
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    return Vt.T @ (s / (s**2 + lam) * (U.T @ y))


def gaussian_mle(X, y):
    theta, squares, _, _ = np.linalg.lstsq(X, y)
    return theta, squares[0] / len(y)
