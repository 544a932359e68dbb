"""The solutions of ps5, and its known mistakes. No bundle for a class has this file."""

from typing import Any

import numpy as np

from autograder.course.probes import Array
from autograder.course.problems.solutions import Formula, answer, value, wrong

_NO_HALF = "This penalty has no ½, so the 2 from its square stays."
_WITH_HALF = "This penalty has a ½, which cancels the 2 from its square."
_PENALTY_RATE = "The learning rate multiplies the gradient of the penalty too."
_PENALTY_SIGN = "The sign of the penalty is wrong. It must move the weights towards 0."
_CROSSES_ZERO = "A small entry must stop at 0. It cannot cross to the other side."
_HARD_THRESHOLD = "The large entries move towards 0 too. They do not stay as they are."
_NOT_THE_ODDS = "Down-sampling multiplies the odds by a constant, not the probability."
_DIRECTION = "This goes the wrong way. Clicks are more common in the sample than in the whole log."
_PAIRS_TWICE = "This counts each pair twice, once in each order."
_WITH_ITSELF = "This includes the product of a feature with itself, which is not a pair."

FORMULAS = [
    Formula(
        "scaling_slope",
        "m * (1 - sigmoid(c * m))",
        r"The derivative of $\log \sigma(z)$ is $1 - \sigma(z)$, and $z = cm$. The result is"
        " positive for every $c$. So on linearly separable data, larger weights always have a"
        " higher likelihood.",
        wrong={
            "scaling_slope_without_margin": (
                "1 - sigmoid(c * m)",
                "The inner derivative is missing.",
            ),
            "scaling_slope_without_log": (
                "m * sigmoid(c * m) * (1 - sigmoid(c * m))",
                "This is the derivative of the probability, not of its logarithm.",
            ),
        },
        also=["m / (1 + exp(c * m))", "m * sigmoid(-c * m)"],
        refused=["(log(sigmoid((c + 1e-6) * m)) - log(sigmoid((c - 1e-6) * m))) / 2e-6"],
    ),
    Formula(
        "scaled_probability",
        "p**c / (p**c + (1 - p)**c)",
        r"From $p = \sigma(m)$ we get $e^{-m} = (1 - p) / p$. So $e^{-cm} = ((1 - p) / p)^c$. Put"
        r" this into $\sigma(cm)$.",
        wrong={
            "scaled_probability_power": (
                "p**c",
                "The odds are raised to a power, not the probability.",
            ),
            "scaled_probability_odds_multiplied": (
                "c * p / (c * p + 1 - p)",
                "The factor multiplies the logarithm of the odds, not the odds.",
            ),
        },
        also=["1 / (1 + (1 / p - 1)**c)", "1 - (1 - p)**c / ((1 - p)**c + p**c)"],
        refused=["sigmoid(c * log(p / (1 - p)))"],
    ),
    Formula(
        "uncertain_width",
        "2 * log(q / (1 - q)) / (c * norm(w))",
        r"At the two edges, the score is $\pm\log\frac{q}{1 - q}$. Moving a distance 1 in the"
        r" direction of $w$ changes the score by $c\,\|w\|$. So larger weights make the band"
        " narrower.",
        wrong={
            "uncertain_width_half": (
                "log(q / (1 - q)) / (c * norm(w))",
                "The band lies on both sides of the boundary.",
            ),
            "uncertain_width_in_scores": (
                "2 * log(q / (1 - q)) / c",
                "The width is a distance between points x, so it depends on the length of w too.",
            ),
        },
        also=[
            "(log(q) - log(1 - q)) * 2 / sqrt(c**2 * w @ w)",
            "log((q / (1 - q))**2) / norm(c * w)",
        ],
    ),
    Formula(
        "ascent_gradient",
        "X.T @ (y * sigmoid(-y * (X @ w))) - 2 * lam * w",
        r"The derivative of $\log \sigma(z)$ is $\sigma(-z)$, so example $i$ adds"
        r" $y_i\,\sigma(-y_i\,w^\top x_i)\,x_i$. Its factor is $1 - \sigma(w^\top x_i)$ if"
        r" $y_i = +1$, and $-\sigma(w^\top x_i)$ otherwise. The penalty adds $-2\lambda w$.",
        wrong={
            "ascent_gradient_halved": ("X.T @ (y * sigmoid(-y * (X @ w))) - lam * w", _NO_HALF),
            "ascent_gradient_rewarded": (
                "X.T @ (y * sigmoid(-y * (X @ w))) + 2 * lam * w",
                _PENALTY_SIGN,
            ),
            "ascent_gradient_zero_one": (
                "X.T @ (y - sigmoid(X @ w)) - 2 * lam * w",
                "This form is for the labels 0 and 1. Here the labels are +1 and −1.",
            ),
        },
        also=[
            "X.T @ ((y == 1) - sigmoid(X @ w)) - 2 * lam * w",
            "sum(y[i] * X[i] / (1 + exp(y[i] * X[i] @ w)) for i in range(len(y))) - 2 * lam * w",
        ],
        refused=[
            "np.array([sum(log(sigmoid(y * (X @ (w + h)))) - log(sigmoid(y * (X @ (w - h))))) for"
            " h in 1e-5 * eye(len(w))]) / 2e-5 - 2 * lam * w"
        ],
    ),
    Formula(
        "ascent_decay",
        "1 - 2 * eta * lam",
        r"The step gives $w + \eta (\nabla\ell(w) - 2\lambda w)$. So each step first shrinks the"
        " weights by a constant factor.",
        wrong={
            "ascent_decay_halved": ("1 - eta * lam", _NO_HALF),
            "ascent_decay_without_rate": ("1 - 2 * lam", _PENALTY_RATE),
        },
        also=["1 + eta * (-2 * lam)", "2 * (0.5 - lam * eta)"],
    ),
    Formula(
        "descent_update",
        "(1 - eta * lam) * theta + eta * (t - sigmoid(theta @ x)) * x",
        r"The gradient is $(p - t) x + \lambda\theta$. Subtract $\eta$ times this from $\theta$,"
        r" and collect the multiples of $\theta$.",
        wrong={
            "descent_update_doubled": (
                "(1 - 2 * eta * lam) * theta + eta * (t - sigmoid(theta @ x)) * x",
                _WITH_HALF,
            ),
            "descent_update_without_rate": (
                "(1 - lam) * theta + eta * (t - sigmoid(theta @ x)) * x",
                _PENALTY_RATE,
            ),
            "descent_update_negated": (
                "(1 - eta * lam) * theta - eta * (t - sigmoid(theta @ x)) * x",
                "The step must make the true label more probable. Check the sign of the second"
                " term.",
            ),
        },
        also=[
            "theta - eta * ((sigmoid(x @ theta) - t) * x + lam * theta)",
            "theta - eta * lam * theta + eta * x * (t - 1 + 1 / (1 + exp(theta @ x)))",
        ],
        refused=[
            "theta - eta * lam * theta + eta * x * (log(sigmoid((2 * t - 1) * (theta @ x + 1e-5)))"
            " - log(sigmoid((2 * t - 1) * (theta @ x - 1e-5)))) / 2e-5"
        ],
    ),
    Formula(
        "equivalent_penalty",
        "2 * lam / n",
        "Maximising $F$ is the same as minimising"
        r" $-F / n = -\frac{1}{n} \ell(w) + \frac{\lambda}{n} \|w\|^2$. So"
        r" $\mu / 2 = \lambda / n$.",
        wrong={
            "equivalent_penalty_without_half": (
                "lam / n",
                "Only one of the two penalties has a ½.",
            ),
            "equivalent_penalty_multiplied": (
                "2 * lam * n",
                "A mean is smaller than a sum, so it needs a smaller penalty.",
            ),
        },
        also=["lam / (n / 2)", "(lam + lam) * n**-1"],
    ),
    Formula(
        "l1_slope",
        "u - v + t * sign(u)",
        "The derivative of $|u_j|$ is $1$ for $u_j > 0$, and $-1$ for $u_j < 0$. The first term"
        " has the gradient $u - v$.",
        wrong={
            "l1_slope_positive_only": (
                "u - v + t",
                "The absolute value decreases where its argument is negative.",
            ),
            "l1_slope_as_square": (
                "u - v + t * u",
                "The slope of an absolute value does not grow with the size of its argument.",
            ),
        },
        also=["u - v + t * u / abs(u)", "np.where(u > 0, u - v + t, u - v - t)"],
        refused=["u - v + t * (abs(u + 1e-4) - abs(u - 1e-4)) / 2e-4"],
    ),
    Formula(
        "l1_minimum",
        "sign(v) * maximum(abs(v) - t, 0)",
        "A positive $u_j$ has the slope 0 at $v_j - t$, which needs $v_j > t$. A negative $u_j$"
        " has the slope 0 at $v_j + t$, which needs $v_j < -t$. In every other case, $g$ increases"
        " on both sides of $u_j = 0$.",
        wrong={
            "l1_minimum_crossing": ("v - t * sign(v)", _CROSSES_ZERO),
            "l1_minimum_hard": ("v * (abs(v) > t)", _HARD_THRESHOLD),
            "l1_minimum_positive_only": (
                "maximum(v - t, 0)",
                "An entry that is far below 0 must stay negative.",
            ),
        },
        also=["maximum(v - t, 0) + minimum(v + t, 0)", "v - np.clip(v, -t, t)"],
    ),
    Formula(
        "l2_minimum",
        "v / (1 + 2 * t)",
        "The gradient $u - v + 2tu$ is zero when $(1 + 2t) u = v$. Every entry becomes smaller,"
        " but none becomes 0.",
        wrong={
            "l2_minimum_halved": ("v / (1 + t)", _NO_HALF),
            "l2_minimum_one_step": (
                "(1 - 2 * t) * v",
                "The gradient of the penalty is taken at u, not at v.",
            ),
        },
        also=["v - 2 * t * v / (1 + 2 * t)", "solve((1 + 2 * t) * eye(len(v)), v)"],
    ),
    Formula(
        "sampled_probability",
        "q / (q + r * (1 - q))",
        "Of $N$ such examples, the sample keeps $Nq$ with a click and $Nr(1 - q)$ without one."
        " Divide the first number by their sum.",
        wrong={
            "sampled_probability_linear": ("q / r", _NOT_THE_ODDS),
            "sampled_probability_reversed": ("r * q / (r * q + 1 - q)", _DIRECTION),
        },
        also=["1 / (1 + r * (1 / q - 1))", "sigmoid(log(q / (1 - q)) - log(r))"],
    ),
    Formula(
        "recalibrated_probability",
        "r * p / (r * p + 1 - p)",
        r"By part (a), $\frac{p}{1 - p} = \frac{q}{r(1 - q)}$. So the odds in the whole log are"
        r" $\frac{rp}{1 - p}$. A probability is its odds divided by 1 plus its odds.",
        wrong={
            "recalibrated_probability_linear": ("r * p", _NOT_THE_ODDS),
            "recalibrated_probability_reversed": ("p / (p + r * (1 - p))", _DIRECTION),
        },
        also=["p / (p + (1 - p) / r)", "sigmoid(log(p / (1 - p)) + log(r))"],
    ),
    Formula(
        "intercept_shift",
        "log(r)",
        "The score is the logarithm of the odds, and part (b) multiplies the odds by $r$. So only"
        " the intercept needs to change.",
        wrong={
            "intercept_shift_reversed": ("-log(r)", _DIRECTION),
            "intercept_shift_odds": (
                "log(r / (1 - r))",
                "r multiplies the odds. It is not itself a probability of a click.",
            ),
        },
        also=["-log(1 / r)", "log2(r) * log(2)"],
    ),
    Formula(
        "pair_sum",
        "(S**2 - Q) / 2",
        r"$S^2 = \sum_i \sum_j a_i a_j$. The terms with $i = j$ add up to $Q$, and each pair with"
        " $i < j$ appears twice.",
        wrong={
            "pair_sum_ordered": ("S**2 - Q", _PAIRS_TWICE),
            "pair_sum_with_squares": ("S**2 / 2", _WITH_ITSELF),
        },
        also=["0.5 * S * S - 0.5 * Q", "(S - sqrt(Q)) * (S + sqrt(Q)) / 2"],
    ),
    Formula(
        "interaction_sum",
        "(u @ u - R) / 2",
        "For entry $f$ of the latent vectors, use part (a) with $a_i = x_i v_{if}$, whose sum is"
        r" $u_f$. Adding over $f$ gives $\|u\|^2$ from the squared sums, and $R$ from the sums of"
        " squares.",
        wrong={
            "interaction_sum_ordered": ("u @ u - R", _PAIRS_TWICE),
            "interaction_sum_summed_first": (
                "(sum(u)**2 - R) / 2",
                "Square each entry of u first, and then add.",
            ),
            "interaction_sum_with_squares": ("u @ u / 2", _WITH_ITSELF),
        },
        also=["0.5 * (norm(u)**2 - R)", "sum(u**2) / 2 - R / 2"],
    ),
    Formula(
        "latent_gradient",
        "x_i * (u - x_i * v_i)",
        r"$\frac{1}{2} \|u\|^2$ has the gradient $x_i u$, and $\frac{1}{2} R$ has the gradient"
        r" $x_i^2 v_i$. Their difference is $x_i \sum_{j \ne i} x_j v_j$.",
        wrong={
            "latent_gradient_with_itself": ("x_i * u", _WITH_ITSELF),
            "latent_gradient_unsquared": (
                "x_i * (u - v_i)",
                "The term of this feature in u has the factor x_i too.",
            ),
        },
        also=["x_i * u - x_i**2 * v_i", "np.dot([x_i, -x_i * x_i], [u, v_i])"],
        refused=[
            "np.array([(norm(u + x_i * h)**2 - norm(u - x_i * h)**2 - x_i**2 * (norm(v_i + h)**2 -"
            " norm(v_i - h)**2)) / 4 for h in eye(len(u))])"
        ],
    ),
]


def _sigmoid(z: Any) -> Any:
    return 1 / (1 + np.exp(-z))


def _shrunk(v: Array, t: float) -> Array:
    return np.sign(v) * np.maximum(np.abs(v) - t, 0)


# Larger weights give more confidence.


@answer(r"$z = <<w[0]>> + <<w[1]:term>> \cdot <<x[0]>> + <<w[2]:term>> \cdot <<x[1]>>$.")
def confidence_score(w: Array, x: Array) -> float:
    return w[0] + w[1:] @ x


@wrong("confidence_score", "The intercept w₀ is missing from the score.")
def confidence_score_without_intercept(w: Array, x: Array) -> float:
    return float(w[1:] @ x)


@value
def confidence_scores(c: int, confidence_score: float) -> Array:
    return confidence_score * np.array([1, c])


@answer(
    "The two scores are $<<confidence_scores>>$. They have the same sign, so the predicted label"
    " stays the same, but its probability moves towards 1."
)
def confidence_probabilities(confidence_scores: Array) -> Array:
    return _sigmoid(confidence_scores)


@wrong(
    "confidence_probabilities", "These are the probabilities of −1. Check the sign in the exponent."
)
def confidence_probabilities_flipped(confidence_probabilities: Array) -> Array:
    return 1 - confidence_probabilities


@wrong("confidence_probabilities", "The probability moves towards 0 or 1, but does not reach it.")
def confidence_probabilities_certain(confidence_probabilities: Array) -> Array:
    return np.array([confidence_probabilities[0], confidence_probabilities[1].round()])


@wrong(
    "confidence_probabilities",
    "The decision boundary stays the same, but the probability does not.",
)
def confidence_probabilities_unchanged(confidence_probabilities: Array) -> Array:
    return np.full(2, confidence_probabilities[0])


@value
def confidence_odds(target: float) -> float:
    return target / (1 - target)


@answer(
    r"The odds must be $<<confidence_odds>>$, so $k\,|z| = \log <<confidence_odds>>$, with"
    " $z = <<confidence_score>>$."
)
def confidence_factor(confidence_score: float, confidence_odds: float) -> float:
    return np.log(confidence_odds) / abs(confidence_score)


@wrong("confidence_factor", "The score is the logarithm of the odds, not the odds.")
def confidence_factor_odds(confidence_score: float, confidence_odds: float) -> float:
    return confidence_odds / abs(confidence_score)


@wrong("confidence_factor", "This uses a logarithm to the base 10. Use the natural logarithm.")
def confidence_factor_base_ten(confidence_factor: float) -> float:
    return confidence_factor / np.log(10)


# One step with each penalty.


@answer(r"$v = <<w>> + <<eta>> \cdot <<g>>$.")
def plain_step(w: Array, g: Array, eta: float) -> Array:
    return w + eta * g


@wrong("plain_step", "This step goes against the gradient. Ascent goes along it.")
def plain_step_descends(w: Array, g: Array, eta: float) -> Array:
    return w - eta * g


@value
def penalty_size(eta: float, lam: int) -> float:
    return eta * lam


@answer(r"The penalty adds $-2\eta\lambda w = -2 \cdot <<penalty_size>> \cdot <<w>>$ to $v$.")
def l2_step(w: Array, plain_step: Array, penalty_size: float) -> Array:
    return plain_step - 2 * penalty_size * w


@wrong("l2_step", _NO_HALF)
def l2_step_halved(w: Array, plain_step: Array, penalty_size: float) -> Array:
    return plain_step - penalty_size * w


@wrong("l2_step", _PENALTY_SIGN)
def l2_step_rewarded(w: Array, plain_step: Array, penalty_size: float) -> Array:
    return plain_step + 2 * penalty_size * w


@wrong("l2_step", "The gradient of the penalty is taken at w, not at v.")
def l2_step_after_step(plain_step: Array, penalty_size: float) -> Array:
    return plain_step * (1 - 2 * penalty_size)


@answer(
    r"Move each entry of $<<plain_step>>$ towards 0 by $\eta\lambda = <<penalty_size>>$. An entry"
    " that would cross 0 stops there."
)
def l1_step(plain_step: Array, penalty_size: float) -> Array:
    return _shrunk(plain_step, penalty_size)


@wrong("l1_step", _CROSSES_ZERO)
def l1_step_crossing(plain_step: Array, penalty_size: float) -> Array:
    return plain_step - penalty_size * np.sign(plain_step)


@wrong("l1_step", _HARD_THRESHOLD)
def l1_step_hard(plain_step: Array, l1_step: Array) -> Array:
    return plain_step * (l1_step.round(9) != 0)


# Overfitting and cross-validation.


@value
def fold_totals(mistakes: Array) -> Array:
    return mistakes.sum(axis=0)


@answer("The models made $<<fold_totals>>$ mistakes in total. Divide by 150.")
def fold_errors(fold_totals: Array) -> Array:
    return fold_totals / 150 if len(set(fold_totals)) == 4 else np.full(4, np.nan)


@wrong("fold_errors", "The three folds together have 150 examples, not 50.")
def fold_errors_one_fold(fold_totals: Array) -> Array:
    return fold_totals / 50


@wrong(
    "fold_errors",
    "This is the mean number of mistakes in a fold. The error is a fraction of the examples.",
)
def fold_errors_counts(fold_totals: Array) -> Array:
    return fold_totals / 3


@answer(
    "The training error increases from left to right. So a model overfits if any model to its"
    " right has fewer mistakes in $<<fold_totals>>$."
)
def fold_overfitted(fold_errors: Array) -> Array:
    return np.array([(fold_errors[k + 1 :] < fold_errors[k]).any() for k in range(4)], dtype=int)


@wrong(
    "fold_overfitted",
    "A model with a high true error does not always overfit. Compare the training errors too.",
)
def fold_overfitted_all_but_best(fold_errors: Array) -> Array:
    return (fold_errors > fold_errors.min()).astype(int)


# One-hot encoding.


@value
def field_starts(sizes: Array) -> Array:
    return np.cumsum(sizes) - sizes


@answer("The numbers of features before each field are $<<field_starts>>$. Add $<<places>>$.")
def field_indices(places: Array, field_starts: Array) -> Array:
    return field_starts + places


@wrong("field_indices", "The features are numbered from 1, not from 0.")
def field_indices_from_zero(field_indices: Array) -> Array:
    return field_indices - 1


@wrong("field_indices", "These are places inside each field. The earlier fields come before them.")
def field_indices_within_field(places: Array) -> Array:
    return places


@wrong("field_indices", "Both earlier fields come before the city.")
def field_indices_previous_only(sizes: Array, places: Array) -> Array:
    return places + np.append(0, sizes[:2])


@answer("There are $<<sizes:sum>>$ features, of which only three are not 0 in an example.")
def field_dimension(sizes: Array) -> int:
    return sizes.sum()


@wrong(
    "field_dimension", "This counts the combinations of values. Each single value has one feature."
)
def field_dimension_product(sizes: Array) -> int:
    return sizes.prod()


@wrong("field_dimension", "The intercept is not counted as a feature here.")
def field_dimension_with_intercept(sizes: Array) -> int:
    return sizes.sum() + 1


@value
def field_pair_counts(sizes: Array) -> Array:
    return sizes[[0, 0, 1]] * sizes[[1, 2, 2]]


@answer(
    "Each pair of fields gives the product of their sizes. The total is"
    " $<<field_pair_counts:sum>>$."
)
def field_crosses(field_pair_counts: Array) -> int:
    return field_pair_counts.sum()


@wrong("field_crosses", "This includes pairs from the same field, whose product is always 0.")
def field_crosses_all_pairs(field_dimension: int) -> float:
    return field_dimension * (field_dimension - 1) / 2


@wrong("field_crosses", _PAIRS_TWICE)
def field_crosses_ordered(field_crosses: int) -> int:
    return 2 * field_crosses


@wrong(
    "field_crosses",
    "This crosses all three fields at once. A crossed feature here has two factors.",
)
def field_crosses_triples(sizes: Array) -> int:
    return sizes.prod()


# A sparse update.


@value
def sparse_weights(theta: Array, indices: Array) -> Array:
    return theta[indices - 1]


@answer(r"The score is the sum of the two weights $<<sparse_weights>>$. Put it into $\sigma$.")
def sparse_probability(sparse_weights: Array) -> float:
    return _sigmoid(sparse_weights.sum())


@wrong("sparse_probability", "This is the probability of no click. Check the sign in the exponent.")
def sparse_probability_flipped(sparse_probability: float) -> float:
    return 1 - sparse_probability


@wrong("sparse_probability", "A feature that is not listed is 0, so its weight adds nothing.")
def sparse_probability_all_weights(theta: Array) -> float:
    return _sigmoid(theta.sum())


@value
def sparse_change(y: int, eta: float, sparse_probability: float) -> float:
    return eta * (y - sparse_probability)


@value
def sparse_decay(eta: float, lam: float) -> float:
    return 1 - eta * lam


@answer(
    r"Multiply $<<sparse_weights>>$ by $1 - \eta\lambda = <<sparse_decay>>$. Then add"
    r" $\eta\,(y - p) = <<sparse_change>>$ to each."
)
def sparse_new_weights(sparse_weights: Array, sparse_change: float, sparse_decay: float) -> Array:
    return sparse_decay * sparse_weights + sparse_change


@wrong("sparse_new_weights", "The gradient of the penalty is missing.")
def sparse_new_weights_unpenalised(sparse_weights: Array, sparse_change: float) -> Array:
    return sparse_weights + sparse_change


@wrong("sparse_new_weights", _PENALTY_RATE)
def sparse_new_weights_without_rate(
    lam: float, sparse_weights: Array, sparse_change: float
) -> Array:
    return (1 - lam) * sparse_weights + sparse_change


@wrong(
    "sparse_new_weights",
    "The step must make the true label more probable. Check the sign of the second term.",
)
def sparse_new_weights_negated(
    sparse_weights: Array, sparse_change: float, sparse_decay: float
) -> Array:
    return sparse_decay * sparse_weights - sparse_change


# Splitting and sampling a click log.


@answer(
    r"The training set is the first $80\%$ of the <<n>> rows, and the validation set is the next"
    r" $10\%$."
)
def log_validation_rows(n: int) -> Array:
    return np.array([8 * n // 10 + 1, 9 * n // 10])


@wrong("log_validation_rows", "Your first row is the last row of the training set.")
def log_validation_rows_overlap(log_validation_rows: Array) -> Array:
    return log_validation_rows - np.array([1, 0])


@wrong("log_validation_rows", "These are the newest rows, which are the test set.")
def log_validation_rows_test_set(n: int, log_validation_rows: Array) -> Array:
    return log_validation_rows + n // 10


@value
def log_training_rows(n: int) -> int:
    return 8 * n // 10


@answer(r"The sample has $<<clicks>> + <<r>> \cdot (<<log_training_rows>> - <<clicks>>)$ rows.")
def log_sample_size(clicks: int, r: float, log_training_rows: int) -> float:
    return clicks + r * (log_training_rows - clicks)


@wrong("log_sample_size", "All clicks are kept. Only the other rows are sampled.")
def log_sample_size_clicks_too(r: float, log_training_rows: int) -> float:
    return r * log_training_rows


@wrong("log_sample_size", "Only the training set is down-sampled, not the whole log.")
def log_sample_size_whole_log(n: int, clicks: int, r: float) -> float:
    return clicks + r * (n - clicks)


@value
def log_true_odds(r: float, p: float) -> float:
    return r * p / (1 - p)


@answer(
    r"The true odds are $<<r>> \cdot <<p>> / (1 - <<p>>) = <<log_true_odds>>$. Divide the odds by"
    " 1 plus the odds."
)
def log_true_probability(log_true_odds: float) -> float:
    return log_true_odds / (1 + log_true_odds)


@wrong("log_true_probability", _NOT_THE_ODDS)
def log_true_probability_linear(r: float, p: float) -> float:
    return r * p


@wrong("log_true_probability", _DIRECTION)
def log_true_probability_reversed(r: float, p: float) -> float:
    return p / (p + r * (1 - p))


# A factorization machine by hand.


@value
def machine_dots(V: Array) -> Array:
    return (V @ V.T)[[0, 0, 1], [1, 2, 2]]


@value
def machine_products(x: Array) -> Array:
    return x[[0, 0, 1]] * x[[1, 2, 2]]


@answer(
    "The dot products are $<<machine_dots>>$, and the products $x_i x_j$ are"
    " $<<machine_products>>$."
)
def machine_pairs(machine_dots: Array, machine_products: Array) -> Array:
    return machine_dots * machine_products


@wrong("machine_pairs", "Each dot product must be multiplied by the values of its two features.")
def machine_pairs_weights_only(machine_dots: Array) -> Array:
    return machine_dots


@value
def machine_linear(x: Array, w: Array, w_0: int) -> int:
    return w_0 + w @ x


@answer(
    "The intercept and the linear terms give $<<machine_linear>>$. Add the three terms"
    " $<<machine_pairs>>$."
)
def machine_total(machine_pairs: Array, machine_linear: int) -> int:
    return machine_linear + machine_pairs.sum()


@wrong("machine_total", _PAIRS_TWICE)
def machine_total_ordered(machine_pairs: Array, machine_linear: int) -> int:
    return machine_linear + 2 * machine_pairs.sum()


@wrong("machine_total", "The intercept w₀ is missing from the score.")
def machine_total_without_intercept(w_0: int, machine_total: int) -> int:
    return machine_total - w_0


@answer(
    r"The gradient is $x_1 (x_2 v_2 + x_3 v_3) = <<x[0]>> \cdot (<<x[1]>> \cdot <<V[1]>> +"
    r" <<x[2]:term>> \cdot <<V[2]>>)$."
)
def machine_gradient(x: Array, V: Array) -> Array:
    return x[0] * (x[1:] @ V[1:])


@wrong("machine_gradient", _WITH_ITSELF)
def machine_gradient_with_itself(x: Array, V: Array) -> Array:
    return x[0] * (x @ V)


@wrong("machine_gradient", "The values of the features stay in the gradient as factors.")
def machine_gradient_without_values(V: Array) -> Array:
    return V[1] + V[2]
