"""Steps of SGD for several settings at once.

Every setting of a model starts from the same weights and meets the rows in the same order. With
their weights side by side, they share each batch and each product of matrices. No sum runs across
settings, so one that diverges spoils no other. Each function here gives what hw9's or hw10's gives
for one setting, and tests/course/test_table.py checks that.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .feature_interactions import Labels, Matrix, Vector
from .table_features import Indices
from .table_sparse import FlatRows

BATCH_SIZE = 32


class Weights(NamedTuple):
    """A model's weights under each setting, in arrays of the shape (rows, settings, columns)."""

    # This has a row for each feature. An FM's columns are w and then V, and a network's are W1.
    sparse: NDArray[np.float64]
    # The intercept is the first row. A network repeats b2 there, and has b1 and w2 in two more.
    dense: NDArray[np.float64]

    @property
    def flat(self) -> Matrix:
        """A view of `sparse` with one row for each feature."""
        return self.sparse.reshape(len(self.sparse), -1)


def sigmoid(scores: Matrix) -> Matrix:
    return 0.5 + 0.5 * np.tanh(0.5 * scores)


def learn_logistic(weights: Weights, rows: FlatRows, y: Labels, lr: Vector, lam: Vector) -> None:
    theta, intercept = weights.flat, weights.dense[0, :, 0]
    # The loop is all overhead, so it works on half the score, as σ(z) = (1 + tanh(z/2))/2 needs.
    half_intercept, halves, quarter_lr = intercept / 2, rows.values / 2, lr / 4
    doubles, signs = 2 * rows.values[:, None], np.outer(2 * y - 1, np.ones(len(lr)))
    decay = np.tile(1 - lam * lr, (np.diff(rows.starts).max(), 1))
    for (start, end), sign in zip(pairwise(rows.starts.tolist()), signs, strict=True):
        indices = rows.indices[start:end]
        own = theta.take(indices, 0)
        half_step = (sign - np.tanh(halves[start:end].dot(own) + half_intercept)) * quarter_lr
        half_intercept += half_step
        own *= decay[: end - start]
        own += doubles[start:end].dot(half_step[None])
        theta[indices] = own
    intercept[:] = 2 * half_intercept


def logistic_scores(weights: Weights, active: Indices, X: Matrix) -> Matrix:
    return weights.dense[0, :, 0] + X @ weights.flat.take(active, 0)


def learn_fm(weights: Weights, rows: FlatRows, y: Labels, lr: Vector, lam: Vector) -> None:
    flat, width = weights.flat, weights.sparse.shape[2]
    is_latent = np.arange(width) > 0
    decay = (1 - np.outer(lam * lr, is_latent)).ravel()
    for batch, active, X in _batches(rows):
        own, squares = flat.take(active, 0), X * X
        sums, scores = _fm_forward(weights, own, X, squares)
        steps = lr * (y[batch, None] - sigmoid(scores))
        weights.dense[0, :, 0] += steps.sum(axis=0)
        # ∂score/∂wᵢ = xᵢ, and ∂score/∂vᵢ = xᵢ Σⱼ xⱼvⱼ − xᵢ²vᵢ.
        sums[:, :, 0] = 1
        own *= decay - squares.T @ (steps[:, :, None] * is_latent).reshape(len(X), -1)
        own += X.T @ (steps[:, :, None] * sums).reshape(len(X), -1)
        flat[active] = own


def fm_scores(weights: Weights, active: Indices, X: Matrix) -> Matrix:
    return _fm_forward(weights, weights.flat.take(active, 0), X, X * X)[1]


def _fm_forward(weights: Weights, own: Matrix, X: Matrix, squares: Matrix) -> tuple[Matrix, Matrix]:
    shape = len(X), *weights.sparse.shape[1:]
    sums = (X @ own).reshape(shape)
    pairs = sums * sums - (squares @ (own * own)).reshape(shape)
    return sums, weights.dense[0, :, 0] + sums[:, :, 0] + pairs[:, :, 1:].sum(axis=2) / 2


def learn_network(weights: Weights, rows: FlatRows, y: Labels, lr: Vector, lam: Vector) -> None:
    flat, (b2, b1, w2) = weights.flat, weights.dense
    decay = np.repeat(1 - lam * lr, w2.shape[1])
    for batch, active, X in _batches(rows):
        own = flat.take(active, 0)
        hidden, scores = _network_forward(weights, own, X)
        steps = (lr * (y[batch, None] - sigmoid(scores)))[:, :, None]
        hidden_steps = steps * w2 * (1 - hidden * hidden)
        b2 += steps.sum(axis=0)
        b1 += hidden_steps.sum(axis=0)
        w2 += (steps * hidden).sum(axis=0)
        own *= decay
        own += X.T @ hidden_steps.reshape(len(X), -1)
        flat[active] = own


def network_scores(weights: Weights, active: Indices, X: Matrix) -> Matrix:
    return _network_forward(weights, weights.flat.take(active, 0), X)[1]


def _network_forward(weights: Weights, own: Matrix, X: Matrix) -> tuple[Matrix, Matrix]:
    b2, b1, w2 = weights.dense
    hidden = np.tanh((X @ own).reshape(len(X), *b1.shape) + b1)
    return hidden, np.einsum("nsh,sh->ns", hidden, w2) + b2[:, 0]


def _batches(rows: FlatRows) -> Iterator[tuple[slice, Indices, Matrix]]:
    """Cut the rows as `np.array_split` does. A step sums over its batch, as if row by row."""
    count = math.ceil(rows.n_rows / BATCH_SIZE)
    size, longer = divmod(rows.n_rows, count)
    return rows.batches(number * size + min(number, longer) for number in range(count + 1))
