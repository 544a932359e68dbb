"""Declares `init` and `new`, and makes every other command use the nearest `course.toml`."""

import functools
from collections.abc import Callable
from inspect import signature
from pathlib import Path
from typing import Annotated, Any

import typer

from autograder.cli.options import CourseFolder
from autograder.cli.output import say, say_on_stderr, use_language
from autograder.cli.running import Commands
from autograder.errors import CourseError, LinlabError
from autograder.messages import Message
from autograder.overlay.settings import SETTINGS_NAME, find_settings, read_settings


def init(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", file_okay=False, help="The folder for your course.")
    ] = Path(),
) -> int:
    """Start a course of your own, as one course.toml over the built-in course."""
    from autograder.overlay import skeleton

    say(Message("course.wrote_settings", file=skeleton.write_settings(folder)))
    return 0


def new(
    assignment: Annotated[str, typer.Argument(metavar="HW", help="The assignment, such as hw11.")],
    exercise: Annotated[
        str | None, typer.Argument(help="The function that students write.", show_default=False)
    ] = None,
    course: CourseFolder = None,
) -> int:
    """Write a working assignment or exercise for you to edit, or copy a built-in assignment."""
    from autograder.course.layout import Course
    from autograder.overlay import skeleton
    from autograder.overlay.resolve import resolve_course

    if (folder := course or find_settings(Path.cwd())) is None:
        raise LinlabError(f"there is no {SETTINGS_NAME} here or above; start with `linlab init`")
    has_settings = (folder / SETTINGS_NAME).is_file()
    own = Course(folder) if has_settings else Course.find(folder)
    is_own = not own.is_bundle and assignment in own.assignment_names
    is_copied = has_settings and not is_own and assignment in Course.built_in().assignment_names
    if is_own and exercise is None:
        raise LinlabError(f"{assignment} is there already; name an exercise to add to it")
    skeleton.check_names(assignment, exercise)
    written = skeleton.copy_assignment(folder, assignment) if is_copied else []
    if exercise or not is_copied:
        written += skeleton.add_exercise(folder, assignment, exercise or "sum_of_squares")
    for path in dict.fromkeys(written):
        say(Message("release.wrote", file=path.relative_to(folder)))
    resolve_course(folder)  # This refuses an unknown assignment or exercise.
    say(describe_course(folder))
    if is_copied:
        say(Message("course.copied", assignment=assignment))
    say(Message("course.edit_and_audit", assignment=assignment))
    return 0


def describe_course(folder: Path | None) -> str:
    """Return the line that says which course a command uses. None is the built-in course."""
    if folder is None:
        return Message("course.built_in")
    if not (folder / SETTINGS_NAME).is_file():
        if not folder.is_dir():
            return Message("course.gone", folder=folder)
        return Message("course.copy", folder=folder)
    from autograder.cli.course_options import checked_settings

    title = checked_settings(folder).title or folder.resolve().name
    return Message("course.own", title=title, file=folder / SETTINGS_NAME)


def language_setting(folder: Path | None) -> str | None:
    """Return the language that a folder's `course.toml` gives, if it has that file."""
    has_settings = folder is not None and (folder / SETTINGS_NAME).is_file()
    return read_settings(folder).language if folder and has_settings else None


def in_nearest_course(commands: Commands) -> Commands:
    """Return the commands, with `--course` resolved and defaulting to the nearest `course.toml`."""
    return {
        name: _with_course(command) if "course" in signature(command).parameters else command
        for name, command in commands.items()
    }


def _with_course(command: Callable[..., int]) -> Callable[..., int]:
    @functools.wraps(command)
    def run(**arguments: Any) -> int:
        from autograder.overlay.resolve import resolve_course, with_source_paths

        # A graded folder remembers its course, so these commands choose for themselves.
        if command.__name__ not in ("grade", "replay", "term"):
            folder = arguments["course"] or find_settings(Path.cwd())
            arguments["course"] = resolve_course(folder)
            if "lang" in arguments and command.__name__ != "release":
                arguments["lang"] = arguments["lang"] or language_setting(folder)
                use_language(arguments["lang"], arguments["course"])
            # `build` names even the built-in course, since that may be used by mistake. So does
            # `release`, once it knows the language of its folder.
            if (folder or command.__name__ == "build") and command.__name__ != "release":
                (say_on_stderr if arguments.get("json") else say)(describe_course(folder))
        try:
            return command(**arguments)
        except CourseError as error:
            raise CourseError(with_source_paths(str(error))) from error

    return run


COMMANDS: Commands = {"init": init, "new": new}
