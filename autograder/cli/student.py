"""Declares the students' commands, which are all that a bundle has."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.options import CourseFolder, Encoding, Lang
from autograder.cli.output import use_language
from autograder.cli.problems import problems
from autograder.cli.running import Commands, make_app, run
from autograder.errors import LinlabError
from autograder.messages import Message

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
    from autograder.cli.commands import check as commands

    target = commands.target_of(words, course, lang)
    if debug:
        return commands.debug(target)
    if watch:
        return commands.watch(target, encoding, hidden)
    return commands.check(target, encoding, json, hidden)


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
    from autograder.cli.commands.check import target_of
    from autograder.cli.commands.submit import submit

    return submit(target_of(words, course, lang), out, encoding)


def hint(words: Words = None, course: CourseFolder = None, lang: Lang = None) -> int:
    """Give an exercise's next hint. The default is the first exercise that does not pass."""
    from autograder.cli.commands import check as commands

    return commands.hint(commands.target_of(words, course, lang))


def list_progress(course: CourseFolder = None, lang: Lang = None) -> int:
    """Show your progress on each assignment."""
    from autograder.cli.commands import check as commands

    use_language(lang, course)
    return commands.list_progress(course)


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
