"""Lets a statement bind its names although a part of it cannot be evaluated here.

A default, an annotation or one entry of a table may need a package that the answer does not.
"""

import ast
from typing import Any

from autograder.sandbox.worker.imports import BUILTIN_NAME

_PARTS = "__parts__"


def defer_signature_errors(statement: ast.stmt, *, with_annotations: bool) -> None:
    """Defer the errors of the defaults and annotations in a statement."""
    match statement:
        case ast.FunctionDef(args=parameters):
            parameters.defaults = list(map(_attempted, parameters.defaults))
            parameters.kw_defaults = list(map(_attempted, parameters.kw_defaults))
            if with_annotations:
                statement.returns = _attempted(statement.returns)
                for parameter in ast.iter_child_nodes(parameters):
                    if isinstance(parameter, ast.arg):
                        parameter.annotation = _attempted(parameter.annotation)
        case ast.AnnAssign() if with_annotations:
            statement.annotation = _attempted(statement.annotation)
        case ast.ClassDef():
            _defer_in_class(statement, with_annotations)
            return
    for field in ("body", "orelse", "finalbody", "handlers"):
        for child in getattr(statement, field, ()):
            defer_signature_errors(child, with_annotations=with_annotations)


def _defer_in_class(statement: ast.ClassDef, with_annotations: bool) -> None:
    """Defer the errors of a class's members.

    A lambda cannot see a class's own names, so only what uses none of them is deferred.
    """
    own: set[str] = set()
    for member in statement.body:
        match member:
            case ast.FunctionDef() if own.isdisjoint(_names(member.args, member.returns)):
                defer_signature_errors(member, with_annotations=with_annotations)
            case ast.Assign() | ast.AnnAssign() if own.isdisjoint(_names(member.value)):
                member.value = _attempted(member.value)
        is_definition = isinstance(member, ast.FunctionDef | ast.ClassDef)
        own |= {getattr(member, "name", "")} if is_definition else _names(member, stored=True)


def defer_entry_errors(statement: ast.stmt) -> list[ast.stmt]:
    """Defer the errors of the entries in a top-level assignment of a tuple, a list or a dict."""
    if not isinstance(statement, ast.Assign | ast.AnnAssign) or statement.value is None:
        return [statement]
    _defer_entries(statement.value)
    match statement:
        case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values) as parts):
            has_star = any(isinstance(node, ast.Starred) for node in (*targets, *values))
            if len(targets) == len(values) and not has_star:
                # Unpacking a part that is unavailable raises, so the plain names go first.
                order = sorted(range(len(targets)), key=lambda n: isinstance(targets[n], ast.Tuple))
                steps: list[ast.stmt] = [ast.Assign([ast.Name(_PARTS, ast.Store())], parts)]
                steps += [ast.Assign([targets[index]], _part(index)) for index in order]
                steps.append(ast.Delete([ast.Name(_PARTS, ast.Del())]))
                return [
                    ast.fix_missing_locations(ast.copy_location(step, statement)) for step in steps
                ]
    return [statement]


def _part(index: int) -> ast.expr:
    return ast.Subscript(ast.Name(_PARTS, ast.Load()), ast.Constant(index), ast.Load())


def _defer_entries(node: ast.expr) -> bool:
    """Defer the errors of a container's entries, and say whether the node is a container."""

    def deferred(entry: ast.expr) -> Any:
        return entry if _defer_entries(entry) else _attempted(entry)

    match node:
        case ast.Tuple() | ast.List():
            node.elts = list(map(deferred, node.elts))
        case ast.Dict():
            node.values = list(map(deferred, node.values))
        case ast.Call(func=ast.Name(id="dict" | "SimpleNamespace")):
            for keyword in node.keywords:
                keyword.value = deferred(keyword.value)
        case _:
            return False
    return True


def _names(*nodes: ast.AST | None, stored: bool = False) -> set[str]:
    found = (
        part for node in nodes if node for part in ast.walk(node) if isinstance(part, ast.Name)
    )
    return {name.id for name in found if isinstance(name.ctx, ast.Store) == stored}


def _attempted(expression: ast.expr | None) -> Any:
    """Wrap an expression so that it gives an `Unavailable` where it would raise."""
    if not expression or isinstance(expression, ast.Starred):
        return expression
    kinds = {ast.Name} if type(expression) is ast.Name else set(map(type, ast.walk(expression)))
    # Without a name nothing can be missing, and in a lambda the others would mean something else.
    if ast.Name not in kinds or not kinds.isdisjoint((ast.NamedExpr, ast.Yield, ast.Await)):
        return expression
    place: dict[str, Any] = {"lineno": expression.lineno, "col_offset": expression.col_offset}
    unavailable = ast.Name(BUILTIN_NAME, ast.Load(), **place)
    attempt = ast.Attribute(unavailable, "unless_it_works", ast.Load(), **place)
    later = ast.Lambda(ast.arguments([], [], None, [], [], None, []), expression, **place)
    return ast.Call(attempt, [later], [], **place)
