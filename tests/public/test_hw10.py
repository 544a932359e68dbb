"""Public tests for hw10. The hidden tests go further: they cover all that each docstring says."""

import numpy as np

from autograder.testing import assert_close, assert_parts_close, exercise

X = np.array([[1.0, 2.0, 0.0], [2.0, -1.0, 1.0]])
Y = np.array([1, 0])
W = np.array([0.5, -1.0, 0.25])
V = np.array([[1.0, 0.5], [0.5, -0.5], [-1.0, 1.0]])
B1, W2 = np.array([0.5, -1.0]), np.array([2.0, -1.0])


@exercise("cross_features")
def test_crosses(student):
    """Four features give six pairs."""
    crossed = student.cross_features(np.array([[1.0, 2.0, 3.0, 5.0], [2.0, 0.0, -1.0, 4.0]]))
    assert_close(crossed, [[2, 3, 5, 6, 10, 15], [0, -2, 8, 0, 0, -4]])


@exercise("fm_score")
def test_fm_score(student):
    """Two examples with three features, and k = 2."""
    assert_close(student.fm_score(X, 1.0, W, V), [0, 2.75])


@exercise("fm_score")
def test_a_feature_is_not_paired_with_itself(student):
    """When only one feature is non-zero, there is no pair, and the score is linear."""
    assert_close(student.fm_score(2 * np.eye(3), 1.0, W, V), [2, -1, 1.5])


@exercise("fm_gradients")
def test_fm_gradients(student):
    """The three gradients on two examples."""
    expected = (
        0.219956675,
        [0.68991335, -0.969956675, 0.469956675],
        [[-1.659870025, 1.659870025], [-0.969956675, -1.18991335], [0.704935012, 0.704935012]],
    )
    assert_parts_close(student.fm_gradients(X, Y, 1.0, W, V), expected, "for w0", "for w", "for V")


@exercise("network_score")
def test_network_score(student):
    """Two examples with three features, and two hidden units."""
    assert_close(student.network_score(X, V, B1, W2, -2.0), [0.87837685, -1.381959942])


@exercise("network_gradients")
def test_network_gradients(student):
    """The four gradients on two examples."""
    expected = (
        [[0.160767807, -0.009746825], [-0.099896897, 0.071173379], [0.084286502, -0.018133406]],
        [0.076481305, 0.008386581],
        [-0.068368833, 0.223666052],
        -0.04640992,
    )
    gradients = student.network_gradients(X, Y, V, B1, W2, -2.0)
    assert_parts_close(gradients, expected, "for W1", "for b1", "for w2", "for b2")
