"""The questions of ps4. Students get this file, so it must not compute or show any answer."""

from typing import Any

import numpy as np

from autograder.course.problems.draws import Draw
from autograder.course.problems.questions import Calculation, Derivation, Part, Step


def _distribution(draw: Draw, size: int) -> Any:
    """Return probabilities that are positive multiples of 0.05."""
    return np.diff([0, *sorted(draw.sample(range(1, 20), size - 1)), 20]) / 20


def _two_distributions(draw: Draw) -> dict[str, Any]:
    return {"p": _distribution(draw, 3), "q": _distribution(draw, 3)}


def _entropies(draw: Draw) -> dict[str, Any]:
    H_p, (v, w) = draw.real(0.1, 1), draw.real(0.3, 3, 2)
    gaussians = {"mu": draw.real(-2, 2), "m": draw.real(-2, 2), "v": v, "w": w}
    return {"H_p": H_p, "H_pq": H_p + draw.real(0.1, 2), "K": draw.integer(3, 9)} | gaussians


def _prediction_tables(draw: Draw) -> dict[str, Any]:
    return {
        "P": [_distribution(draw, 5) for _ in range(3)],
        "y": draw.sample(range(1, 5), 3),
        "p": np.array(draw.sample(range(1, 20), 2)) / 20,
    }


def _probability(draw: Draw) -> dict[str, Any]:
    return {"s": draw.real(0.05, 0.95)}


def _logistic(draw: Draw) -> dict[str, Any]:
    n, d = draw.integer(4, 6), draw.integer(2, 3)
    X, y, theta = draw.real(-2, 2, n, d), draw.integer(0, 1, n), draw.real(-2, 2, d)
    one = {"x_i": X[0], "y_i": int(y[0]), "p_i": draw.real(0.05, 0.95)}
    return {"X": X, "y": y, "theta": theta, "n": n} | one


def _one_example(draw: Draw) -> dict[str, Any]:
    return {
        "theta": draw.integer(-9, 9, 3, without=[0]) / 10,
        "x": draw.integer(-3, 3, 2, without=[0]),
        "y": draw.integer(0, 1),
        "eta": draw.choice([0.2, 0.4, 0.5]),
        "h": draw.integer(2, 18, without=[10]) / 20,
    }


def _two_clouds(draw: Draw) -> dict[str, Any]:
    points = [
        draw.sample([(a, b) for a in side for b in side], 3) for side in (range(1, 6), range(-3, 3))
    ]
    X = np.vstack(points)
    return {"x_1": X[:, 0], "x_2": X[:, 1], "w": draw.sample(range(1, 5), 2)}


def _classes(draw: Draw) -> dict[str, Any]:
    n, d, K = draw.integer(5, 7), draw.integer(2, 3), 4
    X, P = draw.real(-2, 2, n, d), np.array([_distribution(draw, K) for _ in range(n)])
    one = {"x": X[0], "p_j": P[0, 0], "p_k": P[0, 1]}
    return {"X": X, "P": P, "Y": np.eye(K)[draw.integer(0, K - 1, n)], "n": n} | one


def _class_weights(draw: Draw) -> dict[str, Any]:
    d, K = draw.integer(2, 6), draw.integer(3, 6)
    w_k, w_last, w_0, w_1 = draw.real(-2, 2, 4, d)
    return {"w_k": w_k, "w_last": w_last, "w_0": w_0, "w_1": w_1, "u": draw.real(-2, 2, K - 1)}


def _three_classes(draw: Draw) -> dict[str, Any]:
    return {"W": draw.integer(-5, 5, 2, 3) / 5, "x": draw.integer(-2, 3, 2, without=[0])}


PROBLEMS = [
    Calculation(
        "three_outcomes",
        "Entropy, cross-entropy and KL divergence",
        "Two distributions over three outcomes are $p = <<p>>$ and $q = <<q>>$. The entropy is"
        r" $H(p) = -\sum_k p_k \log p_k$, the cross-entropy is $H(p, q) = -\sum_k p_k \log q_k$,"
        r" and the KL divergence is $\mathrm{KL}(p \| q) = \sum_k p_k \log \frac{p_k}{q_k}$.",
        _two_distributions,
        [
            Part(
                "outcome_entropies",
                "Find $H(p)$ and $H(p, q)$, in this order.",
                (2,),
                precision="rounded",
            ),
            Part("outcome_divergence", r"Find $\mathrm{KL}(p \| q)$.", precision="rounded"),
            Part("outcome_reverse_divergence", r"Find $\mathrm{KL}(q \| p)$.", precision="rounded"),
        ],
    ),
    Derivation(
        "divergences",
        "Identities for the KL divergence",
        "$p$ and $q$ are distributions over $K$ outcomes. The entropy is"
        r" $H(p) = -\sum_k p_k \log p_k$, the cross-entropy is $H(p, q) = -\sum_k p_k \log q_k$,"
        r" and the KL divergence is $\mathrm{KL}(p \| q) = \sum_k p_k \log \frac{p_k}{q_k}$. Write"
        " $H_p$ for $H(p)$, and $H_{pq}$ for $H(p, q)$.",
        _entropies,
        [
            Step("divergence_identity", "H_p H_pq", r"Find $\mathrm{KL}(p \| q)$."),
            Step(
                "uniform_divergence",
                "H_p K",
                r"Find $\mathrm{KL}(p \| q)$ when $q$ gives all outcomes the same probability.",
            ),
            Step(
                "density_cross_entropy",
                "mu v m w",
                r"For densities, the cross-entropy is $-\int p(x) \log q(x)\,dx$. Let $p$ have the"
                r" mean $\mu$ and the variance $v$, and let $q(x) = \frac{1}{\sqrt{2\pi w}}"
                r" \exp(-\frac{(x - m)^2}{2w})$. Find the cross-entropy.",
                without=("exp",),
            ),
        ],
    ),
    Calculation(
        "loss_tables",
        "The cross-entropy loss",
        r"The loss of an example is the cross-entropy $-\sum_k t_k \log p_k$. Here $p_k$ is the"
        " predicted probability of class $k$, and $t_k$ is 1 for the true class and 0 for every"
        " other class. A model with five classes makes these predictions."
        "\n\n| true class | $p_0$ | $p_1$ | $p_2$ | $p_3$ | $p_4$ |"
        "\n|---|---|---|---|---|---|"
        "\n| <<y[0]>> | <<P[0]:cells>> |"
        "\n| <<y[1]>> | <<P[1]:cells>> |"
        "\n| <<y[2]>> | <<P[2]:cells>> |",
        _prediction_tables,
        [
            Part(
                "table_losses",
                "Find the loss of each of the three examples.",
                (3,),
                precision="rounded",
            ),
            Part(
                "table_mean_loss", "Find the mean loss of the three examples.", precision="rounded"
            ),
            Part(
                "table_binary_losses",
                "Another model has only the classes 0 and 1. It predicts $p_1 = <<p[0]>>$ for an"
                " example of class 1, and $p_1 = <<p[1]>>$ for an example of class 0. Find the two"
                " losses.",
                (2,),
                precision="rounded",
            ),
        ],
    ),
    Derivation(
        "sigmoid_facts",
        "The sigmoid function",
        r"The sigmoid function is $\sigma(z) = \frac{1}{1 + e^{-z}}$. For one number $z$, let"
        r" $s = \sigma(z)$.",
        _probability,
        [
            Step("sigmoid_mirror", "s", r"Find $\sigma(-z)$.", without=("exp", "sigmoid")),
            Step("sigmoid_slope", "s", r"Find the derivative $\sigma'(z)$.", derivative_in="z"),
            Step("sigmoid_inverse", "s", "Find $z$."),
        ],
    ),
    Derivation(
        "logistic_chain",
        "The gradient of logistic regression",
        r"The rows of the $n \times d$ matrix $X$ are the examples $x_i$, and the vector $y$ holds"
        r" their labels $y_i$, which are 0 or 1. Example $i$ has the score $z_i = \theta^\top x_i$"
        r" and the probability $p_i = \sigma(z_i)$, where $\sigma(z) = \frac{1}{1 + e^{-z}}$. Its"
        r" loss is $L_i = -y_i \log p_i - (1 - y_i) \log(1 - p_i)$.",
        _logistic,
        [
            Step(
                "loss_by_probability",
                "y_i p_i",
                r"Find $\partial L_i / \partial p_i$.",
                derivative_in="p_i",
            ),
            Step(
                "loss_by_score",
                "y_i p_i",
                r"Find $\partial L_i / \partial z_i$.",
                derivative_in="z_i",
            ),
            Step(
                "mean_loss_gradient",
                "X y theta n",
                r"Find the gradient of $J = \frac{1}{n} \sum_i L_i$ with respect to $\theta$. You"
                r" may use `sigmoid`, which applies $\sigma$ to each entry of a vector.",
                derivative_in="theta",
            ),
            Step(
                "example_hessian",
                "x_i p_i",
                r"Find the Hessian of $L_i$. This is the $d \times d$ matrix of its second"
                r" derivatives with respect to $\theta$.",
                derivative_in="theta",
            ),
        ],
    ),
    Calculation(
        "logistic_step",
        "One step of logistic regression",
        r"The model gives the label 1 the probability $p = \sigma(z)$, where"
        r" $\sigma(z) = \frac{1}{1 + e^{-z}}$ and $z = \theta_0 + \theta_1 x_1 + \theta_2 x_2$."
        r" The weights are $(\theta_0, \theta_1, \theta_2) = <<theta>>$. One example has"
        " $(x_1, x_2) = <<x>>$ and the label $y = <<y>>$. Its loss is"
        r" $-y \log p - (1 - y) \log(1 - p)$.",
        _one_example,
        [
            Part("step_probability", "Find $p$ for this example.", precision="rounded"),
            Part(
                "step_weights",
                r"Find $\theta$ after one step of gradient descent on this loss, with the learning"
                r" rate $\eta = <<eta>>$.",
                (3,),
                precision="rounded",
            ),
            Part(
                "step_score_threshold",
                "The model predicts the label 1 when $p > <<h>>$. This is the same as $z > c$."
                " Find $c$.",
                precision="rounded",
            ),
        ],
    ),
    Calculation(
        "separating_lines",
        "Linear separability",
        "The line $z = 0$, with $z = w_1 x_1 + w_2 x_2 + c$, separates the data if $z > 0$ for"
        " every example with the label 1, and $z < 0$ for every example with the label 0. Let"
        " $(w_1, w_2) = <<w>>$."
        "\n\n| label | 1 | 1 | 1 | 0 | 0 | 0 |"
        "\n|---|---|---|---|---|---|---|"
        "\n| $x_1$ | <<x_1:cells>> |"
        "\n| $x_2$ | <<x_2:cells>> |",
        _two_clouds,
        [
            Part(
                "separation_scores",
                "Find $z$ for each example when $c = 0$.",
                (6,),
                precision="whole",
            ),
            Part(
                "separation_interval",
                "The line separates the data exactly when $a < c < b$. Find $(a, b)$.",
                (2,),
                precision="whole",
            ),
        ],
    ),
    Derivation(
        "softmax_chain",
        "The gradient of softmax regression",
        r"There are $K$ classes, numbered from 0. The column $w_k$ of the $d \times K$ matrix $W$"
        " holds the weights of class $k$. For an example $x$ with $d$ features, class $k$ has the"
        r" score $s_k = w_k^\top x$ and the softmax probability $p_k = e^{s_k} / \sum_m e^{s_m}$."
        " The true class of $x$ is $j$.",
        _classes,
        [
            Step(
                "true_class_gradient",
                "p_j x",
                r"Find the gradient of $\log p_j$ with respect to $w_j$.",
                derivative_in="w_j",
            ),
            Step(
                "other_class_gradient",
                "p_j p_k x",
                r"Find the gradient of $\log p_j$ with respect to $w_k$, for a class $k \ne j$."
                " You may not need every symbol.",
                derivative_in="w_k",
            ),
            Step(
                "all_classes_gradient",
                "X P Y n",
                r"The rows of the $n \times d$ matrix $X$ are $n$ examples. Row $i$ of the"
                r" $n \times K$ matrix $P$ holds the probabilities of example $i$. Row $i$ of $Y$"
                " has a 1 at the true class, and 0 elsewhere. $J$ is the mean of the examples'"
                r" losses $-\log p_j$. Find the $d \times K$ gradient of $J$ with respect to $W$.",
                derivative_in="W",
            ),
        ],
    ),
    Derivation(
        "reference_class",
        "Softmax with one class fewer",
        r"There are $K$ classes, numbered from 0. The column $w_k$ of the $d \times K$ matrix $W$"
        " holds the weights of class $k$. For an example $x$ with $d$ features, class $k$ has the"
        r" score $s_k = w_k^\top x$ and the softmax probability $p_k = e^{s_k} / \sum_m e^{s_m}$."
        r" The last class, $K - 1$, has the weights $w_{\mathrm{last}}$ and the probability"
        r" $p_{\mathrm{last}}$. For each other class, let $u_k = \log(p_k / p_{\mathrm{last}})$.",
        _class_weights,
        [
            Step(
                "reduced_weights",
                "w_k w_last",
                r"There is a vector $v_k$ such that $u_k = v_k^\top x$ for every $x$. Find $v_k$.",
            ),
            Step(
                "reference_probability",
                "u",
                r"The vector $u$ holds the $K - 1$ numbers $u_k$. Find $p_{\mathrm{last}}$.",
            ),
            Step(
                "two_class_weights",
                "w_0 w_1",
                "For $K = 2$, the model is logistic regression:"
                r" $p_1 = \frac{1}{1 + e^{-\theta^\top x}}$. Find $\theta$.",
            ),
        ],
    ),
    Calculation(
        "three_scores",
        "Softmax and one-vs-all",
        "Each column of $W = <<W>>$ holds the weights of one of three classes. The example"
        r" $x = <<x>>$ has the scores $s = W^\top x$.",
        _three_classes,
        [
            Part("class_scores", "Find the three scores.", (3,)),
            Part(
                "class_softmax",
                r"Find the softmax probabilities $e^{s_k} / \sum_m e^{s_m}$.",
                (3,),
                precision="rounded",
            ),
            Part(
                "class_sigmoid_total",
                "One-vs-all treats each column as a separate logistic regression for its own"
                r" class, with $\sigma(z) = \frac{1}{1 + e^{-z}}$. Find the sum of the three"
                " probabilities that it gives.",
                precision="rounded",
            ),
            Part(
                "class_reduced",
                "Another matrix has zeros in its last column, and gives the same softmax"
                " probabilities as $W$ for every $x$. Find its first two columns.",
                (2, 2),
            ),
        ],
    ),
]
