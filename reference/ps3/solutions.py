"""The solutions of ps3, and its known mistakes. No bundle for a class has this file."""

import numpy as np

from autograder.course.probes import Array
from autograder.course.problems.solutions import Formula, answer, value, wrong

_TRANSPOSED = "FP and FN are swapped. A false positive has the label 0 and the prediction 1."
_SWAPPED = "Precision and recall are swapped. Precision looks only at the examples predicted 1."
_AT_THRESHOLD = "A score that equals the threshold is not above it, so its prediction is 0."
_ARITHMETIC_MEAN = "This is the arithmetic mean of precision and recall. F₁ is their harmonic mean."
_WITHOUT_TWO = "A factor 2 is missing. If precision and recall are equal, F₁ must equal them too."
_CLASS_SIZES = "This treats the two classes as equally large. Weight each class by its share."
_COSTS_SWAPPED = "The two costs are swapped. A false positive is an error on a negative example."

FORMULAS = [
    Formula(
        "f1_from_rates",
        "2 * Q / S",
        r"$\frac{1}{P} + \frac{1}{R} = \frac{P + R}{PR}$, so $\frac{1}{F_1} = \frac{S}{2Q}$.",
        wrong={
            "f1_from_rates_halved": ("Q / S", _WITHOUT_TWO),
            "f1_from_rates_reciprocal": ("S / (2 * Q)", "This is 1 / F₁."),
            "f1_from_rates_arithmetic": ("S / 2", _ARITHMETIC_MEAN),
        },
        also=["Q / (S / 2)", "(0.5 * S / Q)**-1"],
        refused=["2 / (2 / (S + sqrt(abs(S**2 - 4 * Q))) + 2 / (S - sqrt(abs(S**2 - 4 * Q))))"],
    ),
    Formula(
        "f1_from_counts",
        "2 * TP / (2 * TP + E)",
        r"$\frac{1}{P} = \frac{\mathrm{TP} + \mathrm{FP}}{\mathrm{TP}}$ and $\frac{1}{R} ="
        r" \frac{\mathrm{TP} + \mathrm{FN}}{\mathrm{TP}}$. Their mean is"
        r" $\frac{2\,\mathrm{TP} + E}{2\,\mathrm{TP}}$.",
        wrong={
            "f1_from_counts_one_tp": (
                "TP / (TP + E)",
                "TP appears in both precision and recall, so it counts twice.",
            ),
            "f1_from_counts_numerator_only": (
                "2 * TP / (TP + E)",
                "This can be larger than 1. TP appears in the denominators of both precision and"
                " recall.",
            ),
        },
        also=["TP / (TP + E / 2)", "1 - E / (2 * TP + E)"],
    ),
    Formula(
        "recall_from_f1",
        "F_1 * P / (2 * P - F_1)",
        r"$\frac{1}{R} = \frac{2}{F_1} - \frac{1}{P} = \frac{2P - F_1}{F_1 P}$.",
        wrong={
            "recall_from_f1_arithmetic": ("2 * F_1 - P", _ARITHMETIC_MEAN),
            "recall_from_f1_reciprocal": ("2 / F_1 - 1 / P", "This is 1 / R."),
        },
        also=["1 / (2 / F_1 - 1 / P)", "P / (2 * P / F_1 - 1)"],
    ),
    Formula(
        "false_alarm_rate",
        "1 - R_neg",
        r"$\frac{\mathrm{FP}}{\mathrm{FP} + \mathrm{TN}} = 1 - \frac{\mathrm{TN}}{\mathrm{FP} +"
        r" \mathrm{TN}}$, and the last fraction is the recall of the negative class.",
        wrong={
            "false_alarm_rate_misses": (
                "1 - R_pos",
                "This is the fraction of the positive examples that are missed.",
            ),
            "false_alarm_rate_of_all": (
                "(1 - rho) * (1 - R_neg)",
                "This is a fraction of all examples. The rate is a fraction of the negative ones.",
            ),
        },
        also=["((1 - rho) - (1 - rho) * R_neg) / (1 - rho)", "abs(R_neg - 1)"],
    ),
    Formula(
        "accuracy_from_recalls",
        "rho * R_pos + (1 - rho) * R_neg",
        r"As fractions of all examples, the true positives are $\rho R_{\mathrm{pos}}$ and the"
        r" true negatives are $(1 - \rho) R_{\mathrm{neg}}$.",
        wrong={
            "accuracy_from_recalls_balanced": ("(R_pos + R_neg) / 2", _CLASS_SIZES),
            "accuracy_from_recalls_swapped": (
                "(1 - rho) * R_pos + rho * R_neg",
                "ρ is the share of the positive class, not of the negative class.",
            ),
        },
        also=["R_neg + rho * (R_pos - R_neg)", "1 - rho * (1 - R_pos) - (1 - rho) * (1 - R_neg)"],
    ),
    Formula(
        "precision_from_recalls",
        "rho * R_pos / (rho * R_pos + (1 - rho) * (1 - R_neg))",
        r"As fractions of all examples, the true positives are $\rho R_{\mathrm{pos}}$ and the"
        r" false positives are $(1 - \rho)(1 - R_{\mathrm{neg}})$. Divide the first by their sum.",
        wrong={
            "precision_from_recalls_balanced": ("R_pos / (R_pos + 1 - R_neg)", _CLASS_SIZES),
            "precision_from_recalls_true_negatives": (
                "rho * R_pos / (rho * R_pos + (1 - rho) * R_neg)",
                "The denominator has the true negatives. It needs the false positives.",
            ),
        },
        also=[
            "1 / (1 + (1 - rho) * (1 - R_neg) / (rho * R_pos))",
            "rho * R_pos / (1 - rho * (1 - R_pos) - (1 - rho) * R_neg)",
        ],
    ),
    Formula(
        "guess_accuracy",
        "rho * q + (1 - rho) * (1 - q)",
        r"Both the label and the prediction are positive with the probability $\rho q$. Both are"
        r" negative with the probability $(1 - \rho)(1 - q)$.",
        wrong={
            "guess_accuracy_positives_only": (
                "rho * q",
                "A true negative is a right prediction too.",
            ),
            "guess_accuracy_error_rate": (
                "rho * (1 - q) + (1 - rho) * q",
                "This is the fraction of the predictions that are wrong.",
            ),
        },
        also=["1 - rho - q + 2 * rho * q", "(1 + (2 * rho - 1) * (2 * q - 1)) / 2"],
    ),
    Formula(
        "guess_f1",
        "2 * rho * q / (rho + q)",
        r"The precision is $\rho q / q = \rho$, and the recall is $\rho q / \rho = q$. So guessing"
        " has its best $F_1$ at $q = 1$, where every prediction is positive.",
        wrong={
            "guess_f1_arithmetic": ("(rho + q) / 2", _ARITHMETIC_MEAN),
            "guess_f1_halved": ("rho * q / (rho + q)", _WITHOUT_TWO),
        },
        also=[
            "2 / (1 / rho + 1 / q)",
            "2 * rho * q / (2 * rho * q + (1 - rho) * q + rho * (1 - q))",
        ],
    ),
    Formula(
        "one_point_area",
        "(1 + TPR - FPR) / 2",
        r"The triangle has the area $\frac{1}{2} \mathrm{FPR} \cdot \mathrm{TPR}$, and the"
        r" trapezoid has $\frac{1}{2} (1 - \mathrm{FPR})(1 + \mathrm{TPR})$. The products cancel"
        " in the sum.",
        wrong={
            "one_point_area_rectangle": (
                "TPR * (1 - FPR)",
                "This is only one rectangle. The two triangles under the sloped lines are missing.",
            ),
            "one_point_area_above": (
                "(1 - TPR + FPR) / 2",
                "This is the area above the curve. TPR belongs on the vertical axis.",
            ),
        },
        also=["FPR * TPR / 2 + (1 - FPR) * (1 + TPR) / 2", "np.mean([TPR, 1 - FPR])"],
        refused=["np.trapezoid([0, TPR, 1], [0, FPR, 1])"],
    ),
    Formula(
        "segment_area",
        "b * (c + a / 2) / (n_pos * n_neg)",
        r"The line has the width $b / n_{\mathrm{neg}}$. It rises from $c / n_{\mathrm{pos}}$ to"
        r" $(c + a) / n_{\mathrm{pos}}$. Multiply the width by the mean height.",
        wrong={
            "segment_area_ties_lose": (
                "b * c / (n_pos * n_neg)",
                "This uses the height at the left end only.",
            ),
            "segment_area_ties_win": (
                "b * (c + a) / (n_pos * n_neg)",
                "This uses the height at the right end only.",
            ),
        },
        also=[
            "b / n_neg * (c / n_pos + (c + a) / n_pos) / 2",
            "(2 * b * c + a * b) / (2 * n_pos * n_neg)",
        ],
        refused=["np.trapezoid([c / n_pos, (c + a) / n_pos], [0, b / n_neg])"],
    ),
    Formula(
        "rank_sum_area",
        "(S - n_pos * (n_pos + 1) / 2) / (n_pos * n_neg)",
        "The AUC is the fraction of the pairs of a positive and a negative example in which the"
        r" positive one is higher. The $k$-th lowest positive example is above $\text{rank} - k$"
        " negative ones. The values of $k$ add up to"
        r" $n_{\mathrm{pos}} (n_{\mathrm{pos}} + 1) / 2$.",
        wrong={
            "rank_sum_area_all_below": (
                "S / (n_pos * n_neg)",
                "A rank also counts positive examples. Only the negative ones below it add area.",
            ),
            "rank_sum_area_from_zero": (
                "(S - n_pos * (n_pos - 1) / 2) / (n_pos * n_neg)",
                "The ranks start at 1, so each rank counts the example itself too.",
            ),
        },
        also=[
            "(S / n_pos - (n_pos + 1) / 2) / n_neg",
            "(S - sum(range(1, n_pos + 1))) / n_pos / n_neg",
        ],
    ),
    Formula(
        "cost_threshold",
        "a / (a + b)",
        "The prediction *positive* has the expected cost $(1 - p) a$, and *negative* has $pb$."
        r" The first is lower when $a < p\,(a + b)$.",
        wrong={
            "cost_threshold_swapped": ("b / (a + b)", _COSTS_SWAPPED),
            "cost_threshold_odds": (
                "a / b",
                "This is the limit for the odds p / (1 − p), not for p.",
            ),
        },
        also=["1 / (1 + b / a)", "1 - b / (a + b)"],
    ),
    Formula(
        "mean_cost",
        "a * (1 - rho) * FPR + b * rho * (1 - TPR)",
        r"As fractions of all examples, the false positives are $(1 - \rho)\,\mathrm{FPR}$ and the"
        r" false negatives are $\rho\,(1 - \mathrm{TPR})$.",
        wrong={
            "mean_cost_unweighted": ("a * FPR + b * (1 - TPR)", _CLASS_SIZES),
            "mean_cost_swapped": ("b * (1 - rho) * FPR + a * rho * (1 - TPR)", _COSTS_SWAPPED),
        },
        also=[
            "b * rho + a * FPR - rho * (a * FPR + b * TPR)",
            "np.dot([1 - rho, rho], [a * FPR, b - b * TPR])",
        ],
    ),
    Formula(
        "equal_cost_slope",
        "a * (1 - rho) / (b * rho)",
        r"The cost stays the same when $a (1 - \rho)\,\Delta\mathrm{FPR} = b"
        r" \rho\,\Delta\mathrm{TPR}$. The slope is $\Delta\mathrm{TPR} / \Delta\mathrm{FPR}$.",
        wrong={
            "equal_cost_slope_inverted": (
                "b * rho / (a * (1 - rho))",
                "The axes are swapped. The slope is the change of TPR divided by the change of"
                " FPR.",
            ),
            "equal_cost_slope_unweighted": ("a / b", _CLASS_SIZES),
        },
        also=["a / b * (1 / rho - 1)", "(a - a * rho) / rho / b"],
    ),
]


def _confusion(y: Array, predicted: Array) -> Array:
    return np.array([[np.sum((y == a) & (predicted == b)) for b in (1, 0)] for a in (1, 0)])


def _precision_recall(counts: Array) -> Array:
    return counts[0, 0] / np.array([counts[:, 0].sum(), counts[0].sum()])


# From scores to predictions.


@value
def threshold_predictions(scores: Array, high: float) -> Array:
    return (scores > high).astype(int)


@answer(
    "The predictions are $<<threshold_predictions>>$. The first row counts TP and FN, and the"
    " second row counts FP and TN."
)
def threshold_counts(y: Array, threshold_predictions: Array) -> Array:
    return _confusion(y, threshold_predictions)


@wrong("threshold_counts", _TRANSPOSED)
def threshold_counts_transposed(threshold_counts: Array) -> Array:
    return threshold_counts.T


@wrong("threshold_counts", _AT_THRESHOLD)
def threshold_counts_inclusive(scores: Array, y: Array, high: float) -> Array:
    return _confusion(y, scores >= high)


@answer(
    "Precision is $<<threshold_counts[0][0]>> / (<<threshold_counts[0][0]>> +"
    " <<threshold_counts[1][0]>>)$, and recall is $<<threshold_counts[0][0]>> /"
    " (<<threshold_counts[0][0]>> + <<threshold_counts[0][1]>>)$."
)
def threshold_high_metrics(threshold_counts: Array) -> Array:
    return _precision_recall(threshold_counts)


@wrong("threshold_high_metrics", _SWAPPED)
def threshold_high_metrics_swapped(threshold_high_metrics: Array) -> Array:
    return threshold_high_metrics[::-1]


@value
def threshold_low_counts(scores: Array, y: Array, low: float) -> Array:
    return _confusion(y, scores > low)


@answer(
    "The confusion matrix is now $<<threshold_low_counts>>$. Divide its first entry by the sum of"
    " the first column, and by the sum of the first row."
)
def threshold_low_metrics(threshold_low_counts: Array) -> Array:
    return _precision_recall(threshold_low_counts)


@wrong("threshold_low_metrics", _SWAPPED)
def threshold_low_metrics_swapped(threshold_low_metrics: Array) -> Array:
    return threshold_low_metrics[::-1]


@wrong("threshold_low_metrics", _AT_THRESHOLD)
def threshold_low_metrics_inclusive(scores: Array, y: Array, low: float) -> Array:
    return _precision_recall(_confusion(y, scores >= low))


# A spam filter.


@answer(
    r"$\mathrm{TP} = <<both>>$, $\mathrm{FN} = <<spam>> - <<both>>$ and"
    r" $\mathrm{FP} = <<blocked>> - <<both>>$. The rest of the <<n>> messages are TN."
)
def spam_counts(n: int, spam: int, blocked: int, both: int) -> Array:
    return np.array([[both, spam - both], [blocked - both, n - spam - blocked + both]])


@wrong("spam_counts", _TRANSPOSED)
def spam_counts_transposed(spam_counts: Array) -> Array:
    return spam_counts.T


@wrong(
    "spam_counts",
    "The four counts must add up to the total. You subtracted the blocked spam twice.",
)
def spam_counts_subtracted_twice(both: int, spam_counts: Array) -> Array:
    return spam_counts - np.array([[0, 0], [0, both]])


@answer(
    "The right predictions are TP and TN, so the accuracy is"
    " $(<<spam_counts[0][0]>> + <<spam_counts[1][1]>>) / <<n>>$."
)
def spam_accuracy(n: int, spam_counts: Array) -> float:
    return np.trace(spam_counts) / n


@wrong("spam_accuracy", "A normal message that is not blocked is a right prediction too.")
def spam_accuracy_positives_only(n: int, spam_counts: Array) -> float:
    return spam_counts[0, 0] / n


@wrong("spam_accuracy", "This is the fraction of the predictions that are wrong.")
def spam_accuracy_error_rate(spam_accuracy: float) -> float:
    return 1 - spam_accuracy


@answer("Precision is $<<both>> / <<blocked>>$, and recall is $<<both>> / <<spam>>$.")
def spam_metrics(spam_counts: Array) -> Array:
    return _precision_recall(spam_counts)


@wrong("spam_metrics", _SWAPPED)
def spam_metrics_swapped(spam_metrics: Array) -> Array:
    return spam_metrics[::-1]


@answer(
    r"$1 / F_1 = \frac{1}{2} (\frac{<<blocked>>}{<<both>>} + \frac{<<spam>>}{<<both>>})$, so"
    r" $F_1 = \frac{2 \cdot <<both>>}{<<blocked>> + <<spam>>}$."
)
def spam_f1(spam_metrics: Array) -> float:
    return 2 * spam_metrics.prod() / spam_metrics.sum()


@wrong("spam_f1", _ARITHMETIC_MEAN)
def spam_f1_arithmetic(spam_metrics: Array) -> float:
    return spam_metrics.mean()


@wrong("spam_f1", _WITHOUT_TWO)
def spam_f1_halved(spam_f1: float) -> float:
    return spam_f1 / 2


# A test for a rare disease.


@value
def screening_sizes(n: int, ill: int) -> Array:
    return n * np.array([ill, 100 - ill]) / 100


@answer(
    "There are $<<screening_sizes[0]>>$ ill people and $<<screening_sizes[1]>>$ healthy people."
    r" Take $<<found>>\%$ of the first number, and $<<alarms>>\%$ of the second."
)
def screening_positives(found: int, alarms: int, screening_sizes: Array) -> Array:
    return screening_sizes * np.array([found, alarms]) / 100


@wrong(
    "screening_positives",
    "The second percentage is a share of the healthy people, not of all people.",
)
def screening_positives_of_all(n: int, alarms: int, screening_positives: Array) -> Array:
    return np.array([screening_positives[0], n * alarms / 100])


@answer("The precision is $<<screening_positives[0]>> / (<<screening_positives:sum>>)$.")
def screening_precision(screening_positives: Array) -> float:
    return screening_positives[0] / screening_positives.sum()


@wrong("screening_precision", _SWAPPED)
def screening_precision_recall(found: int) -> float:
    return found / 100


@wrong("screening_precision", _CLASS_SIZES)
def screening_precision_balanced(found: int, alarms: int) -> float:
    return found / (found + alarms)


@value
def screening_right(screening_sizes: Array, screening_positives: Array) -> float:
    return screening_positives[0] + screening_sizes[1] - screening_positives[1]


@answer(
    "The test is right for $<<screening_positives[0]>> + (<<screening_sizes[1]>> -"
    " <<screening_positives[1]>>)$ people. The other test is right for all"
    " $<<screening_sizes[1]>>$ healthy people, although it finds no ill person. Divide both by"
    " $<<n>>$."
)
def screening_accuracies(n: int, screening_sizes: Array, screening_right: float) -> Array:
    return np.array([screening_right, screening_sizes[1]]) / n


@wrong("screening_accuracies", _CLASS_SIZES)
def screening_accuracies_balanced(found: int, alarms: int, screening_accuracies: Array) -> Array:
    return np.array([(found + 100 - alarms) / 200, screening_accuracies[1]])


@wrong(
    "screening_accuracies", "The second number belongs to a test whose result is always positive."
)
def screening_accuracies_always_positive(ill: int, screening_accuracies: Array) -> Array:
    return np.array([screening_accuracies[0], ill / 100])


# A ROC curve.


@value
def roc_labels(scores: Array, y: Array) -> Array:
    return y[np.argsort(-scores)]


@value
def roc_positives(y: Array) -> int:
    return y.sum()


@value
def roc_negatives(roc_positives: int) -> int:
    return 8 - roc_positives


@answer(
    "From the highest score to the lowest, the labels are $<<roc_labels>>$. Each label 1 adds"
    " $1 / <<roc_positives>>$."
)
def roc_heights(roc_labels: Array, roc_positives: int) -> Array:
    return np.cumsum(roc_labels) / roc_positives


@wrong("roc_heights", "The table is not in order. Sort the examples by their scores first.")
def roc_heights_unsorted(y: Array, roc_positives: int) -> Array:
    return np.cumsum(y) / roc_positives


@wrong("roc_heights", "The example with the highest score is the first to be predicted positive.")
def roc_heights_ascending(roc_labels: Array, roc_positives: int) -> Array:
    return np.cumsum(roc_labels[::-1]) / roc_positives


@wrong(
    "roc_heights", "Divide by the number of positive examples, not by the number of all examples."
)
def roc_heights_of_all(roc_labels: Array) -> Array:
    return np.cumsum(roc_labels) / 8


@answer("In the same order, each label 0 adds $1 / <<roc_negatives>>$.")
def roc_positions(roc_labels: Array, roc_negatives: int) -> Array:
    return np.cumsum(1 - roc_labels) / roc_negatives


@wrong(
    "roc_positions",
    "Divide by the number of negative examples, not by the number of positive predictions.",
)
def roc_positions_of_predicted(roc_labels: Array) -> Array:
    return np.cumsum(1 - roc_labels) / np.arange(1, 9)


@wrong(
    "roc_positions", "Divide by the number of negative examples, not by the number of all examples."
)
def roc_positions_of_all(roc_labels: Array) -> Array:
    return np.cumsum(1 - roc_labels) / 8


@value
def roc_strips(roc_labels: Array, roc_heights: Array) -> Array:
    return roc_heights[roc_labels == 0]


@answer(
    "The curve moves right by $1 / <<roc_negatives>>$ at each negative example. The heights there"
    " are $<<roc_strips>>$, so the area is their sum divided by $<<roc_negatives>>$."
)
def roc_area(roc_heights: Array, roc_positions: Array) -> float:
    return float(np.diff(roc_positions, prepend=0) @ roc_heights)


@wrong("roc_area", "This is the area above the curve. TPR belongs on the vertical axis.")
def roc_area_above(roc_area: float) -> float:
    return 1 - roc_area


@wrong("roc_area", "A step upwards has no width, so it adds no area.")
def roc_area_mean_height(roc_heights: Array) -> float:
    return roc_heights.mean()


# AUC with ties.


@value
def tied_sizes(positives: Array, negatives: Array) -> Array:
    return np.array([negatives.sum(), positives.sum()])


@value
def tied_totals(positives: Array, negatives: Array) -> Array:
    return np.cumsum([negatives, positives], axis=1)[:, :3]


@answer(
    "As the threshold falls, FP is $<<tied_totals[0]>>$ of $<<tied_sizes[0]>>$ negative examples,"
    " and TP is $<<tied_totals[1]>>$ of $<<tied_sizes[1]>>$ positive examples."
)
def tied_points(tied_sizes: Array, tied_totals: Array) -> Array:
    return tied_totals / tied_sizes[:, None]


@wrong("tied_points", "The two rows are swapped. FPR comes first.")
def tied_points_swapped(tied_points: Array) -> Array:
    return tied_points[::-1]


@wrong(
    "tied_points",
    "Every score above the threshold is predicted positive. Add the earlier columns too.",
)
def tied_points_separate(positives: Array, negatives: Array, tied_sizes: Array) -> Array:
    return np.array([negatives, positives])[:, :3] / tied_sizes[:, None]


@value
def tied_below(negatives: Array) -> Array:
    return negatives.sum() - np.cumsum(negatives)


@answer(
    "The numbers of negative examples below each score are $<<tied_below>>$. The first count is"
    r" $<<positives>> \cdot <<tied_below>>$, and the second is"
    r" $<<positives>> \cdot <<negatives>>$."
)
def tied_pairs(positives: Array, negatives: Array, tied_below: Array) -> Array:
    return np.array([positives @ tied_below, positives @ negatives])


@wrong("tied_pairs", "The first count includes the pairs whose scores are equal.")
def tied_pairs_with_ties(tied_pairs: Array) -> Array:
    return np.array([tied_pairs.sum(), tied_pairs[1]])


@wrong(
    "tied_pairs",
    "The first count is of the pairs in which the negative example has the higher score.",
)
def tied_pairs_reversed(tied_sizes: Array, tied_pairs: Array) -> Array:
    return np.array([tied_sizes.prod() - tied_pairs.sum(), tied_pairs[1]])


@answer(
    "Each pair is one cell of the unit square. A sloped line cuts the cells of the ties in half,"
    r" so the area is $(<<tied_pairs[0]>> + <<tied_pairs[1]>> / 2) / (<<tied_sizes[0]>> \cdot"
    " <<tied_sizes[1]>>)$."
)
def tied_area(tied_sizes: Array, tied_pairs: Array) -> float:
    return (tied_pairs[0] + tied_pairs[1] / 2) / tied_sizes.prod()


@wrong("tied_area", "This gives the ties no area. The curve crosses them on a sloped line.")
def tied_area_ties_lose(tied_sizes: Array, tied_pairs: Array) -> float:
    return tied_pairs[0] / tied_sizes.prod()


@wrong(
    "tied_area", "This gives the ties their whole area. The curve crosses them on a sloped line."
)
def tied_area_ties_win(tied_sizes: Array, tied_pairs: Array) -> float:
    return tied_pairs.sum() / tied_sizes.prod()


# Choosing between two models.


@answer(
    r"The positive class has the recall $\mathrm{TP} / <<positives>>$, and the negative class has"
    r" $(<<negatives>> - \mathrm{FP}) / <<negatives>>$."
)
def choice_recalls(positives: int, negatives: int, TP: Array, FP: Array) -> Array:
    return np.column_stack([TP / positives, 1 - FP / negatives])


@wrong(
    "choice_recalls",
    "The second column has the false positive rate, which counts the wrong predictions.",
)
def choice_recalls_false_alarms(positives: int, negatives: int, TP: Array, FP: Array) -> Array:
    return np.column_stack([TP / positives, FP / negatives])


@wrong("choice_recalls", "Each row must belong to one model.")
def choice_recalls_transposed(choice_recalls: Array) -> Array:
    return choice_recalls.T


@value
def choice_misses(positives: int, TP: Array) -> Array:
    return positives - TP


@answer(
    "The false negatives are $<<choice_misses>>$, so the costs are"
    r" $<<FP>> + <<cost>> \cdot <<choice_misses>>$."
)
def choice_costs(FP: Array, cost: int, choice_misses: Array) -> Array:
    return FP + cost * choice_misses


@wrong("choice_costs", _COSTS_SWAPPED)
def choice_costs_swapped(FP: Array, cost: int, choice_misses: Array) -> Array:
    return cost * FP + choice_misses


@wrong("choice_costs", "The false negatives are the positive examples that are not true positives.")
def choice_costs_hits(TP: Array, FP: Array, cost: int) -> Array:
    return FP + cost * TP


@answer(
    "Solve $<<FP[0]>> + <<choice_misses[0]>> b = <<FP[1]>> + <<choice_misses[1]>> b$ for the cost"
    " $b$."
)
def choice_break_even(FP: Array, cost: int, choice_costs: Array) -> float:
    # The false negatives are taken from part (b), so that a wrong count is carried through.
    misses = (choice_costs - FP) / cost
    return (FP[1] - FP[0]) / (misses[0] - misses[1])


@wrong("choice_break_even", "This is the cost in part (b), at which the two totals differ.")
def choice_break_even_given(cost: int) -> float:
    return cost


@wrong("choice_break_even", _COSTS_SWAPPED)
def choice_break_even_inverted(choice_break_even: float) -> float:
    return 1 / choice_break_even


@wrong("choice_break_even", "This compares rates. The total cost depends on the counts.")
def choice_break_even_rates(positives: int, negatives: int, choice_break_even: float) -> float:
    return choice_break_even * positives / negatives
