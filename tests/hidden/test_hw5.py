"""The tests that grade hw5. Each exercise's first test is its ordinary one."""

from functools import lru_cache

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.testing import (
    assert_agrees,
    assert_close,
    assert_parts_close,
    assert_returns,
    exercise,
    load_reference,
    numbers,
)
from autograder.testing.strategies import predictions, rankings, vectors

reference = load_reference(__file__)

LECTURE = (
    np.array([1, 0, 1, 1, 0, 1, 0, 0]),
    np.array([0.91, 0.85, 0.77, 0.72, 0.61, 0.48, 0.42, 0.33]),
)
TINY = 2.0**-40
# Halfway between hundredths, so that no generated score equals one.
THRESHOLDS = st.integers(10, 89).map(lambda hundredths: (hundredths + 0.5) / 100)


def with_counts(tp, fp, fn, tn):
    counts = [tp, fp, fn, tn]
    return np.repeat([1, 0, 1, 0], counts), np.repeat([1, 1, 0, 0], counts)


ALL_CELLS_DIFFER = with_counts(1, 2, 4, 7)
# Every way for some cells to be empty, with one example in a cell and with several.
EMPTY_CELLS = [
    with_counts(*(np.array(present) * sizes))
    for sizes in ([1, 1, 1, 1], [2, 3, 5, 1])
    for present in np.ndindex(2, 2, 2, 2)
    if 0 < sum(present) < 4
] + [with_counts(1, 200, 199, 0)]
# More than a byte can count.
MANY = with_counts(300, 400, 700, 1100)
UNUSUAL_SCORES = [
    ([1, 0], [2.0, 1.0]),
    ([1, 0], [1.0, 2.0]),
    ([0, 1, 0, 1, 0], [-3.0, -1.0, -2.0, -4.0, -5.0]),
    ([0, 1, 1, 0, 0], [0.0, 40.0, 1.0, 50.0, -1.0]),
    ([1, 0, 1, 0, 0], [1e300, 1e200, -1e200, -1e300, 7.0]),
    ([1, 0, 1, 0], [0.5 + 3 * TINY, 0.5 + 2 * TINY, 0.5 + TINY, 0.5]),
    ([0, 1, 0, 1], [1e-300, 4e-300, 3e-300, 2e-300]),
]
TIED_SCORES = [
    ([1, 0], [0.5, 0.5]),
    ([0, 1], [0.5, 0.5]),
    ([1, 1, 0, 0, 0], [0.75, 0.75, 0.5, 0.25, 0.25]),
    ([0, 1, 1, 0, 1, 0, 1], [1.0, 1.0, 1.0, 0.5, 0.0, 0.0, -0.0]),
]


# The size of a test at scale counts its distinct scores. With the tied ones, that is a million.
DISTINCT, TRIAL_DISTINCT, MOST_TIED = 900_000, 200_000, 100_000


@lru_cache(maxsize=3)
def many_scores(size):
    """Balanced classes, with this many distinct scores and a group that shares one value.

    The group is as large in a trial as at full size, so that the same counts overflow 32 bits.
    """
    rng, n_tied = np.random.default_rng(0), min(2 * size // 3, MOST_TIED)
    y_true = rng.permutation(size + n_tied) % 2
    scores = rng.normal(size=len(y_true)) + y_true
    scores[rng.choice(len(scores), n_tied, replace=False)] = 0.25
    return y_true, scores


@lru_cache(maxsize=6)
def at_scale(function, size):
    return function(*many_scores(size))


def check_precision_recall(student, *arguments):
    result, expected = (
        student.precision_recall_at(*arguments),
        reference.precision_recall_at(*arguments),
    )
    assert_parts_close(result, expected, "precisions", "recalls")


def check_curve(student, y_true, scores):
    y_true, scores = np.array(y_true), np.array(scores)
    assert_agrees(student.roc_curve, reference.roc_curve, y_true, scores, parts=("fpr", "tpr"))


def check_area(student, y_true, scores):
    y_true, scores = np.array(y_true), np.array(scores)
    wins = [(p > n) + (p == n) / 2 for p in scores[y_true == 1] for n in scores[y_true == 0]]
    assert_returns(student.roc_auc, y_true, scores, expected=np.mean(wins))


@exercise("apply_threshold", points=3)
@given(rankings(), THRESHOLDS)
@example((np.array([1, 0, 1]), np.array([0.4, 0.1, 0.8])), 0.25)
def test_threshold(student, ranking, threshold):
    """Scores above the threshold give 1, and those below give 0."""
    _, scores = ranking
    assert_agrees(student.apply_threshold, reference.apply_threshold, scores, threshold, rtol=0)


@exercise("apply_threshold", points=2)
@pytest.mark.parametrize("threshold", [0.5, 0.0, 1.0, -2.0])
def test_threshold_is_strict(student, threshold):
    """A score equal to the threshold gives 0, and one just above gives 1."""
    assert_returns(student.apply_threshold, np.array([threshold]), threshold, expected=[0], rtol=0)
    scores = threshold + np.array([-TINY, 0, TINY])
    assert_returns(student.apply_threshold, scores, threshold, expected=[0, 0, 1], rtol=0)


@exercise("apply_threshold", points=1)
@given(vectors(), st.integers(-4, 4))
@example(np.array([-3.0, 0.5, 7.0, 2.5]), 2)
@example(np.array([-3.0, 0.5, -1.5]), -2)
def test_threshold_on_any_numbers(student, scores, whole):
    """Scores and thresholds may be outside the range from 0 to 1."""
    threshold = whole + 0.125
    assert_agrees(student.apply_threshold, reference.apply_threshold, scores, threshold, rtol=0)


@exercise("confusion_counts", points=7)
@given(predictions())
@example(ALL_CELLS_DIFFER)
def test_counts(student, labels):
    """The counts are tp, fp, fn and tn, in that order."""
    assert_agrees(student.confusion_counts, reference.confusion_counts, *labels, rtol=0)


@exercise("confusion_counts", points=3)
def test_counts_with_empty_cells(student):
    """A count may be large or 0, and one class may have no examples."""
    for labels in [*EMPTY_CELLS, MANY]:
        assert_agrees(student.confusion_counts, reference.confusion_counts, *labels, rtol=0)


@exercise("accuracy", points=4)
@given(predictions())
@example(ALL_CELLS_DIFFER)
def test_accuracy(student, labels):
    """Accuracy is the fraction of predictions that are right."""
    assert_agrees(student.accuracy, reference.accuracy, *labels)


@exercise("accuracy", points=2)
def test_accuracy_with_empty_cells(student):
    """It works for many examples, and when all are right, all are wrong, or a class is missing."""
    for labels in [*EMPTY_CELLS, MANY]:
        assert_agrees(student.accuracy, reference.accuracy, *labels)


@exercise("precision", points=5)
@given(predictions())
@example(ALL_CELLS_DIFFER)
def test_precision(student, labels):
    """Precision is tp / (tp + fp)."""
    assert_agrees(student.precision, reference.precision, *labels)


@exercise("precision", points=3)
def test_precision_with_empty_cells(student):
    """It is 0 when no example is predicted 1. It also works when any count is 0 or large."""
    for labels in [*EMPTY_CELLS, MANY]:
        assert_agrees(student.precision, reference.precision, *labels)


@exercise("recall", points=5)
@given(predictions())
@example(ALL_CELLS_DIFFER)
def test_recall(student, labels):
    """Recall is tp / (tp + fn)."""
    assert_agrees(student.recall, reference.recall, *labels)


@exercise("recall", points=3)
def test_recall_with_empty_cells(student):
    """It is 0 when there are no positives. It also works when any count is 0 or large."""
    for labels in [*EMPTY_CELLS, MANY]:
        assert_agrees(student.recall, reference.recall, *labels)


def is_fairly_good(labels):
    return reference.precision(*labels) + reference.recall(*labels) > 1


@exercise("f1_score", points=6)
@given(predictions().filter(is_fairly_good))
@example(with_counts(7, 2, 4, 1))
def test_f1_score(student, labels):
    """F1 is 2tp / (2tp + fp + fn)."""
    assert_agrees(student.f1_score, reference.f1_score, *labels)


@exercise("f1_score", points=1)
@given(predictions())
@example(ALL_CELLS_DIFFER)
def test_f1_score_of_poor_predictions(student, labels):
    """It works when the precision and the recall are very low."""
    assert_agrees(student.f1_score, reference.f1_score, *labels)


@exercise("f1_score", points=3)
def test_f1_score_with_empty_cells(student):
    """It is 0 when there are no true positives. It also works when any count is 0 or large."""
    for labels in [*EMPTY_CELLS, MANY]:
        assert_agrees(student.f1_score, reference.f1_score, *labels)


@exercise("false_positive_rate", points=5)
@given(predictions())
@example(ALL_CELLS_DIFFER)
def test_false_positive_rate(student, labels):
    """The false positive rate is fp / (fp + tn)."""
    assert_agrees(student.false_positive_rate, reference.false_positive_rate, *labels)


@exercise("false_positive_rate", points=3)
def test_false_positive_rate_with_empty_cells(student):
    """It is 0 when there are no negatives. It also works when any count is 0 or large."""
    for labels in [*EMPTY_CELLS, MANY]:
        assert_agrees(student.false_positive_rate, reference.false_positive_rate, *labels)


@exercise("precision_recall_at", points=6)
@given(rankings(), st.lists(THRESHOLDS, min_size=2, max_size=5, unique=True))
@example(LECTURE, [0.4, 0.5, 0.8])
def test_precision_recall(student, ranking, thresholds):
    """There is one precision and one recall for each threshold."""
    y_true, scores = ranking
    # One sure positive keeps 0/0 out of the ordinary test.
    check_precision_recall(student, np.r_[y_true, 1], np.r_[scores, 0.95], np.sort(thresholds))


@exercise("precision_recall_at", points=2)
@pytest.mark.parametrize("thresholds", [[0.6], [0.8, 0.4], [0.5, 0.8, 0.1, 0.5, 0.7]])
def test_precision_recall_keeps_the_order(student, thresholds):
    """The results are in the order of the given thresholds, including repeated ones."""
    check_precision_recall(student, *LECTURE, np.array(thresholds))


@exercise("precision_recall_at", points=2)
def test_precision_recall_is_strict(student):
    """A score equal to the threshold is predicted 0."""
    y_true, scores = np.array([1, 0, 1, 0, 1, 0]), np.array([2.0, 0.5, 0.5, 0.25, 0.0, -1.0])
    check_precision_recall(student, y_true, scores, np.array([-1.0, 0.0, 0.25, 0.5 - TINY, 0.5]))


@exercise("precision_recall_at", points=2)
@pytest.mark.parametrize("y_true", [[1, 0, 1], [0, 0, 0], [1, 1, 1], [1], [0]])
def test_precision_recall_of_nothing(student, y_true):
    """0/0 is 0, for a threshold above every score and for labels with no positive."""
    scores = np.array([0.2, 0.6, 0.8])[: len(y_true)]
    check_precision_recall(student, np.array(y_true), scores, np.array([-1.0, 0.5, 2.0]))


@exercise("precision_recall_at", points=1)
def test_sweep_on_coarse_scores(student):
    """Any threshold may come first, even one at which no example is predicted 1."""
    rng = np.random.default_rng(0)
    for n in np.arange(40) % 5 + 1:
        y_true, scores = rng.integers(2, size=n), rng.integers(-1, 3, n) / 4
        check_precision_recall(student, y_true, scores, rng.integers(-2, 4, 4) / 4)


@exercise("roc_curve", points=7)
@given(rankings())
@example(LECTURE)
@example((np.array([0, 1, 0]), np.array([0.2, 0.5, 0.7])))
def test_curve(student, ranking):
    """After (0, 0), the curve has one point for each score, from highest to lowest."""
    check_curve(student, *ranking)


@exercise("roc_curve", points=4)
@given(rankings(ties=True))
@example(TIED_SCORES[0])
@example(TIED_SCORES[1])
@example(TIED_SCORES[2])
@example(TIED_SCORES[3])
def test_curve_with_ties(student, ranking):
    """Tied scores give one point together."""
    check_curve(student, *ranking)


@exercise("roc_curve", points=2)
def test_curve_on_any_numbers(student):
    """Scores may be negative, very large, or very close but not equal."""
    for ranking in UNUSUAL_SCORES:
        check_curve(student, *ranking)


@exercise("roc_curve", points=3, scale_seconds=30, trial_size=TRIAL_DISTINCT)
def test_curve_at_scale(student, size=DISTINCT):
    """A million scores take O(n log n) time."""
    curve = student.roc_curve(*many_scores(size))
    assert_parts_close(curve, at_scale(reference.roc_curve, size), "fpr", "tpr")


@exercise("roc_auc", points=6)
@given(rankings())
@example((np.array([0, 1, 0, 0]), np.array([0.2, 0.3, 0.7, 0.6])))
def test_area(student, ranking):
    """AUC is the probability that a positive has a higher score than a negative."""
    check_area(student, *ranking)


@exercise("roc_auc", points=1)
def test_area_of_the_lecture_example(student):
    """The handout's eight points have an AUC of 0.75."""
    assert_returns(student.roc_auc, *LECTURE, expected=0.75)


@exercise("roc_auc", points=4)
@given(rankings(ties=True))
@example(TIED_SCORES[0])
@example(TIED_SCORES[1])
@example(TIED_SCORES[2])
@example(TIED_SCORES[3])
def test_area_with_ties(student, ranking):
    """A tie between a positive and a negative counts as one half."""
    check_area(student, *ranking)


@exercise("roc_auc", points=1)
@given(rankings())
@example(LECTURE)
def test_area_depends_on_order_alone(student, ranking):
    """A strictly increasing transformation of the scores does not change the AUC."""
    y_true, scores = ranking
    before = numbers(student.roc_auc(y_true, scores), ())
    assert_close(student.roc_auc(y_true, np.exp(9 * scores) - 100), before, "the second AUC")


@exercise("roc_auc", points=1)
def test_area_on_any_numbers(student):
    """Scores may be negative, very large, integers, or very close but not equal."""
    for ranking in [*UNUSUAL_SCORES, ([0, 1, 0, 1], [3, 7, -2, 1])]:
        check_area(student, *ranking)


@exercise("roc_auc", points=3, scale_seconds=30, trial_size=TRIAL_DISTINCT)
def test_area_at_scale(student, size=DISTINCT):
    """A million scores take O(n log n) time."""
    assert_close(student.roc_auc(*many_scores(size)), at_scale(reference.roc_auc, size))
