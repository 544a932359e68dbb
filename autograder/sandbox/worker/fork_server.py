"""Runs the fork server, a clean interpreter that holds NumPy and forks confined workers.

A worker talks to the grader over its own pipes, so no source or test data passes through here, and
no worker can find an earlier one's in the memory that it inherits.
"""

import concurrent.futures
import gc
import importlib
import itertools
import json
import multiprocessing.context
import multiprocessing.pool
import os
import signal
import socket
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from autograder.sandbox.scratch import empty
from autograder.sandbox.worker.process import (
    hide_the_grader,
    serve,
    set_up_interpreter,
    silence_standard_streams,
)

if TYPE_CHECKING:
    from autograder.sandbox.worker.confine import WorkerRules

_PRELOADED = ("numpy.typing", "numpy.linalg", "numpy.random", "math", "collections.abc")
# Python keeps objects of up to 512 bytes by size, in steps of 16. Bytes of these lengths fit each.
_SMALL_LENGTHS = range(15, 480, 16)
_GAP_BYTES = 2**16


class _Place(NamedTuple):
    """A scratch folder, and the rules that keep a worker to it. It serves one worker at a time."""

    scratch: Path
    rules: "WorkerRules"


def main(search_path: list[str]) -> None:
    """Serve the socket that is standard input until the grader closes it, or dies."""
    control = socket.socket(fileno=os.dup(0))
    home = Path(tempfile.mkdtemp(prefix="linlab-"))
    children: dict[int, _Place] = {}
    try:
        with suppress(ConnectionError):
            _serve(control, home, children, search_path)
    finally:
        for pid in children:
            _reap(pid)
        empty(home)
        home.rmdir()


def _serve(
    control: socket.socket, home: Path, children: dict[int, _Place], search_path: list[str]
) -> None:
    numbers = itertools.count()

    def new_place() -> _Place:
        (scratch := home / f"scratch{next(numbers)}").mkdir(0o700)
        return _Place(scratch, WorkerRules(scratch, user))

    for name in _PRELOADED:
        importlib.import_module(name)
    user = int(uid) if (uid := os.environ.pop("LINLAB_WORKER_USER", None)) else None
    try:
        from autograder.sandbox.worker.confine import WorkerRules

        if user is not None:  # The user must pass through this folder to reach their own.
            os.chown(home, -1, user)
            home.chmod(0o710)
        free = [new_place()]
    except (ImportError, OSError, RuntimeError) as error:
        control.send(json.dumps({"unavailable": str(error)}).encode())
        return
    greeting = {"home": str(home), "mechanisms": free[0].rules.mechanisms}
    control.send(json.dumps(greeting).encode())
    _use_threads_for_pools()
    hide_the_grader(search_path)
    set_up_interpreter()
    _ballast = _settle_memory()
    while True:
        request, descriptors, _, _ = socket.recv_fds(control, 256, 2)
        if not request:
            return
        serial, command, number = json.loads(request)
        answer: object
        if command == "fork":
            place = free.pop() if free else new_place()
            os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(place.scratch)
            if (pid := os.fork()) == 0:
                others = [*free, *children.values()]
                _become_worker(control, place, others, descriptors, memory_mib=number)
            children[pid], answer = place, (pid, tempfile.tempdir)
            for descriptor in descriptors:
                os.close(descriptor)
        elif number in children:
            free.append(place := children.pop(number))
            answer = _reap(number)
            empty(place.scratch)
        else:  # The worker has been reaped already, and its number may be another process's.
            answer = -signal.SIGKILL
        control.send(json.dumps([serial, answer]).encode())


def _settle_memory() -> list[object]:
    """Arrange that a worker writes to few of the pages that it inherits, since each is then copied.

    The result must be kept. It fills the gaps among Python's small objects, so that a worker's own
    objects lie together on new pages.
    """
    gc.collect()
    # To replace an entry of this cache is to write to the name that it held.
    (sys._clear_internal_caches if sys.version_info >= (3, 13) else sys._clear_type_cache)()  # type: ignore[attr-defined,unused-ignore]
    ballast: list[object] = [
        bytes(n) for n in _SMALL_LENGTHS for _ in range(_GAP_BYTES // (n + 32))
    ]
    gc.freeze()
    return ballast


def _use_threads_for_pools() -> None:
    """Make `multiprocessing.Pool` and `ProcessPoolExecutor` run on threads.

    A confined worker may not start a process.
    """

    class Executor(concurrent.futures.ThreadPoolExecutor):
        def __init__(self, max_workers: int | None = None, mp_context: Any = None, **options: Any):
            options.pop("max_tasks_per_child", None)
            super().__init__(max_workers, **options)

    def pool(*args: Any, maxtasksperchild: Any = None, **options: Any) -> Any:
        return multiprocessing.pool.ThreadPool(*args, **options)

    context: Any = multiprocessing.context.BaseContext
    # Even the pool of threads asks for a lock between processes, which needs shared memory.
    context.Lock, context.Pool = staticmethod(threading.Lock), staticmethod(pool)
    vars(multiprocessing).update(Lock=threading.Lock, Pool=pool)
    vars(concurrent.futures).update(ProcessPoolExecutor=Executor)


def _reap(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _become_worker(
    control: socket.socket,
    place: _Place,
    others: list[_Place],
    descriptors: list[int],
    memory_mib: int,
) -> NoReturn:
    try:
        control.close()
        for other in others:
            other.rules.close()
        os.setsid()
        os.chdir(place.scratch)
        silence_standard_streams()
        place.rules.enter(memory_mib)
        serve(*descriptors)
    finally:
        os._exit(1)
