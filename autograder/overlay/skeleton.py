"""Writes a new `course.toml`, and the first working files of an assignment or an exercise."""

import json
import keyword
import re
import sys
import tomllib
from pathlib import Path
from string import Template
from typing import Any

from autograder.course.layout import Course
from autograder.course.manifest import MANIFEST_NAME, read_course_file
from autograder.course.stubs import top_level_functions
from autograder.errors import LinlabError
from autograder.files import write_atomically
from autograder.overlay.resolve import assignment_files
from autograder.overlay.settings import SETTINGS_NAME

_TEMPLATES = Path(__file__).with_name("templates")
_SUMMARY = "<!-- summary -->"
_POINTS = 10
# The sample exercise calls these, so it cannot have one of their names.
_CALLED = ("sum", "map", "pow")


def write_settings(folder: Path) -> Path:
    """Write a commented `course.toml`, and return its path. An existing one is never replaced."""
    path = folder / SETTINGS_NAME
    if path.exists():
        raise LinlabError(f"{path} is there already, and was left as it is")
    title = json.dumps(folder.resolve().name, ensure_ascii=False)
    template = Template((_TEMPLATES / "course.toml.in").read_text("utf-8"))
    write_atomically(path, template.substitute(title=title).encode(errors="replace"))
    return path


def check_names(hw: str, name: str | None) -> None:
    """Raise LinlabError unless these can be the names of an assignment and an exercise."""
    if not re.fullmatch(r"[a-z][a-z0-9_]*", hw):
        raise LinlabError(f"{hw!r} cannot name an assignment; use a-z, 0-9 and _, as in hw11")
    if name is not None and (
        not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII)
        or keyword.iskeyword(name)
        or name in _CALLED
    ):
        raise LinlabError(f"{name!r} cannot name an exercise; use a function's name, as in mean_of")


def copy_assignment(folder: Path, name: str) -> list[Path]:
    """Copy a built-in assignment into a course, and return the files that were written."""
    sources = assignment_files(Course.built_in().assignment(name))
    texts = {folder / target: path.read_bytes() for target, path in sources.items()}
    return _write(texts, is_new=True)


def add_exercise(folder: Path, hw: str, name: str) -> list[Path]:
    """Add a sample exercise to a course's own assignment, which is started if there is none.

    Return the files that were written.
    """
    is_new = not (folder / "reference" / hw / MANIFEST_NAME).exists()
    if is_new:
        # The module must hide neither one of Python's, nor another file of the assignment.
        is_taken = hw in (*sys.stdlib_module_names, "numpy", "mistakes", "probes", "figures")
        module, total = f"{hw}_answers" if is_taken or keyword.iskeyword(hw) else hw, 0.0
    else:
        assignment = Course(folder).assignment(hw)
        if assignment.is_problem_set:
            raise LinlabError(f"{hw} is a problem set; add a problem to {assignment.problems_path}")
        module, total = assignment.manifest.module, assignment.manifest.points
        if name in _defined_names(assignment.reference_path):
            raise LinlabError(f"{assignment.reference_path} defines {name} already")
    values = {"hw": hw, "name": name, "module": module, "points": _POINTS}
    templates = Template((_TEMPLATES / "exercise.toml").read_text("utf-8")).substitute(values)
    texts = {}
    for relative, parts in tomllib.loads(templates).items():
        path = folder / relative
        if path.suffix != ".md" or is_new or path.exists():
            texts[path] = _with_exercise(path, parts)
    manifest = folder / "reference" / hw / MANIFEST_NAME
    texts[manifest] = re.sub(
        r"(?m)^(points *= *)[\d.]+", rf"\g<1>{total + _POINTS:g}", texts[manifest], count=1
    )
    return _write({path: text.encode() for path, text in texts.items()}, is_new)


def _defined_names(path: Path) -> list[str]:
    try:
        return list(top_level_functions(read_course_file(path)))
    except SyntaxError as error:
        raise LinlabError(f"{path}:{error.lineno}: {error.msg}") from error


def _with_exercise(path: Path, parts: dict[str, Any]) -> str:
    """Return a file's text with one more exercise, and with whatever that must import."""
    text = read_course_file(path).rstrip("\n") + "\n" if path.exists() else parts["start"]
    if _SUMMARY in text and path.suffix == ".md":
        return text.replace(_SUMMARY, parts["exercise"] + _SUMMARY)
    if missing := [line for line in parts.get("imports", []) if line not in text]:
        text += "\n" + "".join(f"{line}\n" for line in missing)
    return str(text + parts["exercise"])


def _write(files: dict[Path, bytes], is_new: bool) -> list[Path]:
    for path in files if is_new else ():
        if path.exists():
            raise LinlabError(f"{path} is in the way, so nothing was written")
    for path, data in files.items():
        write_atomically(path, data)
    return list(files)
