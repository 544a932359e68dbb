"""The solutions of ps1, and its known mistakes. No bundle for a class has this file."""

import numpy as np

from autograder.course.probes import Array
from autograder.course.problems.solutions import Formula, answer, value, wrong

_SIGN = "The sign is wrong. The residual decreases when the prediction increases."
_SUM = "This is the sum over the examples. J is their mean."

FORMULAS = [
    Formula(
        "example_gradient",
        "(theta @ x_i - y_i) * x_i",
        r"The residual $r_i = y_i - \theta^\top x_i$ has the gradient $-x_i$. By the chain rule,"
        r" $\frac{1}{2} r_i^2$ has the gradient $-r_i x_i$.",
        wrong={
            "example_gradient_negated": ("(y_i - theta @ x_i) * x_i", _SIGN),
            "example_gradient_doubled": (
                "2 * (theta @ x_i - y_i) * x_i",
                "The 2 from the square cancels the ½ in the loss.",
            ),
        },
        also=["outer(x_i, x_i) @ theta - y_i * x_i"],
        refused=[
            "np.array([((y_i - (theta + h) @ x_i)**2 - (y_i - (theta - h) @ x_i)**2) / 4"
            " for h in eye(len(theta))])"
        ],
    ),
    Formula(
        "objective_gradient",
        "X.T @ (X @ theta - y) / n",
        r"Take the mean of part (a). The sum $\sum_i r_i x_i$ is $X^\top r$, with"
        r" $r = y - X\theta$.",
        wrong={
            "objective_gradient_summed": ("X.T @ (X @ theta - y)", _SUM),
            "objective_gradient_negated": ("X.T @ (y - X @ theta) / n", _SIGN),
        },
        also=["sum((X[i] @ theta - y[i]) * X[i] for i in range(n)) / n"],
    ),
]


@value
def batch_predictions(x: Array, theta: Array) -> Array:
    return theta[0] + theta[1] * x


@answer(r"The predictions are $<<batch_predictions>>$. Subtract them from the labels.")
def batch_residuals(y: Array, batch_predictions: Array) -> Array:
    return y - batch_predictions


@wrong("batch_residuals", "These are the predictions minus the labels. Subtract the other way.")
def residuals_negated(batch_residuals: Array) -> Array:
    return -batch_residuals


@value
def batch_sums(x: Array, batch_residuals: Array) -> Array:
    return np.array([batch_residuals.sum(), batch_residuals @ x])


@answer(
    r"The gradient is $-\frac{1}{n} (\sum_i r_i,\ \sum_i r_i x_i) = -\frac{1}{4} <<batch_sums>>$."
)
def batch_slope(batch_sums: Array) -> Array:
    return -batch_sums / 4


@wrong("batch_slope", _SUM)
def batch_slope_summed(batch_sums: Array) -> Array:
    return -batch_sums


@answer(r"The step is $\theta - \eta \nabla J = <<theta>> - <<eta>> \cdot <<batch_slope>>$.")
def batch_theta(theta: Array, eta: float, batch_slope: Array) -> Array:
    return theta - eta * batch_slope


@wrong("batch_theta", "This step goes along the gradient. Descent goes against it.")
def batch_step_ascends(theta: Array, eta: float, batch_slope: Array) -> Array:
    return theta + eta * batch_slope
