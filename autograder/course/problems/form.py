"""Refuses a formula that restates the question or differentiates numerically.

These rules need no answer, so `check` applies them exactly as grading does.
"""

import ast
from collections.abc import Collection, Iterator

from autograder.course.problems.formulas import NotAFormulaError, written_as
from autograder.course.problems.questions import Step
from autograder.messages import Message

_BUILT_IN = {
    "abs", "all", "any", "enumerate", "float", "int", "len", "list", "max", "min", "pow", "range",
    "sum", "tuple", "zip",
}  # fmt: skip
# With these, the library would do the step in the student's place.
_SOLVERS = {"lstsq", "polyfit", "polynomial", "roots", "vectorize", "apply_along_axis"}
_DIFFERENCES = {"diff", "ediff1d", "finfo", "gradient", "imag", "nextafter", "polyder", "spacing"}
# No exact derivative in the course has a constant outside these sizes, and a step size does.
_SMALLEST, _LARGEST = 0.011, 99


def require_form(formula: ast.expr, step: Step, steps: Collection[str]) -> None:
    """Raise NotAFormulaError if a formula breaks one of the rules for its step."""
    nodes = list(ast.walk(formula))
    counters = [loop.target for loop in nodes if isinstance(loop, ast.comprehension)]
    known = {*step.parameters, *steps, *_BUILT_IN, *(n for one in counters for n in _names(one))}
    for node in nodes:
        if isinstance(node, ast.Lambda | ast.NamedExpr):
            raise NotAFormulaError(Message("problems.passes_function"))
        if isinstance(node, ast.Name) and "." not in node.id and node.id not in known:
            message = Message("problems.unknown_name", name=node.id, symbols=step.parameters)
            raise NotAFormulaError(message)
    used = {word for node in nodes for word in _words(node)}
    if used & _DIFFERENCES or (step.derivative_in and _is_numerical(nodes, step.derivative_in)):
        raise NotAFormulaError(Message("problems.numerical"))
    if banned := sorted(used & {*_SOLVERS, *step.without}):
        raise NotAFormulaError(Message("problems.restates", name=banned[0]))


def _names(node: ast.AST) -> Iterator[str]:
    return (inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name))


def _words(node: ast.AST) -> Iterator[str]:
    """Yield the names of the function, method or helper that a node refers to."""
    if isinstance(node, ast.Name):
        yield from node.id.split(".")
    elif isinstance(node, ast.Attribute):
        yield node.attr
    if isinstance(node, ast.expr) and (call := written_as(node)):
        yield from _names(call.func)


def _is_numerical(nodes: list[ast.AST], variable: str) -> bool:
    for node in nodes:
        size = _constant(node)
        if size and not (isinstance(size, float) and _SMALLEST <= abs(size) <= _LARGEST):
            return True
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
            places = list(_differences(node.left, node.right, variable))
            if places and all(places) and not _is_shifted(node.left, node.right, variable):
                return True
    return False


def _constant(node: ast.AST) -> float | complex | None:
    """Return the value of a product, quotient or power of numbers."""
    match node:
        case ast.Constant(value=int() | float() | complex() as value):
            return value if isinstance(value, complex) else float(min(value, 1e300))
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return None if (inner := _constant(operand)) is None else -inner
        case ast.BinOp(left=left, op=ast.Mult() | ast.Div() | ast.Pow() as operator, right=right):
            a, b = _constant(left), _constant(right)
            if a is None or b is None:
                return None
            try:
                if isinstance(operator, ast.Pow):
                    return a**b
                return a * b if isinstance(operator, ast.Mult) else a / b
            except ArithmeticError:
                return None
    return None


def _differences(first: object, second: object, variable: str) -> Iterator[bool]:
    """Yield, for each place where two expressions differ, whether the variable is moved there.

    A difference quotient subtracts two expressions that differ in no other way. For a quadratic it
    is exact with any step, so its values cannot give it away.
    """
    if isinstance(first, ast.expr) and isinstance(second, ast.expr):
        if ast.dump(first) == ast.dump(second):
            return
        if _is_shifted(first, second, variable):
            yield True
            return
    if isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        for pair in zip(first, second, strict=True):
            yield from _differences(*pair, variable)
    elif isinstance(first, ast.AST) and type(first) is type(second):
        for field in set(first._fields) - {"ctx"}:
            pair = getattr(first, field, None), getattr(second, field, None)
            yield from _differences(*pair, variable)
    elif first != second:
        yield False


def _is_shifted(first: ast.expr, second: ast.expr, variable: str) -> bool:
    """Say whether each side is the variable, with or without something added to it."""

    def is_near(node: ast.expr) -> bool:
        match node:
            case ast.BinOp(left=left, op=ast.Add(), right=right):
                return is_near(left) or is_near(right)
            case ast.BinOp(left=inner, op=ast.Sub()) | ast.Subscript(value=inner):
                return is_near(inner)
        return isinstance(node, ast.Name) and node.id == variable

    is_moved = isinstance(first, ast.BinOp) or isinstance(second, ast.BinOp)
    return is_moved and is_near(first) and is_near(second)
