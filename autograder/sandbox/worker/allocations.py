"""Counts the memory that each line of the student's code allocates in one call."""

import tracemalloc
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import perf_counter
from types import FrameType
from typing import Any

from autograder.sandbox.protocol import Allocations, Place, Tally
from autograder.sandbox.worker.edits.tracing import OutOfSteps, StepCounter

# A smaller rise is only a few Python objects, and no array of any size.
_LEAST_BYTES = 1024
# Memory that is taken faster than this was never written, as with `np.empty`, and costs no time.
_MOST_BYTES_A_SECOND = 200 * 10**9


class AllocationCounter(StepCounter):
    """Adds up how far the memory in use rises while each line runs, even if it is freed again.

    It stops the code after `limit` lines, or once one line has allocated on `most_passes` passes.
    """

    def __init__(self, files: set[str], limit: int, most_passes: int, main: str) -> None:
        super().__init__(files, limit)
        self._most_passes, self._main = most_passes, main
        self._tallies = defaultdict[tuple[int, str, str], Tally](Tally)
        self._running = 0, "", main
        self._in_use, self._began = 0, perf_counter()
        self._is_complete = False

    @contextmanager
    def counting(self) -> Iterator[None]:
        """Follow what this thread runs inside the block, which ends quietly at the limit."""
        tracemalloc.start()
        try:
            with suppress(OutOfSteps), super().counting():
                yield
                self._is_complete = self.steps <= self._limit
        finally:
            tracemalloc.stop()

    def result(self) -> Allocations:
        """Return what has been counted."""
        lines = [
            (Place.within_limits(*where, self._main), tally)
            for where, tally in self._tallies.items()
        ]
        return Allocations(lines, self._is_complete)

    def _on_event(self, frame: FrameType, event: str, value: Any) -> Any:
        in_use, peak = tracemalloc.get_traced_memory()
        tracemalloc.reset_peak()
        rise, seconds = peak - self._in_use, perf_counter() - self._began
        if _LEAST_BYTES <= rise <= _MOST_BYTES_A_SECOND * seconds:
            tally = self._tallies[self._running]
            tally.nbytes, tally.passes, tally.latest = tally.nbytes + rise, tally.passes + 1, rise
            if tally.passes >= self._most_passes:
                self._limit = 0
        self._in_use, self._began = in_use, perf_counter()
        # After a return, the rest of the caller's line runs with no event of its own.
        running = frame.f_back if event == "return" else frame
        if running and (code := running.f_code).co_filename in self._files:
            # A comprehension's line counts as one of the function that holds it.
            function = code.co_qualname.partition(".<locals>.<")[0]
            self._running = running.f_lineno or 0, function, code.co_filename
        return super()._on_event(frame, event, value)
