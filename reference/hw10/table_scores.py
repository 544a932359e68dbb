"""AUC and log loss on the test rows, each with a 95% bootstrap interval."""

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

    def measure(rows: Labels) -> list[list[float]]:
        measures = (metrics.roc_auc, clicks.log_loss)
        return [[each(y[rows], p[rows]) for each in measures] for p in predictions.values()]

    rng = np.random.default_rng(seed)
    draws = [measure(np.arange(len(y)))]
    while len(draws) <= RESAMPLES:
        rows = rng.integers(len(y), size=len(y))
        if 0 < y[rows].sum() < len(y):  # AUC needs both classes.
            draws.append(measure(rows))
    by_model = dict(zip(predictions, np.array(draws).transpose(1, 2, 0), strict=True))
    first, *others = by_model
    return (
        {name: _summarise(each) for name, each in by_model.items()},
        {name: _summarise(by_model[name] - by_model[first]) for name in others},
    )


def _summarise(draws: Matrix) -> Scores:
    """A row for each measure: its value on the test rows, and then on each resample."""
    return Scores(*(Estimate(row[0], *np.quantile(row[1:], [0.025, 0.975])) for row in draws))
