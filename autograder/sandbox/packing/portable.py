"""Defines the callbacks that travel to a worker as code, and so cost no round trip.

Code crosses one way. A worker builds whatever the grader sends it. The grader only recognises the
code that it has itself prepared, so a worker can hand a callback back but cannot supply one.
"""

import builtins
import marshal
import math
from collections.abc import Callable, Mapping
from types import CodeType, FunctionType
from typing import Any

import numpy as np

MODULES = {"numpy": np, "math": math}
_SCALARS = (bool, int, float, str, type(None), np.bool_, np.number)
# This version of the format gives the same bytes for the same code, whatever else refers to it.
_MARSHAL_VERSION = 2
_FILENAME = "<given function>"

# This maps each piece of code that may run in this process to its function.
_functions: dict[bytes, Callable[..., Any]] = {}
_is_worker = False


class PortableFunction:
    """A test's callback, with the data that is bound to it. `@runs_in_worker` makes one.

    Its arguments and its result go through `copy`, so that it acts as it would across a pipe.
    """

    def __init__(self, code: bytes, bound: Mapping[str, Any], copy: Callable[[Any], Any]) -> None:
        """Raise LookupError if the grader did not prepare `code`, and TypeError for other data."""
        if code not in _functions and _is_worker:
            _functions[code] = _build(code)
        self.code, self._function, self._copy = code, _functions[code], copy
        self.__name__ = self._function.__name__
        self.bound = {name: _frozen(value) for name, value in dict(bound).items()}

    def bind(self, **data: Any) -> "PortableFunction":
        """Return the callback with these parameters filled in. A student's code can read them."""
        return PortableFunction(self.code, self.bound | data, self._copy)

    @np.errstate(all="ignore")
    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if kwargs:
            kwargs = {name: self._copy(value) for name, value in kwargs.items()}
        return self._copy(self._function(*map(self._copy, args), **kwargs, **self.bound))

    def __repr__(self) -> str:
        return f"<function {self.__name__}>"


def prepare(code: CodeType, modules: Mapping[str, str]) -> bytes:
    """Return a test's code as it travels. `modules` maps its global names to keys of `MODULES`."""
    data = marshal.dumps((_without_path(code), sorted(modules.items())), _MARSHAL_VERSION)
    if data not in _functions:
        _functions[data] = _build(data)
    return data


def accept_any_code() -> None:
    """Let this process build the code that it is sent. Only a worker may call this."""
    global _is_worker
    _is_worker = True


def _build(data: bytes) -> Callable[..., Any]:
    code, modules = marshal.loads(data)
    namespace = {name: MODULES[module] for name, module in modules}
    return FunctionType(code, {"__builtins__": builtins, **namespace})


def _without_path(code: CodeType) -> CodeType:
    constants = [_without_path(item) if type(item) is CodeType else item for item in code.co_consts]
    return code.replace(co_filename=_FILENAME, co_consts=tuple(constants))


def _frozen(value: Any) -> Any:
    """Return data that cannot be changed, since the test would never see a change in a worker."""
    if isinstance(value, (*_SCALARS, PortableFunction)):
        return value
    if type(value) is tuple:
        return tuple(map(_frozen, value))
    if type(value) is np.ndarray and value.dtype.kind in "biuf":
        value = value.copy()
        value.flags.writeable = False
        return value
    raise TypeError(
        "bind() takes numbers, text, arrays of numbers, tuples and functions that are marked"
        f" @runs_in_worker, and not a {type(value).__name__}. A callback that counts or records its"
        " calls must run in the grader, so leave it unmarked"
    )
