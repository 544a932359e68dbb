"""Shows a student's own results, in a terminal or a notebook. Their text is never markup."""

import os
from collections.abc import Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from autograder.messages import Message, has_id, translate
from autograder.messages.columns import padded
from autograder.messages.text import one_line, printable
from autograder.reports.wording import suspect_code
from autograder.result import Evidence, ExerciseResult, Result

_MOST_OUTPUT_LINES = 6
_BAR_WIDTH = 12


def print_check(console: Console, result: Result) -> None:
    """Show a heading, and then the exercises."""
    heading = one_line(f"{result.assignment} {translate(result.title)}: {result.file}")
    console.print(Text(heading, "bold"), soft_wrap=True)
    print_exercises(console, result)


def print_notes(console: Console, notes: Sequence[str]) -> None:
    """Show notes in bold, which unlike yellow can be read on both light and dark backgrounds."""
    for note in notes:
        console.print(Text(f"! {printable(note)}", "bold"))


def print_exercises(console: Console, result: Result) -> None:
    """Show each exercise on a line, with the details of the first failure."""
    print_notes(console, result.notes)
    width = max(len(exercise.name) for exercise in result.exercises)
    is_alone = len(result.exercises) == 1
    first_failure = next((exercise for exercise in result.exercises if exercise.evidence), None)
    for exercise in result.exercises:
        console.print(_exercise_line(exercise, width, is_alone), soft_wrap=True)
        if exercise is first_failure and exercise.evidence:
            _print_failure(console, exercise.evidence, exercise.message)


def print_clues(console: Console, result: Result) -> None:
    """Show where to look in each exercise that has been located, with its suspect lines."""
    for exercise in result.exercises:
        if not exercise.clues:
            continue
        console.print()
        console.print(Text(one_line(Message("clue.heading", name=exercise.name)), "bold"))
        for number, code in suspect_code(exercise):
            console.print(Text(f"{number:5} | {one_line(code)}"), soft_wrap=True)
        for clue in exercise.clues:
            console.print(Padding(Text(printable(clue)), (0, 0, 0, 4), expand=False))


def print_advice(
    console: Console, result: Result, hidden_tests_cover: str, asking: str | None = None
) -> None:
    """Say how far the student is, and what to do next. `asking` is how to ask for a hint."""
    asking, total = asking or linlab_command() + " hint {}", len(result.exercises)
    console.print()
    if total > 1:
        console.print(Text(printable(count_passed(result))))
    if not result.sheet:
        further = Message("check.hidden_go_further", cover=hidden_tests_cover)
        console.print(Text(printable(further)))
    console.print(Text(printable(_next_step(result, asking)), "bold"))


def count_passed(result: Result) -> str:
    """Say how many exercises pass. A problem set's numbers may be no more than well formed."""
    total = len(result.exercises)
    passed = sum(exercise.status == "passed" for exercise in result.exercises)
    if formed := sum(map(_is_only_well_formed, result.exercises)):
        return Message("problems.check_count", passed=passed - formed, formed=formed, total=total)
    return Message("check.passed_count", passed=passed, total=total)


def _is_only_well_formed(exercise: ExerciseResult) -> bool:
    return has_id(exercise.message, "problems.well_formed")


def print_progress(console: Console, rows: Sequence[tuple[str, str, Result | None]]) -> None:
    """Show a bar for each row: an assignment's name, its title, and its result if it has a file."""
    name_width = max(len(name) for name, _, _ in rows)
    title_width = max(cell_len(translate(title)) for _, title, _ in rows)
    unfinished = []
    for name, title, result in rows:
        line = Text(one_line(f"{name:{name_width}}  {padded(translate(title), title_width)}  "))
        if result is None:
            line.append(one_line(Message("check.no_file")), "dim")
        else:
            line.append(_progress_bar(result))
            if any(exercise.status != "passed" for exercise in result.exercises):
                unfinished.append(name)
        console.print(line, soft_wrap=True)
    console.print(f"\n{Message('check.only_public')}")
    if unfinished:
        console.print(
            Text(
                one_line(
                    Message("check.next_assignment", linlab=linlab_command(), name=unfinished[0])
                ),
                "bold",
            )
        )


def linlab_command() -> str:
    """Return what the student types for `linlab`. start.py sets it, as it activates nothing."""
    return os.environ.get("LINLAB_COMMAND", "linlab")


def _progress_bar(result: Result) -> Text:
    statuses = [exercise.status for exercise in result.exercises]
    total, passed = len(statuses), statuses.count("passed")
    bar = Text.assemble(
        ("█" * passed, "green"),
        (("░" * (total - passed)).ljust(_BAR_WIDTH - passed), "dim"),
        f" {Message('check.share', passed=passed, total=total)}",
    )
    if failing := total - passed - statuses.count("unattempted"):
        bar.append(f", {Message('check.failing', count=failing)}", "red")
    return bar


def _next_step(result: Result, asking: str) -> str:
    exercises = result.exercises
    unfinished = [exercise for exercise in exercises if exercise.status != "passed"]
    if not unfinished and result.sheet:
        return Message("problems.next_hand_in")
    if not unfinished:
        return Message("check.next_hand_in") if len(exercises) > 1 else Message("check.next_try")
    exercise = next((exercise for exercise in unfinished if exercise.evidence), unfinished[0])
    name = exercise.fix_first[0] if exercise.fix_first else exercise.name
    if exercise.status == "unattempted":
        return Message("check.next_write", name=name, command=asking.format(name))
    if exercise.evidence:
        return Message("check.next_work_on", name=name, command=asking.format(name))
    return Message("check.next_mend_file")


def _exercise_line(exercise: ExerciseResult, width: int, is_alone: bool) -> Text:
    name = exercise.name
    if _is_only_well_formed(exercise):
        return Text(f"○ {name.ljust(width)}   {exercise.message}")
    if exercise.status == "passed":
        return Text(f"✓ {Message('check.passes', name=name) if is_alone else name}", "green")
    if exercise.evidence is None:
        is_unwritten = is_alone and exercise.status == "unattempted"
        return Text(f"- {Message('check.unwritten', name=name) if is_unwritten else name}", "dim")
    detail = translate(exercise.evidence.title)
    if exercise.fix_first:
        detail = Message("feedback.fix_first", names=exercise.fix_first)
    return Text.assemble((f"✗ {name.ljust(width)}", "red"), f"   {detail}")


def _print_failure(console: Console, evidence: Evidence, message: str) -> None:
    lines = [*evidence.calls, *evidence.traceback]
    if evidence.expected:
        compared = Message("check.compared", expected=evidence.expected, actual=evidence.actual)
        what = translate(evidence.what)
        lines.append(Message("common.labelled", label=what, text=compared) if what else compared)
    elif evidence.actual:
        lines.append(Message("check.got", actual=evidence.actual))
    for printed in evidence.output.splitlines()[:_MOST_OUTPUT_LINES]:
        lines.append(Message("check.printed", text=printed))
    for line in lines:  # These lines are not wrapped, so that a call can be pasted.
        console.print(f"    {one_line(line)}", soft_wrap=True)
    console.print(Padding(Text(printable(translate(message)), "bold"), (0, 0, 0, 4), expand=False))
