"""hw2's figures. They draw the numbers that they are given."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from autograder.student.style import (
    BLUE,
    GREY,
    MARKERS,
    ORANGE,
    RED,
    SKY,
    Array,
    grid_around,
    line_style,
    panels,
)

Function = Callable[[Array], float]
Ground = tuple[Array, Array, Array]
MAP = np.array([[-1.4, -0.7], [2.2, 2.3]])


def _survey(f: Function, corners: Array, size: int = 25) -> Ground:
    across, up, points = grid_around(corners, size=size, margin=0)
    return across, up, np.reshape([f(point) for point in points], across.shape)


def _contours(axes: Axes, ground: Ground) -> None:
    across, up, heights = ground
    levels = heights.min() + np.ptp(heights) * np.linspace(0.07, 1, 12) ** 2
    axes.contour(across, up, heights, levels, colors="0.7", linewidths=0.7, linestyles="-")
    axes.set(xlim=(across.min(), across.max()), ylim=(up.min(), up.max()), aspect="equal")
    axes.set(xlabel="θ₀", ylabel="θ₁")


def _star(axes: Axes, point: Array, label: str = "lowest J") -> None:
    axes.plot(*point, "*", color="black", markeredgecolor="white", ms=14, label=label, zorder=5)


def _trail(axes: Axes, path: Array, index: int) -> None:
    colour = line_style(index)["color"]
    axes.plot(*np.transpose(path), color=colour, marker=MARKERS[index], markersize=3, linewidth=1)


def learning(
    x: Array, y: Array, lines: dict[int, Array], objective: Function, path: Array, best: Array
) -> None:
    """The line after some numbers of steps, and those steps on the map of the objective."""
    left, right = panels(2, "(BMI − 22) / 5", "progression / 100")
    left.scatter(x, y, color="0.75", s=8)
    _contours(right, _survey(objective, MAP))
    _trail(right, path, 0)
    _star(right, best)
    ends = [x.argmin(), x.argmax()]
    for index, (step, line) in enumerate(lines.items()):
        left.plot(x[ends], line[ends], **line_style(index), linewidth=2, label=f"step {step}")
        right.annotate(str(step), path[step], xytext=(-4, 10), textcoords="offset points")
    left.set(title="The line after some steps", ylim=(-1.3, 5.8))
    left.legend(loc="upper left", ncols=2, fontsize="small")
    right.set_title("Its weights, on the contours of J")
    right.legend(loc="upper right")


def rates(objective: Function, runs: dict[str, Array], best: Array) -> None:
    """Each run's loss curve, and its path."""
    left, right = panels(2, "step", "J (log scale)")
    _contours(right, _survey(objective, np.array([[-2.0, -2.5], [4.0, 3.5]])))
    for index, (name, path) in enumerate(runs.items()):
        heights = [objective(theta) for theta in np.asarray(path)]
        left.semilogy(heights, **line_style(index), marker=MARKERS[index], ms=3, label=name)
        # A diverging run is drawn only until it has left the map.
        _trail(right, np.asarray(path)[np.less(heights, 25)], index)
    _star(right, best)
    left.axhline(objective(best), color=GREY, linestyle=":", linewidth=1, label="lowest J")
    left.set_title("Loss curves")
    left.legend()
    right.set_title("The same runs, on the contours of J")


def excess(above: Function, runs: dict[str, Array], xlabel: str, floor: float = 1e-7) -> None:
    """How far each run is above the lowest value, down to `floor`."""
    [axes] = panels(1, xlabel, "J − lowest J (log scale)")
    top = floor
    for index, (name, path) in enumerate(runs.items()):
        heights = np.maximum([above(theta) for theta in np.asarray(path)], floor / 10)
        axes.semilogy(heights, **line_style(index), label=name)
        top = max(top, heights.max())
    axes.set_ylim(floor, 3 * top)
    axes.figure.legend(loc="outside upper center", ncols=2, frameon=False)


def pulls(slopes: dict[str, list[float]]) -> None:
    """Each batch's slope in the intercept, for each way of making batches."""
    all_axes = panels(len(slopes), "batch", "∂J/∂θ₀ on that batch", share_y=True)
    for axes, (title, values) in zip(all_axes, slopes.items(), strict=True):
        axes.bar(np.arange(len(values)) + 1, values, color=BLUE)
        axes.axhline(0, color=GREY, linewidth=1)
        axes.set_title(title)


def paths(objective: Function, runs: dict[str, Array], best: Array) -> None:
    """Each run on its own copy of the objective's contours."""
    ground = _survey(objective, MAP)
    for index, (axes, title) in enumerate(zip(panels(len(runs), "θ₀", "θ₁"), runs, strict=True)):
        _contours(axes, ground)
        _trail(axes, runs[title], index)
        _star(axes, best)
        axes.set_title(title)
        axes.legend(loc="lower right")


def sets(bounds: dict[str, Function], trials: dict[str, list[tuple[Array, Array, bool]]]) -> None:
    """Each set, shaded where its function is at most 0, with segments and the verdict on each."""
    corners = np.array([[-0.75, -0.75], [2.75, 2.75]])
    for axes, title in zip(panels(len(bounds), "θ₀", "θ₁"), bounds, strict=True):
        across, up, heights = _survey(bounds[title], corners, size=29)
        axes.contourf(across, up, heights, [heights.min() - 1, 1e-9], colors=[SKY], alpha=0.3)
        for a, b, stays in trials[title]:
            colour, shape = (BLUE, "o-") if stays else (RED, "X--")
            axes.plot(*np.transpose([a, b]), shape, color=colour, markersize=4, linewidth=1.2)
        leave = sum(not stays for _, _, stays in trials[title])
        axes.set(title=f"{title}: {leave} of {len(trials[title])} leave the set", aspect="equal")
    axes.plot([], [], "o-", color=BLUE, label="stays inside")
    axes.plot([], [], "X--", color=RED, label="leaves the set")
    axes.figure.legend(loc="outside lower center", ncols=2, frameon=False)


def chords(functions: dict[str, Function], a: float, b: float) -> None:
    """Each function of one number, with its chord from a to b."""
    wide, between = np.linspace(-1.6, 1.6, 81), np.linspace(a, b, 97)
    for axes, (title, f) in zip(
        panels(len(functions), "u", "f(u)"), functions.items(), strict=True
    ):
        axes.plot(wide, [f(u) for u in wide[:, None]], color=BLUE, label="function")
        graph = np.array([f(u) for u in between[:, None]])
        chord = np.linspace(graph[0], graph[-1], len(between))
        axes.plot([a, b], chord[[0, -1]], "o--", color=GREY, label="chord")
        under, over = (chord >= graph).tolist(), (chord < graph).tolist()
        axes.fill_between(between, graph, chord, under, color=SKY, alpha=0.3, label="gap > 0")
        axes.fill_between(
            between, graph, chord, over, facecolor=ORANGE, hatch="//", alpha=0.6, label="gap < 0"
        )
        axes.set_title(title)
    axes.legend(loc="upper center", ncols=2, fontsize="small")


def restarts(searches: dict[str, tuple[Function, Array, Array]]) -> None:
    """For each landscape: its contours, the paths from every start, and the end that was kept."""
    for axes, title in zip(panels(len(searches), "θ₀", "θ₁"), searches, strict=True):
        f, runs, kept = searches[title]
        _contours(axes, _survey(f, np.array([[-2.0, -2.0], [2.0, 2.0]]), size=33))
        for path in runs:
            axes.plot(*path.T, color=BLUE, linewidth=1.2)
        axes.plot(*runs[:, 0].T, "o", color=BLUE, markerfacecolor="white", label="start")
        axes.plot(*runs[:, -1].T, "s", color=ORANGE, label="end")
        _star(axes, kept, "kept")
        axes.set_title(title)
    axes.figure.legend(
        *axes.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False
    )
