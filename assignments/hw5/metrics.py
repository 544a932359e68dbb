# linlab hw5, version fb4a377d. Keep this line: it says what you worked from.
"""hw5: Classification metrics.

These rules hold for every exercise:

- Use only NumPy and the standard library. Loops are allowed.
- Unless an exercise says otherwise, a call gets up to 5,000 rows, 2 s of CPU time and 512 MiB.
  All such calls of one exercise get 20 s together.
- Arrays arrive as NumPy arrays with n >= 1 entries. Labels are the integers 0 (negative) and
  1 (positive), and a class may be absent unless the exercise says otherwise.
- Do not change the arguments.
- Return a number as a Python or NumPy number, and an array as anything that `np.asarray` turns into
  the stated shape. (n, 1) is not (n,). You may return a list instead of a tuple, and True instead
  of 1.
- Results must be correct to a relative error of 1e-6 or an absolute error of 1e-8. Warnings and
  printed output do not affect your score.
- Ties and boundaries are tested only with numbers that floating point represents exactly.
"""

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Labels = NDArray[np.int64]


def apply_threshold(scores: Vector, threshold: float) -> Labels:
    """Predict 1 where the score is strictly greater than the threshold, and 0 elsewhere.

    scores is (n,). The scores and the threshold are any finite numbers. Returns (n,).

    >>> apply_threshold(np.array([0.2, 0.5, 0.9]), 0.5)
    array([0, 0, 1])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def confusion_counts(y_true: Labels, y_pred: Labels) -> tuple[int, int, int, int]:
    """The confusion matrix (混淆矩阵) as the tuple (tp, fp, fn, tn).

    y_true and y_pred are (n,). The four counts are the numbers of examples with

        tp: label 1 and prediction 1        fp: label 0 and prediction 1
        fn: label 1 and prediction 0        tn: label 0 and prediction 0

    >>> confusion_counts(np.array([1, 1, 1, 0, 0, 0]), np.array([1, 0, 0, 0, 0, 0]))
    (1, 0, 2, 3)
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def accuracy(y_true: Labels, y_pred: Labels) -> float:
    """The accuracy (准确率), which is the fraction of predictions that are right: (tp + tn) / n.

    y_true and y_pred are (n,). Returns a number.

    >>> accuracy(np.array([1, 0, 1, 0]), np.array([1, 0, 0, 0]))
    0.75
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def precision(y_true: Labels, y_pred: Labels) -> float:
    """The fraction of predicted positives that are right: tp / (tp + fp), or 0 where that is 0/0.

    y_true and y_pred are (n,). Returns a number.

    >>> precision(np.array([1, 0, 0, 0, 1]), np.array([1, 1, 1, 1, 0]))
    0.25
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def recall(y_true: Labels, y_pred: Labels) -> float:
    """The fraction of the positives that are found: tp / (tp + fn), or 0 where that is 0/0.

    y_true and y_pred are (n,). Returns a number.

    >>> recall(np.array([1, 0, 0, 0, 1]), np.array([1, 1, 1, 1, 0]))
    0.5
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def f1_score(y_true: Labels, y_pred: Labels) -> float:
    """The harmonic mean of precision and recall: 2tp / (2tp + fp + fn), or 0 where that is 0/0.

    y_true and y_pred are (n,). Returns a number.

    >>> f1_score(np.array([1, 0, 0, 0]), np.array([1, 1, 1, 1]))
    0.4
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def false_positive_rate(y_true: Labels, y_pred: Labels) -> float:
    """The fraction of negatives that are predicted 1: fp / (fp + tn), or 0 where that is 0/0.

    y_true and y_pred are (n,). Returns a number.

    >>> false_positive_rate(np.array([0, 0, 0, 0, 1]), np.array([1, 0, 0, 0, 1]))
    0.25
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def precision_recall_at(
    y_true: Labels, scores: Vector, thresholds: Vector
) -> tuple[Vector, Vector]:
    """The tuple (precisions, recalls), with one of each for every threshold, in the order given.

    y_true and scores are (n,), and thresholds is (m,) with m >= 1, in any order and possibly with
    repeats. Both results are (m,). As in the earlier exercises, a prediction is 1 where the score
    is strictly greater than the threshold, and 0/0 is 0.

    >>> precision_recall_at(np.array([1, 0, 1]), np.array([0.9, 0.6, 0.3]), np.array([0.5, 0.8]))
    (array([0.5, 1. ]), array([0.5, 0.5]))
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def roc_curve(y_true: Labels, scores: Vector) -> tuple[Vector, Vector]:
    """The ROC curve as the tuple (fpr, tpr): false positive rates, and recalls.

    y_true and scores are (n,). Both classes occur, and the scores are any finite numbers. The curve
    starts at (0, 0). Then it has one point for each distinct score, from the highest to the lowest.
    At a score's point, the examples with that score or a higher one are predicted 1. With m
    distinct scores, both results are (m + 1,).

    Scale: take O(n log n) time. For n = 1,000,000 with balanced classes you have 30 s of CPU
    time and 2 GiB.

    >>> roc_curve(np.array([1, 0, 1, 0]), np.array([0.9, 0.5, 0.5, 0.1]))
    (array([0. , 0. , 0.5, 1. ]), array([0. , 0.5, 1. , 1. ]))
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def roc_auc(y_true: Labels, scores: Vector) -> float:
    """The area under the ROC curve, whose points are joined by straight lines.

    It is the probability that a random positive has a higher score than a random negative, where a
    tie counts as one half. y_true and scores are (n,). Both classes occur, and the scores are any
    finite numbers. Returns a number.

    Scale: take O(n log n) time. For n = 1,000,000 with balanced classes you have 30 s of CPU
    time and 2 GiB.

    >>> roc_auc(np.array([1, 0, 1, 0]), np.array([0.9, 0.5, 0.5, 0.1]))
    0.875
    """
    # YOUR CODE HERE
    raise NotImplementedError()
