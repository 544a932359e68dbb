"""hw7's figures. They draw the numbers that they are given."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from autograder.student.style import (
    BLUE,
    COLOURS,
    GREY,
    MARKERS,
    ORANGE,
    PALE,
    Array,
    Points,
    grid_around,
    line_style,
    new_figure,
    panels,
    point_style,
)


def images(columns: Array, label: str) -> None:
    """Each class's column of 64 numbers as an 8 × 8 image, all on one scale."""
    figure, size = new_figure(9, 3.7), np.abs(columns).max()
    signed = np.min(columns) < 0
    colours, lowest = ("RdBu_r", -size) if signed else ("Greys", 0)
    for digit, column in enumerate(np.transpose(columns)):
        axes = figure.add_subplot(2, 5, digit + 1, title=f"class {digit}")
        image = axes.imshow(column.reshape(8, 8), cmap=colours, vmin=lowest, vmax=size)
        axes.set_axis_off()
    figure.colorbar(image, ax=figure.axes, label=label)


def bars(classes: list[str], distributions: dict[str, Array]) -> None:
    """A panel for each distribution over the classes."""
    row = panels(len(distributions), "species", "probability")
    for axes, (title, p) in zip(row, distributions.items(), strict=True):
        axes.bar_label(axes.bar(classes, p, color=COLOURS[: len(classes)]), fmt="%.2f")
        axes.set(title=f"softmax({title})", ylim=(0, 1.1))


def curves(x: Array, values: dict[str, Array], xlabel: str, ylabel: str) -> None:
    """Curves on one pair of axes. A curve with few points has them marked."""
    [axes] = panels(1, xlabel, ylabel)
    for index, name in enumerate(values):
        marker = MARKERS[index] if len(x) < 15 else ""
        axes.plot(x, values[name], **line_style(index), marker=marker, label=name)
    axes.set_ylim(bottom=0)
    axes.legend()


def underflow(factors: Array, stable: Array, naive: Array) -> None:
    """A log-probability computed in two ways, shaded where the second is infinite."""
    [axes] = panels(1, "factor on the scores", "log-probability")
    axes.plot(factors, stable, color=BLUE, label="log_softmax")
    axes.plot(factors, naive, "^", color=ORANGE, markevery=3, label="log of softmax")
    if len(lost := factors[np.isinf(naive)]):
        axes.axvspan(lost[0], lost[-1], color=GREY, alpha=0.15, label="log of softmax is −∞")
    axes.legend(loc="lower left")


def _scatter(axes: Axes, data: Points) -> None:
    for label, name in enumerate(data.classes):
        axes.scatter(*data.X[data.y == label].T, **point_style(label), label=name).set_sizes([26])
    across, up = (f"{feature} (standardized)" for feature in data.features)
    axes.set(xlabel=across, ylabel=up)


def lines(data: Points, W: Array) -> None:
    """The line on which each column of W scores 0, with an arrow to the side that it claims."""
    axes = new_figure(7.5, 4.6).add_subplot(aspect="equal")
    _scatter(axes, data)
    for label, (intercept, *weights) in enumerate(np.transpose(W)):
        length = np.linalg.norm(weights)
        normal = np.array(weights) / length
        nearest, along = -intercept / length * normal, np.array([-normal[1], normal[0]])
        name = f"{data.classes[label]} or not"
        axes.axline(tuple(nearest), tuple(nearest + along), **line_style(label), label=name)
        for tail in (nearest - 2 * along, nearest + 2 * along):
            arrow = {"arrowstyle": "->", "color": COLOURS[label], "linewidth": 2}
            axes.annotate("", tail + 0.45 * normal, tail, arrowprops=arrow)
    axes.set(xlim=(-3, 3.2), ylim=(-2.8, 2.8), title="Arrows point to each class's side")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def totals(data: Points, total: Callable[[Array], Array]) -> None:
    """A sum of probabilities over the plane, white where it is 1."""
    axes = new_figure(7, 4.6).add_subplot()
    across, up, points = grid_around(data.X, size=80)
    sums = np.reshape(total(points), across.shape)
    shading = axes.pcolormesh(across, up, sums, cmap=PALE, vmin=0, vmax=2, shading="gouraud")
    contours = axes.contour(across, up, sums, [0.5, 1.5], colors="black", linestyles=["--", "-"])
    axes.clabel(contours)
    _scatter(axes, data)
    axes.figure.colorbar(shading, label="sum of the three probabilities")
    axes.legend(loc="lower left")


def regions(models: dict[str, tuple[Points, Callable[[Array], Array]]]) -> None:
    """Each classifier's answer over the plane, beneath its training set."""
    row = panels(len(models), "", "", columns=3)
    across, up, points = grid_around(np.vstack([data.X for data, _ in models.values()]), size=150)
    for axes, (title, (data, classify)) in zip(row, models.items(), strict=True):
        answers = np.reshape(classify(points), across.shape)
        for label in np.unique(answers).astype(int):
            inside = np.where(answers == label, 1.0, 0.0)
            axes.contourf(across, up, inside, [0.5, 1.5], colors=[COLOURS[label]], alpha=0.18)
            axes.contour(across, up, inside, [0.5], colors=GREY, linewidths=0.7)
        _scatter(axes, data)
        axes.set_title(title)
    row[0].legend(loc="lower left", fontsize=8)
