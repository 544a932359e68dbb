"""Counts the memory that each line of the student's code allocates in one call."""

import tracemalloc
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from autograder.sandbox.protocol import MAX_TEXT, Allocations, Place
from autograder.sandbox.worker.edits.tracing import StepCounter

# A smaller rise is only a few Python objects, which would hide the arrays in plain-Python code.
_LEAST_BYTES = 1024


class AllocationCounter(StepCounter):
    """Adds up how far the memory in use rises while each line runs, even if it is freed again."""

    def __init__(self, files: set[str], limit: int, main: str) -> None:
        super().__init__(files, limit)
        self._main = main
        self._bytes_by_line = Counter[tuple[int, str, str]]()
        self._running = 0, "", main
        self._in_use = 0

    @contextmanager
    def counting(self) -> Iterator[None]:
        """Follow what this thread runs inside the block, and what it allocates."""
        tracemalloc.start()
        try:
            with super().counting():
                yield
        finally:
            tracemalloc.stop()

    def result(self) -> Allocations:
        """Return the total, and the line that allocated the most."""
        counts = self._bytes_by_line
        line, name, file = max(counts, key=counts.__getitem__, default=self._running)
        function = name.partition(".<locals>.<")[0]  # A comprehension is named for its function.
        place = Place(line, function[:MAX_TEXT], "" if file == self._main else file[:MAX_TEXT])
        return Allocations(counts.total(), place)

    def _on_event(self, frame: FrameType, event: str, value: Any) -> Any:
        in_use, peak = tracemalloc.get_traced_memory()
        tracemalloc.reset_peak()
        if (rise := peak - self._in_use) >= _LEAST_BYTES:
            self._bytes_by_line[self._running] += rise
        self._in_use = in_use
        # After a return, the rest of the caller's line runs with no event of its own.
        running = frame.f_back if event == "return" else frame
        if running and (code := running.f_code).co_filename in self._files:
            self._running = running.f_lineno or 0, code.co_qualname, code.co_filename
        return super()._on_event(frame, event, value)
