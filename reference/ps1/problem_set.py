"""The questions of ps1. Students get this file, so it must not compute or show any answer."""

from typing import Any

from autograder.course.problems.draws import Draw
from autograder.course.problems.questions import Calculation, Derivation, Part, Step


def _regression(draw: Draw) -> dict[str, Any]:
    n, d = draw.integer(4, 6), draw.integer(2, 3)
    X, y, theta = draw.real(-2, 2, n, d), draw.real(-2, 2, n), draw.real(-2, 2, d)
    return {"X": X, "y": y, "theta": theta, "n": n, "x_i": X[0], "y_i": y[0]}


def _line_through_points(draw: Draw) -> dict[str, Any]:
    return {
        "x": sorted(draw.sample(range(-3, 5), 4)),
        "y": draw.integer(-3, 6, 4),
        "theta": draw.integer(-2, 2, 2, without=[0]),
        "eta": draw.choice([0.1, 0.2]),
    }


PROBLEMS = [
    Derivation(
        "mse_gradient",
        "The gradient of the mean squared error",
        r"The rows of the $n \times d$ matrix $X$ are the examples $x_i$, and $y$ holds their"
        r" labels $y_i$. One example has the loss $L_i = \frac{1}{2}(y_i - \theta^\top x_i)^2$, and"
        r" the objective is $J(\theta) = \frac{1}{n} \sum_i L_i$.",
        _regression,
        [
            Step(
                "example_gradient",
                "x_i y_i theta",
                r"Find the gradient of $L_i$ with respect to $\theta$.",
                derivative_in="theta",
            ),
            Step(
                "objective_gradient",
                "X y theta n",
                r"Find the gradient of $J$ with respect to $\theta$.",
                derivative_in="theta",
            ),
        ],
    ),
    Calculation(
        "batch_step",
        "One step of batch gradient descent",
        r"The model is $f(x) = \theta_0 + \theta_1 x$, and the objective is"
        r" $J(\theta) = \frac{1}{2n} \sum_i (y_i - f(x_i))^2$. Start at"
        r" $(\theta_0, \theta_1) = <<theta>>$, with these $n = 4$ examples."
        "\n\n| $x$ | <<x:cells>> |\n|---|---|---|---|---|\n| $y$ | <<y:cells>> |",
        _line_through_points,
        [
            Part("batch_residuals", r"Find the residuals $y_i - f(x_i)$.", (4,), precision="whole"),
            Part("batch_slope", r"Find the gradient of $J$ at this $\theta$.", (2,)),
            Part(
                "batch_theta", r"Find $\theta$ after one step with the rate $\eta = <<eta>>$.", (2,)
            ),
        ],
    ),
]
