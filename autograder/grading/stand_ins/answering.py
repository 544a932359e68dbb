"""Runs the reference on students' arguments, which may ask for any amount of work."""

from collections.abc import Container, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from autograder.course.layout import Assignment
from autograder.course.modules import import_reference
from autograder.sandbox.channel import Frame, Kind
from autograder.sandbox.module import SandboxedModule
from autograder.sandbox.packing.plain import PlainCall
from autograder.sandbox.packing.replies import pack_alone
from autograder.sandbox.protocol import MAX_TEXT, FaultError
from autograder.sandbox.wire import Packed, copied

# This bounds the entries of a small array, and the size of a small integer.
_SMALL = 256
# A call is prepared only if its tree and its blob are both this small.
_MOST_TREE_BYTES, _MOST_BLOB_BYTES = 2**8, 2**14


class Formulas:
    """Answers small calls of an assignment's closed-form exercises in the grader's own process.

    A fit calls its helper at every step, and a worker's answer takes several times as long.
    """

    def __init__(self, assignment: Assignment) -> None:
        self._reference = import_reference(assignment)
        self._names = {each.name for each in assignment.manifest.exercises if each.closed_form}
        self._prepared = lru_cache(maxsize=256)(self._prepare)

    def can_answer(self, name: str, args: Sequence[Any], kwargs: dict[str, Any]) -> bool:
        """Say whether a call is sure to need little time and memory."""
        return name in self._names and all(map(_is_small, (*args, *kwargs.values())))

    @np.errstate(all="ignore")
    def answer(self, name: str, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        """Do as `ask_reference`, for a call that `can_answer` accepts."""
        try:
            return copied(getattr(self._reference, name)(*args, **kwargs))
        except Exception as error:
            raise _rejection(name, str(error)[:MAX_TEXT]) from None

    def answer_packed(self, call: Packed, names: Container[str]) -> tuple[str, Frame] | None:
        """Answer a small, plain call of one of `names`. Return None for any other, or an error.

        A fit's calls all have the same tree, so it is read and checked only once.
        """
        tree, blob = call
        plain = self._prepared(tree) if len(tree) <= _MOST_TREE_BYTES else None
        if plain is None or plain.name not in names or plain.blob_bytes != len(blob):
            return None
        try:
            value = self.answer(plain.name, plain.arguments(blob), {})
        except ValueError:
            return None
        return plain.name, Frame(Kind.CALLBACK_RETURNED, Packed(*pack_alone(value)))

    def _prepare(self, tree: bytes) -> PlainCall | None:
        with suppress(ValueError):
            if (plain := PlainCall(tree)).blob_bytes <= _MOST_BLOB_BYTES:
                zeros = plain.arguments(bytes(plain.blob_bytes))
                return plain if self.can_answer(plain.name, zeros, {}) else None
        return None


def ask_reference(
    reference: SandboxedModule, scale_seconds: float, name: str, /, *args: Any, **kwargs: Any
) -> Any:
    """Return what the reference gives for a call. Its faults become the caller's ValueError."""
    try:
        return reference.call(name, args, kwargs, scale_seconds).value
    except FaultError as error:
        raised = error.fault.raised
        raise _rejection(name, raised.text if raised else error.fault.kind) from None


def _rejection(name: str, cause: str) -> ValueError:
    return ValueError(f"a correct {name} rejects these arguments ({cause})")


def _is_small(value: object) -> bool:
    if type(value) is np.ndarray and value.ndim:
        return value.ndim <= 2 and 0 < value.size <= _SMALL and value.dtype.kind in "biuf"
    if isinstance(value, int | np.integer):
        return abs(int(value)) <= _SMALL
    return isinstance(value, float)
