"""The parts that show how time and memory grow with the class, on this machine and on Dask."""

import shutil
import time
from pathlib import Path

import psutil

from autograder.cores import all_cores
from tools.benchmark.bench import COURSE, NO_SEARCH, Bench, Rows
from tools.benchmark.cohort import make_cohort
from tools.benchmark.measure import Cost, linlab_grade

HW6 = COURSE.assignment("hw6")


def scale(bench: Bench) -> Rows:
    yield [
        "hw6, students", "jobs", "wall, s", "wall each, ms", "coordinator, MiB",
        "again, unchanged, s", "`report.html` opens, s",
    ]  # fmt: skip
    sizes, cores, costs = bench.sizes, psutil.Process().cpu_affinity(), []
    for size, jobs in (
        (sizes.students, 1),
        (sizes.students, len(cores)),
        (sizes.large, len(cores)),
    ):
        # One job gets one core, as each of several does.
        psutil.Process().cpu_affinity(cores[:jobs])
        cost, out = bench.grade("hw6", make_cohort(HW6, size), NO_SEARCH)
        again = linlab_grade(COURSE.folder, "hw6", out.with_name("in"), out)
        opening = _seconds_to_open(out / "report.html")
        yield [f"{size:,}", str(jobs), *_figures(cost, size), f"{again.wall:.2f}", f"{opening:.2f}"]
        costs.append(cost)
    yield f"{len(cores)} jobs are {costs[0].wall / costs[1].wall:.2f} times as fast as one."
    yield _growth(bench, *costs[1:])


def cluster(bench: Bench) -> Rows:
    from distributed import LocalCluster

    yield [
        "hw6 on Dask, students", "wall, s", "wall each, ms", "coordinator, MiB",
        "scheduler and workers, MiB",
    ]  # fmt: skip
    options = {"threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    costs = []
    with LocalCluster(n_workers=all_cores(), **options) as local:  # type: ignore[no-untyped-call]
        # The scheduler runs in this process.
        others = [
            psutil.Process(),
            *(psutil.Process(nanny.pid) for nanny in local.workers.values()),
        ]
        flags = NO_SEARCH, "--scheduler", local.scheduler_address
        for size in (all_cores(), bench.sizes.students, bench.sizes.large):
            cost, _ = bench.grade("hw6", make_cohort(HW6, size), *flags, others=others)
            yield [f"{size:,}", *_figures(cost, size), f"{cost.others_mib:.0f}"]
            costs.append(cost)
    yield _growth(bench, *costs[1:])


def _figures(cost: Cost, size: int) -> list[str]:
    return [f"{cost.wall:.1f}", f"{cost.wall / size * 1000:.0f}", f"{cost.peak_mib:.0f}"]


def _growth(bench: Bench, small: Cost, large: Cost) -> str:
    return (
        f"{bench.sizes.large / bench.sizes.students:g} times the students take"
        f" {large.wall / small.wall:.2f} times the time, and {large.peak_mib / small.peak_mib:.2f}"
        " times the coordinator's memory. These runs leave out the search for suspect lines."
    )


def _seconds_to_open(page: Path) -> float:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        began = time.perf_counter()
        tab.goto(page.as_uri())
        tab.evaluate("new Promise(drawn => requestAnimationFrame(() => setTimeout(drawn)))")
        return time.perf_counter() - began
