"""Keeps expected values, so that a job computes each of them once for all its students."""

import functools
import pickle
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar

import numpy as np

from autograder.sandbox.packing.portable import PortableFunction

_P = ParamSpec("_P")
_T = TypeVar("_T")
# A function keeps this much at most. The values that it keeps first are those of the reference's
# own run, which every student needs, so a full store takes no more and gives nothing up.
_MOST_BYTES = 2**23
_BYTES_OF_A_PART = 100
# Larger arguments would take about as long to recognise as most functions take to run.
_LARGEST_ARGUMENTS, _LONGEST_SEQUENCE = 2**19, 500
_PLAIN = frozenset((bool, int, str, type(None)))


def computed_once(function: Callable[_P, _T]) -> Callable[_P, _T]:
    """Remember what a trusted function returns, if that depends on its arguments alone.

    Unlike `functools.cache`, this takes arrays and lists, and gives each caller a copy of its own.
    A call is simply made again if it has large arguments, changes one, or has one that is not plain
    data, such as a random generator or a callback that runs in the grader.
    """
    known: dict[Hashable, bytes] = {}
    bytes_left = _MOST_BYTES

    @functools.wraps(function)
    def remembering(*args: _P.args, **kwargs: _P.kwargs) -> _T:
        nonlocal bytes_left
        key, size = _key_of((args, kwargs))
        if key in known:
            return pickle.loads(known[key])  # type: ignore[no-any-return]
        value = function(*args, **kwargs)
        if key and size < bytes_left and _key_of((args, kwargs))[0] == key:
            with suppress(pickle.PicklingError, AttributeError, TypeError):
                kept = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
                if size + len(kept) <= bytes_left:
                    known[key] = kept
                    bytes_left -= size + len(kept)
        return value

    return remembering


def _key_of(arguments: object) -> tuple[Hashable, int]:
    """Return a key that only the very same data has, and its size. The key is None for no data."""
    parts: list[object] = []
    pending: list[Any] = [arguments]
    size = 0
    while pending:
        kind = type(value := pending.pop())
        size += _BYTES_OF_A_PART
        if kind is np.ndarray or issubclass(kind, np.generic):
            size += value.nbytes
            if size > _LARGEST_ARGUMENTS or value.dtype.kind not in "biufc":
                return None, 0
            parts += kind, value.dtype, value.shape, value.tobytes()
        elif kind is float:
            parts += kind, value.hex()  # This tells −0 from 0.
        elif kind in _PLAIN:
            size += len(value) if kind is str else 0
            parts += kind, value
        elif kind in (tuple, list, dict):
            if len(value) > _LONGEST_SEQUENCE or size > _LARGEST_ARGUMENTS:
                return None, 0
            parts += kind, len(value)
            pending += value.items() if kind is dict else value
        elif kind is PortableFunction:
            parts += kind, value.code
            pending.append(value.bound)
        else:
            return None, 0
    return (tuple(parts), size) if size <= _LARGEST_ARGUMENTS else (None, 0)
