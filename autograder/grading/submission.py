"""A student's source, read from a file or refused with a reason."""

import re
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer

from autograder.grading.result import Status

MAX_SOURCE_BYTES = 2**20
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030", "cp1252"]


@dataclass(frozen=True)
class Submission:
    student: str
    # As it is shown to people.
    file: str | None
    source: str = ""
    # Why there is nothing to run: the status and message of every exercise.
    problem: tuple[Status, str] | None = None
    notes: tuple[str, ...] = ()
    # The exercises to grade, if not all of them.
    only: frozenset[str] | None = None


def read_submission(
    student: str, path: Path, shown: str, encoding: str | None = None
) -> Submission:
    def refuse(status: Status, reason: str) -> Submission:
        return Submission(student, shown, problem=(status, f"{shown} {reason}."))

    try:
        with path.open("rb") as file:
            data = file.read(MAX_SOURCE_BYTES + 1)
    except OSError as error:
        return refuse("error", f"could not be read: {error.strerror}")
    if len(data) > MAX_SOURCE_BYTES:
        return refuse("error", f"is over the limit of {MAX_SOURCE_BYTES // 2**20} MiB for a module")
    match = charset_normalizer.from_bytes(
        data, threshold=1, cp_isolation=[encoding] if encoding else _ENCODINGS
    ).best()
    if match is None or "\0" in (text := str(match)):
        return refuse("error", "is not a text file of Python source")
    if not text.strip():
        return refuse("unattempted", "is empty")
    return Submission(student, shown, re.sub(r"\r\n?", "\n", text))
