"""Measures a worker from outside, and kills it when it passes a limit.

A worker is charged for the CPU time that it uses and the time that it sleeps of its own accord.
Waiting for a core or for the grader is free, so a busy machine changes no grade.
"""

import math
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import psutil

from autograder.sandbox.launch import Process
from autograder.sandbox.protocol import FaultKind
from autograder.sandbox.scratch import SCRATCH_MIB as SCRATCH_MIB
from autograder.sandbox.scratch import is_over_the_limit

# A request that has had its turn for this many times its limit, and not used it, is stalled.
WALL_CLOCK_FACTOR = 30
# A request may cause the grader this many times its limit in work, through callbacks.
_CALLBACK_FACTOR = 15
_TICK = 0.04
# To measure the scratch folder costs more than the rest of a sample, so it is done less often.
_DISK_SECONDS = 0.15
_ASLEEP = (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED)
# Other systems report every process as running, so there a worker is asleep if it uses under this
# share of a core. A loop that waits in short naps uses a little, and macOS counts all of it.
_SHOWS_SLEEP = sys.platform == "linux"
_SLEEPING_SHARE = 0.1


class _Deadlines(NamedTuple):
    charged: float = math.inf
    graders_cpu: float = math.inf
    wall: float = math.inf


_DISARMED = _Deadlines()


class Watchdog:
    """Watches one worker, from a thread of its own."""

    def __init__(
        self,
        process: Process,
        memory_mib: int,
        is_busy: Callable[[], bool],
        count_transfers: Callable[[], int] = lambda: 0,
    ) -> None:
        """Start watching the process.

        `is_busy` says whether it is the grader's turn. `count_transfers` shows any traffic.
        """
        self.charged = 0.0
        self.verdict: FaultKind | None = None
        self._process = process
        self._stats = psutil.Process(process.pid)
        self._first_bytes = self._peak_bytes = self._stats.memory_info().rss
        self._memory_bytes = self._first_bytes + memory_mib * 2**20
        self._grader_is_busy = is_busy
        self._count_transfers = count_transfers
        self._cpu = sum(self._stats.cpu_times()[:2])
        self._graders_cpu = time.process_time()
        self._wall = 0.0
        # The first counts the samples in a row in which all the worker's threads slept. The second
        # counts those in a row in which they did so in the worker's own turn.
        self._idle_samples = self._sleeping_samples = 0
        self._sampled_at = self._disk_checked_at = time.monotonic()
        self._deadlines, self._is_resting = _DISARMED, False
        self._sampling = threading.Lock()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def arm(self, seconds: float) -> None:
        """Start the limit of one request."""
        self._is_resting = False
        self._catch_up()
        self._deadlines = _Deadlines(
            self.charged + seconds,
            self._graders_cpu + seconds * _CALLBACK_FACTOR,
            self._wall + seconds * WALL_CLOCK_FACTOR,
        )

    def disarm(self) -> None:
        """End the limit of one request."""
        self._catch_up()
        self._deadlines = _DISARMED

    def rest(self) -> None:
        """Take no sample before the next request. CPU time used meanwhile is still charged then."""
        self._is_resting = True

    def take_reading(self) -> float:
        """Bring `charged` up to date, and return the most MiB in use since the last reading."""
        self._sample()
        peak, self._peak_bytes = self._peak_bytes, self._first_bytes
        return (peak - self._first_bytes) / 2**20

    def comes_to_rest(self, seconds: float) -> bool:
        """Wait until all the worker's threads sleep. Return False if they use this much CPU."""
        limit, self._idle_samples = self.charged + seconds, 0
        give_up_at = time.monotonic() + max(seconds, 1) * WALL_CLOCK_FACTOR
        while self.charged <= limit and not self.verdict and time.monotonic() < give_up_at:
            time.sleep(0.001 if _SHOWS_SLEEP else _TICK)
            self._sample()
            if self._idle_samples > 1:
                return True
        return False

    def stop(self) -> None:
        """Stop watching."""
        self._stopping.set()
        self._thread.join()

    def _watch(self) -> None:
        while not self._stopping.wait(_TICK) and not self.verdict:
            if not self._is_resting:
                self._sample()

    def _catch_up(self) -> None:
        """Take a sample if one is overdue.

        On a busy machine the watching thread runs late, and would charge one call's time to the
        next.
        """
        if time.monotonic() - self._sampled_at > 2 * _TICK:
            self._sample()

    def _sample(self) -> None:
        with self._sampling, suppress(psutil.Error, OSError, MemoryError):
            # Once the worker has been reaped, its number may be another process's.
            if not self.verdict and not self._stopping.is_set():
                self.verdict = self._inspect()
                if self.verdict:
                    self._process.kill()

    def _inspect(self) -> FaultKind | None:
        """Charge the worker for the time since the last sample, and return any limit it passed."""
        now, transfers = time.monotonic(), self._count_transfers()
        # A suspended grader must not wake up to find everyone late.
        elapsed, self._sampled_at = min(now - self._sampled_at, 3 * _TICK), now
        with self._stats.oneshot():
            status = self._stats.status()
            if status == psutil.STATUS_ZOMBIE:
                # The worker's children may be holding the channel open.
                self._process.kill()
                return None
            cpu, memory = sum(self._stats.cpu_times()[:2]), self._stats.memory_info().rss
        used, self._cpu, self._graders_cpu = cpu - self._cpu, cpu, time.process_time()
        self._peak_bytes = max(self._peak_bytes, memory)
        is_still = used == 0 if _SHOWS_SLEEP else used <= _SLEEPING_SHARE * elapsed
        is_idle = (status in _ASLEEP and self._threads_sleep()) if _SHOWS_SLEEP else is_still
        deadlines = self._deadlines
        is_its_turn = (
            deadlines is not _DISARMED
            and not self._grader_is_busy()
            and transfers == self._count_transfers()
        )
        self._idle_samples = self._idle_samples + 1 if is_idle else 0
        self._sleeping_samples = self._sleeping_samples + 1 if is_idle and is_its_turn else 0
        self.charged += elapsed if self._sleeping_samples > 1 and is_still else used
        if is_its_turn:
            self._wall += elapsed
        if memory > self._memory_bytes:
            return "memory"
        if self.charged > deadlines.charged or self._graders_cpu > deadlines.graders_cpu:
            return "timeout"
        if self._wall > deadlines.wall:
            return "stalled"
        if now - self._disk_checked_at < _DISK_SECONDS:
            return None
        self._disk_checked_at = now
        return "disk" if is_over_the_limit(self._process.scratch, self._process.pid) else None

    def _threads_sleep(self) -> bool:
        """Say whether the worker's other threads all sleep.

        A thread that waits for another, which waits for a core, is not sleeping by choice.
        """
        others = [thread.id for thread in self._stats.threads() if thread.id != self._stats.pid]
        try:
            return all(psutil.Process(thread).status() in _ASLEEP for thread in others)
        except psutil.NoSuchProcess:
            return False
