"""Prepares a student's own code for a page: highlighted, numbered, and its suspect lines marked."""

import re
from collections.abc import Collection
from functools import cache, lru_cache
from typing import NamedTuple

from markupsafe import Markup, escape
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from autograder.messages.text import printable
from autograder.result import Excerpt, ExerciseResult

# A token gets the first of these classes whose kind it is. `templates/code.css` colours them.
_CLASSES = (
    (String.Doc, "doc"),
    (String, "str"),
    (Comment, "com"),
    (Keyword, "kw"),
    (Operator.Word, "kw"),
    (Number, "num"),
    (Name.Function, "fn"),
    (Name.Builtin, "fn"),
)
# A piece is one line, with any further lines of a string that starts on it.
_PIECE = re.compile(
    r"""(?:#.*|"{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|"[^"\n]*"|'[^'\n]*'|\\\n|.)*+\n?"""
)
_LONGEST_HIGHLIGHTED = 20_000
_LONGEST_LINE = 500
_MOST_LINES = 150
_MOST_SAMPLE_LINES = 12
_MOST_MARKED_LINES = 30


class Line(NamedTuple):
    """One line of a listing, with the number by which the student knows it."""

    number: int
    html: Markup
    is_suspect: bool
    # Lines were left out between the one before and this one.
    follows_gap: bool


class Listing(NamedTuple):
    """One function as a page shows it. `cell` is its cell, if the work is a notebook."""

    cell: int | None
    lines: list[Line]
    # Lines were left out after the last one.
    is_cut: bool

    @property
    def has_suspect(self) -> bool:
        """Whether any of its lines is marked."""
        return any(line.is_suspect for line in self.lines)


class _Highlighted(NamedTuple):
    html: Markup
    is_code: bool


def listings(exercise: ExerciseResult) -> list[Listing]:
    """Return all of an exercise's code, for the student's own page."""
    return [
        _listing(excerpt, exercise.lines, _MOST_LINES, is_brief=False) for excerpt in exercise.code
    ]


def sample_listings(exercise: ExerciseResult) -> list[Listing]:
    """Return the functions with a suspect line, or else the first, in a few lines of bare code."""
    found = [
        _listing(excerpt, exercise.lines, _MOST_SAMPLE_LINES, is_brief=True)
        for excerpt in exercise.code
    ]
    return [listing for listing in found if listing.has_suspect] or found[:1]


def marked_listing(excerpt: Excerpt, marked: Collection[int]) -> Listing:
    """Return the bare code around the marked lines of an excerpt."""
    return _listing(excerpt, marked, _MOST_MARKED_LINES, is_brief=True)


def _listing(excerpt: Excerpt, suspects: Collection[int], most: int, *, is_brief: bool) -> Listing:
    highlighted = _highlight(excerpt.text)
    marked = {line - excerpt.line for line in suspects}.intersection(range(len(highlighted)))
    wanted = [
        index
        for index, line in enumerate(highlighted)
        if line.is_code or index in marked or not is_brief
    ]
    shown = _nearest(wanted, marked, most)
    before = dict(zip(wanted[1:], wanted, strict=False))
    first = excerpt.line_in_cell or excerpt.line
    lines = [
        Line(
            first + index,
            highlighted[index].html,
            is_suspect=index in marked,
            follows_gap=index in before and before[index] not in shown,
        )
        for index in sorted(shown)
    ]
    return Listing(excerpt.cell, lines, is_cut=bool(wanted) and wanted[-1] not in shown)


def _nearest(indices: list[int], marked: set[int], most: int) -> set[int]:
    """Return at most `most` of the indices: the first, and those that are nearest to a mark."""
    if len(indices) <= most:
        return set(indices)
    first, *others = indices
    others.sort(key=lambda index: min(abs(index - mark) for mark in marked or {first}))
    return {first, *others[: most - 1]}


def _highlight(text: str) -> list[_Highlighted]:
    """Return each line of the text as HTML."""
    source = "\n".join(map(_shortened, printable(text).rstrip("\n").split("\n")))
    if len(source) > _LONGEST_HIGHLIGHTED:
        return [_Highlighted(escape(line), bool(line.strip())) for line in source.split("\n")]
    return [line for piece in _PIECE.findall(source + "\n") for line in _highlight_piece(piece)]


@lru_cache(maxsize=2**15)
def _highlight_piece(source: str) -> tuple[_Highlighted, ...]:
    """Lexing is slow, and most of a class's lines and docstrings are the same for many students."""
    lines: list[_Highlighted] = []
    html, is_code = "", False
    for _, kind, token in _lexer().get_tokens_unprocessed(source):
        style = _class_of(kind)
        for number, part in enumerate(token.split("\n")):
            if number:
                lines.append(_Highlighted(Markup(html), is_code))
                html, is_code = "", False
            if part.strip():
                is_code |= style != "doc"
                part = _span(style, part)
            html += part
    return tuple(lines)


@cache
def _lexer() -> PythonLexer:
    """Make the lexer only if there is code to show, since its patterns are slow to compile."""
    return PythonLexer()


def _shortened(line: str) -> str:
    return line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…"


@cache
def _class_of(kind: tuple[str, ...]) -> str:
    return next((style for parent, style in _CLASSES if kind in parent), "")


@lru_cache(maxsize=4096)
def _span(style: str, text: str) -> str:
    escaped = str(escape(text))
    return f'<span class="{style}">{escaped}</span>' if style else escaped
