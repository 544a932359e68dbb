"""hw10's figures. They draw the numbers that they are given."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.student.style import (
    BLUE,
    COLOURS,
    DIVERGING,
    GREY,
    MARKERS,
    RED,
    Array,
    grid_around,
    line_style,
    panels,
)

METRICS = ("AUC", "log loss")


def maps(X: Array, y: Array, models: dict[str, Callable[[Array], Array]]) -> None:
    """Each model's probability over the plane, under the data."""
    across, up, grid = grid_around(X, size=50, margin=0.2)
    every = panels(len(models), "x₁", "x₂")
    for axes, (title, model) in zip(every, models.items(), strict=True):
        heights = np.reshape(model(grid), across.shape)
        colours = axes.pcolormesh(
            across, up, heights, cmap=DIVERGING, vmin=0, vmax=1, shading="gouraud"
        )
        if np.allclose(heights, 0.5, atol=0.01):
            axes.text(0.5, 0.5, "0.5 everywhere", horizontalalignment="center")
        for label, colour in enumerate((BLUE, RED)):
            look: dict[str, Any] = {"color": colour, "marker": MARKERS[label], "edgecolors": "k"}
            axes.scatter(X[y == label, 0], X[y == label, 1], **look, s=110, label=f"y = {label}")
        axes.set(title=title, xticks=[0, 1], yticks=[0, 1], aspect="equal")
    figure = every[0].figure
    figure.colorbar(colours, ax=every, label="P(y = 1)", shrink=0.8)
    figure.legend(*every[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)


def timings(sizes: Array, seconds: dict[str, list[float]]) -> None:
    [axes] = panels(1, "features, d", "seconds")
    for index, (title, times) in enumerate(seconds.items()):
        axes.loglog(sizes, times, **line_style(index), marker=MARKERS[index], label=title)
    axes.set_xticks(sizes, [str(size) for size in sizes])
    axes.tick_params(axis="x", which="minor", bottom=False, labelbottom=False)
    axes.legend()


def progress(losses: dict[str, list[float]]) -> None:
    """Each model's held-out log loss, epoch by epoch."""
    [axes] = panels(1, "epoch", "held-out log loss")
    for index, (title, curve) in enumerate(losses.items()):
        axes.plot(np.arange(1, len(curve) + 1), curve, **line_style(index), label=title)
    axes.set_ylim(bottom=0)
    axes.locator_params(axis="x", integer=True)
    axes.legend()


def table(scores: dict[str, Array], resampled: dict[str, Array]) -> None:
    """Prints and draws each model's (AUC, log loss), and how they differ from the first model's.

    `resampled` has a row of those two for each resample, and gives the 95% intervals.
    """
    first, *others = scores
    print(f"\n{'test set':24}{METRICS[0]:30}{METRICS[1]}")
    for name in scores:
        _print_row(name, scores[name], resampled[name], ".3f")
    print(f"\nminus {first}")
    for name in others:
        _print_row(name, scores[name] - scores[first], resampled[name] - resampled[first], "+.4f")

    every = panels(2, "", "model", share_y=True)
    for column, (axes, better) in enumerate(zip(every, ("right", "left"), strict=True)):
        axes.axvline(0, color=GREY, linestyle=":")
        for index, name in enumerate(others):
            ends = np.percentile((resampled[name] - resampled[first])[:, column], [2.5, 97.5])
            axes.hlines(index, *ends, color=COLOURS[index])
            difference = scores[name][column] - scores[first][column]
            axes.plot(difference, index, color=COLOURS[index], marker=MARKERS[index])
        axes.set_yticks(range(len(others)), others)
        axes.set(xlabel=f"{METRICS[column]} − {first}'s", ylim=(len(others) - 0.5, -0.5))
        axes.set_title(f"better to the {better}")
        axes.locator_params(axis="x", nbins=5)
    every[1].tick_params(labelleft=False)


def _print_row(name: str, values: Array, resampled: Array, form: str) -> None:
    lows, highs = np.percentile(resampled, [2.5, 97.5], axis=0)
    cells = [
        f"{value:{form}} ({low:{form}}, {high:{form}})"
        for value, low, high in zip(values, lows, highs, strict=True)
    ]
    print(f"{name:24}{cells[0]:30}{cells[1]}")


def by_day(days: list[str], scores: dict[str, Array]) -> None:
    """Each model has a row (AUC, log loss) for each day. Draws how they differ from the first's."""
    first, *others = scores
    for column, axes in enumerate(panels(2, "test day", "")):
        axes.axhline(0, color=GREY, linestyle=":")
        for index, name in enumerate(others):
            differences = (scores[name] - scores[first])[:, column]
            axes.plot(days, differences, **line_style(index), marker=MARKERS[index], label=name)
        axes.set_ylabel(f"{METRICS[column]} − {first}'s")
    axes.figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=3)
