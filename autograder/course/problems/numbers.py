"""Reads the numbers that students give, and writes the numbers of a key."""

import re
import unicodedata
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.course.problems.questions import Part

_DECIMAL = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?"
_NUMBER = re.compile(rf"({_DECIMAL})(?:/({_DECIMAL}))?(%?)")
_SIGNS = str.maketrans("−–—⁄∕÷。、", "---///.,")
_LONGEST_TEXT = 2000
_LARGEST_DENOMINATOR = 200
_MOST_DECIMALS = 4


def read_numbers(value: object, shape: tuple[int, ...]) -> NDArray[np.float64] | None:
    """Return an answer as an array of this shape, or None if it is not that many numbers.

    A number may also be text, as in "3/4" or "75%". A vector may be a row or a column, and a matrix
    may be one flat list of its rows.
    """
    try:
        array = np.array(_parsed(value), dtype=float)
    except (ValueError, TypeError, ArithmeticError, RecursionError):
        return None
    wanted = np.empty(shape)
    fits = array.squeeze().shape in (wanted.squeeze().shape, (wanted.size,))
    return array.reshape(shape) if fits and np.isfinite(array).all() else None


def _parsed(value: object) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_parsed(item) for item in value]
    if isinstance(value, str) and len(value) <= _LONGEST_TEXT:
        # ¾ becomes 3/4 here, so the space keeps 1¾ from being read as 13/4.
        spaced = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", value)
        text = unicodedata.normalize("NFKC", spaced).translate(_SIGNS)
        items = [item for item in re.split(r"[][(),;]", text) if item.strip()]
        return [_number(item) for item in items] if len(items) != 1 else _number(items[0])
    if isinstance(value, Real) and not isinstance(value, bool):
        return float(value)
    raise TypeError


def _number(text: str) -> float:
    match = _NUMBER.fullmatch(re.sub(r"\s*([-+/%])\s*", r"\1", text.strip()))
    if match is None:
        raise ValueError
    return float(match[1]) / float(match[2] or 1) / (100 if match[3] else 1)


def as_fraction(number: float) -> Fraction | None:
    """Return the short decimal or the simple fraction that a number is, if it is one."""
    decimal = Fraction(round(number * 10**_MOST_DECIMALS), 10**_MOST_DECIMALS)
    if abs(decimal - number) < 1e-10:
        return decimal
    simple = Fraction(number).limit_denominator(_LARGEST_DENOMINATOR)
    return simple if abs(simple - number) < 1e-10 else None


def is_clean(values: NDArray[np.float64], part: Part) -> bool:
    """Say whether an answer can be written as its part's precision promises."""
    if part.precision == "whole":
        return bool((np.abs(values - values.round()) < 1e-9).all())
    return part.precision == "rounded" or None not in map(as_fraction, values.ravel().tolist())


def number_text(number: float, places: int = _MOST_DECIMALS) -> str:
    """Return a number exactly if it is short or simple, and otherwise rounded."""
    if (exact := as_fraction(number)) is None:
        return f"{number:.{places}f}"
    if 10**_MOST_DECIMALS % exact.denominator:
        return str(exact)
    return f"{float(exact):.{_MOST_DECIMALS}f}".rstrip("0").rstrip(".")


def answer_code(values: Any, part: Part) -> str:
    """Return an answer as a student would type it."""
    if np.ndim(values):
        return f"[{', '.join(answer_code(item, part) for item in values)}]"
    return number_text(float(values), part.places)
