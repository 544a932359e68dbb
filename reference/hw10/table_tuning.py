"""Runs a model's SGD, and chooses its setting and its stopping point on the validation rows."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, count, islice, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from autograder.errors import LinlabError

from .feature_interactions import Matrix, Vector
from .table_features import Indices, Part, Row
from .table_models import Model
from .table_parts import clicks
from .table_sparse import BATCH_SIZE, as_matrix, distinct
from .table_steps import Weights

RATES = (0.03, 0.1, 0.3)
MOST_CHECKS = 60
PATIENCE = 6  # Checks without a gain, after which a setting is given up.
LEAST_GAIN = 1e-4  # As a share of the loss.
MOST_STOPS = 64  # How many states of SGD are averaged for each check.
_BLOCK = 256  # This many rows of weights fit in the cache.


class Fit(NamedTuple):
    predict: Callable[[list[Row]], Vector]
    rate: float
    lam: float
    epochs: float


@np.errstate(over="ignore", invalid="ignore")  # A setting may diverge. It just loses.
def tune(
    model: Model,
    train: Part,
    validation: Part,
    n_features: int,
    seed: int,
    only_for: list[Row] | None = None,
) -> Fit:
    """Of every rate, penalty and check, the one with the lowest validation log loss.

    It is quicker with `only_for`, and can then predict only those rows and the validation rows.
    """
    settings = list(product(RATES, model.penalties))
    rng, held_out = np.random.default_rng(seed), as_matrix(validation.rows, n_features)
    is_needed = np.full(n_features + 1, only_for is None)
    is_needed[as_matrix([*validation.rows, *(only_for or ())], n_features).indices] = True
    descent = _Descent(model, train, n_features, settings, rng)
    best, best_rank = None, (math.inf, settings[0])
    lowest, waited = dict.fromkeys(settings, math.inf), dict.fromkeys(settings, 0)
    for epochs, stretch in _stretches(len(train.y), rng):
        means = descent.run(stretch, is_needed)
        for column, p in enumerate(_predictions(model, means, held_out)):
            setting, loss = settings[column], clicks.log_loss(validation.y, p)
            if (loss, setting) < best_rank:
                parameters = model.parameters(*(each[:, column].copy() for each in means))
                best = Fit(partial(model.predict, parameters), *setting, epochs)
                best_rank = loss, setting
            if loss < lowest[setting] * (1 - LEAST_GAIN):
                lowest[setting], waited[setting] = loss, 0
            else:
                waited[setting] += 1
        del means  # The next ones need the room.
        going = [column for column, setting in enumerate(settings) if waited[setting] < PATIENCE]
        if not going:
            break
        if len(going) < len(settings):
            settings = [settings[column] for column in going]
            descent.keep(going)
    if best is None:
        raise LinlabError(f"the {model.name} diverged at every learning rate")
    return best


def _stretches(n_rows: int, rng: np.random.Generator) -> Iterator[tuple[float, Indices]]:
    """Yield the epochs run by each check, and the rows that lead up to it."""
    # A long file can overfit within an epoch, so it is checked more often.
    per_epoch = min(4, math.ceil(n_rows / 2000))
    stretches = chain.from_iterable(
        np.array_split(rng.permutation(n_rows), per_epoch) for _ in count()
    )
    for check, stretch in enumerate(islice(stretches, MOST_CHECKS), start=1):
        yield check / per_epoch, stretch


def _predictions(model: Model, weights: Weights, rows: csr_array) -> Matrix:
    """Return a row of probabilities for each setting."""
    return np.exp(-np.logaddexp(0, -model.scores(weights, rows).T))


class _Descent:
    """Runs SGD on one model under several settings, each a rate and a penalty."""

    def __init__(
        self,
        model: Model,
        train: Part,
        n_features: int,
        settings: list[tuple[float, float]],
        rng: np.random.Generator,
    ) -> None:
        self._model, self._rows, self._y = model, as_matrix(train.rows, n_features), train.y
        start = model.start(n_features, float(np.log(train.y.mean() / (1 - train.y.mean()))), rng)
        self._weights = Weights(*(np.repeat(each[:, None], len(settings), 1) for each in start))
        rates, self._lam = np.array(settings).T
        # A step moves a row's score in proportion to 1 + ‖x‖², so this suits rows of any length.
        self._lr = rates / (1 + self._rows.data @ self._rows.data / len(train.y))

    def keep(self, columns: list[int]) -> None:
        """Give up every setting but these."""
        self._weights = Weights(*(each.take(columns, axis=1) for each in self._weights))
        self._lr, self._lam = self._lr[columns], self._lam[columns]

    def run(self, stretch: Indices, is_needed: NDArray[np.bool_]) -> Weights:
        """Learn from these rows, and return the mean of the weights at stops along the way.

        Where SGD stands depends on its last few rows, and validation would pick out that noise.
        The mean is steadier. It is left at 0 for the features that are not needed.
        """
        weights, stops = self._weights, min(MOST_STOPS, math.ceil(len(stretch) / BATCH_SIZE))
        means = Weights(*(np.zeros(each.shape) for each in weights))
        # Most features rest for many stops, so they enter the mean only when they are to change.
        counted, slots = np.zeros((2, len(weights.sparse)), np.int32)

        def catch_up(features: Indices, stop: int) -> None:
            for start in range(0, len(features), _BLOCK):
                block = features[start : start + _BLOCK]
                own = weights.flat.take(block, 0)
                own *= (stop - counted.take(block)[:, None]) / stops
                own += means.flat.take(block, 0)
                means.flat[block], counted[block] = own, stop

        for stop, order in enumerate(np.array_split(stretch, stops)):
            rows = self._rows[order]
            changing = distinct(rows.indices, slots)
            catch_up(changing.compress(is_needed.take(changing)), stop)
            self._model.learn(weights, rows, self._y[order], self._lr, self._lam)
            means.dense[:] += weights.dense / stops
        catch_up(np.flatnonzero(is_needed), stops)
        return means
