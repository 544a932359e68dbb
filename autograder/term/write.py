"""Reads the graded folders, and writes the term's folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from autograder.errors import LinlabError
from autograder.files import write_if_changed
from autograder.gradebook.store import RECORD_NAME
from autograder.messages import Message
from autograder.messages.storage import encode_json
from autograder.overlay.settings import settings_sha256
from autograder.platforms.roster import read_roster
from autograder.reports.tables import render_csv
from autograder.term.folders import read_folders
from autograder.term.ideas import find_ideas
from autograder.term.page import render_page
from autograder.term.people import find_members
from autograder.term.record import TERM_FILES, TERM_NAME, Term
from autograder.term.table import term_rows
from autograder.term.totals import Rules, add_up


def write_term(
    folders: Sequence[Path],
    out: Path,
    *,
    slip_days: int | None = None,
    drop_lowest: int | None = None,
    weights: Mapping[str, float] | None = None,
    default_weights: Mapping[str, float] | None = None,
    roster: Path | None = None,
    id_column: str | None = None,
    encoding: str | None = None,
    title: str | None = None,
    course: Path | None = None,
    language: str = "",
) -> Term:
    """Add up the graded folders, write the three files of `out`, and return the term.

    Each name in `weights` must be the assignment of a folder. `default_weights` gives way to
    `weights`, and may also name assignments that have not been graded yet. `course` is the
    folder of the `course.toml` that the rules came from. The page is in the current language, and
    the term remembers `language` for the next run.
    """
    _check_out(out, folders, roster)
    if id_column and not roster:
        raise LinlabError("--id-column names a column of --roster, which is missing")
    people = read_roster(roster, id_column, encoding) if roster else None
    graded = read_folders(folders)
    names = {folder.name for folder in graded}
    defaults = {name: weight for name, weight in (default_weights or {}).items() if name in names}
    rules = Rules(slip_days or 0, drop_lowest or 0, {**defaults, **(weights or {})})
    rules.check(graded)
    members = {member.id: member for member in find_members(graded, people)}
    term = add_up(graded, list(members.values()), rules, title or Message("term.title"), out)
    term.language = language
    if course:
        term.course, term.settings_sha256 = str(course.resolve()), settings_sha256(course)
    ideas = find_ideas(graded, [members[student.student] for student in term.students])
    term.cautions += ideas.cautions
    # All three are made before any is written. The record goes first, as it marks the folder.
    contents = (
        encode_json(term, 1),
        render_csv(term_rows(term)),
        render_page(term, ideas).encode(),
    )
    for name, data in zip(TERM_FILES, contents, strict=True):
        write_if_changed(out / name, data)
    return term


def _graded_folder_around(path: Path) -> Path | None:
    """Return the folder written by `linlab grade` that is or holds a path, if there is one."""
    place = path.resolve()
    return next((at for at in (place, *place.parents) if (at / RECORD_NAME).is_file()), None)


def _check_out(out: Path, folders: Sequence[Path], roster: Path | None) -> None:
    """Raise LinlabError if writing to `out` would change an input, or someone else's file."""
    if not folders:
        raise LinlabError("give at least one folder that `linlab grade` wrote")
    if out.resolve() in [folder.resolve() for folder in folders]:
        raise LinlabError(f"{out} is both --out and a folder to read; the term needs its own")
    if graded := _graded_folder_around(out):
        raise LinlabError(f"--out would write in the graded folder {graded}; choose one outside it")
    if roster and roster.resolve() in [(out / name).resolve() for name in TERM_FILES]:
        raise LinlabError(f"--out would replace the roster {roster}; copy it to another name")
    others = [name for name in TERM_FILES if (out / name).exists()]
    if others and TERM_NAME not in others:
        raise LinlabError(f"{out} has a {others[0]} but no {TERM_NAME}; use another --out")
