"""Public tests for hw6. The hidden tests go further: they cover all that each docstring says."""

import numpy as np
from hypothesis import given

from autograder.testing import assert_close, assert_convex, assert_equal, exercise, numbers
from autograder.testing.strategies import binary_problems, distributions, vectors, with_second_point

X = np.array([[1.0, 2.0], [3.0, 0.0], [-1.0, 1.0]])
Y = np.array([1, 0, 1])
THETA = np.array([1.0, -0.25])


@exercise("entropy")
def test_entropy(student):
    """Four equally likely outcomes have entropy log 4."""
    assert_close(student.entropy(np.full(4, 0.25)), np.log(4))


@exercise("entropy")
def test_entropy_with_a_zero(student):
    """An impossible outcome adds nothing."""
    assert_close(student.entropy(np.array([0.5, 0.5, 0.0])), np.log(2))


@exercise("cross_entropy")
def test_cross_entropy(student):
    """For p = (0.5, 0.5) and q = (0.25, 0.75), it is 0.8370."""
    assert_close(student.cross_entropy(np.array([0.5, 0.5]), np.array([0.25, 0.75])), 0.83698822)


@exercise("cross_entropy")
def test_cross_entropy_of_a_label(student):
    """For p = (0, 1) and q = (0.3, 0.7), it is −log 0.7."""
    assert_close(student.cross_entropy(np.array([0.0, 1.0]), np.array([0.3, 0.7])), -np.log(0.7))


@exercise("kl_divergence")
def test_kl(student):
    """For p = (0.5, 0.5) and q = (0.25, 0.75), it is 0.1438."""
    assert_close(student.kl_divergence(np.array([0.5, 0.5]), np.array([0.25, 0.75])), 0.14384104)


@exercise("kl_divergence")
@given(distributions(1))
def test_kl_to_itself(student, distribution):
    """For two equal distributions, it is 0."""
    assert_close(student.kl_divergence(*distribution, *distribution), 0)


@exercise("gaussian_kl")
def test_gaussian_kl(student):
    """For p with mean 0 and variance 1, and q with mean 1 and variance 4, it is 0.4431."""
    assert_close(student.gaussian_kl(0.0, 1.0, 1.0, 4.0), 0.44314718)


@exercise("gaussian_kl")
def test_gaussian_kl_to_itself(student):
    """For two equal Gaussians, it is 0."""
    assert_close(student.gaussian_kl(2.0, 3.0, 2.0, 3.0), 0)


@exercise("sigmoid")
def test_sigmoid(student):
    """σ is 0.5 at 0 and increases with z."""
    assert_close(student.sigmoid(np.array([-1.0, 0.0, 2.0])), [0.26894142, 0.5, 0.88079708])


@exercise("sigmoid")
@given(vectors())
def test_sigmoid_is_symmetric(student, z):
    """σ(z) and σ(−z) add up to 1."""
    total = numbers(student.sigmoid(z), z.shape) + numbers(student.sigmoid(-z), z.shape)
    assert_close(total, np.ones(z.shape), "the sum of the two")


@exercise("sigmoid")
def test_sigmoid_of_a_number(student):
    """It takes a single number too."""
    assert_close(student.sigmoid(0.0), 0.5)


@exercise("sigmoid_derivative")
def test_sigmoid_derivative(student):
    """The slope is greatest at 0, where it is 0.25."""
    slopes = student.sigmoid_derivative(np.array([-1.0, 0.0, 2.0]))
    assert_close(slopes, [0.19661193, 0.25, 0.10499359])


@exercise("predict_proba")
def test_probabilities(student):
    """Scores of 0.5, 3 and −1.25 give 0.622, 0.953 and 0.223."""
    assert_close(student.predict_proba(X, THETA), [0.62245933, 0.95257413, 0.22270014])


@exercise("logistic_loss")
def test_loss(student):
    """One correct and two wrong predictions give a mean loss of 1.6749."""
    assert_close(student.logistic_loss(X, Y, THETA), 1.67486447)


@exercise("logistic_loss")
@given(with_second_point(binary_problems()))
def test_loss_is_convex(student, problem):
    """The loss is convex in θ."""
    X, y, a, b = problem
    assert_convex(lambda theta: student.logistic_loss(X, y, theta), a, b)


@exercise("logistic_loss")
def test_confident_miss(student):
    """A wrong prediction with a score of 1000 has a loss of 1000."""
    assert_close(student.logistic_loss(np.array([[1.0]]), np.array([0]), np.array([1000.0])), 1000)


@exercise("logistic_gradient")
def test_gradient(student):
    """The gradient is correct for three examples, at θ = 0 and elsewhere."""
    assert_close(student.logistic_gradient(X, Y, np.zeros(2)), [0.5, -0.5])
    assert_close(student.logistic_gradient(X, Y, THETA), [1.08582719, -0.51079373])


@exercise("fit_logistic")
def test_fit(student):
    """The first step from zeros is opposite to the gradient, and the second starts from there."""
    assert_close(student.fit_logistic(X, Y, 0.1, 1), [-0.05, 0.05])
    assert_close(student.fit_logistic(X, Y, 0.1, 2), [-0.09584096, 0.09833420])


@exercise("separates")
def test_separates(student):
    """One θ puts all three examples on the correct side, and another θ only two."""
    assert_equal(student.separates(X, Y, np.array([-1.0, 1.0])), True)
    assert_equal(student.separates(X, Y, np.array([1.0, 2.0])), False)
