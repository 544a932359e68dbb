"""Declares the command that prints a problem set."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.options import CourseFolder, Lang

SetName = Annotated[str, typer.Argument(metavar="SET", help="The problem set, such as ps1.")]


def problems(
    name: SetName,
    student: Annotated[
        str | None,
        typer.Option(
            metavar="ID",
            help="Whose sheet: a student id, or `practice`.",
            show_default="STUDENT in your file",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write the sheet as a page, with a file to answer in."),
    ] = None,
    solved: Annotated[
        bool, typer.Option("--solved", help="For staff: give the worked key, as a valid hand-in.")
    ] = False,
    course: CourseFolder = None,
    lang: Lang = None,
) -> int:
    """Print one student's sheet of a problem set."""
    from autograder.cli.commands.sheets.problems import show_problems

    return show_problems(name, student, out, course, lang, solved=solved)
