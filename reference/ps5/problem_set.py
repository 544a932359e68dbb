"""The questions of ps5. Students get this file, so it must not compute or show any answer."""

from typing import Any

import numpy as np

from autograder.course.problems.draws import Draw
from autograder.course.problems.questions import Calculation, Derivation, Part, Step


def _loan(draw: Draw) -> dict[str, Any]:
    return {
        "w": draw.integer(-9, 9, 3, without=[0]) / 10,
        "x": draw.integer(1, 4, 2),
        "c": draw.integer(2, 6),
        "target": draw.choice([0.95, 0.98, 0.99]),
    }


def _scaling(draw: Draw) -> dict[str, Any]:
    return {
        "m": draw.real(0.1, 2),
        "c": draw.real(1.2, 4),
        "p": draw.real(0.55, 0.9),
        "q": draw.real(0.6, 0.95),
        "w": draw.real(-2, 2, 3),
    }


def _penalised(draw: Draw) -> dict[str, Any]:
    n, d = draw.integer(4, 6), draw.integer(2, 3)
    X, y, w = draw.real(-2, 2, n, d), draw.choice([-1, 1], n), draw.real(-2, 2, d)
    one = {"theta": w, "x": X[0], "t": draw.integer(0, 1)}
    rest = {"n": n, "eta": draw.real(0.05, 0.5), "lam": draw.real(0.1, 0.9)}
    return {"X": X, "y": y, "w": w} | one | rest


def _shrinking(draw: Draw) -> dict[str, Any]:
    # The factor keeps the values off any grid of decimals, on which a search would be exact.
    v, u = np.sqrt(2) * draw.real(-2, 2, 2, 6)
    return {"v": v, "u": u, "t": draw.real(0.4, 1.5)}


def _weights_and_gradient(draw: Draw) -> dict[str, Any]:
    return {
        "w": draw.integer(-9, 9, 4, without=[0]) / 10,
        "g": draw.integer(-5, 5, 4, without=[0]),
        "eta": 0.1,
        "lam": draw.integer(2, 4),
    }


def _folds(draw: Draw) -> dict[str, Any]:
    return {"training": sorted(draw.sample(range(1, 25), 4)), "mistakes": draw.integer(3, 14, 3, 4)}


def _fields(draw: Draw) -> dict[str, Any]:
    sizes = [7, draw.integer(3, 9), draw.integer(20, 90)]
    return {"sizes": sizes, "places": [draw.integer(1, size) for size in sizes]}


def _sparse_example(draw: Draw) -> dict[str, Any]:
    return {
        "theta": draw.integer(-9, 9, 6, without=[0]) / 10,
        "indices": sorted(draw.sample(range(1, 7), 2)),
        "y": draw.integer(0, 1),
        "eta": 0.5,
        "lam": draw.choice([0.1, 0.2, 0.4]),
    }


def _sampling(draw: Draw) -> dict[str, Any]:
    p, q = draw.real(0.05, 0.95, 2)
    return {"p": p, "q": q, "r": draw.real(0.05, 0.8)}


def _click_log(draw: Draw) -> dict[str, Any]:
    return {
        "n": 1000 * draw.integer(10, 99),
        "clicks": 100 * draw.integer(2, 12),
        "r": draw.choice([0.05, 0.1, 0.2, 0.25]),
        "p": draw.integer(1, 9) / 10,
    }


def _pairs(draw: Draw) -> dict[str, Any]:
    d, k = draw.integer(4, 6), draw.integer(2, 3)
    x, V = draw.real(-2, 2, d), draw.real(-2, 2, d, k)
    sums = {"S": draw.real(-3, 3), "Q": draw.real(3, 9), "u": draw.real(-3, 3, k)}
    return {"x_i": x[0], "v_i": V[0], "R": draw.real(3, 9)} | sums


def _machine(draw: Draw) -> dict[str, Any]:
    return {
        "x": draw.sample([1, 2, draw.choice([-1, 1, 3])], 3),
        "V": draw.integer(-2, 3, 3, 2, without=[0]),
        "w": draw.integer(-3, 3, 3, without=[0]),
        "w_0": draw.integer(-3, 3, without=[0]),
    }


PROBLEMS = [
    Calculation(
        "overconfidence",
        "Larger weights give more confidence",
        r"A model gives the label $+1$ the probability $\sigma(z)$, and the label $-1$ the rest."
        r" Here $\sigma(z) = \frac{1}{1 + e^{-z}}$ and $z = w_0 + w_1 x_1 + w_2 x_2$. The weights"
        " are $(w_0, w_1, w_2) = <<w>>$, and one example has $(x_1, x_2) = <<x>>$.",
        _loan,
        [
            Part("confidence_score", "Find the score $z$ of this example."),
            Part(
                "confidence_probabilities",
                "Find the probability of $+1$ with these weights, and then with all three weights"
                " multiplied by <<c>>.",
                (2,),
                precision="rounded",
            ),
            Part(
                "confidence_factor",
                "All three of the original weights are multiplied by $k > 0$. For what $k$ does"
                " the more probable label have the probability <<target>>?",
                precision="rounded",
            ),
        ],
    ),
    Derivation(
        "scaled_weights",
        "Why the weights grow without limit",
        "A model gives the label $y$, which is $+1$ or $-1$, the probability"
        r" $\sigma(y\,w^\top x)$, where $\sigma(z) = \frac{1}{1 + e^{-z}}$. One example has the"
        r" margin $m = y\,w^\top x > 0$, so it is classified correctly. The weights $w$ are now"
        " replaced by $cw$, with $c > 1$.",
        _scaling,
        [
            Step(
                "scaling_slope",
                "m c",
                "Find the derivative of the logarithm of the probability of this example's label,"
                " with respect to $c$.",
                derivative_in="c",
            ),
            Step(
                "scaled_probability",
                "p c",
                "With the weights $w$, this example's label had the probability $p$. Find its"
                " probability with the weights $cw$.",
                without=("sigmoid",),
            ),
            Step(
                "uncertain_width",
                "q c w",
                r"Let $q > \frac{1}{2}$. With the weights $cw$, the points $x$ at which neither"
                " label has a probability above $q$ form a band around the decision boundary."
                " Find the distance between the two edges of this band. You may use `norm(w)` for"
                " the length of $w$.",
            ),
        ],
    ),
    Derivation(
        "l2_penalty",
        "Two forms of the L2 penalty",
        r"The rows of the $n \times d$ matrix $X$ are the examples $x_i$, and the vector $y$ holds"
        " their labels $y_i$, which are $+1$ or $-1$. The log-likelihood is"
        r" $\ell(w) = \sum_i \log \sigma(y_i\,w^\top x_i)$, where"
        r" $\sigma(z) = \frac{1}{1 + e^{-z}}$. We maximise $F(w) = \ell(w) - \lambda \|w\|^2$. You"
        r" may use `sigmoid`, which applies $\sigma$ to each entry of a vector.",
        _penalised,
        [
            Step(
                "ascent_gradient",
                "X y w lam",
                "Find the gradient of $F$ with respect to $w$.",
                derivative_in="w",
            ),
            Step(
                "ascent_decay",
                "eta lam",
                r"One step of gradient ascent on $F$, with the learning rate $\eta$, gives the"
                r" weights $k w + \eta \nabla\ell(w)$. Find the number $k$.",
            ),
            Step(
                "descent_update",
                "theta x t eta lam",
                "The other form uses a label $t$ that is 0 or 1. One example $x$ has the loss $-t"
                r" \log p - (1 - t) \log(1 - p) + \frac{\lambda}{2} \|\theta\|^2$, with"
                r" $p = \sigma(\theta^\top x)$. Find $\theta$ after one step of gradient descent"
                r" on this loss, with the learning rate $\eta$.",
                derivative_in="theta",
            ),
            Step(
                "equivalent_penalty",
                "lam n",
                r"Minimising $-\frac{1}{n} \ell(w) + \frac{\mu}{2} \|w\|^2$ gives the same weights"
                r" as maximising $F$. Find $\mu$.",
            ),
        ],
    ),
    Derivation(
        "shrinkage",
        "Soft thresholding",
        "$u$ and $v$ are vectors of the same size, and $t > 0$. Let"
        r" $g(u) = \frac{1}{2} \|u - v\|^2 + t \sum_j |u_j|$. You may use `sign`, `abs`, `maximum`"
        " and `minimum`, which work entry by entry.",
        _shrinking,
        [
            Step(
                "l1_slope",
                "u v t",
                "Find the gradient of $g$ at a point $u$ that has no entry 0.",
                derivative_in="u",
            ),
            Step("l1_minimum", "v t", "Find the $u$ that minimises $g$."),
            Step(
                "l2_minimum",
                "v t",
                "For comparison, find the $u$ that minimises"
                r" $\frac{1}{2} \|u - v\|^2 + t \|u\|^2$.",
            ),
        ],
    ),
    Calculation(
        "penalty_steps",
        "One step with each penalty",
        r"The weights are $w = <<w>>$. At this point, the log-likelihood $\ell$ has the gradient"
        r" $<<g>>$. The learning rate is $\eta = <<eta>>$, and $\lambda = <<lam>>$.",
        _weights_and_gradient,
        [
            Part(
                "plain_step",
                r"Find the weights $v$ after one step of gradient ascent on $\ell$ alone.",
                (4,),
            ),
            Part(
                "l2_step",
                "Start again at $w$. Find the weights after one step of gradient ascent on"
                r" $\ell(w) - \lambda \sum_j w_j^2$.",
                (4,),
            ),
            Part(
                "l1_step",
                "With an L1 penalty, the step instead gives the $u$ that minimises"
                r" $\frac{1}{2} \|u - v\|^2 + \eta\lambda \sum_j |u_j|$, where $v$ is from part"
                " (a). Find $u$.",
                (4,),
            ),
        ],
    ),
    Calculation(
        "choosing_lambda",
        "Overfitting and cross-validation",
        "Four models differ only in the size of their penalty. Cross-validation splits 150"
        " examples into three folds of 50. It trains on two folds, and counts the mistakes on the"
        " third. The table shows these counts, and each model's training error in percent."
        "\n\n| model | 1 | 2 | 3 | 4 |"
        "\n|---|---|---|---|---|"
        "\n| training error (%) | <<training:cells>> |"
        "\n| mistakes on fold 1 | <<mistakes[0]:cells>> |"
        "\n| mistakes on fold 2 | <<mistakes[1]:cells>> |"
        "\n| mistakes on fold 3 | <<mistakes[2]:cells>> |",
        _folds,
        [
            Part(
                "fold_errors",
                "Find each model's cross-validation error, which is the fraction of the 150"
                " examples on which it made a mistake.",
                (4,),
            ),
            Part(
                "fold_overfitted",
                "A model overfits if some other model has a higher training error but a lower true"
                " error. Use the cross-validation error as the true error. For each model, give 1"
                " if it overfits, and 0 if not.",
                (4,),
                precision="whole",
            ),
        ],
    ),
    Calculation(
        "one_hot_fields",
        "One-hot encoding",
        "An example has three fields: the day, the browser and the city. They have <<sizes[0]>>,"
        " <<sizes[1]>> and <<sizes[2]>> possible values. One-hot encoding gives each value of each"
        " field its own feature. The features are numbered from 1, field after field in this"
        " order. The intercept is not a feature.",
        _fields,
        [
            Part(
                "field_indices",
                "In each field, the values are numbered from 1. One example has day <<places[0]>>,"
                " browser <<places[1]>> and city <<places[2]>>. Find the indices of its features"
                " that are not 0.",
                (3,),
                precision="whole",
            ),
            Part("field_dimension", "How many features are there?", precision="whole"),
            Part(
                "field_crosses",
                "A crossed feature is the product of two features from different fields. How many"
                " crossed features are there?",
                precision="whole",
            ),
        ],
    ),
    Calculation(
        "sparse_step",
        "A sparse update",
        r"A model without an intercept has the weights $(\theta_1, \dots, \theta_6) = <<theta>>$."
        r" It predicts a click with the probability $p = \sigma(\theta^\top x)$, where"
        r" $\sigma(z) = \frac{1}{1 + e^{-z}}$. A line in LibSVM format gives the label $y$, and"
        " then *index*:*value* for each feature that is not 0. One example has the line"
        r" “$<<y>> \quad <<indices[0]>>{:}1 \quad <<indices[1]>>{:}1$”.",
        _sparse_example,
        [
            Part("sparse_probability", "Find $p$ for this example.", precision="rounded"),
            Part(
                "sparse_new_weights",
                r"The loss is $-y \log p - (1 - y) \log(1 - p) + \frac{\lambda}{2} \|\theta\|^2$,"
                r" with $\lambda = <<lam>>$. One step of gradient descent with the learning rate"
                r" $\eta = <<eta>>$ updates only the weights of the two listed features. Find"
                " their new values, in the order of the line.",
                (2,),
                precision="rounded",
            ),
        ],
    ),
    Derivation(
        "down_sampling",
        "Recalibration after down-sampling",
        "Negative down-sampling keeps every click, and keeps each example without a click with the"
        " probability $r$. For some features $x$, a click has the probability $q$ in the whole"
        " log, and the probability $p$ in the sample.",
        _sampling,
        [
            Step("sampled_probability", "q r", "Find $p$."),
            Step(
                "recalibrated_probability",
                "p r",
                "A model that was trained on the sample predicts $p$. Find $q$.",
            ),
            Step(
                "intercept_shift",
                "r",
                r"The model is $p = \sigma(z)$, where $\sigma(z) = \frac{1}{1 + e^{-z}}$. There is"
                r" a number $b$ such that $q = \sigma(z + b)$ for every $z$. Find $b$.",
            ),
        ],
    ),
    Calculation(
        "click_log",
        "Splitting and sampling a click log",
        "A log has <<n>> rows, in the order of time. It is split in the ratio 8:1:1. The oldest"
        " rows are the training set, the next are the validation set, and the newest are the test"
        " set. The training set has <<clicks>> clicks. Down-sampling keeps all of these, and the"
        " fraction $r = <<r>>$ of the other training rows.",
        _click_log,
        [
            Part(
                "log_validation_rows",
                "The rows are numbered from 1. Find the first and the last row of the validation"
                " set.",
                (2,),
                precision="whole",
            ),
            Part(
                "log_sample_size",
                "How many rows does the training set have after down-sampling?",
                precision="whole",
            ),
            Part(
                "log_true_probability",
                "A model that was trained on the sample gives a test row the click probability"
                " <<p>>. Correct this for the down-sampling, and find the true click probability.",
            ),
        ],
    ),
    Derivation(
        "pair_identity",
        "The identity of the factorization machine",
        "A factorization machine gives feature $i$ a weight $w_i$ and a latent vector $v_i$. Its"
        r" score is $s = w_0 + \sum_i w_i x_i + \sum_{i < j} (v_i^\top v_j)\,x_i x_j$. The last"
        " sum has one term for each pair of features, so it is slow to compute directly.",
        _pairs,
        [
            Step(
                "pair_sum",
                "S Q",
                r"Start with any numbers $a_i$. Let $S = \sum_i a_i$ and $Q = \sum_i a_i^2$. Find"
                r" $\sum_{i < j} a_i a_j$.",
            ),
            Step(
                "interaction_sum",
                "u R",
                r"Let $u = \sum_i x_i v_i$ and $R = \sum_i x_i^2 \|v_i\|^2$. Find"
                r" $\sum_{i < j} (v_i^\top v_j)\,x_i x_j$.",
            ),
            Step(
                "latent_gradient",
                "x_i v_i u",
                "With $u$ as in part (b), find the gradient of $s$ with respect to $v_i$.",
                derivative_in="v_i",
            ),
        ],
    ),
    Calculation(
        "machine_score",
        "A factorization machine by hand",
        "A factorization machine gives feature $i$ a weight $w_i$ and a latent vector $v_i$. Its"
        r" score is $s = w_0 + \sum_i w_i x_i + \sum_{i < j} (v_i^\top v_j)\,x_i x_j$. Here"
        " $w_0 = <<w_0>>$ and $(w_1, w_2, w_3) = <<w>>$. The latent vectors are $v_1 = <<V[0]>>$,"
        " $v_2 = <<V[1]>>$ and $v_3 = <<V[2]>>$. The example is $(x_1, x_2, x_3) = <<x>>$.",
        _machine,
        [
            Part(
                "machine_pairs",
                r"Find the term $(v_i^\top v_j)\,x_i x_j$ for each of the pairs $(1, 2)$, $(1, 3)$"
                " and $(2, 3)$.",
                (3,),
                precision="whole",
            ),
            Part("machine_total", "Find the score $s$.", precision="whole"),
            Part(
                "machine_gradient",
                "Find the gradient of $s$ with respect to $v_1$.",
                (2,),
                precision="whole",
            ),
        ],
    ),
]
