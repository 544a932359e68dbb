# linlab hw10, version 4822a7f7. Keep this line: it says what you worked from.
"""hw10: Feature interactions.

These rules hold for every exercise:

- Use only NumPy and the standard library. Loops are allowed.
- Unless an exercise says otherwise, a call gets up to 5,000 rows, 5 s of CPU time and 512 MiB.
  All such calls of one exercise get 20 s together.
- Arrays arrive as NumPy arrays. X is a dense (n, d) array with n, d >= 1, and y is (n,). Labels
  are the integers 0 and 1, and either class may be absent.
- A factorization machine has a number w0, a (d,) array w, which may hold integers, and a (d, k)
  array V. A network has a (d, h) array W1, (h,) arrays b1 and w2, and a number b2. k, h >= 1.
- σ(z) = 1 / (1 + exp(−z)). Logarithms are natural.
- Do not change the arguments.
- Return a number as a Python or NumPy number, an array as anything that `np.asarray` turns into
  the stated shape, and a tuple as a tuple or a list. (n, 1) is not (n,).
- Results must be correct to a relative error of 1e-6 or an absolute error of 1e-8. Warnings and
  printed output do not affect your score.
- "Stable" means that the result is finite, and meets the same accuracy, for scores from −1000 to
  1000. No other exercise is tested for overflow.
"""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
Vector = NDArray[np.float64]
Labels = NDArray[np.int64]


def cross_features(X: Matrix) -> Matrix:
    """The crossed features (交叉特征): the product xᵢxⱼ for each pair of columns i < j.

    The pairs come in the order (0, 1), (0, 2), ..., (0, d − 1), (1, 2), ..., (d − 2, d − 1).
    X is (n, d) with d >= 2. Returns (n, d(d − 1)/2).

    >>> cross_features(np.array([[1.0, 2.0, 3.0, 5.0]]))
    array([[ 2.,  3.,  5.,  6., 10., 15.]])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def fm_score(X: Matrix, w0: float, w: Vector, V: Matrix) -> Vector:
    """A factorization machine's (因子分解机) score for each row x of X.

    The score is w₀ + wᵀx + Σ_{i<j} (vᵢ·vⱼ)xᵢxⱼ, where vᵢ, row i of V, is the latent vector (隐向量)
    of feature i. X is (n, d), w0 is a number, w is (d,) and V is (d, k). Returns (n,).

    Scale: the time and the memory must be linear in d. For n = 3, d = 400,000 and k = 4 you have
    20 s of CPU time and 2 GiB.

    >>> V = np.array([[1.0, 2.0], [3.0, -1.0]])
    >>> fm_score(np.array([[1.0, 0.0], [2.0, 3.0]]), 0.5, np.array([1.0, -1.0]), V)
    array([1.5, 5.5])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def fm_gradients(
    X: Matrix, y: Labels, w0: float, w: Vector, V: Matrix
) -> tuple[float, Vector, Matrix]:
    """The gradients of a factorization machine's loss with respect to w0, w and V. Stable.

    The loss is the mean cross-entropy (交叉熵) −(1/n) Σ [yᵢ log pᵢ + (1 − yᵢ) log(1 − pᵢ)], where
    p = σ(`fm_score`). X is (n, d), y is (n,), w0 is a number, w is (d,) and V is (d, k).
    Returns a tuple of a number, a (d,) array and a (d, k) array.

    >>> V = np.array([[1.0], [3.0]])
    >>> fm_gradients(np.array([[1.0, 2.0]]), np.array([1]), -6.0, np.zeros(2), V)
    (-0.5, array([-0.5, -1. ]), array([[-3.],
           [-1.]]))
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def network_score(X: Matrix, W1: Matrix, b1: Vector, w2: Vector, b2: float) -> Vector:
    """The scores tanh(X·W1 + b1)·w2 + b2 of a neural network (神经网络) with one hidden layer.

    X is (n, d), W1 is (d, h), b1 and w2 are (h,) and b2 is a number. Returns (n,).

    >>> W1, b1, w2 = np.array([[1.0, -1.0]]), np.array([0.0, 1.0]), np.array([2.0, 1.0])
    >>> network_score(np.array([[0.0], [1.0]]), W1, b1, w2, 0.5).round(3)
    array([1.262, 2.023])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def network_gradients(
    X: Matrix, y: Labels, W1: Matrix, b1: Vector, w2: Vector, b2: float
) -> tuple[Matrix, Vector, Vector, float]:
    """The gradients of a network's loss for W1, b1, w2 and b2: backpropagation (反向传播). Stable.

    The loss is the mean cross-entropy −(1/n) Σ [yᵢ log pᵢ + (1 − yᵢ) log(1 − pᵢ)], where
    p = σ(`network_score`). X is (n, d), y is (n,), W1 is (d, h), b1 and w2 are (h,) and b2 is a
    number. Returns a tuple of a (d, h) array, two (h,) arrays and a number.

    The entries of X·W1 + b1 may be as large as the scores: from −1000 to 1000.

    >>> W1, b1, w2 = np.array([[1.0]]), np.array([-2.0]), np.array([3.0])
    >>> network_gradients(np.array([[2.0]]), np.array([0]), W1, b1, w2, 0.0)
    (array([[3.]]), array([1.5]), array([0.]), 0.5)
    """
    # YOUR CODE HERE
    raise NotImplementedError()
