"""Steps of SGD for several settings at once.

Every setting of a model starts from the same weights and meets the rows in the same order. With
their weights side by side, they share each batch and each product of matrices. No sum runs across
settings, so one that diverges spoils no other. Each function here gives what hw9's or hw10's gives
for one setting, and tests/course/test_table.py checks that.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from .feature_interactions import Labels, Matrix, Vector
from .table_sparse import batches, squared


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


def learn_logistic(weights: Weights, rows: csr_array, y: Labels, lr: Vector, lam: Vector) -> None:
    """Take a step for each row. The loop is all overhead, so it makes as few calls as it can."""
    theta, starts = weights.flat, rows.indptr[:-1]
    # For the length of the loop, the intercept is feature 0, which every row has.
    theta[0] = weights.dense[0, :, 0]
    indices, halves = np.insert(rows.indices, starts, 0), np.insert(rows.data, starts, 1) / 2
    lengths = np.diff(rows.indptr) + 1
    decay = np.tile(1 - lam * lr, (lengths.max(), 1))
    decay[0] = 1
    # With t = tanh(score/2), a step lr·(y − σ(score))·x is the product of the two columns
    # [±x/2, −x/2] and the two rows [lr, lr·t].
    columns = np.column_stack([halves * np.repeat(2 * y - 1, lengths), -halves])
    factors = np.array([lr, lr])
    # NumPy moves a feature's weights quickest if it sees them as one item.
    room, item = np.empty_like(decay), np.dtype((np.void, theta[0].nbytes))
    items, lr_t = theta.view(item)[:, 0], factors[1]
    views = {n: (room[:n], room[:n].view(item)[:, 0], decay[:n]) for n in set(lengths.tolist())}
    for start, end in pairwise([0, *lengths.cumsum().tolist()]):
        features, (own, own_items, own_decay) = indices[start:end], views[end - start]
        items.take(features, 0, own_items, "clip")
        np.multiply(np.tanh(halves[start:end].dot(own)), lr, lr_t)
        own *= own_decay
        own += columns[start:end].dot(factors)
        items.put(features, own_items)
    weights.dense[0, :, 0], theta[0] = theta[0], 0


def logistic_scores(weights: Weights, X: csr_array) -> Matrix:
    return weights.dense[0, :, 0] + X @ weights.flat


def learn_fm(weights: Weights, rows: csr_array, y: Labels, lr: Vector, lam: Vector) -> None:
    """Take a step for each batch. A step sums over its batch, as if row by row."""
    flat, width, decay = weights.flat, weights.sparse.shape[2], 1 - lam * lr
    for batch, active, X in batches(rows):
        own, XT = flat.take(active, 0), X.T
        sums, scores = _fm_forward(weights, own, X)
        steps = lr * (y[batch, None] - sigmoid(scores))
        weights.dense[0, :, 0] += steps.sum(axis=0)
        # ∂score/∂wᵢ = xᵢ, and ∂score/∂vᵢ = xᵢ Σⱼ xⱼvⱼ − xᵢ²vᵢ.
        sums[:, :, 0] = 1
        shrinking = np.repeat(decay - squared(XT) @ steps, width, axis=1)
        shrinking[:, ::width] = 1
        own *= shrinking
        own += XT @ (steps[:, :, None] * sums).reshape(len(steps), -1)
        flat[active] = own


def fm_scores(weights: Weights, X: csr_array) -> Matrix:
    return _fm_forward(weights, weights.flat, X)[1]


def _fm_forward(weights: Weights, own: Matrix, X: csr_array) -> tuple[Matrix, Matrix]:
    shape = -1, *weights.sparse.shape[1:]
    sums = (X @ own).reshape(shape)
    pairs = _squared_norms(sums) - squared(X) @ _squared_norms(own.reshape(shape))
    return sums, weights.dense[0, :, 0] + sums[:, :, 0] + pairs / 2


def _squared_norms(machines: NDArray[np.float64]) -> Matrix:
    """Return ‖v‖² for each row and setting."""
    return np.einsum("nsk,nsk->ns", machines[:, :, 1:], machines[:, :, 1:])


def learn_network(weights: Weights, rows: csr_array, y: Labels, lr: Vector, lam: Vector) -> None:
    flat, (b2, b1, w2) = weights.flat, weights.dense
    decay = np.repeat(1 - lam * lr, w2.shape[1])
    for batch, active, X in batches(rows):
        own = flat.take(active, 0)
        hidden, scores = _network_forward(weights, own, X)
        steps = (lr * (y[batch, None] - sigmoid(scores)))[:, :, None]
        hidden_steps = steps * w2 * (1 - hidden * hidden)
        b2 += steps.sum(axis=0)
        b1 += hidden_steps.sum(axis=0)
        w2 += (steps * hidden).sum(axis=0)
        own *= decay
        own += X.T @ hidden_steps.reshape(len(steps), -1)
        flat[active] = own


def network_scores(weights: Weights, X: csr_array) -> Matrix:
    return _network_forward(weights, weights.flat, X)[1]


def _network_forward(weights: Weights, own: Matrix, X: csr_array) -> tuple[Matrix, Matrix]:
    b2, b1, w2 = weights.dense
    hidden = np.tanh((X @ own).reshape(-1, *b1.shape) + b1)
    return hidden, np.einsum("nsh,sh->ns", hidden, w2) + b2[:, 0]
