"""Evaluates an operation's operands again, since Python has dropped them by the time of its error.

Only plain data and a list of NumPy's functions take part, so none of the student's code runs and no
value changes.
"""

import ast
import builtins
import math
import operator
from collections import ChainMap
from collections.abc import Callable, Mapping
from types import FrameType, ModuleType
from typing import Any

import numpy as np

# These bounds keep the work so small that it cannot take a call past its time or memory.
_MOST_ENTRIES = 10**6
_MOST_ITEMS = 1000
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)

_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Pow: operator.pow,
    ast.Div: operator.truediv, ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod,
    ast.MatMult: operator.matmul, ast.BitAnd: operator.and_, ast.BitOr: operator.or_,
    ast.BitXor: operator.xor, ast.USub: operator.neg, ast.UAdd: operator.pos,
    ast.Invert: operator.invert, ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt,
    ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge,
}  # fmt: skip
_ATTRIBUTES = ("T", "shape", "size", "ndim")
_METHODS = (
    "all", "any", "argmax", "argmin", "argsort", "astype", "clip", "copy", "cumsum", "dot",
    "flatten", "max", "mean", "min", "prod", "ravel", "reshape", "squeeze", "std", "sum",
    "transpose", "var",
)  # fmt: skip
_FUNCTIONS = (
    "append", "arange", "array", "asarray", "column_stack", "concatenate", "diag", "diff",
    "expand_dims", "eye", "full", "hstack", "identity", "ones", "ones_like", "outer", "shape",
    "sort", "stack", "trace", "unique", "vstack", "where", "zeros", "zeros_like",
)  # fmt: skip
# These are taken before the submission runs, so nothing that it puts in their place is among them.
_PURE = (
    *(function for function in vars(np).values() if isinstance(function, np.ufunc)),
    *(vars(np)[name] for name in (*_METHODS, *_FUNCTIONS) if name in vars(np)),
    *(np.linalg.inv, np.linalg.pinv, np.linalg.norm, np.linalg.solve),
    *(math.exp, math.log, math.sqrt, math.ceil, math.floor),
    *(abs, bool, float, int, len, max, min, range, round, sum),
)
NUMBERS = frozenset((bool, int, float, *(np.dtype(letter).type for letter in "?bhilqBHILQefd")))
ARRAYS = (np.ndarray, np.matrix)


class _UnsafeError(Exception):
    """The expression might run the student's code, change a value or take long."""


class Evaluator:
    """Evaluates expressions in a frame, as seen from the last node of a path."""

    def __init__(self, frame: FrameType, path: list[ast.AST]) -> None:
        self._names = ChainMap[str, Any](dict(frame.f_locals), frame.f_globals, vars(builtins))
        # From Python 3.12 a comprehension has no frame, and its variables are gone after an error.
        self._lost = {
            name.id
            for node in path
            if isinstance(node, COMPREHENSIONS) and not frame.f_code.co_name.startswith("<")
            for generator in node.generators
            for name in ast.walk(generator.target)
            if isinstance(name, ast.Name)
        }

    def may_be_none(self, node: ast.expr) -> bool:
        if not isinstance(node, ast.Call):
            return not isinstance(node, ast.BinOp | ast.List | ast.ListComp)
        name = getattr(node.func, "attr", "") or getattr(node.func, "id", "")
        if name == "list" or name in _METHODS:
            return False
        try:
            return not _is_pure(self.value(node.func))
        except Exception:
            return True

    def value(self, node: ast.expr | None) -> Any:
        """Evaluate an expression, or raise if that is not safe or not possible."""
        match node:
            case None:
                return None
            case ast.Constant():
                return node.value
            case ast.Name() if node.id not in self._lost:
                return self._names[node.id]
            case ast.Tuple():
                return tuple(map(self.value, node.elts))
            case ast.List():
                return list(map(self.value, node.elts))
            case ast.Slice():
                return slice(*(_plain(self.value(n)) for n in (node.lower, node.upper, node.step)))
            case ast.Attribute():
                if type(owner := self.value(node.value)) is ModuleType:
                    return vars(owner)[node.attr]
                if node.attr in _ATTRIBUTES:
                    return getattr(_plain(owner), node.attr)
            case ast.Subscript():
                return _plain(self.value(node.value))[_plain(self.value(node.slice))]
            case ast.UnaryOp():
                return self._apply(_OPERATORS[type(node.op)], [node.operand])
            case ast.BinOp():
                return self._apply(_OPERATORS[type(node.op)], [node.left, node.right])
            case ast.Compare():
                # Of a chain, only the first comparison is needed to see that it gives an array.
                first = self._apply(_OPERATORS[type(node.ops[0])], [node.left, node.comparators[0]])
                if len(node.ops) == 1 or np.ndim(first):
                    return first
            case ast.Call():
                keywords = {str(keyword.arg): keyword.value for keyword in node.keywords}
                return self._apply(self._pure_function(node.func), node.args, keywords)
        raise _UnsafeError

    def _pure_function(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Attribute) and node.attr in _METHODS:
            owner = self.value(node.value)
            if type(owner) in ARRAYS and owner.size <= _MOST_ENTRIES:
                return getattr(_plain(owner), node.attr)
        if _is_pure(function := self.value(node)):
            return function
        raise _UnsafeError

    def _apply(
        self, function: Any, inputs: list[ast.expr], keywords: Mapping[str, ast.expr] = {}
    ) -> Any:
        args = [_plain(self.value(node)) for node in inputs]
        kwargs = {name: _plain(self.value(node)) for name, node in keywords.items()}
        # In plain arithmetic an integer is only a number, and never a size or a power.
        is_arithmetic = function in _OPERATORS.values() and function is not operator.pow
        if is_arithmetic and not any(isinstance(arg, list | tuple) for arg in args):
            sizes = [getattr(arg, "size", 1) for arg in args]
        else:
            sizes = list(map(_size, args))
        if math.prod(sizes) > _MOST_ENTRIES:
            raise _UnsafeError
        return function(*args, **kwargs)


def _is_pure(function: object) -> bool:
    return any(function is known for known in _PURE)


def _plain(value: Any, depth: int = 0) -> Any:
    """Return data in a form that cannot be changed. Refuse whatever may have methods of its own."""
    kind = type(value)
    if kind in ARRAYS and value.dtype.kind in "biuf":
        view = value.view()
        view.flags.writeable = False
        return view
    if kind in (list, tuple) and len(value) <= _MOST_ITEMS // 10**depth:
        return kind(_plain(item, depth + 1) for item in value)
    if kind is slice:
        return slice(*_plain((value.start, value.stop, value.step)))
    is_dtype = kind is type and value in NUMBERS
    if kind in NUMBERS or kind is range or is_dtype or value is None or value is ...:
        return value
    raise _UnsafeError


def _size(value: Any) -> int:
    """Estimate how many entries an input adds to the work. An integer may be a size or a power."""
    if isinstance(value, int | np.integer):
        return max(int(value) ** 2, 1)
    if isinstance(value, list | tuple):
        is_shape = all(isinstance(item, int | np.integer) for item in value)
        sizes = (abs(int(item)) or 1 for item in value) if is_shape else [sum(map(_size, value))]
        return math.prod(sizes)
    return len(value) if isinstance(value, range) else int(getattr(value, "size", 1))
