"""Makes text safe to show, and shortens lists."""

import re
import tomllib

from autograder.messages.catalogue import ENGLISH_FOLDER
from autograder.messages.message import Message
from autograder.messages.message import points as points

# These are the control characters other than tab and newline, the characters that reverse the
# text, and the code points that are no character.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
# This pattern matches what `with_english` puts before the English, if it puts anything.
TRANSLATION = r"(?:[^·\n]{1,40} · )?"


def printable(text: str) -> str:
    """Render a message or plain text, and escape whatever a terminal would act on."""
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), str(text))


def one_line(text: str) -> str:
    """Return the text as `printable` does, with its newlines escaped too."""
    return printable(text).replace("\n", "\\n")


def with_english(message: Message) -> str:
    """Render words that linlab will read back: any translation, a dot, and then the English.

    Only the English is recognised, so the file can be read whichever language it was written in.
    """
    english = str.__str__(message)
    return english if str(message) == english else f"{message} · {english}"


def unfilled(area: str) -> dict[str, Message]:
    """Return an area's messages by name, with their placeholders left for a script to fill in.

    Such a message has only one form, and its placeholders have no format.
    """
    templates = tomllib.loads((ENGLISH_FOLDER / f"{area}.toml").read_text("utf-8"))
    messages = {}
    for name, template in templates.items():
        message_id = f"{area}.{name}"
        messages[name] = Message(
            message_id, **{key: f"{{{key}}}" for key in re.findall(r"{(\w+)}", template)}
        )
    return messages


def count(number: int, noun: str) -> str:
    """Return a number with its English noun. A message uses a template with two forms instead."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listed(names: list[str], most: int = 5) -> str:
    """Return a message that gives the first names, and says how many more there are."""
    if len(names) > most:
        return Message("common.list_and_more", names=names[:most], more=len(names) - most)
    return Message("common.list", names=names)


def sentences(*parts: str) -> str:
    """Return the parts that are not empty as one message."""
    kept = [part for part in parts if part]
    return kept[0] if len(kept) == 1 else Message("common.sentences", parts=kept)
