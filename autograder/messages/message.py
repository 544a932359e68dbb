"""A message is an id and parameters. Its words come from a catalogue when it is shown."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from numbers import Integral, Real
from string import Formatter
from typing import Any, Self

from autograder.messages.catalogue import CURRENT, Catalogue, english
from autograder.messages.current import translate

_SEPARATORS = ("list", "and", "or", "clauses", "sentences")
# Plain text in a parameter with one of these names may be the course's, and is looked up as that.
# Any other parameter may be a student's own name for something, and stays as it is.
_COURSE_TEXT = ("cause", "concept", "cover", "expected", "hint", "parts", "title", "what")
# These are Chinese and Japanese characters and their punctuation, which take no space between them.
_UNSPACED = "[\u3001-\u30ff\u3400-\u9fff\uff01-\uff5e]"
_NEEDLESS_SPACE = f"{_UNSPACED} {_UNSPACED}"


class Message(str):
    """Something to tell a person. A parameter may be text, a number, a message or a list of those.

    As a string, a message equals its English, so that it can stand wherever text does. `str()` and
    `format()` render it from the current catalogue. To join messages, make them the parameters of
    another: `+` and `join` would give plain English that can no longer be translated.
    """

    id: str
    parameters: dict[str, Any]

    def __new__(cls, message_id: str, /, **parameters: object) -> Self:
        plain = {name: _as_data(value) for name, value in parameters.items()}
        message = super().__new__(cls, _Renderer(english).render(message_id, plain))
        message.id, message.parameters = message_id, plain
        return message

    def __str__(self) -> str:
        return _Renderer(CURRENT.get()).render(self.id, self.parameters)

    def __format__(self, specification: str) -> str:
        return format(str(self), specification)

    def __reduce__(self) -> tuple[Callable[[], "Message"], tuple[()]]:
        return partial(Message, self.id, **self.parameters), ()


def has_id(text: str, *message_ids: str) -> bool:
    """Say whether the text is a message with one of these ids."""
    return isinstance(text, Message) and text.id in message_ids


def points(value: float) -> str:
    """Return a score with at most two decimals, and no trailing zeros."""
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _as_data(value: object) -> object:
    """Return a parameter in a form that is the same after it has been stored as JSON."""
    if isinstance(value, Message):
        return value
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    return list(map(_as_data, value)) if isinstance(value, list | tuple) else str(value)


def _translated(value: object) -> object:
    if isinstance(value, list):
        return list(map(_translated, value))
    return translate(value) if type(value) is str else value


def _joined(pieces: Iterable[str]) -> str:
    """Join the pieces of a translation, without a space where Chinese meets Chinese.

    A translator puts spaces round a placeholder, not knowing which script its value will be in.
    """
    text = ""
    for piece in pieces:
        if _is_needless_space(text[-2:] + piece[:1]):
            text = text[:-1]
        elif _is_needless_space(text[-1:] + piece[:2]):
            piece = piece[1:]
        text += piece
    return text


def _is_needless_space(three: str) -> bool:
    # The pattern is slow to compile, and English never needs it.
    return max(three, default="") > "\u3000" and bool(re.fullmatch(_NEEDLESS_SPACE, three))


class _Renderer(Formatter):
    """Fills in templates. Besides Python's own formats, a placeholder may have these.

    `{score:points}` is a score. `{names:list}`, `{names:and}`, `{names:or}`, `{facts:clauses}` and
    `{parts:sentences}` join a list. With `code ` in front, as in `{names:code and}`, each item is
    put in backticks.
    """

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def render(self, message_id: str, parameters: dict[str, Any]) -> str:
        template = self._catalogue(message_id)
        if callable(template):
            template = template(parameters["count"])
        elif not isinstance(template, str):
            template = template["one" if parameters["count"] == 1 else "other"]
        if self._catalogue is english:
            return self.vformat(template, (), parameters)
        own = parameters.keys() & _COURSE_TEXT
        parameters = parameters | {name: _translated(parameters[name]) for name in own}
        pieces = []
        for words, name, spec, conversion in self.parse(template):
            pieces.append(words)
            if name is not None:
                value = self.convert_field(parameters[name], conversion)
                pieces.append(self.format_field(value, spec or ""))
        return _joined(pieces)

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Message):
            return self.render(value.id, value.parameters)
        if format_spec == "points":
            return points(value)
        if (separator := format_spec.removeprefix("code ")) in _SEPARATORS:
            items = [self.format_field(item, "") for item in value]
            quoted = [f"`{item}`" for item in items] if separator != format_spec else items
            between = self.render(f"common.separator_{separator}", {})
            pieces = [piece for item in quoted for piece in (between, item)][1:]
            return "".join(pieces) if self._catalogue is english else _joined(pieces)
        return format(value, format_spec)
