"""Values and calls as short text for a student to read, or to paste."""

import sys
from functools import partial
from typing import Any

import numpy as np

from autograder.sandbox.wire import Opaque

_MOST_ENTRIES = 120
_MOST_ITEMS = 12
_MOST_CHARACTERS = 1500


def describe_type(value: object) -> str:
    if value is None:
        return "None"
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}"
    if isinstance(value, int | float | np.number):
        return "a single number"
    if isinstance(value, Opaque):
        return f"an object of type {value.type_name}"
    if isinstance(value, list | tuple):
        return f"a {type(value).__name__} that is not an array of real numbers"
    return "a function" if callable(value) else f"a {type(value).__name__}"


def show_value(value: object) -> str:
    """With enough digits to show any difference that a test would object to."""
    return _shorten(_show(value, as_code=False, depth=0))


def show_call(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
    """Valid Python that repeats the call exactly, unless an argument is too large to print."""
    shown = [_show(argument, as_code=True, depth=0) for argument in args]
    shown += [f"{key}={_show(argument, as_code=True, depth=0)}" for key, argument in kwargs.items()]
    return _shorten(f"{name}({', '.join(shown)})")


def _shorten(text: str) -> str:
    return text if len(text) <= _MOST_CHARACTERS else text[:_MOST_CHARACTERS] + " ..."


def _show(value: Any, *, as_code: bool, depth: int) -> str:
    if isinstance(value, np.ndarray) and (value.ndim or as_code):
        return _show_array(value, as_code)
    if isinstance(value, np.ndarray | np.generic):
        value = value.item()
    if isinstance(value, float):
        return repr(value if as_code else float(f"{value:.8g}"))
    if isinstance(value, list | tuple):
        shown = value[: _MOST_ITEMS if depth < 3 else 0]
        items = [_show(item, as_code=as_code, depth=depth + 1) for item in shown]
        text = ", ".join(items + ["..."] * (len(value) > len(shown)))
        return f"[{text}]" if isinstance(value, list) else f"({text}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        show = partial(_show, as_code=as_code, depth=depth + 1)
        pairs = list(value.items())[: _MOST_ITEMS if depth < 3 else 0]
        items = [f"{show(key)}: {show(item)}" for key, item in pairs]
        return f"{{{', '.join(items + ['...'] * (len(value) > len(pairs)))}}}"
    if isinstance(value, Opaque):
        return f"<{value.type_name}>"
    if isinstance(value, np.random.Generator):
        seed = getattr(value.bit_generator.seed_seq, "entropy", "")
        return f"np.random.default_rng({seed})"
    if callable(value):
        return str(getattr(value, "__name__", "<function>"))
    return repr(value)


def _show_array(array: np.ndarray[Any, Any], as_code: bool) -> str:
    if array.shape == (0,):
        return (
            f"np.array([], dtype={type(array.dtype.type().item()).__name__})" if as_code else "[]"
        )
    if array.size > _MOST_ENTRIES or array.size == 0:
        return f"<array of shape {array.shape}>"
    if as_code:
        return f"np.array({array.tolist()})"
    return np.array2string(
        array,
        separator=", ",
        max_line_width=sys.maxsize,
        formatter={"all": lambda entry: _show(entry, as_code=False, depth=0)},
    ).replace("\n", "")
