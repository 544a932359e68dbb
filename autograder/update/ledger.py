"""Records what was released into a folder. `linlab release` and `update` both keep this ledger."""

import hashlib
import json
import os
import shutil
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from autograder.errors import LinlabError
from autograder.messages import Message

LEDGER_NAME = ".linlab-bundle.json"
# This is the part of a bundle that belongs to no assignment, such as the engine.
SHARED = ""


@dataclass
class Ledger:
    """What a folder was given."""

    # This is each file's SHA-256 as released, which tells a student's change from the course's.
    files: dict[str, str] = field(default_factory=dict)
    # This maps each assignment, and SHARED, to the date of its release, in ISO format and UTC.
    dates: dict[str, str] = field(default_factory=dict)

    def to_bytes(self) -> bytes:
        return json.dumps({"format": 1, **asdict(self)}, indent=2).encode()


def read_ledger(path: Path) -> Ledger:
    """Return the ledger in a file, or an empty one if there is no file."""
    if not path.exists():
        return Ledger()
    try:
        match json.loads(path.read_bytes()):
            case {"format": 1, "files": files, **rest}:
                tables: tuple[Any, Any] = (files, rest.get("dates", {}))
                if all(map(_is_table_of_text, tables)):
                    return Ledger(*tables)
        cause: str = Message("error.ledger_format")
    except ValueError as error:
        cause = str(error)
    raise LinlabError(Message("error.damaged_ledger", file=path, cause=cause))


def _is_table_of_text(table: object) -> bool:
    return isinstance(table, dict) and all(isinstance(value, str) for value in table.values())


def digest(data: bytes) -> str:
    """Return the hash by which the ledger knows a file's contents."""
    return hashlib.sha256(data).hexdigest()


def stays_inside(name: str) -> bool:
    """Say whether a path of a ledger stays inside its folder, on any system."""
    path = PurePosixPath(name)
    return not (path.anchor or ".." in path.parts or "\\" in name or ":" in name)


def is_script(data: bytes) -> bool:
    """Say whether a released file must be executable."""
    return data.startswith(b"#!")


def write_file(path: Path, data: bytes, *, durable: bool = False) -> None:
    """Write a file whole or not at all, and keep its permissions. A script is made executable.

    A `durable` file also survives a power cut. `autograder.files` cannot be used for this, since it
    imports a package that may not be installed yet.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    # The name is always the same, so a repeat clears away what a killed process has left.
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        with suppress(OSError):  # Some drives have no permissions.
            mode = (path if path.exists() else partial).stat().st_mode
            partial.chmod(mode | 0o200 | (0o111 if is_script(data) else 0))
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


def name_beside(path: Path, data: bytes, suffix: str) -> Path:
    """Return a name for another version of a file, at which it overwrites nothing."""
    copy = path.with_name(path.name + suffix)
    while copy.exists() and copy.read_bytes() != data:
        copy = copy.with_name(copy.name + suffix)
    return copy


def remove_file(path: Path) -> None:
    """Remove a file that a release no longer has, with its compiled form and any emptied folder."""
    path.unlink(missing_ok=True)
    shutil.rmtree(path.parent / "__pycache__", ignore_errors=True)
    with suppress(OSError):  # Only an empty folder goes.
        os.removedirs(path.parent)
