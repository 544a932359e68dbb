"""The table's three models on sparse rows: how each starts, learns and predicts."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .feature_interactions import (
    Matrix,
    Vector,
    fm_gradients,
    fm_score,
    network_gradients,
    network_score,
)
from .table_features import Indices, Part, Row
from .table_parts import clicks

BATCH_SIZE = 32
LATENT_SIZE = 8
HIDDEN_SIZE = 16

Parameters = list[NDArray[np.float64]]


class Model(NamedTuple):
    name: str
    penalties: tuple[float, ...]
    # Takes the number of features, and the log odds of a positive.
    start: Callable[[int, float, np.random.Generator], Parameters]
    # Takes lr, lam and the order of the rows, and changes the parameters in place.
    learn: Callable[[Parameters, Part, float, float, Indices], None]
    predict: Callable[[Parameters, list[Row]], Vector]


def _start_logistic(n_features: int, log_odds: float, rng: np.random.Generator) -> Parameters:
    return [np.append(log_odds, np.zeros(n_features))]


def _learn_logistic(
    parameters: Parameters, train: Part, lr: float, lam: float, order: Indices
) -> None:
    parameters[0] = clicks.sparse_sgd_epoch(train.rows, train.y, parameters[0], lr, lam, order)


def _predict_logistic(parameters: Parameters, rows: list[Row]) -> Vector:
    return clicks.sparse_predict(rows, parameters[0])


def densify(rows: list[Row]) -> tuple[Indices, Matrix]:
    """The columns that these rows use, and the rows as a dense matrix over just those."""
    active, columns = np.unique(np.concatenate([row[0] for row in rows]), return_inverse=True)
    X = np.zeros((len(rows), len(active)))
    owners = np.repeat(np.arange(len(rows)), [len(row[0]) for row in rows])
    X[owners, columns] = np.concatenate([row[1] for row in rows])
    return active, X


class _Dense(NamedTuple):
    """Runs one of hw10's models on a minibatch's active columns. The others add nothing."""

    score: Callable[..., Vector]
    gradients: Callable[..., tuple[Any, ...]]
    per_feature: tuple[bool, ...]  # Which parameters have a row for each feature.

    def _narrow(self, parameters: Parameters, active: Indices) -> Parameters:
        pairs = zip(parameters, self.per_feature, strict=True)
        return [each[active] if has_rows else each for each, has_rows in pairs]

    def learn(
        self, parameters: Parameters, train: Part, lr: float, lam: float, order: Indices
    ) -> None:
        for batch in np.array_split(order, math.ceil(len(order) / BATCH_SIZE)):
            active, X = densify([train.rows[i] for i in batch])
            old = self._narrow(parameters, active)
            for i, gradient in enumerate(self.gradients(X, train.y[batch], *old)):
                # Summed over the batch, so that lr means what it does for one row at a time.
                step = len(batch) * gradient + (lam * old[i] if old[i].ndim == 2 else 0)
                parameters[i][active if self.per_feature[i] else ...] = old[i] - lr * step

    def predict(self, parameters: Parameters, rows: list[Row]) -> Vector:
        scores = []
        for start in range(0, len(rows), BATCH_SIZE):
            active, X = densify(rows[start : start + BATCH_SIZE])
            scores.append(self.score(X, *self._narrow(parameters, active)))
        return np.exp(-np.logaddexp(0, -np.concatenate(scores)))


def _start_fm(n_features: int, log_odds: float, rng: np.random.Generator) -> Parameters:
    V = rng.normal(scale=0.02, size=(n_features + 1, LATENT_SIZE))
    return [np.array(log_odds), np.zeros(n_features + 1), V]


def _start_network(n_features: int, log_odds: float, rng: np.random.Generator) -> Parameters:
    W1 = rng.normal(scale=0.03, size=(n_features + 1, HIDDEN_SIZE))
    # tanh is odd, so a unit with no bias is slow to learn a product of two features.
    b1 = rng.normal(scale=0.5, size=HIDDEN_SIZE)
    w2 = rng.normal(scale=HIDDEN_SIZE**-0.5, size=HIDDEN_SIZE)
    return [W1, b1, w2, np.array(log_odds - np.tanh(b1) @ w2)]


_FM = _Dense(fm_score, fm_gradients, (False, True, True))
_NETWORK = _Dense(network_score, network_gradients, (True, False, False, False))

LOGISTIC = Model(
    "logistic regression", (0, 0.01), _start_logistic, _learn_logistic, _predict_logistic
)
FM = Model("factorization machine", (0, 0.3), _start_fm, _FM.learn, _FM.predict)
NETWORK = Model("network", (0, 0.1), _start_network, _NETWORK.learn, _NETWORK.predict)
MODELS = (LOGISTIC, FM, NETWORK)
