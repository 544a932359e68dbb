"""Writes an assignment's autograder zip, which is a course of one with the engine beside it."""

import io
import stat
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from autograder.course.engine import engine_files
from autograder.course.layout import Assignment, Audience, SuiteKind
from autograder.errors import LinlabError
from autograder.files import write_atomically
from autograder.gradescope.container import DEFAULT_MIB, examples_name, fitted
from autograder.gradescope.leaderboard import LEADERBOARD_NAME, find_leaderboard
from autograder.gradescope.results import fallback
from autograder.grading.grader import Grader
from autograder.grading.suite import load_suite
from autograder.release.packaging import licence, pinned_requirements, read_template
from autograder.sandbox.selftest import open_launcher
from autograder.translation.compiled import assignment_catalogue, engine_catalogues

_SCRIPTS = ("setup.sh", "run_autograder")
_SIGNATURE = b"linlab autograder"


def write_autograder(assignment: Assignment, out: Path) -> None:
    """Prove the reference within a container's limits, and write the zip."""
    _refuse_to_overwrite(out)
    files = dict(_proven_examples(assignment)) | dict(_top_files())
    files |= engine_files(Audience.STAFF) | assignment.files(Audience.STAFF)
    files |= engine_catalogues() | assignment_catalogue(assignment, Audience.STAFF, "reference")
    if leaderboard := find_leaderboard(assignment):
        files[f"reference/{assignment.name}/{LEADERBOARD_NAME}"] = leaderboard.path.read_bytes()
    write_atomically(out, _zipped(files))


def _refuse_to_overwrite(out: Path) -> None:
    if out.is_dir() or out.suffix.lower() != ".zip":
        raise LinlabError(f"--out must name a .zip file, and {out} is not one")
    if out.exists() and not (zipfile.is_zipfile(out) and out.read_bytes().endswith(_SIGNATURE)):
        raise LinlabError(f"{out} exists and was not written by linlab; use another name")


def _proven_examples(assignment: Assignment) -> Iterator[tuple[str, bytes]]:
    launcher, confinement = open_launcher()
    with launcher:
        for kind in get_args(SuiteKind):
            suite = load_suite(fitted(assignment, DEFAULT_MIB), kind)
            Grader(suite, launcher, confinement).verify_course()
            yield examples_name(kind), suite.recording.to_bytes()


def _top_files() -> Iterator[tuple[str, bytes]]:
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    for name in _SCRIPTS:
        yield name, read_template(f"gradescope/{name}").replace(b"@PYTHON@", version.encode())
    yield "requirements.txt", "".join(f"{pin}\n" for pin in pinned_requirements()).encode()
    yield "fallback.json", fallback()
    yield "LICENSE", licence()


def _zipped(files: dict[str, bytes]) -> bytes:
    """Return a zip that has no dates in it, so that the same course gives the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = _SIGNATURE
        for name, data in sorted(files.items()):
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # The modes are ignored unless the system is Unix.
            member.external_attr = (stat.S_IFREG | (0o755 if name in _SCRIPTS else 0o644)) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
