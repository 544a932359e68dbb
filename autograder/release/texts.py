"""Writes the current language into the released files that cannot import linlab's messages."""

import json
from collections.abc import Iterator

from autograder.course.layout import Assignment
from autograder.messages import Message
from autograder.messages.text import unfilled
from autograder.release.packaging import read_template


def readme(title: str, example: Assignment, self_study: bool) -> bytes:
    """Return a bundle's README, whose commands name this assignment."""
    name, exercise = example.name, example.exercise_names[0]
    sections = [
        Message("readme.heading", title=title),
        Message("readme.self_study") if self_study else "",
        Message("readme.first_time"),
        Message("readme.every_week", assignment=name, module=example.filename),
        Message("readme.terminal", assignment=name, exercise=exercise),
        Message("readme.trouble"),
    ]
    return ("\n\n".join(str(section) for section in sections if section) + "\n").encode()


def start_files() -> Iterator[tuple[str, bytes]]:
    """Yield `start.py` with its texts, and any translation that the two launchers print."""
    texts = {
        name: list(dict.fromkeys([str(message), str.__str__(message)]))
        for name, message in unfilled("start").items()
    }
    *translation, _ = texts.pop("no_python")
    yield "start.py", _with_table("bundle/start.py", 'TEXTS: "dict[str, list[str]]" = ', texts)
    if translation:
        # Windows's `type` shows UTF-16 rightly in any code page.
        yield "setup/no-python.txt", f"\ufeff{translation[0]}\r\n".encode("utf-16-le")


def nbgrader_feedback(template: str) -> bytes:
    """Return the template of nbgrader's feedback page, with its texts."""
    texts = {name: str(message) for name, message in unfilled("nbgrader_page").items()}
    return _with_table(template, "set texts = ", texts)


def _with_table(template: str, assignment: str, table: object) -> bytes:
    """Return a template with a table in place of the empty one that follows `assignment`."""
    literal = json.dumps(table, ensure_ascii=False, indent=4)
    return read_template(template).replace(
        f"{assignment}{{}}".encode(), (assignment + literal).encode()
    )
