"""Turns sheets into HTML. Formulas become MathML, which a browser shows with no script or font."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from autograder.errors import CourseError
from autograder.messages import Message, language_tag
from autograder.messages.text import printable


class Sheet(NamedTuple):
    """What starts on a new page. The heading's lines are plain text."""

    title: Message
    lines: Sequence[Message]
    markdown: str


def render_sheets(sheets: Sequence[Sheet]) -> bytes:
    """Return one HTML file that holds these sheets."""
    bodies = [as_html(sheet.markdown) for sheet in sheets]
    page = _template().render(
        title=sheets[0].title, language=language_tag(), sheets=zip(sheets, bodies, strict=True)
    )
    return printable(page).encode()


def as_html(markdown: str) -> Markup:
    """Return the course's Markdown as HTML. Any HTML in it is shown as text."""
    return Markup(_parser().render(markdown))


@cache
def as_mathml(tex: str, is_block: bool = False) -> str:
    """Return a formula as MathML, or raise CourseError if it is not TeX that can be shown."""
    try:
        mathml = convert(tex, display="block" if is_block else "inline")
    except Exception as error:
        raise CourseError(f"${tex}$ cannot be shown: {error!r}") from error
    if "\\" in mathml:
        raise CourseError(f"${tex}$ cannot be shown: it has an unknown command")
    return mathml


@cache
def _parser() -> MarkdownIt:
    def formula(tex: str, options: dict[str, Any]) -> str:
        return as_mathml(tex, options["display_mode"])

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return parser.use(dollarmath_plugin, double_inline=True, renderer=formula)


@cache
def _template() -> jinja2.Template:
    text = Path(__file__).with_name("sheets.html").read_text("utf-8")
    return jinja2.Environment(autoescape=True, trim_blocks=True, finalize=_shown).from_string(text)


def _shown(value: object) -> object:
    return str(value) if isinstance(value, Message) else value
