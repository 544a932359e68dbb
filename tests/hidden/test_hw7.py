"""The tests that grade hw7. Each exercise's first test is its ordinary one."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.testing import (
    assert_agrees,
    assert_close,
    assert_convex,
    assert_returns,
    exercise,
    load_reference,
    numbers,
)
from autograder.testing.edges import coincidences
from autograder.testing.slopes import slope_of
from autograder.testing.strategies import (
    learning_rates,
    matrices,
    multiclass_problems,
    vectors,
    with_second_point,
)

reference = load_reference(__file__)

# n, d and K all differ, and the labels are not in order.
UNEVEN = (
    np.array([[1.0, 2.0], [-0.5, 1.5], [2.0, -1.0], [0.5, 0.5]]),
    np.array([2, 0, 1, 2]),
    np.array([[0.5, -0.25, 1.0], [-1.0, 0.75, 0.25]]),
)
UNUSUAL_PROBLEMS = [
    tuple(map(np.array, problem))
    for problem in [
        ([[1.5]], [1], [[0.5, -0.25]]),
        ([[0.5, -1.5]], [0], [[0.5, 1.0, -0.25], [0.25, -1.0, 0.75]]),
        ([[1.5], [-0.5], [2.0]], [2, 0, 1], [[-0.75, 0.5, 0.25]]),
        ([[1.0, 2.0], [-0.5, 1.5]], [1, 0], [[0.75, -0.5], [0.25, 1.0]]),
        ([[1.0, 2.0], [-0.5, 1.5]], [0, 0], [[0.5, 1.0, -0.25], [0.25, -1.0, 0.75]]),
        ([[1.0], [-0.5], [0.25]], [3, 1, 3], [[0.5, 1.0, -0.25, 0.0, 2.0]]),
        *(
            (X, y.astype(int) % K, np.column_stack([theta, theta[::-1], 0 * theta][:K]))
            for X, y, theta in coincidences()
            for K in (2, 3)
        ),
    ]
]
MANY_EXAMPLES = (np.sin(np.arange(2000.0)).reshape(-1, 2), np.arange(1000) % 3, UNEVEN[2])
# Rows far apart in size, which no single shift suits, and gaps at which clipping shows.
LARGE_SCORES = np.array(
    [
        [1000.0, 999.0, 0.0],
        [-1000.0, -998.0, -999.0],
        [-1000.0, 0.0, 1000.0],
        [750.0, 750.0, 750.0],
        [1.0, 2.0, 3.0],
        [0.0, 17.0, 40.0],
        [-12.0, -17.0, -30.0],
        [100.0, 400.0, 401.0],
        [0.0, -743.0, -730.0],
    ]
)
STABILITY_CASES = [
    *LARGE_SCORES[:, None],
    LARGE_SCORES[:2],
    LARGE_SCORES,
    *LARGE_SCORES[:3],
    LARGE_SCORES[[1, 4]],
]
CONFIDENT_PROBLEMS = [
    *((np.array([[4.0]]), np.array([k]), row[None] / 4) for row in LARGE_SCORES for k in range(3)),
    (LARGE_SCORES, np.arange(len(LARGE_SCORES)) % 3, np.eye(3)),
]
THIN_SHAPES = [
    *map(np.array, ([0.5], [[0.5, -1.0, 2.0]], [[0.5], [-1.0]], [[0.5, -1.0], [2.0, 0.25]]))
]
ONE_VS_ALL_OUTPUTS = np.array([[0.99, 0.55, 0.01, 0.67]])
ONE_VS_ALL_WEIGHTS = np.log(ONE_VS_ALL_OUTPUTS / (1 - ONE_VS_ALL_OUTPUTS))


def weighted_row_sum(X, labels):
    """A stand-in for a trainer, whose result shows every label and the order of the rows."""
    are_arrays = isinstance(X, np.ndarray) and isinstance(labels, np.ndarray)
    if not are_arrays or X.ndim != 2 or labels.shape != (len(X),):
        raise ValueError("fit_binary takes NumPy arrays: an (n, d) matrix and (n,) labels")
    return X.T @ (np.arange(1, len(X) + 1) * (labels - 0.25))


@exercise("one_hot", points=4)
@given(multiclass_problems())
@example(UNEVEN)
def test_one_hot(student, problem):
    """Row i is 1 in column y[i] and 0 elsewhere."""
    _, y, W = problem
    assert_agrees(student.one_hot, reference.one_hot, y, W.shape[1], rtol=0)


@exercise("one_hot", points=2)
@pytest.mark.parametrize(
    ("y", "n_classes"),
    [([0, 1], 3), ([3, 1, 3], 5), ([1], 2), ([0, 0], 1), ([11], 12), ([1, 299], 300)],
)
def test_one_hot_with_absent_classes(student, y, n_classes):
    """There are n_classes columns, even if some classes do not occur."""
    y = np.array(y)
    assert_agrees(student.one_hot, reference.one_hot, y, n_classes, rtol=0)


@exercise("softmax", points=5)
@given(matrices())
@example(UNEVEN[2])
def test_softmax(student, scores):
    """Each row's exponentials are divided by that row's total."""
    assert_agrees(student.softmax, reference.softmax, scores)


@exercise("softmax", points=1)
@given(matrices())
def test_softmax_sums_to_one_and_ignores_a_shift(student, scores):
    """Each row sums to 1, and adding a number to a row changes nothing."""
    p = numbers(student.softmax(scores), scores.shape)
    assert_close(p.sum(axis=1), np.ones(len(p)), "the sums of the rows")
    assert_close(
        student.softmax(scores + np.arange(1, len(p) + 1)[:, None]), p, "the second result"
    )


@exercise("softmax", points=1)
@given(vectors())
def test_softmax_of_two_classes_is_the_sigmoid(student, z):
    """With two classes it is the sigmoid of the difference of the scores."""
    scores = np.column_stack([z, np.zeros(len(z))])
    assert_returns(student.softmax, scores, expected=1 / (1 + np.exp(np.column_stack([-z, z]))))


@exercise("softmax", points=2)
def test_softmax_keeps_the_shape(student):
    """It takes a (K,) vector, or a matrix with one row or one column, and keeps the shape."""
    for scores in [np.array([1.0, -0.5, 2.0]), *THIN_SHAPES]:
        assert_agrees(student.softmax, reference.softmax, scores)


@exercise("softmax", points=3)
def test_softmax_is_stable(student):
    """It is finite and accurate for scores from −1000 to 1000, in every row."""
    for scores in STABILITY_CASES:
        assert_agrees(student.softmax, reference.softmax, scores)


@exercise("log_softmax", points=4)
@given(matrices(size=2))
@example(UNEVEN[2])
def test_log_softmax(student, scores):
    """It is the logarithm of the softmax."""
    assert_returns(student.log_softmax, scores, expected=np.log(reference.softmax(scores)))


@exercise("log_softmax", points=2)
def test_log_softmax_keeps_the_shape(student):
    """It takes a (K,) vector, or a matrix with one row or one column, and keeps the shape."""
    for scores in [np.array([1.0, -0.5, 2.0]), *THIN_SHAPES]:
        assert_agrees(student.log_softmax, reference.log_softmax, scores)


@exercise("log_softmax", points=4)
def test_log_softmax_is_stable(student):
    """It is finite and accurate for scores from −1000 to 1000, where the softmax rounds to 0."""
    for scores in STABILITY_CASES:
        assert_agrees(student.log_softmax, reference.log_softmax, scores)


@exercise("softmax_loss", points=6)
@given(multiclass_problems())
@example(UNEVEN)
def test_loss(student, problem):
    """The loss is the mean of −log of the true class's probability."""
    assert_agrees(student.softmax_loss, reference.softmax_loss, *problem)


@exercise("softmax_loss", points=1)
def test_loss_of_the_lecture_example(student):
    """For the label (0, 1, 0) and the prediction (0.1, 0.7, 0.2), the loss is −log 0.7."""
    W = np.log([[0.1, 0.7, 0.2]])
    assert_returns(student.softmax_loss, np.ones((1, 1)), np.array([1]), W, expected=-np.log(0.7))


@exercise("softmax_loss", points=1)
@given(with_second_point(multiclass_problems()))
def test_loss_is_convex(student, problem):
    """The loss is convex in W."""
    X, y, a, b = problem
    assert_convex(lambda W: student.softmax_loss(X, y, W), a, b)


@exercise("softmax_loss", points=2)
def test_loss_of_any_problem(student):
    """It works for one example or many, one feature, and absent classes."""
    for problem in [*UNUSUAL_PROBLEMS, MANY_EXAMPLES]:
        assert_agrees(student.softmax_loss, reference.softmax_loss, *problem)


@exercise("softmax_loss", points=4)
def test_loss_is_stable(student):
    """It is finite and accurate for scores from −1000 to 1000, for right and wrong predictions."""
    for problem in CONFIDENT_PROBLEMS:
        assert_agrees(student.softmax_loss, reference.softmax_loss, *problem)


@exercise("softmax_gradient", points=8)
@given(multiclass_problems())
@example(UNEVEN)
def test_gradient_is_the_slope_of_the_loss(student, problem):
    """The gradient agrees with finite differences of the loss."""
    X, y, W = problem
    slope = slope_of(reference.softmax_loss, X, y, W)
    assert_returns(student.softmax_gradient, X, y, W, expected=slope)


@exercise("softmax_gradient", points=2)
def test_gradient_of_one_example(student):
    """For one example, minus the gradient is (1 − p)x for the true class and −px for the others."""
    x, W = np.array([1.0, 2.0]), np.log([[0.1, 0.7, 0.2], [1.0, 1.0, 1.0]])
    assert_returns(
        student.softmax_gradient,
        x[None],
        np.array([1]),
        W,
        expected=-np.outer(x, [-0.1, 0.3, -0.2]),
    )


@exercise("softmax_gradient", points=3)
def test_gradient_of_any_problem(student):
    """It works for one example or many, one feature, and absent classes."""
    for problem in [*UNUSUAL_PROBLEMS, MANY_EXAMPLES]:
        assert_agrees(student.softmax_gradient, reference.softmax_gradient, *problem)


@exercise("softmax_gradient", points=3)
def test_gradient_is_stable(student):
    """It is finite and accurate for scores from −1000 to 1000."""
    for problem in CONFIDENT_PROBLEMS:
        assert_agrees(student.softmax_gradient, reference.softmax_gradient, *problem)


@exercise("fit_softmax", points=6)
@given(multiclass_problems(), learning_rates(), st.integers(1, 8))
@example(UNEVEN, 0.5, 3)
def test_fit(student, problem, lr, n_steps):
    """W is the result of n_steps batch steps from zeros."""
    X, y, W = problem
    arguments = X, y, W.shape[1], lr, n_steps
    assert_agrees(student.fit_softmax, reference.fit_softmax, *arguments)


@exercise("fit_softmax", points=2)
@pytest.mark.parametrize(
    ("scale", "lr", "n_steps"),
    [(1, 0.5, 0), (1, 0.5, 200), (1, 1e-7, 40), (1e-9, 1e6, 5), (1, 6.0, 3), (100, 1e-4, 3)],
)
def test_fit_takes_exactly_n_steps(student, scale, lr, n_steps):
    """It takes exactly n_steps steps of that size: none or many, tiny or large."""
    arguments = scale * UNEVEN[0], np.array([2, 0, 1, 0]), 3, lr, n_steps
    assert_agrees(student.fit_softmax, reference.fit_softmax, *arguments)
    separable = np.eye(2), np.array([1, 0]), 2, min(20 * lr, 10), n_steps
    assert_agrees(student.fit_softmax, reference.fit_softmax, *separable)


@exercise("fit_softmax", points=2)
def test_fit_of_any_problem(student):
    """It works for one example or many, one feature, and absent classes."""
    for X, y, W in [*UNUSUAL_PROBLEMS, MANY_EXAMPLES]:
        arguments = X, y, W.shape[1], 0.5, 2
        assert_agrees(student.fit_softmax, reference.fit_softmax, *arguments)


@exercise("reduce_parameters", points=6)
@given(matrices(size=2).filter(lambda W: W.shape[1] > 2))
@example(UNEVEN[2])
def test_reduced_parameters(student, W):
    """With a zero column appended, the result gives the same probabilities as W."""
    assert_agrees(student.reduce_parameters, reference.reduce_parameters, W)


@exercise("reduce_parameters", points=2)
@pytest.mark.parametrize(
    "W", [[[3.0, 1.0]], [[1.0, 4.0], [0.5, -2.0], [0.0, 1.0]], [[1.0, -2.0, 0.0]]]
)
def test_reduced_parameters_of_thin_matrices(student, W):
    """The result is (d, K − 1) for two classes and for one feature too."""
    W = np.array(W)
    assert_agrees(student.reduce_parameters, reference.reduce_parameters, W)


@exercise("reduce_parameters", points=1)
def test_reduced_parameters_of_coarse_matrices(student):
    """Columns may be equal, zero, or add up to zero."""
    for W in [*(W for _, _, W in UNUSUAL_PROBLEMS), np.array([[1.0, 2.0], [3.0, -2.0]])]:
        assert_agrees(student.reduce_parameters, reference.reduce_parameters, W)


@exercise("fit_one_vs_all", points=7)
@given(multiclass_problems())
@example(UNEVEN)
def test_one_vs_all(student, problem):
    """Column k is what fit_binary gives for class k against the rest."""
    X, y, W = problem
    arguments = X, y, W.shape[1], weighted_row_sum
    assert_agrees(student.fit_one_vs_all, reference.fit_one_vs_all, *arguments)


@exercise("fit_one_vs_all", points=3)
def test_one_vs_all_of_any_problem(student):
    """An absent class is fitted too, and it works for one example or one feature."""
    for X, y, W in UNUSUAL_PROBLEMS:
        arguments = X, y, W.shape[1], weighted_row_sum
        assert_close(student.fit_one_vs_all(*arguments), reference.fit_one_vs_all(*arguments))


@exercise("one_vs_all_proba", points=3)
@given(multiclass_problems())
@example(UNEVEN)
def test_one_vs_all_probabilities(student, problem):
    """Each entry is the sigmoid of its own score."""
    X, _, W = problem
    assert_agrees(student.one_vs_all_proba, reference.one_vs_all_proba, X, W)


@exercise("one_vs_all_proba", points=1)
def test_one_vs_all_probabilities_are_not_renormalised(student):
    """The outputs 0.99, 0.55, 0.01, 0.67 are not rescaled, and axes of length 1 are kept."""
    assert_returns(
        student.one_vs_all_proba, np.ones((1, 1)), ONE_VS_ALL_WEIGHTS, expected=ONE_VS_ALL_OUTPUTS
    )
    for X, _, W in UNUSUAL_PROBLEMS:
        assert_agrees(student.one_vs_all_proba, reference.one_vs_all_proba, X, W)


@exercise("one_vs_all_proba", points=2)
def test_one_vs_all_probabilities_are_stable(student):
    """They are finite and accurate for scores from −1000 to 1000."""
    for X, W in [(np.ones((1, 1)), LARGE_SCORES[2:3]), (LARGE_SCORES, np.eye(3))]:
        assert_agrees(student.one_vs_all_proba, reference.one_vs_all_proba, X, W)


def has_clear_winners(problem):
    X, _, W = problem
    return np.diff(np.sort(X @ W, axis=1), axis=1).min() > 1e-3


@exercise("predict_class", points=4)
@given(multiclass_problems().filter(has_clear_winners))
@example(UNEVEN)
def test_predicted_class(student, problem):
    """Each example gets the class with the highest score."""
    X, _, W = problem
    # A row whose scores are all negative is an edge case, so it is mirrored here.
    X = np.where((X @ W).max(axis=1, keepdims=True) > 0, X, -X)
    assert_agrees(student.predict_class, reference.predict_class, X, W, rtol=0)


@exercise("predict_class", points=2)
def test_predicted_class_on_a_tie(student):
    """On a tie, the lowest index is chosen."""
    X = np.array([[1.0, 1.0, 0.0], [0.0, 2.0, 2.0], [0.0, 0.0, 0.0], [-1.0, -2.0, -1.0]])
    assert_returns(student.predict_class, X, np.eye(3), expected=[0, 1, 0, 0], rtol=0)
    assert_returns(student.predict_class, X[:, :2], np.eye(2), expected=[0, 1, 0, 0], rtol=0)
    for n_classes in (2, 4, 40):
        W = (np.arange(n_classes)[None] >= n_classes // 2).astype(float)
        assert_returns(
            student.predict_class,
            np.array([[1.0], [-1.0]]),
            W,
            expected=[n_classes // 2, 0],
            rtol=0,
        )


@exercise("predict_class", points=2)
def test_predicted_class_on_any_scores(student):
    """The highest score is chosen when all are negative, large or close, and for one example."""
    assert_returns(student.predict_class, np.ones((1, 1)), ONE_VS_ALL_WEIGHTS, expected=[0], rtol=0)
    X = np.array(
        [[-3.0, -2.0, -4.0], [40.0, 45.0, 50.0], [1.0, 1.0 + 2.0**-30, 0.0], [-9e9, -8e9, -7e9]]
    )
    assert_returns(student.predict_class, X, np.eye(3), expected=[1, 2, 1, 2], rtol=0)
    for n_classes in (2, 3, 4):
        X = (np.eye(n_classes) - 1.5) / 4
        assert_returns(
            student.predict_class, X, np.eye(n_classes), expected=np.arange(n_classes), rtol=0
        )
