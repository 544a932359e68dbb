"""Takes exercises out of the text of an assignment's reference, tests, catalogue and handout."""

import ast
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from autograder.course.cell_ids import prompt_markers
from autograder.course.stubs import top_level_functions
from autograder.messages import Message

_MARKER = re.compile(r" *### (BEGIN|END) SOLUTION\s*")
_DIRECTIVE = re.compile(r"<!-- exercise: *(\w+) -->")
# A block is a fence of code, a folded explanation, or a paragraph.
_BLOCK = re.compile(r"```.*?\n```|<details>.*?</details>|\S.*?(?=\n\n|\n```|\Z)", re.DOTALL)


class CannotGiveError(Exception):
    """A skipped exercise is needed, but its solution would not run in a student's module."""


class Skips(NamedTuple):
    """The skipped exercises that students never see, and those that they are given solved."""

    gone: frozenset[str]
    given: frozenset[str]
    # Of those that are gone, these stay in the reference, since the staff's own code calls them.
    private: frozenset[str]


def plan_skips(reference: str, skipped: Collection[str], others: Collection[str]) -> Skips:
    """Decide which skipped exercises are given, because what remains uses or refers to them.

    `others` are the texts of the tests and the catalogue, without the skipped exercises' parts.
    """
    functions, private = top_level_functions(reference), _private_functions(reference)
    text = "\n".join(others)
    tested = set(re.findall(r"\bstudent\.(\w+)", text)) & set(skipped)
    given = _reached(functions, functions.keys() - skipped - private | tested) & set(skipped)
    for name in sorted(given):
        if helpers := sorted(_names_in(functions[name]) & private):
            raise CannotGiveError(
                f"other exercises need {name}, and it cannot be given, since its solution calls"
                f" {helpers[0]}, which students do not get"
            )
    gone = frozenset(skipped) - given
    mentioned = {name for name in gone if re.search(rf"\b{name}\b", text)}
    return Skips(gone, frozenset(given), gone & _reached(functions, mentioned | private))


def _reached(functions: dict[str, ast.FunctionDef], start: set[str]) -> set[str]:
    """Return these functions, and all that they use directly or through others."""
    reached, pending = set(), list(start)
    while pending:
        reached.add(name := pending.pop())
        pending += _names_in(functions[name]) & functions.keys() - reached
    return reached


def _names_in(function: ast.FunctionDef) -> set[str]:
    """Return the names that a function's code uses, or its docstring quotes or calls."""
    bound = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
    names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
    bound |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
    used = {node.id for node in names}
    used.update(re.findall(r"(?<=`)\w+|\w+(?=\()", ast.get_docstring(function) or ""))
    return used - bound - {function.name}


def _private_functions(reference: str) -> set[str]:
    """Return the reference's own helpers, which are in a solution outside any function."""
    regions = re.findall(r"(?ms)^### BEGIN SOLUTION.*?^### END SOLUTION", reference)
    return set(re.findall(r"(?m)^def (\w+)", "\n".join(regions)))


def reference_with(reference: str, skips: Skips) -> str:
    """Return a reference whose stub has the given exercises solved, and lacks the others."""
    lines = reference.split("\n")
    functions = top_level_functions(reference)
    for name in sorted({*skips.gone, *skips.given}, key=lambda name: -functions[name].lineno):
        start, end = _span(functions[name], lines)
        body = [line for line in lines[start:end] if not _MARKER.fullmatch(line)]
        if name in skips.gone:
            # The blank lines above go too, so that the stub has no gap.
            while not lines[start - 1].strip():
                start -= 1
                body.insert(0, "")
            body = (
                ["### BEGIN SOLUTION", *body, "### END SOLUTION"] if name in skips.private else []
            )
        else:
            body.insert(0, "# This function is given, so there is nothing to write in it.")
        lines[start:end] = body
    return "\n".join(lines)


def without_marked(source: str, marker: str, skipped: Collection[str]) -> str:
    """Return a module without the functions marked `@marker("name", ...)` for these exercises."""
    lines = source.split("\n")
    for function in reversed(ast.parse(source).body):
        if isinstance(function, ast.FunctionDef) and set(_marks(function, marker)) & set(skipped):
            start, end = _span(function, lines)
            while start and not lines[start - 1].strip():
                start -= 1
            del lines[start:end]
    return "\n".join(lines)


def _marks(function: ast.FunctionDef, marker: str) -> Iterator[object]:
    for decorator in function.decorator_list:
        match decorator:
            case ast.Call(func=called, args=[ast.Constant(value=exercise), *_]):
                if ast.unparse(called).rpartition(".")[2] == marker:
                    yield exercise


def _span(function: ast.FunctionDef, lines: list[str]) -> tuple[int, int]:
    """Return the slice of lines that a function has, with its decorators and closing comments."""
    start = min([function.lineno, *(mark.lineno for mark in function.decorator_list)]) - 1
    end = function.end_lineno or function.lineno
    while end < len(lines) and re.match(r"\s+#", lines[end]):
        end += 1
    return start, end


def handout_with(handout: str, skips: Skips) -> str:
    """Return a handout without the skipped tasks, and the experiments that can no longer run."""
    sections: list[list[str]] = [[]]
    for block in _BLOCK.findall(handout):
        if block.startswith("## ") or block == "<!-- summary -->":
            sections.append([])
        sections[-1].append(block.strip())
    return "\n\n".join(block for own in sections for block in _section_with(own, skips)) + "\n"


def _section_with(blocks: list[str], skips: Skips) -> list[str]:
    exercises = set(_DIRECTIVE.findall("\n".join(blocks)))
    # Later cells may need what a plain cell defines, so a section that has one keeps its text.
    is_needed = any(re.match(r"```python\n(?!%%experiment)|<!-- setup", block) for block in blocks)
    if exercises and exercises <= skips.gone and not is_needed:
        return []
    kept: list[str] = []
    follows_dropped_cell = False
    for block in blocks:
        directive = _DIRECTIVE.fullmatch(block)
        cannot_run = block.startswith("```") and skips.gone & set(re.findall(r"\bmy\.(\w+)", block))
        if cannot_run:
            if kept and kept[-1].startswith(prompt_markers()):
                kept.pop()
        elif directive and directive[1] in skips.given:
            kept.append(str(Message("handout.given", name=directive[1])))
        elif not (directive and directive[1] in skips.gone) and not (
            follows_dropped_cell and block.startswith("<details>")
        ):
            kept.append(block)
        follows_dropped_cell = bool(cannot_run)
    return kept
