# linlab hw7, version 036ee51a. Keep this line: it says what you worked from.
"""hw7: Softmax regression and one-vs-all.

These rules hold for every exercise:

- Use only NumPy and the standard library. Loops are allowed.
- Unless an exercise says otherwise, a call gets up to 5,000 rows, 2 s of CPU time and 512 MiB.
  All such calls of one exercise get 20 s together.
- Arrays arrive as NumPy arrays. X is (n, d) with n, d >= 1, y is (n,) and W is (d, K). Classes
  are the integers 0 to K − 1, and any of them may be absent from y.
- The scores are XW: a row for each example and a column for each class. No function adds an
  intercept. Logarithms are natural.
- Do not change the arguments.
- Return a number as a Python or NumPy number, and an array as anything that `np.asarray` turns
  into the stated shape. (n, 1) is not (n,). True is accepted for 1.
- Results must be correct to a relative error of 1e-6 or an absolute error of 1e-8. Warnings and
  printed output do not affect your score.
- Ties and boundaries are tested only with numbers that floating point represents exactly.
- "Stable" means that the result is finite, and meets the same accuracy, for scores from −1000 to
  1000. No other exercise is tested for overflow.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Matrix = NDArray[np.float64]
Vector = NDArray[np.float64]
Labels = NDArray[np.int64]


def one_hot(y: Labels, n_classes: int) -> Matrix:
    """The one-hot (独热) encoding: row i is 1 in column yᵢ and 0 elsewhere.

    y is (n,), and a class may be absent from it. Returns (n, n_classes).

    >>> one_hot(np.array([2, 0]), 3)
    array([[0., 0., 1.],
           [1., 0., 0.]])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def softmax(scores: Array) -> Array:
    """pₖ = exp(sₖ) / Σⱼ exp(sⱼ), normalised along the last axis. Stable.

    scores is (K,) or (n, K). The result has the same shape.

    >>> softmax(np.log(np.array([1.0, 3.0])))
    array([0.25, 0.75])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def log_softmax(scores: Array) -> Array:
    """The logarithm of `softmax(scores)`. Stable, even where the softmax itself rounds to 0.

    scores is (K,) or (n, K). The result has the same shape.

    >>> log_softmax(np.array([0.0, 1000.0]))
    array([-1000.,     0.])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def softmax_loss(X: Matrix, y: Labels, W: Matrix) -> float:
    """The mean cross-entropy −(1/n) Σ log P[i, yᵢ], where P = softmax(XW). Stable.

    X is (n, d), y is (n,) and W is (d, K). Returns a number.

    >>> round(softmax_loss(np.array([[1.0]]), np.array([1]), np.log([[0.1, 0.7, 0.2]])), 4)
    0.3567
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def softmax_gradient(X: Matrix, y: Labels, W: Matrix) -> Matrix:
    """The gradient of `softmax_loss` with respect to W. Stable.

    X is (n, d), y is (n,) and W is (d, K). Returns (d, K).

    >>> softmax_gradient(np.array([[1.0, 2.0]]), np.array([0]), np.zeros((2, 2)))
    array([[-0.5,  0.5],
           [-1. ,  1. ]])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def fit_softmax(X: Matrix, y: Labels, n_classes: int, lr: float, n_steps: int) -> Matrix:
    """W after exactly n_steps steps of batch gradient descent on `softmax_loss`, from zeros.

    Each step is W ← W − lr·gradient, on all the examples. X is (n, d), y is (n,), lr > 0 and
    n_steps >= 0. Returns (d, n_classes).

    >>> fit_softmax(np.array([[1.0, 2.0]]), np.array([0]), 2, 0.1, 1)
    array([[ 0.05, -0.05],
           [ 0.1 , -0.1 ]])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def reduce_parameters(W: Matrix) -> Matrix:
    """The K − 1 columns that give the same probabilities as W once a zero column is appended.

    The zero column goes last, and the softmax probabilities must agree for every x.
    W is (d, K) with K >= 2. Returns (d, K − 1).

    >>> reduce_parameters(np.array([[5.0, 3.0, 1.0]]))
    array([[4., 2.]])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def fit_one_vs_all(
    X: Matrix, y: Labels, n_classes: int, fit_binary: Callable[[Matrix, Labels], Vector]
) -> Matrix:
    """One binary classifier for each class: column k is `fit_binary(X, labels)`.

    labels is an (n,) NumPy array that is 1 for class k and 0 for the rest, and `fit_binary`
    returns (d,). A class that is absent from y is fitted like any other. You may call
    `fit_binary` in any order. X is (n, d) and y is (n,). Returns (d, n_classes).

    >>> X = np.array([[1.0], [2.0], [4.0]])
    >>> fit_one_vs_all(X, np.array([0, 1, 0]), 2, lambda X, labels: X.T @ labels)
    array([[5., 2.]])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def one_vs_all_proba(X: Matrix, W: Matrix) -> Matrix:
    """Each classifier's own probability: the sigmoid of each score, not renormalised. Stable.

    X is (n, d) and W is (d, K). Returns (n, K), whose rows need not sum to 1.

    >>> one_vs_all_proba(np.array([[1.0]]), np.array([[0.0, 1000.0, 0.0]]))
    array([[0.5, 1. , 0.5]])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def predict_class(X: Matrix, W: Matrix) -> Labels:
    """For each example, the class with the highest score, or the lowest index if several tie.

    Only equal scores tie: 50 is higher than 40, although the sigmoids of both round to 1.
    X is (n, d) and W is (d, K). Returns (n,).

    >>> predict_class(np.array([[1.0], [-1.0]]), np.array([[0.0, 2.0, 2.0]]))
    array([1, 0])
    """
    # YOUR CODE HERE
    raise NotImplementedError()
