"""Works out which assignment, file and exercise a student means, from few words or none."""

import difflib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from autograder.course.layout import Assignment, Course
from autograder.errors import LinlabError
from autograder.messages import Message
from autograder.submissions.submission import read_submission


@dataclass(frozen=True)
class Target:
    """The assignment that a student means, and the file and exercise if they named those."""

    assignment: Assignment
    file: Path | None = None
    exercise: str | None = None

    def module(self) -> Path:
        """Return the file that was named, or else find the student's module."""
        if (path := self.file or find_module(self.assignment)) is None:
            raise LinlabError(Message("error.no_module", file=self.assignment.filename))
        return path


def student_assignments(folder: Path | None) -> list[Assignment]:
    """Return the assignments of the given course, or of the one that the student works in."""
    course = Course.find(folder)
    # A bundle grows after it is installed. Staff keep to their own tests, wherever they stand.
    if folder is None and course.is_bundle:
        course = Course.around(Path.cwd()) or course
    return course.assignments()


def find_target(words: list[str], folder: Path | None) -> Target:
    """Sort the typed words into an assignment, a file and an exercise, and guess the rest."""
    everything = student_assignments(folder)
    names = [assignment.name for assignment in everything]
    exercises = [name for assignment in everything for name in assignment.exercise_names]
    given: dict[str, str] = {}
    for word in words:
        bare = word.rstrip("/\\")  # A shell adds this when it completes a folder's name.
        kind = "assignment" if bare in names else "exercise" if word in exercises else "file"
        if kind == "file" and not Path(word).is_file():
            raise LinlabError(_not_found(word, names, exercises))
        if given.setdefault(kind, bare) != bare:
            raise LinlabError(Message(f"error.two_{kind}s", first=given[kind], second=word))
    file, exercise = Path(given["file"]) if "file" in given else None, given.get("exercise")
    fitting = [
        assignment
        for assignment in everything
        if given.get("assignment", assignment.name) == assignment.name
    ]
    if exercise and not (
        fitting := [assignment for assignment in fitting if exercise in assignment.exercise_names]
    ):
        raise LinlabError(
            Message("error.no_such_exercise", assignment=given["assignment"], exercise=exercise)
        )
    if len(fitting) > 1:
        fitting = [assignment for assignment in fitting if _is_meant(assignment, file)]
    if len(fitting) != 1:
        raise LinlabError(Message("error.which_assignment", names=names))
    return Target(fitting[0], file, exercise)


def find_module(assignment: Assignment) -> Path | None:
    """Find the student's module near the current folder or in the bundle, even if it is renamed."""
    folders = list(_likely_folders(assignment))
    named = (folder / assignment.filename for folder in folders)
    found = next((path for path in named if path.is_file()), None)
    if found is None:
        others = [path for folder in folders for path in folder.glob("*.py") if path.is_file()]
        renamed = [path for path in others if _defines_most_of(assignment, path)]
        found = max(renamed, key=lambda path: path.stat().st_mtime, default=None)
    return found and _shortened(found)


def other_copies(assignment: Assignment, file: Path, source: str) -> list[str]:
    """Name the files beside a module that are other versions of it, such as `name (1).py`."""
    stem = assignment.manifest.module.lower()
    # Where neither file is named after the module, the folder may hold a whole class's work.
    related = (
        path
        for path in sorted(file.parent.glob("*.py"))
        if path.name != file.name and (stem in path.name.lower() or stem in file.name.lower())
    )
    return [
        path.name
        for path in related
        if path.is_file()
        and _defines_most_of(assignment, path)
        and read_submission("", path, "").source != source
    ]


def _likely_folders(assignment: Assignment) -> Iterator[Path]:
    here = Path.cwd()
    yield from (here, here / assignment.name)
    yield from (Course(folder).stubs_folder / assignment.name for folder in (here, *here.parents))
    if assignment.is_bundled:
        yield assignment.stub_path.parent


def _shortened(path: Path) -> Path:
    here = Path.cwd()
    return Path(os.path.relpath(path)) if path.anchor == here.anchor else path


def _defines_most_of(assignment: Assignment, path: Path) -> bool:
    defined = re.findall(r"^def (\w+)", read_submission("", path, "").source, re.MULTILINE)
    names = assignment.exercise_names
    return 2 * len(set(defined).intersection(names)) > len(names)


def _is_meant(assignment: Assignment, file: Path | None) -> bool:
    if file:
        return file.name == assignment.filename or _defines_most_of(assignment, file)
    return assignment.name in Path.cwd().parts[-2:] or Path(assignment.filename).is_file()


def _not_found(word: str, names: list[str], exercises: list[str]) -> str:
    if re.fullmatch(r"(hw|ps)\d+", word):
        return Message("error.no_such_assignment", name=word, names=names)
    if not word.isidentifier():
        return Message("error.not_a_file", file=word)
    if close := difflib.get_close_matches(word, [*names, *exercises], n=1):
        return Message("error.misspelt_word", word=word, close=close[0])
    return Message("error.unknown_word", word=word)
