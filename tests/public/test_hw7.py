"""Public tests for hw7. The hidden tests go further: they cover all that each docstring says."""

import numpy as np
from hypothesis import given

from autograder.testing import assert_close, assert_equal, exercise, numbers
from autograder.testing.strategies import matrices, multiclass_problems

# With these weights, the rows of X have probabilities (0.1, 0.7, 0.2) and (0.5, 0.25, 0.25).
X = np.eye(2)
Y = np.array([1, 0])
W = np.log([[1.0, 7.0, 2.0], [2.0, 1.0, 1.0]])
PROBABILITIES = np.array([[0.1, 0.7, 0.2], [0.5, 0.25, 0.25]])


def sum_of_positive_rows(X, labels):
    return X.T @ labels


@exercise("one_hot")
def test_one_hot(student):
    """Each row has a single 1, in its label's column."""
    expected = [[0, 0, 1], [1, 0, 0], [0, 1, 0], [1, 0, 0]]
    assert_equal(student.one_hot(np.array([2, 0, 1, 0]), 3), expected)


@exercise("softmax")
def test_softmax(student):
    """Scores of log 1, log 7 and log 2 give 0.1, 0.7 and 0.2."""
    assert_close(student.softmax(W), PROBABILITIES)


@exercise("softmax")
@given(matrices())
def test_softmax_sums_to_one(student, scores):
    """Each row sums to 1."""
    totals = numbers(student.softmax(scores), scores.shape).sum(axis=1)
    assert_close(totals, np.ones(len(scores)), "the sums of the rows")


@exercise("softmax")
def test_softmax_of_a_large_vector(student):
    """It takes a (K,) vector, and large scores do not overflow."""
    assert_close(student.softmax(np.array([1000.0, 1000.0])), [0.5, 0.5])


@exercise("log_softmax")
def test_log_softmax(student):
    """It is the logarithm of the probabilities."""
    assert_close(student.log_softmax(W), np.log(PROBABILITIES))


@exercise("log_softmax")
def test_log_softmax_of_a_large_gap(student):
    """A score 1000 below the other gives −1000."""
    assert_close(student.log_softmax(np.array([0.0, 1000.0])), [-1000, 0])


@exercise("softmax_loss")
def test_loss(student):
    """True classes with probabilities 0.7 and 0.5 give a mean loss of 0.5249."""
    assert_close(student.softmax_loss(X, Y, W), 0.52491106)


@exercise("softmax_loss")
@given(multiclass_problems())
def test_loss_of_knowing_nothing(student, problem):
    """With all weights 0, the loss is log K."""
    X, y, W = problem
    assert_close(student.softmax_loss(X, y, np.zeros(W.shape)), np.log(W.shape[1]))


@exercise("softmax_gradient")
def test_gradient(student):
    """The gradient is correct for two examples and three classes."""
    assert_close(student.softmax_gradient(X, Y, W), [[0.05, -0.15, 0.1], [-0.25, 0.125, 0.125]])


@exercise("softmax_gradient")
@given(multiclass_problems())
def test_gradient_rows_sum_to_zero(student, problem):
    """Adding the same number to every class's weight changes nothing, so each row sums to 0."""
    X, y, W = problem
    totals = numbers(student.softmax_gradient(X, y, W), W.shape).sum(axis=1)
    assert_close(totals, np.zeros(len(W)), "the sums of the rows", atol=1e-5)


@exercise("fit_softmax")
def test_fit(student):
    """One step from zeros raises the score of each example's class, and lowers the others."""
    assert_close(student.fit_softmax(X, Y, 3, 0.6, 1), [[-0.1, 0.2, -0.1], [0.2, -0.1, -0.1]])


@exercise("reduce_parameters")
def test_reduced_parameters(student):
    """Two columns and a zero column give the same model as three columns."""
    reduced = student.reduce_parameters(np.array([[5.0, 3.0, 1.0], [0.0, 4.0, 3.0]]))
    assert_close(reduced, [[4, 2], [-3, 1]])


@exercise("fit_one_vs_all")
def test_one_vs_all(student):
    """If fit_binary adds up its positive rows, column k is the sum of class k's rows."""
    X, y = np.array([[1.0, 0.5], [2.0, 0.0], [4.0, 1.0], [8.0, 3.0]]), np.array([0, 2, 0, 1])
    assert_close(student.fit_one_vs_all(X, y, 3, sum_of_positive_rows), [[5, 8, 2], [1.5, 3, 0]])


@exercise("one_vs_all_proba")
def test_one_vs_all_probabilities(student):
    """Each classifier gives its own probability, and a row need not sum to 1."""
    assert_close(student.one_vs_all_proba(X, W), [[1 / 2, 7 / 8, 2 / 3], [2 / 3, 1 / 2, 1 / 2]])


@exercise("predict_class")
def test_predicted_class(student):
    """Each example gets the class with the highest score."""
    assert_equal(student.predict_class(X, W), [1, 0])


@exercise("predict_class")
def test_predicted_class_on_a_tie(student):
    """On a tie, the lowest index is chosen."""
    assert_equal(student.predict_class(np.array([[1.0]]), np.array([[0.0, 2.0, 2.0]])), [1])
