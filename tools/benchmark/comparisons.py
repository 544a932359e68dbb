"""The parts that put `linlab grade` beside other graders, and beside its own first release."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import fmean

from autograder.cores import all_cores
from autograder.grading.suite import load_suite
from tools.benchmark.bench import BASELINE, COURSE, NO_SEARCH, Bench, Rows
from tools.benchmark.cohort import Cohort, make_cohort
from tools.benchmark.measure import Cost, Verdicts, linlab_marks, linlab_verdicts
from tools.benchmark.own_code import own_seconds
from tools.benchmark.peers import floor, fresh_pytest, stock_nbgrader

SLOWEST = ("hw2", "hw4", "hw5", "hw8", "hw9", "hw10")
_MOST_LISTED = 20
_RUNS_WITH_FLOOR = 2

# A peer takes a suite, a class, a new folder and the number of jobs.
Peer = Callable[..., tuple[Cost, Verdicts]]


def peers(bench: Bench) -> Rows:
    nbgrader = {"nbgrader, trimmed": partial(stock_nbgrader, lean=True)}
    yield from _beside(bench, "hw6", bench.sizes.students, nbgrader, has_floor=True)
    for name in ("hw2", "hw5"):
        yield from _beside(bench, name, bench.sizes.course_students, nbgrader)


def more_peers(bench: Bench) -> Rows:
    others = {
        "nbgrader, as installed": partial(stock_nbgrader, lean=False),
        "pytest, trimmed": partial(fresh_pytest, lean=True),
        "pytest, as installed": partial(fresh_pytest, lean=False),
    }
    yield from _beside(bench, "hw6", bench.sizes.students, others)


def _beside(
    bench: Bench, name: str, size: int, others: Mapping[str, Peer], *, has_floor: bool = False
) -> Rows:
    assignment = COURSE.assignment(name)
    cohort, suite = make_cohort(assignment, size, for_peers=True), load_suite(assignment, "hidden")
    yield [
        f"{name}, {size} students", "wall, s", "CPU each, ms",
        "wall against linlab, no reuse", "no search", "as it is",
        "CPU of linlab against it, no reuse", "no search", "as it is", "verdicts that agree",
    ]  # fmt: skip
    full, out = bench.grade(name, cohort)
    expected = linlab_verdicts(out)
    sample = min(size, max(bench.sizes.peer_students, 2 * all_cores()))
    bare_runs, quick_runs, floor_runs, measured = [], [], [], {}

    def run_linlab() -> None:
        # The floor is short, and the machine's speed drifts, so it runs beside each of linlab's.
        for _ in range(_RUNS_WITH_FLOOR if has_floor else 1):
            bare_runs.append(bench.grade_without_reuse(name, cohort))
            if has_floor:
                floor_runs.append(floor(suite, cohort))
            quick_runs.append(bench.grade(name, cohort, NO_SEARCH))

    run_linlab()
    for label, peer in others.items():
        measured[label] = _for_whole_class(bench, partial(peer, suite), cohort, sample)
        run_linlab()
    if has_floor:
        costs, verdicts = zip(*floor_runs, strict=True)
        measured["the floor, on one core"] = _mean(list(costs)), verdicts[0]
    bare, quick = (_mean([cost for cost, _ in each]) for each in (bare_runs, quick_runs))

    def row(label: str, cost: Cost, verdicts: Verdicts) -> list[str]:
        total = len(verdicts) * len(suite.tests)
        same = total - sum(len(verdicts[student] ^ expected[student]) for student in verdicts)
        ratios = [cost.wall / ours.wall for ours in (bare, quick, full)]
        ratios += [ours.cpu / cost.cpu for ours in (bare, quick, full)]
        figures = f"{cost.wall:.1f}", f"{cost.cpu / size * 1000:,.0f}"
        return [label, *figures, *(f"{ratio:.2f}" for ratio in ratios), f"{same:,} of {total:,}"]

    yield row("no search and no reuse", bare, linlab_verdicts(bare_runs[0][1]))
    yield row(f"`linlab grade {NO_SEARCH}`", quick, linlab_verdicts(quick_runs[0][1]))
    yield row("`linlab grade`", full, expected)
    for label, outcome in measured.items():
        yield row(label, *outcome)
    if sample < size:
        yield (
            f"{' and '.join(others)} ran the first {sample} students, and the first {all_cores()}"
            " alone. The row extends the line through those two runs, so start-up counts once.\n"
        )
    else:
        yield "Every grader ran the whole class.\n"


def _mean(costs: list[Cost]) -> Cost:
    """Average the runs before and after another grader's, since the machine's speed drifts."""
    return Cost(fmean(cost.wall for cost in costs), fmean(cost.cpu for cost in costs))


def _for_whole_class(bench: Bench, run: Peer, cohort: Cohort, sample: int) -> tuple[Cost, Verdicts]:
    """Return a peer's cost on a class, estimated from its first students if `sample` is fewer."""
    cores = all_cores()

    def on_first(count: int) -> tuple[Cost, Verdicts]:
        return run(dict(islice(cohort.items(), count)), bench.new_folder(), min(cores, count))

    on_first(1)  # The first run compiles the peer's modules.
    cost, verdicts = on_first(sample)
    if sample == len(cohort):
        return cost, verdicts
    least, _ = on_first(cores)
    factor = (len(cohort) - cores) / (sample - cores)
    wall = least.wall + (cost.wall - least.wall) * factor
    return Cost(wall, least.cpu + (cost.cpu - least.cpu) * factor), verdicts


def baseline(bench: Bench) -> Rows:
    size = bench.sizes.course_students
    labels = "no reuse", "no search", "as it is"
    yield [
        f"{size} students", f"{BASELINE}, wall s", *labels, f"{BASELINE}, CPU ms each", *labels,
        *(f"{kind} ratio, {each}" for kind in ("wall", "CPU") for each in labels),
        "students' own code, CPU ms each", "CPU ratio, own code", "verdicts that differ",
    ]  # fmt: skip

    def row(label: str, costs: list[Cost], own: float, differing: int, total: int) -> list[str]:
        old, *ours = costs
        return [
            label,
            *(f"{cost.wall:.1f}" for cost in costs),
            *(f"{cost.cpu / size * 1000:,.0f}" for cost in costs),
            *(f"{cost.wall / old.wall:.2f}" for cost in ours),
            *(f"{cost.cpu / old.cpu:.2f}" for cost in ours),
            f"{own / size * 1000:,.0f}",
            f"{own / old.cpu:.2f}",
            f"{differing} of {total:,}",
        ]

    sums, own_sum, differences, total = [Cost(0, 0)] * 4, 0.0, list[str](), 0
    for name in SLOWEST:
        assignment = COURSE.assignment(name)
        cohort, count = make_cohort(assignment, size), size * len(assignment.exercise_names)
        before, bare_out = bench.grade_without_reuse(name, cohort)
        old, old_out = bench.grade(name, cohort, checkout=bench.baseline)
        after, _ = bench.grade_without_reuse(name, cohort)
        own = own_seconds(load_suite(assignment, "hidden"), cohort)
        quick, quick_out = bench.grade(name, cohort, NO_SEARCH)
        full, out = bench.grade(name, cohort)
        costs = [old, _mean([before, after]), quick, full]
        found = list(_differences(name, old_out, bare_out, quick_out, out))
        yield row(name, costs, own, len(found), count)
        sums = [Cost(a.wall + b.wall, a.cpu + b.cpu) for a, b in zip(sums, costs, strict=True)]
        own_sum += own
        differences += found
        total += count
    yield row("all six", sums, own_sum, len(differences), total)
    yield f"A verdict is an exercise's status and score. {BASELINE} has no search."
    yield from differences[:_MOST_LISTED]


def _differences(name: str, *outs: Path) -> Iterator[str]:
    marks = list(map(linlab_marks, outs))
    for key in sorted(set().union(*marks)):
        if len(set(seen := [own.get(key, "none") for own in marks])) > 1:
            yield f"- {name}, {key}: {'; '.join(seen)}"


def course(bench: Bench) -> Rows:
    size = bench.sizes.course_students
    yield [f"{size} students", "wall, s, no search", "with", "CPU each, ms, no search", "with"]
    for assignment in COURSE.assignments(f"hw{number}" for number in range(1, 11)):
        name, cohort = assignment.name, make_cohort(assignment, size)
        costs = [bench.grade(name, cohort, NO_SEARCH)[0], bench.grade(name, cohort)[0]]
        walls = (f"{cost.wall:.1f}" for cost in costs)
        yield [name, *walls, *(f"{cost.cpu / size * 1000:,.0f}" for cost in costs)]
