"""A right answer with masks, ranks and divisions that warn."""

import numpy as np


def apply_threshold(scores, threshold):
    return scores > threshold


def confusion_counts(y_true, y_pred):
    return np.bincount(2 * y_pred + y_true, minlength=4)[::-1]


def accuracy(y_true, y_pred):
    return 1 - np.abs(y_true - y_pred).mean()


def precision(y_true, y_pred):
    return np.nan_to_num(y_true[y_pred == 1].mean())


def recall(y_true, y_pred):
    return np.nan_to_num(y_pred[y_true == 1].mean())


def f1_score(y_true, y_pred):
    return 2 * (y_true @ y_pred) / max(1, y_true.sum() + y_pred.sum())


def false_positive_rate(y_true, y_pred):
    return np.where((y_true == 0).any(), y_pred[y_true == 0].mean(), 0)


def precision_recall_at(y_true, scores, thresholds):
    predicted = np.less.outer(thresholds, scores)
    hits = predicted @ y_true
    return np.nan_to_num([hits / predicted.sum(axis=1), hits / y_true.sum()])


def roc_curve(y_true, scores):
    thresholds = np.r_[np.inf, np.unique(scores)[::-1]]
    classes = [np.sort(scores[y_true == label]) for label in (0, 1)]
    return tuple(1 - np.searchsorted(each, thresholds) / len(each) for each in classes)


def roc_auc(y_true, scores):
    _, group, sizes = np.unique(scores, return_inverse=True, return_counts=True)
    ranks = (np.cumsum(sizes) - (sizes - 1) / 2)[group]
    m = y_true.sum()
    return (ranks @ y_true - m * (m + 1) / 2) / (m * (len(y_true) - m))
