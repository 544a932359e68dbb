"""Wrong answers to hw6. Each must work when pasted into the module in its exercise's place."""

import numpy as np

from autograder.course.catalogue import mistake

from .logistic_regression import (
    Array,
    Labels,
    Matrix,
    Vector,
    cross_entropy,
    entropy,
    logistic_gradient,
    predict_proba,
    sigmoid,
)

_IN_BITS = "This is in bits, from base-2 logarithms. This course uses natural logarithms."
_ZERO_LOG_ZERO = "In floating point 0·log 0 is NaN, not 0. Leave out the terms in which p is 0."
_FLOOR = (
    "Clipping q, or adding a small number to it, makes the term for a very unlikely outcome too"
    " small."
)
_EPSILONS = (1e-7, 1e-8, 1e-9, 1e-10, 1e-12, 1e-15, 2.0**-52)
_OVERFLOW = (
    "An exponential overflows at large scores. Choose a formula that never combines two infinite"
    " values."
)


@mistake(
    "entropy",
    "The minus sign is missing. Each log p is negative, and entropy never is.",
    concept="sign",
)
def negative_entropy(p: Vector) -> float:
    return float(np.sum(p[p > 0] * np.log(p[p > 0])))


@mistake("entropy", _IN_BITS)
def entropy_in_bits(p: Vector) -> float:
    return float(-np.sum(p[p > 0] * np.log2(p[p > 0])))


@mistake("entropy", _ZERO_LOG_ZERO, concept="zero in a division or a log")
def entropy_takes_log_zero(p: Vector) -> float:
    return float(-np.sum(p * np.log(p)))


@mistake(
    "entropy",
    "This is a mean over the outcomes. p already weights them, so use a sum.",
    concept="sum or mean",
)
def entropy_as_a_mean(p: Vector) -> object:
    return -np.mean(p[p > 0] * np.log(p[p > 0]))


@mistake(
    "cross_entropy",
    "p and q are swapped. The true distribution p gives the weights, and q is inside the log.",
)
def swaps_p_and_q(p: Vector, q: Vector) -> float:
    return float(-np.sum(q[q > 0] * np.log(p[q > 0])))


@mistake(
    "cross_entropy",
    "This is a mean over the outcomes. p already weights them, so use a sum.",
    concept="sum or mean",
)
def averages_over_outcomes(p: Vector, q: Vector) -> float:
    return float(-np.sum(p[p > 0] * np.log(q[p > 0])) / len(p))


@mistake("cross_entropy", _IN_BITS)
def cross_entropy_in_bits(p: Vector, q: Vector) -> float:
    return float(-np.sum(p[p > 0] * np.log2(q[p > 0])))


@mistake("cross_entropy", _FLOOR, varying=_EPSILONS, concept="zero in a division or a log")
def cross_entropy_clips_q(p: Vector, q: Vector, eps: float = 1e-12) -> float:
    return float(-np.sum(p * np.log(q.clip(eps))))


@mistake("cross_entropy", _ZERO_LOG_ZERO, concept="zero in a division or a log")
def cross_entropy_takes_log_zero(p: Vector, q: Vector) -> float:
    return float(-np.sum(p * np.log(q)))


@mistake(
    "cross_entropy", "Only the most likely outcome is counted. That is right only for a one-hot p."
)
def assumes_a_one_hot_truth(p: Vector, q: Vector) -> object:
    return -np.log(q[np.argmax(p)])


@mistake("kl_divergence", "This is KL(q‖p). The divergence is not symmetric: p gives the weights.")
def reversed_divergence(p: Vector, q: Vector) -> float:
    return cross_entropy(q, p) - entropy(q)


@mistake(
    "kl_divergence",
    "The sign is wrong, as if the ratio were q/p. KL is never negative.",
    concept="sign",
)
def negative_divergence(p: Vector, q: Vector) -> float:
    return entropy(p) - cross_entropy(p, q)


@mistake("kl_divergence", _FLOOR, varying=_EPSILONS, concept="zero in a division or a log")
def divergence_clips_q(p: Vector, q: Vector, eps: float = 1e-12) -> float:
    return float(np.sum(p * np.log(p.clip(eps) / q.clip(eps))))


@mistake("kl_divergence", _ZERO_LOG_ZERO, concept="zero in a division or a log")
def divergence_takes_log_zero(p: Vector, q: Vector) -> float:
    return float(np.sum(p * np.log(p / q)))


@mistake(
    "gaussian_kl",
    "The arguments are variances, and this treats them as standard deviations.",
    concept="squared or not",
)
def variances_as_deviations(mean_p: float, var_p: float, mean_q: float, var_q: float) -> float:
    return np.log(var_q / var_p) + (var_p**2 + (mean_p - mean_q) ** 2) / (2 * var_q**2) - 0.5


@mistake(
    "gaussian_kl",
    "The log term is twice the correct value. The factor in front of a density has σ, not σ².",
    concept="factor of two",
)
def whole_log_ratio(mean_p: float, var_p: float, mean_q: float, var_q: float) -> float:
    return np.log(var_q / var_p) + (var_p + (mean_p - mean_q) ** 2) / (2 * var_q) - 0.5


@mistake(
    "gaussian_kl", "A constant is missing. For two equal Gaussians, this gives ½ instead of 0."
)
def forgets_the_constant(mean_p: float, var_p: float, mean_q: float, var_q: float) -> float:
    return (np.log(var_q / var_p) + (var_p + (mean_p - mean_q) ** 2) / var_q) / 2


@mistake("gaussian_kl", "This is KL(q‖p). The expectation is taken under p.")
def reversed_gaussians(mean_p: float, var_p: float, mean_q: float, var_q: float) -> float:
    return (np.log(var_p / var_q) + (var_q + (mean_p - mean_q) ** 2) / var_p - 1) / 2


@mistake(
    "sigmoid",
    "This is σ(−z): the exponent has the wrong sign. σ should increase with z.",
    concept="sign",
)
def falling_sigmoid(z: Array) -> Array:
    return 1 / (1 + np.exp(z))


@mistake("sigmoid", _OVERFLOW, concept="overflow and underflow")
def sigmoid_overflows(z: Array) -> Array:
    return np.exp(z) / (1 + np.exp(z))


@mistake("sigmoid", "This works on arrays but not on a plain number, which has no shape or index.")
def needs_an_array(z: Array) -> Array:
    result = np.empty(z.shape)
    result[z >= 0] = 1 / (1 + np.exp(-z[z >= 0]))
    result[z < 0] = np.exp(z[z < 0]) / (1 + np.exp(z[z < 0]))
    return result


@mistake(
    "sigmoid_derivative",
    "This treats z as if it were σ(z) already. Apply the sigmoid first.",
    concept="score or probability",
)
def expects_a_probability(z: Array) -> Array:
    return z * (1 - z)


@mistake("sigmoid_derivative", "This is σ(z)·σ(1 − z). Subtract the value of σ from 1, not z.")
def subtracts_inside(z: Array) -> Array:
    return sigmoid(z) * sigmoid(1 - z)


@mistake("sigmoid_derivative", _OVERFLOW, concept="overflow and underflow")
def derivative_overflows(z: Array) -> Array:
    return np.exp(-z) / (1 + np.exp(-z)) ** 2


@mistake(
    "predict_proba",
    "These are the scores. The sigmoid turns them into probabilities.",
    concept="score or probability",
)
def returns_the_scores(X: Matrix, theta: Vector) -> Vector:
    return X @ theta


@mistake(
    "predict_proba",
    "This is p(y = 0 | x). A high score should mean a high probability.",
    concept="sign",
)
def probability_of_zero(X: Matrix, theta: Vector) -> Vector:
    return sigmoid(-X @ theta)


@mistake("predict_proba", "These are 0/1 decisions. Return the probabilities themselves.")
def returns_labels(X: Matrix, theta: Vector) -> Labels:
    return (X @ theta > 0).astype(int)


@mistake(
    "predict_proba",
    "The values are right, but in an (n, 1) column. The result is (n,).",
    concept="shapes and broadcasting",
)
def returns_a_column(X: Matrix, theta: Vector) -> Matrix:
    return sigmoid(X @ theta.reshape(-1, 1))


@mistake("predict_proba", "There is a column for each class. Return only p(y = 1).")
def returns_both_classes(X: Matrix, theta: Vector) -> object:
    return np.column_stack([1 - sigmoid(X @ theta), sigmoid(X @ theta)])


@mistake(
    "logistic_loss",
    "Your result is the sum over the examples. The loss is their mean.",
    concept="sum or mean",
)
def sums_the_loss(X: Matrix, y: Labels, theta: Vector) -> float:
    return float(np.sum(np.logaddexp(0, X @ theta) - y * (X @ theta)))


@mistake(
    "logistic_loss", "This is the mean log-likelihood. The loss is its negative.", concept="sign"
)
def log_likelihood_for_loss(X: Matrix, y: Labels, theta: Vector) -> float:
    return float(np.mean(y * (X @ theta) - np.logaddexp(0, X @ theta)))


@mistake(
    "logistic_loss",
    "This formula is for labels of −1 and +1. Here they are 0 and 1.",
    concept="coding of labels",
)
def assumes_signed_labels(X: Matrix, y: Labels, theta: Vector) -> float:
    return float(np.mean(np.logaddexp(0, -y * (X @ theta))))


@mistake(
    "logistic_loss",
    "An (n, 1) array and an (n,) array were broadcast, so every label is paired with every score.",
    concept="shapes and broadcasting",
)
def broadcasts_a_column(X: Matrix, y: Labels, theta: Vector) -> float:
    scores = X @ theta.reshape(-1, 1)
    return float(np.mean(np.logaddexp(0, scores) - y * scores))


@mistake(
    "logistic_loss",
    "At large scores, σ rounds to 0 or 1, or exp overflows, so the log is wrong. Simplify on"
    " paper, and compute the loss directly from the score.",
    shared_hint="Simplify on paper, and compute the loss directly from the score.",
    concept="overflow and underflow",
)
def takes_the_log_of_the_sigmoid(X: Matrix, y: Labels, theta: Vector) -> float:
    p = predict_proba(X, theta)
    return float(-np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)))


@mistake(
    "logistic_loss",
    "Clipping the probabilities, or adding a small number to them, makes the loss of a confident"
    " wrong prediction too small. Simplify on paper, and compute the loss directly from the"
    " score.",
    shared_hint="Simplify on paper, and compute the loss directly from the score.",
    varying=_EPSILONS,
    concept="overflow and underflow",
)
def clips_probabilities(X: Matrix, y: Labels, theta: Vector, eps: float = 1e-12) -> float:
    p = np.clip(predict_proba(X, theta), eps, 1 - eps)
    return float(-np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)))


@mistake(
    "logistic_loss",
    "The negative examples add nothing to the loss. Their term is missing.",
    concept="forgetting the negatives",
)
def counts_only_the_positives(X: Matrix, y: Labels, theta: Vector) -> object:
    return np.mean(y * np.logaddexp(0, -X @ theta))


@mistake(
    "logistic_gradient",
    "Your result is the sum over the examples. The loss is their mean.",
    concept="sum or mean",
)
def sums_the_gradient(X: Matrix, y: Labels, theta: Vector) -> Vector:
    return X.T @ (predict_proba(X, theta) - y)


@mistake(
    "logistic_gradient",
    "This is the gradient of the log-likelihood. The gradient of the loss has the opposite sign.",
    concept="sign",
)
def ascends_the_likelihood(X: Matrix, y: Labels, theta: Vector) -> Vector:
    return X.T @ (y - predict_proba(X, theta)) / len(y)


@mistake(
    "logistic_gradient",
    "There is an extra σ(1 − σ). With cross-entropy that factor cancels.",
    concept="chain rule",
)
def keeps_the_sigmoid_slope(X: Matrix, y: Labels, theta: Vector) -> Vector:
    p = predict_proba(X, theta)
    return X.T @ ((p - y) * p * (1 - p)) / len(y)


@mistake(
    "logistic_gradient",
    "This is linear regression's gradient. The prediction here is σ(θᵀx).",
    concept="score or probability",
)
def leaves_out_the_sigmoid(X: Matrix, y: Labels, theta: Vector) -> Vector:
    return X.T @ (X @ theta - y) / len(y)


@mistake(
    "fit_logistic",
    "These steps increase the loss. The gradient points in the direction in which the loss"
    " increases.",
    concept="sign",
)
def steps_uphill(X: Matrix, y: Labels, lr: float, n_steps: int) -> Vector:
    theta = np.zeros(X.shape[1])
    for _ in range(n_steps):
        theta += lr * logistic_gradient(X, y, theta)
    return theta


@mistake(
    "fit_logistic",
    "This takes one step too few. Check where the loop starts and stops.",
    concept="off by one",
)
def one_step_short(X: Matrix, y: Labels, lr: float, n_steps: int) -> Vector:
    theta = np.zeros(X.shape[1])
    for _ in range(1, n_steps):
        theta -= lr * logistic_gradient(X, y, theta)
    return theta


@mistake(
    "fit_logistic",
    "This takes one step too many. With n_steps = 0, θ stays at zeros.",
    concept="off by one",
)
def one_step_over(X: Matrix, y: Labels, lr: float, n_steps: int) -> Vector:
    theta = np.zeros(X.shape[1])
    for _ in range(n_steps + 1):
        theta -= lr * logistic_gradient(X, y, theta)
    return theta


@mistake(
    "fit_logistic",
    "Every step uses the first gradient. The gradient changes when θ changes.",
    concept="stale gradient",
)
def reuses_the_first_gradient(X: Matrix, y: Labels, lr: float, n_steps: int) -> Vector:
    return -n_steps * lr * logistic_gradient(X, y, np.zeros(X.shape[1]))


@mistake(
    "fit_logistic",
    "The steps are n times too long. They use the sum over the examples, not the mean.",
    concept="sum or mean",
)
def steps_on_the_sum(X: Matrix, y: Labels, lr: float, n_steps: int) -> Vector:
    theta = np.zeros(X.shape[1])
    for _ in range(n_steps):
        theta -= lr * X.T @ (predict_proba(X, theta) - y)
    return theta


@mistake(
    "separates",
    "A negative example with a score of exactly 0 is on neither side.",
    concept="ties and boundaries",
)
def boundary_counts_as_negative(X: Matrix, y: Labels, theta: Vector) -> bool:
    return bool(np.all((X @ theta > 0) == y))


@mistake(
    "separates",
    "An example on the boundary is not separated. Both inequalities are strict.",
    concept="ties and boundaries",
)
def allows_the_boundary(X: Matrix, y: Labels, theta: Vector) -> bool:
    return bool(np.all((2 * y - 1) * (X @ theta) >= 0))


@mistake(
    "separates",
    "Only the positive examples are checked. Every negative example also needs a score below 0.",
    concept="forgetting the negatives",
)
def checks_only_positives(X: Matrix, y: Labels, theta: Vector) -> bool:
    return bool(np.all(X[y == 1] @ theta > 0))
