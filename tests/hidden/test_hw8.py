"""The tests that grade hw8. Each exercise's first test is its ordinary one."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.testing import (
    assert_agrees,
    assert_at_most,
    assert_close,
    assert_convex,
    assert_returns,
    assert_that,
    computed_once,
    exercise,
    load_reference,
    numbers,
    runs_in_worker,
)
from autograder.testing.edges import LARGE_SCORES, arrays_only, as_arrays, regression_edges
from autograder.testing.randomness import (
    assert_follows_rng,
    assert_partition,
    assert_well_mixed,
    group_numbers,
    index_arrays,
)
from autograder.testing.slopes import slope_of
from autograder.testing.strategies import (
    arrays,
    learning_rates,
    penalties,
    seeds,
    signed_problems,
    vectors,
    with_second_point,
)

reference = load_reference(__file__)

[TALL] = as_arrays(
    ([[1.5, 2.0], [-0.5, 1.25], [2.0, -1.0], [1.0, 0.5]], [1, -1, 1, -1], [0.5, -0.25])
)
EDGES = [(X, np.where(y > 0, 1, -1), w) for X, y, w in regression_edges() if np.abs(w).max() < 10]
EDGES.append((TALL[0], np.full(4, -1), TALL[2]))
CONFIDENT = as_arrays(
    *(([[score / 4]], [label], [4.0]) for score in LARGE_SCORES for label in (1, -1)),
    ([[10.0, 0.0], [0.0, 10.0], [0.01, 0.02], [5.0, -5.0]], [-1, -1, 1, 1], [100.0, -100.0]),
)
SMALL_RATES = learning_rates().map(lambda lr: lr / 2)


# Ridge regression and the squared error answer earlier exercises, so these two stand for them.
@runs_in_worker
def shrunken_slopes(X, y, lam):
    return X.T @ y / (np.square(X).sum(axis=0) + lam + 0.01)


@runs_in_worker
def power_error(X, y, w):
    return (np.abs(y - X @ w) ** 1.75).sum() / len(y)


@runs_in_worker
def zero_from_one_up(X, y, lam):
    return X[0] * max(0, -np.log(lam + 1e-12))


@exercise("log_likelihood", points=4)
@given(signed_problems())
@example(TALL)
def test_likelihood(student, problem):
    """It is the sum of log σ(y·wᵀx) over the examples."""
    assert_agrees(student.log_likelihood, reference.log_likelihood, *problem)


@exercise("log_likelihood", points=1)
def test_likelihood_grows_with_the_scale(student):
    """At x = (2, 1), the weights (1, −1), (2, −2) and (6, −6) give 0.731, 0.881 and 0.998."""
    for scale, probability in ((1, 0.731), (2, 0.881), (6, 0.998)):
        w = scale * np.array([1.0, -1.0])
        value = numbers(student.log_likelihood(np.array([[2.0, 1.0]]), np.array([1]), w), ())
        assert_close(np.exp(value), probability, "the likelihood", atol=5e-4)


@exercise("log_likelihood", points=2)
def test_likelihood_of_any_problem(student):
    """It works for one example or many, one feature or many, one class, and a w of integers."""
    for problem in EDGES:
        assert_agrees(student.log_likelihood, reference.log_likelihood, *problem)


@exercise("log_likelihood", points=3)
def test_likelihood_is_stable(student):
    """For large scores up to ±1000, a wrong prediction adds its margin, and a right one adds 0."""
    for problem in CONFIDENT:
        assert_agrees(student.log_likelihood, reference.log_likelihood, *problem)


@exercise("l2_objective", points=3)
@given(signed_problems(), penalties())
@example(TALL, 0.7)
def test_objective(student, problem, lam):
    """It is the log-likelihood minus λ‖w‖²."""
    assert_agrees(student.l2_objective, reference.l2_objective, *problem, lam)


@exercise("l2_objective", points=1)
@given(with_second_point(signed_problems()), penalties())
def test_objective_is_concave(student, problem, lam):
    """The negative of the objective is convex in w."""
    X, y, a, b = problem
    assert_convex(lambda w: -numbers(student.l2_objective(X, y, w, lam), ()), a, b)


@exercise("l2_objective", points=1)
@pytest.mark.parametrize("lam", [0.3, 0.0, 3, 1e6])
def test_objective_of_any_problem(student, lam):
    """It works for any shape, one class, integers, and a λ that is 0 or very large."""
    for problem in EDGES:
        assert_agrees(student.l2_objective, reference.l2_objective, *problem, lam)


@exercise("l2_objective", points=1)
def test_objective_is_stable(student):
    """It is finite and accurate for scores from −1000 to 1000."""
    for problem in CONFIDENT:
        assert_agrees(student.l2_objective, reference.l2_objective, *problem, 1e-5)


@exercise("l2_gradient", points=7)
@given(signed_problems(), penalties())
@example(TALL, 0.7)
def test_gradient_is_the_slope_of_the_objective(student, problem, lam):
    """The gradient agrees with finite differences of the objective."""
    slope = slope_of(reference.l2_objective, *problem, lam, position=2)
    assert_returns(student.l2_gradient, *problem, lam, expected=slope)


@exercise("l2_gradient", points=2)
@pytest.mark.parametrize("lam", [0.3, 0.0, 3, 1e6])
def test_gradient_of_any_problem(student, lam):
    """It works for any shape, one class, integers, and a λ that is 0 or very large."""
    for problem in EDGES:
        assert_agrees(student.l2_gradient, reference.l2_gradient, *problem, lam)


@exercise("l2_gradient", points=3)
def test_gradient_is_stable(student):
    """It is finite and accurate for scores from −1000 to 1000."""
    for problem in CONFIDENT:
        assert_agrees(student.l2_gradient, reference.l2_gradient, *problem, 1e-5)


@exercise("fit_l2", points=5)
@given(signed_problems(), penalties(), SMALL_RATES, st.integers(2, 6))
@example(TALL, 0.7, 0.1, 3)
def test_l2_ascent(student, problem, lam, lr, max_steps):
    """With a very small tol, w is the result of max_steps steps from 0."""
    assert_agrees(student.fit_l2, reference.fit_l2, *problem[:2], lam, lr, 1e-12, max_steps)


@exercise("fit_l2", points=4)
def test_l2_ascent_stops_at_the_tolerance(student):
    """It stops as soon as the penalised gradient's Euclidean norm is at most tol."""
    for tol in (1.0, 0.3, 0.05, 2e-3, 50.0):
        assert_agrees(student.fit_l2, reference.fit_l2, *TALL[:2], 0.7, 0.05, tol, 500)
    # The first gradient is (3, 4).
    for tol in (5.0, 6.0, 4.999, 4.5):
        arguments = np.array([[6.0, 8.0]]), np.array([1]), 0.5, 0.01, tol, 50
        assert_agrees(student.fit_l2, reference.fit_l2, *arguments)


@exercise("fit_l2", points=2)
def test_l2_ascent_on_any_problem(student):
    """It works for any shape, no steps or many, very small or large steps, and a λ or tol of 0."""
    for X, y, _ in EDGES:
        assert_agrees(student.fit_l2, reference.fit_l2, X, y, 0.3, 0.5 / len(y), 1e-3, 3)
    for scale, *settings in (
        (1, 0.7, 0.1, 0.1, 0),
        (1, 0.7, 0.1, 0.1, 1),
        (1, 0, 1e-4, 0, 1500),
        (1, 0.5, 1.5, 0.0, 3),
        (1e-10, 0.0, 1e8, 0.0, 5),
    ):
        assert_agrees(student.fit_l2, reference.fit_l2, scale * TALL[0], TALL[1], *settings)


@exercise("fit_l2", points=1)
def test_l2_norm_falls_as_lambda_grows(student):
    """A larger λ gives a w with a smaller norm."""
    # Each rate suits its λ, so that the optimum is reached in few steps.
    fits = [student.fit_l2(*TALL[:2], lam, 0.6 / (1 + lam), 1e-4, 600) for lam in (0.1, 1.0, 10.0)]
    norms = [np.linalg.norm(numbers(w, (2,))) for w in fits]
    assert_at_most(max(np.diff(norms)), 0, "the largest rise in the norm")


def assert_same_with_exact_zeros(actual, expected):
    assert_close(actual, expected)
    are_exact = not numbers(actual, expected.shape)[expected == 0].any()
    assert_that(
        are_exact, "An entry is very small, but it should be exactly 0.", actual, "exact zeros"
    )


@exercise("soft_threshold", points=4)
@given(vectors(size=2), st.integers(2, 15).map(lambda tenths: tenths / 10 + 0.005))
@example(np.array([2.5, -0.25, 0.5, -3.0]), 0.75)
def test_soft_threshold(student, w, t):
    """Each entry moves towards 0 by t, but does not go past 0."""
    assert_same_with_exact_zeros(student.soft_threshold(w, t), reference.soft_threshold(w, t))


@exercise("soft_threshold", points=2)
@pytest.mark.parametrize("t", [0.5, 0.0, 2, 100.0])
def test_soft_threshold_of_any_vector(student, t):
    """It works for entries equal to 0 or ±t, for one entry, for integers, and for t = 0."""
    for w in map(np.array, ([0.0, 0.5, -0.5, 2.0], [-3.0], [3, 0, -1, 2], [1e-7, -1e9, 0.500001])):
        assert_same_with_exact_zeros(student.soft_threshold(w, t), reference.soft_threshold(w, t))


@exercise("fit_l1", points=6)
@given(signed_problems(), st.sampled_from([0.033, 0.177, 0.411]), SMALL_RATES, st.integers(2, 6))
@example(TALL, 0.3, 0.1, 3)
def test_l1_ascent(student, problem, lam, lr, n_steps):
    """Each step is gradient ascent on the log-likelihood, then soft thresholding by lr·λ."""
    assert_agrees(student.fit_l1, reference.fit_l1, *problem[:2], lam, lr, n_steps)


@exercise("fit_l1", points=3)
@pytest.mark.parametrize("lam", [0.45, 1.1, 5.0])
def test_l1_gives_exact_zeros(student, lam):
    """Weak features get weights of exactly 0. A weight that is 0 at first may change later."""
    X = np.column_stack([TALL[0], [0.75, 1.0, 1.0, 1.25], [0.1, 0.0, -0.1, 0.1]])
    arguments = X, TALL[1], lam, 0.2, 150
    assert_same_with_exact_zeros(student.fit_l1(*arguments), reference.fit_l1(*arguments))


@exercise("fit_l1", points=3)
def test_l1_ascent_on_any_problem(student):
    """It works for any shape, no steps or many, very small or large steps, and λ = 0."""
    for X, y, _ in EDGES:
        assert_agrees(student.fit_l1, reference.fit_l1, X, y, 0.1, 0.5 / len(y), 3)
    for settings in ((0.3, 0.1, 0), (0.3, 0.1, 1), (0, 1e-4, 1500), (0.3, 3, 3), (0.3, 1e-9, 200)):
        assert_agrees(student.fit_l1, reference.fit_l1, *TALL[:2], *settings)


@exercise("coefficient_path", points=4)
@given(signed_problems(), st.lists(penalties(), min_size=2, max_size=5, unique=True).map(sorted))
@example(TALL, [0.5, 1.5, 4.0])
def test_path(student, problem, lams):
    """Row i is the fit for the i-th λ."""
    arguments = shrunken_slopes, *problem[:2], np.array(lams)
    assert_agrees(student.coefficient_path, reference.coefficient_path, *arguments)


@exercise("coefficient_path", points=2)
@pytest.mark.parametrize("lams", [[3.0, 0.0, 0.5, 3.0], [0.5], [2, 1], [1e4, 1e5, 0.1]])
def test_path_of_any_lambdas(student, lams):
    """It works for one λ or many, in any order and with repeats, and for one feature."""
    for X, y, _ in EDGES:
        arguments = shrunken_slopes, X, y, np.array(lams)
        assert_agrees(student.coefficient_path, reference.coefficient_path, *arguments)
    arguments = arrays_only(zero_from_one_up), *TALL[:2], np.array([*lams, 1e-9, 1e-10])
    assert_agrees(student.coefficient_path, reference.coefficient_path, *arguments)


@exercise("uncertain_fraction", points=4)
@given(arrays((9, 2)), arrays((2,), size=1), st.sampled_from([0.07, 0.13, 0.21, 0.33]))
@example(np.array([[0.1, 0.3], [-0.7, 0.0], [3.0, 1.0], [-2.0, 0.0], [0.5, -0.1]]), np.ones(2), 0.2)
def test_uncertain_fraction(student, X, w, margin):
    """It is the fraction of probabilities that are less than the margin above or below 0.5."""
    assert_agrees(student.uncertain_fraction, reference.uncertain_fraction, X, w, margin)


@exercise("uncertain_fraction", points=1)
def test_larger_weights_leave_less_doubt(student):
    """(1, −1.5) and (10, −15) have the same boundary, but the second is uncertain only near it."""
    X = np.array([[3.0, 2.0], [1.0, 0.5], [0.0, 0.25], [2.0, 0.0]])
    assert_returns(student.uncertain_fraction, X, np.array([1.0, -1.5]), 0.2, expected=0.75)
    assert_returns(student.uncertain_fraction, X, np.array([10.0, -15.0]), 0.2, expected=0.25)
    # Only on the boundary and on the positive side, where nothing overflows.
    assert_returns(
        student.uncertain_fraction, X[[0, 1]], np.array([1e9, -1.5e9]), 0.2, expected=0.5
    )


@exercise("uncertain_fraction", points=2)
@pytest.mark.parametrize("margin", [0.0, 1e-5, 0.25, 0.4999, 0.4999999])
def test_uncertain_fraction_at_the_extremes(student, margin):
    """It works for any shape and margin. With a margin of 0, even 0.5 is not counted."""
    fine = np.linspace(-24, 24, 1537)[:, None], None, np.array([1])
    for X, _, w in [*EDGES, fine]:
        assert_agrees(student.uncertain_fraction, reference.uncertain_fraction, X, w, margin)


@exercise("overfit_models", points=5)
@given(st.integers(3, 7).flatmap(lambda m: arrays((2, m), size=0.5)))
@example(np.array([[0.1, -0.3, 0.3, -0.1, -0.4], [0.2, -0.2, 0.1, -0.4, -0.3]]))
def test_overfitting(student, errors):
    """A model overfits if another has a higher training error and a lower true error."""
    assert_agrees(student.overfit_models, reference.overfit_models, *(errors + 0.5))


@exercise("overfit_models", points=3)
def test_overfitting_with_ties(student):
    """Both inequalities are strict, even for very close errors. There may be one model or many."""
    for errors in as_arrays(
        ([0.25], [0.5]),
        ([0.25, 0.25], [0.5, 0.375]),
        ([0.25, 0.25], [0.375, 0.5]),
        ([0.25, 0.125], [0.5, 0.5]),
        ([0.25, 0.25, 0.0, 0.0], [0.5, 0.25, 0.5, 0.25]),
        ([0.25, 0.25 + 2.0**-40], [0.5, 0.5 - 2.0**-40]),
        ([3.0, 7.0, 5.0], [9.0, 8.0, 20.0]),
        (np.arange(150) % 7 / 8, np.arange(150) % 11 / 16),
    ):
        assert_agrees(student.overfit_models, reference.overfit_models, *errors)


def folds_of(student, n, k, rng):
    folds = index_arrays(student.k_fold_indices(n, k, rng))
    assert_that(len(folds) == k, "The number of folds is wrong.", len(folds), f"{k} folds")
    assert_partition(folds, n, omits="drops_the_remainder", repeats="folds_overlap")
    sizes = [len(fold) for fold in folds]
    is_even, expected = max(sizes) - min(sizes) <= 1, "sizes that differ by at most 1"
    assert_that(
        is_even, "The sizes of the folds differ too much.", sizes, expected, mistake="uneven_folds"
    )
    return folds


@exercise("k_fold_indices", points=3)
@given(st.integers(2, 5), st.integers(2, 5), seeds())
@example(3, 2, 0)
def test_folds(student, k, size, seed):
    """There are k folds, and every index is in exactly one of them."""
    folds_of(student, k * size, k, np.random.default_rng(seed))


@exercise("k_fold_indices", points=3)
def test_folds_of_any_size(student):
    """The sizes differ by at most 1, for any k from 2 to n."""
    small = [(n, k) for n in range(2, 15) for k in range(2, n + 1)]
    for n, k in [*small, (3001, 13), (61, 49)]:
        folds_of(student, n, k, np.random.default_rng(0))


@exercise("k_fold_indices", points=3)
def test_folds_are_random(student):
    """Only rng decides the folds, and any indices can be in the same fold."""
    for n in (40, 43):
        assert_follows_rng(
            lambda rng, n=n: group_numbers(folds_of(student, n, 5, rng)),
            ignores="ignores_rng",
            fixed="never_reshuffles",
        )
    for n in (12, 11):
        assert_well_mixed(lambda rng, n=n: folds_of(student, n, 3, rng), "shuffles_in_part")


TABLE_X = np.column_stack([[5.0, 3.0, 8.0, 1.0, 1.0, 7.0, 2.0, 4.0], [0, 0, 0, 1, 1, 0, 0, 0]])
TABLE_Y = np.array([1, -1, -1, 1, 1, 1, -1, 1])


# This model's weights are its λ and a hash of the rows that it was fitted to, in their order.
@runs_in_worker
def lambda_and_hash(X, y, lam):
    # The shift keeps −1 and −2 apart, which Python hashes alike.
    rows = (np.column_stack([X, y]) + 0.25).tolist()
    return np.array([lam, hash(tuple(map(tuple, rows))) % 2**52], dtype=float)


def sorted_rows(X, y):
    return sorted(np.column_stack([X, y]).tolist())


@computed_once
def folds_by_hash(folds):
    """Map the hash of each fold's rest to the fold's number and its own rows."""
    X, y, found = TABLE_X, TABLE_Y, {}
    for number, fold in enumerate(folds):
        _, rest = lambda_and_hash(np.delete(X, fold, axis=0), np.delete(y, fold), 0)
        found[float(rest)] = number, sorted_rows(X[fold], y[fold])
    return found


def table_arguments(errors, folds):
    known = folds_by_hash(folds)

    # This holds the answer, so it stays in the grader.
    def error(X_fold, y_fold, w):
        lam, (number, own) = w[0], known.get(w[1], (None, None))
        is_right = own is not None and sorted_rows(X_fold, y_fold) == own
        return errors[lam][number] if is_right else -100 * sum(errors[lam])

    lams = np.array(list(errors))
    return lambda_and_hash, error, TABLE_X, TABLE_Y, lams, [np.array(fold) for fold in folds]


@computed_once
def best_of_table(errors, folds):
    return reference.select_lambda(*table_arguments(errors, folds))


def check_table(student, errors, folds):
    """`errors` gives each λ's error on each fold, for a model fitted to exactly the right rows."""
    chosen = student.select_lambda(*table_arguments(errors, folds))
    assert_close(chosen, best_of_table(errors, folds), atol=0)


@exercise("select_lambda", points=5)
@given(seeds())
@example(0)
@example(1)
@example(2)
@example(3)
@example(7)
def test_selection(student, seed):
    """It is the λ whose models have the lowest error on the folds that they were not fitted to."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(9, 3)).round(2)
    y = np.where(X[:, 0] + rng.normal(size=9) > 0, 1, -1)
    folds = list(np.arange(9).reshape(3, 3))
    lams = np.array([0.1, 1.5, 6.0, 40.0])
    arguments = shrunken_slopes, power_error, X, y, lams, folds
    assert_agrees(student.select_lambda, reference.select_lambda, *arguments, atol=0)


@exercise("select_lambda", points=3)
def test_selection_on_any_folds(student):
    """A fit uses all other rows, in order. Folds have equal weight, and may omit rows of X."""
    for folds in ([[6, 0, 3]], [[7]], [[0, 1, 2, 3, 4, 5, 6]]):
        check_table(student, {0.1: [3.0], 1.0: [1.0], 5.0: [2.0]}, folds)
    for folds in ([[5, 2, 7, 0, 3, 4], [6, 1]], [[1, 6, 2, 7], [3]], [[0, 1, 2, 5], [2]]):
        check_table(student, {0.1: [1.0, 6.0], 1.0: [3.0, 2.0], 5.0: [7.0, 1.0]}, folds)
    # The lowest mean, but not the lowest median, worst case or count of wins.
    errors = {0.1: [1.0, 1.0, 20.0], 1.0: [2.0, 9.0, 2.0], 5.0: [5.0, 5.0, 5.0], 7.0: [30, 0, 0]}
    check_table(student, errors, [[4, 0], [7, 2, 5], [1, 6, 3]])


@exercise("select_lambda", points=3)
@pytest.mark.parametrize("lams", [(0.1, 1.0, 5.0), (5.0, 1.0, 0.1), (1.0, 5.0, 0.1)])
def test_selection_with_ties(student, lams):
    """On a tie it is the largest tied λ, in any position. Nearly equal errors are not a tie."""
    for errors in (
        {0.1: [1.0, 2.0], 1.0: [2.0, 1.0], 5.0: [2.0, 2.0]},
        {0.1: [1.0, 1.0], 1.0: [1.0, 1.0], 5.0: [0.5, 1.5]},
        {0.1: [1.0, 1.0], 1.0: [1.0, 1 + 2.0**-44], 5.0: [2.0, 2.0]},
    ):
        check_table(student, {lam: errors[lam] for lam in lams}, [[0, 1, 2, 3], [4, 5, 6, 7]])


@exercise("select_lambda", points=1)
def test_selection_of_any_lambdas(student):
    """There may be only one λ. A λ may be 0 or very small, and errors negative or very large."""
    for errors in (
        {0.5: [1.0]},
        {2.0: [1.0], 0.0: [0.0], 1.0: [3.0]},
        {1e-10: [1.0], 1e-12: [0.5], 1e-11: [3.0]},
        {0.1: [-1.0], 1.0: [-3.0], 5.0: [0.0]},
        {0.1: [3e30], 1.0: [1e30], 5.0: [2e30]},
    ):
        check_table(student, errors, [[2, 5]])
    check_table(student, {0.1: [1.0, 0.0], 1.0: [3.0, -4.0], 5.0: [2.0, 2.0]}, [[2, 5], [0]])
    callbacks = arrays_only(shrunken_slopes), arrays_only(power_error)
    arguments = *callbacks, *TALL[:2], np.array([0.1, 40.0]), [np.array([0])]
    assert_agrees(student.select_lambda, reference.select_lambda, *arguments)
