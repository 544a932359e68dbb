"""hw9's figures. They draw the numbers that they are given."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from autograder.student.style import (
    BLUE,
    COLOURS,
    GREY,
    MARKERS,
    RED,
    Array,
    line_style,
    new_figure,
    panels,
)


class Week(NamedTuple):
    """How a model did on a week that came after its training rows."""

    number: int
    late: float
    auc: float
    loss: float
    constant: float


def long_tail(sizes: dict[str, int], counts: Sequence[int]) -> None:
    """How many features each field has, and how many flights have each feature."""
    left, right = panels(2, "features", "field")
    left.bar_label(left.barh(list(sizes), list(sizes.values()), color=BLUE), padding=2)
    left.margins(x=0.15)
    right.loglog(np.arange(1, len(counts) + 1), sorted(counts, reverse=True), color=BLUE)
    right.set(xlabel="features, commonest first", ylabel="flights that have it")


def days(day: Array, y: Array, parts: dict[str, Array]) -> None:
    """Each day's share of late flights, drawn in the part that holds its first flight."""
    axes = new_figure(9, 3.4).add_subplot(xlabel="days since 1 June", ylabel="share late")
    firsts = np.unique(day, return_index=True)[1]
    for index, (title, part) in enumerate(parts.items()):
        dates = day[np.intersect1d(part, firsts)]
        shares = [y[day == date].mean() for date in dates]
        axes.plot(dates, shares, color=COLOURS[index], marker=MARKERS[index], label=title)
    axes.set(ylim=(0, 0.85))
    axes.legend(ncols=3, loc="upper right")


def _calibration(axes: Axes, curves: dict[str, tuple[Array, Array]]) -> None:
    axes.plot([0, 0.9], [0, 0.9], color=GREY, linewidth=0.8, label="perfect")
    for index, (title, (observed, predicted)) in enumerate(curves.items()):
        axes.plot(predicted, observed, **line_style(index), marker=MARKERS[index], label=title)
    axes.set(xlabel="predicted probability", ylabel="share that was late")
    axes.legend(loc="upper left")


def calibration(curves: dict[str, tuple[Array, Array]]) -> None:
    """Each curve is (observed shares, mean predictions), with a point for each group of rows."""
    _calibration(panels(1, "", "")[0], curves)


def by_hour(hours: Array, chances: dict[str, Array], scores: dict[str, Array]) -> None:
    left, right = panels(2, "scheduled hour", "P(late)")
    for index, title in enumerate(chances):
        left.plot(hours, chances[title], **line_style(index), label=title)
        right.plot(hours, scores[title], **line_style(index))
    right.set(ylabel="score (log odds)")
    for axes in (left, right):
        axes.set_xticks(hours[::3])
    left.legend()


def weight_sizes(counts: Array, weights: dict[str, Array]) -> None:
    """The mean size of a weight, for features grouped by how many rows have them."""
    [axes] = panels(1, "training rows that have the feature", "mean size of its weight")
    groups = np.floor(np.log(counts) / np.log(4))
    members = [groups == group for group in np.unique(groups)]
    middles = [counts[each].mean() for each in members]
    for index, (title, w) in enumerate(weights.items()):
        sizes = [np.abs(w[each]).mean() for each in members]
        axes.loglog(middles, sizes, **line_style(index), marker=MARKERS[index], label=title)
    axes.legend()


def learning_curves(passes: Array, runs: dict[str, Array], constant: float) -> None:
    """Each run has a row (training loss, validation loss) for each number of passes."""
    every = panels(len(runs), "passes over the training rows", "log loss", share_y=True)
    for axes, (title, losses) in zip(every, runs.items(), strict=True):
        for index, name in enumerate(("training", "validation")):
            curve = np.asarray(losses)[:, index]
            axes.semilogx(passes, curve, **line_style(index), marker=MARKERS[index], label=name)
        axes.axhline(constant, color=GREY, linestyle=":", label="a constant, on validation")
        axes.set_title(title)
        axes.set_xticks(passes, [f"{each:g}" for each in passes])
        axes.minorticks_off()
    every[0].legend(loc="lower left")


def report_card(weeks: list[Week], auc_mark: float, loss_mark: float) -> None:
    """Prints each week's figures, and draws them against the pass marks."""
    print("week   late     AUC   log loss   a constant's     gain")
    for week in weeks:
        figures = f"{week.auc:8.3f}{week.loss:11.3f}{week.constant:15.3f}"
        print(f"{week.number:4}{week.late:7.0%}{figures}{week.constant - week.loss:+9.3f}")
    numbers, late, auc, loss, constant = np.transpose(weeks)
    print(f"mean{late.mean():7.0%}{auc.mean():8.3f}{loss.mean():11.3f}", end="")
    print(f"{constant.mean():15.3f}{np.mean(constant - loss):+9.3f}")

    left, right = panels(2, "week", "AUC")
    left.plot(numbers, auc, "o", color=BLUE, label="your model")
    left.axhline(auc_mark, color=RED, linestyle="--", label="pass mark: stay above")
    left.set(ylim=(min(0.5, auc.min()), 0.85))
    left.legend(loc="lower right")
    order = np.argsort(late)
    right.plot(late[order], constant[order], ":s", color=GREY, label="a constant")
    right.vlines(late, loss, constant, color=BLUE, linewidth=0.8)
    right.plot(late, loss, "o", color=BLUE, label="your model")
    right.axhline(loss_mark, color=RED, linestyle="--", label="pass mark: stay below")
    right.set(xlabel="the week's share of late flights", ylabel="log loss")
    right.legend()


def final_test(fpr: Array, tpr: Array, curve: tuple[Array, Array]) -> None:
    """The ROC curve and the calibration curve."""
    left, right = panels(2, "false positive rate", "true positive rate")
    left.plot([0, 1], [0, 1], color=GREY, linestyle=":", label="a constant")
    left.plot(fpr, tpr, color=BLUE, label="your model")
    left.set_title("ROC curve, test split")
    left.legend()
    _calibration(right, {"your model": curve})
    right.set_title("Calibration, test split")
