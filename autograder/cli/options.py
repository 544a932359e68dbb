"""The arguments and flags that several commands share."""

import codecs
from pathlib import Path
from typing import Annotated

import typer

from autograder import __version__

RUNNING_PANEL = "Running"


def _known_encoding(name: str | None) -> str | None:
    try:
        return name and codecs.lookup(name).name
    except LookupError:
        raise typer.BadParameter(f"there is no encoding {name!r}") from None


CourseFolder = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Use this course: a folder with a course.toml, or a copy."),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        callback=_known_encoding,
        help="The encoding of files that are not Unicode, such as gbk.",
        show_default="detected",
    ),
]
Lang = Annotated[
    str | None,
    typer.Option(
        "--lang",
        metavar="LANG",
        help="The language, such as zh for Chinese.",
        show_default="the folder's or the course's, or en",
    ),
]
Jobs = Annotated[
    int | None,
    typer.Option(
        min=1,
        help="How many submissions to grade at once.",
        show_default="all cores",
        rich_help_panel=RUNNING_PANEL,
    ),
]


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        print(f"linlab {__version__}")
        raise typer.Exit


def common_options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Auto-graded homework on linear models."""
