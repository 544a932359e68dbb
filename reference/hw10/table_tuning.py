"""Runs a model's SGD, and chooses its setting and its stopping point on the validation rows."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, count, islice, product
from typing import NamedTuple

import numpy as np

from autograder.errors import LinlabError

from .feature_interactions import Vector
from .table_features import Part, Row
from .table_models import BATCH_SIZE, Model, Parameters
from .table_parts import clicks

RATES = (0.03, 0.1, 0.3)
MOST_CHECKS = 60
PATIENCE = 6  # Checks without a gain, after which a setting is given up.
LEAST_GAIN = 1e-4  # As a share of the loss.
MOST_STOPS = 64  # How many states of SGD are averaged for each check.


class Fit(NamedTuple):
    predict: Callable[[list[Row]], Vector]
    rate: float
    lam: float
    epochs: float


def tune(model: Model, train: Part, validation: Part, n_features: int, seed: int) -> Fit:
    """Of every rate, penalty and check, the one with the lowest validation log loss."""
    best, best_loss = None, math.inf
    for rate, lam in product(RATES, model.penalties):
        lowest, waited = math.inf, 0
        with np.errstate(over="ignore", invalid="ignore"):  # A setting may diverge. It just loses.
            for epochs, parameters in _descend(model, train, n_features, rate, lam, seed):
                predict = partial(model.predict, parameters)
                loss = clicks.log_loss(validation.y, predict(validation.rows))
                if loss < best_loss:
                    best, best_loss = Fit(predict, rate, lam, epochs), loss
                if loss < lowest * (1 - LEAST_GAIN):
                    lowest, waited = loss, 0
                elif (waited := waited + 1) == PATIENCE:
                    break
    if best is None:
        raise LinlabError(f"the {model.name} diverged at every learning rate")
    return best


def _descend(
    model: Model, train: Part, n_features: int, rate: float, lam: float, seed: int
) -> Iterator[tuple[float, Parameters]]:
    """The epochs run so far and the parameters, at each check."""
    rng = np.random.default_rng(seed)
    parameters = model.start(n_features, float(np.log(train.y.mean() / (1 - train.y.mean()))), rng)
    # A step moves a row's score in proportion to 1 + ‖x‖², so this suits rows of any length.
    lr = rate / (1 + float(np.mean([values @ values for _, values in train.rows])))
    # A long file can overfit within an epoch, so it is checked more often.
    per_epoch = min(4, math.ceil(len(train.y) / 2000))
    stretches = chain.from_iterable(
        np.array_split(rng.permutation(len(train.y)), per_epoch) for _ in count()
    )
    for check, stretch in enumerate(islice(stretches, MOST_CHECKS), start=1):
        # Where SGD stands depends on its last few rows, and validation would pick out that noise.
        # The mean of many stops is steadier.
        stops = min(MOST_STOPS, math.ceil(len(stretch) / BATCH_SIZE))
        totals = [np.zeros_like(each) for each in parameters]
        for order in np.array_split(stretch, stops):
            model.learn(parameters, train, lr, lam, order)
            for total, each in zip(totals, parameters, strict=True):
                total += each
        yield check / per_epoch, [total / stops for total in totals]
