"""Reads a step's function as one formula, without running it."""

import ast
import copy
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TypeVar

import numpy as np

from autograder.messages import Message

_LONGEST_STATEMENT = 5000
_MOST_STATEMENTS = 2000
_MOST_NODES = 2000
_MOST_WORK = 5000
_DEEPEST_CALL = 12
_STARTS_STATEMENT = re.compile(r"(?m)^(?=[^\s#)\]}])|^ {1,3}(?=def\s)")
_DOCSTRING = re.compile(r'(?s)""".*?"""')
_LIBRARIES = ("numpy", "math", "fractions")
_Names = dict[str, ast.expr]
_Node = TypeVar("_Node", bound=ast.AST)


class NotAFormulaError(Exception):
    """A step's answer is not a formula, or not one that the step accepts."""

    def __init__(self, message: str) -> None:
        self.message = message


class FormulaReader:
    """Turns the functions of one module into single expressions.

    Local variables, constants and the student's own helpers are written out in place, so that
    nothing can hide in them. A library's function becomes its full name, as in `numpy.exp`.
    """

    def __init__(self, source: str, steps: frozenset[str] = frozenset()) -> None:
        # A call of a step that is no formula stays a call, since that step is judged itself.
        self._steps = steps
        self._functions: dict[str, ast.FunctionDef] = {}
        self._globals: _Names = {}
        self._has_star_import = False
        self._work = 0
        for statement in _statements(source):
            if isinstance(statement, ast.FunctionDef):
                if not (_is_stub(statement) and statement.name in self._functions):
                    self._functions[statement.name] = statement
                    self._globals.pop(statement.name, None)
                continue
            with suppress(NotAFormulaError, RecursionError):
                self._bind(statement, self._globals, 0)

    def is_written(self, name: str) -> bool:
        """Say whether the module has a function of this name that goes beyond the stub."""
        return name in self._functions and not _is_stub(self._functions[name])

    def formula(self, name: str, symbols: list[str]) -> ast.expr:
        """Return a function as one expression in these symbols, or raise NotAFormulaError."""
        bound = self._globals.get(name)
        function = bound if isinstance(bound, ast.Lambda) else self._functions.get(name)
        if function is None:
            raise NotAFormulaError(Message("problems.needs_def", name=name))
        self._work = 0
        try:
            return self._called(function, [ast.Name(one) for one in symbols], [], 0)
        except RecursionError:
            raise NotAFormulaError(Message("problems.too_long")) from None

    def _called(
        self,
        function: ast.FunctionDef | ast.Lambda,
        arguments: list[ast.expr],
        keywords: list[ast.keyword],
        depth: int,
    ) -> ast.expr:
        if depth > _DEEPEST_CALL:
            raise NotAFormulaError(Message("problems.too_long"))
        if getattr(function, "decorator_list", None):
            raise _not_a_formula(function)
        parameters = [parameter.arg for parameter in function.args.args]
        defaults = zip(reversed(parameters), reversed(function.args.defaults), strict=False)
        # An inner function has had the names around it put in already.
        outer = {} if isinstance(function, ast.Lambda) else self._globals
        names = outer | {name: self._expanded(value, outer, depth) for name, value in defaults}
        names |= dict(zip(parameters, arguments, strict=False))
        names |= {keyword.arg: keyword.value for keyword in keywords if keyword.arg}
        if isinstance(function, ast.Lambda):
            return self._expanded(function.body, names, depth)
        return self._returned(function.body, names, depth)

    def _returned(self, body: list[ast.stmt], names: _Names, depth: int) -> ast.expr:
        """Return the value of a function's statements. An `if` becomes a choice of two values."""
        for index, statement in enumerate(body):
            match statement:
                case ast.Return(value=ast.expr() as value):
                    return self._expanded(value, names, depth)
                case ast.If(test=test, body=then, orelse=otherwise):
                    first, second = (
                        self._returned([*branch, *body[index + 1 :]], dict(names), depth)
                        for branch in (then, otherwise)
                    )
                    return _limited(ast.IfExp(self._expanded(test, names, depth), first, second))
            self._bind(statement, names, depth)
        return ast.Constant(None)

    def _bind(self, statement: ast.stmt, names: _Names, depth: int) -> None:
        """Add what a statement defines to `names`. A statement of any other kind is refused."""
        match statement:
            case ast.Assign(targets=targets, value=value):
                expanded = self._expanded(value, names, depth)
                for target in targets:
                    names |= _assigned(target, expanded)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                names |= _assigned(target, self._expanded(value, names, depth))
            case ast.AugAssign(target=target, op=operator, value=value):
                combined = ast.BinOp(target, operator, value)
                names |= _assigned(target, self._expanded(combined, names, depth))
            case ast.Import(names=aliases) if all(_is_library(alias.name) for alias in aliases):
                for alias in aliases:
                    module = alias.name if alias.asname else alias.name.partition(".")[0]
                    names[alias.asname or module] = ast.Name(module)
            case ast.ImportFrom(module=str(module), names=aliases) if _is_library(module):
                for alias in aliases:
                    self._has_star_import |= alias.name == "*"
                    names[alias.asname or alias.name] = ast.Name(f"{module}.{alias.name}")
            case ast.FunctionDef(name=name, decorator_list=[]):
                inner = names | _as_themselves(statement.args)
                names[name] = ast.Lambda(
                    statement.args, self._returned(statement.body, inner, depth)
                )
            case ast.Expr(value=ast.Constant() | ast.Call(func=ast.Name(id="print"))) | ast.Pass():
                pass
            case ast.Assert():
                pass
            case _:
                raise _not_a_formula(statement)

    def _expanded(self, node: ast.expr, names: _Names, depth: int) -> ast.expr:
        """Return a copy of an expression, with each name replaced by what it stands for."""
        self._work += 1
        if self._work > _MOST_WORK:
            raise NotAFormulaError(Message("problems.too_long"))
        match node:
            case ast.Name(id=name) if name in names:
                return names[name]
            case ast.Name(id=name) if self._has_star_import and name in np.__all__:
                return ast.Name(f"numpy.{name}")
            case ast.Attribute(value=value, attr=attribute):
                owner = self._expanded(value, names, depth)
                if isinstance(owner, ast.Name) and _is_library(owner.id):
                    return ast.Name(f"{owner.id}.{attribute}")
                return ast.Attribute(owner, attribute)
            case ast.Lambda(args=parameters, body=body):
                inner = names | _as_themselves(parameters)
                return ast.Lambda(parameters, self._expanded(body, inner, depth))
            case ast.GeneratorExp(generators=loops) | ast.ListComp(generators=loops):
                bound = [one for loop in loops for one in ast.walk(loop.target)]
                names = names | {one.id: one for one in bound if isinstance(one, ast.Name)}
        expanded = self._with_children_expanded(node, names, depth)
        return _limited(self._inlined(expanded, depth))

    def _with_children_expanded(self, node: _Node, names: _Names, depth: int) -> _Node:
        def child(value: object) -> object:
            if isinstance(value, list):
                return [child(item) for item in value]
            if isinstance(value, ast.expr):
                return self._expanded(value, names, depth)
            if isinstance(value, ast.keyword | ast.comprehension):
                return self._with_children_expanded(value, names, depth)
            return value

        copied = copy.copy(node)
        for field, value in ast.iter_fields(node):
            setattr(copied, field, child(value))
        return copied

    def _inlined(self, node: ast.expr, depth: int) -> ast.expr:
        """Replace a call of one of the student's own functions with that function's formula."""
        match node:
            case ast.Call(func=ast.Lambda() as function):
                return self._called(function, node.args, node.keywords, depth + 1)
            case ast.Call(func=ast.Name(id=name)) if name in self._functions:
                try:
                    inner = self._called(self._functions[name], node.args, node.keywords, depth + 1)
                except NotAFormulaError:
                    if name not in self._steps:
                        raise
                    return node
                inner = copy.copy(inner)
                vars(inner)["written_as"] = node
                return inner
        return node


def written_as(node: ast.expr) -> ast.Call | None:
    """Return the call of a helper that this part of a formula stands for, if there is one."""
    call: ast.Call | None = vars(node).get("written_as")
    return call


def _statements(source: str) -> Iterator[ast.stmt]:
    """Yield the top-level statements that parse. Each is read alone, as the worker runs it."""
    blanked = _DOCSTRING.sub(lambda text: '"""' + "\n" * text[0].count("\n") + '    """', source)
    line = 0
    for text in _STARTS_STATEMENT.split(blanked)[:_MOST_STATEMENTS]:
        code = re.sub(r"(?m)^\s*?#.*$", lambda comment: "\n" * comment[0].count("\n"), text)
        if len(code) <= _LONGEST_STATEMENT:
            with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
                yield from ast.increment_lineno(ast.parse(code), line).body
        line += text.count("\n")


def _is_stub(function: ast.FunctionDef) -> bool:
    body = function.body[ast.get_docstring(function) is not None :]
    return all(isinstance(statement, ast.Raise | ast.Pass) for statement in body)


def _is_library(name: str) -> bool:
    return name.partition(".")[0] in _LIBRARIES


def _as_themselves(parameters: ast.arguments) -> _Names:
    """Return names that keep an inner function's parameters from being replaced."""
    return {parameter.arg: ast.Name(parameter.arg) for parameter in parameters.args}


def _assigned(target: ast.expr, value: ast.expr) -> _Names:
    match target:
        case ast.Name(id=name):
            return {name: value}
        case ast.Tuple(elts=targets):
            items = value.elts if isinstance(value, ast.Tuple) else []
            if len(items) != len(targets):
                items = [ast.Subscript(value, ast.Constant(n)) for n in range(len(targets))]
            pairs = (_assigned(one, item) for one, item in zip(targets, items, strict=True))
            return {name: item for pair in pairs for name, item in pair.items()}
    raise _not_a_formula(target)


def _limited(node: ast.expr) -> ast.expr:
    for count, _ in enumerate(ast.walk(node)):
        if count > _MOST_NODES:
            raise NotAFormulaError(Message("problems.too_long"))
    return node


def _not_a_formula(node: ast.stmt | ast.expr) -> NotAFormulaError:
    return NotAFormulaError(Message("problems.not_a_formula", line=node.lineno))
