"""The answers to ps3, from the questions alone. `test_problem_oracles.py` gives the conventions."""

import numpy as np
from scipy import stats
from sklearn import metrics as m

from tests.course.problem_oracles.numerical import root


def _examples(tp, fn, fp, tn):
    """Return the labels and the predictions that have these counts."""
    counts = np.round([tp, fn, fp, tn]).astype(int)
    return np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)


def _counts(y, predicted):
    return m.confusion_matrix(y, predicted, labels=[1, 0])


def _precision_and_recall(y, predicted):
    return m.precision_score(y, predicted), m.recall_score(y, predicted)


def _recalls(y, predicted):
    return m.recall_score(y, predicted, labels=[1, 0], average=None)


def _false_positive_rate(y, predicted):
    return m.roc_curve(y, predicted)[0][1]


def thresholds(scores, y, low, high):
    return _counts(y, scores > high), *(_precision_and_recall(y, scores > h) for h in (high, low))


def spam_filter(n, spam, blocked, both):
    y = np.arange(n) < spam
    mail = y, np.roll(np.arange(n) < blocked, spam - both)
    return _counts(*mail), m.accuracy_score(*mail), _precision_and_recall(*mail), m.f1_score(*mail)


def f1_forms(rng):
    tp, fn, fp, tn = rng.integers(1, 30, 4)
    data = _examples(tp, fn, fp, tn)
    (P, R), F = _precision_and_recall(*data), m.f1_score(*data)
    return {"S": P + R, "Q": P * R, "TP": tp, "E": fn + fp, "F_1": F, "P": P}, [F, F, R]


def class_recalls(rng):
    data = _examples(*rng.integers(1, 30, 4))
    R_pos, R_neg = _recalls(*data)
    answers = [_false_positive_rate(*data), m.accuracy_score(*data), m.precision_score(*data)]
    return {"rho": data[0].mean(), "R_pos": R_pos, "R_neg": R_neg}, answers


def rare_disease(n, ill, found, alarms):
    rates = [[found, 100 - found], [alarms, 100 - alarms]]
    counts = n * np.array([[ill], [100 - ill]]) * rates / 100**2
    y, result = _examples(*counts.ravel())
    accuracies = m.accuracy_score(y, result), m.accuracy_score(y, 0 * result)
    return _counts(y, result)[:, 0], m.precision_score(y, result), accuracies


def random_classifier(rng):
    labels, guesses = (np.arange(20) < count for count in rng.integers(1, 20, 2))
    data = [grid.ravel() for grid in np.meshgrid(labels, guesses)]
    return {"rho": labels.mean(), "q": guesses.mean()}, [m.accuracy_score(*data), m.f1_score(*data)]


def eight_scores(scores, y):
    fpr, tpr, _ = m.roc_curve(y, scores, drop_intermediate=False)
    return tpr[1:], fpr[1:], m.roc_auc_score(y, scores)


def tied_scores(scores, positives, negatives):
    ones, zeros = np.repeat(scores, positives), np.repeat(scores, negatives)
    data = np.repeat([1, 0], [len(ones), len(zeros)]), np.append(ones, zeros)
    fpr, tpr, _ = m.roc_curve(*data, drop_intermediate=False)
    pairs = np.sum(ones[:, None] > zeros), np.sum(ones[:, None] == zeros)
    return [fpr[1:4], tpr[1:4]], pairs, m.roc_auc_score(*data)


def area_formulas(rng):
    y, (a, b, c) = np.repeat([1, 0], [12, 9]), rng.integers(1, 5, 3)
    two_scores = np.append(np.arange(12) < a + c, np.arange(9) < b)
    grouped = np.repeat([2, 1, 0, 2, 1, 0], [c, a, 12 - a - c, 2, b, 7 - b])
    fpr, tpr, _ = m.roc_curve(y, grouped, drop_intermediate=False)
    distinct = rng.normal(size=21)
    symbols = {"TPR": (a + c) / 12, "FPR": b / 9, "a": a, "b": b, "c": c, "n_pos": 12, "n_neg": 9}
    areas = m.roc_auc_score(y, two_scores), m.auc(fpr[1:3], tpr[1:3]), m.roc_auc_score(y, distinct)
    return symbols | {"S": stats.rankdata(distinct)[:12].sum()}, areas


def error_costs(rng):
    (a, b), (tp, fn, fp, tn) = rng.uniform(0.5, 9, 2), rng.integers(1, 30, 4)
    y, predicted = data = _examples(tp, fn, fp, tn)
    cost = np.mean(a * (predicted > y) + b * (predicted < y))
    # One more false positive is paid for by this many fewer false negatives.
    saved = root(lambda count: a - b * count, 0, 100)
    rates = {"TPR": m.recall_score(*data), "FPR": _false_positive_rate(*data)}
    h = root(lambda p: (1 - p) * a - p * b, 0, 1)
    slope = (saved / y.sum()) / (1 / (1 - y).sum())
    return {"a": a, "b": b, "rho": y.mean()} | rates, [h, cost, slope]


def model_choice(positives, negatives, TP, FP, cost):
    models = [_examples(t, positives - t, f, negatives - f) for t, f in zip(TP, FP, strict=True)]

    def costs(miss):
        return [np.sum(_counts(*data) * [[0, miss], [1, 0]]) for data in models]

    even = root(lambda miss: np.subtract(*costs(miss)), 0, 100)
    return [_recalls(*data) for data in models], costs(cost), even
