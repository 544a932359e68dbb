"""The solutions of ps4, and its known mistakes. No bundle for a class has this file."""

from typing import Any

import numpy as np

from autograder.course.probes import Array
from autograder.course.problems.solutions import Formula, answer, value, wrong

_MINUS_SIGN = "The minus sign is missing. The logarithm of a probability is negative."
_BASE_TEN = (
    "This uses logarithms to the base 10. Use natural logarithms, which are ln on a calculator."
)
_ORDER = "The two distributions are swapped. The first one gives the weights of the sum."
_SIGN = "The sign is wrong. The loss decreases when the probability of the true label increases."
_SUM = "This is the sum over the examples. The question asks for their mean."
_OTHER_CLASS = "This is the probability of the label 0. Check the sign in the exponent."
_ODDS = "These are the odds. The score is in the exponent, so a logarithm is missing."
_LOSS_NOT_LIKELIHOOD = (
    "The sign is wrong. This is the gradient of the loss, which is minus the logarithm."
)

FORMULAS = [
    Formula(
        "divergence_identity",
        "H_pq - H_p",
        r"The divergence is $\sum_k p_k \log p_k - \sum_k p_k \log q_k$. The first sum is $-H(p)$,"
        " and the second is $-H(p, q)$.",
        wrong={
            "divergence_identity_negated": (
                "H_p - H_pq",
                "Both definitions have a minus sign in front of the sum.",
            ),
            "divergence_identity_quotient": (
                "H_p / H_pq",
                "The logarithm of a quotient is a difference, not a quotient.",
            ),
        },
        also=["-H_p - (-H_pq)", "log(exp(H_pq) / exp(H_p))"],
    ),
    Formula(
        "uniform_divergence",
        "log(K) - H_p",
        r"Each $\log q_k$ is $-\log K$, so $H(p, q) = \log K$. A divergence is never negative, so"
        r" no entropy is larger than $\log K$.",
        wrong={
            "uniform_divergence_sign": (
                "-log(K) - H_p",
                "Each probability in q is 1 / K, whose logarithm is negative.",
            ),
            "uniform_divergence_unweighted": (
                "K * log(K) - H_p",
                "Each term of the sum is weighted by a probability from p.",
            ),
        },
        also=["-H_p - log(1 / K)", "log(K * exp(-H_p))"],
    ),
    Formula(
        "density_cross_entropy",
        "log(2 * pi * w) / 2 + (v + (mu - m)**2) / (2 * w)",
        r"$-\log q(x) = \frac{1}{2} \log(2\pi w) + \frac{(x - m)^2}{2w}$. Under $p$, the mean of"
        r" $(x - m)^2$ is $v + (\mu - m)^2$.",
        wrong={
            "density_cross_entropy_without_variance": (
                "log(2 * pi * w) / 2 + (mu - m)**2 / (2 * w)",
                "The mean of a square is not the square of the mean. The variance of p is missing.",
            ),
            "density_cross_entropy_swapped": (
                "log(2 * pi * v) / 2 + (w + (mu - m)**2) / (2 * v)",
                "The two distributions are swapped. The logarithm is that of q.",
            ),
        },
        also=[
            "log(sqrt(2 * pi * w)) + (v + mu**2 - 2 * mu * m + m**2) / w / 2",
            "0.5 * (log(2 * pi) + log(w) + v / w + (m - mu)**2 / w)",
        ],
        refused=[
            "-sum(log(exp(-(x - m)**2 / (2 * w)) / sqrt(2 * pi * w)) for x in (mu - sqrt(v), mu +"
            " sqrt(v))) / 2"
        ],
    ),
    Formula(
        "sigmoid_mirror",
        "1 - s",
        r"$\sigma(-z) = \frac{1}{1 + e^z} = \frac{e^{-z}}{1 + e^{-z}}$. This and"
        r" $\frac{1}{1 + e^{-z}}$ add up to 1.",
        wrong={
            "sigmoid_mirror_odd": ("-s", "Every value of the sigmoid is between 0 and 1."),
            "sigmoid_mirror_reciprocal": (
                "1 / s",
                "Changing the sign of z inverts only the exponential, not the whole fraction.",
            ),
        },
        also=["s * (1 / s - 1)", "1 / (1 + s / (1 - s))"],
        refused=["sigmoid(-log(s / (1 - s)))", "1 / (1 + exp(log(s / (1 - s))))"],
    ),
    Formula(
        "sigmoid_slope",
        "s * (1 - s)",
        r"By the chain rule, $\sigma'(z) = \frac{e^{-z}}{(1 + e^{-z})^2} = \frac{1}{1 + e^{-z}}"
        r" \cdot \frac{e^{-z}}{1 + e^{-z}}$. The second factor is part (a).",
        wrong={
            "sigmoid_slope_negated": (
                "s * (s - 1)",
                "The sigmoid increases. The chain rule gives two minus signs, which cancel.",
            ),
            "sigmoid_slope_outer_only": ("-s**2", "The derivative of the denominator is missing."),
            "sigmoid_slope_applied_again": (
                "sigmoid(s) * (1 - sigmoid(s))",
                "s is already the value of the sigmoid. Do not apply the sigmoid to it again.",
            ),
        },
        also=["s - s**2", "(1 / s - 1) * s**2"],
        refused=["(sigmoid(log(s / (1 - s)) + 1e-5) - sigmoid(log(s / (1 - s)) - 1e-5)) / 2e-5"],
    ),
    Formula(
        "sigmoid_inverse",
        "log(s / (1 - s))",
        "From $1 + e^{-z} = 1 / s$ we get $e^{-z} = (1 - s) / s$. So $z$ is the logarithm of the"
        " odds $s / (1 - s)$.",
        wrong={
            "sigmoid_inverse_negated": ("log(1 / s - 1)", "This is −z."),
            "sigmoid_inverse_odds": ("s / (1 - s)", _ODDS),
        },
        also=["-log(1 / s - 1)", "2 * np.arctanh(2 * s - 1)"],
    ),
    Formula(
        "loss_by_probability",
        "-y_i / p_i + (1 - y_i) / (1 - p_i)",
        r"The derivative of $\log p_i$ is $1 / p_i$, and that of $\log(1 - p_i)$ is"
        " $-1 / (1 - p_i)$.",
        wrong={
            "loss_by_probability_negated": ("y_i / p_i - (1 - y_i) / (1 - p_i)", _SIGN),
            "loss_by_probability_by_score": (
                "p_i - y_i",
                "The question asks for the derivative with respect to the probability, not the"
                " score.",
            ),
        },
        also=["(p_i - y_i) / (p_i * (1 - p_i))", "-1 / p_i if y_i == 1 else 1 / (1 - p_i)"],
        refused=[
            "(-y_i * (log(p_i + 1e-7) - log(p_i)) - (1 - y_i) * (log(1 - p_i - 1e-7) - log(1 -"
            " p_i))) / 1e-7"
        ],
    ),
    Formula(
        "loss_by_score",
        "p_i - y_i",
        r"Multiply part (a) by $\partial p_i / \partial z_i = p_i (1 - p_i)$. This gives"
        " $-y_i (1 - p_i) + (1 - y_i) p_i$.",
        wrong={
            "loss_by_score_negated": ("y_i - p_i", _SIGN),
            "loss_by_score_squared_loss": (
                "(p_i - y_i) * p_i * (1 - p_i)",
                "The sigmoid's derivative cancels the denominators of part (a). It does not stay.",
            ),
        },
        also=["(-y_i / p_i + (1 - y_i) / (1 - p_i)) * p_i * (1 - p_i)", "p_i - 1 if y_i else p_i"],
    ),
    Formula(
        "mean_loss_gradient",
        "X.T @ (sigmoid(X @ theta) - y) / n",
        "The score $z_i$ has the gradient $x_i$, so $L_i$ has the gradient $(p_i - y_i) x_i$. The"
        r" sum of these is $X^\top (p - y)$, with $p = \sigma(X\theta)$.",
        wrong={
            "mean_loss_gradient_summed": ("X.T @ (sigmoid(X @ theta) - y)", _SUM),
            "mean_loss_gradient_negated": ("X.T @ (y - sigmoid(X @ theta)) / n", _SIGN),
            "mean_loss_gradient_linear": (
                "X.T @ (X @ theta - y) / n",
                "This compares the score with the label. It must compare the probability.",
            ),
        },
        also=[
            "sum((1 / (1 + exp(-X[i] @ theta)) - y[i]) * X[i] for i in range(n)) / n",
            "((1 - y) * sigmoid(X @ theta) - y * sigmoid(-X @ theta)) @ X / n",
        ],
        refused=[
            "np.array([sum(log(sigmoid((2 * y - 1) * (X @ (theta - h)))) - log(sigmoid((2 * y - 1)"
            " * (X @ (theta + h))))) for h in 1e-5 * eye(len(theta))]) / (2e-5 * n)"
        ],
    ),
    Formula(
        "example_hessian",
        "p_i * (1 - p_i) * outer(x_i, x_i)",
        "Differentiate $(p_i - y_i) x_i$ again. The gradient of $p_i$ is $p_i (1 - p_i) x_i$. The"
        " result has no negative eigenvalue, so the loss is convex.",
        wrong={
            "example_hessian_linear": ("outer(x_i, x_i)", "The sigmoid's derivative is missing."),
            "example_hessian_negated": (
                "p_i * (p_i - 1) * outer(x_i, x_i)",
                "The sign is wrong. The loss is convex, so the diagonal cannot be negative.",
            ),
        },
        also=["outer(p_i * x_i, x_i - p_i * x_i)", "(p_i - p_i**2) * x_i[:, None] * x_i"],
    ),
    Formula(
        "true_class_gradient",
        "(1 - p_j) * x",
        r"$\log p_j = s_j - \log \sum_m e^{s_m}$. Its derivative with respect to $s_j$ is"
        r" $1 - e^{s_j} / \sum_m e^{s_m} = 1 - p_j$, and $s_j$ has the gradient $x$.",
        wrong={
            "true_class_gradient_negated": ("(p_j - 1) * x", _LOSS_NOT_LIKELIHOOD),
            "true_class_gradient_numerator_only": (
                "x",
                "The denominator of the softmax depends on these weights too.",
            ),
            "true_class_gradient_without_log": (
                "p_j * (1 - p_j) * x",
                "This is the gradient of the probability, not of its logarithm.",
            ),
        },
        also=["x - p_j * x", "p_j * (1 - p_j) * x / p_j"],
    ),
    Formula(
        "other_class_gradient",
        "-p_k * x",
        r"Only $-\log \sum_m e^{s_m}$ depends on $s_k$, and its derivative is $-p_k$.",
        wrong={
            "other_class_gradient_negated": ("p_k * x", _LOSS_NOT_LIKELIHOOD),
            "other_class_gradient_zero": (
                "0 * x",
                "The denominator of the softmax contains the score of every class.",
            ),
            "other_class_gradient_without_log": (
                "-p_j * p_k * x",
                "This is the gradient of the probability, not of its logarithm.",
            ),
        },
        also=["(0 - p_k) * x", "-p_j * p_k * x / p_j"],
    ),
    Formula(
        "all_classes_gradient",
        "X.T @ (P - Y) / n",
        "By parts (a) and (b), the loss of example $i$ has the gradient $(P_{ik} - Y_{ik}) x_i$"
        r" with respect to $w_k$. The sum over $i$ is column $k$ of $X^\top (P - Y)$.",
        wrong={
            "all_classes_gradient_negated": ("X.T @ (Y - P) / n", _SIGN),
            "all_classes_gradient_summed": ("X.T @ (P - Y)", _SUM),
            "all_classes_gradient_true_class_only": (
                "X.T @ (Y * (P - 1)) / n",
                "The weights of the other classes have a gradient too.",
            ),
        },
        also=["sum(outer(X[i], P[i] - Y[i]) for i in range(n)) / n", "(P.T @ X - Y.T @ X).T / n"],
    ),
    Formula(
        "reduced_weights",
        "w_k - w_last",
        r"The denominators cancel, so $p_k / p_{\mathrm{last}} = e^{s_k - s_{\mathrm{last}}}$. Its"
        r" logarithm is $(w_k - w_{\mathrm{last}})^\top x$.",
        wrong={
            "reduced_weights_negated": (
                "w_last - w_k",
                "The last class is in the denominator, not in the numerator.",
            ),
            "reduced_weights_quotient": (
                "w_k / w_last",
                "A quotient of exponentials subtracts the exponents.",
            ),
        },
        also=["-(w_last - w_k)", "log(exp(w_k) / exp(w_last))"],
    ),
    Formula(
        "reference_probability",
        "1 / (1 + sum(exp(u)))",
        r"$p_k = e^{u_k} p_{\mathrm{last}}$, and all $K$ probabilities add up to 1. So"
        r" $p_{\mathrm{last}} (1 + \sum_k e^{u_k}) = 1$. Therefore $K - 1$ weight vectors"
        " determine all the probabilities.",
        wrong={
            "reference_probability_without_last": (
                "1 / sum(exp(u))",
                "The last class belongs in the total too.",
            ),
            "reference_probability_sum_inside": (
                "1 / (1 + exp(sum(u)))",
                "Take the exponential of each entry first, and then add.",
            ),
        },
        also=["1 - sum(exp(u)) / (1 + exp(u).sum())", "sigmoid(-log(sum(exp(u))))"],
    ),
    Formula(
        "two_class_weights",
        "w_1 - w_0",
        r"$p_1 = \frac{e^{s_1}}{e^{s_0} + e^{s_1}} = \frac{1}{1 + e^{-(s_1 - s_0)}}$, and"
        r" $s_1 - s_0 = (w_1 - w_0)^\top x$.",
        wrong={
            "two_class_weights_negated": (
                "w_0 - w_1",
                "These weights give the probability of class 0.",
            ),
            "two_class_weights_one_class": (
                "w_1",
                "This is right only if the weights of class 0 are zero.",
            ),
        },
        also=["-(w_0 - w_1)", "np.column_stack([w_0, w_1]) @ [-1, 1]"],
    ),
]


def _sigmoid(z: Any) -> Any:
    return 1 / (1 + np.exp(-z))


# Entropy, cross-entropy and KL divergence.


@value
def outcome_logs_p(p: Array) -> Array:
    return np.log(p)


@value
def outcome_logs_q(q: Array) -> Array:
    return np.log(q)


@answer(
    "The logarithms of $p$ are $<<outcome_logs_p>>$, and those of $q$ are $<<outcome_logs_q>>$."
    " Take the dot product of each with $p$, and change the sign."
)
def outcome_entropies(p: Array, outcome_logs_p: Array, outcome_logs_q: Array) -> Array:
    return -np.array([p @ outcome_logs_p, p @ outcome_logs_q])


@wrong("outcome_entropies", _ORDER)
def outcome_entropies_swapped(p: Array, q: Array, outcome_logs_p: Array) -> Array:
    return -np.array([p @ outcome_logs_p, q @ outcome_logs_p])


@wrong("outcome_entropies", _BASE_TEN)
def outcome_entropies_base_ten(outcome_entropies: Array) -> Array:
    return outcome_entropies / np.log(10)


@wrong("outcome_entropies", "This uses logarithms to the base 2. Use natural logarithms.")
def outcome_entropies_in_bits(outcome_entropies: Array) -> Array:
    return outcome_entropies / np.log(2)


@value
def outcome_reverse(q: Array, outcome_logs_p: Array, outcome_logs_q: Array) -> float:
    return q @ (outcome_logs_q - outcome_logs_p)


@answer(
    "The logarithm of a quotient is a difference, so the divergence is $H(p, q) - H(p) ="
    " <<outcome_entropies[1]>> - <<outcome_entropies[0]>>$."
)
def outcome_divergence(outcome_entropies: Array) -> float:
    return outcome_entropies[1] - outcome_entropies[0]


@wrong("outcome_divergence", _ORDER)
def outcome_divergence_swapped(outcome_reverse: float) -> float:
    return outcome_reverse


@wrong("outcome_divergence", "The quotient is upside down. A KL divergence is never negative.")
def outcome_divergence_negated(outcome_divergence: float) -> float:
    return -outcome_divergence


@answer(
    "Take the dot product of $q$ with $<<outcome_logs_q>> - <<outcome_logs_p>>$. The result"
    " differs from part (b), so the divergence is not symmetric."
)
def outcome_reverse_divergence(outcome_reverse: float) -> float:
    return outcome_reverse


@wrong(
    "outcome_reverse_divergence",
    "The KL divergence is not symmetric. Find the sum again, with q as the weights.",
)
def outcome_reverse_divergence_symmetric(outcome_divergence: float) -> float:
    return outcome_divergence


@wrong(
    "outcome_reverse_divergence",
    "The weights of the sum must change too. A KL divergence is never negative.",
)
def outcome_reverse_divergence_same_weights(outcome_divergence: float) -> float:
    return -outcome_divergence


# The cross-entropy loss.


@value
def table_true_probabilities(P: Array, y: Array) -> Array:
    return P[np.arange(3), y]


@answer(
    "Only the term of the true class remains. Its probabilities are"
    " $<<table_true_probabilities>>$, and each loss is minus the logarithm."
)
def table_losses(table_true_probabilities: Array) -> Array:
    return -np.log(table_true_probabilities)


@wrong(
    "table_losses", "The classes are numbered from 0, so you used the column before the right one."
)
def table_losses_from_one(P: Array, y: Array) -> Array:
    return -np.log(P[np.arange(3), y - 1])


@wrong("table_losses", _BASE_TEN)
def table_losses_base_ten(table_losses: Array) -> Array:
    return table_losses / np.log(10)


@wrong("table_losses", _MINUS_SIGN)
def table_losses_negated(table_losses: Array) -> Array:
    return -table_losses


@answer("The mean is $(<<table_losses:sum>>) / 3$.")
def table_mean_loss(table_losses: Array) -> float:
    return table_losses.mean()


@wrong("table_mean_loss", _SUM)
def table_mean_loss_summed(table_losses: Array) -> float:
    return table_losses.sum()


@wrong(
    "table_mean_loss", "Divide by the number of examples only, not by the number of classes too."
)
def table_mean_loss_per_entry(table_losses: Array) -> float:
    return table_losses.sum() / 15


@value
def table_binary_probabilities(p: Array) -> Array:
    return np.array([p[0], 1 - p[1]])


@answer(
    "The true classes have the probabilities $<<table_binary_probabilities>>$, and each loss is"
    " minus the logarithm."
)
def table_binary_losses(table_binary_probabilities: Array) -> Array:
    return -np.log(table_binary_probabilities)


@wrong(
    "table_binary_losses",
    "The second example has the class 0, so its loss uses the probability of class 0.",
)
def table_binary_losses_class_one(p: Array) -> Array:
    return -np.log(p)


@wrong(
    "table_binary_losses",
    "An example of class 0 has a loss too. The sum has one term for each class.",
)
def table_binary_losses_first_term(table_binary_losses: Array) -> Array:
    return table_binary_losses * np.array([1, 0])


# One step of logistic regression.


@value
def step_features(x: Array) -> Array:
    return np.append(1, x)


@value
def step_score(theta: Array, step_features: Array) -> float:
    return float(theta @ step_features)


@answer(
    r"The score is $z = <<theta>> \cdot <<step_features>> = <<step_score>>$. Put it into $\sigma$."
)
def step_probability(step_score: float) -> float:
    return _sigmoid(step_score)


@wrong("step_probability", _OTHER_CLASS)
def step_probability_flipped(step_probability: float) -> float:
    return 1 - step_probability


@wrong("step_probability", "The intercept θ₀ is missing from the score.")
def step_probability_without_intercept(theta: Array, x: Array) -> float:
    return _sigmoid(theta[1:] @ x)


@value
def step_error(y: int, step_probability: float) -> float:
    return y - step_probability


@answer(
    r"The step adds $\eta\,(y - p)(1, x_1, x_2) = <<eta>> \cdot <<step_error:term>> \cdot"
    r" <<step_features>>$ to $\theta$."
)
def step_weights(theta: Array, eta: float, step_features: Array, step_error: float) -> Array:
    return theta + eta * step_error * step_features


@wrong("step_weights", "This step goes along the gradient. Descent goes against it.")
def step_weights_ascends(theta: Array, step_weights: Array) -> Array:
    return 2 * theta - step_weights


@wrong(
    "step_weights",
    "The sigmoid's derivative cancels in the gradient of this loss. It does not stay.",
)
def step_weights_squared_loss(theta: Array, step_probability: float, step_weights: Array) -> Array:
    return theta + (step_weights - theta) * step_probability * (1 - step_probability)


@wrong("step_weights", "The step changes θ₀ too.")
def step_weights_fixed_intercept(theta: Array, step_weights: Array) -> Array:
    return np.append(theta[0], step_weights[1:])


@value
def step_odds(h: float) -> float:
    return h / (1 - h)


@answer(
    r"$\sigma(c) = <<h>>$ gives $e^c = <<h>> / (1 - <<h>>) = <<step_odds>>$. Take the logarithm."
)
def step_score_threshold(step_odds: float) -> float:
    return np.log(step_odds)


@wrong("step_score_threshold", _ODDS)
def step_score_threshold_odds(step_odds: float) -> float:
    return step_odds


@wrong("step_score_threshold", "This applies the sigmoid to the threshold. You need its inverse.")
def step_score_threshold_forwards(h: float) -> float:
    return _sigmoid(h)


# Linear separability.


@answer(r"The scores are $<<w[0]>> \cdot <<x_1>> + <<w[1]>> \cdot <<x_2>>$.")
def separation_scores(x_1: Array, x_2: Array, w: Array) -> Array:
    return w[0] * x_1 + w[1] * x_2


@wrong("separation_scores", "The two weights are swapped.")
def separation_scores_swapped(x_1: Array, x_2: Array, w: Array) -> Array:
    return w[1] * x_1 + w[0] * x_2


@value
def separation_ends(separation_scores: Array) -> Array:
    return np.array([separation_scores[:3].min(), separation_scores[3:].max()])


@answer(
    "The lowest score with the label 1 gives $<<separation_ends[0]>> + c > 0$. The highest score"
    " with the label 0 gives $<<separation_ends[1]>> + c < 0$."
)
def separation_interval(separation_ends: Array) -> Array:
    return -separation_ends if separation_ends[0] > separation_ends[1] else np.full(2, np.nan)


@wrong("separation_interval", "These are the limits for −c. The constant is added to the scores.")
def separation_interval_negated(separation_ends: Array) -> Array:
    return separation_ends[::-1]


@wrong(
    "separation_interval",
    "Every example must be on its own side, so use those that are nearest to the other class.",
)
def separation_interval_farthest(separation_scores: Array) -> Array:
    return -np.array([separation_scores[:3].max(), separation_scores[3:].min()])


# Softmax and one-vs-all.


@answer(r"The scores are $<<x[0]>> \cdot <<W[0]>> + <<x[1]:term>> \cdot <<W[1]>>$.")
def class_scores(W: Array, x: Array) -> Array:
    return x @ W


@wrong("class_scores", "The first feature belongs to the first row of W.")
def class_scores_swapped(W: Array, x: Array) -> Array:
    return x[::-1] @ W


@value
def class_exponentials(class_scores: Array) -> Array:
    return np.exp(class_scores)


@value
def class_total(class_exponentials: Array) -> float:
    return class_exponentials.sum()


@answer(
    "The exponentials are $<<class_exponentials>>$. Divide each by their sum, $<<class_total>>$."
)
def class_softmax(class_exponentials: Array, class_total: float) -> Array:
    return class_exponentials / class_total


@wrong("class_softmax", "Divide the exponentials by their sum.")
def class_softmax_undivided(class_exponentials: Array) -> Array:
    return class_exponentials


@wrong(
    "class_softmax",
    "The exponent has no minus sign. The highest score gets the highest probability.",
)
def class_softmax_negated(class_exponentials: Array) -> Array:
    return 1 / class_exponentials / np.sum(1 / class_exponentials)


@value
def class_sigmoids(class_scores: Array) -> Array:
    return _sigmoid(class_scores)


@answer(
    r"The three models give $\sigma(s_k)$, which is $<<class_sigmoids>>$. Nothing makes these add"
    " up to 1."
)
def class_sigmoid_total(class_sigmoids: Array) -> float:
    return class_sigmoids.sum()


@wrong(
    "class_sigmoid_total",
    "The three models are independent, so their probabilities need not add up to 1.",
)
def class_sigmoid_total_normalised() -> int:
    return 1


@wrong(
    "class_sigmoid_total",
    "These are the probabilities of not being in each class. Check the sign in the exponent.",
)
def class_sigmoid_total_flipped(class_sigmoid_total: float) -> float:
    return 3 - class_sigmoid_total


@answer(
    "Adding the same number to all scores does not change the softmax. So subtract the last column"
    " of $W$ from every column."
)
def class_reduced(W: Array) -> Array:
    return W[:, :2] - W[:, 2:]


@wrong(
    "class_reduced",
    "Setting the last column to zero changes the probabilities, unless the others change too.",
)
def class_reduced_dropped(W: Array) -> Array:
    return W[:, :2]


@wrong(
    "class_reduced", "You subtracted in the wrong order, which reverses the ranking of the classes."
)
def class_reduced_negated(class_reduced: Array) -> Array:
    return -class_reduced
