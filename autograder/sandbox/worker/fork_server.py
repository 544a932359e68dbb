"""Runs the fork server, a clean interpreter that holds NumPy and forks confined workers.

A worker talks to the grader over its own pipes, so no source or test data passes through here, and
no worker can find an earlier one's in the memory that it inherits.
"""

import concurrent.futures
import gc
import importlib
import json
import multiprocessing.context
import multiprocessing.pool
import os
import signal
import socket
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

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


def main(search_path: list[str]) -> None:
    """Serve the socket that is standard input until the grader closes it, or dies."""
    control = socket.socket(fileno=os.dup(0))
    scratch = Path(tempfile.mkdtemp(prefix="linlab-"))
    children: set[int] = set()
    try:
        with suppress(ConnectionError):
            _serve(control, scratch, children, search_path)
    finally:
        for pid in children:
            _reap(pid)
        empty(scratch)
        scratch.rmdir()


def _serve(
    control: socket.socket, scratch: Path, children: set[int], search_path: list[str]
) -> None:
    for name in _PRELOADED:
        importlib.import_module(name)
    try:
        from autograder.sandbox.worker.confine import WorkerRules

        user = os.environ.pop("LINLAB_WORKER_USER", None)
        confinement = WorkerRules(scratch, int(user) if user else None)
    except (ImportError, OSError, RuntimeError) as error:
        control.send(json.dumps({"unavailable": str(error)}).encode())
        return
    greeting = {"scratch": str(scratch), "mechanisms": confinement.mechanisms}
    control.send(json.dumps(greeting).encode())
    _use_threads_for_pools()
    hide_the_grader(search_path)
    set_up_interpreter()
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)
    gc.freeze()
    while True:
        request, descriptors, _, _ = socket.recv_fds(control, 256, 2)
        if not request:
            return
        serial, command, number = json.loads(request)
        if command == "fork":
            answer = os.fork()
            if answer == 0:
                _become_worker(control, confinement, scratch, descriptors, memory_mib=number)
            children.add(answer)
            for descriptor in descriptors:
                os.close(descriptor)
        elif number in children:
            children.remove(number)
            answer = _reap(number)
            empty(scratch)
        else:  # The worker has been reaped already, and its number may be another process's.
            answer = -signal.SIGKILL
        control.send(json.dumps([serial, answer]).encode())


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
    confinement: "WorkerRules",
    scratch: Path,
    descriptors: list[int],
    memory_mib: int,
) -> NoReturn:
    try:
        control.close()
        os.setsid()
        os.chdir(scratch)
        silence_standard_streams()
        confinement.enter(memory_mib)
        serve(*descriptors)
    finally:
        os._exit(1)
