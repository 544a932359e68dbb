"""What every reader gives, and the names of the formats."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from types import MappingProxyType
from typing import NamedTuple


class Format(StrEnum):
    CRITEO = "criteo"
    IPINYOU = "ipinyou"
    YZX = "yzx"
    LIBSVM = "libsvm"
    CSV = "csv"


class Example(NamedTuple):
    label: int
    record: dict[str, str]  # From field to category, as in hw9.
    amounts: Mapping[str, float] = MappingProxyType({})  # For the fields that do not count as 1.


# Gives None for a line that holds no example: a header or a comment.
Parser = Callable[[str], Example | None]


class BadLine(Exception):
    """What is wrong with a line. The reader adds where it is."""


def quoted(text: str) -> str:
    return repr(text if len(text) <= 40 else f"{text[:40]}...")


def signed_label(text: str) -> int | None:
    """-1, 0 or 1, if that is what the text says."""
    try:
        number = float(text)
    except ValueError:
        return None
    return int(number) if number in (-1, 0, 1) else None


def read_label(text: str) -> int:
    if (label := signed_label(text)) is None:
        raise BadLine(f"the label is {quoted(text)}, not 0, 1, -1 or +1")
    return label
