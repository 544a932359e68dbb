"""Times `linlab table` in another checkout and in this one, on a simulated Criteo log.

Run it from the root of the checkout: python -m tools.benchmark.table OTHER_CHECKOUT [--rows N]
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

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


def time_table(python: Path, checkout: Path, log: Path, rows: int) -> tuple[float, float, str]:
    """Return the wall seconds, the CPU seconds and the output of one checkout's command."""

    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    command = [str(python), "-m", "autograder", "table", str(log), "--rows", str(rows)]
    wall_before, cpu_before = time.perf_counter(), cpu()
    done = subprocess.run(command, cwd=checkout, stdout=subprocess.PIPE, text=True, check=True)
    return time.perf_counter() - wall_before, cpu() - cpu_before, done.stdout


def compare_tables(other: Path, rows: int = 200_000) -> Iterator[list[str]]:
    """Yield a table with its headings first. `other` is a checkout with its own `.venv`."""
    yield [f"`table`, {rows:,} rows", "wall, s", "CPU, s", "wall ratio", "CPU ratio", "output"]
    with tempfile.TemporaryDirectory(prefix="linlab-bench-") as folder:
        log = write_log(Path(folder, "criteo.tsv"), rows)
        ours = time_table(Path(sys.executable), Path(__file__).parents[2], log, rows)
        theirs = time_table(other.absolute() / ".venv/bin/python", other, log, rows)
    for name, (wall, cpu, output) in {"this checkout": ours, "the other": theirs}.items():
        ratios = f"{wall / ours[0]:.2f}", f"{cpu / ours[1]:.2f}"
        yield [name, f"{wall:.1f}", f"{cpu:.1f}", *ratios, "same" if output == ours[2] else "differs"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    parser.add_argument("--rows", type=int, default=200_000)
    options = parser.parse_args()
    for row in compare_tables(options.other, options.rows):
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
