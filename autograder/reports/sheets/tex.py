"""Writes a formula that was typed in Python as TeX, so that it can be read as mathematics."""

import ast
import re

import numpy as np

from autograder.course.problems.formulas import FormulaReader, written_as
from autograder.course.problems.loading import step_inputs
from autograder.course.problems.questions import Derivation, Step

_GREEK = "alpha beta gamma delta eta theta mu pi rho sigma tau phi Theta Phi Sigma"
_SYMBOLS = {name: rf"\{name}" for name in _GREEK.split()} | {"lam": r"\lambda"}
_REDUCING = ("sum", "mean", "max", "min", "norm", "trace", "det", "len")
_COMPARISONS = {ast.Lt: "<", ast.LtE: r"\le", ast.Gt: ">", ast.GtE: r"\ge", ast.Eq: "="}
# These say how tightly an expression holds together, and so whether it needs brackets.
_SUM, _PRODUCT, _POWER, _ATOM = range(4)


def symbol_tex(name: str) -> str:
    """Return a symbol's name as TeX: `theta_j` is θ with a subscript, and `y_hat` has a hat."""
    name = re.sub(r"[^A-Za-z0-9_]", "?", name.rpartition(".")[2])
    base, index = re.split(r"_|(?=\d)|$", name, maxsplit=1)
    if not (len(base) == 1 or base in _SYMBOLS) or "_" in index:
        return r"\mathrm{" + name.replace("_", r"\_") + "}"
    base = _SYMBOLS.get(base, base)
    if index in ("hat", "bar"):
        return rf"\{index}{{{base}}}"
    return f"{base}_{{{symbol_tex(index) if index.isalpha() else index}}}" if index else base


def step_tex(reader: FormulaReader, problem: Derivation, step: Step) -> str:
    """Return the formula that a module gives for a step, or raise NotAFormulaError."""
    formula = reader.formula(step.name, step.parameters)
    [inputs] = step_inputs(problem, step, "", 1)
    _transpose_vectors(formula, dict(zip(step.parameters, map(np.ndim, inputs), strict=True)))
    return _plain(formula)


def _transpose_vectors(node: ast.AST, axes: dict[str, int]) -> int:
    """Write each `u @ v` with a vector on its left as uᵀv. Return how many axes the value has."""
    inner = [_transpose_vectors(child, axes) for child in ast.iter_child_nodes(node)]
    match node:
        case ast.Name(id=name):
            return axes.get(name, 0)
        case ast.BinOp(left=left, op=ast.MatMult()):
            if inner[0] == 1 and not _is_row(left, axes):
                node.left = ast.Attribute(left, "T")
            return max(inner[0] + inner[2] - 2, 0)
        case ast.Subscript():
            return max(inner[0] - 1, 0)
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), keywords=keywords):
            name = name.rpartition(".")[2]
            if name in _REDUCING:
                return 1 if keywords else 0
            return {"eye": 2, "outer": 2, "solve": inner[-1], "diag": 3 - inner[-1]}.get(
                name, max(inner)
            )
    return max(inner, default=0)


def _is_row(node: ast.expr, axes: dict[str, int]) -> bool:
    """Say whether a vector is already written as a row, as uᵀ and uᵀA are."""
    match node:
        case ast.BinOp(left=left, op=ast.MatMult()):
            return _transpose_vectors(left, axes) == 1
        case ast.BinOp(left=left, op=ast.Mult(), right=right):
            return _is_row(left, axes) or _is_row(right, axes)
    return isinstance(node, ast.Attribute) and node.attr == "T"


def _plain(node: ast.expr) -> str:
    return _tex(node)[0]


def _within(node: ast.expr, tightness: int) -> str:
    tex, own = _tex(node)
    return tex if own >= tightness else rf"\left({tex}\right)"


def _tex(node: ast.expr) -> tuple[str, int]:
    match written_as(node) or node:
        case ast.Call(func=ast.Name(id="sigmoid"), args=[argument]):
            return rf"\sigma\left({_plain(argument)}\right)", _ATOM
    match node:
        case ast.Name(id=name):
            return symbol_tex(name), _ATOM
        case ast.Constant(value=int() | float() as number):
            return str(number), _ATOM
        case ast.Attribute(value=value, attr="T"):
            return rf"{_within(value, _ATOM)}^{{\top}}", _POWER
        case ast.Attribute(value=value, attr=name):
            return _applied(name, [value])
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return f"-{_within(operand, _PRODUCT)}", _SUM
        case ast.BinOp():
            return _operation(node)
        case ast.Subscript(value=value, slice=index):
            return f"{{{_within(value, _ATOM)}}}_{{{_plain(index)}}}", _ATOM
        case ast.Tuple(elts=items):
            return ", ".join(map(_plain, items)), _SUM
        case ast.List(elts=items):
            return rf"\left({', '.join(map(_plain, items))}\right)", _ATOM
        case ast.Compare(left=left, ops=[sign], comparators=[right]) if type(sign) in _COMPARISONS:
            return f"{_plain(left)} {_COMPARISONS[type(sign)]} {_plain(right)}", _SUM
        case ast.IfExp(test=test, body=first, orelse=second):
            rows = rf"{_plain(first)} & \text{{if }} {_plain(test)} \\ "
            rows += rf"{_plain(second)} & \text{{otherwise}}"
            return rf"\begin{{cases}} {rows} \end{{cases}}", _ATOM
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=keywords):
            return _applied(name.rpartition(".")[2], arguments, keywords)
        case ast.Call(func=ast.Attribute(value=value, attr=name), args=rest, keywords=keywords):
            return _applied(name, [value, *rest], keywords)
    code = re.sub(r"[^\w ()\[\],.:+*/=-]", "?", ast.unparse(node)).replace("_", " ")
    return rf"\text{{{code}}}", _SUM


def _operation(node: ast.BinOp) -> tuple[str, int]:
    left, right = node.left, node.right
    match node.op:
        case ast.Add() | ast.Sub():
            sign = "+" if isinstance(node.op, ast.Add) else "-"
            return f"{_plain(left)} {sign} {_within(right, _PRODUCT)}", _SUM
        case ast.Div():
            return rf"\frac{{{_plain(left)}}}{{{_plain(right)}}}", _PRODUCT
        case ast.Pow():
            return f"{_within(left, _ATOM)}^{{{_plain(right)}}}", _POWER
    # The two products look different, since mixing them up is a common mistake.
    joint = {ast.MatMult: r"\,", ast.Mult: r"\cdot"}.get(type(node.op), r"\;?\;")
    first = _plain(left)
    if not (first.startswith("-") and not _is_sum(left)):
        first = _within(left, _PRODUCT)
    is_mixed = isinstance(right, ast.BinOp) and isinstance(right.op, ast.Mult | ast.MatMult)
    second = _within(right, _POWER if is_mixed else _PRODUCT)
    return f"{first} {joint} {second}", _SUM if first.startswith("-") else _PRODUCT


def _is_sum(node: ast.expr) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)


def _applied(
    name: str, arguments: list[ast.expr], keywords: list[ast.keyword] | None = None
) -> tuple[str, int]:
    """Return a function's call, in the usual notation if it has one."""
    match name, arguments, keywords or []:
        case "inv", [matrix], []:
            return f"{_within(matrix, _ATOM)}^{{-1}}", _POWER
        case "solve", [matrix, vector], []:
            return rf"{_within(matrix, _ATOM)}^{{-1}} \, {_within(vector, _POWER)}", _PRODUCT
        case "outer", [first, second], []:
            return rf"{_within(first, _POWER)} \, {_within(second, _ATOM)}^{{\top}}", _PRODUCT
        case "eye" | "identity", [size], []:
            return f"I_{{{_plain(size)}}}", _ATOM
        case "sqrt", [value], []:
            return rf"\sqrt{{{_plain(value)}}}", _ATOM
        case "abs", [value], []:
            return rf"\left|{_plain(value)}\right|", _ATOM
        case "norm", [value], []:
            return rf"\left\|{_plain(value)}\right\|", _ATOM
        case "sum", [ast.GeneratorExp() | ast.ListComp() as terms], []:
            loops = [loop.target for loop in terms.generators]
            limits = [*loops, *(test for loop in terms.generators for test in loop.ifs)]
            below = ", ".join(map(_plain, limits))
            return rf"\sum_{{{below}}} {_within(terms.elt, _PRODUCT)}", _SUM
    listed = [_plain(argument) for argument in arguments]
    listed += [f"{symbol_tex(one.arg or '')} = {_plain(one.value)}" for one in keywords or []]
    return rf"{symbol_tex(name)}\left({', '.join(listed)}\right)", _ATOM
