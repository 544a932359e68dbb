"""Reads `assignment.toml`, which lists an assignment's exercises, points, hints and limits."""

import math
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from autograder.errors import CourseError
from autograder.sandbox.module import Limits

MANIFEST_NAME = "assignment.toml"
_Identifier = Annotated[str, Meta(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]


class Exercise(Struct, frozen=True, forbid_unknown_fields=True):
    """One function that students write."""

    name: _Identifier
    # An exercise that has no points is optional.
    points: Annotated[float, Meta(ge=0)]
    hints: tuple[str, ...] = ()
    # The reference's work depends only on the sizes of its arguments, so small calls are cheap.
    closed_form: bool = False


class Manifest(Struct, frozen=True, forbid_unknown_fields=True):
    """The contents of `assignment.toml`."""

    format: Literal[1]
    title: str
    module: _Identifier
    points: Annotated[float, Meta(gt=0)]
    exercises: Annotated[tuple[Exercise, ...], Meta(min_length=1)]
    # This phrase ends the sentence "The hidden tests go further, on ...".
    hidden_tests_cover: str = "all that each docstring says"
    # This share of an exercise's score is lost when the function changes an argument.
    # With 0, functions are free to do that.
    changed_argument_cost: Annotated[float, Meta(ge=0, le=1)] = 0.25
    limits: Limits = Limits()


def read_course_file(path: Path) -> str:
    """Return the text of one of the course's own files, which must be UTF-8."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise CourseError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise CourseError(f"{path}: course files must be saved as UTF-8") from error


@lru_cache(maxsize=64)  # One command reads each of a course's manifests several times.
def _parse(text: str) -> Manifest:
    return msgspec.toml.decode(text, type=Manifest)


def read_manifest(path: Path) -> Manifest:
    """Read a manifest, and check that its exercises are distinct and add up to its points."""
    try:
        manifest = _parse(read_course_file(path))
    except msgspec.DecodeError as error:
        raise CourseError(f"{path}: {error}") from error
    names = [exercise.name for exercise in manifest.exercises]
    for name in names:
        if names.count(name) > 1:
            raise CourseError(f"{path}: the exercise {name} is listed twice")
    total = sum(exercise.points for exercise in manifest.exercises)
    if not math.isclose(total, manifest.points):
        raise CourseError(f"{path}: the exercises add up to {total:g}, not {manifest.points:g}")
    return manifest
