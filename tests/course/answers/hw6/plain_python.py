"""A right answer with loops, lists and `math`."""

from math import exp, log, log1p, sqrt


def entropy(p):
    return sum(a * log(1 / a) for a in p if a)


def cross_entropy(p, q):
    return -sum(a * log(b) for a, b in zip(p, q, strict=True) if a)


def kl_divergence(p, q):
    return sum(a * log(a / b) for a, b in zip(p, q, strict=True) if a)


def gaussian_kl(mean_p, var_p, mean_q, var_q):
    return log(sqrt(var_q) / sqrt(var_p)) + (var_p + (mean_p - mean_q) ** 2) / (2 * var_q) - 0.5


def entry_by_entry(f, z):
    return [entry_by_entry(f, part) for part in z] if getattr(z, "ndim", 0) else f(z)


def sigmoid(z):
    return entry_by_entry(lambda t: 1 / (1 + exp(-t)) if t >= 0 else exp(t) / (1 + exp(t)), z)


def sigmoid_derivative(z):
    return entry_by_entry(lambda t: sigmoid(t) * sigmoid(-t), z)


def score(x, theta):
    return sum(a * b for a, b in zip(x, theta, strict=True))


def predict_proba(X, theta):
    return [sigmoid(score(x, theta)) for x in X]


def logistic_loss(X, y, theta):
    total = 0
    for x, label in zip(X, y, strict=True):
        error = -score(x, theta) if label else score(x, theta)
        total += max(error, 0) + log1p(exp(-abs(error)))
    return total / len(y)


def logistic_gradient(X, y, theta):
    gradient = [0] * len(theta)
    for x, label, p in zip(X, y, predict_proba(X, theta), strict=True):
        for j in range(len(theta)):
            gradient[j] += (p - label) * x[j] / len(y)
    return gradient


def fit_logistic(X, y, lr, n_steps):
    theta = [0] * len(X[0])
    for _ in range(n_steps):
        theta = [t - lr * g for t, g in zip(theta, logistic_gradient(X, y, theta), strict=True)]
    return theta


def separates(X, y, theta):
    return all(score(x, theta) * (2 * label - 1) > 0 for x, label in zip(X, y, strict=True))
