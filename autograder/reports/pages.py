"""Fills in the templates of the HTML pages. Everything that is put into a page is escaped."""

import re
from collections.abc import Iterable
from functools import cache

import jinja2
from markupsafe import Markup, escape

from autograder.files import file_name
from autograder.messages import Message, language_tag, translate
from autograder.messages.text import points, printable
from autograder.reports.listing import listings
from autograder.reports.wording import change_word, follow_through_note, status_word

# This stands for a parameter while a message's own words are marked up. No catalogue holds a NUL.
_SLOT = re.compile(r"\0(\d+)\0")


def render(template: str, /, **values: object) -> str:
    """Return the page that a file in `templates/` gives with these values."""
    return printable(_environment().get_template(template).render(values))


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("autograder.reports"),
        autoescape=True,
        extensions=["jinja2.ext.do"],
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        change_word=change_word,
        file_name=file_name,
        follow_through_note=follow_through_note,
        listings=listings,
        plain=str,
        points=points,
        prose=_prose,
        separated=_separated,
        status_word=status_word,
        translate=translate,
    )
    environment.globals.update(language_tag=language_tag, say=_say, sentences=_sentences)
    return environment


def _say(message_id: str, /, **parameters: object) -> Markup:
    """Render a message as HTML. Its own `**` and backticks are markup, and no parameter's are.

    A parameter is escaped, unless it is HTML already, such as a link.
    """
    texts: list[Markup] = []

    def slot(value: object) -> object:
        if isinstance(value, list):
            return list(map(slot, value))
        if not isinstance(value, str):
            return value
        texts.append(_html(value))
        return f"\0{len(texts) - 1}\0"

    slots = {name: slot(value) for name, value in parameters.items()}
    words = str(_prose(Message(message_id, **slots)))
    html = re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", words)
    return Markup(_SLOT.sub(lambda match: str(texts[int(match[1])]), html))


def _sentences(*parts: str | jinja2.Undefined) -> Markup:
    """Join the sentences that are not empty. An `if` without an `else` gives an empty one."""
    return _say("common.separator_sentences").join(_html(part) for part in parts if part)


def _separated(items: Iterable[str]) -> Markup:
    """Join names that may hold commas themselves."""
    return _say("page.separator").join(map(_html, items))


def _html(text: object) -> Markup:
    return text if isinstance(text, Markup) else escape(str(text))


def _prose(text: str) -> Markup:
    """Render a message or plain text as escaped HTML, in which what is in backticks is code."""
    # Splitting on a group puts the text in backticks at the odd places.
    pieces = re.split(r"`([^`\n]+)`", str(text))
    return Markup().join(
        Markup("<code>{}</code>").format(piece) if index % 2 else piece
        for index, piece in enumerate(pieces)
    )
