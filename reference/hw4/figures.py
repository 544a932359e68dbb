"""hw4's figures. They draw the numbers that they are given."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from autograder.student.style import (
    BLUE,
    DIVERGING,
    MARKERS,
    RED,
    SEQUENTIAL,
    Array,
    line_style,
    panels,
)

Model = Callable[[Array], Array]
Split = list[tuple[Array, Array]]  # The training set's X and y, and the validation set's.
LABELS = "flipper length, standardized", "bill depth, standardized"


def _birds(axes: Axes, birds: Split) -> None:
    (X, y), (X_valid, y_valid) = birds
    axes.scatter(X_valid, y_valid, color="0.7", marker="+", s=14, lw=0.8, label="validation")
    axes.scatter(X, y, color=BLUE, s=32, edgecolors="white", lw=0.4, label="training", zorder=3)
    axes.set(xlim=(-2.8, 2.8), ylim=(-3, 3))


def data(birds: Split) -> None:
    [axes] = panels(1, *LABELS)
    _birds(axes, birds)
    axes.legend(loc="lower left")


def fits(birds: Split, models: dict[str, Model], errors: Callable[[Model], list[float]]) -> None:
    """Each model's curve through the data, under its training and validation errors."""
    grid = np.linspace(-2.8, 2.8, 400)[:, None]
    for axes, (title, model) in zip(panels(len(models), *LABELS), models.items(), strict=True):
        _birds(axes, birds)
        axes.plot(grid, model(grid), color=RED, linewidth=2, label="model")
        train, valid = (f"{each:,.{2 if each < 100 else 0}f}" for each in errors(model))
        axes.set_title(f"{title}\nerror: training {train}, validation {valid}", fontsize=11)
    axes.figure.legend(
        *axes.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False
    )


def complexity(errors: dict[int, list[float]]) -> None:
    """The training and validation errors against the degree. The worst are off the top."""
    [axes] = panels(1, "degree", "mean squared error")
    for index, name in enumerate(["training", "validation"]):
        curve = [pair[index] for pair in errors.values()]
        axes.plot(list(errors), curve, **line_style(index), marker=MARKERS[index], label=name)
    axes.set_ylim(0, 2)
    axes.legend(loc="upper left")


def similarities(matrices: dict[str, Array], labels: Array, names: list[str]) -> None:
    """Kernel matrices whose examples are sorted by label."""
    middles = [np.flatnonzero(labels == label).mean() for label in range(len(names))]
    all_axes = panels(len(matrices), "penguin a", "penguin b")
    for axes, (title, K) in zip(all_axes, matrices.items(), strict=True):
        image = axes.imshow(K, vmin=0, vmax=1, cmap=SEQUENTIAL)
        axes.set_xticks(middles, names)
        axes.set_yticks(middles, names, rotation=90, va="center")
        axes.tick_params(labelsize=9, length=0)
        axes.set_title(title)
    axes.figure.colorbar(image, ax=all_axes, label="k(a, b)", shrink=0.8)


def misses(sides: Array, residuals: dict[str, Array]) -> None:
    """Each model's residuals over two measurements, on one scale."""
    reach = max(np.percentile(np.abs(each), 95) for each in residuals.values())
    all_axes = panels(len(residuals), "bill length (mm)", "bill depth (mm)")
    for axes, (title, residual) in zip(all_axes, residuals.items(), strict=True):
        signs = np.sign(residual.round(1))
        for sign, marker, name in [(1, "^", "too low"), (-1, "v", "too high"), (0, "o", "right")]:
            dots = axes.scatter(
                sides[signs == sign, 0],
                sides[signs == sign, 1],
                c=residual[signs == sign],
                cmap=DIVERGING,
                vmin=-reach,
                vmax=reach,
                marker=marker,
                edgecolors="0.4",
                linewidths=0.4,
            )
            if axes is all_axes[0]:
                axes.plot([], [], marker, color="0.4", markerfacecolor="white", label=name)
        axes.set_title(f"{title}\nlargest error {np.abs(residual).max():.1f} mm²", fontsize=11)
    axes.figure.colorbar(dots, ax=all_axes, label="true − predicted area (mm²)", extend="both")
    axes.figure.legend(loc="outside lower center", ncols=3, frameon=False)


def coefficients(residuals: Array, alpha: Array) -> None:
    [axes] = panels(1, "the patient's residual, y − ŷ", "their dual coefficient, α")
    axes.scatter(residuals, alpha, color=BLUE, s=12)
    axes.grid(color="0.9")
    axes.set_axisbelow(True)


def search(gammas: list[float], lams: list[float], scores: Array) -> None:
    """A score for each pair of γ and λ, with the highest in bold."""
    [axes] = panels(1, "λ", "γ")
    image = axes.imshow(scores, vmin=0, cmap=SEQUENTIAL, aspect="auto")
    for (row, column), score in np.ndenumerate(scores):
        colour = "black" if score > 0.5 * scores.max() else "white"
        weight = "bold" if score == scores.max() else "normal"
        axes.text(column, row, f"{score:.2f}", ha="center", va="center", c=colour, weight=weight)
    axes.set_xticks(range(len(lams)), [str(lam) for lam in lams])
    axes.set_yticks(range(len(gammas)), [str(gamma) for gamma in gammas])
    axes.figure.colorbar(image, label="validation R²", extend="min")
