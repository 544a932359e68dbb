"""What a command costs, with every process that it starts."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import msgspec
import psutil

from autograder.result import Result

# By student: the exercises that pass every test.
Verdicts = dict[str, frozenset[str]]
Command = Sequence[str | Path]


class Cost(NamedTuple):
    wall: float
    cpu: float
    # Of the first process alone, where it was measured.
    peak_mib: float = 0
    others_mib: float = 0


def cpu_of_children() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def run_all(commands: list[tuple[Command, Path]], jobs: int, env: Mapping[str, str]) -> Cost:
    """Each command in its folder, `jobs` at a time. pytest exits with 1 when a test fails."""
    variables = os.environ | {"OPENBLAS_NUM_THREADS": "1", **env}

    def run(command: Command, folder: Path) -> None:
        done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
        if done.returncode > ("pytest" in command):
            sys.exit(f"{command} failed:\n{done.stderr[-2000:]}")

    cpu, wall = cpu_of_children(), time.perf_counter()
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(run, *zip(*commands, strict=True)))
    return Cost(time.perf_counter() - wall, cpu_of_children() - cpu)


def linlab_grade(
    checkout: Path,
    name: str,
    submissions: Path,
    out: Path,
    *options: str,
    others: Sequence[psutil.Process] = (),
    module: str = "autograder",
) -> Cost:
    """Run the `linlab grade` of a checkout. The memory of `others` is measured meanwhile."""
    command: Command = [sys.executable, "-m", module, "grade", name, submissions]
    command = [*command, "--out", out, *options]
    cpu, wall, peak, others_peak = cpu_of_children(), time.perf_counter(), 0, 0
    with psutil.Popen(command, cwd=checkout, stdout=subprocess.DEVNULL) as grader:
        while grader.poll() is None:
            peak = max(peak, grader.memory_info().rss)
            others_peak = max(others_peak, sum(other.memory_info().rss for other in others))
            time.sleep(0.05)
    if grader.returncode:
        sys.exit(f"linlab grade exited with {grader.returncode}")
    wall, cpu = time.perf_counter() - wall, cpu_of_children() - cpu
    return Cost(wall, cpu, peak / 2**20, others_peak / 2**20)


def linlab_marks(out: Path) -> dict[str, str]:
    """Map each student's exercise to its status and score."""
    return {
        f"{result.student}, {exercise.name}": f"{exercise.status} {exercise.score:g}"
        for result in _results(out)
        for exercise in result.exercises
    }


def _results(out: Path) -> list[Result]:
    paths = out.glob("students/*/result.json")
    return [msgspec.json.decode(path.read_bytes(), type=Result) for path in paths]


def linlab_verdicts(out: Path) -> Verdicts:
    """Without follow-through credit, which no other grader gives."""
    return {
        result.student: frozenset(
            each.name
            for each in result.exercises
            if each.status == "passed" and not each.follow_through
        )
        for result in _results(out)
    }
