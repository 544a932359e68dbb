"""Reads a student's source from a module or a notebook, or says why there is none to run."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.course.problems.variants import Variant
from autograder.files import decode
from autograder.messages import Message
from autograder.result import Status
from autograder.sandbox.syntax import STRING_OR_COMMENT, as_oldest_python
from autograder.submissions import exports
from autograder.submissions.formats import HEAD_BYTES, format_of, has_outputs, wrong_format
from autograder.submissions.notebook import (
    Cell,
    NotebookError,
    cells_of,
    code_of_cells,
    files_written_by,
)
from autograder.submissions.spaces import parses, with_plain_spaces

MAX_SOURCE_BYTES = 2**20
MAX_NOTEBOOK_BYTES = 100 * 2**20
_CONFLICT_MARK = r"(?:<{7}|>{7})(?: |\r?$)"
_CONFLICT_IN_CODE = re.compile(rf"{STRING_OR_COMMENT}|^({_CONFLICT_MARK})", re.MULTILINE)
_NAMED_AS_A_MODULE = re.compile(r"\.pyw?$", re.IGNORECASE)


@dataclass(frozen=True)
class Submission:
    """One student's code as the grader takes it, or the reason that there is nothing to run."""

    student: str
    # The file is named as it is shown to people.
    file: str | None
    source: str = ""
    # If there is nothing to run, every exercise gets this status and message.
    problem: tuple[Status, str] | None = None
    # Notes tell the student how the work was read.
    notes: tuple[str, ...] = ()
    # Only these exercises are graded. None stands for all of them.
    only: frozenset[str] | None = None
    is_notebook: bool = False
    # These are the student's other files that the code uses, by the paths at which it seeks them.
    files: Mapping[str, bytes] = field(default_factory=dict)
    # A problem set is graded with these numbers. Without them, the file's own STUDENT decides.
    variant: Variant | None = None


def is_notebook_name(name: str) -> bool:
    """Say whether a name is a notebook's, even with the `.txt` or `.json` that a browser adds."""
    return bool(re.search(r"\.ipynb(\.txt|\.json)?$", name, re.IGNORECASE))


def size_limit(name: str, head: bytes = b"") -> int:
    """Return the most bytes that a file may have, given its name and its first bytes."""
    return MAX_NOTEBOOK_BYTES if is_notebook_name(name) or has_outputs(head) else MAX_SOURCE_BYTES


def read_submission(
    student: str, path: Path, shown: str, encoding: str | None = None, exercises: Sequence[str] = ()
) -> Submission:
    """Read a file from the disk, and return what `parse_submission` makes of it."""
    try:
        with path.open("rb") as file:
            data = file.read(HEAD_BYTES)
            data += file.read(size_limit(shown, data) + 1)
    except OSError as error:
        message = Message("submission.unreadable", file=shown, cause=error.strerror)
        return Submission(student, shown, problem=("error", message))
    return parse_submission(student, data, shown, encoding, exercises)


def parse_submission(
    student: str,
    data: bytes,
    shown: str,
    encoding: str | None = None,
    exercises: Sequence[str] = (),
) -> Submission:
    """Return the code in a module, a notebook or an export. A bad file gives a `problem` instead.

    `shown` is the file's name, though its content decides how it is read. `encoding` is tried for a
    file that is not in Unicode, and `exercises` are the functions to look for.
    """

    def refuse(status: Status, message: str) -> Submission:
        return Submission(student, shown, problem=(status, message))

    if message := wrong_format(data, shown):
        return refuse("error", message)
    if len(data) > size_limit(shown, data):
        return refuse("error", over_the_limit(shown, data))
    try:
        text = _text_of(data, encoding)
        if text is None:
            return refuse("error", Message("submission.not_text", file=shown))
        if not text or text.isspace():
            return refuse("unattempted", Message("submission.empty", file=shown))
        submission = _parse_text(student, text, shown, format_of(data), exercises)
    except NotebookError as error:
        return refuse("error", error.message)
    except MemoryError:
        return refuse("error", Message("submission.out_of_memory", file=shown))
    if _has_conflict_marks(submission.source):
        return refuse("error", Message("submission.conflict_marks", file=shown))
    return submission


def over_the_limit(name: str, head: bytes = b"") -> str:
    """Return the message that a file is larger than `size_limit` allows."""
    mebibytes = size_limit(name, head) // 2**20
    if is_notebook_name(name) or has_outputs(head):
        return Message("submission.notebook_too_large", file=name, mebibytes=mebibytes)
    return Message("submission.module_too_large", file=name, mebibytes=mebibytes)


def _text_of(data: bytes, encoding: str | None) -> str | None:
    match = decode(data, encoding)
    return None if match is None or "\0" in (text := str(match)) else text


def _parse_text(
    student: str, text: str, shown: str, file_format: str | None, exercises: Sequence[str]
) -> Submission:
    """Read text as a notebook, an export or a module, or raise NotebookError."""
    if file_format == "web_page":
        blocks = exports.blocks_of_page(text, shown)
        return _parse_export(student, blocks, shown, exercises)
    is_code = _defines_any(text[:MAX_SOURCE_BYTES], exercises)
    if file_format == "notebook" or (is_notebook_name(shown) and not is_code):
        return _parse_notebook(student, text, shown, exercises)
    if len(text) > MAX_SOURCE_BYTES:
        mebibytes = MAX_SOURCE_BYTES // 2**20
        raise NotebookError(Message("submission.too_much_code", file=shown, mebibytes=mebibytes))
    text = re.sub(r"\r\n?", "\n", text)
    # In a module, fences that were pasted with an answer are only statements that do not load.
    if not _NAMED_AS_A_MODULE.search(shown):
        blocks = exports.blocks_of_markdown(text)
        if any(_defines_any(block, exercises) for block in blocks):
            return _parse_export(student, blocks, shown, exercises)
    if is_script := exports.is_exported_script(text):
        text = exports.with_cell_magics_undone(text)
    source, notes = with_plain_spaces(text)
    return Submission(student, shown, source, notes=notes, is_notebook=is_script)


def _parse_notebook(student: str, text: str, shown: str, exercises: Sequence[str]) -> Submission:
    # No line of valid JSON can start with a mark.
    if re.match(_CONFLICT_MARK, text) or "\n<<<<<<< " in text or "\n>>>>>>> " in text:
        raise NotebookError(Message("submission.conflict_marks", file=shown))
    cells = cells_of(text, shown)
    source, notes = code_of_cells(cells, exercises, MAX_SOURCE_BYTES, shown)
    files = files_written_by(cells)
    return Submission(student, shown, source, notes=notes, is_notebook=True, files=files)


def _parse_export(
    student: str, blocks: list[str], shown: str, exercises: Sequence[str]
) -> Submission:
    """Read the blocks of code in a web page or in Markdown as a notebook's cells."""
    cells = [
        Cell(number, is_code=True, is_answer=False, text=re.sub(r"\r\n?", "\n", block))
        for number, block in enumerate(blocks, start=1)
    ]
    source, notes = code_of_cells(cells, exercises, MAX_SOURCE_BYTES, shown)
    answers = [cell for cell in source.split("\n# Cell ") if _defines_any(cell, exercises)]
    if not answers:
        raise NotebookError(Message("submission.export_without_code", file=shown))
    # An export may lose indentation or break lines, which is no mistake of the student's.
    if not all(parses(as_oldest_python(answer)[0]) for answer in answers):
        raise NotebookError(Message("submission.export_garbled", file=shown))
    notes = (Message("submission.read_from_export", file=shown), *notes)
    files = files_written_by(cells)
    return Submission(student, shown, source, notes=notes, is_notebook=True, files=files)


def _defines_any(text: str, exercises: Sequence[str]) -> bool:
    return any(name in exercises for name in re.findall(r"(?m)^def (\w+)", text))


def _has_conflict_marks(source: str) -> bool:
    """Say whether the marks of an unfinished merge stand outside the strings and comments."""
    if not re.search(rf"(?m)^{_CONFLICT_MARK}", source):
        return False
    return any(match[1] for match in _CONFLICT_IN_CODE.finditer(source))
