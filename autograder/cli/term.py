"""`linlab term` adds up the graded folders of a term."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.cli.course_file import describe_course
from autograder.cli.options import CourseFolder, Encoding, Lang
from autograder.cli.output import say, warn
from autograder.cli.running import Commands
from autograder.cli.staff import IdColumn
from autograder.errors import LinlabError
from autograder.messages import Message, in_language
from autograder.overlay.settings import SETTINGS_NAME, Settings, find_settings

if TYPE_CHECKING:
    from autograder.gradebook.record import ClassRecord
    from autograder.messages.language import Language


def term(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="The folders that `grade` wrote.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", file_okay=False, help="The folder for the term.")
    ],
    slip_days: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, help="The late days that each student has free.", show_default="0"
        ),
    ] = None,
    weight: Annotated[
        list[str] | None,
        typer.Option(
            metavar="HW=NUMBER",
            help="Multiply an assignment's score, as in hw1=2. Repeat it for others.",
            show_default="1",
        ),
    ] = None,
    drop_lowest: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, help="Leave out each student's lowest scores.", show_default="0"
        ),
    ] = None,
    roster: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A list of students, or the platform's gradebook.",
            show_default="the folders' own",
        ),
    ] = None,
    id_column: IdColumn = None,
    encoding: Encoding = None,
    title: Annotated[str | None, typer.Option(help="The heading of the page.")] = None,
    course: CourseFolder = None,
    lang: Lang = None,
) -> int:
    """Add up graded folders, with slip days, weights and drops. It changes none of them."""
    from autograder.cli.course_options import roster_of
    from autograder.term.cautions import first_cautions
    from autograder.term.record import PAGE_NAME, TABLE_NAME
    from autograder.term.write import write_term

    records = _records(folders)
    course = _course_of(records, course)
    settings = _settings(course)
    chosen = lang or _remembered_language(out)
    language = _language(chosen or settings.language, course, records)
    say(describe_course(course))
    _check_folders(records, course)
    course = course if course and (course / SETTINGS_NAME).is_file() else None
    weights = {hw: own.weight for hw, own in settings.assignments.items() if own.weight is not None}
    if roster is None and course:
        roster = roster_of(course, settings)
        id_column = id_column or (settings.id_column if roster else None)
    with in_language(language):
        written = write_term(
            folders,
            out,
            slip_days=settings.term.slip_days if slip_days is None else slip_days,
            drop_lowest=settings.term.drop_lowest if drop_lowest is None else drop_lowest,
            weights=_parse_weights(weight or []),
            default_weights=weights,
            roster=roster,
            id_column=id_column,
            encoding=encoding,
            course=course,
            title=title or settings.title,
            language=language.code if chosen else "",
        )
    names = [assignment.name for assignment in written.assignments]
    count, maximum = len(written.students), written.max_total
    say(Message("term.added_up", count=count, assignments=names, maximum=maximum))
    for caution in first_cautions(written, out / PAGE_NAME):
        warn(caution)
    say(Message("term.wrote", table=out / TABLE_NAME, page=out / PAGE_NAME))
    return 0


def _records(folders: list[Path]) -> dict[Path, "ClassRecord"]:
    from autograder.cli.course_options import follow_moved_course
    from autograder.gradebook.store import RECORD_NAME, read_record

    graded = [folder for folder in folders if (folder / RECORD_NAME).is_file()]
    records = {folder: record for folder in graded if (record := read_record(folder))}
    for folder, record in records.items():
        follow_moved_course(record, folder)
    return records


def _course_of(records: dict[Path, "ClassRecord"], given: Path | None) -> Path | None:
    """Return the given course, or the nearest, or else the one that all the folders share."""
    from autograder.overlay.resolve import resolve_course

    courses = {record.course for record in records.values()}
    shared = courses.pop() if len(courses) == 1 else None
    if given and not given.is_dir():
        raise LinlabError(f"{given} is not a course")
    course = given or find_settings(Path.cwd()) or (Path(shared) if shared else None)
    resolve_course(course)  # This refuses an unknown assignment or exercise.
    return course


def _settings(course: Path | None) -> Settings:
    from autograder.cli.course_options import checked_settings

    has_settings = course is not None and (course / SETTINGS_NAME).is_file()
    return checked_settings(course) if course and has_settings else Settings(format=1)


def _remembered_language(out: Path) -> str:
    from autograder.term.record import read_term

    with suppress(OSError, LinlabError):
        return read_term(out).language
    return ""


def _language(
    name: str | None, course: Path | None, records: dict[Path, "ClassRecord"]
) -> "Language":
    """Print in the named language, or else in the one that all the folders share, and return it."""
    from autograder.messages.choice import for_console
    from autograder.messages.current import set_language
    from autograder.messages.language import ENGLISH, Language, find_language
    from autograder.overlay.resolve import catalogues_folder

    folder, names = catalogues_folder(course), [record.assignment for record in records.values()]
    codes = {record.language for record in records.values()}
    shared = Language(codes.pop() if len(codes) == 1 else ENGLISH, folder, names)
    language = find_language(name, folder, names) if name else shared
    set_language(for_console(language))
    return language


def _check_folders(records: dict[Path, "ClassRecord"], course: Path | None) -> None:
    """Check the graded folders against the term's course."""
    from autograder.cli.commands.output_folder import warn_if_course_changed
    from autograder.cli.course_options import lags_behind_course

    for folder, record in records.items():
        if record.course != (course and str(course.resolve())):
            warn(Message("course.term_of_other", folder=folder))
        if lags_behind_course(record):
            raise LinlabError(
                f"{folder} has older options than its {SETTINGS_NAME}; run `linlab report` on it"
            )
        warn_if_course_changed(record)


def _parse_weights(typed: list[str]) -> dict[str, float]:
    weights: dict[str, float] = {}
    for text in typed:
        name, _, number = (part.strip() for part in text.rpartition("="))
        try:
            weight = float(number if name else "")
        except ValueError:
            raise LinlabError(
                f"--weight {text!r} is not a name and a number, as in hw1=2"
            ) from None
        if name in weights and weights[name] != weight:
            raise LinlabError(f"--weight gives {name} both {weights[name]:g} and {weight:g}")
        weights[name] = weight
    return weights


COMMANDS: Commands = {"term": term}
