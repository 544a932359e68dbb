"""Shows a class's scores and cautions in a terminal."""

import statistics
from collections import Counter

from rich.console import Console
from rich.table import Table
from rich.text import Text

from autograder.gradebook.scores import ClassScores, StudentScore
from autograder.messages import Message
from autograder.messages.text import listed, one_line, points
from autograder.reports.wording import change_word, status_word
from autograder.result import ExerciseResult

_LONGEST_TABLE = 40
_MOST_CAUTIONS = 30
_MOST_NAMED_LOSSES = 2
_STATES = {
    "missing": Message("staff.state_missing"),
    "pending": Message("staff.state_pending"),
    "flagged": Message("staff.state_flagged"),
}


def print_class(console: Console, standings: ClassScores) -> None:
    """Print a class's statistics, deadline and cautions, under a table if the class is small."""
    if len(standings) <= _LONGEST_TABLE:
        console.print(_table(standings), "")
    if scores := standings.scores:
        summary = Message(
            "staff.summary",
            assignment=standings.assignment,
            count=len(scores),
            mean=statistics.mean(scores),
            median=statistics.median(scores),
            maximum=standings.max_score,
        )
        console.print(Text(one_line(summary)))
    if standings.policy:
        console.print(Text(one_line(standings.policy)), soft_wrap=True)
    if standings.near_misses:
        console.print(Text(one_line(standings.near_misses)), soft_wrap=True)
    print_cautions(console, standings)


def print_cautions(console: Console, standings: ClassScores) -> None:
    """Print what needs staff's attention. Students who share a caution share its line."""
    lines: list[str] = []
    for caution, students in standings.cautioned.items():
        labels = listed([student.label for student in students], 20)
        lines.append(Message("staff.shared_caution", students=labels, caution=caution))
    if len(lines) > _MOST_CAUTIONS:
        lines[_MOST_CAUTIONS:] = [Message("staff.more_cautions", more=len(lines) - _MOST_CAUTIONS)]
    if missing := [absentee.student for absentee in standings.missing if not absentee.extension]:
        lines.append(Message("staff.no_submission", students=listed(missing, 20)))
    lines += [
        Message(
            "summary.missing_with_extension", student=absentee.student, extension=absentee.extension
        )
        for absentee in standings.missing
        if absentee.extension
    ]
    if standings.left_out:
        lines.append(Message("staff.left_out", files=listed(standings.left_out, 20)))
    for line in lines + standings.cautions:
        console.print(Text(one_line(f"! {line}"), "yellow"), soft_wrap=True)


def _table(class_scores: ClassScores) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column(str(Message("staff.heading_student")), overflow="fold")
    table.add_column(str(Message("staff.heading_score")), justify="right")
    table.add_column(str(Message("staff.heading_losses")), overflow="fold")
    for student_score in class_scores:
        score = "" if student_score.score is None else points(student_score.score)
        losses = str(_losses(student_score))
        table.add_row(Text(one_line(student_score.student)), score, Text(losses))
    return table


def _losses(student_score: StudentScore) -> str:
    """Return where a student lost points. Many exercises are counted by status, and not named."""
    if student_score.state not in ("graded", "unmarked") or student_score.result is None:
        state = _STATES[student_score.state]
        return Message("summary.score_set", state=state) if student_score.is_settled else state
    lost = [
        exercise
        for exercise in student_score.result.exercises
        if student_score.exercises[exercise.name] < exercise.max_score
    ]
    losses = []
    if len(lost) <= _MOST_NAMED_LOSSES:
        for exercise in lost:
            cause = exercise.mistake or _outcome(student_score, exercise)
            losses.append(Message("staff.loss_on_exercise", exercise=exercise.name, cause=cause))
    else:
        for status, number in Counter(_outcome(student_score, loss) for loss in lost).items():
            losses.append(Message("staff.losses_with_status", number=number, status=status))
    if student_score.penalty:
        losses.append(Message("staff.loss_for_lateness"))
    if student_score.state == "unmarked":
        losses.append(Message("staff.state_unmarked"))
    return Message("common.list", names=losses)


def _outcome(student_score: StudentScore, exercise: ExerciseResult) -> str:
    """Return the word for an exercise's status, unless its points were taken away afterwards."""
    if (change := student_score.changed.get(exercise.name)) in ("overridden", "other_sheet"):
        return change_word(change)
    return status_word(exercise.status)
