"""Public tests for hw8. The hidden tests go further: they cover all that each docstring says."""

import numpy as np

from autograder.testing import assert_close, assert_equal, exercise, runs_in_worker
from autograder.testing.randomness import (
    assert_follows_rng,
    assert_partition,
    group_numbers,
    index_arrays,
)

X = np.array([[1.0, 2.0], [3.0, 0.0], [-1.0, 1.0]])
Y = np.array([1, -1, 1])
W = np.array([1.0, -0.25])


@runs_in_worker
def shrunken_mean(X, y, lam):
    return np.mean(X, axis=0) / (1 + lam)


@runs_in_worker
def distance(X, y, w):
    return np.abs(np.mean(X, axis=0) - w).sum()


@exercise("log_likelihood")
def test_likelihood(student):
    """One right prediction and two wrong ones."""
    assert_close(student.log_likelihood(X, Y, W), -5.02459342)


@exercise("log_likelihood")
def test_confident_miss(student):
    """A wrong prediction with the score 1000 gives −1000."""
    assert_close(student.log_likelihood(np.ones((1, 1)), np.array([-1]), np.array([1000.0])), -1000)


@exercise("l2_objective")
def test_objective(student):
    """With λ = 4, a penalty of 4.25 is subtracted from the log-likelihood."""
    assert_close(student.l2_objective(X, Y, W, 4.0), -9.27459342)


@exercise("l2_gradient")
def test_gradient(student):
    """The gradient at w = 0, and at another point with λ = 4."""
    assert_close(student.l2_gradient(X, Y, np.zeros(2), 4.0), [-1.5, 1.5])
    assert_close(student.l2_gradient(X, Y, W, 4.0), [-11.25748158, 3.5323812])


@exercise("fit_l2")
def test_l2_ascent(student):
    """The first step goes from 0 along the gradient, and the second starts from its result."""
    assert_close(student.fit_l2(X, Y, 4.0, 0.1, 0.001, 1), [-0.15, 0.15])
    assert_close(student.fit_l2(X, Y, 4.0, 0.1, 0.001, 2), [-0.143106963, 0.165069779])


@exercise("fit_l2")
def test_l2_ascent_stops(student):
    """After one step the gradient's norm is below 1, so with tol = 1 the loop stops there."""
    assert_close(student.fit_l2(X, Y, 4.0, 0.1, 1.0, 100), [-0.15, 0.15])


@exercise("soft_threshold")
def test_soft_threshold(student):
    """Large entries shrink, and small ones become 0."""
    assert_close(
        student.soft_threshold(np.array([3.0, 0.25, -0.5, -2.0]), 0.75), [2.25, 0, 0, -1.25]
    )


@exercise("fit_l1")
def test_l1_ascent(student):
    """The results after one step and after two steps, with λ = 0.5."""
    assert_close(student.fit_l1(X, Y, 0.5, 0.1, 1), [-0.1, 0.1])
    assert_close(student.fit_l1(X, Y, 0.5, 0.1, 2), [-0.175181764, 0.190020763])


@exercise("fit_l1")
def test_l1_with_a_large_penalty(student):
    """A large λ keeps every weight at 0."""
    assert_close(student.fit_l1(X, Y, 5.0, 0.1, 10), [0, 0])


@exercise("coefficient_path")
def test_path(student):
    """Three values of λ give three rows, in the order given."""
    path = student.coefficient_path(shrunken_mean, X, Y, np.array([1.0, 0.0, 3.0]))
    assert_close(path, [[0.5, 0.5], [1, 1], [0.25, 0.25]])


@exercise("uncertain_fraction")
def test_uncertain_fraction(student):
    """Of 0.622, 0.953 and 0.223, one is within 0.2 of 0.5, and two are within 0.3."""
    assert_close(student.uncertain_fraction(X, W, 0.2), 1 / 3)
    assert_close(student.uncertain_fraction(X, W, 0.3), 2 / 3)


@exercise("overfit_models")
def test_overfitting(student):
    """Of four models of increasing complexity, the last two overfit."""
    train, true = np.array([0.3, 0.2, 0.1, 0.0]), np.array([0.35, 0.25, 0.3, 0.4])
    assert_equal(student.overfit_models(train, true), [False, False, True, True])


@exercise("k_fold_indices")
def test_folds(student):
    """Eight examples give three folds, of sizes 3, 3 and 2."""
    folds = index_arrays(student.k_fold_indices(8, 3, np.random.default_rng(0)))
    assert_partition(folds, 8, omits="drops_the_remainder", repeats="folds_overlap")
    assert_equal(sorted(map(len, folds)), [2, 3, 3], "the sizes, sorted")


@exercise("k_fold_indices")
def test_folds_are_random(student):
    """Only rng decides the folds."""
    assert_follows_rng(
        lambda rng: group_numbers(index_arrays(student.k_fold_indices(30, 5, rng))),
        ignores="ignores_rng",
        fixed="never_reshuffles",
    )


@exercise("select_lambda")
def test_selection(student):
    """The other rows have the mean (1, 1), so on the fold (0.5, 0.5) the best λ is 1."""
    rows, y = np.vstack([X, [0.5, 0.5]]), np.append(Y, 1)
    lams, folds = np.array([3.0, 0.0, 1.0, 0.2]), [np.array([3])]
    assert_close(student.select_lambda(shrunken_mean, distance, rows, y, lams, folds), 1)
