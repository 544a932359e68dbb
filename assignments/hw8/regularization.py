# linlab hw8, version 04f3a531. Keep this line: it says what you worked from.
"""hw8: Regularization.

Here labels are −1 and +1, and objectives are sums that are maximised. These rules hold for every
exercise:

- Use only NumPy and the standard library. Loops are allowed.
- Unless an exercise says otherwise, a call gets up to 5,000 rows, 2 s of CPU time and 512 MiB.
  All such calls of one exercise get 20 s together.
- Arrays arrive as NumPy arrays. X is (n, d) with n, d >= 1, y is (n,) and w is (d,), which may
  hold integers. Either class may be absent. lam, which is λ, is at least 0, and lr is positive.
- The score of an example x is wᵀx, and σ(z) = 1 / (1 + exp(−z)). Logarithms are natural.
- No function adds an intercept, and a penalty includes every coefficient.
- Do not change the arguments. Take randomness only from `rng`, a `numpy.random.Generator`.
- A function that you are given takes NumPy arrays. Call it as often as you like.
- Return a number as a Python or NumPy number, and an array as anything that `np.asarray` turns
  into the stated shape. (n, 1) is not (n,). Indices are integers.
- Results must be correct to a relative error of 1e-6 or an absolute error of 1e-8. Warnings and
  printed output do not affect your score.
- Ties and boundaries are tested only with numbers that floating point represents exactly.
- "Stable" means that the result is finite, and meets the same accuracy, for scores from −1000 to
  1000. No other exercise is tested for overflow.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
Vector = NDArray[np.float64]
Labels = NDArray[np.int64]
Indices = NDArray[np.int64]
Fit = Callable[[Matrix, Labels, float], Vector]
Error = Callable[[Matrix, Labels, Vector], float]


def log_likelihood(X: Matrix, y: Labels, w: Vector) -> float:
    """The log-likelihood (对数似然) ℓ(w) = Σ log σ(yᵢ wᵀxᵢ). Stable.

    X is (n, d), y is (n,) and w is (d,). Returns a number.

    >>> round(log_likelihood(np.array([[1.0], [2.0]]), np.array([1, -1]), np.array([1.0])), 4)
    -2.4402
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def l2_objective(X: Matrix, y: Labels, w: Vector, lam: float) -> float:
    """The log-likelihood with an L2 penalty (惩罚项), ℓ(w) − λ‖w‖². Stable.

    X is (n, d), y is (n,) and w is (d,). Returns a number.

    >>> round(l2_objective(np.array([[1.0, 2.0]]), np.array([1]), np.array([2.0, -1.0]), 3.0), 4)
    -15.6931
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def l2_gradient(X: Matrix, y: Labels, w: Vector, lam: float) -> Vector:
    """The gradient of `l2_objective` with respect to w. The penalty's part is −2λw. Stable.

    X is (n, d), y is (n,) and w is (d,). Returns (d,).

    >>> l2_gradient(np.array([[1.0, 2.0]]), np.array([1]), np.array([2.0, -1.0]), 3.0)
    array([-11.5,   7. ])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def fit_l2(X: Matrix, y: Labels, lam: float, lr: float, tol: float, max_steps: int) -> Vector:
    """Gradient ascent (梯度上升) on `l2_objective`, starting from w = 0.

    While the Euclidean norm of `l2_gradient` exceeds tol, and fewer than max_steps steps have been
    taken, w ← w + lr·gradient. X is (n, d), y is (n,), tol >= 0 and max_steps >= 0. Returns (d,).

    >>> fit_l2(np.array([[6.0, 8.0]]), np.array([1]), 0.1, 0.1, 1.0, 100)
    array([0.3, 0.4])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def soft_threshold(w: Vector, t: float) -> Vector:
    """Soft thresholding (软阈值): sign(w)·max(|w| − t, 0), entry by entry.

    w is (d,) and t >= 0. Returns (d,), with exact zeros where |w| <= t.

    >>> soft_threshold(np.array([3.0, 0.5, -2.0]), 1.0)
    array([ 2.,  0., -1.])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def fit_l1(X: Matrix, y: Labels, lam: float, lr: float, n_steps: int) -> Vector:
    """Start from w = 0, and repeat exactly n_steps times: w ← soft_threshold(w + lr·∇ℓ(w), lr·λ).

    For a small learning rate this tends to the maximiser of ℓ(w) − λ‖w‖₁, which is sparse (稀疏):
    its zeros are exact. X is (n, d), y is (n,) and n_steps >= 0. Returns (d,).

    >>> fit_l1(np.array([[6.0, 1.0]]), np.array([1]), 1.0, 0.25, 1)
    array([0.5, 0. ])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def coefficient_path(fit: Fit, X: Matrix, y: Labels, lams: Vector) -> Matrix:
    """The coefficient path (系数路径): row i is fit(X, y, lams[i]).

    X is (n, d) and y is (n,). lams has one entry or more, in any order, and fit returns (d,).
    Returns (len(lams), d).

    >>> X, y = np.array([[2.0, 4.0]]), np.array([1])
    >>> coefficient_path(lambda X, y, lam: X[0] / (1 + lam), X, y, np.array([3.0, 0.0]))
    array([[0.5, 1. ],
           [2. , 4. ]])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def uncertain_fraction(X: Matrix, w: Vector, margin: float) -> float:
    """The fraction of the rows x whose σ(wᵀx) is strictly less than `margin` away from 0.5.

    X is (n, d), w is (d,) and 0 <= margin < 0.5. Returns a number from 0 to 1.

    >>> uncertain_fraction(np.array([[0.0], [-0.3], [0.5], [3.0]]), np.array([1.0]), 0.1)
    0.5
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def overfit_models(train_errors: Vector, true_errors: Vector) -> NDArray[np.bool_]:
    """Which of m models overfit (过拟合).

    A model overfits if another model has a strictly higher training error and a strictly lower true
    error. Both arguments are (m,) with m >= 1, and the models may be in any order. Returns (m,) of
    booleans.

    >>> overfit_models(np.array([0.3, 0.2, 0.0]), np.array([0.35, 0.25, 0.3]))
    array([False, False,  True])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def k_fold_indices(n: int, k: int, rng: np.random.Generator) -> list[Indices]:
    """The folds for cross-validation (交叉验证): a list of k index arrays.

    They are a random partition of 0, 1, ..., n − 1 whose sizes differ by at most 1, and
    2 <= k <= n. It must be possible for any indices to be in the same fold. Any way of shuffling
    with rng is accepted.

    >>> sorted(len(fold) for fold in k_fold_indices(8, 3, np.random.default_rng(0)))
    [2, 3, 3]
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def select_lambda(
    fit: Fit, error: Error, X: Matrix, y: Labels, lams: Vector, folds: list[Indices]
) -> float:
    """The entry of lams with the lowest validation error. On a tie, it is the largest such entry.

    A fold's error is error(X_fold, y_fold, fit(X_rest, y_rest, lam)), which is any finite number.
    The rest is every row outside that fold, in X's order, and is never empty. A λ's validation
    error is the unweighted mean over the folds, whatever their sizes.

    X is (n, d) and y is (n,). lams has one entry or more, in any order. folds is a list of one
    index array or more. Some rows of X may be in no fold: a single fold is a
    validation set (验证集).

    >>> fit, error = lambda X, y, lam: np.array([lam]), lambda X, y, w: abs(w[0] - X[0, 0])
    >>> X, y = np.array([[9.0], [2.0]]), np.array([1, -1])
    >>> select_lambda(fit, error, X, y, np.array([3.0, 8.0, 1.0]), [np.array([1])])
    3.0
    """

    # YOUR CODE HERE
    raise NotImplementedError()
