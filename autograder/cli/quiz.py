"""Declares the command that sets a problem set on paper."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.options import CourseFolder, Encoding, Lang
from autograder.cli.problems import SetName


def quiz(
    name: SetName,
    roster: Annotated[Path, typer.Option(metavar="FILE", help="The list of students.")],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for the sheets and the key.")
    ],
    only: Annotated[
        str | None,
        typer.Option(
            "--problems", metavar="LIST", help="Which to set, such as 1,3,4.", show_default="all"
        ),
    ] = None,
    occasion: Annotated[
        str,
        typer.Option(
            metavar="WORD",
            help="Draw new numbers from this secret word.",
            show_default="the homework's numbers",
        ),
    ] = "",
    id_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The roster's column of student ids.")
    ] = None,
    encoding: Encoding = None,
    course: CourseFolder = None,
    lang: Lang = None,
) -> int:
    """Write a problem set for paper: a sheet for each student, and a key with worked steps."""
    from autograder.cli.commands.sheets.quiz import write_quiz
    from autograder.platforms.roster import read_roster

    people = read_roster(roster, id_column, encoding)
    return write_quiz(name, people, out, course, lang, only=only, occasion=occasion)
