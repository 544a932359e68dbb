"""Makes a failed import cost nothing until what was imported is used.

The student's Python may well have the package, so the code is rewritten to run as it did there.
"""

import ast
import copy
from collections.abc import Callable, Container, Iterator
from importlib.util import find_spec
from typing import Any, NoReturn

BUILTIN_NAME = "__unavailable__"
_IMPORTS = (ast.Import, ast.ImportFrom)
_WITH_BLOCKS = (
    ast.Module, ast.ClassDef, ast.If, ast.For, ast.AsyncFor, ast.While, ast.With, ast.AsyncWith,
    ast.Try, ast.TryStar, ast.ExceptHandler, ast.Match, ast.match_case,
)  # fmt: skip
_CATCH_IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}


class Unavailable:
    """Stands for what could not be imported or evaluated.

    It may be named, but computing with it raises the original error.
    """

    def __init__(self, error: Exception) -> None:
        self.__error = error

    @classmethod
    def unless_it_works(cls, expression: Callable[[], Any]) -> Any:
        """Evaluate a default, an annotation or an entry, which no answer may ever need."""
        try:
            return expression()
        except Exception as error:
            return cls(error)

    def __getattr__(self, name: str) -> "Unavailable":
        if name.startswith("__") and name != "__version__":
            raise AttributeError(name)
        return self

    def __instancecheck__(self, value: object) -> bool:
        return False

    def __or__(self, other_type: Any) -> Any:
        return other_type

    def __fail(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise self.__error.with_traceback(None)

    __ror__ = __or__
    __call__ = __getitem__ = __iter__ = __float__ = __index__ = __array__ = __fail
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __fail
    __truediv__ = __rtruediv__ = __pow__ = __rpow__ = __neg__ = __fail
    __lt__ = __le__ = __gt__ = __ge__ = __mro_entries__ = __fail


def defer_import_errors(module: ast.Module, own_modules: Container[str] = ()) -> ast.Module:
    """Rewrite the imports, unless the code has a way of its own to do without the package."""
    rewritten: ast.Module = _Deferrer(own_modules).visit(module)
    return rewritten


class _Deferrer(ast.NodeTransformer):
    def __init__(self, own_modules: Container[str]) -> None:
        self._own_modules = own_modules
        self._has_fallback = False

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, _IMPORTS):
            return node if self._has_fallback else [_deferred(single) for single in _split(node)]
        if isinstance(node, ast.Try) and any(map(_is_fallback, node.handlers)):
            return self._try_with_fallback(node)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            node.body = self._block(node.body, has_fallback=False)
            return node
        return self.generic_visit(node) if isinstance(node, _WITH_BLOCKS) else node

    def _block(self, block: list[ast.stmt], *, has_fallback: bool) -> list[ast.stmt]:
        outer, self._has_fallback = self._has_fallback, has_fallback
        self.generic_visit(module := ast.Module(block, []))
        self._has_fallback = outer
        return module.body

    def _try_with_fallback(self, node: ast.Try) -> list[ast.stmt]:
        """Run the body until it depends on a missing package, and only then take the handler."""
        body = [single for statement in node.body for single in _split(statement)]
        imports = [statement for statement in body if isinstance(statement, _IMPORTS)]
        missing = [statement for statement in imports if self._is_missing(statement)]
        node.body = list(_until_needed(self._block(body, has_fallback=True), missing))
        for handler in node.handlers:
            handler.body = self._block(handler.body, has_fallback=self._has_fallback)
        node.orelse = self._block(node.orelse, has_fallback=self._has_fallback)
        node.finalbody = self._block(node.finalbody, has_fallback=self._has_fallback)
        # The handler may have cut these short, or set their names to None.
        others = [statement for statement in imports if missing and statement not in missing]
        return [node, *(_guarded(copy.copy(statement), "pass") for statement in others)]

    def _is_missing(self, statement: ast.Import | ast.ImportFrom) -> bool:
        if getattr(statement, "level", 0):
            return False
        package = (getattr(statement, "module", None) or statement.names[0].name).partition(".")[0]
        try:
            return package not in self._own_modules and find_spec(package) is None
        except ValueError:  # It is loaded already, though not from a file.
            return False


def _until_needed(
    body: list[ast.stmt], missing: list[ast.Import | ast.ImportFrom]
) -> Iterator[ast.stmt]:
    names: set[str] = set()
    for statement in body:
        if isinstance(statement, _IMPORTS) and statement in missing:
            names.add(name := _bound_name(statement))
            # A name that has a value already has its fallback.
            keep = f"\n try: {name}\n except NameError: {name} = {BUILTIN_NAME}(__error__)"
            yield statement if name == "*" else _guarded(statement, keep)
        elif names and (_mentions(statement, names) or _sets_a_flag(statement)):
            yield copy.copy(missing[0])
            return
        else:
            yield statement
    if missing and all(map(_is_setup, body)):
        yield copy.copy(missing[0])


def _mentions(statement: ast.stmt, names: set[str]) -> bool:
    return any(isinstance(node, ast.Name) and node.id in names for node in ast.walk(statement))


def _sets_a_flag(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign(value=ast.Constant(value=bool() | str())):
            return True
    return False


def _is_setup(statement: ast.stmt) -> bool:
    match statement:
        case ast.Import() | ast.ImportFrom() | ast.Expr() | ast.Pass():
            return True
        case ast.Assign(value=ast.Constant()):
            return True
    return False


def _is_fallback(handler: ast.ExceptHandler) -> bool:
    """Say whether a handler catches a failed import and carries on.

    A handler that gives up, or that installs the package, is no fallback.
    """
    if handler.type and not _mentions(ast.Expr(handler.type), _CATCH_IMPORT_ERRORS):
        return False
    for statement in handler.body:
        match statement:
            case ast.Raise() | ast.Return(value=None | ast.Constant(value=None)):
                return False
            case ast.Expr(value=ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name))):
                if name in ("exit", "quit", "system", "check_call", "call", "run"):
                    return False
    return True


def _split(statement: ast.stmt) -> list[Any]:
    """Return one import for each name, so that `import scipy, numpy` still gives NumPy."""
    if not isinstance(statement, _IMPORTS):
        return [statement]
    singles = [copy.copy(statement) for _ in statement.names]
    for single, alias in zip(singles, statement.names, strict=True):
        single.names = [alias]
    return singles


def _bound_name(single: ast.Import | ast.ImportFrom) -> str:
    return single.names[0].asname or single.names[0].name.partition(".")[0]


def _deferred(single: ast.Import | ast.ImportFrom) -> ast.stmt:
    name = _bound_name(single)
    if getattr(single, "module", None) == "__future__" or name == "*":
        return single
    # A failed `import numpy.nothing` must leave `numpy` as it was.
    return _guarded(single, "pass" if name == "numpy" else f"{name} = {BUILTIN_NAME}(__error__)")


def _guarded(single: ast.stmt, on_failure: str) -> ast.stmt:
    guarded = ast.parse(f"try: pass\nexcept ImportError as __error__: {on_failure}").body[0]
    assert isinstance(guarded, ast.Try)
    for node in ast.walk(guarded):
        ast.copy_location(node, single)
    guarded.body = [single]
    return guarded
