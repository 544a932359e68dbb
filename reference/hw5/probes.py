"""Inputs on which hw5's mistakes can be told apart. Students get this file."""

import numpy as np

from autograder.course.probes import Array, Probes


def labels(tp: int, fp: int, fn: int, tn: int) -> tuple[Array, Array]:
    return np.repeat([1, 0, 1, 0], [tp, fp, fn, tn]), np.repeat([1, 1, 0, 0], [tp, fp, fn, tn])


LABELS = [labels(3, 8, 14, 22), labels(0, 2, 3, 1), labels(0, 0, 0, 3), labels(2, 0, 0, 0)]
Y = np.array([0, 1, 1, 0, 1, 0, 0, 1, 0, 0])
SCORES = np.array([0.35, 0.95, 0.65, 0.15, 0.25, 0.85, 0.45, 0.75, 0.05, 0.55])
TIED = np.array([0.0, 0.75, 0.5, 0.25, 0.25, 0.75, 0.25, 0.5, 0.0, 0.25])
UNTIED = [(Y, SCORES), (Y, 40 * SCORES - 20)]

PROBES: Probes = {
    "apply_threshold": [(SCORES, 0.3), (TIED, 0.25), (SCORES, 0.8)],
    "confusion_counts": LABELS,
    "accuracy": LABELS,
    "precision": LABELS,
    "recall": LABELS,
    "f1_score": LABELS,
    "false_positive_rate": LABELS,
    "precision_recall_at": [
        (Y, SCORES, np.array([0.2, 0.4, 0.6])),
        (Y, SCORES, np.array([0.6, 0.2, 0.4])),
        (Y, TIED, np.array([0.25, 0.5])),
        (Y, SCORES, np.array([0.5, 1.0])),
    ],
    # Ties that come out the same under any sorting algorithm.
    "roc_curve": [*UNTIED, (np.array([1, 0, 1, 0]), np.array([0.5, 0.25, 0.5, 0.25]))],
    "roc_auc": [*UNTIED, (np.array([1, 0]), np.ones(2)), (np.array([0, 1]), np.ones(2))],
}
