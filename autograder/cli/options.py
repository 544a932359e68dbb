"""The arguments and flags that several commands share."""

import codecs
from pathlib import Path
from typing import Annotated

import typer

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
