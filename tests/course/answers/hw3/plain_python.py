"""A right answer with loops and lists: Gaussian elimination and Gram–Schmidt."""

from math import log, pi, sqrt


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def solve(matrix, target):
    """For a positive definite matrix, which needs no pivoting."""
    rows = [[*row, value] for row, value in zip(matrix, target, strict=True)]
    for k in range(len(rows)):
        rows[k] = pivot = [entry / rows[k][k] for entry in rows[k]]
        for i, row in enumerate(rows):
            if i != k:
                rows[i] = [a - row[k] * b for a, b in zip(row, pivot, strict=True)]
    return [row[-1] for row in rows]


def gram(X, lam=0):
    columns = X.T.tolist()
    return [[dot(a, b) + lam * (a is b) for b in columns] for a in columns]


def errors(X, y, theta):
    return [target - dot(row, theta) for row, target in zip(X, y, strict=True)]


def normal_equation(X, y):
    return solve(gram(X), [dot(column, y) for column in X.T])


def hat_matrix(X):
    matrix, rows = gram(X), X.tolist()
    solved = [solve(matrix, row) for row in rows]
    return [[dot(a, b) for b in solved] for a in rows]


def has_collinear_columns(X):
    basis = []
    for column in X.T.tolist():
        rest = column
        for unit in basis:
            along = dot(rest, unit)
            rest = [r - along * u for r, u in zip(rest, unit, strict=True)]
        if dot(rest, rest) <= 1e-16 * dot(column, column):
            return True
        length = sqrt(dot(rest, rest))
        basis.append([r / length for r in rest])
    return False


def ridge_objective(X, y, theta, lam):
    return 0.5 * sum(e * e for e in errors(X, y, theta)) + 0.5 * lam * dot(theta, theta)


def ridge_gradient(X, y, theta, lam):
    residuals = errors(X, y, theta)
    return [lam * t - dot(column, residuals) for t, column in zip(theta, X.T, strict=True)]


def ridge_solution(X, y, lam):
    return solve(gram(X, lam), [dot(column, y) for column in X.T])


def gaussian_log_likelihood(X, y, theta, sigma2):
    return sum(log(1 / sqrt(2 * pi * sigma2)) - e * e / 2 / sigma2 for e in errors(X, y, theta))


def gaussian_mle(X, y):
    theta = normal_equation(X, y)
    return [theta, sum(e * e for e in errors(X, y, theta)) / len(y)]
