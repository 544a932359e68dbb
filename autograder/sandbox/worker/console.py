"""Replaces a worker's standard streams. Output is kept up to a cap, and there is no input."""

import builtins
import io
import sys
from typing import Any, NoReturn

from autograder.sandbox.protocol import MAX_OUTPUT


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


class Console:
    """Captures what the submission prints. Making one takes over `print` and `input`."""

    def __init__(self) -> None:
        self._sink = _Sink()
        sys.stdout = sys.stderr = self._new_stream()
        real_print, kept = print, self._sink.kept

        def capped_print(*values: object, file: Any = None, **options: Any) -> None:
            self.reopen()
            # Formatting what nobody will read would spend the student's time limit.
            goes_to_sink = getattr(file or sys.stdout, "buffer", None) is self._sink
            if len(kept) < MAX_OUTPUT or not goes_to_sink:
                real_print(*values, file=file, **options)

        def no_input(prompt: object = "") -> NoReturn:
            raise NoKeyboardError

        vars(builtins).update(print=capped_print, input=no_input)

    def reopen(self) -> None:
        """Replace a standard stream that was closed, as by a redirection that was cut short."""
        for name in ("stdout", "stderr"):
            if getattr(getattr(sys, name, None), "closed", False):
                setattr(sys, name, self._new_stream())

    def _new_stream(self) -> io.TextIOWrapper:
        sink: Any = self._sink
        return io.TextIOWrapper(sink, "utf-8", "replace", newline="\n", write_through=True)

    def take(self) -> str:
        """Return what was printed since the last call, and forget it."""
        text = self._sink.kept.decode(errors="replace")
        self._sink.kept.clear()
        return text
