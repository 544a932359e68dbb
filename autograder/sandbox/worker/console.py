"""Replaces a worker's standard streams. Output is kept up to a cap, and there is no input."""

import builtins
import io
import sys
from itertools import filterfalse
from typing import Any, NoReturn

from numpy import get_printoptions, ndarray

from autograder.sandbox.protocol import MAX_OUTPUT

_STREAMS = "stdout", "stderr"
_PRINT_OPTIONS = get_printoptions()


class NoKeyboardError(EOFError):
    """The submission called `input()`, and a worker has no keyboard."""


class _Sink(io.BufferedIOBase):
    def __init__(self) -> None:
        self.kept = bytearray()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.kept += data[: MAX_OUTPUT - len(self.kept)]
        return len(data)

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Stay open, for code that wraps `sys.stdout.buffer` and drops the old wrapper."""


def _is_array_of_numbers(value: object) -> bool:
    return type(value) is ndarray and value.dtype.kind in "biuf"


def _is_closed(stream: object) -> bool:
    try:
        return getattr(stream, "closed", False)
    except ValueError:  # The stream has been detached from its buffer.
        return True


class Console:
    """Captures what the submission prints. Making one takes over `print` and `input`."""

    def __init__(self) -> None:
        # This is False while nobody will see the output.
        self.is_read = True
        self._sink = _Sink()
        # There are two, since code that chooses an encoding often detaches one from its buffer.
        sys.stdout, sys.stderr = self._new_stream(), self._new_stream()
        real_print, kept = print, self._sink.kept

        def capped_print(*values: object, file: Any = None, **options: Any) -> None:
            self.reopen()
            # Formatting what nobody will read would spend the student's time limit.
            goes_to_sink = getattr(file or sys.stdout, "buffer", None) is self._sink
            if goes_to_sink and len(kept) >= MAX_OUTPUT:
                return
            # With other options, formatting an array may raise, and that error must be seen.
            if goes_to_sink and not self.is_read and get_printoptions() == _PRINT_OPTIONS:
                values = tuple(filterfalse(_is_array_of_numbers, values))
            real_print(*values, file=file, **options)

        def no_input(prompt: object = "") -> NoReturn:
            raise NoKeyboardError

        vars(builtins).update(print=capped_print, input=no_input)

    def reopen(self) -> None:
        """Replace a standard stream that was closed, as by a redirection that was cut short."""
        streams = sys.__dict__
        for name in _STREAMS:
            if _is_closed(streams.get(name)):
                streams[name] = self._new_stream()

    def _new_stream(self) -> io.TextIOWrapper:
        sink: Any = self._sink
        return io.TextIOWrapper(sink, "utf-8", "replace", newline="\n", write_through=True)

    def take(self) -> str:
        """Return what was printed since the last call, and forget it."""
        for stream in map(sys.__dict__.get, _STREAMS):
            # A stream that the submission has put round the buffer may be holding text back.
            if type(stream) is io.TextIOWrapper and stream.buffer is self._sink:
                stream.flush()
        text = self._sink.kept.decode(errors="replace")
        self._sink.kept.clear()
        return text
