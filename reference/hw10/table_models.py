"""The table's three models on sparse rows: how each starts, learns and predicts."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from . import table_steps as steps
from .feature_interactions import Labels, Matrix, Vector, fm_score, network_score
from .table_features import Indices, Row
from .table_parts import clicks
from .table_sparse import as_matrix, batches
from .table_steps import Weights

LATENT_SIZE = 8
HIDDEN_SIZE = 16

Parameters = list[NDArray[np.float64]]


class Model(NamedTuple):
    name: str
    penalties: tuple[float, ...]
    # This takes the number of features and the log odds of a positive, and gives one setting's
    # sparse and dense weights.
    start: Callable[[int, float, np.random.Generator], tuple[Matrix, Matrix]]
    # This takes each setting's lr and lam, and changes the weights in place.
    learn: Callable[[Weights, csr_array, Labels, Vector, Vector], None]
    # This gives a column of scores for each setting.
    scores: Callable[[Weights, csr_array], Matrix]
    # This turns one setting's sparse and dense weights into the parameters of hw9 or hw10.
    parameters: Callable[[Matrix, Matrix], Parameters]
    predict: Callable[[Parameters, list[Row]], Vector]


def _start_logistic(
    n_features: int, log_odds: float, rng: np.random.Generator
) -> tuple[Matrix, Matrix]:
    return np.zeros((n_features + 1, 1)), np.array([[log_odds]])


def _start_fm(n_features: int, log_odds: float, rng: np.random.Generator) -> tuple[Matrix, Matrix]:
    V = rng.normal(scale=0.02, size=(n_features + 1, LATENT_SIZE))
    return np.column_stack([np.zeros(n_features + 1), V]), np.array([[log_odds]])


def _start_network(
    n_features: int, log_odds: float, rng: np.random.Generator
) -> tuple[Matrix, Matrix]:
    W1 = rng.normal(scale=0.03, size=(n_features + 1, HIDDEN_SIZE))
    # tanh is odd, so a unit with no bias is slow to learn a product of two features.
    b1 = rng.normal(scale=0.5, size=HIDDEN_SIZE)
    w2 = rng.normal(scale=HIDDEN_SIZE**-0.5, size=HIDDEN_SIZE)
    return W1, np.array([np.full(HIDDEN_SIZE, log_odds - np.tanh(b1) @ w2), b1, w2])


def _predict_fm(parameters: Parameters, rows: list[Row]) -> Vector:
    w0, w, V = parameters
    return _predict(rows, V, lambda active, X: fm_score(X, float(w0), w[active], V[active]))


def _predict_network(parameters: Parameters, rows: list[Row]) -> Vector:
    W1, b1, w2, b2 = parameters
    return _predict(rows, W1, lambda active, X: network_score(X, W1[active], b1, w2, float(b2)))


def _predict(rows: list[Row], sparse: Matrix, score: Callable[[Indices, Matrix], Vector]) -> Vector:
    """Predict with hw10's own function, on batches that are dense over the columns they use."""
    matrix = as_matrix(rows, n_features=len(sparse) - 1)
    scores = [score(active, X.toarray()) for _, active, X in batches(matrix)]
    return np.exp(-np.logaddexp(0, -np.concatenate(scores)))


LOGISTIC = Model(
    "logistic regression",
    (0, 0.01),
    _start_logistic,
    steps.learn_logistic,
    steps.logistic_scores,
    lambda sparse, dense: [np.append(dense, sparse[1:])],
    lambda parameters, rows: clicks.sparse_predict(rows, *parameters),
)
FM = Model(
    "factorization machine",
    (0, 0.3),
    _start_fm,
    steps.learn_fm,
    steps.fm_scores,
    lambda sparse, dense: [dense[0, 0], sparse[:, 0], sparse[:, 1:]],
    _predict_fm,
)
NETWORK = Model(
    "network",
    (0, 0.1),
    _start_network,
    steps.learn_network,
    steps.network_scores,
    lambda sparse, dense: [sparse, dense[1], dense[2], dense[0, 0]],
    _predict_network,
)
MODELS = (LOGISTIC, FM, NETWORK)
