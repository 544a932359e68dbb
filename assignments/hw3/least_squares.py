# linlab hw3, version 5898f046. Keep this line: it says what you worked from.
"""hw3: Least squares.

These rules hold for every exercise:

- Use only NumPy and the standard library. Loops are allowed.
- Unless an exercise says otherwise, a call gets up to 5,000 rows, 2 s of CPU time and 512 MiB.
  All such calls of one exercise get 20 s together.
- Arrays arrive as NumPy arrays. X is (n, d) with n, d >= 1, y is (n,) and theta is (d,). y and
  theta may hold integers.
- No function adds an intercept, and a penalty includes every coefficient. Logarithms are natural.
- Linear systems are well conditioned: an inverse, `solve`, QR and `lstsq` are all accepted.
- Do not change the arguments.
- Return a number as a Python or NumPy number, an array as anything that `np.asarray` turns into
  the stated shape, and a tuple as a tuple or a list. (n, 1) is not (n,).
- Results must be correct to a relative error of 1e-6 or an absolute error of 1e-8. Warnings and
  printed output do not affect your score.
"""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.floating]
Vector = NDArray[np.floating]


def normal_equation(X: Matrix, y: Vector) -> Vector:
    """The θ that minimises ‖y − Xθ‖²: the solution of the normal equation (正规方程).

    X is (n, d) with full column rank, and y is (n,). Returns (d,).

    >>> normal_equation(np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]]), np.array([1, 1, 4]))
    array([0.5, 1.5])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def hat_matrix(X: Matrix) -> Matrix:
    """H = X(XᵀX)⁻¹Xᵀ, the projection (投影) onto the column space of X.

    X is (n, d) with full column rank. Returns (n, n).

    >>> hat_matrix(np.array([[1.0], [2.0]]))
    array([[0.2, 0.4],
           [0.4, 0.8]])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def has_collinear_columns(X: Matrix) -> bool:
    """Whether XᵀX is singular (奇异): whether the columns of X are linearly dependent.

    X is (n, d), and n may be less than d. The answer must not depend on the overall scale of X,
    from 1e-4 to 1e4. Only clear cases are tested: the columns are dependent except for rounding
    errors, or they are far from dependent. Returns True or False.

    >>> has_collinear_columns(np.array([[1.0, 3.0], [2.0, 6.0], [0.5, 1.5]]))
    True
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def ridge_objective(X: Matrix, y: Vector, theta: Vector, lam: float) -> float:
    """The objective of ridge regression (岭回归), ½‖y − Xθ‖² + (λ/2)‖θ‖². It is a sum, not a mean.

    X is (n, d), y is (n,), theta is (d,) and lam >= 0. Returns a number.

    >>> ridge_objective(np.array([[1.0], [2.0]]), np.array([3.0, 1.0]), np.array([2.0]), 3.0)
    11.0
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def ridge_gradient(X: Matrix, y: Vector, theta: Vector, lam: float) -> Vector:
    """The gradient of `ridge_objective` with respect to θ.

    X is (n, d), y is (n,), theta is (d,) and lam >= 0. Returns (d,).

    >>> ridge_gradient(np.array([[1.0], [2.0]]), np.array([3.0, 1.0]), np.array([2.0]), 3.0)
    array([11.])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def ridge_solution(X: Matrix, y: Vector, lam: float) -> Vector:
    """The θ that minimises `ridge_objective`.

    X is any (n, d) matrix, even one with n < d or with collinear columns. y is (n,) and lam > 0.
    Returns (d,).

    >>> ridge_solution(np.array([[1.0, 3.0]]), np.array([6.0]), 2.0)
    array([0.5, 1.5])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def gaussian_log_likelihood(X: Matrix, y: Vector, theta: Vector, sigma2: float) -> float:
    """The log-likelihood (对数似然) Σ log N(yᵢ; θᵀxᵢ, σ²), constants included.

    N(y; μ, σ²) = exp(−(y − μ)² / (2σ²)) / √(2πσ²). X is (n, d), y is (n,), theta is (d,) and
    sigma2 > 0 is the variance σ². Returns a number, which must be finite even for n in the
    thousands, or for an example far from its prediction.

    >>> X, y = np.array([[1.0], [2.0]]), np.array([3.0, 2.0])
    >>> round(gaussian_log_likelihood(X, y, np.array([1.0]), 4.0), 4)
    -3.7242
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def gaussian_mle(X: Matrix, y: Vector) -> tuple[Vector, float]:
    """The maximum likelihood estimate (最大似然估计), which maximises `gaussian_log_likelihood`.

    X is (n, d) with full column rank, and y is (n,) and not in the column space of X. Returns the
    tuple (θ, σ²) of a (d,) array and a number.

    >>> theta, sigma2 = gaussian_mle(np.array([[1.0], [1.0]]), np.array([1.0, 5.0]))
    >>> theta, round(sigma2, 4)
    (array([3.]), 4.0)
    """
    # YOUR CODE HERE
    raise NotImplementedError()
