"""Finds the template of a message. The id `intake.refused` is `refused` in `intake.toml`."""

import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

ENGLISH_FOLDER = Path(__file__).with_name("english")
# In a course's catalogue, an entry with this context stands for an f-string, and is matched
# against the finished text.
PATTERN = "pattern"
# gettext cannot list entries. So a compiled catalogue has two more under the context INDEX, which
# hold its patterns, and the letters beyond ASCII that it uses.
INDEX, PATTERNS, LETTERS = "index", "patterns", "letters"

# A template that depends on the parameter `count` has the forms "one" and "other". In another
# language it is a function of the count.
Template = str | Mapping[str, str] | Callable[[float], str]
Catalogue = Callable[[str], Template]


def english(message_id: str) -> Template:
    """Return the English template of a message, or raise KeyError if there is none."""
    area, _, name = message_id.partition(".")
    return _english_of(area)[name]


@cache
def _english_of(area: str) -> dict[str, Template]:
    if area not in (path.stem for path in ENGLISH_FOLDER.iterdir()):
        raise KeyError(area)
    return tomllib.loads((ENGLISH_FOLDER / f"{area}.toml").read_text("utf-8"))


CURRENT: ContextVar[Catalogue] = ContextVar("catalogue", default=english)


@contextmanager
def shown_with(catalogue: Catalogue) -> Iterator[None]:
    """Render messages from another catalogue until the block ends."""
    token = CURRENT.set(catalogue)
    try:
        yield
    finally:
        CURRENT.reset(token)
