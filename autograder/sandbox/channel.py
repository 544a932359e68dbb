"""Carries messages and two-way calls between the grader and a worker, over a pair of pipes."""

import builtins
import struct
import threading
from collections.abc import Callable, Mapping
from enum import IntEnum
from functools import partial
from typing import Any, BinaryIO, NamedTuple

from msgspec import Struct
from numpy.random import PCG64, Generator

from autograder.sandbox.packing.footprint import Allowance
from autograder.sandbox.packing.footprint import TooLargeError as TooLargeError
from autograder.sandbox.packing.packed import GeneratorState
from autograder.sandbox.protocol import MAX_TEXT, SandboxError
from autograder.sandbox.wire import Packed, WireError, pack, pack_for_grader, unpack

MAX_TREE_BYTES = 4 * 2**20
MAX_BLOB_BYTES = 64 * 2**20
_MAGIC = b"\x89lin"
_HEADER = struct.Struct("<4sBII")
_MAX_NESTED_CALLS = 16


class Kind(IntEnum):
    """What a message on the channel asks for, or answers."""

    PARSE = 1
    RUN = 2
    CALL = 3
    REPLY = 4
    CALLBACK_RETURNED = 5
    CALLBACK_RAISED = 6
    CALLBACK = 7
    CALLS = 8
    LOAD = 9
    REACH = 10
    EDIT = 11
    RUN_EACH = 12
    COUNT = 13
    UNLOAD = 14


_KINDS = {kind.value: kind for kind in Kind}


class ChannelClosedError(Exception):
    """The other end has gone."""


class Message(NamedTuple):
    """One frame that was read from the channel, with its body unpacked."""

    kind: Kind
    body: Any


class Frame(Struct, frozen=True):
    """One message as it crosses, with its body still packed."""

    kind: Kind
    packed: Packed


# This takes a packed callback and the way to work out its answer, and returns that answer.
Recall = Callable[[Packed, Callable[[Packed], Frame]], Frame]


class Channel:
    """One end of the conversation. While it waits, it answers the other end's callbacks.

    The grader and the worker both use this class. A callback names either a function in `named` or
    the handle of a callable that was sent earlier.
    """

    def __init__(self, reader: BinaryIO, writer: BinaryIO, *, in_worker: bool) -> None:
        self.reader = reader
        self.writer = writer
        self.in_worker = in_worker
        self.named: Mapping[str, Callable[..., Any]] = {}
        # The grader sets these two. The first bounds each message that is read, and the second is
        # called before each callback to a handle.
        self.allowance: Allowance | None = None
        self.before_callback: Callable[[], None] = lambda: None
        # The grader may set this, to answer a callback that it has met before without unpacking it.
        self.recall: Recall | None = None
        self.answering = 0
        # The thread that is in conversation holds this lock, since any thread may make a callback.
        self.lock = threading.RLock()
        self._exported: dict[int, Callable[..., Any]] = {}

    def send(self, kind: Kind, body: object) -> None:
        """Write one message. In a worker, raise TooLargeError if the grader would refuse it."""
        self._write(self._frame(kind, body))

    def receive(self) -> Message:
        """Return the next message that is not a callback, and answer callbacks until then."""
        while True:
            kind, packed = self._read()
            if kind is not Kind.CALLBACK:
                return Message(kind, unpack(packed, self._resolve, self.allowance))
            self._write(self.recall(packed, self._answer) if self.recall else self._answer(packed))

    def call_back(self, target: str | int, /, *args: Any, **kwargs: Any) -> Any:
        """Call a function that lives at the other end."""
        with self.lock:
            self.send(Kind.CALLBACK, (target, args, kwargs))
            answer = self.receive()
        match answer:
            case Kind.CALLBACK_RETURNED, (value, *states):
                if states or not self.in_worker:
                    restore_generators(args, kwargs, states)
                return value
            case Kind.CALLBACK_RAISED, (str(type_name), str(text)):
                raise _rebuild_error(type_name, text)
        raise WireError("a callback got no answer")

    def forget_handles(self) -> None:
        """Withdraw the callables sent so far, so that the other end cannot call them again."""
        self._exported.clear()

    def _export(self, function: Callable[..., Any]) -> int:
        handle = len(self._exported)
        self._exported[handle] = function
        return handle

    def _resolve(self, handle: int) -> Callable[..., Any]:
        return partial(self.call_back, handle)

    def _frame(self, kind: Kind, body: object) -> Frame:
        packed = (pack_for_grader if self.in_worker else pack)(body, self._export)
        if self.in_worker and _too_large(len(packed.tree), len(packed.blob)):
            raise TooLargeError
        return Frame(kind, packed)

    def _write(self, frame: Frame) -> None:
        kind, (tree, blob) = frame.kind, frame.packed
        try:
            self.writer.write(_HEADER.pack(_MAGIC, kind, len(tree), len(blob)) + tree)
            self.writer.write(blob)
            self.writer.flush()
        except OSError as error:
            raise ChannelClosedError from error

    def _read(self) -> tuple[Kind, Packed]:
        read = self.reader.read
        # The first byte is read alone, so that even a little junk is noticed at once.
        if (first := read(1)) and first[0] != _MAGIC[0]:
            raise WireError("not a message")
        if len(header := first and first + read(_HEADER.size - 1)) < _HEADER.size:
            raise ChannelClosedError
        magic, kind, tree_size, blob_size = _HEADER.unpack(header)
        if magic != _MAGIC or kind not in _KINDS:
            raise WireError("not a message")
        if not self.in_worker and _too_large(tree_size, blob_size):
            raise WireError("too large")
        tree, blob = read(tree_size), read(blob_size)
        if len(tree) + len(blob) < tree_size + blob_size:
            raise ChannelClosedError
        return _KINDS[kind], Packed(tree, blob)

    def _answer(self, request: Packed) -> Frame:
        match unpack(request, self._resolve, self.allowance):
            case (str() | int() as target, tuple(args), dict(kwargs)):
                function = (
                    self.named.get(target)
                    if isinstance(target, str)
                    else self._exported.get(target)
                )
            case _:
                raise WireError("not a callback")
        if function is None or self.answering >= _MAX_NESTED_CALLS:
            raise WireError("no such callback")
        if isinstance(target, int):
            self.before_callback()
        answer: tuple[Kind, object]
        self.answering += 1
        try:
            value = function(*args, **kwargs)
            answer = Kind.CALLBACK_RETURNED, (value, *generator_states(args, kwargs))
        except (SandboxError, TooLargeError) as error:
            if isinstance(error, SandboxError) or not self.in_worker:
                raise
            answer = _raised(error)
        except Exception as error:
            answer = _raised(error)
        finally:
            self.answering -= 1
        try:
            return self._frame(*answer)
        except TooLargeError as error:
            return self._frame(*_raised(error))


def _raised(error: Exception) -> tuple[Kind, object]:
    # Only the type and the text cross: a traceback would show the other side's source.
    return Kind.CALLBACK_RAISED, (type(error).__name__[:MAX_TEXT], str(error)[:MAX_TEXT])


def _too_large(tree_size: int, blob_size: int) -> bool:
    return tree_size > MAX_TREE_BYTES or blob_size > MAX_BLOB_BYTES


def _rebuild_error(type_name: str, text: str) -> Exception:
    if type_name == TooLargeError.__name__:
        return TooLargeError()
    error_type = getattr(builtins, type_name, None)
    if isinstance(error_type, type) and issubclass(error_type, Exception):
        error = error_type.__new__(error_type)
        error.args = (text,)
        return error
    return RuntimeError(text)


def generator_states(args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[Any]:
    """Return the state of each NumPy random generator among a call's arguments."""
    values = (*args, *kwargs.values())
    if Generator not in map(type, values):
        return []
    sources = [value.bit_generator for value in values if type(value) is Generator]
    return [GeneratorState(bits.state) if type(bits) is PCG64 else bits.state for bits in sources]


def restore_generators(args: tuple[Any, ...], kwargs: dict[str, Any], states: Any) -> None:
    """Advance the caller's generators as far as the other end advanced its copies."""
    generators = [value for value in (*args, *kwargs.values()) if type(value) is Generator]
    try:
        for generator, state in zip(generators, states, strict=True):
            generator.bit_generator.state = state
    except (ValueError, TypeError, LookupError, OverflowError) as error:
        raise WireError("not a generator's state") from error
