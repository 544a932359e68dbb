"""Holds the language in which text is shown just now."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from autograder.messages.catalogue import CURRENT, english

if TYPE_CHECKING:
    from autograder.messages.language import Language

# None stands for English, for which no catalogue is read.
LANGUAGE: ContextVar["Language | None"] = ContextVar("language", default=None)


@contextmanager
def in_language(language: "Language | None") -> Iterator[None]:
    """Show messages and course text in a language until the block ends. None is English."""
    before = LANGUAGE.get(), CURRENT.get()
    set_language(language)
    try:
        yield
    finally:
        LANGUAGE.set(before[0])
        CURRENT.set(before[1])


def set_language(language: "Language | None") -> None:
    """Change the language for the rest of the enclosing `in_language` block."""
    LANGUAGE.set(language)
    CURRENT.set(language.template if language and language.code != "en" else english)


def language_code() -> str:
    """Return the current language as it stands in the names of files, such as `pt_BR`."""
    language = LANGUAGE.get()
    return language.code if language else "en"


def language_tag() -> str:
    """Return the current language as a page declares it, such as `pt-BR`."""
    return language_code().replace("_", "-")


def translate(text: str) -> str:
    """Return a course's English text in the current language, or as it is if there is no entry.

    A message is rendered, so a field that may hold either kind can be passed.
    """
    language = LANGUAGE.get()
    return language.translate(text) if language and type(text) is str else str(text)
