"""The part that times `linlab check` in a bundle, beside the first release's in its own bundle."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from autograder.course.catalogue import load_catalogue
from autograder.course.layout import Assignment
from autograder.course.stubs import make_solution, replace_function
from tools.benchmark.bench import BASELINE, COURSE, Bench, Rows
from tools.benchmark.measure import cpu_of_children

NAMES = [f"hw{number}" for number in range(1, 11)]
_VERDICT = ("✓", "✗")


class Timing(NamedTuple):
    # This is the time until the last verdict is printed. The search for a suspect line follows it.
    verdicts: float
    wall: float
    cpu: float


def check(bench: Bench) -> Rows:
    bundles = [
        _release(checkout, bench.new_folder()) for checkout in (bench.baseline, COURSE.folder)
    ]
    yield [
        "seconds to the verdicts", f"{BASELINE}, first run", "now", f"{BASELINE}, all right", "now",
        f"{BASELINE}, one mistake", "now", "ratio of the later runs",
    ]  # fmt: skip
    sums, later = [0.0] * 6, list[list[Timing]]()
    for assignment in COURSE.assignments(NAMES):
        right = make_solution(assignment)
        pairs = [_medians(bundles, assignment, right, 1)]
        for source in (right, _with_a_mistake(assignment)):
            pairs.append(_medians(bundles, assignment, source, bench.sizes.runs))
        later += pairs[1:]
        seconds = [timing.verdicts for pair in pairs for timing in pair]
        sums = [total + own for total, own in zip(sums, seconds, strict=True)]
        yield _row(assignment.name, seconds)
    yield _row("all ten", sums)
    wall = sum(new.wall for _, new in later) / sum(old.wall for old, _ in later)
    cpu = sum(new.cpu for _, new in later) / sum(old.cpu for old, _ in later)
    yield (
        f"A later run is the median of {bench.sizes.runs}. To the command's end, after"
        f" any search for a suspect line, the ratios are {wall:.2f} (wall) and {cpu:.2f} (CPU)."
    )


def _row(label: str, seconds: list[float]) -> list[str]:
    ratio = sum(seconds[3::2]) / sum(seconds[2::2])
    return [label, *(f"{figure:.2f}" for figure in (*seconds, ratio))]


def _release(checkout: Path, bundle: Path) -> Path:
    command = [sys.executable, "-m", "autograder", "release", *NAMES, "--out", str(bundle)]
    subprocess.run(command, cwd=checkout, check=True, stdout=subprocess.DEVNULL)
    return bundle


def _with_a_mistake(assignment: Assignment) -> str:
    entry = next(entry for entry in load_catalogue(assignment) if entry.is_probed)
    return replace_function(make_solution(assignment), entry.exercise, entry.source())


def _medians(bundles: list[Path], assignment: Assignment, source: str, runs: int) -> list[Timing]:
    """Check one source in each bundle, in turns."""
    for bundle in bundles:
        (bundle / "assignments" / assignment.name / assignment.filename).write_text(source, "utf-8")
    rounds = [[_timed(bundle, assignment.name) for bundle in bundles] for _ in range(runs)]
    return [
        Timing(*map(statistics.median, zip(*timings, strict=True)))
        for timings in zip(*rounds, strict=True)
    ]


def _timed(bundle: Path, name: str) -> Timing:
    env = os.environ | {"XDG_CACHE_HOME": str(bundle), "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}
    command = [sys.executable, "-m", "autograder", "check", name]
    cpu, began, verdicts = cpu_of_children(), time.perf_counter(), 0.0
    with subprocess.Popen(
        command, cwd=bundle, env=env, stdout=subprocess.PIPE, encoding="utf-8"
    ) as process:
        for line in process.stdout or ():
            if line.startswith(_VERDICT):
                verdicts = time.perf_counter() - began
    if process.returncode > 1 or not verdicts:
        sys.exit(f"linlab check {name} gave no verdicts in {bundle}")
    return Timing(verdicts, time.perf_counter() - began, cpu_of_children() - cpu)
