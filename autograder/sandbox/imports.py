"""Makes a failed import cost nothing until the imported name is used."""

import ast
from typing import Any, NoReturn

BUILTIN_NAME = "__unavailable__"


class Unavailable:
    """Bound in place of what could not be imported. Using it raises the import's error."""

    def __init__(self, error: ImportError) -> None:
        self.__error = error

    def __fail(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise type(self.__error)(self.__error.msg, name=self.__error.name)

    __getattr__ = __call__ = __getitem__ = __iter__ = __float__ = __fail
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __fail
    __truediv__ = __rtruediv__ = __pow__ = __rpow__ = __neg__ = __fail


def defer_import_errors(module: ast.Module) -> ast.Module:
    """Rewrite each import that the code does not already guard with its own `try`."""
    pending: list[ast.AST] = [module]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Try):
            continue
        for field in ("body", "orelse"):
            if isinstance(block := getattr(node, field, None), list):
                pending += block
                block[:] = [guarded for statement in block for guarded in _guard(statement)]
    return module


def _guard(statement: ast.stmt) -> list[ast.stmt]:
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return [statement]
    if getattr(statement, "module", None) == "__future__" or statement.names[0].name == "*":
        return [statement]
    return [_guard_one(statement, alias) for alias in statement.names]


def _guard_one(statement: ast.Import | ast.ImportFrom, alias: ast.alias) -> ast.stmt:
    single: ast.stmt = (
        ast.Import([alias])
        if isinstance(statement, ast.Import)
        else ast.ImportFrom(statement.module, [alias], statement.level)
    )
    name = alias.asname or alias.name.partition(".")[0]
    # A failed `import numpy.nothing` must leave `numpy` as it was.
    fallback = "pass" if name == "numpy" else f"{name} = {BUILTIN_NAME}(__error__)"
    guarded = ast.parse(f"try: pass\nexcept ImportError as __error__: {fallback}").body[0]
    assert isinstance(guarded, ast.Try)
    guarded.body = [single]
    for node in ast.walk(guarded):
        ast.copy_location(node, statement)
    return guarded
