"""hw6's figures. They draw the numbers that they are given."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from autograder.student.style import (
    BLUE,
    COLOURS,
    GREY,
    MARKERS,
    PALE,
    RED,
    Array,
    Points,
    grid_around,
    line_style,
    panels,
    point_style,
)


def curves(
    x: Array, lines: dict[str, Array], xlabel: str, ylabel: str, xscale: str = "linear"
) -> None:
    """Curves on one pair of axes. A curve with few points has them marked."""
    [axes] = panels(1, xlabel, ylabel)
    for index, (name, values) in enumerate(lines.items()):
        marker = MARKERS[index] if len(x) < 15 else ""
        axes.plot(x, values, **line_style(index), marker=marker, label=name)
    axes.set_xscale(xscale)
    axes.legend()


def side_by_side(x: Array, lines: dict[str, Array], xlabel: str, ylabel: str) -> None:
    """A panel for each curve, on its own scale."""
    for axes, title in zip(panels(len(lines), xlabel, ylabel), lines, strict=True):
        axes.plot(x, lines[title], color=BLUE)
        axes.set(title=title, ylim=(0, None))


def shares(outcomes: list[str], distributions: dict[str, Array], xlabel: str) -> None:
    """Two distributions over the same outcomes."""
    [axes] = panels(1, xlabel, "share of the class")
    places = np.arange(len(outcomes))
    for index, (name, p) in enumerate(distributions.items()):
        shifted = places + 0.4 * index - 0.2
        drawn = axes.bar(shifted, p, 0.4, color=COLOURS[index], hatch="//" * index, label=name)
        axes.bar_label(drawn, fmt="%.3f", size=9)
    axes.set_xticks(places, outcomes)
    axes.legend(loc="upper center")


def observed_and_fitted(observed: Array, grid: Array, fitted: Array) -> None:
    """Rows of (radius, share that is malignant), and a model's curve."""
    [axes] = panels(1, "radius", "share that is malignant")
    axes.plot(grid, fitted, color=RED, label="σ of a linear score")
    axes.plot(*observed.T, "o", color=BLUE, label="a tenth of the tumours")
    axes.legend(loc="lower right")


def _scatter(axes: Axes, data: Points, areas: Array | None = None) -> None:
    for label, name in enumerate(data.classes):
        rows = data.y == label
        style = point_style(label)
        style["color"] = (BLUE, RED)[label]
        if areas is not None:
            style["s"] = areas[rows]
        axes.scatter(*data.X[rows].T, **style, label=name)
    across, up = (f"{feature} (standardized)" for feature in data.features)
    axes.set(xlabel=across, ylabel=up)


def _boundary(axes: Axes, theta: Array) -> None:
    intercept, across, up = theta
    nearest = -intercept * np.array([across, up]) / (across**2 + up**2)
    axes.axline(tuple(nearest), (nearest[0] - up / 1e3, nearest[1] + across / 1e3), color="black")


def probability_maps(data: Points, models: dict[str, Callable[[Array], Array]]) -> None:
    """Each model's probability of class 1, with its contours at 0.1, 0.5 and 0.9."""
    across, up, points = grid_around(data.X, size=80)
    row = panels(len(models), "", "")
    for axes, (title, model) in zip(row, models.items(), strict=True):
        p = np.reshape(model(points), across.shape)
        shading = axes.pcolormesh(across, up, p, cmap=PALE, vmin=0, vmax=1, shading="gouraud")
        _scatter(axes, data)
        axes.contour(across, up, p, [0.1, 0.5, 0.9], colors="black", linestyles=["--", "-", "--"])
        axes.set_title(title)
    row[-1].legend(loc="upper right")
    row[-1].figure.colorbar(shading, ax=row, label=f"p({data.classes[1]})")


def pulls(data: Points, lengths: Array, theta: Array) -> None:
    """The examples, with areas that grow with their lengths, and the boundary of θ."""
    [axes] = panels(1, "", "")
    _scatter(axes, data, 5 + 70 * lengths)
    _boundary(axes, theta)
    axes.set_title("Larger points have larger gradients")
    axes.legend(loc="upper right")


def learning(steps: list[int], losses: dict[str, list[float]], lowest: float) -> None:
    """The loss after each number of steps."""
    [axes] = panels(1, "steps", "loss, J")
    for index, (name, values) in enumerate(losses.items()):
        axes.plot(steps, values, **line_style(index), marker=MARKERS[index], label=name)
    axes.axhline(lowest, color=GREY, linestyle=":", label="the library's loss")
    axes.set_xscale("symlog", linthresh=1, linscale=0.3)
    axes.set_xticks(steps, [str(each) for each in steps])
    axes.set(xlim=(-0.2, 1.2 * steps[-1]), ylim=(0, 1.35 * np.max(list(losses.values()))))
    axes.legend(ncols=2, loc="upper center")


def boundaries(fits: dict[str, tuple[Points, Array]]) -> None:
    """Each data set, with the line on which its θ scores 0."""
    for axes, (title, (data, theta)) in zip(panels(len(fits), "", ""), fits.items(), strict=True):
        _scatter(axes, data)
        _boundary(axes, theta)
        axes.set_title(title)
        axes.legend()
