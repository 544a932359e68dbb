"""Wrong answers to hw5. Each must work when pasted into the module in its exercise's place."""

import numpy as np

from autograder.course.catalogue import mistake

from .metrics import Labels, Vector, apply_threshold, confusion_counts, precision, recall

_ZERO_OVER_ZERO = (
    "The denominator can be 0. The result is then defined to be 0, so check before you divide."
)

_TIES = "A pair with tied scores should count as one half."


@mistake(
    "apply_threshold",
    "A score equal to the threshold gives 1 here. Only a greater score should give 1.",
    concept="ties and boundaries",
)
def includes_the_threshold(scores: Vector, threshold: float) -> Labels:
    return (scores >= threshold).astype(int)


@mistake(
    "apply_threshold", "This always uses the threshold 0.5. Use the threshold that is passed in."
)
def ignores_the_threshold(scores: Vector, threshold: float) -> Labels:
    return (scores > 0.5).astype(int)


@mistake(
    "apply_threshold",
    "The predictions overwrite the scores that were passed in. Make a new array.",
    concept="changing an array in place",
)
def overwrites_the_scores(scores: Vector, threshold: float) -> Vector:
    scores[:] = scores > threshold
    return scores


@mistake(
    "confusion_counts",
    "fp and fn are swapped. A false positive is predicted 1, but its true label is 0.",
)
def swaps_fp_and_fn(y_true: Labels, y_pred: Labels) -> tuple[int, ...]:
    cells = [(1, 1), (1, 0), (0, 1), (0, 0)]
    return tuple(int(np.sum((y_true == a) & (y_pred == b))) for a, b in cells)


@mistake("confusion_counts", "This is scikit-learn's order, with tn first. Here tp comes first.")
def starts_with_tn(y_true: Labels, y_pred: Labels) -> Labels:
    return np.bincount(2 * y_true + y_pred, minlength=4)


@mistake(
    "confusion_counts", "The counts are right, but they are in the wrong order: tp, tn, fp, fn."
)
def puts_tn_second(y_true: Labels, y_pred: Labels) -> tuple[int, ...]:
    cells = [(1, 1), (0, 0), (0, 1), (1, 0)]
    return tuple(int(np.sum((y_true == a) & (y_pred == b))) for a, b in cells)


@mistake(
    "confusion_counts", "A cell with no examples is missing from the result. Its count should be 0."
)
def drops_empty_cells(y_true: Labels, y_pred: Labels) -> Labels:
    return np.unique(3 - 2 * y_pred - y_true, return_counts=True)[1]


@mistake(
    "accuracy",
    "This is the number of right predictions. Accuracy is their fraction of all n examples.",
    concept="sum or mean",
)
def counts_right_answers(y_true: Labels, y_pred: Labels) -> float:
    return float(np.sum(y_true == y_pred))


@mistake("accuracy", "This is a percentage. Accuracy is a fraction, between 0 and 1.")
def gives_a_percentage(y_true: Labels, y_pred: Labels) -> float:
    return float(100 * np.mean(y_true == y_pred))


@mistake(
    "accuracy",
    "Only true positives are counted. A true negative is also a right prediction.",
    concept="forgetting the negatives",
)
def forgets_true_negatives(y_true: Labels, y_pred: Labels) -> float:
    return float(np.mean(y_true * y_pred))


@mistake(
    "accuracy", "This averages over the two classes. In accuracy, every example counts equally."
)
def balanced_accuracy(y_true: Labels, y_pred: Labels) -> object:
    return np.mean([np.mean(y_pred[y_true == c] == c) for c in np.unique(y_true)])


@mistake(
    "precision", "This is the recall. Precision is a fraction of the examples that are predicted 1."
)
def recall_for_precision(y_true: Labels, y_pred: Labels) -> float:
    tp, _, fn, _ = confusion_counts(y_true, y_pred)
    return tp / (tp + fn) if tp + fn else 0.0


@mistake(
    "precision",
    "This is the accuracy. Some texts use 准确率 for precision, but precision is tp / (tp + fp).",
)
def accuracy_for_precision(y_true: Labels, y_pred: Labels) -> float:
    return float(np.mean(y_true == y_pred))


@mistake(
    "precision",
    "When no example is predicted 1, this gives 1. Here 0/0 is defined to be 0.",
    concept="zero in a division or a log",
)
def precision_of_nothing_is_one(y_true: Labels, y_pred: Labels) -> float:
    tp, fp, _, _ = confusion_counts(y_true, y_pred)
    return tp / (tp + fp) if tp + fp else 1.0


@mistake("precision", _ZERO_OVER_ZERO, concept="zero in a division or a log")
def precision_divides_by_zero(y_true: Labels, y_pred: Labels) -> float:
    return float(np.sum(y_true * y_pred) / np.sum(y_pred))


@mistake(
    "recall", "This is the precision. Recall is a fraction of the examples whose true label is 1."
)
def precision_for_recall(y_true: Labels, y_pred: Labels) -> float:
    tp, fp, _, _ = confusion_counts(y_true, y_pred)
    return tp / (tp + fp) if tp + fp else 0.0


@mistake(
    "recall",
    "When there are no positives, this gives 1. Here 0/0 is defined to be 0.",
    concept="zero in a division or a log",
)
def recall_of_nothing_is_one(y_true: Labels, y_pred: Labels) -> float:
    tp, _, fn, _ = confusion_counts(y_true, y_pred)
    return tp / (tp + fn) if tp + fn else 1.0


@mistake("recall", _ZERO_OVER_ZERO, concept="zero in a division or a log")
def recall_divides_by_zero(y_true: Labels, y_pred: Labels) -> float:
    tp, _, fn, _ = confusion_counts(y_true, y_pred)
    return tp / (tp + fn)


@mistake(
    "f1_score", "This is the arithmetic mean of precision and recall. F1 is their harmonic mean."
)
def arithmetic_mean(y_true: Labels, y_pred: Labels) -> float:
    return (precision(y_true, y_pred) + recall(y_true, y_pred)) / 2


@mistake(
    "f1_score", "This is half of F1. Perfect predictions should give 1.", concept="factor of two"
)
def halves_f1(y_true: Labels, y_pred: Labels) -> float:
    p, r = precision(y_true, y_pred), recall(y_true, y_pred)
    return p * r / (p + r) if p + r else 0.0


@mistake("f1_score", _ZERO_OVER_ZERO, concept="zero in a division or a log")
def counts_divide_by_zero(y_true: Labels, y_pred: Labels) -> float:
    tp, fp, fn, _ = confusion_counts(y_true, y_pred)
    return 2 * tp / (2 * tp + fp + fn)


@mistake(
    "f1_score",
    "With no true positive, precision + recall is 0. F1 is then 0, not 0/0.",
    concept="zero in a division or a log",
)
def f1_divides_by_zero(y_true: Labels, y_pred: Labels) -> float:
    p, r = precision(y_true, y_pred), recall(y_true, y_pred)
    return 2 * p * r / (p + r)


@mistake(
    "f1_score", "This is the geometric mean of precision and recall. F1 is their harmonic mean."
)
def geometric_mean(y_true: Labels, y_pred: Labels) -> object:
    return np.sqrt(precision(y_true, y_pred) * recall(y_true, y_pred))


@mistake(
    "false_positive_rate",
    "This divides by the number predicted 1. Divide by the number whose true label is 0.",
)
def false_discovery_rate(y_true: Labels, y_pred: Labels) -> float:
    tp, fp, _, _ = confusion_counts(y_true, y_pred)
    return fp / (fp + tp) if fp + tp else 0.0


@mistake(
    "false_positive_rate",
    "This divides by the number of all examples. Only negatives can be false positives.",
)
def divides_by_everyone(y_true: Labels, y_pred: Labels) -> float:
    return confusion_counts(y_true, y_pred)[1] / len(y_true)


@mistake("false_positive_rate", _ZERO_OVER_ZERO, concept="zero in a division or a log")
def rate_divides_by_zero(y_true: Labels, y_pred: Labels) -> float:
    _, fp, _, tn = confusion_counts(y_true, y_pred)
    return fp / (fp + tn)


@mistake(
    "precision_recall_at",
    "The results are in the order of the sorted thresholds. Keep the order that is given.",
)
def sorts_the_thresholds(y_true: Labels, scores: Vector, thresholds: Vector) -> object:
    labels = [apply_threshold(scores, threshold) for threshold in np.sort(thresholds)]
    return [precision(y_true, each) for each in labels], [recall(y_true, each) for each in labels]


@mistake(
    "precision_recall_at",
    "A score equal to a threshold is predicted 1 here. It should be 0.",
    concept="ties and boundaries",
)
def includes_each_threshold(y_true: Labels, scores: Vector, thresholds: Vector) -> object:
    labels = [(scores >= threshold).astype(int) for threshold in thresholds]
    return [precision(y_true, each) for each in labels], [recall(y_true, each) for each in labels]


@mistake("precision_recall_at", "The two results are swapped. The precisions come first.")
def recalls_first(y_true: Labels, scores: Vector, thresholds: Vector) -> object:
    labels = [apply_threshold(scores, threshold) for threshold in thresholds]
    return [recall(y_true, each) for each in labels], [precision(y_true, each) for each in labels]


@mistake(
    "precision_recall_at",
    "At a threshold above every score, no example is predicted 1. That 0/0 should be 0.",
    concept="zero in a division or a log",
)
def sweep_divides_by_zero(y_true: Labels, scores: Vector, thresholds: Vector) -> object:
    predicted = scores > thresholds[:, None]
    return predicted @ y_true / predicted.sum(axis=1), predicted @ y_true / y_true.sum()


@mistake(
    "precision_recall_at",
    "When no example is predicted 1, the precision here is 1. It is defined to be 0.",
    concept="zero in a division or a log",
)
def sweep_precision_of_nothing_is_one(y_true: Labels, scores: Vector, thresholds: Vector) -> object:
    guesses = [apply_threshold(scores, threshold) for threshold in thresholds]
    precisions = [precision(y_true, each) if np.any(each) else 1.0 for each in guesses]
    return precisions, [recall(y_true, each) for each in guesses]


@mistake(
    "roc_curve",
    "Each example gives a point here. Examples with tied scores should give one point together.",
    concept="ties and boundaries",
)
def one_point_for_each_example(y_true: Labels, scores: Vector) -> tuple[Vector, Vector]:
    labels = y_true[np.argsort(-scores, kind="stable")]
    tp, fp = np.append(0, np.cumsum(labels)), np.append(0, np.cumsum(1 - labels))
    return fp / fp[-1], tp / tp[-1]


@mistake(
    "roc_curve",
    "The curve's first point is missing. It is (0, 0), where no example is predicted 1.",
)
def leaves_out_the_origin(y_true: Labels, scores: Vector) -> tuple[Vector, Vector]:
    rank = np.unique(-scores, return_inverse=True)[1]
    tp, fp = np.cumsum(np.bincount(rank, y_true)), np.cumsum(np.bincount(rank, 1 - y_true))
    return fp / fp[-1], tp / tp[-1]


@mistake(
    "roc_curve",
    "This starts from the lowest score. The highest scores are the first to be predicted 1.",
)
def starts_from_the_lowest(y_true: Labels, scores: Vector) -> tuple[Vector, Vector]:
    rank = np.unique(scores, return_inverse=True)[1] + 1
    tp, fp = np.cumsum(np.bincount(rank, y_true)), np.cumsum(np.bincount(rank, 1 - y_true))
    return fp / fp[-1], tp / tp[-1]


@mistake("roc_curve", "The two results are swapped. fpr, the horizontal axis, comes first.")
def tpr_first(y_true: Labels, scores: Vector) -> tuple[Vector, Vector]:
    rank = np.unique(-scores, return_inverse=True)[1] + 1
    tp, fp = np.cumsum(np.bincount(rank, y_true)), np.cumsum(np.bincount(rank, 1 - y_true))
    return tp / tp[-1], fp / fp[-1]


@mistake(
    "roc_curve",
    "Recounting for every threshold takes n² steps, and so does growing an array one entry at a"
    " time. One sort and running totals are enough.",
    exhausts="test_curve_at_scale",
    concept="time and memory",
)
def recounts_for_each_threshold(y_true: Labels, scores: Vector) -> object:
    thresholds = np.append(np.inf, np.unique(scores)[::-1])
    negatives, positives = scores[y_true == 0], scores[y_true == 1]
    fpr = [np.count_nonzero(negatives >= threshold) / len(negatives) for threshold in thresholds]
    tpr = [np.count_nonzero(positives >= threshold) / len(positives) for threshold in thresholds]
    return fpr, tpr


@mistake(
    "roc_auc",
    f"{_TIES} Here the example that is earlier in the array ranks higher.",
    shared_hint=_TIES,
    concept="ties and boundaries",
)
def ignores_ties(y_true: Labels, scores: Vector) -> float:
    labels = y_true[np.argsort(-scores, kind="stable")]
    return float(np.cumsum(labels)[labels == 0].mean() / labels.sum())


@mistake(
    "roc_auc",
    f"{_TIES} Here the example that is later in the array ranks higher.",
    shared_hint=_TIES,
    concept="ties and boundaries",
)
def ranks_ties_by_position(y_true: Labels, scores: Vector) -> float:
    labels = y_true[np.argsort(scores, kind="stable")]
    return float(np.cumsum(1 - labels)[labels == 1].mean() / (1 - labels).sum())


@mistake(
    "roc_auc",
    f"{_TIES} Here it counts as 0.",
    shared_hint=_TIES,
    concept="ties and boundaries",
)
def ties_count_nothing(y_true: Labels, scores: Vector) -> float:
    negatives = np.sort(scores[y_true == 0])
    return float(np.searchsorted(negatives, scores[y_true == 1], "left").mean() / len(negatives))


@mistake(
    "roc_auc",
    f"{_TIES} Here it counts as 1.",
    shared_hint=_TIES,
    concept="ties and boundaries",
)
def ties_count_in_full(y_true: Labels, scores: Vector) -> float:
    negatives = np.sort(scores[y_true == 0])
    return float(np.searchsorted(negatives, scores[y_true == 1], "right").mean() / len(negatives))


@mistake("roc_auc", "This is 1 − AUC, the probability that the negative has the higher score.")
def area_above_the_curve(y_true: Labels, scores: Vector) -> float:
    positives, negatives = np.sort(scores[y_true == 1]), scores[y_true == 0]
    below = np.searchsorted(positives, negatives) + np.searchsorted(positives, negatives, "right")
    return float(below.mean() / 2 / len(positives))


@mistake(
    "roc_auc",
    "Comparing every pair, or recounting for every threshold, takes n² steps. One sort is enough.",
    exhausts="test_area_at_scale",
    concept="time and memory",
)
def compares_every_pair(y_true: Labels, scores: Vector) -> float:
    positives, negatives = scores[y_true == 1, None], scores[y_true == 0]
    return float(np.mean(positives > negatives) + np.mean(positives == negatives) / 2)
