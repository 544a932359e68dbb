"""The leaderboard on Gradescope. Students see it at once, so its flights are not the graded ones.

Far fewer of these flights are late, so a log loss would reward a shift that costs points. The
measure is therefore the AUC.
"""

from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from autograder.data.shipped import read_records, shipped_path
from autograder.testing import numbers

EXERCISE = "train_ctr_model"
HELD_OUT = "flights_leaderboard.csv.gz"
METRIC = "AUC"
SECONDS = 60
ENTRY = "Leaderboard: AUC {value:.4f}, on flights that are not used for your grade."
NO_ENTRY = (
    "No leaderboard entry: train_ctr_model must pass its public test, then give finite weights"
    " for the course's flights within its limits."
)
# The hidden tests use another seed, so that nothing is learned here of their numbering.
_NUMBERING_SEED = 20130815


def measure(student: Any, reference: ModuleType, held_out: Path) -> float | None:
    """Return the AUC of the student's model, or None if training gives no finite weights."""
    records, y = read_records(shipped_path("flights.csv.gz"))
    pairs = reference.build_vocabulary(records)
    shuffled = 1 + np.random.default_rng(_NUMBERING_SEED).permutation(len(pairs))
    vocabulary = dict(zip(pairs, shuffled.tolist(), strict=True))
    rows = [reference.encode(record, vocabulary) for record in records]
    del records  # The container has little memory, and the worker needs it.
    weights = student.train_ctr_model(rows, y, len(pairs), np.random.default_rng(0))
    theta = numbers(weights, (len(pairs) + 1,))

    records, y = read_records(held_out)
    rows = [reference.encode(record, vocabulary) for record in records]
    with np.errstate(all="ignore"):
        p = reference.sparse_predict(rows, theta)
    if not (np.isfinite(theta).all() and np.isfinite(p).all()):
        return None
    negatives = np.sort(p[y == 0])
    below = np.searchsorted(negatives, p[y == 1]) + np.searchsorted(negatives, p[y == 1], "right")
    return round(float(below.mean()) / 2 / len(negatives), 4)
