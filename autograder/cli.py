"""The staff's `linlab`: the students' commands and these. The work is done elsewhere."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.data.example import Format
from autograder.student.cli import Course, Encoding, app, main

__all__ = ["main"]

Name = Annotated[str, typer.Argument(metavar="HW", help="The assignment, such as hw6.")]
Names = Annotated[list[str] | None, typer.Argument(metavar="[HW]...", show_default="all")]
Out = Annotated[Path, typer.Option(metavar="DIR", file_okay=False, help="Where the results go.")]
Jobs = Annotated[
    int | None, typer.Option(min=1, help="How many to grade at once.", show_default="all cores")
]
Seed = Annotated[int, typer.Option(min=0, max=2**63 - 1, help="Chooses the generated examples.")]


@app.command()
def grade(
    assignment: Name,
    submissions: Annotated[
        Path,
        typer.Argument(help="A folder of students' folders or <student>.py files, or one file."),
    ],
    out: Out,
    jobs: Jobs = None,
    seed: Seed = 0,
    unconfined: Annotated[
        bool, typer.Option("--unconfined", help="Run students' code with all of your own rights.")
    ] = False,
    encoding: Encoding = None,
    course: Course = None,
) -> int:
    """Grade a class with the hidden tests."""
    from autograder import commands

    return commands.grade(
        assignment, submissions, out, course, jobs, seed, encoding, confine=not unconfined
    )


@app.command()
def demo(
    assignment: Name = "hw6",
    out: Out = Path("demo"),
    jobs: Jobs = None,
    seed: Seed = 0,
    course: Course = None,
) -> int:
    """Make a sample class from right answers and catalogued mistakes, and grade it."""
    from autograder import commands

    return commands.demo(assignment, out, course, jobs, seed)


@app.command()
def audit(
    assignments: Names = None,
    seeds: Annotated[int, typer.Option(min=1, help="How many seeds to try, from 0 up.")] = 1,
    jobs: Jobs = None,
    course: Course = None,
) -> int:
    """Prove that the tests reject wrong answers and accept right ones. Exits 0 only if so."""
    from autograder.audit.command import run_audit

    return run_audit(assignments or [], course, seeds, jobs)


@app.command()
def build(
    assignments: Names = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and exit 1 if a file is out of date.")
    ] = False,
    course: Course = None,
) -> int:
    """Generate the stubs and notebooks in assignments/ from reference/."""
    from autograder.publish import commands

    return commands.build(course, assignments or [], only_check=check)


@app.command()
def release(
    out: Annotated[Path, typer.Option(metavar="DIR", file_okay=False, help="The bundle's folder.")],
    assignments: Names = None,
    course: Course = None,
) -> int:
    """Write the students' bundle, or add assignments to one. No changed file is overwritten."""
    from autograder.publish import commands

    return commands.release(course, assignments or [], out)


@app.command()
def table(
    file: Annotated[
        Path | None,
        typer.Argument(help="A click log, gzipped or not.", show_default="the shipped flights"),
    ] = None,
    test: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The test rows.", show_default="the last tenth"),
    ] = None,
    format: Annotated[
        Format | None, typer.Option(help="Of the files.", show_default="from the first line")
    ] = None,
    rows: Annotated[int, typer.Option(min=100, help="The most to read from a file.")] = 200_000,
    seed: Annotated[int, typer.Option(min=0, help="Chooses the shuffles and resamples.")] = 0,
    course: Course = None,
) -> int:
    """Compare logistic regression, a factorization machine and a network on a click log."""
    from autograder.course.manifest import find_course, load_assignment
    from autograder.course.modules import import_from_reference

    # Training gives away exercises, so it lives with the solutions.
    hw10 = load_assignment(find_course(course), "hw10")
    import_from_reference(hw10, "table").run_table(file, test, format, rows, seed)
    return 0
