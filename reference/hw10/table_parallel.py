"""Trains the table's models at the same time, where processes can be forked to share the rows."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from autograder.errors import LinlabError

_T = TypeVar("_T")


def start(work: Callable[[], _T]) -> Callable[[], _T]:
    """Begin some work, and return what waits for its result. No thread may be running yet.

    Without a second core, or outside Linux, the work is done only when the result is wanted.
    """
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) == 1:
        return work
    context = multiprocessing.get_context("fork")
    reader, writer = context.Pipe(duplex=False)

    def run() -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends this process as it exits.
        reader.close()
        outcome: _T | Exception
        try:
            outcome = work()
        except (LinlabError, MemoryError) as error:
            outcome = error
        with suppress(BrokenPipeError):
            writer.send(outcome)

    process = context.Process(target=run, daemon=True)
    process.start()
    writer.close()

    def wait() -> _T:
        try:
            outcome = reader.recv()
        except EOFError:
            raise LinlabError("training was killed; if memory ran out, lower --rows") from None
        finally:
            reader.close()
        process.join()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    return wait
