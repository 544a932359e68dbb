"""Declares the commands that print problem sets."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.options import CourseFolder, Encoding, Lang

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
