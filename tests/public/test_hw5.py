"""Public tests for hw5. The hidden tests go further: they cover all that each docstring says."""

import numpy as np
from hypothesis import given

from autograder.testing import assert_close, assert_equal, exercise, numbers, parts
from autograder.testing.strategies import predictions, rankings

# 3 true positives, 1 false positive, 2 false negatives and 4 true negatives.
Y_TRUE = np.array([1, 1, 1, 0, 1, 1, 0, 0, 0, 0])
Y_PRED = np.array([1, 1, 1, 1, 0, 0, 0, 0, 0, 0])
NO_POSITIVES = np.array([0, 0, 0])

LECTURE_LABELS = np.array([1, 0, 1, 1, 0, 1, 0, 0])
LECTURE_SCORES = np.array([0.91, 0.85, 0.77, 0.72, 0.61, 0.48, 0.42, 0.33])


@exercise("apply_threshold")
def test_threshold(student):
    """Scores above the threshold give 1."""
    assert_equal(student.apply_threshold(np.array([0.1, 0.4, 0.8]), 0.3), [0, 1, 1])


@exercise("apply_threshold")
def test_threshold_is_strict(student):
    """A score equal to the threshold gives 0."""
    assert_equal(student.apply_threshold(np.array([0.2, 0.5, 0.9]), 0.5), [0, 0, 1])


@exercise("confusion_counts")
def test_counts(student):
    """The counts are tp, fp, fn and tn, in that order."""
    assert_equal(student.confusion_counts(Y_TRUE, Y_PRED), (3, 1, 2, 4))


@exercise("confusion_counts")
@given(predictions())
def test_counts_cover_every_example(student, labels):
    """The four counts add up to n."""
    counts = numbers(student.confusion_counts(*labels), (4,))
    assert_equal(counts.sum(), len(labels[0]), "the sum of the counts")


@exercise("accuracy")
def test_accuracy(student):
    """7 right predictions out of 10 give 0.7."""
    assert_close(student.accuracy(Y_TRUE, Y_PRED), 0.7)


@exercise("accuracy")
@given(predictions())
def test_perfect_accuracy(student, labels):
    """Perfect predictions give 1."""
    assert_close(student.accuracy(labels[0], labels[0]), 1)


@exercise("precision")
def test_precision(student):
    """3 of the 4 predicted positives are right."""
    assert_close(student.precision(Y_TRUE, Y_PRED), 0.75)


@exercise("precision")
def test_precision_of_nothing(student):
    """Precision is 0 when no example is predicted 1."""
    assert_close(student.precision(np.array([1, 0, 1]), NO_POSITIVES), 0)


@exercise("recall")
def test_recall(student):
    """3 of the 5 positives are found."""
    assert_close(student.recall(Y_TRUE, Y_PRED), 0.6)


@exercise("recall")
def test_recall_of_nothing(student):
    """Recall is 0 when there are no positives."""
    assert_close(student.recall(NO_POSITIVES, np.array([1, 0, 1])), 0)


@exercise("f1_score")
def test_f1(student):
    """Precision 0.75 and recall 0.6 give 2/3."""
    assert_close(student.f1_score(Y_TRUE, Y_PRED), 2 / 3)


@exercise("f1_score")
def test_f1_of_nothing(student):
    """F1 is 0 when no label and no prediction is 1."""
    assert_close(student.f1_score(NO_POSITIVES, NO_POSITIVES), 0)


@exercise("false_positive_rate")
def test_false_positive_rate(student):
    """1 of the 5 negatives is predicted 1."""
    assert_close(student.false_positive_rate(Y_TRUE, Y_PRED), 0.2)


@exercise("false_positive_rate")
@given(predictions())
def test_always_crying_wolf(student, labels):
    """Predicting 1 for everything gives a rate of 1."""
    assert_close(student.false_positive_rate(labels[0], np.ones_like(labels[0])), 1)


@exercise("precision_recall_at")
def test_precision_recall(student):
    """On the handout's eight points, a higher threshold finds fewer positives."""
    result = student.precision_recall_at(LECTURE_LABELS, LECTURE_SCORES, np.array([0.45, 0.7, 0.9]))
    precisions, recalls = parts(result, "precisions", "recalls")
    assert_close(precisions, [2 / 3, 0.75, 1], "precisions")
    assert_close(recalls, [1, 0.75, 0.25], "recalls")


@exercise("roc_curve")
def test_curve(student):
    """For the handout's eight points, the curve goes in steps from (0, 0) to (1, 1)."""
    fpr, tpr = parts(student.roc_curve(LECTURE_LABELS, LECTURE_SCORES), "fpr", "tpr")
    assert_close(fpr, [0, 0, 0.25, 0.25, 0.25, 0.5, 0.5, 0.75, 1], "fpr")
    assert_close(tpr, [0, 0.25, 0.25, 0.5, 0.75, 0.75, 1, 1, 1], "tpr")


@exercise("roc_curve")
def test_curve_with_a_tie(student):
    """Two tied scores give one point."""
    curve = student.roc_curve(np.array([1, 0, 1, 0]), np.array([0.9, 0.5, 0.5, 0.1]))
    fpr, tpr = parts(curve, "fpr", "tpr")
    assert_close(fpr, [0, 0, 0.5, 1], "fpr")
    assert_close(tpr, [0, 0.5, 1, 1], "tpr")


@exercise("roc_auc")
def test_area(student):
    """The handout's eight points have an AUC of 0.75."""
    assert_close(student.roc_auc(LECTURE_LABELS, LECTURE_SCORES), 0.75)


@exercise("roc_auc")
@given(rankings())
def test_reversed_scores(student, ranking):
    """Reversing the ranking changes an AUC of a to 1 − a."""
    y_true, scores = ranking
    forward = numbers(student.roc_auc(y_true, scores), ())
    assert_close(student.roc_auc(y_true, -scores), 1 - forward, "the second AUC")
