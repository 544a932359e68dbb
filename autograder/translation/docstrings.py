"""Puts the current language into a module's docstrings, beside their English."""

import ast
import re

from rich.cells import cell_len

from autograder.course.stubs import prose_of
from autograder.messages import translate
from autograder.messages.columns import wrapped

_WIDTH = 100


def with_translations(source: str) -> str:
    """Return the source with each translation between a docstring's English and its examples.

    A stub keeps its version line, so work is of the same version in every language.
    """
    module, lines = ast.parse(source), source.split("\n")
    functions = [node for node in module.body if isinstance(node, ast.FunctionDef)]
    for owner in reversed([module, *functions]):
        assert isinstance(owner, ast.Module | ast.FunctionDef)
        docstring = ast.get_docstring(owner) or ""
        english = prose_of(docstring)
        if not english or (translation := translate(english)) == english:
            continue
        node = owner.body[0]
        indent = lines[node.lineno - 1][: node.col_offset]
        if indent.strip():
            continue  # The docstring shares a line with its `def`.
        examples = docstring.strip().removeprefix(english).strip()
        parts = [english, _fitted(translation, _WIDTH - len(indent)), examples]
        text = "\n\n".join(filter(None, parts)).replace("\\", "\\\\").replace('"""', "'''")
        quoted = f'"""{text}\n"""'.split("\n")
        lines[node.lineno - 1 : node.end_lineno] = [(indent + line).rstrip() for line in quoted]
    return "\n".join(lines)


def _fitted(text: str, width: int) -> str:
    """Break the lines that are too long. An item of a list goes on under its first word."""
    lines = []
    for line in text.split("\n"):
        margin = re.match(r" *(- )?", line)
        assert margin
        start = margin[0]
        first, *rest = wrapped(line.removeprefix(start), width - len(start)) or [""]
        broken = [start + first, *(" " * len(start) + more for more in rest)]
        lines += broken if cell_len(line) > width else [line]
    return "\n".join(lines)
