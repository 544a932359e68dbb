"""Puts a class's automatic scores in an nbgrader course's `gradebook.db`."""

import sqlite3
import warnings
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from autograder.course.handout import as_markdown
from autograder.course.nbgrader_layout import answer_id, hidden_id, in_cell_points, public_id
from autograder.errors import LinlabError
from autograder.gradebook.enrolment import Enrolment
from autograder.gradebook.scores import ClassScores, StudentScore
from autograder.messages import Message, has_id, translate
from autograder.messages.text import listed
from autograder.platforms.missing import MissingWork

_COURSE_OF = "SELECT course_id FROM assignment WHERE name = ?"
_COMMENTS = {
    "failed": Message("upload.comment_failed"),
    "error": Message("upload.comment_error"),
    "timeout": Message("upload.comment_timeout"),
    "crashed": Message("upload.comment_crashed"),
    "unattempted": Message("upload.comment_unattempted"),
}
# Each of these makes one remark from the list of the students whom it concerns.
_REMARKS: dict[str, Callable[[str], str]] = {
    "manual_grade": lambda students: Message("upload.manual_grade_stands", students=students),
    "nothing_ran": lambda students: Message("upload.marked_for_review", students=students),
    "zero": lambda students: Message("upload.zero_without_review", students=students),
    "final_override": lambda students: Message("upload.final_override_shared", students=students),
}


class Written(NamedTuple):
    """How many students' scores were put in a gradebook, and what staff should check there."""

    students: int
    remarks: list[str]


def write_gradebook(
    path: Path, class_scores: ClassScores, enrolments: dict[str, Enrolment], zero_missing: bool
) -> Written:
    """Put the automatic scores in nbgrader's gradebook, and leave its manual grades as they are.

    With `zero_missing`, students who surely handed nothing in are added to the gradebook, and work
    that could not be run gets its 0 without being marked for review.
    """
    if find_spec("nbgrader") is None:
        raise LinlabError("nbgrader is not installed; install linlab with its [nbgrader] extra")
    course_id = _course_id(path, class_scores.assignment)
    from nbgrader.api import Gradebook, InvalidEntry
    from sqlalchemy import URL
    from sqlalchemy.exc import DBAPIError, SAWarning

    scored = [student for student in class_scores if student.result or student.is_settled]
    missing = _sort_missing(class_scores, enrolments, zero_missing)
    url: Any = URL.create("sqlite", database=str(path))
    try:
        # nbgrader sets off these warnings itself, with each new submission.
        quietly = warnings.catch_warnings(action="ignore", category=SAWarning)
        with quietly, Gradebook(url, course_id) as book:
            _require_cells(book, class_scores, path)
            writer = _Writer(book, class_scores, zero_missing)
            for student_score in scored:
                writer.write(student_score, enrolments[student_score.student])
            for student in missing.pop(None, []):
                book.update_or_create_student(student)
    except (DBAPIError, InvalidEntry) as error:
        cause = getattr(error, "orig", None) or str(error).partition("\n")[0]
        raise LinlabError(f"{path} could not be written ({cause}); export again") from error
    remarks = writer.remarks()
    for reason, students in missing.items():
        names = listed(students, 20)
        if zero_missing:
            remarks.append(Message("upload.left_as_it_was", reason=reason, students=names))
        else:
            remarks.append(Message("upload.missing_left", students=names))
    return Written(len(scored), remarks)


def _sort_missing(
    class_scores: ClassScores, enrolments: dict[str, Enrolment], zero_missing: bool
) -> dict[str | None, list[str]]:
    """Group the students who have no work by why they get no 0. Those who do are under None."""
    missing_work = MissingWork(class_scores, enrolments)
    groups: dict[str | None, list[str]] = {}
    for absentee in class_scores.missing:
        if not absentee.is_settled:
            reason: str | None = Message("upload.missing")
            if zero_missing:
                person = enrolments[absentee.student].person
                reason = missing_work.reason_against_zero(person, absentee)
            groups.setdefault(reason, []).append(absentee.student)
    return groups


def _course_id(path: Path, assignment: str) -> Any:
    """Return the id of the course that has the assignment, or raise LinlabError.

    This is read without nbgrader, which would add its tables to any database, or make a new one.
    """
    command = f"nbgrader generate_assignment {assignment}"
    if not path.is_file():
        raise LinlabError(f"there is no gradebook {path}; run `{command}` in the course's folder")
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            row = database.execute(_COURSE_OF, [assignment]).fetchone()
    except sqlite3.Error as error:
        raise LinlabError(f"{path} cannot be read as nbgrader's gradebook ({error})") from error
    if row is None:
        raise LinlabError(
            f"{path} has no assignment {assignment}; run `{command}` in the course's folder"
        )
    return row[0]


def _require_cells(book: Any, class_scores: ClassScores, path: Path) -> None:
    """Raise LinlabError unless the assignment's notebook has a hidden test for each exercise."""
    name = class_scores.assignment
    cells = {
        cell.name
        for notebook in book.find_assignment(name).notebooks
        if notebook.name == name
        for cell in notebook.grade_cells
    }
    absent = [exercise for exercise in class_scores.exercises if hidden_id(exercise) not in cells]
    if absent:
        raise LinlabError(
            f"{name} in {path} has no hidden test cell for {listed(absent)}; generate it from"
            " the notebook that `linlab release --format nbgrader` writes"
        )


class _Writer:
    """Writes one student at a time to an open gradebook, and gathers remarks for staff."""

    def __init__(self, book: Any, class_scores: ClassScores, zero_missing: bool) -> None:
        self._book, self._class_scores, self._zero_missing = book, class_scores, zero_missing
        # This maps a key of `_REMARKS` to the students whom that remark concerns.
        self._remarked: dict[str, list[str]] = {}

    def write(self, student_score: StudentScore, enrolment: Enrolment) -> None:
        """Commit a student's scores, comments and late penalty."""
        notebook = self._notebook(student_score, enrolment)
        needs_review = not (student_score.is_settled or self._zero_missing)
        maxima = self._class_scores.exercises
        scores = {name: student_score.exercises.get(name, 0.0) for name in maxima}
        if _final_override(student_score):
            scores = _shared_out(student_score.score or 0, scores, maxima)
            self._remark("final_override", student_score)
        self._write_exercises(notebook, student_score, scores, needs_review)
        if not student_score.is_settled:
            self._remark("nothing_ran" if needs_review else "zero", student_score)
        # Without a deadline of linlab's, nbgrader's own penalty stands.
        if self._class_scores.policy:
            notebook.late_submission_penalty = student_score.penalty or None
        self._book.db.commit()

    def remarks(self) -> list[str]:
        """Return the remarks on the students who have been written so far."""
        return [_REMARKS[kind](listed(students, 20)) for kind, students in self._remarked.items()]

    def _notebook(self, student_score: StudentScore, enrolment: Enrolment) -> Any:
        """Return a student's submitted notebook, after adding the student and work if need be."""
        submitter = enrolment.sender
        name, student = self._class_scores.assignment, student_score.student
        if submitter and submitter.platform == "folder":
            # A roster may give another id, but nbgrader knows a student by their folder.
            student = submitter.id
        self._book.update_or_create_student(student)
        submission = self._book.update_or_create_submission(name, student)
        time = enrolment.hand_in.time if enrolment.hand_in else None
        if time and not time.tzinfo and student_score.submitted:
            # Scoring has read this time by --timezone, if the class has a deadline.
            time = datetime.fromisoformat(student_score.submitted)
        if time and time.tzinfo:
            submission.timestamp = time.astimezone(UTC).replace(tzinfo=None)
        return self._book.find_submission_notebook(name, name, student)

    def _write_exercises(
        self,
        notebook: Any,
        student_score: StudentScore,
        scores: dict[str, float],
        needs_review: bool,
    ) -> None:
        grades = {grade.name: grade for grade in notebook.grades}
        comments = {comment.name: comment for comment in notebook.comments}
        # The first exercise's comment also explains an override of the final score.
        opening = _final_override(student_score)
        if opening:
            opening.append(Message("upload.comment_final_shared"))
        for name, max_score in self._class_scores.exercises.items():
            grade = grades[hidden_id(name)]
            score = in_cell_points(scores[name], max_score, grade.max_score)
            if grade.manual_score is None:
                grade.needs_manual_grade = needs_review
            elif grade.auto_score != score:  # As nbgrader does, ask for a second look.
                grade.needs_manual_grade = True
                self._remark("manual_grade", student_score)
            grade.auto_score = score
            if (public := grades.get(public_id(name))) and not public.max_score:
                public.auto_score, public.needs_manual_grade = 0.0, False
            if comment := comments.get(answer_id(name)):
                comment.auto_comment = _comment(student_score, name, max_score, opening)
                opening = []

    def _remark(self, kind: str, student_score: StudentScore) -> None:
        students = self._remarked.setdefault(kind, [])
        if student_score.student not in students:
            students.append(student_score.student)


def _final_override(student_score: StudentScore) -> list[str]:
    """Return the line that tells a student that staff set their final score, if there is one."""
    return [line for line in student_score.adjustments if has_id(line, "gradebook.final_set")]


def _shared_out(
    total: float, scores: dict[str, float], maxima: dict[str, float]
) -> dict[str, float]:
    """Return scores that add up to `total`, each moved by the same share of what it can move."""
    earned = sum(scores.values())
    limits = maxima if total > earned else dict.fromkeys(scores, 0.0)
    room = sum(limits.values()) - earned
    share = (total - earned) / room if room else 0
    shared = {name: round(old + share * (limits[name] - old), 2) for name, old in scores.items()}
    # What rounding has lost or gained goes to the exercises that can take it.
    for name, score in shared.items():
        wanted = round(score + total - sum(shared.values()), 2)
        shared[name] = min(max(wanted, 0.0), maxima[name])
    return shared


def _comment(
    student_score: StudentScore, name: str, max_score: float, opening: list[str]
) -> str | None:
    """Return why an exercise lost points or was changed, or None if there is nothing to say.

    A comment has only the words of the course and of staff, and those are escaped, since nbgrader
    renders it as Markdown, with its HTML.
    """
    adjustments = [
        line
        for line in student_score.adjustments
        if isinstance(line, Message) and line.parameters.get("exercise") == name
    ]
    lines = [*opening, *adjustments]
    exercises = student_score.result.exercises if student_score.result else []
    exercise = next((exercise for exercise in exercises if exercise.name == name), None)
    if exercise and student_score.exercises[name] < max_score:
        lines.append(exercise.hint or _COMMENTS.get(exercise.status, ""))
    return "\n\n".join(as_markdown(translate(line)) for line in lines if line) or None
