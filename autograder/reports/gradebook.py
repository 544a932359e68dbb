"""`grades.csv`: one row for each student, and one column for each exercise."""

import csv
import io

from autograder.grading.result import Result
from autograder.reports.wording import one_line, points


def render_grades(results: list[Result]) -> bytes:
    names = list({exercise.name: None for result in results for exercise in result.exercises})
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["student", "score", "max_score", *names])
    for result in results:
        scores = {exercise.name: points(exercise.score) for exercise in result.exercises}
        row = [_as_text(result.student), points(result.score), points(result.max_score)]
        writer.writerow(row + [scores.get(name, "") for name in names])
    text = table.getvalue()
    # Excel needs the byte-order mark to read UTF-8. ASCII is spared it, for the sake of scripts.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    cell = one_line(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
