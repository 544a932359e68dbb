"""Splits source into top-level statements, so that a broken one spoils only itself."""

import __future__

import ast
import re
from collections.abc import Container, Iterator
from types import CodeType
from typing import Literal, NamedTuple

from autograder.sandbox.protocol import NOTEBOOK, Statement
from autograder.sandbox.syntax import NewerSyntax, as_oldest_python
from autograder.sandbox.worker.deferral import defer_entry_errors, defer_signature_errors
from autograder.sandbox.worker.imports import defer_import_errors

# What cannot be parsed raises more than SyntaxError when it is very deeply nested.
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_STARTS_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]| {1,3}def\s")
_STARTS_DEFINITION = re.compile(r"(def|class|import|from)\s|@")
_NAME_BOUND = re.compile(r"^ {0,3}(?:def\s+(\w+)|class\s+(\w+)|(\w+)\s*=)", re.MULTILINE)
_PART_OF_A_BODY = re.compile(r"return\b|.*\n\s+return\b", re.DOTALL)
# After this many errors the lines are probably not code, and only definitions are sought.
_PATIENCE = 30
KEEP_VALUE = "__keep_value__"


class Compiled(NamedTuple):
    """A top-level statement and its code. The code is None if the statement has a syntax error."""

    statement: Statement
    code: CodeType | None


class _Broken(NamedTuple):
    line: int
    text: str
    error: Exception


def compile_statements(
    source: str, filename: str, own_modules: Container[str] = ()
) -> list[Compiled]:
    """Compile each statement by itself. `own_modules` are those that the student handed in."""
    compiled: list[Compiled] = []
    open_function: frozenset[str] = frozenset()
    lines = source.split("\n")
    cell_ends = {number - 1 for number, line in enumerate(lines) if line.startswith("# Cell ")}
    flags, is_in_package = 0, "/" in filename
    for piece, newer in _pieces(lines):
        if isinstance(piece, ast.stmt):
            flags |= _future_flags(piece)
            if not is_in_package:
                piece = _with_absolute_import(piece)
            try:
                compiled.append(
                    _compile(
                        piece, filename, own_modules, flags, newer, piece.end_lineno in cell_ends
                    )
                )
                is_function = isinstance(piece, ast.FunctionDef)
                open_function = compiled[-1].statement.binds if is_function else frozenset()
                continue
            except _UNPARSABLE as error:
                text = "\n".join(lines[piece.lineno - 1 : piece.end_lineno])
                piece = _Broken(piece.lineno, text, error)
        binds = frozenset("".join(names) for names in _NAME_BOUND.findall(piece.text)[:1])
        # A line that has lost its indentation still belongs to the function above it.
        if not _STARTS_DEFINITION.match(piece.text.lstrip()) and _PART_OF_A_BODY.match(piece.text):
            binds |= open_function
        compiled.append(Compiled(_describe_error(piece, binds), None))
    return compiled


def _pieces(lines: list[str]) -> Iterator[tuple[ast.stmt | _Broken, NewerSyntax | None]]:
    """Yield each statement, with the newer syntax in it that had to be rewritten, if any."""
    whole = _rewritten("\n".join(lines), 1)
    if isinstance(whole, list):
        yield from whole
        return
    for piece in _split(lines):
        if not isinstance(piece, _Broken):
            yield piece, None
        elif isinstance(alone := _rewritten(piece.text, piece.line), list):
            yield from alone
        else:  # Any error that is left after rewriting is the student's real one.
            yield piece._replace(error=alone or piece.error), None


def _rewritten(
    text: str, first_line: int
) -> list[tuple[ast.stmt, NewerSyntax | None]] | Exception | None:
    """Parse the text, after rewriting its newer syntax if need be.

    Return the error if the rewritten text does not parse either, or None if the text does not parse
    and has nothing to rewrite.
    """
    found: list[NewerSyntax] = []
    if isinstance(nodes := _parse_text(text, first_line - 1), Exception):
        text, found = as_oldest_python(text)
        if not found:
            return None
        if isinstance(nodes := _parse_text(text, first_line - 1), Exception):
            return nodes
    found = [newer._replace(line=newer.line + first_line - 1) for newer in found]
    return [(node, _first_within(node, found)) for node in nodes]


def _first_within(node: ast.stmt, found: list[NewerSyntax]) -> NewerSyntax | None:
    last_line = node.end_lineno or 0
    return next((newer for newer in found if node.lineno <= newer.line <= last_line), None)


def _keep_value(node: ast.stmt) -> None:
    """Make a cell's last expression keep its value as `_`, as IPython does."""
    if isinstance(node, ast.Expr):
        keep = ast.copy_location(ast.Name(KEEP_VALUE, ast.Load()), node)
        node.value = ast.copy_location(ast.Call(keep, [node.value], []), node)


def _with_absolute_import(node: ast.stmt) -> ast.stmt:
    """Turn a relative import into an absolute one.

    The student's folder may have been a package for them, but here its files stand alone.
    """
    if not (isinstance(node, ast.ImportFrom) and node.level):
        return node
    absolute = ast.ImportFrom(node.module, node.names, 0) if node.module else ast.Import(node.names)
    return ast.copy_location(absolute, node)


def _future_flags(node: ast.stmt) -> int:
    match node:
        case ast.ImportFrom(module="__future__") if "annotations" in (
            alias.name for alias in node.names
        ):
            return __future__.annotations.compiler_flag
    return 0


def _describe_error(piece: _Broken, binds: frozenset[str]) -> Statement:
    error = piece.error
    if isinstance(error, SyntaxError):
        text, line = f"{type(error).__name__}: {error.msg}", error.lineno or piece.line
    else:
        text, line = "SyntaxError: too deeply nested to parse", piece.line
    last_line = piece.line + piece.text.rstrip().count("\n")
    return Statement(piece.line, binds, frozenset(), text, line, last_line=last_line)


def _parse(lines: list[str], start: int, stop: int) -> list[ast.stmt] | Exception:
    return _parse_text("\n".join(lines[start:stop]), start)


def _parse_text(text: str, lines_before: int) -> list[ast.stmt] | Exception:
    try:
        return ast.parse("\n" * lines_before + text + "\n").body
    except _UNPARSABLE as error:
        return error


def _split(lines: list[str]) -> Iterator[ast.stmt | _Broken]:
    """Take the longest run of statements that parses, set the next one aside, and repeat."""
    starts = [index for index, line in enumerate(lines) if _STARTS_STATEMENT.match(line)]
    # A decorator and its function are one statement.
    starts = [index for index in starts if not (index and lines[index - 1].startswith("@"))]
    position = errors = 0
    while isinstance(error := _parse(lines, position, len(lines)), Exception):
        error_line = getattr(error, "lineno", None) or len(lines)
        for start in reversed([index for index in starts if position < index < error_line]):
            if isinstance(before := _parse(lines, position, start), list):
                yield from before
                position = start
                break
        errors += 1
        if errors == _PATIENCE:
            starts = [index for index in starts if _STARTS_DEFINITION.match(lines[index])]
        stop = next((index for index in starts if index > position), len(lines))
        # Alone, the statement gives its own error rather than one further down the file.
        alone = _parse(lines, position, stop)
        if isinstance(alone, list):
            yield from alone
        else:
            yield _Broken(position + 1, "\n".join(lines[position:stop]), alone)
        position = stop
    yield from error


def _compile(
    node: ast.stmt,
    filename: str,
    own_modules: Container[str],
    flags: int,
    newer: NewerSyntax | None,
    ends_a_cell: bool,
) -> Compiled:
    binds, alters = frozenset(_names_bound(node)), frozenset(_names_altered(node))
    kind, does_work = _kind(node), _does_work(node)
    later = frozenset(_names_altered_inside(node) if kind == "definition" else ())
    if ends_a_cell and filename == NOTEBOOK:
        _keep_value(node)
    defer_signature_errors(node, with_annotations=not flags)
    module = defer_import_errors(ast.Module(defer_entry_errors(node), []), own_modules)
    code = compile(module, filename, "exec", flags, dont_inherit=True)
    uses = frozenset(_names_used(code)) - binds
    details = alters, later, kind, does_work, newer, node.end_lineno or node.lineno
    return Compiled(Statement(node.lineno, binds, uses, None, 0, *details), code)


def _kind(node: ast.stmt) -> Literal["definition", "import", "other"]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return "definition"
    parts = node.body if isinstance(node, ast.Try) else [node]
    is_import = any(isinstance(part, ast.Import | ast.ImportFrom) for part in parts)
    return "import" if is_import else "other"


def _does_work(node: ast.AST) -> bool:
    if isinstance(node, ast.FunctionDef):
        defaults = filter(None, (*node.args.defaults, *node.args.kw_defaults))
        return bool(node.decorator_list) or any(map(_does_work, defaults))
    is_work = isinstance(node, ast.Call | ast.For | ast.While | ast.comprehension | ast.BinOp)
    return is_work or any(map(_does_work, ast.iter_child_nodes(node)))


def _names_altered(node: ast.AST) -> Iterator[str]:
    match node:
        case (
            ast.Expr(value=ast.Call(func=ast.Attribute(value=target)))
            | ast.Attribute(value=target, ctx=ast.Store() | ast.Del())
            | ast.Subscript(value=target, ctx=ast.Store() | ast.Del())
        ):
            while isinstance(target, ast.Attribute | ast.Subscript):
                target = target.value
            if isinstance(target, ast.Name):
                yield target.id
        case ast.Global():
            yield from node.names
        case ast.stmt() if not isinstance(node, ast.FunctionDef | ast.ClassDef):
            for child in ast.iter_child_nodes(node):
                yield from _names_altered(child)


def _names_altered_inside(node: ast.stmt) -> Iterator[str]:
    for part in getattr(node, "body", ()):
        is_definition = isinstance(part, ast.FunctionDef | ast.ClassDef)
        yield from (_names_altered_inside if is_definition else _names_altered)(part)


def _names_bound(node: ast.AST) -> Iterator[str]:
    """Yield the module-level names that a statement assigns, or assigns into."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield node.name
        case ast.alias():
            yield node.asname or node.name.partition(".")[0]
        case (
            ast.Name(id=name, ctx=ast.Store())
            | ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
        ):
            yield name
        case ast.Lambda() | ast.comprehension():
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _names_bound(child)


def _names_used(code: CodeType) -> Iterator[str]:
    """Yield every global name that the code may read, and some attribute names besides."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_used(constant)
