"""Follows a call through the student's code, to limit its steps or to note its values."""

import sys
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any

import numpy as np

from autograder.sandbox.protocol import MAX_TEXT, MOST_VALUES, RETURNED, Trace, Value

_LARGEST_VALUE = 400
# A call back to the grader takes about as long as 100 lines do. A callback that runs here is much
# quicker, but if it counted for nothing, a search that finds no repair would be no shorter for it.
_WORK_OF_CALLBACKS = {"Channel.call_back": 100, "PortableFunction.__call__": 50}


class OutOfSteps(BaseException):
    """The code has run as many lines as it may. `except Exception` does not catch this."""


class StepCounter:
    """Counts the lines that run in `files`, and stops the code after `limit` of them.

    A count gives the same result on every machine, and a clock would not.
    """

    def __init__(self, files: Container[str], limit: int) -> None:
        self.steps = 0
        self._other_work = 0
        self._files, self._limit = files, limit

    @property
    def work(self) -> int:
        """The steps, and an allowance for the calls of other code."""
        return self.steps + self._other_work

    @contextmanager
    def counting(self) -> Iterator[None]:
        """Follow what this thread runs inside the block."""
        sys.settrace(self._on_call)
        try:
            yield
        finally:
            sys.settrace(None)

    def _on_call(self, frame: FrameType, event: str, value: Any) -> Any:
        if frame.f_code.co_filename in self._files:
            return self._on_event
        self._other_work += _WORK_OF_CALLBACKS.get(frame.f_code.co_qualname, 1)
        return None

    def _on_event(self, frame: FrameType, event: str, value: Any) -> Any:
        self.steps += 1
        if self.steps > self._limit:
            raise OutOfSteps
        return self._on_event


class ValueTracer(StepCounter):
    """Notes what each of the given lines of the file `main` does."""

    def __init__(
        self,
        files: Container[str],
        limit: int,
        main: str,
        lines: Container[int],
        has_changed_argument: Callable[[], bool],
    ) -> None:
        super().__init__(files, limit)
        self.trace = Trace()
        self._main, self._lines, self._has_changed_argument = main, lines, has_changed_argument
        # This maps each running frame to its last line, and its variables before that line.
        self._before: dict[FrameType, tuple[int, dict[str, Any]]] = {}
        self._latest: dict[tuple[int, str], Value] = {}

    def finish(self) -> Trace:
        """Return what was seen. A line in a loop is given with its last value."""
        self.trace.values = list(self._latest.values())[:MOST_VALUES]
        return self.trace

    def _on_event(self, frame: FrameType, event: str, value: Any) -> Any:
        if frame.f_code.co_filename == self._main and frame.f_lineno in self._lines:
            variables = {name: _as_numbers(item) for name, item in frame.f_locals.items()}
            if frame in self._before:
                self._note_line(*self._before[frame], variables)
                if event == "return":
                    self._note_value(frame.f_lineno, RETURNED, _as_numbers(value))
            self._before[frame] = frame.f_lineno, variables
        return super()._on_event(frame, event, value)

    def _note_line(self, line: int, before: dict[str, Any], after: dict[str, Any]) -> None:
        if not self.trace.changes_argument and self._has_changed_argument():
            self.trace.changes_argument = line
        for name, value in after.items():
            old = before.get(name)
            if value is not None and (old is None or not np.array_equal(old, value, True)):
                self._note_value(line, name, value)

    def _note_value(self, line: int, name: str, value: Any) -> None:
        if value is None:
            return
        self._latest[line, name] = Value(line, name[:MAX_TEXT], value)
        if not (self.trace.not_finite or np.isfinite(value).all()):
            self.trace.not_finite = line


def _as_numbers(value: Any) -> Any:
    """Return a copy of a small numeric value as an array of floats, and None for any other."""
    if isinstance(value, np.ndarray) and value.size > _LARGEST_VALUE:
        return None
    if isinstance(value, list | tuple) and len(value) > _LARGEST_VALUE:
        return None
    if isinstance(value, np.ndarray | np.number | int | float | list | tuple):
        with suppress(ValueError, TypeError):
            array = np.array(value)
            if array.dtype.kind in "biuf" and array.size <= _LARGEST_VALUE:
                return array.astype(float)
    return None
