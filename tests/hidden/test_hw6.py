"""The tests that grade hw6. Each exercise's first test is its ordinary one."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.testing import (
    assert_agrees,
    assert_convex,
    assert_returns,
    exercise,
    load_reference,
)
from autograder.testing.edges import LARGE_SCORES, as_arrays, coincidences
from autograder.testing.slopes import slope_of
from autograder.testing.strategies import (
    binary_problems,
    distributions,
    learning_rates,
    vectors,
    with_second_point,
)

reference = load_reference(__file__)


WITH_ZEROS = as_arrays(
    ([0.0, 1.0], [0.0, 1.0]),
    ([0.25, 0.0, 0.75], [0.5, 0.25, 0.25]),
    ([0.5, 0.0, 0.0, 0.5], [0.25, 0.0, 0.125, 0.625]),
    ([1.0], [1.0]),
)
WITH_TINY_PROBABILITIES = as_arrays(
    ([0.5, 0.5], [1e-9, 1 - 1e-9]),
    ([0.75, 0.25], [1.0, 1e-300]),
    ([1e-7, 1 - 1e-7], [1e-30, 1.0]),
)
TALL = (
    np.array([[1.0, 2.0], [-0.5, 1.5], [2.0, -1.0]]),
    np.array([1, 0, 1]),
    np.array([0.5, -0.25]),
)
UNUSUAL_PROBLEMS = as_arrays(
    ([[1.5]], [1], [0.5]),
    ([[0.5, -1.5, 2.0]], [0], [0.5, 1.0, -0.25]),
    ([[1.5], [-0.5], [2.0]], [1, 0, 0], [-0.75]),
    ([[1.0, 2.0], [-0.5, 1.5]], [0, 1], [0.75, -0.5]),
    ([[1.0, 2.0, 0.5], [-0.5, 1.5, 1.0]], [1, 1], [0.5, -0.25, 1.0]),
    ([[1.0, 2.0], [-0.5, 1.5], [0.0, 0.0]], [0, 0, 0], [0.0, 0.0]),
    ([[1.5, 0.25], [-0.5, 1.5], [0.75, -1.0]], [1, 0, 1], [1, -2]),
    *((X, (y > 0).astype(int), theta) for X, y, theta in coincidences()),
)
CONFIDENT_PROBLEMS = as_arrays(
    *(([[score / 4]], [label], [4.0]) for score in LARGE_SCORES for label in (0, 1)),
    ([[10.0, 0.0], [0.0, 10.0], [0.01, 0.02], [5.0, -5.0]], [0, 0, 1, 1], [100.0, -100.0]),
    ([[900.0, -899.0]], [1], [1.0, 1.0]),
)
MANY_EXAMPLES = (
    np.sin(np.arange(4000.0)).reshape(-1, 2),
    np.arange(2000) % 3 % 2,
    np.array([1.0, -2.0]),
)
MEANS = st.integers(-30, 30).map(lambda tenths: tenths / 10)
VARIANCES = st.integers(2, 40).map(lambda tenths: tenths / 10)
ANY_SHAPE = [
    *(0.0, 1.5, -2.25, 0, 2, -3, np.float64(0.5)),
    *map(np.array, (0.5, [-0.5], [[1.0], [-2.0]], [[0.5, -1.0], [2.0, 0.0]], [-2, 0, 1])),
    np.arange(-6, 6).reshape(2, 3, 2) / 4,
]
LARGE_Z = [np.array([-1000.0, 0.0, 1000.0]), np.array(LARGE_SCORES), -1000.0, 1000.0]


@exercise("entropy", points=4)
@given(distributions(1))
def test_entropy(student, distribution):
    """Entropy is −Σ p log p, with natural logarithms."""
    assert_agrees(student.entropy, reference.entropy, *distribution)


@exercise("entropy", points=2)
def test_entropy_with_zeros(student):
    """An impossible outcome adds nothing, but a rare one is still counted."""
    for p, _ in WITH_ZEROS + WITH_TINY_PROBABILITIES:
        assert_agrees(student.entropy, reference.entropy, p)


@exercise("cross_entropy", points=3)
@given(distributions())
@example((np.array([0.2, 0.8]), np.array([0.6, 0.4])))
def test_cross_entropy(student, pair):
    """Cross-entropy is −Σ p log q."""
    assert_agrees(student.cross_entropy, reference.cross_entropy, *pair)


@exercise("cross_entropy", points=1)
def test_cross_entropy_of_the_lecture_examples(student):
    """For a one-hot p, it is −log of the probability given to the true class."""
    assert_returns(
        student.cross_entropy, np.array([0.0, 1.0]), np.array([0.3, 0.7]), expected=-np.log(0.7)
    )
    truth, guess = np.array([0.0, 1.0, 0.0, 0.0, 0.0]), np.array([0.1, 0.6, 0.05, 0.05, 0.2])
    assert_returns(student.cross_entropy, truth, guess, expected=-np.log(0.6))


@exercise("cross_entropy", points=2)
def test_cross_entropy_with_zeros(student):
    """Terms with p = 0 are 0, and a tiny q is not clipped."""
    for pair in WITH_ZEROS + WITH_TINY_PROBABILITIES:
        assert_agrees(student.cross_entropy, reference.cross_entropy, *pair)


def are_far_apart(pair):
    return reference.kl_divergence(*pair) > 0.1


@exercise("kl_divergence", points=4)
@given(distributions().filter(are_far_apart))
@example((np.array([0.1, 0.9]), np.array([0.6, 0.4])))
def test_kl(student, pair):
    """KL(p‖q) is Σ p log(p/q), which is H(p, q) − H(p)."""
    p, q = pair
    assert_returns(
        student.kl_divergence, p, q, expected=reference.cross_entropy(p, q) - reference.entropy(p)
    )


@exercise("kl_divergence", points=2)
@given(distributions())
@example((np.array([0.5, 0.5]), np.array([0.1, 0.9])))
def test_kl_laws(student, pair):
    """It is 0 for two equal distributions, never negative, and not symmetric."""
    p, q = pair
    assert_returns(student.kl_divergence, p, p, expected=0)
    assert_agrees(student.kl_divergence, reference.kl_divergence, q, p)


@exercise("kl_divergence", points=2)
def test_kl_with_zeros(student):
    """Terms with p = 0 are 0, and a tiny q is not clipped."""
    for pair in WITH_ZEROS + WITH_TINY_PROBABILITIES:
        assert_agrees(student.kl_divergence, reference.kl_divergence, *pair)


@exercise("gaussian_kl", points=6)
@given(st.tuples(MEANS, VARIANCES, MEANS, VARIANCES))
@example((0.5, 2.0, -1.0, 3.0))
def test_gaussian_kl(student, gaussians):
    """It is KL(p‖q) for Gaussians with the given means and variances."""
    assert_agrees(student.gaussian_kl, reference.gaussian_kl, *gaussians)


@exercise("gaussian_kl", points=2)
@pytest.mark.parametrize(
    "gaussians",
    [(1.5, 2.0, 1.5, 2.0), (1, 3, 4, 2), (0.0, 1e-16, 0.0, 3e-16), (-500.0, 1e6, 500.0, 1e-3)],
)
def test_gaussian_kl_at_the_extremes(student, gaussians):
    """It works for equal, narrow, wide and distant Gaussians."""
    assert_agrees(student.gaussian_kl, reference.gaussian_kl, *gaussians)


@exercise("sigmoid", points=4)
@given(vectors())
@example(np.array([-1.0, 2.0]))
def test_sigmoid(student, z):
    """σ(z) is 1 / (1 + exp(−z)), entry by entry."""
    assert_agrees(student.sigmoid, reference.sigmoid, z)


@exercise("sigmoid", points=2)
def test_sigmoid_keeps_the_shape(student):
    """It takes a number or an array of any shape, of floats or integers."""
    for z in ANY_SHAPE:
        assert_agrees(student.sigmoid, reference.sigmoid, z)


@exercise("sigmoid", points=2)
def test_sigmoid_is_stable(student):
    """It is finite and accurate from −1000 to 1000."""
    for z in LARGE_Z:
        assert_agrees(student.sigmoid, reference.sigmoid, z)


def sum_of_sigmoids(z):
    return reference.sigmoid(z).sum()


@exercise("sigmoid_derivative", points=3)
@given(vectors())
@example(np.array([-1.0, 2.0]))
def test_sigmoid_derivative(student, z):
    """It agrees with finite differences of the sigmoid."""
    slope = slope_of(sum_of_sigmoids, z)
    assert_returns(student.sigmoid_derivative, z, expected=slope)


@exercise("sigmoid_derivative", points=1)
def test_sigmoid_derivative_keeps_the_shape(student):
    """It takes a number or an array of any shape, of floats or integers."""
    for z in ANY_SHAPE:
        assert_agrees(student.sigmoid_derivative, reference.sigmoid_derivative, z)


@exercise("sigmoid_derivative", points=2)
def test_sigmoid_derivative_is_stable(student):
    """It is finite and accurate from −1000 to 1000."""
    for z in LARGE_Z:
        assert_agrees(student.sigmoid_derivative, reference.sigmoid_derivative, z)


@exercise("predict_proba", points=4)
@given(binary_problems())
@example(TALL)
def test_probabilities(student, problem):
    """Each probability is the sigmoid of that example's score."""
    X, _, theta = problem
    assert_agrees(student.predict_proba, reference.predict_proba, X, theta)


@exercise("predict_proba", points=2)
def test_probabilities_of_any_problem(student):
    """It works for one example, one feature, and a theta of integers."""
    for X, _, theta in UNUSUAL_PROBLEMS:
        assert_agrees(student.predict_proba, reference.predict_proba, X, theta)


@exercise("predict_proba", points=2)
def test_probabilities_are_stable(student):
    """They are finite and accurate for scores from −1000 to 1000."""
    for scores in ([1000.0, -1000.0], LARGE_SCORES):
        X, theta = np.array([[score / 4, 1.0] for score in scores]), np.array([4.0, 0.0])
        assert_agrees(student.predict_proba, reference.predict_proba, X, theta)
    X, _, theta = CONFIDENT_PROBLEMS[-1]
    assert_agrees(student.predict_proba, reference.predict_proba, X, theta)


@exercise("logistic_loss", points=7)
@given(binary_problems())
@example(TALL)
def test_loss(student, problem):
    """The loss is the mean cross-entropy of the labels and the probabilities."""
    assert_agrees(student.logistic_loss, reference.logistic_loss, *problem)


@exercise("logistic_loss", points=2)
@given(with_second_point(binary_problems()))
def test_loss_is_convex(student, problem):
    """The loss is convex in θ."""
    X, y, a, b = problem
    assert_convex(lambda theta: student.logistic_loss(X, y, theta), a, b)


@exercise("logistic_loss", points=2)
def test_loss_of_any_problem(student):
    """It works for one example or many, one feature, one class, and a theta of integers."""
    for problem in [*UNUSUAL_PROBLEMS, MANY_EXAMPLES]:
        assert_agrees(student.logistic_loss, reference.logistic_loss, *problem)


@exercise("logistic_loss", points=5)
def test_loss_is_stable(student):
    """Up to ±1000, a large score gives a loss of |score| if it is wrong, and 0 if it is right."""
    for problem in CONFIDENT_PROBLEMS:
        assert_agrees(student.logistic_loss, reference.logistic_loss, *problem)


@exercise("logistic_gradient", points=8)
@given(binary_problems())
@example(TALL)
def test_gradient_is_the_slope_of_the_loss(student, problem):
    """The gradient agrees with finite differences of the loss."""
    X, y, theta = problem
    slope = slope_of(reference.logistic_loss, X, y, theta)
    assert_returns(student.logistic_gradient, X, y, theta, expected=slope)


@exercise("logistic_gradient", points=3)
def test_gradient_of_any_problem(student):
    """It works for one example or many, one feature, one class, and a theta of integers."""
    for problem in [*UNUSUAL_PROBLEMS, MANY_EXAMPLES]:
        assert_agrees(student.logistic_gradient, reference.logistic_gradient, *problem)


@exercise("logistic_gradient", points=3)
def test_gradient_is_stable(student):
    """It is finite and accurate for scores from −1000 to 1000."""
    for problem in CONFIDENT_PROBLEMS:
        assert_agrees(student.logistic_gradient, reference.logistic_gradient, *problem)


@exercise("fit_logistic", points=7)
@given(binary_problems(), learning_rates(), st.integers(1, 8))
@example(TALL, 0.5, 3)
def test_fit(student, problem, lr, n_steps):
    """θ is the result of n_steps batch steps from zeros."""
    X, y, _ = problem
    assert_agrees(student.fit_logistic, reference.fit_logistic, X, y, lr, n_steps)


@exercise("fit_logistic", points=3)
@pytest.mark.parametrize(
    ("scale", "lr", "n_steps"),
    [(1, 0.5, 0), (1, 0.5, 200), (1, 1e-7, 40), (1e-9, 1e6, 5), (1, 6.0, 3), (100, 1e-4, 3)],
)
def test_fit_takes_exactly_n_steps(student, scale, lr, n_steps):
    """It takes exactly n_steps steps of that size: none or many, tiny or large."""
    X, y = scale * np.array([[1.0, 2.0], [-0.5, 1.5], [1.0, 1.0]]), np.array([1, 1, 0])
    assert_agrees(student.fit_logistic, reference.fit_logistic, X, y, lr, n_steps)
    separable = np.eye(2), np.array([1, 0]), min(20 * lr, 10), n_steps
    assert_agrees(student.fit_logistic, reference.fit_logistic, *separable)


@exercise("fit_logistic", points=2)
def test_fit_of_any_problem(student):
    """It works for one example or many, one feature, and one class."""
    for X, y, _ in [*UNUSUAL_PROBLEMS, MANY_EXAMPLES]:
        assert_agrees(student.fit_logistic, reference.fit_logistic, X, y, 0.5, 2)


def is_clear_cut(problem):
    X, _, theta = problem
    return np.abs(X @ theta).min() > 0.01


@exercise("separates", points=4)
@given(binary_problems().filter(is_clear_cut))
@example((np.array([[0.5, 0.5], [0.5, 2.0]]), None, np.array([0.5, -0.25])))
def test_separates(student, problem):
    """It is True when every example is on the correct side, and False when even one is not."""
    half, _, theta = problem
    # With their mirror images, both classes occur even after one label is flipped.
    X = np.vstack([half, -half / 2])
    y = (X @ theta > 0).astype(int)
    assert_returns(student.separates, X, y, theta, expected=True, rtol=0)
    assert_returns(student.separates, X, y, -theta, expected=False, rtol=0)
    for row in (np.argmax(y), np.argmin(y), len(y) - 1):
        assert_returns(
            student.separates, X, y ^ (np.arange(len(y)) == row), theta, expected=False, rtol=0
        )


@exercise("separates", points=3)
@pytest.mark.parametrize("label", [1, 0])
def test_separates_is_strict(student, label):
    """An example on the boundary is not separated, but one very close to it can be."""
    y, theta, side = np.array([1, 0, label]), np.array([1.0, -1.0]), 2 * label - 1
    for offset, expected in ((0.0, False), (2.0**-45, True), (-(2.0**-45), False)):
        X = np.array([[2.0, 1.0], [1.0, 2.0], [1.0 + side * offset, 1.0]])
        assert_returns(student.separates, X, y, theta, expected=expected, rtol=0)
    assert_returns(student.separates, X, y, np.zeros(2), expected=False, rtol=0)


@exercise("separates", points=1)
def test_separates_any_problem(student):
    """It works for one example, one feature, one class, and a theta of integers."""
    for X, y, theta in UNUSUAL_PROBLEMS:
        for direction in (theta, -theta):
            assert_agrees(student.separates, reference.separates, X, y, direction, rtol=0)
