"""The questions of ps3. Students get this file, so it must not compute or show any answer."""

from typing import Any

import numpy as np

from autograder.course.problems.draws import Draw
from autograder.course.problems.questions import Calculation, Derivation, Part, Step


def _scored_examples(draw: Draw) -> dict[str, Any]:
    scores = np.array(draw.sample(range(5, 100, 5), 10)) / 100
    low, high = np.sort(scores)[[draw.integer(1, 3), draw.integer(5, 6)]]
    return {"scores": scores, "y": draw.integer(0, 1, 10), "low": low, "high": high}


def _mailbox(draw: Draw) -> dict[str, Any]:
    return {
        "n": draw.choice([160, 200, 250]),
        "spam": draw.integer(40, 70),
        "blocked": draw.integer(40, 70),
        "both": draw.integer(15, 38),
    }


def _metrics(draw: Draw) -> dict[str, Any]:
    P, R = draw.real(0.1, 0.95, 2)
    counts = {"TP": draw.integer(3, 40), "E": draw.integer(3, 40)}
    return {"S": P + R, "Q": P * R, "P": P, "F_1": P * draw.real(0.2, 1)} | counts


def _rates(draw: Draw) -> dict[str, Any]:
    rho, R_pos, R_neg, q = draw.real(0.05, 0.95, 4)
    a, b = draw.real(0.5, 9, 2)
    rates = {"R_pos": R_pos, "R_neg": R_neg, "TPR": R_pos, "FPR": draw.real(0.05, 0.95)}
    return {"rho": rho, "q": q, "a": a, "b": b} | rates


def _screening(draw: Draw) -> dict[str, Any]:
    return {
        "n": draw.choice([1000, 2000, 3000, 4000, 5000]),
        "ill": draw.integer(1, 8),
        "found": 5 * draw.integer(12, 19),
        "alarms": draw.integer(2, 20),
    }


def _eight_examples(draw: Draw) -> dict[str, Any]:
    positives = draw.integer(3, 5)
    y = draw.sample([1] * positives + [0] * (8 - positives), 8)
    return {"scores": np.array(draw.sample(range(11, 98), 8)) / 100, "y": y}


def _tied_groups(draw: Draw) -> dict[str, Any]:
    scores = sorted(draw.sample(range(1, 10), 4), reverse=True)
    positives = [draw.integer(2, 7), draw.integer(1, 6), draw.integer(1, 4), draw.integer(0, 3)]
    negatives = [draw.integer(0, 3), draw.integer(1, 4), draw.integer(1, 6), draw.integer(2, 7)]
    return {"scores": np.array(scores) / 10, "positives": positives, "negatives": negatives}


def _ranking(draw: Draw) -> dict[str, Any]:
    n_pos, n_neg = draw.sample(range(8, 20), 2)
    S = sum(draw.sample(range(1, n_pos + n_neg + 1), n_pos))
    a, b, c = draw.sample(range(1, 5), 3)
    return _rates(draw) | {"n_pos": n_pos, "n_neg": n_neg, "S": S, "a": a, "b": b, "c": c}


def _two_models(draw: Draw) -> dict[str, Any]:
    return {
        "positives": draw.choice([40, 50]),
        "negatives": draw.choice([100, 200]),
        "TP": [draw.integer(18, 28), draw.integer(30, 39)],
        "FP": [draw.integer(2, 14), draw.integer(20, 45)],
        "cost": draw.integer(2, 9),
    }


PROBLEMS = [
    Calculation(
        "thresholds",
        "From scores to predictions",
        "A classifier predicts 1 if an example's score is greater than the threshold $h$, and 0"
        " otherwise. Precision is the fraction of the examples predicted 1 that have the label 1."
        " Recall is the fraction of the examples with the label 1 that are predicted 1."
        "\n\n| score | <<scores:cells>> |"
        "\n|---|---|---|---|---|---|---|---|---|---|---|"
        "\n| label | <<y:cells>> |",
        _scored_examples,
        [
            Part(
                "threshold_counts",
                "Find the confusion matrix for $h = <<high>>$, which counts the examples of each"
                " kind. Its rows are the labels 1 and 0, and its columns are the predictions 1 and"
                " 0, in this order.",
                (2, 2),
                precision="whole",
            ),
            Part(
                "threshold_high_metrics",
                "Find the precision and the recall for this threshold, in this order.",
                (2,),
            ),
            Part(
                "threshold_low_metrics",
                "Find the precision and the recall for the lower threshold $h = <<low>>$.",
                (2,),
            ),
        ],
    ),
    Calculation(
        "spam_filter",
        "A spam filter",
        "A mailbox gets <<n>> messages, and <<spam>> of them are spam. A filter blocks <<blocked>>"
        " messages, and <<both>> of those are spam. Spam has the label 1, and a blocked message"
        " has the prediction 1. Precision is the fraction of the examples predicted 1 that have"
        " the label 1. Recall is the fraction of the examples with the label 1 that are predicted"
        " 1.",
        _mailbox,
        [
            Part(
                "spam_counts",
                "Find the confusion matrix, which counts the messages of each kind. Its rows are"
                " the labels 1 and 0, and its columns are the predictions 1 and 0, in this order.",
                (2, 2),
                precision="whole",
            ),
            Part(
                "spam_accuracy",
                "Find the accuracy, which is the fraction of the predictions that are right.",
            ),
            Part("spam_metrics", "Find the precision and the recall, in this order.", (2,)),
            Part("spam_f1", "Find $F_1$, which is the harmonic mean of precision and recall."),
        ],
    ),
    Derivation(
        "f1_forms",
        "The forms of the F1 score",
        r"A classifier has $\mathrm{TP}$ true positives, $\mathrm{FP}$ false positives and"
        r" $\mathrm{FN}$ false negatives. Its precision $P$ is the fraction of its positive"
        " predictions that are right. Its recall $R$ is the fraction of the positive examples"
        " that it finds. $F_1$ is defined by"
        r" $\frac{1}{F_1} = \frac{1}{2} (\frac{1}{P} + \frac{1}{R})$.",
        _metrics,
        [
            Step(
                "f1_from_rates",
                "S Q",
                "Let $S = P + R$ and $Q = PR$. Find $F_1$.",
                without=("sqrt",),
            ),
            Step(
                "f1_from_counts",
                "TP E",
                r"Let $E = \mathrm{FP} + \mathrm{FN}$ be the number of errors. Find $F_1$.",
            ),
            Step("recall_from_f1", "F_1 P", "A report gives only $F_1$ and $P$. Find $R$."),
        ],
    ),
    Derivation(
        "class_recalls",
        "Metrics from the recall of each class",
        r"A fraction $\rho$ of the examples is positive, and the rest is negative. A classifier is"
        r" right on a fraction $R_{\mathrm{pos}}$ of the positive examples, and on a fraction"
        r" $R_{\mathrm{neg}}$ of the negative examples. These are the recalls of the two classes.",
        _rates,
        [
            Step(
                "false_alarm_rate",
                "rho R_pos R_neg",
                "Find the false positive rate, which is the fraction of the negative examples that"
                " are predicted positive. You may not need every symbol.",
            ),
            Step(
                "accuracy_from_recalls",
                "rho R_pos R_neg",
                "Find the accuracy, which is the fraction of all predictions that are right.",
            ),
            Step(
                "precision_from_recalls",
                "rho R_pos R_neg",
                "Find the precision, which is the fraction of the positive predictions that are"
                " right.",
            ),
        ],
    ),
    Calculation(
        "rare_disease",
        "A test for a rare disease",
        r"A test is given to <<n>> people, and $<<ill>>\%$ of them are ill. The result is positive"
        r" for $<<found>>\%$ of the ill people, and for $<<alarms>>\%$ of the healthy people.",
        _screening,
        [
            Part(
                "screening_positives",
                "How many ill people have a positive result, and how many healthy people have one?",
                (2,),
                precision="whole",
            ),
            Part(
                "screening_precision",
                "Find the precision, which is the fraction of the people with a positive result"
                " who are ill.",
            ),
            Part(
                "screening_accuracies",
                "Accuracy is the fraction of the results that are right. Find the accuracy of this"
                " test, and then that of a test whose result is always negative.",
                (2,),
            ),
        ],
    ),
    Derivation(
        "random_classifier",
        "A classifier that guesses",
        r"A fraction $\rho$ of the examples is positive. A classifier ignores the features, and"
        " predicts positive at random with the probability $q$. There are so many examples that"
        " each count equals its expected value.",
        _rates,
        [
            Step(
                "guess_accuracy",
                "rho q",
                "Find the accuracy, which is the fraction of the predictions that are right.",
            ),
            Step(
                "guess_f1",
                "rho q",
                "Precision is the fraction of the positive predictions that are right, and recall"
                " is the fraction of the positive examples that are found. Find $F_1$, which is"
                " their harmonic mean.",
            ),
        ],
    ),
    Calculation(
        "eight_scores",
        "A ROC curve",
        "A classifier predicts positive when an example's score is above a threshold. The label 1"
        r" is positive. The true positive rate $\mathrm{TPR}$ is the fraction of the positive"
        r" examples that are predicted positive. The false positive rate $\mathrm{FPR}$ is the"
        " fraction of the negative examples that are predicted positive. The ROC curve joins the"
        r" points $(\mathrm{FPR}, \mathrm{TPR})$ of all thresholds with straight lines, from"
        " $(0, 0)$ to $(1, 1)$. The AUC is the area under it."
        "\n\n| score | <<scores:cells>> |"
        "\n|---|---|---|---|---|---|---|---|---|"
        "\n| label | <<y:cells>> |",
        _eight_examples,
        [
            Part(
                "roc_heights",
                "Lower the threshold, so that first one example is predicted positive, then two,"
                r" and so on up to eight. Find the $\mathrm{TPR}$ at each of these eight points.",
                (8,),
            ),
            Part("roc_positions", r"Find the $\mathrm{FPR}$ at the same eight points.", (8,)),
            Part("roc_area", "Find the AUC."),
        ],
    ),
    Calculation(
        "tied_scores",
        "AUC with ties",
        "A classifier gives only four different scores. The table counts the examples that have"
        " each score. An example is predicted positive when its score is above a threshold. The"
        r" true positive rate $\mathrm{TPR}$ is the fraction of the positive examples that are"
        r" predicted positive. The false positive rate $\mathrm{FPR}$ is the fraction of the"
        " negative examples that are predicted positive. The ROC curve joins the points"
        r" $(\mathrm{FPR}, \mathrm{TPR})$ of all thresholds with straight lines, from $(0, 0)$ to"
        " $(1, 1)$. The AUC is the area under it."
        "\n\n| score | <<scores:cells>> |"
        "\n|---|---|---|---|---|"
        "\n| positive examples | <<positives:cells>> |"
        "\n| negative examples | <<negatives:cells>> |",
        _tied_groups,
        [
            Part(
                "tied_points",
                "The curve has three more corners between $(0, 0)$ and $(1, 1)$. Give their"
                r" $\mathrm{FPR}$ in the first row and their $\mathrm{TPR}$ in the second, from"
                " the highest threshold to the lowest.",
                (2, 3),
            ),
            Part(
                "tied_pairs",
                "Take every pair of one positive and one negative example. In how many pairs does"
                " the positive example have the higher score? In how many are the two scores"
                " equal?",
                (2,),
                precision="whole",
            ),
            Part("tied_area", "Find the AUC."),
        ],
    ),
    Derivation(
        "area_formulas",
        "Formulas for the AUC",
        r"There are $n_{\mathrm{pos}}$ positive and $n_{\mathrm{neg}}$ negative examples. An"
        " example is predicted positive when its score is above a threshold. The true positive"
        r" rate $\mathrm{TPR}$ is the fraction of the positive examples that are predicted"
        r" positive. The false positive rate $\mathrm{FPR}$ is the fraction of the negative"
        " examples that are predicted positive. The ROC curve joins the points"
        r" $(\mathrm{FPR}, \mathrm{TPR})$ of all thresholds with straight lines, from $(0, 0)$ to"
        " $(1, 1)$. The AUC is the area under it.",
        _ranking,
        [
            Step(
                "one_point_area",
                "TPR FPR",
                "A classifier has only two different scores, so its curve has one corner"
                r" $(\mathrm{FPR}, \mathrm{TPR})$ between the two ends. Find its AUC.",
                without=("trapezoid", "trapz"),
            ),
            Step(
                "segment_area",
                "a b c n_pos n_neg",
                "Now one group of examples has the same score. The numbers of its positive and"
                " negative examples are $a$ and $b$, and $c$ positive examples have higher scores."
                " This group makes one segment of the curve. Find the area under this segment.",
                without=("trapezoid", "trapz"),
            ),
            Step(
                "rank_sum_area",
                "S n_pos n_neg",
                "Now all scores are different. Give the lowest score the rank 1, the next the rank"
                " 2, and so on. The ranks of the positive examples add up to $S$. Find the AUC.",
            ),
        ],
    ),
    Derivation(
        "error_costs",
        "The costs of errors",
        "A false positive costs $a > 0$, a false negative costs $b > 0$, and a right prediction"
        r" costs nothing. A fraction $\rho$ of the examples is positive. The true positive rate"
        r" $\mathrm{TPR}$ is the fraction of the positive examples that are predicted positive."
        r" The false positive rate $\mathrm{FPR}$ is the fraction of the negative examples that"
        " are predicted positive.",
        _rates,
        [
            Step(
                "cost_threshold",
                "a b",
                "One example is positive with the probability $p$. The prediction *positive* has"
                " the lower expected cost exactly when $p > h$. Find $h$.",
            ),
            Step("mean_cost", "a b rho TPR FPR", "Find a classifier's mean cost for one example."),
            Step(
                "equal_cost_slope",
                "a b rho",
                r"Draw $\mathrm{FPR}$ on the horizontal axis and $\mathrm{TPR}$ on the vertical"
                " axis. The classifiers with the same mean cost lie on a straight line. Find its"
                " slope.",
            ),
        ],
    ),
    Calculation(
        "model_choice",
        "Choosing between two models",
        "Two models are tested on <<positives>> positive and <<negatives>> negative examples. The"
        " table counts the examples that each model predicts positive. A false positive costs 1,"
        " and a right prediction costs nothing."
        "\n\n| model | A | B |"
        "\n|---|---|---|"
        "\n| true positives | <<TP:cells>> |"
        "\n| false positives | <<FP:cells>> |",
        _two_models,
        [
            Part(
                "choice_recalls",
                "The recall of a class is the fraction of its examples that are predicted"
                " correctly. Give one row for each model, with the recall of the positive class"
                " and then that of the negative class.",
                (2, 2),
            ),
            Part(
                "choice_costs",
                "A false negative costs <<cost>>. Find the total cost of model A, and that of"
                " model B.",
                (2,),
                precision="whole",
            ),
            Part(
                "choice_break_even",
                "For what cost of a false negative would the two models have the same total cost?",
            ),
        ],
    ),
]
