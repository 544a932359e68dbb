"""The questions of ps2. Students get this file, so it must not compute or show any answer."""

from typing import Any

import numpy as np

from autograder.course.problems.draws import Draw
from autograder.course.problems.questions import Calculation, Derivation, Part, Step


def _vectors_and_matrices(draw: Draw) -> dict[str, Any]:
    d = draw.integer(2, 4)
    A, B = draw.real(-2, 2, 2, d, d)
    return {"A": A, "B": B, "b": draw.real(-2, 2, d), "theta": draw.real(-2, 2, d)}


def _regression(draw: Draw) -> dict[str, Any]:
    n, d = draw.integer(5, 7), draw.integer(2, 3)
    X, y, theta = draw.real(-2, 2, n, d), draw.real(-2, 2, n), draw.real(-2, 2, d)
    lam, c, t, sigma = draw.real(0.2, 3, 4)
    numbers = {"lam": lam, "c": c, "t": t, "sigma": sigma, "S": draw.real(1, 9)}
    lengths = {"p": draw.real(3, 6), "q": draw.real(0.2, 2.9)}
    return {"X": X, "y": y, "theta": theta, "n": n, "d": d} | numbers | lengths


def _four_points(draw: Draw) -> dict[str, Any]:
    return {"x": sorted(draw.sample(range(-3, 5), 4)), "y": draw.integer(-4, 7, 4)}


def _collinear_columns(draw: Draw) -> dict[str, Any]:
    x, k = draw.integer(-2, 2, 3, without=[0]), draw.choice([-3, -2, 2, 3])
    return {
        "X": np.column_stack([x, k * x]),
        "y": draw.integer(-5, 6, 3),
        "lam": draw.integer(1, 10),
    }


def _noisy_line(draw: Draw) -> dict[str, Any]:
    return _four_points(draw) | {
        "theta": [draw.integer(-2, 3, without=[0]), draw.choice([-1, 1])],
        "variance": draw.integer(2, 9),
    }


def _features(draw: Draw) -> dict[str, Any]:
    n = draw.integer(2, 4)
    Phi, root = draw.real(-2, 2, n, n + 2), draw.real(-1, 1, n, n)
    K, R = Phi @ Phi.T, root @ root.T + np.eye(n)
    return {"K": K, "G": K, "R": R, "y": draw.real(-2, 2, n), "lam": draw.real(0.2, 3), "n": n}


def _kernel_settings(draw: Draw) -> dict[str, Any]:
    return {"c": draw.real(0.2, 4), "gamma": draw.real(0.1, 0.9), "r": draw.real(0.2, 1.9)}


def _two_points(draw: Draw) -> dict[str, Any]:
    *x, x_new = draw.sample(range(-2, 3), 3)
    return {
        "x": x,
        "x_new": x_new,
        "y": draw.integer(-6, 9, 2, without=[0]),
        "c": draw.integer(1, 2),
        "lam": draw.integer(1, 4),
    }


PROBLEMS = [
    Derivation(
        "vector_rules",
        "Derivatives with respect to a vector",
        r"$\theta$ and $b$ are vectors with $d$ entries. $A$ and $B$ are $d \times d$ matrices,"
        r" which need not be symmetric. Only $\theta$ is a variable.",
        _vectors_and_matrices,
        [
            Step(
                "linear_rule",
                "A b",
                r"Find the gradient of $b^\top A \theta$.",
                derivative_in="theta",
            ),
            Step(
                "matrix_rule",
                "A B",
                r"Let $g = A B^\top \theta$. Find the matrix whose entry in row $j$ and column $k$"
                r" is $\partial g_k / \partial \theta_j$.",
                derivative_in="theta",
            ),
            Step(
                "quadratic_rule",
                "A theta",
                r"Find the gradient of $\theta^\top A \theta$.",
                derivative_in="theta",
            ),
        ],
    ),
    Derivation(
        "least_squares",
        "The normal equation",
        r"$X$ is an $n \times d$ matrix with one example in each row, $y$ is the vector of the $n$"
        r" labels, and $\theta$ is a vector of $d$ weights. The columns of $X$ are linearly"
        r" independent. The objective $J(\theta) = \frac{1}{2} \|y - X\theta\|^2$ can be written"
        r" as $\frac{1}{2} \theta^\top A \theta - b^\top \theta + c$, where $A$ is symmetric, and"
        r" $A$, $b$ and $c$ do not depend on $\theta$.",
        _regression,
        [
            Step("expansion_matrix", "X", "Find the matrix $A$."),
            Step("expansion_vector", "X y", "Find the vector $b$."),
            Step(
                "squares_gradient",
                "X y theta",
                r"Find the gradient of $J$ with respect to $\theta$.",
                derivative_in="theta",
            ),
            Step(
                "squares_minimum",
                "X y",
                r"Find the $\theta$ that minimises $J$.",
                without=("pinv",),
            ),
        ],
    ),
    Calculation(
        "fitted_line",
        "Fitting a line",
        r"The model is $f(x) = \theta_0 + \theta_1 x$, and the objective is"
        r" $J(\theta) = \frac{1}{2} \sum_i (y_i - f(x_i))^2$ for the four examples below. With"
        r" $\theta = (\theta_0, \theta_1)$, the gradient of $J$ has the form $A\theta - b$."
        "\n\n| $x$ | <<x:cells>> |"
        "\n|---|---|---|---|---|"
        "\n| $y$ | <<y:cells>> |",
        _four_points,
        [
            Part(
                "line_system",
                "Find $A$ and $b$. Give one matrix, with $A$ in the first two columns and $b$ in"
                " the third.",
                (2, 3),
                precision="whole",
            ),
            Part("line_weights", r"Find the $(\theta_0, \theta_1)$ that minimises $J$.", (2,)),
            Part("line_residuals", "Find the residuals $y_i - f(x_i)$ of this line.", (4,)),
        ],
    ),
    Derivation(
        "projection",
        "The hat matrix",
        r"$X$ is an $n \times d$ matrix with one example in each row, $y$ is the vector of the $n$"
        r" labels, and $\theta$ is a vector of $d$ weights. The columns of $X$ are linearly"
        r" independent. Let $\hat{\theta}$ minimise $\|y - X\theta\|^2$. The predictions"
        r" $\hat{y} = X\hat{\theta}$ equal $Hy$, for an $n \times n$ matrix $H$ that does not"
        " depend on $y$.",
        _regression,
        [
            Step("projection_matrix", "X", "Find $H$.", without=("pinv",)),
            Step(
                "projection_square",
                "t",
                "For a number $t$, the matrix $(I - tH)(I - tH)$ equals $I - kH$. Find the number"
                " $k$.",
            ),
            Step(
                "projection_error",
                "p q",
                r"Let $p = \|y\|^2$ and $q = \|\hat{y}\|^2$. Find $\|y - \hat{y}\|^2$.",
            ),
        ],
    ),
    Derivation(
        "ridge",
        "Ridge regression",
        r"$X$ is an $n \times d$ matrix with one example in each row, $y$ is the vector of the $n$"
        r" labels, and $\theta$ is a vector of $d$ weights. The objective is $J(\theta) ="
        r" \frac{1}{2} \|y - X\theta\|^2 + \frac{\lambda}{2} \|\theta\|^2$, with $\lambda > 0$.",
        _regression,
        [
            Step(
                "penalised_gradient",
                "X y theta lam",
                r"Find the gradient of $J$ with respect to $\theta$.",
                derivative_in="theta",
            ),
            Step(
                "penalised_minimum",
                "X y lam d",
                r"Find the $\theta$ that minimises $J$.",
                without=("pinv",),
            ),
            Step(
                "penalised_shrinkage",
                "c lam",
                "Suppose that $X$ has one column, whose squared length is $c > 0$. The best weight"
                " with the penalty is $k$ times the best weight without it. Find $k$.",
            ),
        ],
    ),
    Calculation(
        "collinear",
        "Collinear columns",
        "The data matrix is $X = <<X>>$, with one example in each row, and the labels are"
        " $y = <<y>>$. The model has two weights and no intercept. Let"
        r" $J(\theta) = \frac{1}{2} \|y - X\theta\|^2$.",
        _collinear_columns,
        [
            Part(
                "collinear_line",
                r"$J$ has its minimum at every point of a line $\theta_1 + k\theta_2 = m$. Find"
                " $(k, m)$.",
                (2,),
            ),
            Part(
                "collinear_ridge",
                r"Find the one $\theta$ that minimises"
                r" $J(\theta) + \frac{\lambda}{2} \|\theta\|^2$, with $\lambda = <<lam>>$.",
                (2,),
            ),
        ],
    ),
    Derivation(
        "gaussian_noise",
        "Gaussian noise and maximum likelihood",
        r"$X$ is an $n \times d$ matrix with one example in each row, $y$ is the vector of the $n$"
        r" labels, and $\theta$ is a vector of $d$ weights. Each label is"
        r" $y_i = \theta^\top x_i + \varepsilon_i$, where $x_i$ is row $i$ of $X$. The"
        r" $\varepsilon_i$ are independent, and each has the Gaussian density"
        r" $\frac{1}{\sqrt{2\pi\sigma^2}} \exp(-\frac{\varepsilon^2}{2\sigma^2})$. The"
        r" log-likelihood $\ell$ is the logarithm of the joint density of the labels. Let"
        r" $S = \|y - X\theta\|^2$.",
        _regression,
        [
            Step("noise_log_likelihood", "S n sigma", r"Find $\ell$.", without=("exp",)),
            Step(
                "noise_gradient",
                "X y theta sigma",
                r"Find the gradient of $\ell$ with respect to $\theta$.",
                derivative_in="theta",
            ),
            Step(
                "noise_deviation",
                "S n",
                r"For a fixed $\theta$, find the $\sigma > 0$ that maximises $\ell$.",
            ),
        ],
    ),
    Calculation(
        "line_likelihood",
        "The likelihood of a line",
        r"The model is $y = \theta_0 + \theta_1 x + \varepsilon$, with"
        r" $(\theta_0, \theta_1) = <<theta>>$. The noise $\varepsilon$ is independent for each"
        r" example, and has the density $\frac{1}{\sqrt{2\pi\sigma^2}}"
        r" \exp(-\frac{\varepsilon^2}{2\sigma^2})$."
        "\n\n| $x$ | <<x:cells>> |"
        "\n|---|---|---|---|---|"
        "\n| $y$ | <<y:cells>> |",
        _noisy_line,
        [
            Part(
                "likelihood_noise",
                r"Find the noise $\varepsilon$ of each example.",
                (4,),
                precision="whole",
            ),
            Part(
                "likelihood_value",
                r"Find the log-likelihood of the four labels when $\sigma^2 = <<variance>>$.",
                precision="rounded",
            ),
            Part(
                "likelihood_variance",
                r"Find the $\sigma^2$ that maximises the likelihood for this $\theta$.",
            ),
        ],
    ),
    Derivation(
        "dual_form",
        "The dual form",
        "A feature map turns each of $n$ examples into $h$ features. These are the rows of the"
        r" $n \times h$ matrix $\Phi$, and they are linearly independent. The kernel matrix is"
        r" $K = \Phi\Phi^\top$, and $y$ holds the labels. Let $\hat{\theta}$ minimise $\frac{1}{2}"
        r" \|y - \Phi\theta\|^2 + \frac{\lambda}{2} \|\theta\|^2$, with $\lambda > 0$.",
        _features,
        [
            Step(
                "push_through",
                "G R",
                r"Start with an identity for part (b). $P$ is an invertible $h \times h$ matrix,"
                r" $R$ is an invertible $n \times n$ matrix, and $G = \Phi P \Phi^\top$. Find the"
                r" $n \times n$ matrix $M$ for which $(P^{-1} + \Phi^\top R^{-1} \Phi) P \Phi^\top"
                r" = \Phi^\top R^{-1} M$.",
            ),
            Step(
                "dual_coefficients",
                "K y lam n",
                r"The best weights can be written as $\hat{\theta} = \Phi^\top \alpha$. Find the"
                r" vector $\alpha$, which has $n$ entries.",
            ),
            Step(
                "dual_predictions",
                "K y lam n",
                r"Find the predictions $\Phi\hat{\theta}$ for the training examples.",
            ),
        ],
    ),
    Derivation(
        "kernel_features",
        "The features of a kernel",
        r"A kernel is a function $k(a, b)$ that equals $\phi(a)^\top \phi(b)$ for some feature map"
        r" $\phi$. Here $a$ and $b$ are vectors with two entries.",
        _kernel_settings,
        [
            Step(
                "quadratic_scales",
                "c",
                r"The kernel $k(a, b) = (a^\top b + c)^2$, with $c > 0$, has the feature map"
                r" $\phi(x) = (u,\ v x_1,\ v x_2,\ x_1^2,\ w x_1 x_2,\ x_2^2)$. Find the list of"
                " the positive numbers $(u, v, w)$.",
            ),
            Step(
                "radial_distance",
                "gamma r",
                r"Now let $k(a, b) = \exp(-\gamma \|a - b\|^2)$, with $\gamma > 0$. For two points"
                r" with $\|a - b\| = r$, find $\|\phi(a) - \phi(b)\|^2$.",
            ),
        ],
    ),
    Calculation(
        "kernel_fit",
        "Kernel ridge regression",
        "The two training examples are $(x_1, y_1) = (<<x[0]>>, <<y[0]>>)$ and"
        " $(x_2, y_2) = (<<x[1]>>, <<y[1]>>)$. The kernel is $k(a, b) = (ab + <<c>>)^2$, and the"
        r" model is $f(x) = \alpha_1 k(x, x_1) + \alpha_2 k(x, x_2)$.",
        _two_points,
        [
            Part(
                "kernel_entries",
                "Find the kernel matrix $K$, whose entries are $K_{ij} = k(x_i, x_j)$.",
                (2, 2),
                precision="whole",
            ),
            Part(
                "kernel_alpha",
                r"Find the $\alpha = (\alpha_1, \alpha_2)$ that minimises $\frac{1}{2} \sum_i (y_i"
                r" - f(x_i))^2 + \frac{\lambda}{2} \alpha^\top K \alpha$, with"
                r" $\lambda = <<lam>>$.",
                (2,),
            ),
            Part("kernel_prediction", "Find the prediction $f(<<x_new>>)$."),
        ],
    ),
]
