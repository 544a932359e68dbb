"""hw2: Gradient descent.

These rules hold for every exercise:

- Use only NumPy and the standard library. Loops are allowed.
- Unless an exercise says otherwise, a call gets up to 5,000 rows, 2 s of CPU time and 512 MiB.
  All such calls of one exercise get 20 s together.
- Arrays arrive as NumPy arrays. X is (n, d) with n, d >= 1, y is (n,), and theta and theta0 are
  (d,). y, theta and theta0 may hold integers. The learning rate (学习率) lr is positive.
- J(θ) = (1/2n) Σ (yᵢ − θᵀxᵢ)². No function adds an intercept.
- Do not change the arguments. Take randomness only from `rng`, a `numpy.random.Generator`.
- A function that you are given takes a (d,) NumPy array. Call it as often as you like.
- Return a number as a Python or NumPy number, and an array as anything that `np.asarray` turns
  into the stated shape. (n, 1) is not (n,). Indices are integers.
- Results must be correct to a relative error of 1e-6 or an absolute error of 1e-8. Warnings and
  printed output do not affect your score.
- Ties and boundaries are tested only with numbers that floating point represents exactly.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
Vector = NDArray[np.float64]
Indices = NDArray[np.int64]
Objective = Callable[[Vector], float]
Gradient = Callable[[Vector], Vector]


def batch_gradient_descent(gradient: Gradient, theta0: Vector, lr: float, n_steps: int) -> Matrix:
    """The path of exactly n_steps steps of gradient descent (梯度下降), θ ← θ − lr·gradient(θ).

    theta0 is (d,) and n_steps >= 0. Returns (n_steps + 1, d): theta0, then θ after each step.

    >>> batch_gradient_descent(lambda theta: 2 * theta, np.array([4, -8]), 0.25, 2)
    array([[ 4., -8.],
           [ 2., -4.],
           [ 1., -2.]])
    """
    ### BEGIN SOLUTION
    path = [theta0]
    for _ in range(n_steps):
        path.append(path[-1] - lr * gradient(path[-1]))
    return np.array(path, dtype=float)
    ### END SOLUTION


def sgd_epoch(X: Matrix, y: Vector, theta: Vector, lr: float, order: Indices) -> Vector:
    """θ after stochastic gradient descent (随机梯度下降) on each example i in `order`, in turn.

    Each step is θ ← θ + lr(yᵢ − θᵀxᵢ)xᵢ. X is (n, d), y is (n,) and theta is (d,). order may
    repeat or omit rows, or be empty. Returns (d,).

    >>> sgd_epoch(np.array([[1.0], [2.0]]), np.array([3, 2]), np.zeros(1), 0.5, np.array([1, 0]))
    array([2.5])
    """
    ### BEGIN SOLUTION
    theta = theta.astype(float)
    for i in order:
        theta += lr * (y[i] - X[i] @ theta) * X[i]
    return theta
    ### END SOLUTION


def make_minibatches(n: int, batch_size: int, rng: np.random.Generator) -> list[Indices]:
    """A random partition of 0, 1, ..., n − 1 into mini-batches (小批量): a list of index arrays.

    Each batch has batch_size indices, except that the last is shorter, but not empty, if needed.
    It must be possible for any indices to be in the same batch. Any way of shuffling with rng is
    accepted. n >= 1, and batch_size >= 1 may be larger than n.

    >>> [len(batch) for batch in make_minibatches(7, 3, np.random.default_rng(0))]
    [3, 3, 1]
    """
    ### BEGIN SOLUTION
    order = rng.permutation(n)
    return [order[start : start + batch_size] for start in range(0, n, batch_size)]
    ### END SOLUTION


def minibatch_epoch(
    X: Matrix, y: Vector, theta: Vector, lr: float, batches: list[Indices]
) -> Vector:
    """θ after one step of gradient descent for each batch, in turn.

    A batch of nₖ rows uses its own objective, (1/2nₖ) Σ (yᵢ − θᵀxᵢ)². X is (n, d), y is (n,)
    and theta is (d,). batches is a list, possibly empty, of non-empty index arrays of any sizes.
    A row may be in several batches, or in none. Returns (d,).

    >>> X, y = np.array([[1.0], [2.0], [1.0]]), np.array([2.0, 3.0, 4.0])
    >>> minibatch_epoch(X, y, np.zeros(1), 0.5, [np.array([0, 1]), np.array([2])])
    array([3.])
    """
    ### BEGIN SOLUTION
    theta = theta.astype(float)
    for batch in batches:
        theta += lr * X[batch].T @ (y[batch] - X[batch] @ theta) / len(batch)
    return theta
    ### END SOLUTION


def combine_gradients(gradients: Matrix, sizes: Indices) -> Vector:
    """The mean gradient of a whole batch that was split among m machines.

    gradients is (m, d), and row k is the mean gradient of a shard of sizes[k] >= 1 examples.
    sizes is (m,), and the sizes may differ. Returns (d,).

    >>> combine_gradients(np.array([[4.0, 0.0], [0.0, 8.0]]), np.array([3, 1]))
    array([3., 2.])
    """
    ### BEGIN SOLUTION
    return sizes @ gradients / sizes.sum()
    ### END SOLUTION


def segment_in_set(contains: Callable[[Vector], bool], a: Vector, b: Vector, n_points: int) -> bool:
    """Whether contains(p) holds at all of n_points evenly spaced points from a to b, ends included.

    In a convex set (凸集), this is true for any two members. a and b are (d,), and n_points >= 2.
    No other point affects the result. Returns True or False.

    >>> segment_in_set(lambda p: abs(p[0]) >= 1, np.array([-2.0]), np.array([2.0]), 3)
    False
    """
    ### BEGIN SOLUTION
    return all(contains(point) for point in np.linspace(a, b, n_points))
    ### END SOLUTION


def convexity_gap(f: Objective, a: Vector, b: Vector, t: float) -> float:
    """How far f lies below its chord: t·f(a) + (1 − t)·f(b) − f(ta + (1 − t)b).

    For a convex function (凸函数) it is never negative, but f need not be convex. a and b are (d,),
    and 0 <= t <= 1. Returns a number.

    >>> convexity_gap(lambda p: p[0] ** 3, np.array([4.0]), np.array([0.0]), 0.25)
    15.0
    """
    ### BEGIN SOLUTION
    return float(t * f(a) + (1 - t) * f(b) - f(t * a + (1 - t) * b))
    ### END SOLUTION


def max_stable_learning_rate(X: Matrix) -> float:
    """2 / (the largest eigenvalue of XᵀX/n): the rate above which descent on J diverges (发散).

    X is (n, d) and not all zero. Returns a number.

    >>> max_stable_learning_rate(np.array([[4.0, 0.0], [0.0, 1.0]]))
    0.25
    """
    ### BEGIN SOLUTION
    return float(2 / np.linalg.eigvalsh(X.T @ X / len(X)).max())
    ### END SOLUTION


def best_of_restarts(
    f: Objective, gradient: Gradient, starts: Matrix, lr: float, n_steps: int
) -> Vector:
    """Descend for n_steps steps from each row of starts. Return the end point with the lowest f.

    gradient is the gradient of f, starts is (m, d) with m >= 1, and n_steps >= 0. Every end point
    is finite. On a tie, return any of the best end points. Returns (d,).

    >>> starts = np.array([[8.0], [-4.0]])
    >>> best_of_restarts(lambda theta: theta[0] ** 2, lambda theta: 2 * theta, starts, 0.25, 2)
    array([-1.])
    """
    ### BEGIN SOLUTION
    ends = [batch_gradient_descent(gradient, start, lr, n_steps)[-1] for start in starts]
    return min(ends, key=f)
    ### END SOLUTION
