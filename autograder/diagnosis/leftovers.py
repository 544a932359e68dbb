"""Tells an answer that still has the stub's `raise NotImplementedError` from an untouched stub."""

import ast
from functools import lru_cache
from typing import NamedTuple

from autograder.course.layout import Assignment
from autograder.course.stubs import make_stub
from autograder.messages import Message
from autograder.sandbox.module import SandboxedModule
from autograder.sandbox.syntax import as_oldest_python


class Leftover(NamedTuple):
    """A function that has the student's code as well as the `raise`, and what to tell them."""

    function: str
    message: str


def leftover_raise(line: int, program: SandboxedModule, assignment: Assignment) -> Leftover | None:
    """Describe the `raise` on this line, unless the student wrote nothing else in its function."""
    function = _function_at(line, program)
    if function is None:
        return None
    statements = _simple_statements(function)
    if not any(isinstance(node, ast.Raise) and node.lineno == line for node in statements):
        return None
    if not (work := list(filter(_is_work, statements))):
        return None
    given = _given_code(assignment, function.name)
    own = [node for node in work if ast.dump(node) not in given]
    if not own:
        return None
    if any(node.lineno > line for node in own):
        message = Message("feedback.code_under_raise", line=line, name=function.name)
    else:
        message = Message("feedback.code_above_raise", line=line, name=function.name)
    return Leftover(function.name, message)


def _function_at(line: int, program: SandboxedModule) -> ast.FunctionDef | None:
    """Return the top-level function that holds a line. The rest of the source need not parse."""
    for statement in program.statements:
        if statement.line <= line <= statement.last_line:
            lines = program.source.split("\n")[statement.line - 1 : statement.last_line]
            text, _ = as_oldest_python("\n" * (statement.line - 1) + "\n".join(lines))
            return next(iter(_functions(text).values()), None)
    return None


def _functions(source: str) -> dict[str, ast.FunctionDef]:
    try:
        body = ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}
    return {node.name: node for node in body if isinstance(node, ast.FunctionDef)}


def _simple_statements(function: ast.FunctionDef) -> list[ast.stmt]:
    """Return the statements at any depth in a function that hold no other statement."""
    return [
        node
        for node in ast.walk(function)
        if isinstance(node, ast.stmt) and not hasattr(node, "body")
    ]


def _is_work(node: ast.stmt) -> bool:
    """Say whether a statement is more than a docstring, `...`, `pass` or a `raise`."""
    if isinstance(node, ast.Expr):
        return not isinstance(node.value, ast.Constant)
    return not isinstance(node, ast.Pass | ast.Raise)


def _given_code(assignment: Assignment, name: str) -> frozenset[str]:
    """Return the statements that the stub already has in a function, if the stub can be made."""
    if not assignment.reference_path.is_file():
        return frozenset()
    return _statements_of(make_stub(assignment), name)


@lru_cache(maxsize=64)
def _statements_of(source: str, name: str) -> frozenset[str]:
    function = _functions(source).get(name)
    return frozenset(map(ast.dump, _simple_statements(function) if function else ()))
