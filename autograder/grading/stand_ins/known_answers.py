"""Remembers the reference's answers to students' calls, since a class asks much the same things.

Calls and answers stay packed, because to unpack and pack them costs more than most calls do.
"""

from msgspec import Struct

from autograder.sandbox.channel import Frame, Kind
from autograder.sandbox.wire import Packed, has_handle

_LARGEST_BYTES = 2**18
_MOST_BYTES = 2**25
_BYTES_OF_AN_ENTRY = 600


class Question(Struct, frozen=True):
    """What follow-through must know of one call of a stand-in."""

    name: str
    # The student's own function of this name fails its tests.
    is_failing: bool
    # The call used an option or a default of the student's own.
    is_extended: bool


class KnownAnswers:
    """Maps a packed call to its answer. It starts again when it is full."""

    def __init__(self) -> None:
        self._known: dict[Packed, tuple[Question, Frame]] = {}
        self._bytes = 0

    def find(self, call: Packed) -> tuple[Question, Frame] | None:
        """Return what was stored for a call with these very bytes, if anything."""
        return self._known.get(call) if call.nbytes <= _LARGEST_BYTES else None

    def add(self, call: Packed, question: Question, answer: Frame) -> None:
        """Store a small answer, unless it is an error or may be different another time."""
        size = answer.packed.nbytes
        if answer.kind is not Kind.CALLBACK_RETURNED or max(size, call.nbytes) > _LARGEST_BYTES:
            return
        if has_handle(call) or has_handle(answer.packed):
            return
        if self._bytes > _MOST_BYTES:
            self._known, self._bytes = {}, 0
        self._known[call] = question, answer
        self._bytes += call.nbytes + size + _BYTES_OF_AN_ENTRY
