"""Declares the commands with which authors build, prove and release a course."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from autograder.cli.options import CourseFolder, Jobs, Lang
from autograder.cli.running import Commands
from autograder.data.example import Format
from autograder.errors import LinlabError

Names = Annotated[
    list[str] | None,
    typer.Argument(metavar="[HW]...", help="The assignments, such as hw6.", show_default="all"),
]


def audit(
    assignments: Names = None,
    seeds: Annotated[int, typer.Option(min=1, help="How many seeds to try, from 0 up.")] = 1,
    jobs: Jobs = None,
    course: CourseFolder = None,
) -> int:
    """Prove that the tests reject wrong answers and accept right ones. Exits 0 only if so."""
    from autograder.cli.commands.audit import run_audit

    return run_audit(assignments or [], course, seeds, jobs)


def build(
    assignments: Names = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and exit 1 if a file is out of date.")
    ] = False,
    course: CourseFolder = None,
) -> int:
    """Generate the stubs and notebooks in assignments/ from reference/."""
    from autograder.cli.commands.build import build

    return build(course, assignments or [], only_check=check)


def release(
    out: Annotated[
        Path,
        typer.Option(metavar="PATH", help="The folder or the .zip file to write."),
    ],
    assignments: Names = None,
    format: Annotated[
        Literal["bundle", "nbgrader", "gradescope"],
        typer.Option(help="The students' bundle, an nbgrader course, or a Gradescope autograder."),
    ] = "bundle",
    course: CourseFolder = None,
    self_study: Annotated[
        bool,
        typer.Option("--self-study", help="Put the solutions and the hidden tests in the bundle."),
    ] = False,
    lang: Lang = None,
) -> int:
    """Write assignments for students or a platform. No changed file in a folder is overwritten."""
    from autograder.cli.commands.release import release, release_gradescope, release_nbgrader

    if format == "bundle":
        return release(course, assignments or [], out, self_study, lang)
    if self_study:
        raise LinlabError(f"--self-study is for a bundle, not for --format {format}")
    by_format = {"nbgrader": release_nbgrader, "gradescope": release_gradescope}
    return by_format[format](course, assignments or [], out, lang)


def table(
    file: Annotated[
        Path | None,
        typer.Argument(help="A click log, gzipped or not.", show_default="the shipped flights"),
    ] = None,
    test: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="A file of rows to test on.", show_default="the last tenth"
        ),
    ] = None,
    format: Annotated[
        Format | None,
        typer.Option(help="The format of the files.", show_default="from the first line"),
    ] = None,
    rows: Annotated[
        int, typer.Option(min=100, help="The most rows to read from a file.")
    ] = 200_000,
    seed: Annotated[int, typer.Option(min=0, help="The seed of the shuffles and resamples.")] = 0,
    course: CourseFolder = None,
) -> int:
    """Compare logistic regression, a factorization machine and a network on a click log."""
    from autograder.cli.commands.table import table

    return table(course, file, test, format, rows, seed)


def translate(
    language: Annotated[str, typer.Argument(metavar="LANG", help="A language, such as zh or fr.")],
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME]...",
            help="Assignments, `engine`, or a part of it such as engine.check.",
            show_default="all",
        ),
    ] = None,
    check: Annotated[
        bool,
        typer.Option(
            "--check", help="Write nothing, list every fault, and exit 1 if there is one."
        ),
    ] = False,
    stamp: Annotated[
        bool, typer.Option("--stamp", help="Record that the handouts follow today's English.")
    ] = False,
    course: CourseFolder = None,
) -> int:
    """Update a language's catalogues from the English, and say what is missing or stale."""
    from autograder.cli.commands.translate import translate

    if check and stamp:
        raise LinlabError("--check writes nothing, so it cannot go with --stamp")
    return translate(course, language, names or [], only_check=check, stamping=stamp)


COMMANDS: Commands = {
    command.__name__: command for command in (audit, build, release, table, translate)
}
