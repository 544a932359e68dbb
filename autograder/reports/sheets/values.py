"""Puts a student's numbers into the text of a problem.

`<<x>>` is a number, a vector or a matrix, and `<<x[0]>>` is one entry or row. After a colon comes a
style: `term` brackets a negative number, `signed` always has a sign, `sum` adds up a vector's
entries, `column` stands a vector upright, and `cells` spreads it over the cells of a table.
"""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from autograder.course.problems.numbers import number_text
from autograder.errors import CourseError

MATHS = re.compile(r"(\$\$.+?\$\$|\$[^$]+\$)", re.DOTALL)
_PLACEHOLDER = re.compile(r"<<(\w+)((?:\[-?\d+\])*)(?::(\w+))?>>")


def filled(text: str, values: Mapping[str, Any]) -> str:
    """Return a text with each placeholder replaced."""
    pieces = MATHS.split(text)
    return "".join(_filled(piece, values, index % 2 == 1) for index, piece in enumerate(pieces))


def _filled(text: str, values: Mapping[str, Any], is_maths: bool) -> str:
    def replacement(match: re.Match[str]) -> str:
        try:
            value = np.asarray(values[match[1]])[tuple(map(int, re.findall(r"-?\d+", match[2])))]
            if match[3] == "cells":
                return " | ".join(map(_in_prose, value))
            if is_maths:
                return as_tex(value, match[3] or "")
            return f"${as_tex(value, match[3])}$" if match[3] else _in_prose(value)
        except (LookupError, TypeError) as error:
            raise CourseError(f"{match[0]} cannot be filled in: {error!r}") from error

    return _PLACEHOLDER.sub(replacement, text)


def _in_prose(value: Any) -> str:
    return str(value) if isinstance(value, str) else f"${as_tex(value)}$"


def as_tex(value: Any, style: str = "", places: int = 4) -> str:
    """Return a number, a vector or a matrix as TeX."""
    if isinstance(value, str):
        return rf"\text{{{value}}}"
    if np.ndim(value) == 2 or style == "column":
        rows = (" & ".join(as_tex(one, "", places) for one in np.ravel(row)) for row in value)
        return r"\begin{pmatrix} " + r" \\ ".join(rows) + r" \end{pmatrix}"
    if style == "sum":
        return " ".join(as_tex(one, "signed" if n else "") for n, one in enumerate(value))
    if np.ndim(value):
        return "(" + r",\ ".join(as_tex(one, "", places) for one in value) + ")"
    tex = re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", number_text(float(value), places))
    is_negative = tex.startswith("-")
    styled = {"": tex, "term": f"({tex})" if is_negative else tex}
    return (styled | {"signed": tex if is_negative else f"+{tex}"})[style]
