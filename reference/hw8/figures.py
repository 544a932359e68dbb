"""hw8's figures. They draw the numbers that they are given."""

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


def maps(
    points: Array,
    y: Array,
    weights: dict[str, Array],
    probability: Callable[[Array, Array], Array],
) -> None:
    """For each w, a map of probability(points, w) and its boundary, under the training tumours."""
    across, up, grid = grid_around(points, size=160, margin=0)
    columns = 2 if len(weights) == 4 else 3
    every = panels(len(weights), "radius (rank)", "texture (rank)", columns=columns)
    for axes, (title, w) in zip(every, weights.items(), strict=True):
        p = np.reshape(probability(grid, w), across.shape)
        colours = axes.pcolormesh(across, up, p, cmap=DIVERGING, vmin=0, vmax=1)
        axes.contour(across, up, p, [0.5], colors="black", linewidths=1)
        for label, name, colour in ((-1, "benign, −1", BLUE), (1, "malignant, +1", RED)):
            look: dict[str, Any] = {"color": colour, "marker": MARKERS[label > 0], "s": 30}
            look.update(edgecolors="black", linewidths=0.4)
            axes.scatter(*points[y == label].T, **look, label=name, clip_on=False, zorder=3)
        axes.set(title=title, xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    figure = every[0].figure
    figure.colorbar(colours, ax=every, label="P(malignant)", shrink=0.6)
    figure.legend(*every[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)


def coefficients(weights: dict[str, Array], names: list[str], shown: list[int]) -> None:
    """Prints a table with a column for each w: the chosen coefficients, then the range of all."""
    print(f"{'':10}" + "".join(f"{title:>13}" for title in weights))
    for j in shown:
        cells = [f"{w[j]:13,.2f}" if j < len(w) else " " * 13 for w in weights.values()]
        print(f"{names[j]:10}" + "".join(cells))
    for name, extreme in (("lowest", np.min), ("highest", np.max)):
        print(f"{name:10}" + "".join(f"{extreme(w):13,.2f}" for w in weights.values()))


def scalings(scales: Array, objectives: dict[str, list[float]]) -> None:
    """Each objective along a ray of weights, with its peak marked if it has one."""
    [axes] = panels(1, "scale c, in w = c·(1, −1.5)", "objective")
    for index, (title, heights) in enumerate(objectives.items()):
        axes.semilogx(scales, heights, **line_style(index), label=title)
        if max(heights) > heights[-1]:
            peak = scales[np.argmax(heights)], max(heights)
            axes.plot(*peak, color=COLOURS[index], marker=MARKERS[index], markersize=8)
    axes.set(ylim=(-4, 0.2))
    axes.legend(loc="lower left")


def gradient_norms(steps: Array, norms: dict[str, list[float]], tol: float) -> None:
    [axes] = panels(1, "steps allowed", "length of the gradient")
    for index, (title, lengths) in enumerate(norms.items()):
        axes.semilogy(steps, lengths, **line_style(index), label=title)
    axes.axhline(tol, color=GREY, linestyle=":", label="tol")
    axes.legend()


def shrinkage(before: Array, after: dict[str, Array]) -> None:
    [axes] = panels(1, "weight before", "weight after")
    axes.plot(before, before, color=GREY, linestyle=":", label="no penalty")
    for index, (title, w) in enumerate(after.items()):
        axes.plot(before, w, **line_style(index), label=title)
    axes.legend()


def paths(lams: Array, by_penalty: dict[str, Array], names: list[str]) -> None:
    """For each penalty, every coefficient against λ."""
    every = panels(len(by_penalty), "λ", "coefficient", share_y=True)
    for axes, (title, path) in zip(every, by_penalty.items(), strict=True):
        axes.axhline(0, color="black", linewidth=0.5)
        for index, (name, w) in enumerate(zip(names, np.transpose(path), strict=True)):
            look = line_style(index)
            axes.semilogx(lams, w, **look, marker=MARKERS[index], ms=4, markevery=2, label=name)
        axes.set_title(title)
    every[-1].legend(loc="center left", bbox_to_anchor=(1, 0.5))


def confidence(probabilities: dict[str, Array], wrong: dict[str, Array]) -> None:
    """For each model, a histogram of its probabilities, split by whether it was right."""
    every = panels(len(probabilities), "P(malignant)", "held-out tumours", share_y=True)
    for axes, (title, p) in zip(every, probabilities.items(), strict=True):
        axes.hist(
            [p[wrong[title]], p[~wrong[title]]],
            bins=10,
            range=(0, 1),
            stacked=True,
            color=[RED, BLUE],
            hatch=["///", ""],
            edgecolor="white",
            label=["wrong", "right"],
        )
        axes.set_title(title)
    every[0].legend()


def complexity(degrees: Array, training: Array, true: Array, overfit: Array) -> None:
    [axes] = panels(1, "degree", "share misclassified")
    axes.plot(degrees, training, **line_style(0), label="training error")
    axes.plot(degrees, true, **line_style(1), marker=".", label="true error, estimated")
    axes.scatter(
        degrees[overfit], true[overfit], color=RED, marker="x", label="overfitting", zorder=3
    )
    axes.set(xticks=[1, 5, 10, 15, 20], ylim=(-0.01, 0.32))
    axes.legend(loc="upper left")


def fold_shares(shares: dict[str, list[float]], overall: float) -> None:
    every = panels(len(shares), "fold", "share malignant", share_y=True)
    for axes, (title, each) in zip(every, shares.items(), strict=True):
        axes.bar(np.arange(1, len(each) + 1), each, color=BLUE)
        axes.axhline(overall, color="black", linestyle=":", label="all tumours")
        axes.set_title(title)
    every[-1].legend()


def choices(lams: Array, losses: Array, chosen: dict[str, list[float]]) -> None:
    """What each λ costs on held-out loans, and how often each method chose it."""
    left, right = panels(2, "λ", "held-out log loss")
    left.plot(losses, color=BLUE, marker="o")
    width = 0.8 / len(chosen)
    for index, (title, picks) in enumerate(chosen.items()):
        places = np.arange(len(lams)) - 0.4 + (index + 0.5) * width
        counts = [np.isclose(picks, lam).sum() for lam in lams]
        right.bar(places, counts, width, color=COLOURS[index], hatch="//" * index, label=title)
    right.set(ylabel="times chosen")
    right.margins(y=0.3)
    right.locator_params(axis="y", integer=True)
    right.legend(loc="upper left")
    for axes in (left, right):
        axes.set_xticks(range(len(lams)), [f"{lam:g}" for lam in lams])
