"""AUC and log loss on the test rows, each with a 95% bootstrap interval."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .feature_interactions import Labels, Matrix, Vector
from .table_parts import clicks, metrics

RESAMPLES = 1000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class Scores(NamedTuple):
    auc: Estimate
    log_loss: Estimate


def score(
    y: Labels, predictions: dict[str, Vector], seed: int
) -> tuple[dict[str, Scores], dict[str, Scores]]:
    """Each model's scores, and each later model's difference from the first.

    Every model meets the same resamples. The luck of the rows then cancels in a difference, which
    can be clear even where the two models' own intervals overlap.
    """

    rng = np.random.default_rng(seed)
    measures = [_resampler(y, p) for p in predictions.values()]
    draws = [[(metrics.roc_auc(y, p), clicks.log_loss(y, p)) for p in predictions.values()]]
    while len(draws) <= RESAMPLES:
        counts = np.bincount(rng.integers(len(y), size=len(y)), minlength=len(y)).astype(float)
        positives = counts * y
        if 0 < positives.sum() < len(y):  # AUC needs both classes.
            draws.append([measure(positives, counts - positives) for measure in measures])
    by_model = dict(zip(predictions, np.array(draws).transpose(1, 2, 0), strict=True))
    first, *others = by_model
    return (
        {name: _summarise(each) for name, each in by_model.items()},
        {name: _summarise(by_model[name] - by_model[first]) for name in others},
    )


def _resampler(y: Labels, p: Vector) -> Callable[[Vector, Vector], tuple[float, float]]:
    """Return a function that gives a resample's AUC and log loss, without sorting it again.

    The function takes how often each row was drawn as a positive, and as a negative.
    """
    _, ranks = np.unique(p, return_inverse=True)
    losses = np.array([clicks.log_loss(*row) for row in zip(y, p, strict=True)])

    def measure(positives: Vector, negatives: Vector) -> tuple[float, float]:
        good, bad = np.bincount(ranks, positives), np.bincount(ranks, negatives)
        wins = good @ (bad.cumsum() - bad / 2)
        return wins / (good.sum() * bad.sum()), (positives + negatives) @ losses / len(y)

    return measure


def _summarise(draws: Matrix) -> Scores:
    """A row for each measure: its value on the test rows, and then on each resample."""
    return Scores(*(Estimate(row[0], *np.quantile(row[1:], [0.025, 0.975])) for row in draws))
