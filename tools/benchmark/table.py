"""The part that times `linlab table` beside the first release's, on a simulated Criteo log."""

import re
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from tools.benchmark.bench import BASELINE, COURSE, Bench, Rows
from tools.benchmark.measure import Cost, cpu_of_children

_FIGURE = re.compile(r"[-+−]?\d[\d,.]*")
_COUNTS = 13
# These are the sizes of the 26 hashed fields. They give 200,000 rows about 205,000 features.
_CATEGORIES = np.geomspace(4, 300_000, 26).astype(int)
_FACTORS = 4


def write_log(path: Path, rows: int) -> Path:
    """Write a log whose categories follow Zipf's law, and whose clicks follow a small FM."""
    rng = np.random.default_rng(0)
    counts = np.exp(rng.normal(1.5, 1.5, (_COUNTS, rows))).astype(int)
    categories = [(size ** rng.random(rows) ** 1.5).astype(int) for size in _CATEGORIES]
    scores, factors = np.full(rows, -1.4), np.zeros((rows, _FACTORS))
    for column in (*np.log2(counts + 1).astype(int), *categories):
        _, category = np.unique(column, return_inverse=True)
        scores += rng.normal(0, 0.2, category.max() + 1)[category]
        own = rng.normal(0, 0.08, (category.max() + 1, _FACTORS))[category]
        scores += (own * factors).sum(axis=1)
        factors += own
    clicks = rng.logistic(size=rows) < scores - scores.mean() - 1.4
    cells = np.column_stack([clicks, *counts, *categories])
    formats = ["%d"] * (1 + _COUNTS) + ["%08x"] * len(categories)
    np.savetxt(path, cells, formats, delimiter="\t")
    return path


def _timed(checkout: Path, log: Path, rows: int) -> tuple[Cost, str]:
    command = [sys.executable, "-m", "autograder", "table", str(log), "--rows", str(rows)]
    wall, cpu = time.perf_counter(), cpu_of_children()
    done = subprocess.run(command, cwd=checkout, stdout=subprocess.PIPE, text=True, check=True)
    return Cost(time.perf_counter() - wall, cpu_of_children() - cpu), done.stdout


def table(bench: Bench) -> Rows:
    rows = bench.sizes.rows
    yield [f"`table`, {rows:,} rows", "wall, s", "CPU, s", "wall ratio", "CPU ratio"]
    log = write_log(bench.new_folder().with_suffix(".tsv"), rows)
    ours, output = _timed(COURSE.folder, log, rows)
    old, old_output = _timed(bench.baseline, log, rows)
    for name, cost in {"now": ours, BASELINE: old}.items():
        figures = cost.wall, cost.cpu, cost.wall / ours.wall, cost.cpu / ours.cpu
        yield [name, *(f"{figure:.1f}" for figure in figures)]
    if _FIGURE.findall(output) == _FIGURE.findall(old_output):
        yield f"All {len(_FIGURE.findall(output))} printed numbers are the same."
    else:
        yield f"The printed numbers differ.\n\n{output}\n{old_output}"
