"""Describes an operation that raised an error: its kind, and what each of its operands was."""

import ast
import math
from collections.abc import Iterator
from types import FrameType
from typing import Any

import numpy as np
from msgspec.structs import replace

from autograder.sandbox.protocol import (
    MAX_DIMENSIONS,
    MAX_NAME,
    MAX_OPERANDS,
    Operand,
    Site,
    SiteKind,
    Span,
)
from autograder.sandbox.worker.operands.evaluation import ARRAYS, COMPREHENSIONS, NUMBERS, Evaluator


def span_of(node: Any) -> Span:
    """Return where a node starts and ends in the source."""
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


class SiteReader:
    """Describes the last node of a path, with the values that its names have in a frame."""

    def __init__(self, frame: FrameType, path: list[ast.AST]) -> None:
        self._path = path
        self._evaluator = Evaluator(frame, path)

    def operation(self) -> Site | None:
        """Return the site of an error in an operator, a call, an index or an assignment."""
        *_, parent, node = self._path
        match node:
            case ast.BinOp():
                return self._site("operator", type(node.op).__name__, node, node.left, node.right)
            case ast.Compare(ops=[op], comparators=[right]):
                return self._site("operator", type(op).__name__, node, node.left, right)
            case ast.UnaryOp():
                return self._site("operator", type(node.op).__name__, node, node.operand)
            case ast.AugAssign():
                return self._site("update", type(node.op).__name__, node, node.target, node.value)
            case ast.Call():
                return self._call(node)
            case ast.Attribute():
                return self._site("attribute", node.attr, node, node.value)
            case ast.Subscript():
                is_stored = (
                    isinstance(node.ctx, ast.Store) and self._operand(node).kind != "unknown"
                )
                if is_stored and isinstance(parent, ast.Assign | ast.AugAssign):
                    return self._site("store", "", parent, node.value, parent.value)
                return self._site("index", "", node, node.value, *_indices(node.slice))
            case ast.Tuple() | ast.List() if isinstance(parent, ast.Assign):
                return self._site("unpack", "", parent, parent.value)
            case ast.Tuple() | ast.List() if isinstance(parent, ast.For | ast.comprehension):
                return self._loop("unpack", parent)
        return None

    def iteration(self) -> Site | None:
        """Return the site of an error in starting a loop. Python marks the loop or its items."""
        *_, parent, node = self._path
        if isinstance(parent, ast.For | ast.comprehension) and node is parent.iter:
            return self._loop("loop", parent)
        match node:
            case ast.For():
                return self._loop("loop", node)
            case ast.ListComp(generators=[loop]) | ast.GeneratorExp(generators=[loop]):
                return self._loop("loop", loop)
        return None

    def condition(self) -> Site | None:
        """Return the site of an error about a truth value, with the test that gave an array."""
        *above, node = self._path
        while isinstance(above[-1], ast.BoolOp | ast.UnaryOp):
            node = above.pop()
        if isinstance(node, ast.If | ast.While | ast.IfExp | ast.Assert):
            above.append(node)
            node = node.test
        elif isinstance(node, COMPREHENSIONS):
            [node] = (test for generator in node.generators for test in generator.ifs)
        assert isinstance(node, ast.expr)
        outer = "while" if isinstance(above[-1], ast.While) else "if"
        seen = [(word, self._operand(test)) for word, test in _tests_in(node, outer)]
        # Beside a test of one number, the array is the mistake, and not the `and` or the `or`.
        is_test = getattr(above[-1], "test", None) is node
        if is_test and any(operand.kind == "number" for _, operand in seen):
            seen = [(outer if word in ("and", "or") else word, operand) for word, operand in seen]
        for word, operand in seen:
            if operand.kind == "array" and math.prod(operand.shape) != 1:
                return Site("condition", word, span_of(node), (operand,))
        unknown = (word for word, operand in seen if operand.kind == "unknown")
        return self._site("condition", next(unknown, "if"), node, node)

    def _loop(self, kind: SiteKind, loop: ast.For | ast.comprehension) -> Site:
        span = (*span_of(loop.target)[:2], *span_of(loop.iter)[2:])
        return replace(self._site(kind, "", loop.iter, loop.iter), span=span)

    def _call(self, node: ast.Call) -> Site:
        function = node.func
        name = getattr(function, "attr", "") or getattr(function, "id", "")
        inputs = [*node.args, *(keyword.value for keyword in node.keywords)]
        if len(node.args) == 1 and isinstance(items := node.args[0], ast.List | ast.Tuple):
            inputs[:1] = items.elts
        if self._operand(function).kind not in ("function", "unknown"):
            inputs = [function]
        elif isinstance(function, ast.Attribute):
            owner = self._operand(function.value)
            if owner.type_name == "module":
                name = f"math.{name}" if self._evaluator.value(function.value) is math else name
            elif owner.kind in ("array", "sequence", "unknown"):
                inputs.insert(0, function.value)
        return self._site("call", name, node, *inputs)

    def _site(self, kind: SiteKind, name: str, node: ast.AST, *inputs: ast.expr) -> Site:
        operands = tuple(map(self._operand, inputs[:MAX_OPERANDS]))
        names = {
            part.id: part
            for given, operand in zip(inputs, operands, strict=False)
            for part in (ast.walk(given) if operand.kind == "unknown" else ())
            if isinstance(part, ast.Name)
        }
        inner = [seen for seen in map(self._operand, names.values()) if seen.kind == "array"]
        return Site(kind, name[:MAX_NAME], span_of(node), operands, "", tuple(inner[:MAX_OPERANDS]))

    def _operand(self, node: ast.expr) -> Operand:
        try:
            operand = _describe(self._evaluator.value(node), span_of(node))
        except Exception:
            return Operand(
                span_of(node), origin=span_of(node) if isinstance(node, ast.Call) else None
            )
        if operand.kind == "none" and isinstance(node, ast.Name):
            return replace(operand, origin=self._call_that_gave(node))
        is_literal = not any(isinstance(part, ast.Name) for part in ast.walk(node))
        return replace(operand, is_literal=is_literal)

    def _call_that_gave(self, name: ast.Name) -> Span | None:
        """Return the call that is assigned to a name, unless anything else may have given None."""
        scope = next(node for node in reversed(self._path) if isinstance(node, ast.FunctionDef))
        values = [
            node.value
            for node in ast.walk(scope)
            if isinstance(node, ast.Assign)
            and any(getattr(target, "id", "") == name.id for target in node.targets)
        ]
        suspects = [value for value in values if self._evaluator.may_be_none(value)]
        is_certain = len(suspects) == 1 and isinstance(suspects[0], ast.Call)
        return span_of(suspects[0]) if is_certain else None


def _indices(node: ast.expr) -> Iterator[ast.expr]:
    """Yield each index in a subscript, and each bound of its slices."""
    if isinstance(node, ast.Tuple | ast.Slice):
        for part in ast.iter_child_nodes(node):
            if isinstance(part, ast.expr):
                yield from _indices(part)
    else:
        yield node


def _tests_in(node: Any, word: str) -> Iterator[tuple[str, ast.expr]]:
    """Yield each part of a condition that needs one truth value, with the word that needs it."""
    match node:
        case ast.BoolOp():
            for value in node.values:
                yield from _tests_in(value, type(node.op).__name__.lower())
        case ast.UnaryOp(op=ast.Not()):
            yield from _tests_in(node.operand, "not")
        case _:
            yield "chain" if isinstance(node, ast.Compare) and len(node.ops) > 1 else word, node


def _describe(value: Any, span: Span) -> Operand:
    kind = type(value)
    name = kind.__name__[:MAX_NAME]
    if value is None:
        return Operand(span, "none")
    if kind in NUMBERS or (kind is np.ndarray and not value.ndim and value.dtype.kind in "biuf"):
        return Operand(span, "number", name, (), np.asarray(value).dtype.kind, float(value))
    if kind in ARRAYS and value.ndim <= MAX_DIMENSIONS:
        return Operand(span, "array", name, value.shape, value.dtype.kind)
    for base in (list, tuple):
        if issubclass(kind, base):
            return Operand(span, "sequence", base.__name__, (base.__len__(value),))
    return Operand(span, "function" if callable(value) else "other", name)
