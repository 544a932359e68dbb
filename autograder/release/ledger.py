"""Writes released files into a folder, where someone may already have been working."""

from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from autograder.course.layout import Assignment
from autograder.errors import LinlabError
from autograder.update.ledger import LEDGER_NAME as LEDGER_NAME
from autograder.update.ledger import (
    digest,
    name_beside,
    read_ledger,
    remove_file,
    stays_inside,
    write_file,
)


class Kept(NamedTuple):
    """A file that was changed in the folder, and so was left as it is."""

    path: Path
    # The course's own version was put here, if that has changed too.
    newer: Path | None


class Released(NamedTuple):
    """The assignments that a folder now has, and the files that were left as they were."""

    assignments: list[Assignment]
    kept: list[Kept]


def write_bundle(
    files: dict[str, bytes], out: Path, dates: Mapping[str, str] | None = None
) -> list[Kept]:
    """Write the files into an empty folder or an earlier bundle. Any other folder is refused."""
    is_bundle = (out / "start.py").is_file() and (out / "course").is_dir()
    if not (is_bundle or (out / LEDGER_NAME).exists()) and any(out.glob("[!.]*")):
        raise LinlabError(f"{out} holds files that are not a bundle's; use a new or empty folder")
    return write_keeping_changes(files, out, out / LEDGER_NAME, out, dates)


def write_keeping_changes(
    files: dict[str, bytes],
    out: Path,
    ledger_path: Path,
    aside: Path,
    dates: Mapping[str, str] | None = None,
) -> list[Kept]:
    """Write the files into `out`, but overwrite none that someone has changed there.

    The new version of such a file goes under `aside`. `dates` are recorded in the ledger.
    """
    ledger = read_ledger(ledger_path)
    # The ledger is written first, so that an interrupted release can be repeated.
    write_file(ledger_path, ledger.to_bytes())
    for name in sorted(ledger.files.keys() - files.keys()):
        if _is_engine_file(name) or (name.endswith(".mo") and stays_inside(name)):
            _remove(out / name, ledger.files.pop(name))
    kept = []
    for name, data in files.items():
        path, released = out / name, ledger.files.get(name)
        present = digest(path.read_bytes()) if path.exists() else None
        if present in (None, released):
            if present != digest(data):
                write_file(path, data)
        elif present != digest(data):
            is_newer = released != digest(data)
            kept.append(Kept(path, _put_beside(aside / name, data, ".new") if is_newer else None))
        ledger.files[name] = digest(data)
    ledger.dates |= dates or {}
    write_file(ledger_path, ledger.to_bytes())
    return kept


def _is_engine_file(name: str) -> bool:
    """Say whether a path of the ledger is in the engine, at the top or one folder down."""
    return "autograder" in PurePosixPath(name).parts[:2] and stays_inside(name)


def _remove(path: Path, released: str) -> None:
    """Remove an engine file that is gone, which would otherwise be imported among the new ones."""
    if path.is_file() and digest(data := path.read_bytes()) != released:
        _put_beside(path, data, ".old")
    remove_file(path)


def _put_beside(path: Path, data: bytes, suffix: str) -> Path:
    copy = name_beside(path, data, suffix)
    write_file(copy, data)
    return copy
