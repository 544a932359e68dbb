"""Writes `answers.md`, in which students answer the written questions, and reads it back.

`start.py update` imports this module, so it can use only the standard library.
"""

import re
from collections.abc import Iterable

from autograder.messages import Message, translate
from autograder.messages.text import TRANSLATION, with_english

ANSWERS_NAME = "answers.md"
# This is the name of the lines that come before the first question.
INTRODUCTION = ""
_PLACEHOLDER = "(Write your answer here.)"
_HEADING = re.compile(
    rf"(?P<level>#*)[\s*]*{TRANSLATION}Question\b[\s\d.:：]*?(?P<tick>`?)(?P<name>\w+)`?[\s*]*"
    r"(?P<points>[(（][\d.]+ points?[)）])?[\s*#]*",
    re.IGNORECASE | re.ASCII,
)
# The pattern is slow on a long line of digits, and no heading is this long.
_LONGEST_HEADING = 200
_LABEL_AS_TYPED = re.compile(
    rf"^(?![ \t]*>)[ \t#*_]*{TRANSLATION}Your answer[*_]*(?:[:：][*_]*|$)", re.I | re.M
)
_PLACEHOLDER_AS_TYPED = re.compile(r"\(?Write your answer here\.?\)?")


def make_answers(assignment: str, questions: Iterable[tuple[str, float, str]]) -> str:
    """Return the file as students get it. Each question is its name, its points and its text."""
    parts = [str(Message("answers.introduction", assignment=assignment))]
    word = with_english(Message("answers.question"))
    label = with_english(Message("answers.your_answer"))
    # A translated placeholder could not be told from an answer, so a translation has none.
    placeholder = _PLACEHOLDER if label == Message("answers.your_answer") else ""
    for name, points, text in questions:
        quoted = "\n".join(f"> {line}".rstrip() for line in translate(text).strip().split("\n"))
        heading = f"## {word} `{name}` ({points:g} point{'' if points == 1 else 's'})"
        parts += [heading, quoted, f"**{label}:**", placeholder]
    return "\n\n".join(parts) + "\n"


def read_answers(text: str) -> dict[str, str]:
    """Map each question that has a heading to its answer, which is empty if none was written.

    An answer is all that is under the heading, other than the question and the prompts. It may be
    above or beside "Your answer", and may have headings and quotations of its own.
    """
    sections = split_questions(text)
    return {name: _answer(lines) for name, lines in sections.items() if name != INTRODUCTION}


def split_questions(text: str) -> dict[str, list[str]]:
    """Map each question to its lines, from its heading on. A repeated heading adds to them."""
    sections: dict[str, list[str]] = {INTRODUCTION: []}
    name = INTRODUCTION
    for line in re.split(r"\r\n?|\n", text.removeprefix("\ufeff")):
        name = _question_of(line) or name
        sections.setdefault(name, []).append(line)
    return sections


def _question_of(line: str) -> str | None:
    """Return the question that a line is the heading of. Some editors escape its punctuation."""
    if len(line) > _LONGEST_HEADING:
        return None
    match = _HEADING.fullmatch(line.replace("\\", "").strip())
    if match and (match["points"] or (match["level"] and (match["tick"] or "_" in match["name"]))):
        return match["name"]
    return None


def _answer(lines: list[str]) -> str:
    kept = []
    has_label = any(map(_LABEL_AS_TYPED.match, lines))
    is_in_question = True
    for line in lines:
        if _question_of(line):
            is_in_question = True
        elif is_in_question and (label := _LABEL_AS_TYPED.match(line)):
            is_in_question = False
            kept.append(line[label.end() :].lstrip())
        elif not (is_in_question and line.lstrip().startswith(">")):
            # Without the label, the question ends at the student's first line.
            is_in_question &= has_label or not line.strip()
            kept.append(line)
    answer = _PLACEHOLDER_AS_TYPED.sub("", "\n".join(kept))
    return re.sub(r"\A\s*\n", "", answer).rstrip()
