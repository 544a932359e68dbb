"""hw1's figures. They draw the numbers that they are given."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.student.style import (
    BLUE,
    GREY,
    RED,
    SEQUENTIAL,
    Array,
    grid_around,
    line_style,
    new_figure,
    panels,
    point_style,
)


def spreads(columns: list[str], tables: dict[str, Array]) -> None:
    """A box plot of every column, for each table."""
    for axes, (title, X) in zip(
        panels(len(tables), "feature", "value"), tables.items(), strict=True
    ):
        axes.boxplot(
            np.asarray(X), tick_labels=columns, showfliers=False, medianprops={"color": BLUE}
        )
        axes.tick_params(axis="x", rotation=45)
        axes.set_title(title)


def fits(x: Array, y: Array, predictions: dict[str, Array], xlabel: str, ylabel: str) -> None:
    """The data with a curve through each model's predictions for it."""
    order = np.argsort(x)
    for axes, title in zip(panels(len(predictions), xlabel, ylabel), predictions, strict=True):
        axes.scatter(x, y, **point_style(0), alpha=0.6)
        axes.plot(x[order], np.asarray(predictions[title])[order], color=RED, linewidth=2.5)
        axes.set_title(title)


def plane(X: Array, y: Array, model: Callable[[Array], Array], labels: list[str]) -> None:
    """Data with two features, and a model's surface over them."""
    axes: Any = new_figure(6.5, 4.8).add_subplot(projection="3d")
    across, up, points = grid_around(X, size=10, margin=0)
    axes.scatter(*X.T, y, color=BLUE, s=6, alpha=0.6)
    axes.plot_wireframe(across, up, np.reshape(model(points), across.shape), color=RED)
    axes.set(xlabel=labels[0], ylabel=labels[1], zlabel=labels[2])
    axes.view_init(elev=15, azim=-70)
    axes.set_box_aspect(None, zoom=0.92)


def losses(errors: Array, curve: Array, patients: Array) -> None:
    """The loss against the error, and how the total loss builds up from the worst example down."""
    left, right = panels(2, "error, y − ŷ", "loss")
    left.plot(errors, curve, **line_style(0))
    shares = np.cumsum(np.sort(patients)[::-1]) / np.sum(patients)
    right.plot(np.linspace(0, 100, len(shares) + 1), np.append(0, 100 * shares), color=BLUE)
    right.plot([0, 100], [0, 100], color=GREY, linestyle=":", label="if all errors were equal")
    right.set(xlabel="patients, largest errors first (%)", ylabel="their share of the loss (%)")
    right.legend()


def landscapes(objectives: dict[str, Callable[[Array], float]], corners: Array) -> None:
    """Each function of (θ₀, θ₁) as a surface and as contours, between two opposite corners."""
    figure = new_figure(9, 3.7 * len(objectives))
    across, up, points = grid_around(corners, size=41, margin=0)
    for row, (title, objective) in enumerate(objectives.items()):
        heights = np.reshape([objective(point) for point in points], across.shape)
        surface: Any = figure.add_subplot(len(objectives), 2, 2 * row + 1, projection="3d")
        surface.plot_surface(across, up, heights, cmap=SEQUENTIAL)
        surface.set(xlabel="θ₀", ylabel="θ₁", zlabel="J", title=title)
        flat = figure.add_subplot(len(objectives), 2, 2 * row + 2)
        levels = np.linspace(heights.min() ** 0.5, heights.max() ** 0.5, 12)[1:] ** 2
        figure.colorbar(flat.contour(across, up, heights, levels, cmap=SEQUENTIAL), label="J")
        flat.set(xlabel="θ₀", ylabel="θ₁", title="contours of J", aspect="equal")


def slopes(
    objective: Callable[[Array], float], gradient: Callable[[Array], Array], corners: Array
) -> None:
    """Contours of a function of (θ₀, θ₁), with arrows along its gradient."""
    [axes] = panels(1, "θ₀", "θ₁")
    across, up, points = grid_around(corners, size=41, margin=0)
    heights = np.reshape([objective(point) for point in points], across.shape)
    axes.contour(across, up, heights, 10, colors=GREY, linewidths=0.7)
    tails = grid_around(corners, size=7, margin=-0.12)[2]
    axes.quiver(
        *tails.T, *np.transpose([gradient(tail) for tail in tails]), color=BLUE, angles="xy"
    )
    axes.set(aspect="equal", title="Contours of J, and its gradient")


def step_errors(steps: Array, errors: Array) -> None:
    [axes] = panels(1, "step, eps", "largest error in the gradient")
    axes.loglog(steps, errors, marker="o", color=BLUE)
