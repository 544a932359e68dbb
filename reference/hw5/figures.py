"""hw5's figures. They draw the numbers that they are given."""

import numpy as np
from matplotlib.axes import Axes

from autograder.student.style import (
    BLUE,
    GREY,
    MARKERS,
    ORANGE,
    SKY,
    Array,
    line_style,
    new_figure,
    panels,
    point_style,
)


def overlap(y: Array, scores: Array, thresholds: list[float]) -> None:
    """A histogram of each class's scores, cut at each threshold."""
    axes = new_figure(7.5, 3.6).add_subplot(xlabel="score", ylabel="tumours")
    bins = np.linspace(0, 1, 21).tolist()
    axes.hist(scores[y == 0], bins, color=SKY, label="benign")
    axes.hist(scores[y == 1], bins, histtype="step", color=ORANGE, hatch="///", label="malignant")
    for threshold in thresholds:
        axes.axvline(threshold, color=GREY, linestyle="--")
    axes.secondary_xaxis("top").set_xticks(thresholds, [f"h = {h}" for h in thresholds])
    axes.legend(loc=(0.2, 0.75))


def confusions(counts: dict[str, tuple[int, int, int, int]]) -> None:
    """Each (tp, fp, fn, tn) as a matrix with the truth in its rows."""
    for axes, title in zip(panels(len(counts), "predicted", "truth"), counts, strict=True):
        axes.imshow(np.eye(2), cmap="Blues", vmax=4)
        places = {"TP": (0, 0), "FP": (0, 1), "FN": (1, 0), "TN": (1, 1)}
        for (name, place), count in zip(places.items(), counts[title], strict=True):
            axes.text(*place, f"{name}\n{count:.0f}", ha="center", va="center", size=15)
        axes.set_xticks([0, 1], ["1, malignant", "0, benign"])
        axes.set_yticks([0, 1], ["1", "0"])
        axes.set_title(title)


def by_prevalence(shares: list[float], curves: dict[str, list[float]]) -> None:
    """Metrics against the share of positives, which falls from left to right."""
    [axes] = panels(1, "tumours that are malignant (%, log scale)", "value at h = 0.5")
    percents = 100 * np.asarray(shares)
    for index, (name, values) in enumerate(curves.items()):
        axes.semilogx(percents, values, **line_style(index), marker=MARKERS[index], label=name)
    axes.set_xticks(percents, [f"{each:.0f}" for each in percents])
    axes.minorticks_off()
    axes.invert_xaxis()
    axes.set(ylim=(0, 1), title="Simulated clinics")
    axes.legend(loc="lower left")


def bars(table: dict[str, dict[str, float]]) -> None:
    """A panel of metrics for each classifier, with the last metric picked out."""
    for axes, title in zip(panels(len(table), "metric", "value"), table, strict=True):
        drawn = axes.bar(list(table[title]), list(table[title].values()), color=SKY)
        drawn[-1].set(facecolor=ORANGE, hatch="//")
        axes.bar_label(drawn, fmt="%.2f")
        axes.set(title=title, ylim=(0, 1.1))


def trade_offs(thresholds: Array, curves: dict[str, tuple[Array, Array]]) -> None:
    """Each (precisions, recalls) against the threshold."""
    for axes, title in zip(panels(len(curves), "threshold, h", "value"), curves, strict=True):
        for index, name in enumerate(["precision", "recall"]):
            axes.step(thresholds, curves[title][index], **line_style(index), label=name)
        axes.set(title=title, ylim=(-0.03, 1.03))
        axes.legend(loc="lower left")


def _roc_axes(width: float) -> Axes:
    axes = new_figure(width, 4.2).add_subplot(aspect="equal")
    axes.plot([0, 1], [0, 1], color=GREY, linestyle=":", linewidth=0.8)
    axes.set(xlabel="false positive rate", ylabel="true positive rate (recall)")
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def operating_points(scorers: dict[str, dict[float, tuple[float, float]]]) -> None:
    """Each scorer's (FPR, TPR) at each of its thresholds."""
    axes = _roc_axes(5)
    for index, (name, points) in enumerate(scorers.items()):
        axes.scatter(
            *np.array(list(points.values())).T, **point_style(index), label=name
        ).set_sizes([70])
        for threshold, point in points.items():
            axes.annotate(f"h = {threshold}", point, (6, -10), textcoords="offset points", size=9)
    axes.legend(loc="lower right", fontsize=9)


def staircase(curve: tuple[Array, Array], falling_scores: Array) -> None:
    """A small ROC curve, with the score that each step takes in."""
    axes = _roc_axes(5)
    fpr, tpr = np.asarray(curve, dtype=float)
    axes.fill_between(fpr, tpr, color=SKY, alpha=0.25)
    axes.plot(fpr, tpr, color=BLUE, marker="o", linewidth=2)
    for score, across, up in zip(falling_scores, fpr[1:], tpr[1:], strict=True):
        axes.annotate(f"{score}", (across, up), (5, 5), textcoords="offset points")
    axes.set(xticks=np.unique(fpr), yticks=np.unique(tpr), xlim=(-0.05, 1.15), ylim=(-0.05, 1.1))
    axes.set_title("The eight points, each with its score")
    axes.grid(color=GREY, alpha=0.4)


def rocs(curves: dict[str, tuple[Array, Array]]) -> None:
    """ROC curves on one pair of axes. A curve with few points has them marked."""
    axes = _roc_axes(7.5)
    for index, (name, (fpr, tpr)) in enumerate(curves.items()):
        marker = MARKERS[index] if len(fpr) < 10 else ""
        axes.plot(fpr, tpr, **line_style(index), marker=marker, linewidth=2, label=name)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
