"""Prints one line at a time, in a command's language. No user's text can act on the terminal."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.messages.choice import choose_language, for_console, released_language
from autograder.messages.current import set_language
from autograder.messages.text import one_line

if TYPE_CHECKING:
    from autograder.messages.language import Language


def say(text: str) -> None:
    """Print a line of a command's output."""
    print(one_line(text))


def warn(text: str) -> None:
    """Print a line that needs the reader's attention."""
    say(f"! {text}")


def say_on_stderr(text: str) -> None:
    """Print a line that is no part of a command's output."""
    print(one_line(text), file=sys.stderr)


def use_language(
    lang: str | None, course: Path | None, names: Iterable[str] = ()
) -> "Language | None":
    """Print in the language of `--lang`, or of the bundle, until the command ends.

    A console that cannot show the language gets English. So write files under `in_language`, with
    the language that this returns. `names` are the assignments whose texts will be shown.
    """
    if course is None and (lang or released_language()):
        from autograder.course.layout import Course

        course = Course.built_in().folder
    language = choose_language(lang, course, names)
    set_language(for_console(language))
    return language
