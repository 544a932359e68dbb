"""Finds what a test file says in `assert_that` and the like, without running it.

A text is followed back from the assertion, through variables, loops over literal tuples and the
parameters of the file's own helpers. An f-string becomes a pattern with named placeholders.
"""

import ast
import importlib
import inspect
import re
from collections.abc import Iterator
from typing import NamedTuple

# These parameters of the functions in `autograder.testing` are shown to students, if they are text.
_ROLES = {
    "observation": "what is wrong with the result",
    "expected": 'what follows the word "expected"',
    "what": "the name of what is compared",
    "names": "the name of what is compared",
}
_Function = ast.FunctionDef | ast.Lambda


class Said(NamedTuple):
    """One text of a test, and the part that it plays in feedback."""

    text: str
    role: str
    is_pattern: bool


def said_by_tests(tree: ast.Module) -> Iterator[Said]:
    """Yield each text that may reach feedback, other than formulas and the names of variables."""
    flow, signatures = _Flow(tree), dict(_imported_signatures(tree))
    for call in sorted(flow.calls, key=lambda call: (call.lineno, call.col_offset)):
        if (signature := signatures.get(ast.unparse(call.func))) is None:
            continue
        for name, argument in _shown_arguments(call, signature):
            for value in flow.values(argument):
                text, is_pattern = _as_text(value)
                words = re.sub(r"\{\w+\}", "", text) if is_pattern else text
                if re.search(r"[A-Za-z]{2}", words) and (" " in text or name == "expected"):
                    yield Said(text, _ROLES[name], is_pattern)


def _imported_signatures(tree: ast.Module) -> Iterator[tuple[str, inspect.Signature]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith(
            "autograder.testing"
        ):
            module = importlib.import_module(node.module or "")
            for alias in node.names:
                imported = getattr(module, alias.name, None)
                if inspect.isfunction(imported) or alias.name == "Mismatch":
                    assert imported
                    yield alias.asname or alias.name, inspect.signature(imported)


def _shown_arguments(
    call: ast.Call, signature: inspect.Signature
) -> Iterator[tuple[str, ast.expr]]:
    given = [(keyword.arg, keyword.value) for keyword in call.keywords]
    for position, (name, parameter) in enumerate(signature.parameters.items()):
        if parameter.kind is parameter.VAR_POSITIONAL:
            given += [(name, argument) for argument in call.args[position:]]
        elif parameter.kind is not parameter.KEYWORD_ONLY:
            given += [(name, argument) for argument in call.args[position : position + 1]]
    for key, argument in given:
        known = signature.parameters.get(key or "")
        if known and key in _ROLES and "str" in str(known.annotation):
            yield key, argument


def _as_text(node: ast.expr) -> tuple[str, bool]:
    """Return a literal's text and whether it is a pattern. Any other expression has no text."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value, False
    if not isinstance(node, ast.JoinedStr):
        return "", False
    text, names = "", list[str]()
    for part in node.values:
        if isinstance(part, ast.FormattedValue):
            name = part.value.id.lower() if isinstance(part.value, ast.Name) else "value"
            text += f"{{{name}{names.count(name) + 1 if name in names else ''}}}"
            names.append(name)
        else:
            text += _as_text(part)[0]
    return text, bool(names)


class _Flow:
    """Says which expressions a name may stand for, in any order of execution."""

    def __init__(self, tree: ast.Module) -> None:
        self._parents = {
            child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)
        }
        self.calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
        self._following: set[ast.AST] = set()

    def values(self, node: ast.expr) -> list[ast.expr]:
        """Return the expressions that may give a node its value."""
        if node in self._following:
            return []
        self._following.add(node)
        try:
            return self._values(node)
        finally:
            self._following.remove(node)

    def _values(self, node: ast.expr) -> list[ast.expr]:
        match node:
            case ast.Name(id=name):
                return self._bound(name, node)
            case ast.IfExp(body=body, orelse=orelse):
                return self.values(body) + self.values(orelse)
            case ast.BoolOp(values=choices):
                return [value for choice in choices for value in self.values(choice)]
            case ast.Lambda(body=body):
                return self.values(body)
            case ast.Starred(value=sequence) | ast.Subscript(value=sequence):
                return self._items(sequence)
        return [node]

    def _items(self, node: ast.expr) -> list[ast.expr]:
        """Return what may be an item of a sequence, or a value of a dict."""
        items: list[ast.expr] = []
        for sequence in self.values(node):
            match sequence:
                case ast.Tuple(elts=own) | ast.List(elts=own) | ast.Dict(values=own):
                    items += own
                case ast.ListComp(elt=item) | ast.GeneratorExp(elt=item):
                    items.append(item)
                case ast.Call(func=ast.Name(id="zip"), args=columns):
                    items.append(ast.Tuple([ast.Starred(column) for column in columns]))
        return [value for item in items for value in self.values(item)]

    def _scope(self, node: ast.AST) -> ast.AST | None:
        parent = self._parents.get(node)
        while parent and not isinstance(parent, _Function | ast.Module):
            parent = self._parents.get(parent)
        return parent

    def _bound(self, name: str, use: ast.AST) -> list[ast.expr]:
        """Return what a name is bound to in the nearest scope that binds it."""
        if (scope := self._scope(use)) is None:
            return []
        targets = [
            node
            for node in ast.walk(scope)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
            if node.id == name and self._scope(node) is scope
        ]
        passed = self._passed(scope, name) if isinstance(scope, ast.FunctionDef) else None
        if not targets and passed is None:
            return self._bound(name, scope)
        return [value for target in targets for value in self._assigned(target)] + (passed or [])

    def _assigned(self, target: ast.expr) -> list[ast.expr]:
        match self._parents[target]:
            case ast.Assign(value=value) | ast.NamedExpr(value=value):
                return self.values(value)
            case ast.AnnAssign(value=ast.expr() as value):
                return self.values(value)
            case ast.For(iter=sequence) | ast.comprehension(iter=sequence):
                return self._items(sequence)
            case ast.Tuple(elts=names) as whole:
                return [
                    value
                    for row in self._assigned(whole)
                    if isinstance(row, ast.Tuple | ast.List) and len(row.elts) == len(names)
                    for value in self.values(row.elts[names.index(target)])
                ]
        return []

    def _passed(self, function: ast.FunctionDef, name: str) -> list[ast.expr] | None:
        """Return what calls pass for a parameter, or None if the function has no such parameter."""
        own = function.args
        names = [parameter.arg for parameter in own.args]
        defaults: dict[str, ast.expr | None] = dict(
            zip(reversed(names), reversed(own.defaults), strict=False)
        )
        defaults |= zip((only.arg for only in own.kwonlyargs), own.kw_defaults, strict=True)
        is_variadic = own.vararg is not None and own.vararg.arg == name
        if name not in (*names, *defaults) and not is_variadic:
            return None
        passed = [default] if (default := defaults.get(name)) else []
        for call in self.calls:
            if isinstance(call.func, ast.Name) and call.func.id == function.name:
                passed += [keyword.value for keyword in call.keywords if keyword.arg == name]
                if is_variadic:
                    passed.append(ast.Tuple(call.args[len(names) :]))
                elif name in names:
                    passed += call.args[names.index(name) :][:1]
        return [value for argument in passed for value in self.values(argument)]
