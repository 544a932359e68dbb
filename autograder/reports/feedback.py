"""`feedback.html`: one page with no script and no outside file."""

import re
from functools import cache

import jinja2
from markupsafe import Markup

from autograder.grading.result import Result
from autograder.reports.wording import follow_through_note, points, printable


def render_feedback(result: Result) -> str:
    return printable(_template().render(result=result))


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("autograder.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(points=points, prose=_prose, follow_through_note=follow_through_note)
    return environment.get_template("feedback.html")


def _prose(text: str) -> Markup:
    """Escaped text in which a `name` is set as code."""
    pieces = re.split(r"`([\w.]+)`", text)
    return Markup().join(
        Markup("<code>{}</code>").format(piece) if index % 2 else piece
        for index, piece in enumerate(pieces)
    )
