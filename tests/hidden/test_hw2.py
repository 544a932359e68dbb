"""The tests that grade hw2. Each exercise's first test is its ordinary one."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.testing import (
    assert_agrees,
    assert_close,
    assert_equal,
    assert_returns,
    assert_that,
    exercise,
    load_reference,
    numbers,
    runs_in_worker,
)
from autograder.testing.edges import arrays_only, as_arrays, regression_edges
from autograder.testing.randomness import (
    assert_equally_likely,
    assert_follows_rng,
    assert_partition,
    assert_well_mixed,
    group_numbers,
    index_arrays,
)
from autograder.testing.strategies import (
    arrays,
    learning_rates,
    matrices,
    regression_problems,
    seeds,
    vectors,
)

reference = load_reference(__file__)

EDGES = regression_edges()
[TALL] = as_arrays(
    ([[1.5, 2.0], [-0.5, 1.25], [2.0, -1.0], [0.25, 0.5]], [1.0, -2.5, 0.75, 2.0], [0.5, -0.25])
)
NO_ROWS = np.array([], dtype=int)


@runs_in_worker
def gradient_of_a_bowl(theta, curvature, tilt):
    return curvature @ theta - tilt


# This is J's gradient on TALL. Its formula answers an exercise, so only two products are sent.
gradient_of_j = gradient_of_a_bowl.bind(
    curvature=TALL[0].T @ TALL[0] / len(TALL[0]), tilt=TALL[0].T @ TALL[1] / len(TALL[0])
)


@runs_in_worker
def two_wells(theta):
    """The well on the negative side is the deeper one."""
    return np.sum((np.square(theta) - 1) ** 2 / 4 + np.multiply(theta, 0.1))


@runs_in_worker
def two_wells_shifted(theta, wells, offset):
    return wells(theta) + offset


@runs_in_worker
def two_wells_gradient(theta):
    return np.power(theta, 3) - theta + 0.1


@runs_in_worker
def squared_norm(theta):
    return np.sum(np.square(theta))


@runs_in_worker
def squared_norm_gradient(theta):
    return np.multiply(2, theta)


@exercise("batch_gradient_descent", points=8)
@given(vectors(size=1, longest=4), learning_rates(), st.integers(2, 6))
@example(np.array([0.5, -1.5]), 0.25, 3)
def test_path(student, theta0, lr, n_steps):
    """The path is theta0, then θ after each step opposite to the gradient."""
    arguments = two_wells_gradient, theta0, lr, n_steps
    assert_agrees(student.batch_gradient_descent, reference.batch_gradient_descent, *arguments)


@exercise("batch_gradient_descent", points=3)
@pytest.mark.parametrize(
    ("start", "lr", "n_steps"),
    [(1, 0.1, 0), (1, 0.1, 1), (1, 0.4, 60), (0, 0.1, 3), (1, 1e-3, 1200), (1e-9, 4.0, 24)],
)
def test_path_takes_exactly_n_steps(student, start, lr, n_steps):
    """It takes exactly n_steps steps: none or many, with a zero gradient, or diverging."""
    arguments = squared_norm_gradient, start * np.array([2.0, -1.0]), lr, n_steps
    assert_agrees(student.batch_gradient_descent, reference.batch_gradient_descent, *arguments)


@exercise("batch_gradient_descent", points=2)
def test_path_from_any_start(student):
    """theta0 may hold integers, or have one entry."""
    for theta0 in (np.array([1, -2]), np.array([0.5]), np.array([2])):
        for n_steps in (3, 0):
            arguments = arrays_only(two_wells_gradient), theta0, 0.1, n_steps
            assert_agrees(
                student.batch_gradient_descent, reference.batch_gradient_descent, *arguments
            )


@exercise("batch_gradient_descent", points=1)
def test_starts_meet_only_on_a_convex_function(student):
    """On J, all runs end at the least-squares θ. With two local minima, their ends differ."""
    X, y, _ = TALL
    ends = []
    for theta0 in (np.array([2.0, 1.0]), np.array([-2.0, -1.5])):
        path = numbers(student.batch_gradient_descent(gradient_of_j, theta0, 0.4, 60), (61, 2))
        assert_close(path[-1], np.linalg.lstsq(X, y)[0], "the end of the path")
        path = student.batch_gradient_descent(two_wells_gradient, theta0, 0.1, 60)
        ends.append(numbers(path, (61, 2))[-1])
    assert_equal(np.sign(ends), [[1, 1], [-1, -1]], "the signs of the two ends")


@exercise("sgd_epoch", points=8)
@given(regression_problems(), learning_rates(), seeds())
@example(TALL, 0.25, 3)
def test_sgd(student, problem, lr, seed):
    """Each example in the order takes one step, starting where the previous step ended."""
    order = np.random.default_rng(seed).permutation(len(problem[0]))
    assert_agrees(student.sgd_epoch, reference.sgd_epoch, *problem, lr, order)


@exercise("sgd_epoch", points=3)
def test_sgd_in_any_order(student):
    """The order may repeat or omit rows, or be empty."""
    for order in (*map(np.array, ([2], [0], [3, 3, 0], [1, 0, 1, 2, 3, 0, 2])), NO_ROWS):
        assert_agrees(student.sgd_epoch, reference.sgd_epoch, *TALL, 0.1, order)


@exercise("sgd_epoch", points=3)
def test_sgd_on_any_problem(student):
    """It works for one example or many, one feature or many, integers, and large steps."""
    for X, y, theta in EDGES:
        assert_agrees(student.sgd_epoch, reference.sgd_epoch, X, y, theta, 1e-3, np.arange(len(y)))
    assert_agrees(student.sgd_epoch, reference.sgd_epoch, *TALL, 3, np.arange(4))


def batches_of(student, n, batch_size, rng, *, may_end_empty=True):
    """Check the batches and return them. Only one test charges for an empty last batch."""
    batches = index_arrays(student.make_minibatches(n, batch_size, rng))
    if may_end_empty and n % batch_size == 0 and batches and not len(batches[-1]):
        batches.pop()
    assert_partition(batches, n, omits="drops_the_last_batch", repeats="repeats_examples")
    sizes = [len(batch) for batch in batches]
    expected = [min(batch_size, n - start) for start in range(0, n, batch_size)]
    assert_that(all(sizes), "A batch is empty.", batches, "none", mistake="empty_last_batch")
    is_evened_out = sizes != expected and max(sizes) - min(sizes) <= 1
    assert_that(
        sizes == expected,
        "The batches have the wrong sizes.",
        sizes,
        f"sizes {expected}",
        mistake="evens_out_the_sizes" if is_evened_out and len(sizes) == len(expected) else None,
    )
    return batches


@exercise("make_minibatches", points=5)
@given(st.integers(2, 5), st.integers(2, 5), seeds())
@example(3, 2, 0)
def test_minibatches(student, n_batches, batch_size, seed):
    """The batches have batch_size indices each, and hold every index once."""
    batches_of(student, n_batches * batch_size, batch_size, np.random.default_rng(seed))


@exercise("make_minibatches", points=3)
def test_minibatches_of_any_size(student):
    """The remaining examples form a shorter last batch, and no batch is empty."""
    sizes = [(7, 3), (10, 4), (11, 4), (3, 5), (4, 4), (5, 1), (1, 1), (1, 3), (3001, 300)]
    sizes += [(count * size, size) for count in range(2, 6) for size in range(2, 6)]
    for n, batch_size in [*sizes, (40, 4), (30, 1)]:
        batches_of(student, n, batch_size, np.random.default_rng(0), may_end_empty=False)


@exercise("make_minibatches", points=4)
def test_minibatches_are_random(student):
    """Only rng gives the randomness. Any indices can share a batch, or be in the last one."""

    def groups(n, batch_size):
        return lambda rng: group_numbers(batches_of(student, n, batch_size, rng))

    for n, batch_size in ((40, 4), (41, 4), (30, 1)):
        assert_follows_rng(groups(n, batch_size), ignores="ignores_rng", fixed="never_reshuffles")
    assert_well_mixed(lambda rng: batches_of(student, 12, 4, rng), "shuffles_in_part")
    observation = "Some indices are in the last batch far more often than others."
    assert_equally_likely(lambda rng: groups(7, 3)(rng) == 2, observation, "shuffles_in_part")


@exercise("minibatch_epoch", points=7)
@given(arrays((6, 2)), arrays((6,)), arrays((2,)), learning_rates(), st.integers(2, 3), seeds())
def test_minibatch_epoch(student, X, y, theta, lr, batch_size, seed):
    """Each batch takes one step on its own mean objective, from the previous result."""
    batches = reference.make_minibatches(len(y), batch_size, np.random.default_rng(seed))
    assert_agrees(student.minibatch_epoch, reference.minibatch_epoch, X, y, theta, lr, batches)


@exercise("minibatch_epoch", points=3)
def test_minibatch_epoch_on_any_batches(student):
    """Batches may differ in size, share rows or leave some out, and there may be none."""
    for rows in ([[3, 0, 1], [2]], [[2], [0, 3, 1]], [[1, 2]], [[0, 1], [3, 1, 2], [0, 1]], []):
        batches = [np.array(batch) for batch in rows]
        assert_agrees(student.minibatch_epoch, reference.minibatch_epoch, *TALL, 0.1, batches)


@exercise("minibatch_epoch", points=2)
def test_minibatch_epoch_at_the_extremes(student):
    """One batch of all examples gives a batch step, and batches of one example give SGD."""
    theta, order = TALL[2], np.array([2, 0, 3, 1])
    one_step, sgd = theta - 3 * gradient_of_j(theta), reference.sgd_epoch(*TALL, 0.2, order)
    assert_returns(student.minibatch_epoch, *TALL, 3, [order], expected=one_step)
    assert_returns(student.minibatch_epoch, *TALL, 0.2, list(order[:, None]), expected=sgd)


@exercise("minibatch_epoch", points=2)
def test_minibatch_epoch_on_any_problem(student):
    """It works for one example or many, one feature or many, and integers."""
    for X, y, theta in EDGES:
        batches = reference.make_minibatches(len(y), 1 + len(y) // 2, np.random.default_rng(0))
        for each in (batches, list(np.arange(len(y))[:5, None])):
            assert_agrees(
                student.minibatch_epoch, reference.minibatch_epoch, X, y, theta, 0.1, each
            )


@exercise("combine_gradients", points=6)
@given(matrices(), seeds())
@example(TALL[0], 1)
def test_combined_gradient(student, per_shard, seed):
    """It is the mean over all the examples, so a larger shard has more weight."""
    sizes = 1 + np.random.default_rng(seed).permutation(9)[: len(per_shard)]
    per_example = np.repeat(per_shard, sizes, axis=0)
    assert_returns(student.combine_gradients, per_shard, sizes, expected=per_example.mean(axis=0))


@exercise("combine_gradients", points=2)
def test_combined_gradient_of_any_shards(student):
    """It works for one shard or many, one feature or many, and equal or huge sizes."""
    for gradients, _, _ in EDGES:
        rank = np.arange(len(gradients))
        for sizes in (rank + 2, np.full(len(rank), 3), 1 + rank % 2 * 10**6):
            assert_agrees(student.combine_gradients, reference.combine_gradients, gradients, sizes)


@runs_in_worker
def in_a_disc(point):
    return np.linalg.norm(point) < 3


@runs_in_worker
def outside_a_hole(point, hole, radius):
    return np.linalg.norm(point - hole) > radius


def everywhere_but(hole, radius=1e-7):
    return outside_a_hole.bind(hole=hole, radius=radius)


@runs_in_worker
def at_those_points_only(point, origin, step, count):
    """The set is a row of dots, of which only the nearest can hold the point."""
    offset = point - origin
    nearest = min(max(np.rint(offset @ step / (step @ step)), 0), count - 1)
    return bool(np.linalg.norm(offset - nearest * step) < 1e-7)


@runs_in_worker
def in_the_unit_cube(point):
    return np.all(np.abs(point) <= 1)


@exercise("segment_in_set", points=4)
@given(arrays((2, 2)), st.sampled_from([3, 5, 9]))
def test_segment(student, ends, n_points):
    """It is True in a disc, and False when the middle of the segment is removed from the set."""
    assert_returns(student.segment_in_set, in_a_disc, *ends, n_points, expected=True, rtol=0)
    # The hole is wide enough that points which stop short of an end still fall into it.
    outside_the_middle = everywhere_but(ends.mean(axis=0), np.linalg.norm(ends[1] - ends[0]) / 5)
    assert_returns(
        student.segment_in_set, outside_the_middle, *ends, n_points, expected=False, rtol=0
    )


@exercise("segment_in_set", points=3)
@pytest.mark.parametrize("n_points", [2, 3, 4, 5, 7, 9, 11, 50, 301])
def test_segment_tries_the_stated_points(student, n_points):
    """The result depends on all n_points points, including both ends, and on no other point."""
    a, b = np.array([1.0, -2.0]), np.array([-3.0, 0.5])
    points = np.linspace(a, b, n_points)
    dots = at_those_points_only.bind(origin=a, step=points[1] - a, count=n_points)
    assert_returns(student.segment_in_set, dots, a, b, n_points, expected=True, rtol=0)
    for hole in points if n_points < 20 else points[[0, 1, 17, -2, -1]]:
        assert_returns(
            student.segment_in_set, everywhere_but(hole), a, b, n_points, expected=False, rtol=0
        )
    # This hole misses every point, so that being given a hole does not tell the answer.
    between = everywhere_but(points[:2].mean(axis=0))
    assert_returns(student.segment_in_set, between, a, b, n_points, expected=True, rtol=0)


@exercise("segment_in_set", points=1)
def test_any_segment(student):
    """It works in any dimension, on a set's boundary, and when a is b."""
    for a, b in as_arrays(
        ([-1.0], [1.0]),
        ([0.0], [1.5]),
        ([0.5, 0.5], [0.5, 0.5]),
        ([2.0, 0.5], [2.0, 0.5]),
        ([1.0, -1.0, 0.0], [1.0, 1.0, 1.0]),
        ([0.0, 0.0, 0.0], [0.5, 0.5, 1.25]),
    ):
        arguments = arrays_only(in_the_unit_cube), a, b, 5
        assert_agrees(student.segment_in_set, reference.segment_in_set, *arguments)


@runs_in_worker
def sum_of_exponentials(point):
    return np.sum(np.exp(point))


@exercise("convexity_gap", points=5)
@given(arrays((2, 2)), st.integers(1, 9).map(lambda tenths: tenths / 10))
@example(np.array([[2.0, 0.5], [-1.0, 0.25]]), 0.25)
def test_gap(student, ends, t):
    """The gap is the chord's height minus the function's, with weight t on a."""
    assert_agrees(student.convexity_gap, reference.convexity_gap, sum_of_exponentials, *ends, t)


@exercise("convexity_gap", points=3)
@pytest.mark.parametrize("t", [0.5, 0.125, 0.0, 1.0, 1e-5])
def test_gap_of_any_function(student, t):
    """It is negative where f is above the chord, and 0 at the ends, in any dimension."""
    for ends in as_arrays(([-1.0], [1.0]), ([1.0, -0.5, 0.0], [-1.0, 1.0, 0.25]), ([2.0], [2.0])):
        for f in (two_wells, squared_norm):
            assert_agrees(student.convexity_gap, reference.convexity_gap, f, *ends, t)
    close = np.array([[0.0], [0.002]])
    assert_agrees(student.convexity_gap, reference.convexity_gap, arrays_only(two_wells), *close, t)


def has_a_clear_largest_eigenvalue(X):
    first, second = np.linalg.svdvals(X)[:2]
    return second < 0.9 * first


@exercise("max_stable_learning_rate", points=6)
@given(matrices().filter(has_a_clear_largest_eigenvalue))
@example(np.array([[1.0, 2.0], [0.5, 1.5], [2.0, 1.0]]))
def test_stable_rate(student, X):
    """It is 2 divided by the largest eigenvalue of XᵀX/n."""
    assert_returns(
        student.max_stable_learning_rate, X, expected=2 * len(X) / np.linalg.norm(X, 2) ** 2
    )


@exercise("max_stable_learning_rate", points=1)
def test_descent_diverges_above_the_stable_rate(student):
    """Gradient descent on J converges just below that rate, and diverges just above it."""
    rate = numbers(student.max_stable_learning_rate(TALL[0]), ())
    below, above = (
        reference.batch_gradient_descent(gradient_of_j, TALL[2], factor * rate, 300)[-1]
        for factor in (0.95, 1.05)
    )
    assert_equal([np.abs(below).max() < 10, np.abs(above).max() < 10], [True, False], "settling")


@exercise("max_stable_learning_rate", points=3)
def test_stable_rate_of_any_matrix(student):
    """It works for any shape and scale, and for zero or repeated columns."""
    for X in (
        *(X * np.linspace(1, 3, X.shape[1]) for X, _, _ in EDGES if X.any()),
        *(scale * np.array([[2.0, -2.0], [0.5, 0.5]]) for scale in (1, 1e-6, 100)),
        np.array([[0.0, 1.0, 1.0], [0.0, -3.0, -3.0]]),
    ):
        assert_agrees(student.max_stable_learning_rate, reference.max_stable_learning_rate, X)


@exercise("best_of_restarts", points=6)
@given(arrays((4, 2), size=1.5), learning_rates(), st.integers(2, 6))
@example(np.array([[1.5], [-1.5], [0.5]]), 0.2, 5)
def test_restarts(student, starts, lr, n_steps):
    """It is the end point with the lowest f."""
    arguments = two_wells, two_wells_gradient, starts, lr, n_steps
    assert_agrees(student.best_of_restarts, reference.best_of_restarts, *arguments)


@exercise("best_of_restarts", points=3)
@pytest.mark.parametrize("offset", [0, -50, 1e12])
def test_restarts_are_judged_by_their_ends(student, offset):
    """Only f at the end points matters, for any order of the runs and any sign or size of f."""
    shifted = two_wells_shifted.bind(wells=two_wells, offset=offset)
    for turn in range(3):
        starts = np.roll([[0.95], [-0.2], [1.6]], turn, axis=0)
        arguments = shifted, two_wells_gradient, starts, 0.2, 20
        assert_agrees(student.best_of_restarts, reference.best_of_restarts, *arguments)
    # The higher start lands lower, in its very last step.
    arguments = two_wells, two_wells_gradient, np.array([[0.9], [2.0]]), 0.5, 1
    assert_agrees(student.best_of_restarts, reference.best_of_restarts, *arguments)
    arguments = squared_norm, squared_norm_gradient, np.array([[2.0], [0.0], [1.0]]), 0.1, 2
    assert_returns(student.best_of_restarts, *arguments, expected=[0])


@exercise("best_of_restarts", points=2)
@pytest.mark.parametrize(("lr", "n_steps"), [(0.1, 0), (0.1, 1), (1.25, 4), (1e-3, 400)])
def test_restarts_take_exactly_n_steps(student, lr, n_steps):
    """Each run takes exactly n_steps steps, even if f increases, and one start is enough."""
    for starts in ([[3.0, 1.0], [-1.0, 2.0]], [[2.0, -1.0, 0.5]], [[1.0], [-1 + 2.0**-30], [2.0]]):
        arguments = squared_norm, squared_norm_gradient, np.array(starts), lr, n_steps
        assert_agrees(student.best_of_restarts, reference.best_of_restarts, *arguments)


@exercise("best_of_restarts", points=1)
def test_restarts_with_a_tie(student):
    """On a tie, it is one of the best end points."""
    starts = np.array([[8.0, 8.0], [4.0, -8.0], [-4.0, 8.0]])
    f, gradient = arrays_only(squared_norm), arrays_only(squared_norm_gradient)
    best = student.best_of_restarts(f, gradient, starts, 0.25, 2)
    assert_close(best, [1, -2] if numbers(best, (2,))[0] > 0 else [-1, 2])
