"""Gives a graded folder the options in its `course.toml`, except where a flag has been given."""

import copy
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.cli.class_options import FORGET, ClassOptions
from autograder.errors import LinlabError
from autograder.gradebook.deadlines import parse_deadline, parse_duration, parse_zone
from autograder.gradebook.record import ClassRecord
from autograder.messages import Message
from autograder.overlay.settings import (
    SETTINGS_NAME,
    Changes,
    Settings,
    fault,
    find_settings,
    read_settings,
)

# This maps each remembered option to its flag, and to the value that puts it back to its default.
_OPTIONS: dict[str, tuple[str, Any]] = {
    "roster": ("--roster", Path(FORGET)),
    "feedback": ("--feedback", "full"),
    "language": ("--lang", "en"),
    "near_miss": ("--near-miss", 0.0),
    "suspect_lines": ("--suspect-lines", True),
    "keep": ("--keep", "latest"),
    "written": ("--written", False),
    "due": ("--due", FORGET),
    "grace": ("--grace", "0"),
    "penalty": ("--late-penalty", 0.0),
    "cap": ("--late-cap", 100.0),
    "zone": ("--timezone", ""),
}
_NEED_A_DEADLINE = ("grace", "penalty", "cap", "zone")


def checked_settings(folder: Path) -> Settings:
    """Read a `course.toml`, and check its times and percentages as the flags' are checked."""
    settings = read_settings(folder)
    late = settings.late
    values: list[tuple[str, Any, Callable[[Any], object]]] = [
        ("late.grace", late.grace, parse_duration),
        ("late.timezone", late.timezone, parse_zone),
        ("late.penalty", late.penalty, _refuse_fraction),
        ("late.cap", late.cap, _refuse_fraction),
        ("near_miss", settings.near_miss, _refuse_fraction),
    ]
    for name, changes in settings.assignments.items():
        values.append((f"assignments.{name}.due", changes.due, parse_deadline))
    for key, value, check in values:
        try:
            if value is not None:
                check(value)
        except LinlabError as error:
            raise fault(folder, key, str(error)) from error
    return settings


def _refuse_fraction(percent: float) -> None:
    if 0 < percent < 1:
        raise LinlabError(f"it is a percentage, so write {100 * percent:g}, not {percent:g}")


def follow_moved_course(record: ClassRecord, graded: Path) -> None:
    """Give a record whose course is gone the one that its folder, or the working folder, is in."""
    if record.course_folder and not record.course_folder.is_dir():
        found = find_settings(graded.resolve()) or find_settings(Path.cwd())
        record.course = str(found) if found else record.course


def roster_of(folder: Path, settings: Settings) -> Path | None:
    """Return the roster that a `course.toml` names, if it names one. The file must be there."""
    if settings.roster is None:
        return None
    if not (path := folder / Path(settings.roster).expanduser()).is_file():
        raise fault(folder, "roster", f"there is no file {path}")
    return path


def apply_options(flags: ClassOptions, record: ClassRecord) -> list[str]:
    """Put the flags in a record, and the course's options where no flag has ever been given.

    Return a remark for each of the course's options over which an earlier flag wins.
    """
    folder = record.course_folder
    given = {name: value for name in _OPTIONS if (value := getattr(flags, name)) is not None}
    if folder is None or not (folder / SETTINGS_NAME).is_file():
        flags.apply(record)
        record.option_sources |= dict.fromkeys(given, "flag")
        return []
    settings = checked_settings(folder)
    wanted, sources = dict(_course_options(folder, settings, record)), dict(record.option_sources)
    if flags.id_column and "roster" in wanted:
        given.setdefault("roster", wanted.pop("roster"))
    values, remarks = dict(given), []
    for name, (flag, default) in _OPTIONS.items():
        if name in given:
            sources[name] = "course" if _is_same(given[name], wanted.get(name)) else "flag"
        elif sources.get(name) == "flag":
            if name in wanted:
                remarks.append(Message("course.flag_wins", flag=flag))
        elif name in wanted:
            values[name], sources[name] = wanted[name], "course"
        elif sources.pop(name, None):
            values[name] = default
    if values.get("due", record.late) in (None, FORGET):
        values = {name: values[name] for name in values.keys() - _NEED_A_DEADLINE | given.keys()}
    id_column = settings.id_column if sources.get("roster") == "course" else flags.id_column
    replace(flags, id_column=id_column, **values).apply(record)
    record.option_sources = sources
    return list(remarks)


def lags_behind_course(record: ClassRecord) -> bool:
    """Say whether a record's options would change if its `course.toml` were applied again."""
    current = copy.copy(record)
    current.option_sources = dict(record.option_sources)
    apply_options(ClassOptions(), current)
    names = ("roster", "near_miss", "keep", "written", "late")
    return any(getattr(current, name) != getattr(record, name) for name in names)


def _course_options(
    folder: Path, settings: Settings, record: ClassRecord
) -> Iterator[tuple[str, object]]:
    """Yield each option that a course sets for the record's assignment, with its value."""
    changes, late = settings.assignments.get(record.assignment, Changes()), settings.late
    values = {
        "roster": roster_of(folder, settings),
        "feedback": settings.feedback,
        "language": settings.language,
        "near_miss": settings.near_miss,
        "suspect_lines": settings.suspect_lines,
        "keep": settings.keep,
        "written": settings.written if changes.written is None else changes.written,
        "due": changes.due,
        "grace": late.grace,
        "penalty": late.penalty,
        "cap": late.cap,
        "zone": late.timezone,
    }
    return ((name, value) for name, value in values.items() if value is not None)


def _is_same(flag: object, setting: object) -> bool:
    if isinstance(flag, Path) and isinstance(setting, Path):
        return flag.resolve() == setting.resolve()
    return flag == setting
