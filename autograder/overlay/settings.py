"""Finds and reads `course.toml`. Each fault is reported with its key and the nearest valid name."""

import difflib
import hashlib
import re
import tomllib
from collections.abc import Collection
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from autograder.errors import LinlabError
from autograder.files import UNICODE, decode

SETTINGS_NAME = "course.toml"
_Points = Annotated[float, Meta(ge=0, le=1e6)]
_Percent = Annotated[float, Meta(ge=0, le=100)]
_Count = Annotated[int, Meta(ge=0, le=1000)]


class Late(Struct, frozen=True):
    """The rule for late work, which holds for each assignment that has a deadline."""

    grace: str | None = None
    penalty: _Percent | None = None
    cap: _Percent | None = None
    timezone: str | None = None


class Term(Struct, frozen=True):
    """How the assignments add up."""

    slip_days: _Count | None = None
    drop_lowest: _Count | None = None


class Changes(Struct, frozen=True):
    """What the course says about one assignment."""

    due: str | None = None
    weight: _Points | None = None
    title: str | None = None
    written: bool | None = None
    skip: tuple[str, ...] = ()
    points: dict[str, _Points] = {}
    changed_argument_cost: Annotated[float, Meta(ge=0, le=1)] | None = None


class Settings(Struct, frozen=True):
    """The contents of `course.toml`. What it leaves out is None, and is then linlab's default."""

    format: Literal[1]
    title: str = ""
    # These are the built-in assignments that the course has. None stands for all of them.
    inherit: tuple[str, ...] | None = None
    language: str | None = None
    roster: str | None = None
    id_column: str | None = None
    feedback: Literal["full", "minimal"] | None = None
    near_miss: _Percent | None = None
    suspect_lines: bool | None = None
    keep: Literal["latest", "best"] | None = None
    written: bool | None = None
    # With the set and the student's id, this decides the numbers of a problem set.
    variant_seed: str | None = None
    late: Late = Late()
    term: Term = Term()
    assignments: dict[str, Changes] = {}


def find_settings(folder: Path) -> Path | None:
    """Return the nearest folder that has a `course.toml`, from this one upwards."""
    for candidate in (folder, *folder.parents):
        if (candidate / SETTINGS_NAME).is_file():
            return candidate
    return None


def read_settings(folder: Path) -> Settings:
    """Read a folder's `course.toml`. The names of assignments and exercises are not checked yet."""
    path = folder / SETTINGS_NAME
    if (match := decode(path.read_bytes(), likely=UNICODE)) is None:
        raise LinlabError(f"{path} is not UTF-8 text; save it as that")
    try:
        document = tomllib.loads(re.sub(r"\r\n?", "\n", str(match)))
    except tomllib.TOMLDecodeError as error:
        advice = "text goes in straight quotes, and a Windows path in single ones"
        raise LinlabError(f"{path}: {error}; {advice}") from error
    version = document.get("format")
    if isinstance(version, int) and version > 1:
        raise fault(folder, "format", f"{version} is for a later linlab; upgrade to read it")
    if version is None:
        raise fault(folder, "format", "it is missing; start the file with `format = 1`")
    return msgspec.convert(_checked(folder, document, Settings, ""), Settings)


def settings_sha256(folder: Path) -> str:
    """Hash what a folder's `course.toml` says, whatever its comments and layout."""
    said = msgspec.to_builtins(read_settings(folder), order="sorted")
    del said["language"]  # This changes no total.
    return hashlib.sha256(msgspec.json.encode(said)).hexdigest()


def fault(folder: Path, key: str, cause: str) -> LinlabError:
    """Return the error for one key of a folder's `course.toml`."""
    return LinlabError(f"{folder / SETTINGS_NAME}: {key}: {cause}")


def require_known(folder: Path, key: str, name: str, known: Collection[str], kind: str) -> None:
    """Raise LinlabError, with the nearest of the known names, unless `name` is one of them."""
    if name in known:
        return
    nearest = difflib.get_close_matches(name.strip().casefold(), known, n=1, cutoff=0.5)
    advice = f"did you mean {nearest[0]}?" if nearest else f"there are {', '.join(known) or 'none'}"
    raise fault(folder, key, f"there is no {kind} {name!r}; {advice}")


def _checked(folder: Path, table: object, kind: type[Struct], prefix: str) -> dict[str, Any]:
    """Return a table whose keys and values are checked one by one, so that a fault has its key."""
    fields = {field.name: field.type for field in msgspec.structs.fields(kind)}
    checked = {}
    for name, value in _as_table(folder, table, prefix).items():
        key = f"{prefix}.{name}".lstrip(".")
        if name not in fields and (home := _HOMES.get(name)):
            raise fault(folder, key, f"this key belongs {home}")
        require_known(folder, key, name, fields, "key")
        if fields[name] in (Late, Term):
            value = _checked(folder, value, fields[name], key)
        elif name == "assignments":
            tables = _as_table(folder, value, key).items()
            value = {hw: _checked(folder, own, Changes, f"{key}.{hw}") for hw, own in tables}
        elif name == "points":
            for exercise, points in _as_table(folder, value, key).items():
                _require_type(folder, f"{key}.{exercise}", points, _Points)
        else:
            # TOML reads a deadline without quotes as a datetime, which is a kind of date.
            value = value.isoformat() if isinstance(value, date) else value
            _require_type(folder, key, value, fields[name])
        checked[name] = value
    return checked


def _as_table(folder: Path, value: object, key: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise fault(folder, key, f"it must be a table, written [{key}] on a line of its own")
    return value


def _require_type(folder: Path, key: str, value: object, kind: Any) -> None:
    try:
        msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        cause = str(error).replace(" | null", "")
        for word, plain in _PLAIN_TYPES.items():
            cause = cause.replace(f"`{word}`", plain)
        raise fault(folder, key, f"{value!r} will not do. {cause}") from error


# A key that is typed under the wrong heading becomes a part of that heading's table.
_HOMES = {
    **dict.fromkeys(Settings.__struct_fields__, "above the first [heading]"),
    **dict.fromkeys(Late.__struct_fields__, "under [late]"),
    **dict.fromkeys(Term.__struct_fields__, "under [term]"),
    **dict.fromkeys(
        set(Changes.__struct_fields__) - {"title", "written"}, "under [assignments.NAME]"
    ),
}
_PLAIN_TYPES = {
    "str": "text in quotes",
    "float": "a number",
    "int": "a whole number",
    "bool": "true or false",
    "array": "a list in [brackets]",
    "object": "a table",
}
