"""Numerical routes to derivatives, minima and roots, which need none of the sets' algebra."""

import numpy as np
from scipy import optimize


def derivative(f, x, step=1e-3):
    """Return ∂f/∂x by a five-point stencil, with the axes of x before those of f."""
    x = np.asarray(x, float)
    moves = step * np.eye(x.size).reshape(x.size, *x.shape)
    slopes = [8 * (f(x + h) - f(x - h)) - f(x + 2 * h) + f(x - 2 * h) for h in moves]
    return np.reshape(slopes, x.shape + np.shape(slopes[0])) / (12 * step)


def hessian(f, x):
    return derivative(lambda at: derivative(f, at), x)


def descend(f, x, rate):
    return x - rate * derivative(f, x)


def minimum(f, size):
    """Return the point at which a smooth convex function of a vector is smallest."""
    search = optimize.root(lambda x: derivative(f, x), np.zeros(size), jac=lambda x: hessian(f, x))
    return search.x


def scalar_minimum(f, low, high):
    return optimize.minimize_scalar(f, bounds=(low, high), options={"xatol": 1e-10}).x


def root(f, low, high):
    return optimize.brentq(f, low, high)


def regression(rng, n=6, d=3):
    """Return X, y and θ."""
    return rng.normal(size=(n, d)), rng.normal(size=n), rng.normal(size=d)
