"""Results in a terminal. Students' text is never read as markup or as control codes."""

import statistics
from collections import Counter

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from autograder.grading.result import ExerciseResult, Result
from autograder.reports.wording import count, one_line, points, printable

_LONGEST_TABLE = 40
_MOST_OUTPUT_LINES = 6


def make_console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def print_check(console: Console, result: Result) -> None:
    """Every exercise on a line, with the details of the first failure."""
    heading = one_line(f"{result.assignment} {result.title}: {result.file}")
    console.print(Text(heading, "bold"), soft_wrap=True)
    for note in result.notes:
        console.print(Text(f"! {printable(note)}", "yellow"))
    width = max(len(exercise.name) for exercise in result.exercises)
    first_failure = next((exercise for exercise in result.exercises if exercise.evidence), None)
    for exercise in result.exercises:
        console.print(_exercise_line(exercise, width, console), soft_wrap=True)
        if exercise is first_failure:
            _print_evidence(console, exercise)
    passed = sum(exercise.status == "passed" for exercise in result.exercises)
    console.print(
        f"\n{passed} of {len(result.exercises)} exercises pass the public tests."
        " The hidden tests go further: they cover all that each docstring says."
    )


def _exercise_line(exercise: ExerciseResult, width: int, console: Console) -> Text:
    tick, cross = ("✓", "✗") if console.encoding.startswith("utf") else ("+", "x")
    name = exercise.name.ljust(width)
    if exercise.status == "passed":
        return Text(f"{tick} {exercise.name}", "green")
    if exercise.evidence is None:
        return Text(f"- {name}   {exercise.status}", "dim")
    first = " and ".join(exercise.fix_first)
    detail = f"Fix {first} first: this calls it." if first else exercise.evidence.title
    return Text.assemble((f"{cross} {name}", "red"), f"   {detail}")


def _print_evidence(console: Console, exercise: ExerciseResult) -> None:
    evidence = exercise.evidence
    assert evidence
    lines = [*evidence.calls, *evidence.traceback]
    if evidence.expected:
        subject = f"{evidence.what}: " if evidence.what else ""
        lines.append(f"{subject}expected {evidence.expected}   got {evidence.actual}")
    elif evidence.actual:
        lines.append(f"got {evidence.actual}")
    lines += [f"printed: {line}" for line in evidence.output.splitlines()[:_MOST_OUTPUT_LINES]]
    for line in lines:  # Unwrapped, so that a call can be pasted.
        console.print(f"    {one_line(line)}", soft_wrap=True)
    message = Text(printable(exercise.message), "bold")
    console.print(Padding(message, (0, 0, 0, 4), expand=False))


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
