"""Wrong answers to hw10. Each must work when pasted into the module in its exercise's place."""

import numpy as np

from autograder.course.catalogue import mistake

from .feature_interactions import Labels, Matrix, Vector, fm_score, network_score

_SUM = "Your gradients are sums over the examples. The loss is their mean."
_OVERFLOW = "An exponential overflows at large scores, and ∞/∞ is NaN."


@mistake(
    "cross_features", "Each feature is also crossed with itself. Use only the pairs with i < j."
)
def includes_the_squares(X: Matrix) -> Matrix:
    i, j = np.triu_indices(X.shape[1])
    return X[:, i] * X[:, j]


@mistake(
    "cross_features",
    "The pairs are right, but their order is wrong. All pairs with i = 0 come before i = 1.",
)
def orders_by_the_second_index(X: Matrix) -> Matrix:
    j, i = np.tril_indices(X.shape[1], k=-1)
    return X[:, i] * X[:, j]


@mistake("cross_features", "Only neighbouring features are crossed. Cross every pair.")
def crosses_neighbours(X: Matrix) -> Matrix:
    return X[:, :-1] * X[:, 1:]


@mistake("cross_features", "Each pair appears twice, as (i, j) and as (j, i).")
def both_orders(X: Matrix) -> object:
    i, j = np.nonzero(1 - np.eye(X.shape[1]))
    return X[:, i] * X[:, j]


@mistake(
    "fm_score", "Each pair is counted twice, as (i, j) and as (j, i).", concept="factor of two"
)
def counts_pairs_twice(X: Matrix, w0: float, w: Vector, V: Matrix) -> Vector:
    return w0 + X @ w + ((X @ V) ** 2 - X**2 @ V**2).sum(axis=1)


@mistake(
    "fm_score", "The square of the sum also pairs each feature with itself. Remove those terms."
)
def keeps_the_self_pairs(X: Matrix, w0: float, w: Vector, V: Matrix) -> Vector:
    return w0 + X @ w + ((X @ V) ** 2).sum(axis=1) / 2


@mistake(
    "fm_score",
    "In the terms that pair a feature with itself, x is not squared. That is right only for 0/1"
    " features.",
    concept="squared or not",
)
def assumes_binary_features(X: Matrix, w0: float, w: Vector, V: Matrix) -> Vector:
    return w0 + X @ w + ((X @ V) ** 2 - X @ V**2).sum(axis=1) / 2


@mistake(
    "fm_score",
    "Visiting every pair costs d². Think of the square of a sum, one column of V at a time.",
    exhausts="test_fm_score_at_scale",
    concept="time and memory",
)
def visits_every_pair(X: Matrix, w0: float, w: Vector, V: Matrix) -> Vector:
    return w0 + X @ w + np.sum(X @ np.triu(V @ V.T, k=1) * X, axis=1)


@mistake("fm_gradients", _SUM, concept="sum or mean")
def fm_sums(X: Matrix, y: Labels, w0: float, w: Vector, V: Matrix) -> object:
    e = 1 / (1 + np.exp(-fm_score(X, w0, w, V))) - y
    return e.sum(), X.T @ e, (X.T * e) @ (X @ V) - (e @ X**2)[:, None] * V


@mistake("fm_gradients", "In V's gradient, each feature is also paired with itself.")
def pairs_a_feature_with_itself(X: Matrix, y: Labels, w0: float, w: Vector, V: Matrix) -> object:
    e = (1 / (1 + np.exp(-fm_score(X, w0, w, V))) - y) / len(y)
    return e.sum(), X.T @ e, (X.T * e) @ (X @ V)


@mistake(
    "fm_gradients",
    "The signs are reversed. These are the gradients of the log-likelihood, not of the loss.",
    concept="sign",
)
def fm_negated(X: Matrix, y: Labels, w0: float, w: Vector, V: Matrix) -> object:
    e = (y - 1 / (1 + np.exp(-fm_score(X, w0, w, V)))) / len(y)
    return e.sum(), X.T @ e, (X.T * e) @ (X @ V) - (e @ X**2)[:, None] * V


@mistake("fm_gradients", _OVERFLOW, concept="overflow and underflow")
def fm_overflows(X: Matrix, y: Labels, w0: float, w: Vector, V: Matrix) -> object:
    odds = np.exp(fm_score(X, w0, w, V))
    e = (odds / (1 + odds) - y) / len(y)
    return e.sum(), X.T @ e, (X.T * e) @ (X @ V) - (e @ X**2)[:, None] * V


@mistake("network_score", "tanh is missing. Without it, the two layers equal one linear model.")
def no_activation(X: Matrix, W1: Matrix, b1: Vector, w2: Vector, b2: float) -> Vector:
    return (X @ W1 + b1) @ w2 + b2


@mistake("network_score", "b1 is added after tanh. Add it before tanh.")
def bias_outside_tanh(X: Matrix, W1: Matrix, b1: Vector, w2: Vector, b2: float) -> Vector:
    return (np.tanh(X @ W1) + b1) @ w2 + b2


@mistake(
    "network_score",
    "These are probabilities. The score is the value before the sigmoid is applied.",
    concept="score or probability",
)
def returns_probabilities(X: Matrix, W1: Matrix, b1: Vector, w2: Vector, b2: float) -> Vector:
    return 1 / (1 + np.exp(-np.tanh(X @ W1 + b1) @ w2 - b2))


@mistake("network_gradients", _SUM, concept="sum or mean")
def network_sums(X: Matrix, y: Labels, W1: Matrix, b1: Vector, w2: Vector, b2: float) -> object:
    hidden = np.tanh(X @ W1 + b1)
    e = 1 / (1 + np.exp(-network_score(X, W1, b1, w2, b2))) - y
    back = np.outer(e, w2) * (1 - hidden**2)
    return X.T @ back, back.sum(axis=0), hidden.T @ e, e.sum()


@mistake(
    "network_gradients",
    "The derivative of tanh is missing from the first layer's gradients.",
    concept="chain rule",
)
def skips_the_activation(
    X: Matrix, y: Labels, W1: Matrix, b1: Vector, w2: Vector, b2: float
) -> object:
    e = (1 / (1 + np.exp(-network_score(X, W1, b1, w2, b2))) - y) / len(y)
    back = np.outer(e, w2)
    return X.T @ back, back.sum(axis=0), np.tanh(X @ W1 + b1).T @ e, e.sum()


@mistake(
    "network_gradients",
    "h(1 − h) is the derivative of the sigmoid. The hidden units use tanh.",
    concept="chain rule",
)
def slope_of_the_sigmoid(
    X: Matrix, y: Labels, W1: Matrix, b1: Vector, w2: Vector, b2: float
) -> object:
    hidden = np.tanh(X @ W1 + b1)
    e = (1 / (1 + np.exp(-network_score(X, W1, b1, w2, b2))) - y) / len(y)
    back = np.outer(e, w2) * hidden * (1 - hidden)
    return X.T @ back, back.sum(axis=0), hidden.T @ e, e.sum()


@mistake(
    "network_gradients",
    "In the score, each hidden unit is multiplied by its entry of w2. That factor is missing.",
    concept="chain rule",
)
def skips_the_output_weights(
    X: Matrix, y: Labels, W1: Matrix, b1: Vector, w2: Vector, b2: float
) -> object:
    hidden = np.tanh(X @ W1 + b1)
    e = (1 / (1 + np.exp(-network_score(X, W1, b1, w2, b2))) - y) / len(y)
    back = e[:, None] * (1 - hidden**2)
    return X.T @ back, back.sum(axis=0), hidden.T @ e, e.sum()


@mistake("network_gradients", _OVERFLOW, concept="overflow and underflow")
def network_overflows(
    X: Matrix, y: Labels, W1: Matrix, b1: Vector, w2: Vector, b2: float
) -> object:
    hidden, odds = np.tanh(X @ W1 + b1), np.exp(network_score(X, W1, b1, w2, b2))
    e = (odds / (1 + odds) - y) / len(y)
    back = np.outer(e, w2) * (1 - hidden**2)
    return X.T @ back, back.sum(axis=0), hidden.T @ e, e.sum()


@mistake(
    "network_gradients",
    "In the derivative of tanh, tanh is applied twice. The hidden units' values already include"
    " it.",
    concept="chain rule",
)
def takes_tanh_twice(X: Matrix, y: Labels, W1: Matrix, b1: Vector, w2: Vector, b2: float) -> object:
    hidden = np.tanh(X @ W1 + b1)
    e = (1 / (1 + np.exp(-network_score(X, W1, b1, w2, b2))) - y) / len(y)
    back = np.outer(e, w2) * (1 - np.tanh(hidden) ** 2)
    return X.T @ back, back.sum(axis=0), hidden.T @ e, e.sum()
