"""Finds the answers to the written questions among one student's files."""

import base64
import json
import posixpath
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from autograder.course.answers import read_answers
from autograder.files import decode
from autograder.intake.entries import UnreadableError
from autograder.intake.listing import attempt_of, original_name
from autograder.intake.submitted import SubmittedFile
from autograder.messages import Message
from autograder.messages.text import TRANSLATION, listed
from autograder.submissions.notebook import NotebookError, cells_of
from autograder.submissions.submission import MAX_NOTEBOOK_BYTES

MAX_ANSWERS_BYTES = 2**20
MAX_PICTURE_BYTES = 5 * 2**20
_MOST_FILES, _MOST_PICTURES = 50, 10
_TEXT = re.compile(r"\.(md|markdown|txt)$", re.IGNORECASE)
_PICTURE = re.compile(r"!\[[^\]\n]{0,200}\]\(<?([^)>\n]{1,200}\.(?:png|jpe?g|gif|svg|webp))", re.I)
_CELL_ID_PREFIX = "question-"
_PLACEHOLDER = "YOUR ANSWER HERE"
_AFTER_THE_QUESTIONS = re.compile(f"## {TRANSLATION}Before you submit")


@dataclass(frozen=True)
class WrittenAnswers:
    """The answers in one file. A question that the file does not have is left out."""

    file: SubmittedFile | None = None
    texts: dict[str, str] = field(default_factory=dict)
    # This maps a question to the pictures in its answer, by the names that the answer gives them.
    pictures: dict[str, dict[str, bytes]] = field(default_factory=dict)
    # These are the files that hold nothing but answers, named as they are shown to people.
    used: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)


def is_named_as_answers(file: SubmittedFile) -> bool:
    """Say whether a file is `answers.md`, under any name that a copy of it may get."""
    name = file.entry.name.lower()
    return name.startswith("answers") and ".py" not in name and bool(_TEXT.search(name))


def find_answers(
    files: list[SubmittedFile], questions: Collection[str], encoding: str | None
) -> WrittenAnswers:
    """Return the answers of the latest file that has any, with a caution if another differs."""
    readable = [file for file in files if _TEXT.search(file.entry.name) or _is_notebook(file)]
    readable.sort(key=lambda file: (is_named_as_answers(file), attempt_of(file)), reverse=True)
    found: list[WrittenAnswers] = []
    cautions: list[str] = []
    for file in readable[:_MOST_FILES] if questions else []:
        answers = _read(file, files, encoding)
        if texts := {name: text for name, text in answers.texts.items() if name in questions}:
            found.append(WrittenAnswers(file, texts, answers.pictures, answers.used))
        elif is_named_as_answers(file):
            limit = MAX_ANSWERS_BYTES // 2**20
            cautions.append(Message("marking.unreadable", file=file.entry.shown, mebibytes=limit))
    if not found:
        return WrittenAnswers(cautions=cautions)
    best = max(found, key=_preference)
    assert best.file
    rivals = [
        other.file.entry.shown
        for other in found
        if other.file and attempt_of(other.file) == attempt_of(best.file)
        if any(text and text != best.texts.get(name) for name, text in other.texts.items())
    ]
    if rivals:
        file_name = best.file.entry.shown
        cautions.append(Message("marking.other_answers", file=file_name, others=listed(rivals)))
    return WrittenAnswers(best.file, best.texts, best.pictures, best.used, cautions)


def _preference(answers: WrittenAnswers) -> tuple[float, ...]:
    file, count = answers.file, sum(map(bool, answers.texts.values()))
    assert file
    _, copy = original_name(file.entry.name)
    return bool(count), attempt_of(file), count, file.serial, is_named_as_answers(file), copy


def _is_notebook(file: SubmittedFile) -> bool:
    return ".ipynb" in file.entry.name.lower()


def _read(file: SubmittedFile, files: list[SubmittedFile], encoding: str | None) -> WrittenAnswers:
    """Return all that a file answers, which is nothing if it cannot be read."""
    entry = file.entry
    limit = MAX_NOTEBOOK_BYTES if _is_notebook(file) else MAX_ANSWERS_BYTES
    with suppress(UnreadableError, NotebookError):
        data = entry.read(limit) if entry.size <= limit else b""
        if _is_notebook(file):
            has_questions = f'"{_CELL_ID_PREFIX}'.encode() in data
            if has_questions and (match := decode(data, encoding)):
                return _of_notebook(str(match), entry.shown)
        elif match := decode(data, encoding):
            return _of_text(str(match), file, files)
    return WrittenAnswers()


def _of_text(text: str, file: SubmittedFile, files: list[SubmittedFile]) -> WrittenAnswers:
    answers = WrittenAnswers(texts=read_answers(text), used=[file.entry.shown])
    folder = posixpath.dirname(file.entry.shown)
    # A platform puts a prefix on the name of a loose file, which `parts` does not have.
    entries = {"/".join(other.entry.parts): other.entry for other in files}
    entries |= {other.entry.shown: other.entry for other in files}
    for question, answer in answers.texts.items():
        for name in _PICTURE.findall(answer)[:_MOST_PICTURES]:
            path = posixpath.normpath(posixpath.join(folder, unquote(name)))
            entry = entries.get(path) or entries.get(unquote(name))
            if entry and entry.size <= MAX_PICTURE_BYTES:
                with suppress(UnreadableError):
                    answers.pictures.setdefault(question, {})[name] = entry.read(MAX_PICTURE_BYTES)
                    answers.used.append(entry.shown)
    return answers


def _of_notebook(text: str, shown: str) -> WrittenAnswers:
    """Read an nbgrader notebook, in which an answer is all the cells under its question's."""
    cells_of(text, shown)  # This refuses JSON that is damaged, or too large to load.
    answers, question = WrittenAnswers(), None
    cells = json.loads(text).get("cells")
    for cell in cells if isinstance(cells, list) else []:
        source = _joined(cell.get("source")) if isinstance(cell, dict) else ""
        match cell:
            case {"metadata": {"nbgrader": {"grade_id": str(cell_id)}}}:
                is_question = cell_id.startswith(_CELL_ID_PREFIX)
                question = cell_id.removeprefix(_CELL_ID_PREFIX) if is_question else None
                if question:
                    answers.texts.setdefault(question, "")
            case _ if _AFTER_THE_QUESTIONS.match(source):
                question = None
            case dict() if question:
                written = source.replace(_PLACEHOLDER, "").strip()
                answers.texts[question] = f"{answers.texts[question]}\n\n{written}".strip()
                answers.pictures.setdefault(question, {}).update(_attachments(cell))
    return answers


def _attachments(cell: dict[str, Any]) -> Iterator[tuple[str, bytes]]:
    """Yield the name and the bytes of each picture that was pasted into a cell."""
    attachments = cell.get("attachments")
    for name, forms in attachments.items() if isinstance(attachments, dict) else ():
        for encoded in forms.values() if isinstance(forms, dict) else ():
            with suppress(ValueError):
                if len(data := base64.b64decode(_joined(encoded))) <= MAX_PICTURE_BYTES:
                    yield name.encode(errors="replace").decode(), data


def _joined(source: object) -> str:
    lines = source if isinstance(source, list) else [source]
    return "".join(line for line in lines if isinstance(line, str))
