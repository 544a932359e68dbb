"""`linlab quiz` writes a problem set for paper, with a key."""

import re
import unicodedata
from pathlib import Path

from autograder.cli.commands.sheets.problems import find_set, title_of
from autograder.cli.output import say
from autograder.course.layout import Assignment
from autograder.course.problems.loading import load_problems, numbered_parts
from autograder.course.problems.questions import Derivation
from autograder.course.problems.variants import PRACTICE, Variants
from autograder.errors import LinlabError
from autograder.files import file_name, write_atomically
from autograder.gradebook.record import Person
from autograder.messages import Message
from autograder.reports.sheets.markdown import sheet_markdown
from autograder.reports.sheets.pages import Sheet, render_sheets


def write_quiz(
    name: str, roster: list[Person], out: Path, course: Path | None, only: str | None, occasion: str
) -> int:
    """Write each student's sheet, one file of all the sheets, and one key."""
    assignment = find_set(name, course)
    title, key_title = title_of(assignment, solved=False), title_of(assignment, solved=True)
    problems, variants = load_problems(assignment), Variants(assignment, occasion)
    chosen = _chosen(assignment, only, len(problems))
    derivations = {number for number in chosen if isinstance(problems[number - 1], Derivation)}
    parts = zip(numbered_parts(assignment), assignment.manifest.exercises, strict=True)
    points = sum(exercise.points for numbered, exercise in parts if numbered.number in chosen)
    rules = [Message("problems.show_working", points=points), Message("problems.conventions")]

    def markdown(student: str, numbers: set[int], *, solved: bool) -> str:
        variant = variants.of(student)
        return sheet_markdown(assignment, variant, only=numbers, solved=solved, on_paper=True)

    sheets, keys = [], []
    if derivations:
        shared = markdown(PRACTICE, derivations, solved=True)
        keys.append(Sheet(key_title, [Message("problems.derivations")], shared))
    for person in roster:
        whose = Message("problems.for_student", student=person.id)
        if person.name:
            whose = Message("problems.for_person", name=person.name, student=person.id)
        sheets.append(Sheet(title, [whose, *rules], markdown(person.id, chosen, solved=False)))
        path = out / "students" / f"{file_name(person.id)}.html"
        write_atomically(path, render_sheets(title, sheets[-1:]))
        if calculations := chosen - derivations:
            keys.append(Sheet(key_title, [whose], markdown(person.id, calculations, solved=True)))
    all_sheets, key = out / "sheets.html", out / "key.html"
    write_atomically(all_sheets, render_sheets(title, sheets))
    write_atomically(key, render_sheets(key_title, keys))
    say(Message("problems.wrote_quiz", count=len(roster)))
    say(Message("problems.quiz_files", sheets=all_sheets, key=key, folder=out / "students"))
    return 0


def _chosen(assignment: Assignment, typed: str | None, count: int) -> set[int]:
    if typed is None:
        return set(range(1, count + 1))
    words = re.findall(r"[^\s,、;]+", unicodedata.normalize("NFKC", typed))
    if not words or not all(word.isdecimal() and len(word) < 9 for word in words):
        raise LinlabError(Message("problems.problem_list"))
    chosen = set(map(int, words))
    for number in sorted(chosen - set(range(1, count + 1))):
        raise LinlabError(
            Message(
                "problems.no_such_problem", assignment=assignment.name, count=count, number=number
            )
        )
    return chosen
