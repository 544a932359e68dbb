"""hw3's figures. They draw the numbers that they are given."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.student.style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    RED,
    SKY,
    Array,
    grid_around,
    line_style,
    new_figure,
    panels,
    point_style,
)

Landscape = tuple[Callable[[Array], float], Callable[[Array], Array]]


def agreement(fitted: Array, y: Array) -> None:
    """The targets against their predictions."""
    [axes] = panels(1, "predicted progression", "true progression")
    axes.scatter(fitted, y, **point_style(0), alpha=0.7)
    axes.axline((150, 150), slope=1, color=RED, linestyle="--", label="a perfect prediction")
    axes.legend(loc="upper left")


def projection(columns: Array, y: Array, fitted: Array) -> None:
    """Two columns, the target and its projection, turned so that the columns span the floor."""
    along, up = columns[:, 0], np.cross(columns[:, 0], columns[:, 1])
    up = up * np.sign(np.inner(up, y))
    side = np.cross(up, along)
    side = side * np.sign(np.inner(side, columns[:, 1]))
    turn = np.array([each / np.linalg.norm(each) for each in (along, side, up)])
    ones, feature, top, foot = np.inner(np.vstack([columns.T, y, fitted]), turn)
    origin = np.zeros(3)

    axes: Any = new_figure(7, 4.6).add_subplot(projection="3d", computed_zorder=False)
    first, second, _ = grid_around(np.array([origin, ones, feature, foot])[:, :2], 2, margin=0.25)
    axes.plot_surface(first, second, 0 * first, color=SKY, alpha=0.3, shade=False)
    vectors = {"ones": (ones, GREY), "BMI": (feature, GREY), "y": (top, BLUE), "ŷ": (foot, GREEN)}
    for name, (tip, colour) in vectors.items():
        axes.plot(*np.transpose([origin, tip]), "o-", color=colour, linewidth=2, markevery=[1])
        beside = tip + np.array([0, 0.12, -0.06])
        place = 0.72 * tip + np.array([0, 0, 0.1]) if name == "BMI" else beside
        axes.text(*place, name, fontsize=12)
    axes.plot(*np.transpose([foot, top]), "--", color=RED, linewidth=2, label="residual, y − ŷ")
    rise, back = (0.17 * each / np.linalg.norm(each) for each in (top - foot, -foot))
    axes.plot(*np.transpose([foot + rise, foot + rise + back, foot + back]), color=RED, lw=1)
    axes.plot([], [], [], "s", color=SKY, alpha=0.5, markersize=10, label="column space")

    axes.set(xlabel="parallel to ones", ylabel="orthogonal to ones", zlabel="normal to the plane")
    axes.set(zlim=(0, 1.15 * top[2]), aspect="equal")
    axes.view_init(elev=24, azim=-28)
    axes.locator_params(nbins=4)
    axes.grid(False)
    axes.figure.legend(loc="outside upper center", ncols=2, frameon=False)


def valleys(landscapes: dict[str, Landscape], marks: Array) -> None:
    """Each objective's contours, and the negative gradient at each mark where it is not 0."""
    across, up, points = grid_around(np.array([[-1.0, -0.7], [1.0, 1.0]]), size=31, margin=0)
    for axes, title in zip(panels(len(landscapes), "θ₁", "θ₂"), landscapes, strict=True):
        objective, gradient = landscapes[title]
        heights = np.reshape([objective(point) for point in points], across.shape)
        levels = heights.min() + np.ptp(heights) * np.linspace(0.08, 1, 10) ** 2
        axes.contour(across, up, heights, levels, colors="0.65", linewidths=0.7)
        axes.plot(*marks.T, "o", color=BLUE, label="minima at λ = 0")
        axes.plot(0, 0, "+", color="black", markersize=10, label="origin")
        for mark in marks:
            slope = np.asarray(gradient(mark))
            if (length := np.linalg.norm(slope)) > 1:
                arrow = {"arrowstyle": "-|>", "color": RED, "linewidth": 1.8}
                axes.annotate("", mark - 0.27 * slope / length, mark, arrowprops=arrow)
        axes.set(title=title, aspect="equal")
    axes.plot([], [], ">-", color=RED, label="negative gradient")
    axes.figure.legend(
        *axes.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False
    )


def shrinkage(weights: dict[float, Array], names: list[str]) -> None:
    """Every weight against λ, and the length of them all."""
    left, right = panels(2, "λ (log scale)", "weight")
    lams, table = list(weights), np.array(list(weights.values()))
    for index, name in enumerate(names):
        left.semilogx(lams, table[:, index], **line_style(index), label=name)
    left.axhline(0, color="black", linewidth=0.6)
    left.figure.legend(loc="outside left center", frameon=False)
    left.set_title("Each weight")
    right.semilogx(lams, np.linalg.norm(table, axis=1), color=BLUE)
    right.set(ylabel="‖θ‖", title="Their length")


def errors(lams: Array, curves: dict[str, list[float]]) -> None:
    [axes] = panels(1, "λ (log scale)", "mean squared error")
    for index, (name, curve) in enumerate(curves.items()):
        axes.semilogx(lams, curve, **line_style(index), label=name)
    axes.set_ylim(bottom=0)
    axes.legend(loc="lower right")


def likelihoods(slopes: Array, curves: dict[str, list[float]], least_squares: float) -> None:
    """Log-likelihoods against the slope, each with a dot on its peak."""
    [axes] = panels(1, "slope on BMI, standardized", "log-likelihood")
    for index, (name, curve) in enumerate(curves.items()):
        peak = [int(np.argmax(curve))]
        axes.plot(slopes, curve, **line_style(index), marker="o", markevery=peak, label=name)
    axes.axvline(least_squares, color=GREY, linestyle=":", label="least squares")
    axes.figure.legend(loc="outside upper center", ncols=2, frameon=False)


def noise(x: Array, y: Array, line: Array, sigma: float, density: Callable[[Array], Array]) -> None:
    """The line with the noise's density standing on it, and the residuals under that density."""
    left, right = panels(2, "flipper length (mm)", "body mass (g)")
    order = np.argsort(x)
    along, middle = x[order], line[order]
    left.scatter(x, y, color="0.6", s=7)
    left.plot(along, middle, color=BLUE, label="line")
    left.fill_between(
        along, middle - 1.96 * sigma, middle + 1.96 * sigma, color=SKY, alpha=0.2, label="± 1.96σ"
    )
    offsets = np.linspace(-3.2 * sigma, 3.2 * sigma, 101)
    bell = density(offsets)
    for place in np.linspace(along[0], along[-1], 9)[1::3]:
        heights = np.interp(place, along, middle) + offsets
        left.fill_betweenx(heights, place, place + 7 * bell / bell.max(), color=ORANGE, alpha=0.3)
        left.plot(place + 7 * bell / bell.max(), heights, color=RED, linestyle="--")
    left.plot([], [], color=RED, linestyle="--", label="p(y | x)")
    left.legend(loc="upper left")
    right.hist(y - line, bins=22, density=True, color=SKY, label="residuals")
    right.plot(offsets, bell, color=RED, linestyle="--", label="fitted Gaussian")
    right.set(xlabel="residual (g)", ylabel="density", ylim=(0, 1.45 * bell.max()))
    right.legend(loc="upper right")
