"""Holds the language in which text is shown just now."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from autograder.messages.catalogue import english, shown_with

if TYPE_CHECKING:
    from autograder.messages.language import Language

# None stands for English, for which no catalogue is read.
LANGUAGE: ContextVar["Language | None"] = ContextVar("language", default=None)


@contextmanager
def in_language(language: "Language | None") -> Iterator[None]:
    """Show messages and course text in a language until the block ends. None is English."""
    language = None if language is None or language.code == "en" else language
    token = LANGUAGE.set(language)
    try:
        with shown_with(language.template if language else english):
            yield
    finally:
        LANGUAGE.reset(token)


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
