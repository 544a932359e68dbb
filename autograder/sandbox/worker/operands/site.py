"""Finds the operation in the student's source that raised an error."""

import ast
import dis
import re
import warnings
from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from types import TracebackType

import numpy as np
from msgspec.structs import replace

from autograder.sandbox.protocol import (
    MAX_TEXT,
    Site,
    Span,
)
from autograder.sandbox.worker.operands.reader import SiteReader, span_of

_ABOUT_OPERANDS = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError)
# These bounds keep the work so small that it cannot take a call past its time or memory.
_MOST_CHARACTERS = 30_000
_MOST_ENDS_TRIED = 4
_STARTS_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[A-Za-z_@]")
_TESTS_TRUTH = re.compile(r"JUMP.*_IF_(TRUE|FALSE)|TO_BOOL|UNARY_NOT")


def find_site(error: BaseException, sources: Mapping[str, str], main: str) -> Site | None:
    """Return the operation that raised, in the innermost frame of the student's own files.

    `sources` maps their names to their text, and `main` names the file that is graded.
    """
    # A function that the grader answers for raises RuntimeError when it refuses its arguments.
    if not (isinstance(error, _ABOUT_OPERANDS) or type(error) is RuntimeError):
        return None
    own, entry = list[TracebackType](), error.__traceback__
    while entry:
        if entry.tb_frame.f_code.co_filename in sources:
            own.append(entry)
        entry = entry.tb_next
    # A right answer may have top-level statements that fail, and must not pay for this.
    if not own or own[0].tb_frame.f_code.co_name == "<module>":
        return None
    file = own[-1].tb_frame.f_code.co_filename
    try:
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            site = _site_at(own[-1], sources[file], str(error))
    except Exception:  # The error is reported all the same, without its operands.
        return None
    return site and replace(site, file="" if file == main else file[:MAX_TEXT])


def _site_at(entry: TracebackType, source: str, text: str) -> Site | None:
    code = entry.tb_frame.f_code
    position = next(islice(code.co_positions(), entry.tb_lasti // 2, None))
    line, end_line, column, end_column = (number or 0 for number in position)
    path = _path_to(source, (line, column, end_line, end_column))
    if not path:
        return None
    reader = SiteReader(entry.tb_frame, path)
    instruction = dis.opname[code.co_code[entry.tb_lasti]]
    # From Python 3.13 a comparison in a condition tests its own truth.
    if _TESTS_TRUTH.search(instruction) or (instruction == "COMPARE_OP" and "truth value" in text):
        return reader.condition()
    return reader.iteration() if instruction == "GET_ITER" else reader.operation()


@lru_cache(maxsize=64)
def _path_to(source: str, span: Span) -> list[ast.AST]:
    """Return the nodes from a top-level statement down to the one at this span, if there is one."""

    def descend(node: ast.AST) -> list[ast.AST]:
        own = span_of(node) if hasattr(node, "lineno") else None
        if own and not (own[:2] <= span[:2] and span[2:] <= own[2:]):
            return []
        if deeper := next(filter(None, map(descend, ast.iter_child_nodes(node))), None):
            return [node, *deeper]
        # For a method that is called on a later line than its object, only the ends agree.
        return [node] if own and own[2:] == span[2:] else []

    tree = _parse_around(source.split("\n"), span[0])
    return descend(tree) if tree else []


def _parse_around(lines: list[str], line: int) -> ast.Module | None:
    """Parse the top-level statement that holds a line, since the others may be broken."""
    starts = [index for index, text in enumerate(lines) if _STARTS_STATEMENT.match(text)]
    before = [index for index in starts if index < line][::-1]
    after = [index for index in (*starts, len(lines)) if index >= line]
    # A line of a long string can look like the start of a statement.
    definitions = [index for index in before if lines[index].startswith(("def ", "class "))]
    for start in dict.fromkeys(before[:1] + definitions[:1]):
        for stop in after[:_MOST_ENDS_TRIED]:
            if len(text := "\n".join(lines[start:stop])) <= _MOST_CHARACTERS:
                try:
                    return ast.parse("\n" * start + text)
                except SyntaxError:
                    continue
    return None
