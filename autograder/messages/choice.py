"""Chooses a language. Where that is English, no catalogue and no module for one is loaded."""

import os
import sys
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from autograder.messages.language import Language

# The engine that a release carries has this file, which holds the code of the release's language.
RELEASED_NAME = "autograder/messages/locale/language.txt"
_AROUND_THE_ENGINE = Path(__file__).parents[2]
# A console may lack a few of a translation's letters, such as those of a formula.
_LEAST_SHARE_SHOWN = 0.9


def released_language(folder: Path = _AROUND_THE_ENGINE) -> str | None:
    """Return the language of the release in a folder, or of the one that this engine came with."""
    try:
        return (folder / RELEASED_NAME).read_text("utf-8", errors="replace").strip() or None
    except OSError:
        return None


def choose_language(
    asked: str | None, course: Path | None, names: Iterable[str] = ()
) -> "Language | None":
    """Return the language that was asked for, or else the release's own. None is English."""
    if (name := asked or released_language()) in (None, "en"):
        return None
    from autograder.messages.language import Language, find_language

    assert name
    return find_language(name, course, names) if asked else Language(name, course, names)


def for_console(language: "Language | None") -> "Language | None":
    """Return the language, or None for English if standard output cannot show its letters."""
    encoding, is_terminal = sys.stdout.encoding or "utf-8", sys.stdout.isatty()
    if is_terminal and os.name == "nt" and not {"WT_SESSION", "TERM_PROGRAM"} & os.environ.keys():
        # The old console of Windows takes any character, but its font follows its code page.
        encoding = os.device_encoding(sys.stdout.fileno()) or encoding
    # Linux's own console, outside any window, draws no wide characters.
    is_narrow = is_terminal and os.environ.get("TERM") == "linux"
    if language is None or (encoding.lower().startswith("utf") and not is_narrow):
        return language
    letters = language.letters()
    shown = letters.encode(encoding, "ignore").decode(encoding)
    lacking = len(letters) - len(shown)
    if is_narrow:
        lacking += sum(unicodedata.east_asian_width(letter) == "W" for letter in shown)
    return language if len(letters) - lacking >= _LEAST_SHARE_SHOWN * len(letters) else None
