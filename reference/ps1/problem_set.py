"""The questions of ps1. Students get this file, so it must not compute or show any answer."""

from typing import Any

import numpy as np

from autograder.course.problems.draws import Draw
from autograder.course.problems.questions import Calculation, Derivation, Part, Step


def _one_point(draw: Draw) -> dict[str, Any]:
    theta_0, theta_1, x, y = draw.real(-3, 3, 4)
    return {"theta_0": theta_0, "theta_1": theta_1, "x": x, "y": y, "eta": draw.real(0.05, 0.9)}


def _parabola(draw: Draw) -> dict[str, Any]:
    return {
        "x": sorted(draw.sample(range(-3, 4), 3)),
        "y": draw.sample(range(-4, 10), 3),
        "theta": [
            draw.integer(-5, 5, without=[0]),
            draw.integer(-3, 3, without=[0]),
            draw.choice([-1, 1, 2]),
        ],
    }


def _regression(draw: Draw) -> dict[str, Any]:
    n, d = draw.integer(4, 6), draw.integer(2, 3)
    X, y, theta = draw.real(-2, 2, n, d), draw.real(-2, 2, n), draw.real(-2, 2, d)
    rest = {"n": n, "d": d, "eta": draw.real(0.05, 0.9), "t": draw.real(0.05, 0.95)}
    return {"X": X, "y": y, "theta": theta, "x_i": X[0], "y_i": y[0]} | rest


def _line_through_points(draw: Draw) -> dict[str, Any]:
    return {
        "x": sorted(draw.sample(range(-3, 5), 4)),
        "y": draw.integer(-3, 6, 4),
        "theta": draw.integer(-2, 2, 2, without=[0]),
        "eta": draw.choice([0.1, 0.2]),
    }


def _two_examples(draw: Draw) -> dict[str, Any]:
    return {
        "X": draw.integer(-2, 3, 2, 2, without=[0]),
        "y": draw.integer(-4, 6, 2),
        "theta": draw.integer(-2, 2, 3),
        "eta": draw.choice([0.1, 0.2]),
    }


def _six_examples(draw: Draw) -> dict[str, Any]:
    return {
        "x": draw.integer(-2, 2, 6),
        "y": draw.integer(-3, 5, 6),
        "theta": draw.integer(-2, 2, 2, without=[0]),
        "eta": 0.5,
    }


def _shards(draw: Draw) -> dict[str, Any]:
    sizes, G = np.array(draw.sample(range(2, 30), 4)), draw.real(-2, 2, 4, 3)
    return {"G": G, "m": sizes, "g_1": G[0], "g_2": G[1], "n_1": sizes[0], "n_2": sizes[1]}


def _chord(draw: Draw) -> dict[str, Any]:
    return _regression(draw) | {"r": draw.real(1.5, 3), "s": draw.real(0.2, 2.9)}


def _cubic(draw: Draw) -> dict[str, Any]:
    a, width = draw.integer(-3, 0), draw.integer(3, 5)
    p, q = draw.integer(-6, 6, 2, without=[-1, 0, 1])
    return {"a": a, "b": a + width, "t": draw.integer(1, width - 1) / width, "p": p, "q": q}


def _curvatures(draw: Draw) -> dict[str, Any]:
    descent = {"u_0": draw.real(-3, 3), "eta": draw.real(0.05, 0.6), "k": draw.integer(2, 6)}
    return descent | {"c": draw.real(0.3, 4), "c_1": draw.real(0.2, 2), "c_2": draw.real(2.1, 6)}


def _bowl(draw: Draw) -> dict[str, Any]:
    p, r = draw.integer(4, 12, 2)
    return {"p": p, "q": draw.integer(-6, 6, without=[-1, 0, 1]), "r": r}


PROBLEMS = [
    Calculation(
        "quadratic_loss",
        "The loss of a quadratic model",
        r"The model is $f(x) = \theta_0 + \theta_1 x + \theta_2 x^2$, with"
        r" $(\theta_0, \theta_1, \theta_2) = <<theta>>$. An example $(x, y)$ has the loss"
        r" $\frac{1}{2}(y - f(x))^2$. The objective $J$ is the mean loss of these three examples."
        "\n\n| $x$ | <<x:cells>> |"
        "\n|---|---|---|---|"
        "\n| $y$ | <<y:cells>> |",
        _parabola,
        [
            Part(
                "parabola_predictions",
                "Find the predictions $f(x)$, in the order of the table.",
                (3,),
                precision="whole",
            ),
            Part("parabola_objective", "Find $J$."),
        ],
    ),
    Derivation(
        "one_point",
        "The objective of one example",
        r"The model is $f(x) = \theta_0 + \theta_1 x$, and the data is the single example"
        r" $(x, y)$. The residual is $r = y - f(x)$, and the objective is $J = \frac{1}{2} r^2$."
        " All symbols are numbers.",
        _one_point,
        [
            Step(
                "one_point_slope",
                "theta_0 theta_1 x y",
                r"Find $\partial J / \partial \theta_1$.",
                derivative_in="theta_1",
            ),
            Step(
                "one_point_minimum",
                "x y",
                "$J$ has its minimum at every point of one line in the plane of"
                r" $(\theta_0, \theta_1)$. Find the point of this line that is nearest to"
                r" $(0, 0)$. Give the list $(\theta_0, \theta_1)$.",
                without=("pinv",),
            ),
            Step(
                "one_point_factor",
                "eta x",
                r"One step of gradient descent with the learning rate $\eta$ changes both"
                r" $\theta_0$ and $\theta_1$. The new residual is $c \cdot r$. Find $c$.",
            ),
        ],
    ),
    Derivation(
        "mse_gradient",
        "The gradient of the mean squared error",
        r"The rows of the $n \times d$ matrix $X$ are the examples $x_i$, and the vector $y$ holds"
        r" their labels $y_i$. The vector $\theta$ holds $d$ weights. One example has the loss"
        r" $L_i = \frac{1}{2}(y_i - \theta^\top x_i)^2$, and the objective is"
        r" $J(\theta) = \frac{1}{n} \sum_i L_i$.",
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
            Step(
                "objective_hessian",
                "X n",
                r"Find the Hessian of $J$. This is the $d \times d$ matrix of its second"
                r" derivatives with respect to $\theta$.",
                derivative_in="theta",
            ),
            Step(
                "stochastic_matrix",
                "x_i eta d",
                "Stochastic gradient descent takes a step on $L_i$ alone, with the learning rate"
                r" $\eta$. The new weights are $M\theta + v$, where $M$ and $v$ do not depend on"
                r" $\theta$. Find the $d \times d$ matrix $M$.",
            ),
        ],
    ),
    Calculation(
        "batch_step",
        "One step of batch gradient descent",
        r"The model is $f(x) = \theta_0 + \theta_1 x$, and the objective is"
        r" $J(\theta) = \frac{1}{2n} \sum_i (y_i - f(x_i))^2$. Start at"
        r" $(\theta_0, \theta_1) = <<theta>>$, with these $n = 4$ examples."
        "\n\n| $x$ | <<x:cells>> |"
        "\n|---|---|---|---|---|"
        "\n| $y$ | <<y:cells>> |",
        _line_through_points,
        [
            Part("batch_residuals", "Find the residuals $y_i - f(x_i)$.", (4,), precision="whole"),
            Part("batch_slope", r"Find the gradient of $J$ at this $\theta$.", (2,)),
            Part(
                "batch_theta",
                r"Find $\theta$ after one step with the learning rate $\eta = <<eta>>$.",
                (2,),
            ),
        ],
    ),
    Calculation(
        "stochastic_steps",
        "Two steps of stochastic gradient descent",
        r"The model is $f(x) = \theta_0 + \theta_1 x_1 + \theta_2 x_2$. Each step uses the loss"
        r" $\frac{1}{2}(y - f(x))^2$ of one example, and the learning rate $\eta = <<eta>>$. Start"
        r" at $(\theta_0, \theta_1, \theta_2) = <<theta>>$."
        "\n\n| example | $x_1$ | $x_2$ | $y$ |"
        "\n|---|---|---|---|"
        "\n| 1 | <<X[0]:cells>> | <<y[0]>> |"
        "\n| 2 | <<X[1]:cells>> | <<y[1]>> |",
        _two_examples,
        [
            Part("sgd_first_theta", r"Find $\theta$ after a step on example 1.", (3,)),
            Part(
                "sgd_second_residual", "Find the residual $y - f(x)$ of example 2 after that step."
            ),
            Part("sgd_second_theta", r"Find $\theta$ after a second step, on example 2.", (3,)),
        ],
    ),
    Calculation(
        "minibatch_steps",
        "One epoch of mini-batch gradient descent",
        r"The model is $f(x) = \theta_0 + \theta_1 x$. The first mini-batch is the first four"
        " examples below, and the second is the last two. Each step uses the mean of"
        r" $\frac{1}{2}(y - f(x))^2$ over one mini-batch, and the learning rate $\eta = <<eta>>$."
        r" Start at $(\theta_0, \theta_1) = <<theta>>$."
        "\n\n| $x$ | <<x:cells>> |"
        "\n|---|---|---|---|---|---|---|"
        "\n| $y$ | <<y:cells>> |",
        _six_examples,
        [
            Part(
                "mini_first_theta", r"Find $\theta$ after the step on the first mini-batch.", (2,)
            ),
            Part(
                "mini_second_theta", r"Find $\theta$ after the step on the second mini-batch.", (2,)
            ),
        ],
    ),
    Derivation(
        "shards",
        "A mini-batch on several machines",
        "A mini-batch is split into shards, and each machine gets one shard. A machine returns the"
        " gradient of the mean loss of its shard. All machines use the same weights. We need $g$,"
        " the gradient of the mean loss of the whole mini-batch.",
        _shards,
        [
            Step(
                "two_shards",
                "g_1 g_2 n_1 n_2",
                "Two shards have $n_1$ and $n_2$ examples, and return the vectors $g_1$ and $g_2$."
                " Find $g$.",
            ),
            Step(
                "many_shards",
                "G m",
                "There are now many shards. Shard $k$ has $m_k$ examples, and its result is row"
                " $k$ of the matrix $G$. The vector $m$ holds the sizes $m_k$. Find $g$.",
            ),
        ],
    ),
    Derivation(
        "convexity",
        "Convex functions and convex sets",
        "Take two points $a$ and $b$, and a number $t$ between 0 and 1. The *gap* of a function"
        " $f$ is $t f(a) + (1 - t) f(b) - f(ta + (1 - t) b)$. A function is convex if its gap is"
        " never negative.",
        _chord,
        [
            Step("square_gap", "t", r"For $f(u) = u^2$, the gap is $c\,(a - b)^2$. Find $c$."),
            Step(
                "objective_gap",
                "t X n",
                r"Let $X$ be an $n \times d$ matrix, and let $y$ be a vector of $n$ labels. For"
                r" $J(\theta) = \frac{1}{2n} \|y - X\theta\|^2$, the gap is"
                r" $(a - b)^\top M (a - b)$. Find the symmetric $d \times d$ matrix $M$.",
            ),
            Step(
                "disc_segment",
                "t r s",
                "A set is convex if it contains $ta + (1 - t) b$ whenever it contains $a$ and"
                r" $b$. To test the disc of radius $r$, let $\|a\| = \|b\| = r$ and"
                r" $\|a - b\| = s$. Find $\|ta + (1 - t) b\|^2$.",
            ),
        ],
    ),
    Calculation(
        "cubic_chord",
        "A function that is not convex",
        "Let $f(u) = u^3 <<p:signed>> u^2 <<q:signed>> u$. Take $a = <<a>>$, $b = <<b>>$ and"
        " $t = <<t>>$, and let $m = ta + (1 - t) b$.",
        _cubic,
        [
            Part(
                "cubic_values",
                "Find $f(a)$, $f(m)$ and $f(b)$, in this order.",
                (3,),
                precision="whole",
            ),
            Part(
                "cubic_gap",
                "Find the gap $t f(a) + (1 - t) f(b) - f(m)$. A negative gap would show that $f$"
                " is not convex.",
            ),
            Part(
                "cubic_convex_from",
                r"Find the smallest $c$ such that $f$ is convex on the interval $u \ge c$.",
            ),
        ],
    ),
    Derivation(
        "stable_rate",
        "The largest stable learning rate",
        r"Gradient descent with the learning rate $\eta > 0$ runs on $J(u) = \frac{1}{2} c u^2$,"
        r" where $c > 0$ and $u$ is a number. It starts at $u_0 \ne 0$.",
        _curvatures,
        [
            Step("descent_iterate", "u_0 eta c k", "Find $u$ after $k$ steps."),
            Step(
                "descent_limit",
                "c",
                r"$u$ converges to 0 exactly when $\eta$ is below a limit. Find this limit.",
            ),
            Step(
                "descent_best_rate",
                "c_1 c_2",
                r"Now $J = \frac{1}{2} c_1 u^2 + \frac{1}{2} c_2 v^2$, with $0 < c_1 < c_2$. A"
                r" step multiplies $u$ by one factor, and $v$ by another. Find the $\eta$ for"
                " which the larger of the two factors' absolute values is smallest.",
            ),
        ],
    ),
    Calculation(
        "bowl_rate",
        "The learning rate for two weights",
        r"The objective is $J(\theta) = <<p>> \theta_1^2 <<q:signed>> \theta_1 \theta_2 + <<r>>"
        r" \theta_2^2$.",
        _bowl,
        [
            Part(
                "bowl_hessian",
                "Find the Hessian of $J$, which is the matrix of its second derivatives.",
                (2, 2),
                precision="whole",
            ),
            Part(
                "bowl_eigenvalues",
                "Find the two eigenvalues of the Hessian. Give the smaller one first.",
                (2,),
                precision="whole",
            ),
            Part(
                "bowl_limit",
                "Gradient descent converges from every starting point exactly when the learning"
                " rate is below a limit. Find this limit.",
            ),
        ],
    ),
]
