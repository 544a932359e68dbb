"""Sends the calls of a student's function elsewhere, for follow-through credit."""

import inspect
from collections.abc import Callable, Iterator, MappingView, Sequence
from contextlib import suppress
from functools import cache, partial
from types import CodeType, FunctionType
from typing import Any

from autograder.sandbox.protocol import BEYOND_THE_HANDOUT
from autograder.sandbox.worker.stand_ins.mimic import mimicked

_BY_POSITION = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
_ONLY_ITERABLE = Iterator, MappingView
# A function's new code must have as many free variables as its old code had.
_FORWARDER = """
def outer({cells}):
    def forward(*args, __target__, **kwargs):
        if not __target__: [{cells}]
        return __target__(*args, **kwargs)
    return forward
"""


def redirect(
    own: Any, target: Callable[..., Any], parameters: Sequence[str] | None, *, mimics: bool
) -> Any:
    """Return what replaces `own`, and make every alias of `own` call that too.

    With the handout's `parameters`, calls that suit the student's own signature are fitted to them.
    """
    inner = inspect.unwrap(own) if callable(own) else None
    if parameters is not None:
        target = _Fitted(target, _copy_of(inner), parameters, mimics)
    # Tables, attributes and closures hold the function itself, so its code is what must change.
    for function in (own, inner):
        if isinstance(function, FunctionType):
            function.__code__ = _forwarder(len(function.__code__.co_freevars))
            function.__defaults__, function.__kwdefaults__ = None, {"__target__": target}
    return own if isinstance(own, FunctionType) else target


@cache
def _forwarder(free_variables: int) -> CodeType:
    cells = [f"cell{n}" for n in range(free_variables)]
    exec(_FORWARDER.format(cells=", ".join(cells)), made := dict[str, Any]())
    code: CodeType = made["outer"](*cells).__code__
    return code


_forwarder(0)  # The fork server compiles the usual one, for all its workers.


def _copy_of(function: Any) -> Any:
    if not isinstance(function, FunctionType):
        return function
    other = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    other.__kwdefaults__ = function.__kwdefaults__
    return other


class _Fitted:
    """Takes the calls that the student's function takes, and makes those that the handout has."""

    def __init__(
        self, target: Callable[..., Any], own: Any, parameters: Sequence[str], mimics: bool
    ) -> None:
        self._target, self._own, self._parameters, self._mimics = target, own, parameters, mimics
        written: list[inspect.Parameter] = []
        with suppress(TypeError, ValueError):
            written = list(inspect.signature(own).parameters.values())
        positional = [parameter for parameter in written if parameter.kind in _BY_POSITION]
        by_place = zip((parameter.name for parameter in positional), parameters, strict=False)
        self._renamed = dict(by_place) | {name: name for name in parameters}
        self._defaults = {
            self._renamed[parameter.name]: parameter.default
            for parameter in written
            if parameter.name in self._renamed and parameter.default is not parameter.empty
        }
        self._most_positional = max(len(positional), len(parameters))
        self._extras = {parameter.name for parameter in written} - self._renamed.keys()
        self._takes_any_keyword = any(
            parameter.kind is parameter.VAR_KEYWORD for parameter in written
        )

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        args = tuple(map(_as_data, args))
        if len(args) == len(self._parameters) and not (kwargs or self._mimics):
            return self._target(*args)  # This is the usual call, and a fit makes it at every step.
        kwargs = {name: _as_data(value) for name, value in kwargs.items()}
        given = dict(zip(self._parameters, args, strict=False))
        given |= {self._renamed[name]: kwargs[name] for name in kwargs if name in self._renamed}
        extras = kwargs.keys() - self._renamed.keys()
        if len(args) > self._most_positional or not (
            self._takes_any_keyword or extras <= self._extras
        ):
            raise TypeError("the function does not take these arguments")
        values = self._defaults | given
        is_beyond = len(given) < len(args) + len(kwargs) or len(given) < len(values)
        target = partial(self._target, **{BEYOND_THE_HANDOUT: True}) if is_beyond else self._target
        if values.keys() != set(self._parameters):
            return target(**values)
        specified = [values[name] for name in self._parameters]
        if self._mimics and self._own:
            return mimicked(self._own, args, kwargs, specified, target)
        return target(*specified)


def _as_data(value: Any) -> Any:
    """Turn what can merely be iterated into a list, since only data crosses to the grader."""
    return list(value) if isinstance(value, _ONLY_ITERABLE) else value  # type: ignore[arg-type]
