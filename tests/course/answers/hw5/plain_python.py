"""A right answer with loops, lists and no NumPy."""

from collections import Counter
from itertools import groupby


def apply_threshold(scores, threshold):
    return [1 if score > threshold else 0 for score in scores]


def confusion_counts(y_true, y_pred):
    cells = Counter(zip(y_true, y_pred, strict=True))
    return [cells[1, 1], cells[0, 1], cells[1, 0], cells[0, 0]]


def share(part, rest):
    try:
        return part / (part + rest)
    except ZeroDivisionError:
        return 0


def accuracy(y_true, y_pred):
    return sum(a == b for a, b in zip(y_true, y_pred, strict=True)) / len(y_true)


def precision(y_true, y_pred):
    tp, fp, _, _ = confusion_counts(y_true, y_pred)
    return share(tp, fp)


def recall(y_true, y_pred):
    return precision(y_pred, y_true)


def f1_score(y_true, y_pred):
    p, r = precision(y_true, y_pred), recall(y_true, y_pred)
    return 2 / (1 / p + 1 / r) if p and r else 0


def false_positive_rate(y_true, y_pred):
    _, fp, _, tn = confusion_counts(y_true, y_pred)
    return share(fp, tn)


def precision_recall_at(y_true, scores, thresholds):
    predictions = [apply_threshold(scores, threshold) for threshold in thresholds]
    return [[metric(y_true, each) for each in predictions] for metric in (precision, recall)]


def roc_curve(y_true, scores):
    positives = sum(y_true)
    negatives = len(y_true) - positives
    fpr, tpr, fp, tp = [0], [0], 0, 0
    ranked = sorted(zip(scores, y_true, strict=True), reverse=True)
    for _, tied in groupby(ranked, key=lambda pair: pair[0]):
        for _, label in tied:
            if label == 1:
                tp += 1
            else:
                fp += 1
        fpr.append(fp / negatives)
        tpr.append(tp / positives)
    return fpr, tpr


def roc_auc(y_true, scores):
    fpr, tpr = roc_curve(y_true, scores)
    return sum((fpr[i] - fpr[i - 1]) * (tpr[i] + tpr[i - 1]) / 2 for i in range(1, len(fpr)))
