"""Gathers the files of the students' bundle. Only what is listed here ever goes into one."""

import json
import os
import time
import zipfile
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from autograder.course.answers import ANSWERS_NAME, make_answers
from autograder.course.archive import comment_of, make_zip
from autograder.course.engine import engine_files, self_study_engine_files
from autograder.course.handout import make_notebook
from autograder.course.layout import PACKAGE, Assignment, Audience, Course
from autograder.course.problems.keys import PRACTICE_NAME, practice_key
from autograder.course.questions import load_questions
from autograder.course.stubs import make_stub
from autograder.diagnosis.signatures import SIGNATURES_NAME, load_signatures
from autograder.errors import LinlabError
from autograder.files import file_name, files_under, write_atomically
from autograder.messages import Message
from autograder.overlay.resolve import source_of
from autograder.overlay.settings import SETTINGS_NAME, read_settings
from autograder.release.checks import verify_for_students, with_earlier_assignments
from autograder.release.ledger import Released, write_bundle
from autograder.release.packaging import fill_template, licence, package_values
from autograder.release.setup_files import setup_files
from autograder.release.texts import readme
from autograder.translation.compiled import assignment_catalogue, engine_catalogues
from autograder.translation.docstrings import with_translations
from autograder.update.fit import SOLUTIONS, holds_solutions
from autograder.update.ledger import LEDGER_NAME, SHARED, Ledger, digest
from autograder.update.originals import original_name

# This holds the stubs and notebooks of 0.1.0, whose bundles kept no originals to merge from.
_FIRST_ORIGINALS = Path(__file__).with_name("originals-0.1.0.zip")
_SELF_STUDY_COMMENT = "linlab release for self-study, which holds the solutions"


def release_bundle(
    assignments: list[Assignment], out: Path, *, self_study: bool = False
) -> Released:
    """Check the assignments, and write them into a new or an earlier bundle."""
    if Course(out).is_bundle:
        if Course(out).assignment_names:
            _refuse_the_other_kind(out, holds_solutions(out), self_study)
        assignments = with_earlier_assignments(assignments, Course(out))
    verify_for_students(assignments, hidden_too=self_study)
    files = bundle_files(assignments, self_study=self_study)
    return Released(assignments, write_bundle(files, out, _dates(assignments)))


def release_zip(assignments: list[Assignment], out: Path, *, self_study: bool = False) -> Released:
    """Check the assignments, and write a bundle of them as a zip."""
    if out.exists():
        comment = comment_of(out)
        if comment is None or not _is_a_bundle(out):
            raise LinlabError(f"{out} exists, and is not a bundle's zip; choose another name")
        _refuse_the_other_kind(out, comment == _SELF_STUDY_COMMENT, self_study)
    verify_for_students(assignments, hidden_too=self_study)
    files, dates = bundle_files(assignments, self_study=self_study), _dates(assignments)
    hashes = {name: digest(data) for name, data in sorted(files.items())}
    files[LEDGER_NAME] = Ledger(hashes, dates).to_bytes()
    # With one top folder, `unzip` scatters nothing. It has the zip's name, so that unpacking next
    # week's zip in the same place cannot overwrite this week's work.
    files = {f"{file_name(out.stem)}/{name}": data for name, data in files.items()}
    comment = _SELF_STUDY_COMMENT if self_study else ""
    write_atomically(out, make_zip(files, datetime.fromisoformat(dates[SHARED]), comment))
    return Released(assignments, [])


def bundle_files(assignments: list[Assignment], *, self_study: bool = False) -> dict[str, bytes]:
    """Return the contents of a bundle's files, by their paths in it."""
    files = self_study_engine_files() if self_study else engine_files(Audience.STUDENTS)
    files |= engine_catalogues()
    files |= _top_files(assignments[0], self_study)
    for assignment in assignments:
        work = dict(_files_to_work_in(assignment))
        files |= work
        files |= _originals(assignment, work)
        files |= checking_files(assignment)
        if names := [question.name for question in load_questions(assignment)]:
            listing = f"course/{assignment.name}/{assignment.question_names_path.name}"
            files[listing] = json.dumps(names).encode()
        if self_study:
            files |= _solutions(assignment) | assignment_catalogue(assignment, Audience.GRADING)
    tests = _all_tests(Course(assignments[0].course), self_study)
    return files | dict(setup_files(files | tests))


def checking_files(assignment: Assignment) -> Iterator[tuple[str, bytes]]:
    """Yield the path and contents of each file that checks, hints and figures need."""
    yield from assignment.files(Audience.STUDENTS).items()
    yield f"course/{assignment.name}/{SIGNATURES_NAME}", load_signatures(assignment).to_bytes()
    yield from assignment_catalogue(assignment, Audience.STUDENTS).items()
    if assignment.is_problem_set:
        key = msgspec.json.encode(practice_key(assignment))
        yield f"course/{assignment.name}/{PRACTICE_NAME}", key


def _files_to_work_in(assignment: Assignment) -> Iterator[tuple[str, bytes]]:
    folder = assignment.stub_path.parent.relative_to(assignment.course).as_posix()
    yield f"{folder}/{assignment.filename}", with_translations(make_stub(assignment)).encode()
    if notebook := make_notebook(assignment):
        yield f"{folder}/{assignment.notebook_path.name}", notebook.encode()
    if questions := load_questions(assignment):
        # The mark schemes are left behind here.
        asked = [(question.name, question.points, question.text) for question in questions]
        yield f"{folder}/{ANSWERS_NAME}", make_answers(assignment.name, asked).encode()


def _originals(assignment: Assignment, work: dict[str, bytes]) -> dict[str, bytes]:
    """Return a copy of each file to work in, and 0.1.0's version if it had this assignment."""
    versions = list(work.items())
    with zipfile.ZipFile(_FIRST_ORIGINALS) as first:
        if f"assignments/{assignment.name}/{assignment.filename}" in first.namelist():
            versions += [(name, first.read(name)) for name in work if name in first.namelist()]
    return {original_name(name, data): data for name, data in versions}


def _solutions(assignment: Assignment) -> dict[str, bytes]:
    """Return what grading needs, as a course of its own. It finds the data in the bundle."""
    files = assignment.files(Audience.GRADING)
    return {
        name if name.startswith("datasets/") else f"{SOLUTIONS}/{name}": data
        for name, data in files.items()
    }


def _all_tests(course: Course, self_study: bool) -> dict[str, bytes]:
    """Return every assignment's tests and probes, whose packages a student may still need."""
    paths = files_under(course.folder, "tests/public")
    paths |= files_under(course.folder, "tests/hidden") if self_study else {}
    paths |= {path.as_posix(): path for path in course.manifests_folder.glob("*/probes.py")}
    return {name: path.read_bytes() for name, path in paths.items()}


def _top_files(example: Assignment, self_study: bool) -> Iterator[tuple[str, bytes]]:
    yield "README.md", readme(_title(source_of(example.course)), example, self_study)
    yield "pyproject.toml", fill_template("bundle/pyproject.toml.in", package_values("lab"))
    yield "LICENSE", licence()


def _title(course: Path) -> str:
    has_settings = (course / SETTINGS_NAME).is_file()
    return (has_settings and read_settings(course).title) or Message("readme.default_title")


def _dates(assignments: list[Assignment]) -> dict[str, str]:
    """Date a release by the last change to the course or the engine, so that it is reproducible."""
    if fixed := os.environ.get("SOURCE_DATE_EPOCH"):
        if not (fixed.isdecimal() and len(fixed) <= 10):
            raise LinlabError(f"SOURCE_DATE_EPOCH must be a number of seconds, not {fixed!r}")
        seconds = float(fixed)
    else:
        parts = ("reference", "tests/public", "tests/hidden", "datasets")
        folders = [(PACKAGE, "."), *((assignments[0].course, part) for part in parts)]
        # A resolved course may be older than the edit that has brought it back into use.
        source = source_of(assignments[0].course)
        folders += [(source, part) for part in (*parts, SETTINGS_NAME)]
        paths = [path for folder in folders for path in files_under(*folder).values()]
        # A file that is dated in the future would make every later release seem older.
        seconds = min(max(path.stat().st_mtime for path in paths), time.time())
    date = datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
    return dict.fromkeys([SHARED, *(assignment.name for assignment in assignments)], date)


def _is_a_bundle(path: Path) -> bool:
    with zipfile.ZipFile(path) as archive:
        return any(name.endswith(LEDGER_NAME) for name in archive.namelist())


def _refuse_the_other_kind(out: Path, is_for_self_study: bool, self_study: bool) -> None:
    if self_study and not is_for_self_study:
        raise LinlabError(
            f"{out} is a class's bundle, and --self-study would put the solutions in it;"
            " choose another --out"
        )
    if is_for_self_study and not self_study:
        raise LinlabError(
            f"{out} is for self-study, and holds the solutions; add --self-study,"
            " or choose another --out for a class"
        )
