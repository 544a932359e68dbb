"""Finds each student's module: in a folder for each student, as `<student>.py`, or as one file."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.course.manifest import Assignment
from autograder.course.stubs import make_stub
from autograder.errors import LinlabError
from autograder.grading.result import Status
from autograder.grading.submission import Submission, read_submission

MAX_FILES = 200
_CLUTTER = ("__MACOSX", "__pycache__", "site-packages")


@dataclass(frozen=True)
class Intake:
    submissions: list[Submission]
    # Entries of the submissions folder that are nobody's work.
    ignored: list[str]


def find_submissions(
    root: Path, assignment: Assignment, out: Path, encoding: str | None = None
) -> Intake:
    if root.is_file():
        if root.suffix.lower() != ".py":
            raise LinlabError(f"{root} is not a folder or a .py file; unpack an archive first")
        return Intake([read_submission(_text(root.stem), root, _text(root.name), encoding)], [])
    if not root.is_dir():
        raise LinlabError(f"{root} does not exist")
    if root.resolve() in (out.resolve(), out.resolve() / "students"):
        raise LinlabError(f"--out would write among the submissions in {root}")
    entries: dict[str, list[Path]] = defaultdict(list)
    ignored = []
    for entry in sorted(root.iterdir()):
        if _is_clutter(entry.name) or entry.resolve() == out.resolve():
            continue
        if entry.is_dir():
            entries[_text(entry.name)].append(entry)
        elif entry.suffix.lower() == ".py":
            entries[_text(entry.stem)].append(entry)
        else:
            ignored.append(_text(entry.name))
    if not entries:
        raise LinlabError(f"{root} has no submissions: no student's folder, and no .py file")
    chooser = _Chooser(root, assignment, encoding)
    return Intake([chooser.choose(*each) for each in sorted(entries.items())], ignored)


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER


def _text(name: str) -> str:
    """A file name's undecodable bytes as escapes, so that it can be stored and stays distinct."""
    return os.fsencode(name).decode(errors="backslashreplace")


class _Chooser:
    def __init__(self, root: Path, assignment: Assignment, encoding: str | None) -> None:
        self.root = root
        self.assignment = assignment
        self.encoding = encoding
        self.stub = make_stub(assignment)

    def choose(self, student: str, entries: list[Path]) -> Submission:
        def refuse(status: Status, message: str) -> Submission:
            return Submission(student, None, problem=(status, message))

        try:
            files = [file for entry in entries for file in _files_in(entry)]
        except OSError as error:
            return refuse("error", f"The folder could not be read: {error.strerror}.")
        modules = [file for file in files if file.suffix.lower() == ".py" or file in entries]
        if not modules:
            found = ", ".join(_text(file.name) for file in files[:5]) or "nothing"
            return refuse("unattempted", f"No {self.assignment.filename} was found, only {found}.")
        if len(modules) > MAX_FILES:
            return refuse("error", f"There are more than {MAX_FILES} Python files to choose from.")
        ranked = [self._rank(student, module) for module in modules]
        best_rank = max(rank for rank, _ in ranked)
        best = [submission for rank, submission in ranked if rank == best_rank]
        if len({submission.source for submission in best}) > 1:
            names = ", ".join(str(submission.file) for submission in best[:5])
            return refuse("error", f"It is not clear which file to grade: {names}.")
        if len(modules) == 1:
            return best[0]
        return replace(best[0], notes=(f"Of {len(modules)} files, {best[0].file} was graded.",))

    def _rank(self, student: str, path: Path) -> tuple[tuple[int, ...], Submission]:
        """Real work before an untouched stub, then the expected name, then the most exercises."""
        shown = _text(path.relative_to(self.root).as_posix())
        if path.is_symlink() or not path.is_file():
            # A link could lead to the reference, or to a classmate's work.
            problem = f"{shown} is a link or a special file, so it was not read."
            submission = Submission(student, shown, problem=("error", problem))
        else:
            submission = read_submission(student, path, shown, self.encoding)
        defined = set(re.findall(r"^def (\w+)", submission.source, re.MULTILINE))
        count = len(defined.intersection(self.assignment.exercise_names))
        is_work = count > 0 and submission.source != self.stub
        return (is_work, path.name == self.assignment.filename, count), submission


def _files_in(entry: Path) -> list[Path]:
    if entry.is_symlink() or not entry.is_dir():
        return [entry]
    inside = sorted(child for child in entry.iterdir() if not _is_clutter(child.name))
    return [file for child in inside for file in _files_in(child)]
