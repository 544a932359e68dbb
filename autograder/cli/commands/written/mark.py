"""`linlab mark` shares the written answers out, and writes each marker's page."""

import re
import unicodedata
from collections import Counter
from pathlib import Path

from autograder.cli.commands.output_folder import open_folder
from autograder.cli.output import say, warn
from autograder.errors import LinlabError
from autograder.files import file_name, write_if_changed
from autograder.gradebook.overrides import read_overrides
from autograder.gradebook.record import ClassRecord
from autograder.gradebook.scores import ClassScores
from autograder.gradebook.scoring import score_class
from autograder.gradebook.store import Store, language_of
from autograder.gradebook.written.marks import MarksFile, by_answer, load_marks, save_marks
from autograder.gradebook.written.split import Task, list_tasks, share_out
from autograder.messages import Message, in_language
from autograder.reports.written.page import render_marking


def mark(
    folder: Path, names: list[str], questions: list[str], *, conflicts: bool, everything: bool
) -> int:
    """Give the answers that wait for a mark to the named markers, and print the progress."""
    if conflicts and everything:
        raise LinlabError("give only one of --conflicts and --all")
    with open_folder(folder) as store:
        record = store.record
        known = question_names(record)
        if unknown := [name for name in questions if name not in known]:
            raise LinlabError(f"there is no question {unknown[0]!r}, only {', '.join(known)}")
        stored = load_marks(folder, record.assignment)
        markers = _markers(names, stored)
        class_scores = score_class(store, read_overrides(folder, record))
        print_progress(record, class_scores)
        if markers:
            tasks = list_tasks(class_scores, known)
            wanted = [
                task
                for task in tasks
                if task.answer.question in (questions or known)
                if (task.answer.dispute if conflicts else everything or task.is_open)
            ]
            _assign(folder, stored, wanted, markers)
            _write_pages(store, stored, tasks, markers)
    return 0


def question_names(record: ClassRecord) -> list[str]:
    """Return the names of a class's written questions, or raise LinlabError if it has none."""
    if not record.questions:
        raise LinlabError(
            f"this folder knows no written questions; if {record.assignment} has some, run"
            " `linlab grade` on each download again"
        )
    return [question.name for question in record.questions]


def print_progress(record: ClassRecord, class_scores: ClassScores) -> None:
    """Print how far the marking of each question has come, in distinct answers."""
    for question in question_names(record):
        answers = [task.answer for task in list_tasks(class_scores, [question])]
        marked = sum(answer.is_marked for answer in answers)
        disputed = sum(bool(answer.dispute) for answer in answers)
        waiting = sum(answer.points is None for answer in answers) - disputed
        say(
            Message(
                "marking.progress",
                question=question,
                marked=marked,
                waiting=waiting,
                disputed=disputed,
                blank=len(answers) - marked - disputed - waiting,
            )
        )
    if not record.written:
        say(Message("marking.not_counted"))


def _markers(typed: list[str], stored: MarksFile) -> list[str]:
    """Return the distinct names that were typed, each spelt as it was the first time."""
    spellings = {name.casefold(): name for name in stored.assigned.values()}
    markers = []
    for part in re.split("[,，]", ",".join(typed)):
        if name := unicodedata.normalize("NFC", part.strip()):
            markers.append(spellings.setdefault(name.casefold(), name))
    if (typed and not markers) or not all(name.isprintable() for name in markers):
        raise LinlabError("name each marker in plain words, as in `linlab mark DIR Ana Ben`")
    return list(dict.fromkeys(markers))


def _assign(folder: Path, stored: MarksFile, tasks: list[Task], markers: list[str]) -> None:
    """Note who marks each task, and say whose unmarked answers have gone to someone else."""
    shares = share_out(tasks, markers, stored.assigned)
    unmarked = [task.answer.id for task in tasks if task.is_open and not task.answer.dispute]
    owners = Counter(stored.assigned[id] for id in unmarked if id in stored.assigned)
    for marker, count in owners.items():
        if marker not in markers:
            warn(Message("marking.taken_over", marker=marker, count=count))
    stored.assigned |= shares
    save_marks(folder, stored)


def _write_pages(store: Store, stored: MarksFile, tasks: list[Task], markers: list[str]) -> None:
    """Write each marker's page. It also has what they have marked, so that they can correct it."""
    marks, has_pages = by_answer(stored.marks), False
    for marker in markers:
        path = store.folder / "marking" / f"{file_name(marker)}.html"
        own = [task for task in tasks if stored.assigned.get(task.answer.id) == marker]
        if not own:
            say(Message("marking.no_page", marker=marker))
            continue
        with in_language(language_of(store.record)):
            write_if_changed(path, render_marking(store, marker, own, marks).encode())
        waiting, has_pages = sum(task.is_open for task in own), True
        say(Message("marking.page", marker=marker, count=len(own), waiting=waiting, file=path))
    if has_pages:
        say(Message("marking.next_step"))
