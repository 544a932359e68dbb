"""Public tests for hw2. The hidden tests go further: they cover all that each docstring says."""

import numpy as np
from hypothesis import given

from autograder.testing import (
    assert_at_most,
    assert_close,
    assert_equal,
    exercise,
    numbers,
    runs_in_worker,
)
from autograder.testing.randomness import (
    assert_follows_rng,
    assert_partition,
    group_numbers,
    index_arrays,
)
from autograder.testing.strategies import arrays

X = np.array([[1.0, 2.0], [3.0, 0.0], [-1.0, 1.0]])
Y = np.array([2.0, 0.0, 1.5])
THETA = np.array([1.0, -0.5])


@runs_in_worker
def squared_norm(theta):
    return np.sum(np.square(theta))


@runs_in_worker
def twice(theta):
    return np.multiply(2, theta)


@runs_in_worker
def in_a_ring(point):
    return 1 <= np.linalg.norm(point) <= 3


@exercise("batch_gradient_descent")
def test_path(student):
    """On ‖θ‖² with a rate of 0.25, each step halves θ."""
    path = student.batch_gradient_descent(twice, np.array([4.0, -8.0]), 0.25, 2)
    assert_close(path, [[4, -8], [2, -4], [1, -2]])


@exercise("batch_gradient_descent")
def test_path_of_no_steps(student):
    """With no steps, the path has only the starting point."""
    assert_close(student.batch_gradient_descent(twice, THETA, 0.25, 0), [THETA])


@exercise("sgd_epoch")
def test_sgd(student):
    """It takes three steps, on rows 2, 0 and 1."""
    assert_close(student.sgd_epoch(X, Y, THETA, 0.1, np.array([2, 0, 1])), [0.087, 0.14])


@exercise("make_minibatches")
def test_minibatches(student):
    """Seven examples with a batch size of 3 give batches of 3, 3 and 1."""
    batches = index_arrays(student.make_minibatches(7, 3, np.random.default_rng(0)))
    assert_partition(batches, 7, omits="drops_the_last_batch", repeats="repeats_examples")
    assert_equal([len(batch) for batch in batches], [3, 3, 1], "the sizes")


@exercise("make_minibatches")
def test_minibatches_are_random(student):
    """The randomness of the batches comes only from rng."""
    assert_follows_rng(
        lambda rng: group_numbers(index_arrays(student.make_minibatches(30, 5, rng))),
        ignores="ignores_rng",
        fixed="never_reshuffles",
    )


@exercise("minibatch_epoch")
def test_minibatch_epoch(student):
    """It takes two steps: on rows 2 and 0, then on row 1."""
    batches = [np.array([2, 0]), np.array([1])]
    assert_close(student.minibatch_epoch(X, Y, THETA, 0.1, batches), [0.095, -0.15])


@exercise("combine_gradients")
def test_combined_gradient(student):
    """It is correct for shards of 5, 2 and 3 examples."""
    assert_close(student.combine_gradients(X, np.array([5, 2, 3])), [0.8, 1.3])


@exercise("segment_in_set")
def test_segment(student):
    """A short segment stays in a ring, and one across the middle does not."""
    a = np.array([2.0, 0.0])
    assert_equal(student.segment_in_set(in_a_ring, a, np.array([0.0, 2.0]), 5), True)
    assert_equal(student.segment_in_set(in_a_ring, a, -a, 5), False)


@exercise("segment_in_set")
def test_segment_includes_its_ends(student):
    """The end points are tested too."""
    a, b = np.array([2.0, 0.0]), np.array([3.25, 0.0])
    assert_equal(student.segment_in_set(in_a_ring, a, b, 3), False)


@exercise("convexity_gap")
def test_gap(student):
    """At t = 0.25, the chord of ‖θ‖² from (4, 0) to (0, 2) is 3.75 above the function."""
    a, b = np.array([4.0, 0.0]), np.array([0.0, 2.0])
    assert_close(student.convexity_gap(squared_norm, a, b, 0.25), 3.75)


@exercise("convexity_gap")
@given(arrays((2, 3)))
def test_gap_of_a_convex_function(student, ends):
    """The gap of a convex function is never negative."""
    gap = numbers(student.convexity_gap(squared_norm, *ends, 0.3), ())
    assert_at_most(-gap, 0, "minus the gap")


@exercise("max_stable_learning_rate")
def test_stable_rate(student):
    """The limit is correct for three examples with two features."""
    assert_close(student.max_stable_learning_rate(X), 0.53752470)


@exercise("best_of_restarts")
def test_restarts(student):
    """Of three runs on ‖θ‖², the last has the lowest end point."""
    assert_close(student.best_of_restarts(squared_norm, twice, X, 0.25, 2), [-0.25, 0.25])
