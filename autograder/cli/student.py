"""Declares the students' commands, which are all that a bundle has."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.cli.options import CourseFolder, Encoding, Lang
from autograder.cli.output import use_language
from autograder.cli.problems import problems
from autograder.cli.running import Commands, make_app, run
from autograder.errors import LinlabError
from autograder.messages import Message

if TYPE_CHECKING:
    from autograder.student.target import Target

Words = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[HW] [FILE] [EXERCISE]",
        help="What to work on, such as hw6 or sigmoid. The rest is found from the current folder.",
        show_default=False,
    ),
]


def check(
    words: Words = None,
    watch: Annotated[bool, typer.Option("--watch", help="Check again at every save.")] = False,
    debug: Annotated[
        bool, typer.Option("--debug", help="Run in this process, so that breakpoint() works.")
    ] = False,
    json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    encoding: Encoding = None,
    course: CourseFolder = None,
    hidden: Annotated[
        bool, typer.Option("--hidden", help="Run the hidden tests, in a bundle for self-study.")
    ] = False,
    lang: Lang = None,
) -> int:
    """Run the public tests on your module. Exits 0 only if all pass."""
    use_language(lang, course)
    if watch + debug + json > 1:
        raise LinlabError(Message("error.one_mode"))
    if hidden and debug:
        raise LinlabError(Message("error.debug_is_public"))
    from autograder.sandbox.launch import starting_early

    # The workers' interpreter starts on another core while this one imports all the rest.
    with nullcontext() if debug or watch else starting_early() as start:
        from autograder.cli.commands import check as commands

        target = _target(words, course, lang)
        if debug:
            return commands.debug(target)
        if watch:
            return commands.watch(target, encoding, hidden)
        return commands.check(target, encoding, json, hidden, start)


def submit(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[HW] [FILE]", help="What to pack, such as hw6.", show_default=False
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The zip to write.", show_default="HW-hand-in.zip"),
    ] = None,
    encoding: Encoding = None,
    course: CourseFolder = None,
    lang: Lang = None,
) -> int:
    """Pack your work into a zip to hand in, and print a receipt. Failing tests do not stop it."""
    from autograder.cli.commands.submit import submit

    return submit(_target(words, course, lang), out, encoding)


def hint(words: Words = None, course: CourseFolder = None, lang: Lang = None) -> int:
    """Give an exercise's next hint. The default is the first exercise that does not pass."""
    from autograder.cli.commands import check as commands

    return commands.hint(_target(words, course, lang))


def list_progress(course: CourseFolder = None, lang: Lang = None) -> int:
    """Show your progress on each assignment."""
    from autograder.cli.commands import check as commands

    use_language(lang, course)
    return commands.list_progress(course)


def _target(words: list[str] | None, course: Path | None, lang: str | None) -> "Target":
    """Return what the words mean, and print in the language from here on."""
    from autograder.student.target import find_target

    use_language(lang, course)
    target = find_target(words or [], course)
    use_language(lang, target.assignment.course, [target.assignment.name])
    return target


COMMANDS: Commands = {
    "check": check,
    "hint": hint,
    "list": list_progress,
    "problems": problems,
    "submit": submit,
}


def main() -> None:
    """Run the `linlab` of a students' bundle."""
    run(make_app({"Commands": COMMANDS}))
