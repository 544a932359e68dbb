"""Counts the cores, and runs work on a spare one in a process that shares this one's data."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

_T = TypeVar("_T")


def all_cores() -> int:
    """Return how many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def start_aside(work: Callable[[], _T]) -> Callable[[], _T]:
    """Begin work that is safe to repeat, and return what waits for its result.

    The work is forked only on Linux, with a second core and no other thread. Otherwise it is done
    when the result is wanted. So is work that raised, so that the error arrives with its traceback.
    If the process is killed, as when memory runs out, waiting raises ChildProcessError.
    """
    import multiprocessing

    is_alone = threading.active_count() == 1 and not multiprocessing.current_process().daemon
    if sys.platform != "linux" or all_cores() == 1 or not is_alone:
        return work
    context = multiprocessing.get_context("fork")
    reader, writer = context.Pipe(duplex=False)

    def run() -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends this process as it exits.
        reader.close()
        with suppress(Exception):
            writer.send(work())

    process = context.Process(target=run, daemon=True)
    process.start()
    writer.close()

    def wait() -> _T:
        results: list[_T] = []
        with reader, suppress(EOFError, OSError):
            results.append(reader.recv())
        process.join()
        if process.exitcode:
            raise ChildProcessError("a process was killed, as happens when memory runs out")
        return results[0] if results else work()

    return wait
