"""Says which of the engine's own files each audience gets."""

import sys
from importlib import metadata

from autograder.course.layout import PACKAGE, Audience
from autograder.files import files_sha256, files_under

# Each entry is a file, or a folder with all that is under it. tests/autograder/course checks these
# lists against what the modules really import. `messages` decides no result, only its words.
_GRADING = (
    "course", "data", "diagnosis", "grading", "sandbox", "submissions", "testing",
    "cores.py", "errors.py", "files.py", "result.py",
)  # fmt: skip
_INCLUDED = {
    Audience.GRADING: _GRADING,
    Audience.STUDENTS: (
        *(part for part in _GRADING if part != "data"),
        "__init__.py", "py.typed", "compat", "messages", "student", "update",
        "cli/__init__.py", "cli/options.py", "cli/output.py", "cli/running.py", "cli/spelling.py",
        "cli/student.py", "cli/commands/__init__.py", "cli/commands/check.py",
        "cli/commands/debug.py", "cli/commands/submit.py",
        "data/__init__.py", "data/shipped.py",
        "reports/__init__.py", "reports/progress.py", "reports/terminal.py", "reports/wording.py",
        "reports/sheets", "cli/problems.py", "cli/commands/sheets/__init__.py",
        "cli/commands/sheets/problems.py", "translation/__init__.py", "translation/docstrings.py",
    ),
    Audience.STAFF: tuple(path.name for path in PACKAGE.iterdir() if path.name != "bundled"),
}  # fmt: skip
# An nbgrader notebook needs these besides what students get in a bundle.
FOR_NBGRADER = tuple(
    f"nbgrader/{name}.py" for name in ("__init__", "hidden", "lab", "lines", "session")
)
# These two helpers of hidden tests would give away edge cases, and an exercise.
_NOT_FOR_STUDENTS = ("autograder/testing/edges.py", "autograder/testing/slopes.py")
_MAIN_FOR_STUDENTS = b"from autograder.cli import main_for_students\n\nmain_for_students()\n"
# A release adds the catalogues of its own language, compiled.
_CATALOGUES, _NEEDS_BABEL = "messages/locale/", "autograder/messages/po.py"


def engine_files(audience: Audience, *more: str) -> dict[str, bytes]:
    """Return the engine's files for an audience, by paths that start with `autograder/`."""
    files = {
        f"autograder/{name}": path.read_bytes()
        for part in sorted([*_INCLUDED[audience], *more])
        for name, path in files_under(PACKAGE, part).items()
        if not name.startswith(_CATALOGUES)
    }
    if audience is Audience.STUDENTS:
        for name in (*_NOT_FOR_STUDENTS, _NEEDS_BABEL):
            files.pop(name, None)
        files["autograder/__main__.py"] = _MAIN_FOR_STUDENTS
    return files


def self_study_engine_files() -> dict[str, bytes]:
    """Return the students' engine, with all that the hidden tests may import."""
    return engine_files(Audience.STUDENTS) | engine_files(Audience.GRADING)


def engine_sha256() -> str:
    """Hash all that another installation must share with this one to give the same results."""
    versions = f"{sys.version_info[:2]} {metadata.version('numpy')}"
    return files_sha256(engine_files(Audience.GRADING), versions)
