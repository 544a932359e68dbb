"""Starts the interpreters that workers run in.

A command may call this before it imports anything else, so this file must stay quick to import.
"""

import atexit
import os
import socket
import subprocess
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

FORCE_SPAWN = "LINLAB_FORCE_SPAWN"

_NEEDED_PACKAGES = ("autograder", "numpy", "msgspec", "landlockpy", "pyseccomp")
_KEPT_VARIABLES = ("PATH", "LD_LIBRARY_PATH", "SYSTEMROOT", "TMPDIR", "OPENBLAS_")
_FIXED_VARIABLES = {
    "PYTHONHASHSEED": "0",
    "PYTHONBREAKPOINT": "0",
    "PYTHONUTF8": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    # Each arena would take 64 MiB of a worker's address space.
    "MALLOC_ARENA_MAX": "1",
    # A long run grows into these two values. A short one would map each large array afresh.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**26),
    # Huge pages, where glibc and the kernel offer them, spare a large value most of its faults.
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}
# Some of Python's modules prepare for a fork by a program with threads, which costs a third of the
# fork. The fork server has no threads, its workers start no processes, and `random` should keep
# its seed.
_SET_UP = {"fork_server": "import os; os.register_at_fork = lambda **hooks: None;"}


class Server(NamedTuple):
    """A fork server's process, and the grader's end of its socket."""

    process: subprocess.Popen[bytes]
    control: socket.socket

    def stop(self) -> int:
        """Hang up, wait while the server cleans up, and return its exit code.

        Only the process that started the server can wait for it. Any other gets 0 at once.
        """
        with suppress(OSError):
            self.control.shutdown(socket.SHUT_RDWR)
        self.control.close()
        return self.process.wait()


# This holds the server that `start_early` has started, until a launcher takes it.
_early: list[Server] = []


def can_fork() -> bool:
    """Say whether workers may be forked, which needs Linux and `FORCE_SPAWN` to be unset."""
    return sys.platform == "linux" and not os.environ.get(FORCE_SPAWN)


def start_early() -> None:
    """Start the next launcher's fork server now, so that it imports while the caller does."""
    if can_fork() and not _early:
        with suppress(OSError):  # The launcher then tries for itself, and reports the cause.
            _early.append(start_server())


def start_server(user: int | None = None) -> Server:
    """Return a fork server, which may still be importing. Its workers become `user`, if given."""
    if _early and user is None:
        return _early.pop()
    variables = {} if user is None else {"LINLAB_WORKER_USER": str(user)}
    control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    with theirs:
        process = start_python("fork_server", variables, stdin=theirs, stdout=subprocess.DEVNULL)
    return Server(process, control)


@atexit.register
def _stop_unused() -> None:
    while _early:
        _early.pop().stop()


def start_python(module: str, variables: dict[str, str], **options: Any) -> subprocess.Popen[bytes]:
    """Run a module's `main` without site-packages, user settings or the grader's secrets."""
    specs = filter(None, map(find_spec, _NEEDED_PACKAGES))
    homes = {
        str(Path(spec.origin).parents[1 if spec.submodule_search_locations else 0]): None
        for spec in specs
        if spec.origin
    }
    program = (
        "import sys; standard = sys.path[:]; sys.path += sys.argv[1:];"
        f"{_SET_UP.get(module, '')}"
        f"from autograder.sandbox.worker.{module} import main; main(standard)"
    )
    kept = {name: value for name, value in os.environ.items() if name.startswith(_KEPT_VARIABLES)}
    # On Windows a virtual environment's python.exe is a launcher, and uses no CPU itself.
    python = getattr(sys, "_base_executable", sys.executable)
    # Most of a worker's modules are imported nowhere else, so it is here that they are compiled.
    flags = ["-S", "-P", "-B"] if sys.dont_write_bytecode else ["-S", "-P"]
    return subprocess.Popen(
        [python, *flags, "-c", program, *homes],
        env=kept | _FIXED_VARIABLES | variables,
        start_new_session=True,
        **options,
    )
