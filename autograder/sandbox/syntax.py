"""Finds the syntax of Pythons newer than 3.11 in a text, and says the same in 3.11's.

It reads text rather than a tree, so it gives the same answer under every Python.
"""

import ast
import re
from typing import NamedTuple

OLDEST_PYTHON = (3, 11)
# Closing quotes are optional, so that broken source is still read in one pass.
STRING_OR_COMMENT = (
    r"#[^\n]*"
    r"|'''(?:[^'\\]++|\\[\s\S]|'(?!''))*+(?:''')?"
    r'|"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+(?:""")?'
    r"|'(?:[^'\\\n]|\\[\s\S])*+'?"
    r'|"(?:[^"\\\n]|\\[\s\S])*+"?'
)
_F_STRING = r"(?P<prefix>(?<!\w)(?i:rf|fr|f))(?P<quote>'''|\"\"\"|'|\")"
_IN_CODE = re.compile(
    rf"{_F_STRING}|{STRING_OR_COMMENT}"
    r"|^(?P<indent>[ \t]*+)(?:"
    r"type (?P<alias>\w+)(?:\[[^=\n]*\])? *="
    r"|(?P<generic>(?:def|class) \w+)\[[^\n\[\]]*\]"
    r"|except (?P<errors>[\w.]++(?:, *[\w.]++)+):)",
    re.MULTILINE,
)
_IN_FIELD = re.compile(
    rf"{_F_STRING}|(?:(?<!\w)(?i:rb|br|[rbu]))?(?:{STRING_OR_COMMENT})|!=|[][(){{}}:!]"
)
_IN_TEXT = re.compile(r"\\N\{[^}]*\}|\\[^{}]|[\s\S]")


class NewerSyntax(NamedTuple):
    """One use of syntax that Python 3.11 refuses. `version` is the first that accepts it.

    `what` is an id: "f_string", "type_statement", "type_parameters" or "bare_except_list".
    """

    line: int
    version: tuple[int, int]
    what: str


def as_oldest_python(text: str) -> tuple[str, list[NewerSyntax]]:
    """Return the text as 3.11 would have it, on the same lines, and what was changed."""
    pieces, found, position, line = [], [], 0, 1
    while match := _IN_CODE.search(text, position):
        end, version, what = match.end(), (3, 12), ""
        new = match[0]
        if match["prefix"]:
            try:
                end, new = _f_string(text, match)
            except (ValueError, SyntaxError, RecursionError):
                break
            what = "f_string"
        elif match["alias"]:
            new, what = f"{match['indent']}{match['alias']} =", "type_statement"
        elif match["generic"]:
            new, what = match["indent"] + match["generic"], "type_parameters"
        elif match["errors"]:
            new, version = f"{match['indent']}except ({match['errors']}):", (3, 14)
            what = "bare_except_list"
        line += text.count("\n", position, match.start())
        if new != text[match.start() : end]:
            found.append(NewerSyntax(line, version, what))
        line += text.count("\n", match.start(), end)
        pieces += [text[position : match.start()], new]
        position = end
    return "".join(pieces) + text[position:], found


class _Field(NamedTuple):
    as_written: str
    # This is the same expression, on one line and with no quote or backslash in it.
    plain: str


def _f_string(text: str, opening: re.Match[str]) -> tuple[int, str]:
    """Return where an f-string ends, and how 3.11 would have it."""
    end, parts = _read_f_string(text, opening)
    quote = opening["quote"]
    refused = (quote, "\\", "\n") if len(quote) == 1 else (quote, "\\")

    def spelled(part: str | _Field) -> str:
        if isinstance(part, str):
            return part
        return part.plain if any(mark in part.as_written for mark in refused) else part.as_written

    new = opening[0] + "".join(map(spelled, parts)) + quote
    return end, new + " \\\n" * (text.count("\n", opening.start(), end) - new.count("\n"))


def _read_f_string(text: str, opening: re.Match[str]) -> tuple[int, list[str | _Field]]:
    parts: list[str | _Field] = []
    position, depth = opening.end(), 0
    while depth or not text.startswith(opening["quote"], position):
        if not depth and text.startswith(("{{", "}}"), position):
            parts.append(text[position : position + 2])
            position += 2
            continue
        token = _IN_TEXT.match(text, position)
        if token is None or (token[0] == "\n" and len(opening["quote"]) == 1):
            raise ValueError("the f-string is not closed")
        parts.append(token[0])
        position, depth = token.end(), depth + (token[0] == "{") - (token[0] == "}")
        if token[0] == "{":
            position, field = _read_field(text, position)
            parts.append(field)
    return position + len(opening["quote"]), parts


def _read_field(text: str, start: int) -> tuple[int, _Field]:
    """Read an expression in braces, up to its conversion, its format or its end."""
    plain, position, depth = [], start, 0
    while token := _IN_FIELD.search(text, position):
        plain.append(text[position : token.start()])
        position = token.end()
        if not depth and token[0] in ("}", ":", "!"):
            one_line = "".join(plain).replace("\\\n", " ").replace("\n", " ")
            return token.start(), _Field(text[start : token.start()], one_line)
        if token["prefix"]:
            position, parts = _read_f_string(text, token)
            template = "".join(part for part in parts if isinstance(part, str))
            literal = token[0].lower().replace("f", "") + template + token["quote"]
            fields = [part.plain.rstrip("= ") for part in parts if isinstance(part, _Field)]
            plain.append(f"{_without_quotes(literal)}.format(({'), ('.join(fields)}))")
        elif token[0].endswith(("'", '"')) and not token[0].startswith("#"):
            plain.append(_without_quotes(token[0]))
        elif not token[0].startswith("#"):
            plain.append(token[0])
            depth += (token[0] in "([{") - (token[0] in ")]}")
    raise ValueError("the braces are not closed")


def _without_quotes(literal: str) -> str:
    value = ast.literal_eval(literal)
    data, method = (value.encode(), ".decode()") if isinstance(value, str) else (value, "")
    return f"(0x0{data.hex()}).to_bytes({len(data)}){method}"
