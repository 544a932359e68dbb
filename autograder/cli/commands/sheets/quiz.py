"""`linlab quiz` writes a problem set for paper, with a key."""

import re
import unicodedata
from pathlib import Path

from autograder.cli.commands.sheets.problems import find_set, title_of
from autograder.cli.output import say, use_language
from autograder.course.layout import Assignment
from autograder.course.problems.loading import load_problems, numbered_parts
from autograder.course.problems.questions import Derivation
from autograder.course.problems.variants import PRACTICE, Variants
from autograder.errors import LinlabError
from autograder.files import file_name, write_atomically
from autograder.gradebook.record import Person
from autograder.messages import Message, in_language
from autograder.reports.sheets.markdown import sheet_markdown
from autograder.reports.sheets.pages import Sheet, render_sheets


def write_quiz(
    name: str,
    roster: list[Person],
    out: Path,
    course: Path | None,
    lang: str | None,
    *,
    only: str | None,
    occasion: str,
) -> int:
    """Write each student's sheet, one file of all the sheets, and one key."""
    assignment = find_set(name, course)
    language = use_language(lang, assignment.course, [assignment.name])
    chosen = _chosen(assignment, only, len(load_problems(assignment)))
    all_sheets, key, folder = out / "sheets.html", out / "key.html", out / "students"
    with in_language(language):
        sheets, keys = _sheets_and_keys(assignment, roster, chosen, Variants(assignment, occasion))
        for person, sheet in zip(roster, sheets, strict=True):
            write_atomically(folder / f"{file_name(person.id)}.html", render_sheets([sheet]))
        write_atomically(all_sheets, render_sheets(sheets))
        write_atomically(key, render_sheets(keys))
    say(Message("problems.wrote_quiz", count=len(roster)))
    say(Message("problems.quiz_sheets", file=all_sheets))
    say(Message("problems.quiz_key", file=key))
    say(Message("problems.quiz_folder", folder=folder))
    return 0


def _sheets_and_keys(
    assignment: Assignment, roster: list[Person], chosen: set[int], variants: Variants
) -> tuple[list[Sheet], list[Sheet]]:
    """Return each student's sheet, and the keys. The derivations have one key for everyone."""
    title, key_title = title_of(assignment, solved=False), title_of(assignment, solved=True)
    problems = load_problems(assignment)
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
        if calculations := chosen - derivations:
            keys.append(Sheet(key_title, [whose], markdown(person.id, calculations, solved=True)))
    return sheets, keys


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
