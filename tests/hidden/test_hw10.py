"""The tests that grade hw10. Each exercise's first test is its ordinary one."""

from functools import lru_cache
from inspect import unwrap

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.testing import (
    assert_agrees,
    assert_close,
    assert_equal,
    assert_returns,
    exercise,
    load_reference,
    numbers,
    parts,
)
from autograder.testing.edges import LARGE_SCORES, regression_edges
from autograder.testing.slopes import slope_of
from autograder.testing.strategies import arrays, binary_problems, matrices

reference = load_reference(__file__)

FM_NAMES = [f"the gradient for {name}" for name in ("w0", "w", "V")]
NETWORK_NAMES = [f"the gradient for {name}" for name in ("W1", "b1", "w2", "b2")]
XOR = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]), np.array([0, 1, 1, 0])


def waves(*shape):
    """Fixed values between −1 and 1, with no pattern to lean on."""
    return np.sin((1.0 + np.arange(np.prod(shape)) + sum(shape)) ** 2).reshape(shape).round(2)


EDGES = [(X, (y > 0).astype(int), w) for X, y, w in regression_edges() if np.abs(w).max() < 10]
UNUSUAL_FMS = [
    (X, y, w0, w, waves(len(w), k)) for X, y, w in EDGES for w0, k in ((0.5, 1), (-1, 5))
]
UNUSUAL_NETWORKS = [
    (X, y, waves(X.shape[1], h), waves(h), waves(h, 1)[:, 0], b2)
    for X, y, _ in EDGES
    for h, b2 in ((1, 0.5), (2, -1), (3, 0.0), (33, 0.25))
]
UNUSUAL_FMS.append((np.eye(2), np.array([1, 0]), 0.0, np.zeros(2), np.array([[1.0], [2.0]])))
FM = waves(5, 3), np.array([1, 0, 0, 1, 1]), 0.5, waves(3), waves(3, 2)
NETWORK = waves(5, 3), FM[1], waves(3, 4), waves(4), waves(4, 1)[:, 0], -0.5


@st.composite
def machines(draw):
    X, y, w = draw(binary_problems())
    V = draw(arrays((len(w), draw(st.integers(2, 3))), size=0.8))
    return X, y, float(draw(arrays((1,), size=1))[0]), w, V


@st.composite
def networks(draw):
    X, y, _ = draw(binary_problems())
    W1 = draw(arrays((X.shape[1], draw(st.integers(2, 4))), size=1))
    b1, w2 = draw(arrays((2, W1.shape[1]), size=1))
    return X, y, W1, b1, w2, float(draw(arrays((1,), size=1))[0])


def cross_entropy(y, scores):
    return np.mean(np.logaddexp(0, scores) - y * scores)


def fm_loss(X, y, *parameters):
    return cross_entropy(y, unwrap(reference.fm_score)(X, *parameters))


def network_loss(X, y, *parameters):
    return cross_entropy(y, unwrap(reference.network_score)(X, *parameters))


def slopes_of(loss, *arguments):
    """The gradient for each parameter. They come after X and y."""
    return [slope_of(loss, *arguments, position=n) for n in range(2, len(arguments))]


def descend(gradients, names, parameters, n_steps):
    """On XOR, with a student's gradients."""
    for _ in range(n_steps):
        slopes = parts(gradients(*XOR, *parameters), *names)
        pairs = zip(parameters, slopes, strict=True)
        parameters = [value - numbers(slope, np.shape(value)) for value, slope in pairs]
    return parameters


@exercise("cross_features", points=7)
@given(matrices().filter(lambda X: X.shape[1] > 2))
@example(waves(2, 4))
def test_crosses(student, X):
    """There is a column for each pair i < j, with i changing slowly."""
    assert_agrees(student.cross_features, reference.cross_features, X)


@exercise("cross_features", points=4)
def test_crosses_of_any_matrix(student):
    """It works for one row or many, two columns or many, and columns that are 0 or repeated."""
    for X in [*(X for X, _, _ in EDGES if X.shape[1] > 1), waves(1, 2), np.eye(4), np.ones((2, 3))]:
        assert_agrees(student.cross_features, reference.cross_features, X)


@exercise("cross_features", points=1)
def test_a_cross_makes_xor_linear(student):
    """XOR, which no linear model can learn, is x₁ + x₂ − 2x₁x₂."""
    X, y = XOR
    crossed = numbers(student.cross_features(X), (4, 1))
    assert_close(np.hstack([X, crossed]) @ [1, 1, -2], y, "x₁ + x₂ − 2x₁x₂")


@exercise("fm_score", points=12)
@given(machines())
@example(FM)
def test_fm_score(student, machine):
    """The score is a linear function of x, plus (vᵢ·vⱼ)xᵢxⱼ for each pair i < j."""
    X, _, w0, w, V = machine
    pairs = reference.cross_features(X) @ (V @ V.T)[np.triu_indices(len(w), k=1)]
    assert_returns(student.fm_score, X, w0, w, V, expected=w0 + X @ w + pairs)


@exercise("fm_score", points=4)
def test_fm_score_of_any_machine(student):
    """It works for one example or many, one feature, any k, integers, and large scores."""
    for X, _, *parameters in [*UNUSUAL_FMS, (30 * FM[0], *FM[1:])]:
        assert_agrees(student.fm_score, reference.fm_score, X, *parameters)


@lru_cache(maxsize=3)
def many_features(d):
    rng, scale = np.random.default_rng(0), np.sqrt(1.6 / d)
    X, w, V = rng.normal(size=(3, d)), rng.normal(size=d) * scale, rng.normal(size=(d, 4)) * scale
    return (X, 0.5, w, V), reference.fm_score(X, 0.5, w, V)


# In a trial, the features are still too many to number in 16 bits, and their pairs in 31.
@exercise("fm_score", points=8, scale_seconds=20, trial_size=85_000)
def test_fm_score_at_scale(student, size=400_000):
    """With 400,000 features, the time and the memory are linear in d."""
    arguments, expected = many_features(size)
    assert_close(student.fm_score(*arguments), expected)


@exercise("fm_gradients", points=16)
@given(machines())
@example(FM)
def test_fm_gradients_are_the_slopes(student, machine):
    """Each gradient agrees with finite differences of the mean cross-entropy."""
    slopes = slopes_of(fm_loss, *machine)
    assert_returns(student.fm_gradients, *machine, expected=slopes, parts=FM_NAMES)


@exercise("fm_gradients", points=4)
def test_fm_gradients_of_any_machine(student):
    """It works for one example or many, one feature, one class, any k, and integers."""
    for machine in UNUSUAL_FMS:
        expected = reference.fm_gradients(*machine)
        assert_returns(student.fm_gradients, *machine, expected=expected, parts=FM_NAMES)


@exercise("fm_gradients", points=5)
def test_fm_gradients_are_stable(student):
    """The gradients are finite and accurate for scores from −1000 to 1000."""
    for score in LARGE_SCORES:
        for y in ([0], [1]):
            V = np.array([[score / 8], [2.0]])
            machine = np.array([[1.0, 2.0]]), np.array(y), score / 2, np.zeros(2), V
            expected = reference.fm_gradients(*machine)
            assert_returns(student.fm_gradients, *machine, expected=expected, parts=FM_NAMES)


@exercise("fm_gradients", points=1)
def test_fm_learns_xor(student):
    """Gradient descent with these gradients learns XOR."""
    start = [0.0, np.zeros(2), np.array([[0.5], [-0.25]])]
    scores = reference.fm_score(XOR[0], *descend(student.fm_gradients, FM_NAMES, start, 100))
    assert_equal(scores > 0, XOR[1], "the predictions after 100 steps")


@exercise("network_score", points=8)
@given(networks())
@example(NETWORK)
def test_network_score(student, network):
    """The score is tanh(X·W1 + b1)·w2 + b2."""
    assert_agrees(student.network_score, reference.network_score, network[0], *network[2:])


@exercise("network_score", points=4)
def test_score_of_any_network(student):
    """It works for one example or many, one feature, any h, and units whose values are near ±1."""
    saturated = 20 * NETWORK[0], *NETWORK[1:5], 70.0
    for X, _, *parameters in [*UNUSUAL_NETWORKS, saturated]:
        assert_agrees(student.network_score, reference.network_score, X, *parameters)


@exercise("network_gradients", points=16)
@given(networks())
@example(NETWORK)
def test_network_gradients_are_the_slopes(student, network):
    """Each gradient agrees with finite differences of the mean cross-entropy."""
    slopes = slopes_of(network_loss, *network)
    assert_returns(student.network_gradients, *network, expected=slopes, parts=NETWORK_NAMES)


@exercise("network_gradients", points=4)
def test_gradients_of_any_network(student):
    """It works for one example or many, one feature, one class, and any h."""
    for network in UNUSUAL_NETWORKS:
        expected = reference.network_gradients(*network)
        assert_returns(student.network_gradients, *network, expected=expected, parts=NETWORK_NAMES)


@exercise("network_gradients", points=5)
def test_network_gradients_are_stable(student):
    """The gradients are finite and accurate for scores and inputs of tanh from −1000 to 1000."""
    for score in LARGE_SCORES:
        for y in ([0], [1]):
            W1, b1, w2 = np.array([[0.25, score / 2]]), np.array([-0.5, 0]), np.array([score, 0])
            network = np.array([[2.0]]), np.array(y), W1, b1, w2, score
            expected = reference.network_gradients(*network)
            assert_returns(
                student.network_gradients, *network, expected=expected, parts=NETWORK_NAMES
            )


@exercise("network_gradients", points=1)
def test_network_learns_xor(student):
    """Gradient descent with these gradients learns XOR."""
    start = [np.array([[1.0, 0.5], [1.0, 0.75]]), np.array([-0.5, -1]), np.array([0.5, -0.5]), 0.0]
    trained = descend(student.network_gradients, NETWORK_NAMES, start, 100)
    scores = reference.network_score(XOR[0], *trained)
    assert_equal(scores > 0, XOR[1], "the predictions after 100 steps")
