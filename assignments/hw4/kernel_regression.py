# linlab hw4, version 23c8ca3f. Keep this line: it says what you worked from.
"""hw4: Kernel regression.

These rules hold for every exercise:

- Use only NumPy and the standard library. Loops are allowed.
- Unless an exercise says otherwise, a call gets up to 5,000 rows, 2 s of CPU time and 512 MiB.
  All such calls of one exercise get 20 s together.
- Arrays arrive as NumPy arrays, with one example in each row. Every size is at least 1. y is
  (n,), and may hold integers.
- No function adds an intercept unless it says so, and a penalty includes every coefficient.
- Linear systems are well conditioned: you may use either a matrix inverse or `solve`.
- Do not change the arguments.
- A function that you are given takes NumPy arrays. Call it as often as you like.
- Return an array as anything that `np.asarray` turns into the stated shape. (n, 1) is not (n,).
- Results must be correct to a relative error of 1e-6 or an absolute error of 1e-8. Warnings and
  printed output do not affect your score.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.floating]
Vector = NDArray[np.floating]
Kernel = Callable[[Matrix, Matrix], Matrix]


def polynomial_features(X: Matrix, degree: int) -> Matrix:
    """The polynomial features (多项式特征) of each row, with no cross terms.

    The columns are 1, then x₁, ..., x_d, then x₁², ..., x_d², and so on up to the power `degree`.
    X is (n, d) and degree >= 0. Returns (n, 1 + d·degree).

    >>> polynomial_features(np.array([[2.0, 3.0]]), 2)
    array([[1., 2., 3., 4., 9.]])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def ridge_dual_solution(Phi: Matrix, y: Vector, lam: float) -> Vector:
    """Ridge regression's coefficients in their dual form (对偶形式), Φᵀ(ΦΦᵀ + λI)⁻¹y.

    Phi is any (n, h) matrix, y is (n,) and lam > 0. Returns (h,).

    Scale: do not make an h × h matrix. For n = 20 and h = 50,000 you have 30 s of CPU time
    and 2 GiB.

    >>> ridge_dual_solution(np.array([[1.0, 3.0]]), np.array([6.0]), 2.0)
    array([0.5, 1.5])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def polynomial_kernel(A: Matrix, B: Matrix, degree: int, coef0: float) -> Matrix:
    """The polynomial kernel (多项式核) (a·b + coef0)^degree, for each row a of A and b of B.

    A is (n, d), B is (m, d), degree >= 0 and coef0 is any number. Returns (n, m).

    >>> polynomial_kernel(np.array([[1.0, 2.0]]), np.array([[2.0, 0.0], [0.0, -2.0]]), 3, 1.0)
    array([[ 27., -27.]])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def rbf_kernel(A: Matrix, B: Matrix, gamma: float) -> Matrix:
    """The radial basis function (径向基函数) kernel exp(−γ‖a − b‖²) for each row a of A and b of B.

    A is (n, d), B is (m, d) and gamma > 0. Returns (n, m).

    >>> rbf_kernel(np.array([[1.0, 2.0]]), np.array([[1.0, 2.0], [2.0, 0.0]]), 0.2).round(4)
    array([[1.    , 0.3679]])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def quadratic_feature_map(X: Matrix) -> Matrix:
    """A feature map (特征映射) φ with φ(a)·φ(b) = (a·b + 1)², applied to each row of X.

    Any such map is accepted, with its columns in any order. A row's features must depend only on
    that row, and must be the same in every call. X is (n, d). Returns (n, h), for an h of your
    choice.

    >>> Phi = quadratic_feature_map(np.array([[1.0, 2.0], [3.0, 0.0]]))
    >>> round(float(Phi[0] @ Phi[1]), 4)
    16.0
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def kernel_ridge_fit(K: Matrix, y: Vector, lam: float) -> Vector:
    """The dual coefficients α = (K + λI)⁻¹y of kernel ridge regression (核岭回归).

    K is the (n, n) kernel matrix (核矩阵) of the training examples, and may be singular. y is (n,)
    and lam > 0. Returns (n,).

    >>> kernel_ridge_fit(np.array([[1.0, 1.0], [1.0, 1.0]]), np.array([1.0, -5.0]), 2.0)
    array([ 1., -2.])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def kernel_ridge_predict(kernel: Kernel, X_train: Matrix, alpha: Vector, X_new: Matrix) -> Vector:
    """The prediction Σᵢ αᵢ k(x, xᵢ) for each row x of X_new, where xᵢ is row i of X_train.

    kernel(A, B) takes two matrices and gives the (len(A), len(B)) matrix of k(a, b). X_train is
    (n, d), alpha is (n,) and X_new is (m, d). Returns (m,).

    >>> X_train, alpha = np.array([[1.0], [2.0]]), np.array([3.0, -1.0])
    >>> kernel_ridge_predict(lambda A, B: A @ B.T, X_train, alpha, np.array([[5.0]]))
    array([5.])
    """
    # YOUR CODE HERE
    raise NotImplementedError()
