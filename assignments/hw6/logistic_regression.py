# linlab hw6, version 7442fddd. Keep this line: it says what you worked from.
"""hw6: Logistic regression.

These rules hold for every exercise:

- Use only NumPy and the standard library. Loops are allowed.
- Unless an exercise says otherwise, a call gets up to 5,000 rows, 2 s of CPU time and 512 MiB.
  All such calls of one exercise get 20 s together.
- Arrays arrive as NumPy arrays. X is (n, d) with n, d >= 1, y is (n,) and theta is (d,), which
  may hold integers. Labels are the integers 0 and 1, and either class may be absent.
- The score of an example x is θᵀx. No function adds an intercept. Logarithms are natural.
- Do not change the arguments.
- Return a number as a Python or NumPy number, and an array as anything that `np.asarray` turns
  into the stated shape. (n, 1) is not (n,).
- Results must be correct to a relative error of 1e-6 or an absolute error of 1e-8. Warnings and
  printed output do not affect your score.
- Ties and boundaries are tested only with numbers that floating point represents exactly.
- "Stable" means that the result is finite, and meets the same accuracy, for scores from −1000 to
  1000. No other exercise is tested for overflow.
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Matrix = NDArray[np.float64]
Vector = NDArray[np.float64]
Labels = NDArray[np.int64]


def entropy(p: Vector) -> float:
    """The entropy (熵) H(p) = −Σ pₖ log pₖ, where 0·log 0 is 0.

    p is (K,), a probability distribution over K >= 1 outcomes. Returns a number.

    >>> round(entropy(np.array([0.5, 0.5, 0.0])), 4)
    0.6931
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def cross_entropy(p: Vector, q: Vector) -> float:
    """The cross-entropy (交叉熵) H(p, q) = −Σ pₖ log qₖ.

    p and q are (K,) probability distributions. A term with pₖ = 0 is 0, even if qₖ is 0 too.
    Wherever pₖ > 0, qₖ is positive, though it may be as small as 1e-300. Returns a number.

    >>> round(cross_entropy(np.array([0.0, 1.0]), np.array([0.3, 0.7])), 4)
    0.3567
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def kl_divergence(p: Vector, q: Vector) -> float:
    """The Kullback–Leibler divergence KL(p‖q) = Σ pₖ log(pₖ / qₖ).

    p and q are (K,) probability distributions. A term with pₖ = 0 is 0, even if qₖ is 0 too.
    Wherever pₖ > 0, qₖ is positive, though it may be as small as 1e-300. Returns a number.

    >>> round(kl_divergence(np.array([0.5, 0.5]), np.array([0.25, 0.75])), 4)
    0.1438
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def gaussian_kl(mean_p: float, var_p: float, mean_q: float, var_q: float) -> float:
    """KL(p‖q) = ∫ p(x) log(p(x) / q(x)) dx for two one-dimensional Gaussians.

    p has mean mean_p and variance var_p > 0, and q has mean mean_q and variance var_q > 0.
    Solve the integral on paper: it has a closed form. Returns a number.

    >>> round(gaussian_kl(0.0, 1.0, 1.0, 4.0), 4)
    0.4431
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def sigmoid(z: float | Array) -> Array:
    """σ(z) = 1 / (1 + exp(−z)), entry by entry. Stable.

    z is a number or an array of any shape, of floats or integers. The result has the same shape.

    >>> sigmoid(np.array([-1000.0, 0.0, 1000.0]))
    array([0. , 0.5, 1. ])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def sigmoid_derivative(z: float | Array) -> Array:
    """The slope of the sigmoid, σ(z)(1 − σ(z)), entry by entry. Stable.

    z is a number or an array of any shape, of floats or integers. The result has the same shape.

    >>> sigmoid_derivative(np.array([0.0, 1000.0]))
    array([0.25, 0.  ])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def predict_proba(X: Matrix, theta: Vector) -> Vector:
    """p(y = 1 | x) = σ(θᵀx) for each row x of X. Stable.

    X is (n, d) and theta is (d,). Returns (n,).

    >>> predict_proba(np.array([[1.0, 1.0], [2.0, 1.0]]), np.array([1.0, -1.0])).round(3)
    array([0.5  , 0.731])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def logistic_loss(X: Matrix, y: Labels, theta: Vector) -> float:
    """The mean cross-entropy −(1/n) Σ [yᵢ log pᵢ + (1 − yᵢ) log(1 − pᵢ)], where pᵢ = σ(θᵀxᵢ).

    X is (n, d), y is (n,) and theta is (d,). Returns a number.

    Stable: a wrong prediction at score 1000 has a loss of 1000, so do not clip the probabilities.

    >>> round(logistic_loss(np.array([[1.0], [2.0]]), np.array([1, 0]), np.array([1.0])), 4)
    1.2201
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def logistic_gradient(X: Matrix, y: Labels, theta: Vector) -> Vector:
    """The gradient of `logistic_loss` with respect to θ. Stable.

    X is (n, d), y is (n,) and theta is (d,). Returns (d,).

    >>> logistic_gradient(np.array([[1.0, 2.0], [3.0, 0.0]]), np.array([1, 0]), np.zeros(2))
    array([ 0.5, -0.5])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def fit_logistic(X: Matrix, y: Labels, lr: float, n_steps: int) -> Vector:
    """θ after exactly n_steps steps of batch gradient descent on `logistic_loss`, from zeros.

    Each step is θ ← θ − lr·gradient, on all the examples. X is (n, d), y is (n,), lr > 0 and
    n_steps >= 0. Returns (d,).

    >>> fit_logistic(np.array([[1.0, 2.0], [3.0, 0.0]]), np.array([1, 0]), 0.1, 1)
    array([-0.05,  0.05])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def separates(X: Matrix, y: Labels, theta: Vector) -> bool:
    """Whether θᵀx > 0 for every positive example and θᵀx < 0 for every negative one.

    X is (n, d), y is (n,) and theta is (d,). Returns True or False.

    >>> separates(np.array([[2.0], [-1.0]]), np.array([1, 0]), np.array([3.0]))
    True
    """
    # YOUR CODE HERE
    raise NotImplementedError()
