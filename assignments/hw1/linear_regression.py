# linlab hw1, version a4ddf63e. Keep this line: it says what you worked from.
"""hw1: Linear regression.

These rules hold for every exercise:

- Use only NumPy and the standard library. Loops are allowed.
- Unless an exercise says otherwise, a call gets up to 5,000 rows, 2 s of CPU time and 512 MiB.
  All such calls of one exercise get 20 s together.
- Arrays arrive as NumPy arrays. X is (n, d) with n, d >= 1, y is (n,) and theta is (d,). y and
  theta may hold integers.
- No function adds an intercept, except `add_intercept`.
- Do not change the arguments.
- A function that you are given takes a NumPy array. Call it as often as you like.
- Return a number as a Python or NumPy number, and an array as anything that `np.asarray` turns
  into the stated shape. (n, 1) is not (n,).
- Results must be correct to a relative error of 1e-6 or an absolute error of 1e-8. Warnings and
  printed output do not affect your score.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
Vector = NDArray[np.float64]


def add_intercept(X: Matrix) -> Matrix:
    """X with a new first column of ones, whose coefficient will be the intercept (截距).

    X is (n, d), and may hold any values. Returns (n, d + 1).

    >>> add_intercept(np.array([[2.0], [3.0]]))
    array([[1., 2.],
           [1., 3.]])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def standardize(X_train: Matrix, X: Matrix) -> Matrix:
    """X standardized (标准化) with the statistics of X_train, column by column.

    Subtract the column's mean in X_train, and divide by its population standard deviation there
    (the one that divides by n), even if it is tiny. If a column's entries in X_train are all equal,
    only subtract the mean. Note that its computed standard deviation may not be exactly 0.

    X_train is (n, d) and X is (m, d). Returns (m, d).

    >>> standardize(np.array([[1.0, 5.0], [5.0, 5.0]]), np.array([[4.0, 7.0]]))
    array([[0.5, 2. ]])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def predict(X: Matrix, theta: Vector) -> Vector:
    """The prediction θᵀx for each row x of X.

    X is (n, d) and theta is (d,). Returns (n,).

    >>> predict(np.array([[1.0, 2.0], [1.0, 3.0]]), np.array([1.0, 0.5]))
    array([2. , 2.5])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def squared_loss(y: Vector, y_pred: Vector) -> Vector:
    """The squared loss (平方损失) ½(yᵢ − ŷᵢ)² of each example.

    y and y_pred are (n,), and either may hold integers. Returns (n,).

    >>> squared_loss(np.array([1.0, 2.0]), np.array([4.0, 1.0]))
    array([4.5, 0.5])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def mse_objective(X: Matrix, y: Vector, theta: Vector) -> float:
    """The objective (目标函数) J(θ) = (1/2n) Σ (yᵢ − θᵀxᵢ)².

    X is (n, d), y is (n,) and theta is (d,). Returns a number.

    >>> mse_objective(np.array([[1.0], [2.0]]), np.array([2.0, 5.0]), np.array([1.0]))
    2.5
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def mse_gradient(X: Matrix, y: Vector, theta: Vector) -> Vector:
    """The gradient (梯度) of J(θ) = (1/2n) Σ (yᵢ − θᵀxᵢ)² with respect to θ.

    X is (n, d), y is (n,) and theta is (d,). Returns (d,).

    >>> mse_gradient(np.array([[1.0, 2.0], [1.0, 0.0]]), np.array([1.0, 0.0]), np.zeros(2))
    array([-0.5, -1. ])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def numerical_gradient(f: Callable[[Vector], float], theta: Vector, eps: float = 1e-6) -> Vector:
    """The gradient of f at theta by central differences (中心差分) with step eps.

    Entry j is the slope of f between two points: theta with entry j lowered by eps, and theta
    with entry j raised by eps. f takes a (d,) array and returns a number. theta is (d,) and may
    hold integers, and eps > 0. Returns (d,).

    >>> numerical_gradient(lambda t: t[0] ** 3 + t[1], np.array([1, 4]), eps=0.5)
    array([3.25, 1.  ])
    """
    # YOUR CODE HERE
    raise NotImplementedError()
