"""A class's results in a terminal. Students' text is never read as markup or as control codes."""

import statistics
from collections import Counter

from rich.console import Console
from rich.table import Table
from rich.text import Text

from autograder.grading.result import Result
from autograder.reports.wording import count, one_line, points

_LONGEST_TABLE = 40


def make_console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(text: str) -> None:
    print(one_line(text))


def print_class(console: Console, results: list[Result]) -> None:
    if len(results) <= _LONGEST_TABLE:
        table = Table(box=None, pad_edge=False)
        table.add_column("student", overflow="fold")
        table.add_column("score", justify="right")
        table.add_column("lost points on", overflow="fold")
        for result in sorted(results, key=lambda result: result.student):
            table.add_row(
                Text(one_line(result.student)), points(result.score), Text(_losses(result))
            )
        console.print(table, "")
    scores = [result.score for result in results]
    console.print(
        f"Graded {count(len(results), 'submission')} of {results[0].assignment}:"
        f" mean {statistics.mean(scores):.1f}, median {points(statistics.median(scores))},"
        f" out of {points(results[0].max_score)}."
    )
    for result in results:
        if not any(exercise.tests for exercise in result.exercises):
            problem = f"! {result.student}: {result.exercises[0].message}"
            console.print(Text(one_line(problem), "yellow"), soft_wrap=True)


def _losses(result: Result) -> str:
    lost = [exercise for exercise in result.exercises if exercise.status != "passed"]
    if len(lost) <= 2:
        return ", ".join(f"{each.name} ({each.mistake or each.status})" for each in lost)
    statuses = Counter(exercise.status for exercise in lost)
    return ", ".join(f"{number} {status}" for status, number in statuses.items())
