"""Measures a worker from outside, and kills it when it passes a limit.

A worker is charged for the CPU time that it uses and the time that it sleeps. Time spent
waiting for a core is free, so a busy machine changes no grade.
"""

import math
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import psutil

from autograder.sandbox.launch import Process
from autograder.sandbox.protocol import FaultKind

# A request that has waited this many times its limit is ended, whatever the cause.
WALL_CLOCK_FACTOR = 30
SCRATCH_MIB = 256
_SCRATCH_FILES = 1000
_TICK = 0.04
_ASLEEP = (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED)


class Watchdog:
    def __init__(self, process: Process, memory_mib: int, is_busy: Callable[[], bool]) -> None:
        """`is_busy` says whether the worker is waiting for the grader's answer to a callback."""
        self.charged = 0.0
        self.verdict: FaultKind | None = None
        self._process = process
        self._stats = psutil.Process(process.pid)
        self._memory_bytes = self._stats.memory_info().rss + memory_mib * 2**20
        self._grader_is_busy = is_busy
        self._cpu = sum(self._stats.cpu_times()[:2])
        self._wall = 0.0
        self._deadlines = (math.inf, math.inf)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def arm(self, seconds: float) -> None:
        self._deadlines = (self.charged + seconds, self._wall + seconds * WALL_CLOCK_FACTOR)

    def disarm(self) -> None:
        self._deadlines = (math.inf, math.inf)

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _watch(self) -> None:
        last = time.monotonic()
        while not self._stopping.wait(_TICK):
            now = time.monotonic()
            # A suspended grader must not wake up to find everyone late.
            elapsed, last = min(now - last, 3 * _TICK), now
            with suppress(psutil.Error, OSError):
                self.verdict = self._inspect(elapsed)
            if self.verdict:
                self._process.kill()
                return

    def _inspect(self, elapsed: float) -> FaultKind | None:
        deadlines = self._deadlines
        with self._stats.oneshot():
            status = self._stats.status()
            if status == psutil.STATUS_ZOMBIE:
                # Its children may be holding the channel open.
                self._process.kill()
                return None
            cpu, memory = sum(self._stats.cpu_times()[:2]), self._stats.memory_info().rss
        used, self._cpu = cpu - self._cpu, cpu
        # Windows reports every process as running.
        asleep = used == 0 if sys.platform == "win32" else status in _ASLEEP
        is_awaited = deadlines[0] < math.inf and not self._grader_is_busy()
        self.charged += elapsed if asleep and is_awaited and used == 0 else used
        self._wall += elapsed
        if memory > self._memory_bytes:
            return "memory"
        if self.charged > deadlines[0] or self._wall > deadlines[1]:
            return "timeout"
        with os.scandir(self._process.scratch) as entries:
            sizes = [entry.stat(follow_symlinks=False).st_size for entry in entries]
        return "disk" if len(sizes) > _SCRATCH_FILES or sum(sizes) > SCRATCH_MIB * 2**20 else None
