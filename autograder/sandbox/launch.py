"""Starts worker processes: forked and confined on Linux, spawned and unconfined elsewhere."""

import itertools
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self

import psutil

from autograder.messages import Message
from autograder.sandbox.interpreter import start_python, start_server
from autograder.sandbox.protocol import NO_LANDLOCK, SandboxError
from autograder.sandbox.scratch import empty


@dataclass
class Process:
    """A running worker: the grader's ends of its pipes, its scratch folder and how to end it."""

    pid: int
    reader: IO[bytes]
    writer: IO[bytes]
    scratch: Path
    # Any thread may call `kill`, until `reap` has been called.
    kill: Callable[[], None]
    # `reap` ends the process, empties its scratch folder and returns its exit code.
    reap: Callable[[], int]


class Launcher(ABC):
    """Starts worker processes, and ends them all when it is closed."""

    @abstractmethod
    def launch(self, memory_mib: int) -> Process:
        """Start a worker that may use `memory_mib` beyond what it needs to start."""

    @abstractmethod
    def close(self) -> None:
        """End every process that was started, and remove its files."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class _ForkServer:
    """The grader's end of the conversation with one fork server."""

    def __init__(self, user: int | None) -> None:
        self._server = start_server(user)
        self._control = self._server.control
        self._serial_numbers = itertools.count()
        # This folder holds the workers' scratch folders.
        self._home: Path | None = None
        try:
            greeting = self._receive()
            if greeting.get("unavailable") == NO_LANDLOCK:
                raise SandboxError(Message("confinement.no_landlock"))
            if "unavailable" in greeting:
                raise SandboxError(greeting["unavailable"])
        except BaseException:
            self.close()
            raise
        self._home = Path(greeting["home"])
        self.mechanisms: str = greeting["mechanisms"]

    def fork(self, memory_mib: int) -> Process:
        """Start a confined worker on a new pair of pipes."""
        with ExitStack() as ours, ExitStack() as theirs:
            their_read, our_write = os.pipe()
            theirs.callback(os.close, their_read)
            writer = ours.enter_context(os.fdopen(our_write, "wb"))
            our_read, their_write = os.pipe()
            theirs.callback(os.close, their_write)
            reader = ours.enter_context(os.fdopen(our_read, "rb"))
            pid, scratch = self._ask("fork", memory_mib, [their_read, their_write])
            try:
                # psutil checks before each signal that the number is still this process's.
                worker = psutil.Process(pid)
            except psutil.Error as error:
                raise SandboxError(Message("confinement.fork_server_stopped")) from error
            ours.pop_all()

        def kill() -> None:
            with suppress(psutil.Error):
                worker.kill()

        return Process(pid, reader, writer, Path(scratch), kill, lambda: self._ask("reap", pid, []))

    def keep_to(self, core: int) -> None:
        """Run the server, and the workers that it forks from now on, on one core."""
        with suppress(ProcessLookupError):  # The next request finds that the server has gone.
            os.sched_setaffinity(self._server.process.pid, {core})

    def release(self) -> None:
        """Close this process's end of the socket, and leave a forked process's copy open."""
        self._control.close()

    def close(self) -> None:
        """Hang up, so that the server ends its workers and removes its files.

        The process that started the server waits for that, and tidies up if it was killed.
        """
        if self._server.stop() < 0 and self._home:  # A server that was killed left its files.
            with suppress(OSError):
                empty(self._home)
                self._home.rmdir()

    def _ask(self, command: str, number: int, descriptors: list[int]) -> Any:
        serial = next(self._serial_numbers)
        request = json.dumps([serial, command, number]).encode()
        with suppress(OSError):  # If the send fails, `_receive` reports the failure.
            socket.send_fds(self._control, [request], descriptors)
        while True:
            # Ctrl-C can leave the answer to an earlier request unread.
            answered, answer = self._receive()
            if answered == serial:
                return answer

    def _receive(self) -> Any:
        try:
            return json.loads(self._control.recv(2**16))
        except (OSError, ValueError) as error:
            raise SandboxError(Message("confinement.fork_server_stopped")) from error


class ForkLauncher(Launcher):
    """Forks confined workers from a server process that has already imported NumPy.

    Each running worker has a scratch folder to itself. Root may name a `user` for the workers to
    become. Landlock and seccomp are then used if they exist.
    """

    def __init__(self, user: int | None = None) -> None:
        self._user = user
        self._is_closed = False
        self._server = _ForkServer(user)
        self.mechanisms = self._server.mechanisms

    def launch(self, memory_mib: int) -> Process:
        """Have the fork server start a confined worker. A server that has gone is replaced."""
        try:
            return self._server.fork(memory_mib)
        except SandboxError:
            if self._is_closed:
                raise
        self._server.close()
        self._server = _ForkServer(self._user)
        return self._server.fork(memory_mib)

    def leave_to_child(self, core: int | None) -> None:
        """Leave the launcher to a process that has just been forked, and that keeps to `core`.

        The fork server then ends when that process does, and `close` here waits for it.
        """
        self._is_closed = True
        if core is not None:
            self._server.keep_to(core)
        self._server.release()

    def close(self) -> None:
        """End the fork server and its workers, and remove their files."""
        self._is_closed = True
        self._server.close()


class SpawnLauncher(Launcher):
    """Starts a new interpreter for each worker. Only the watchdog limits such a worker."""

    def __init__(self) -> None:
        self._running: dict[int, Process] = {}
        self._folder = tempfile.TemporaryDirectory(prefix="linlab-", ignore_cleanup_errors=True)
        # Another thread may close the launcher. With the folder gone, no worker starts again.
        self._lock = threading.RLock()
        # On Windows, closing the console ends the workers too.
        self._guardian = None
        if sys.platform != "win32":
            variables = {"LINLAB_SCRATCH": self._folder.name}
            self._guardian = start_python(
                "guardian", variables, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, bufsize=0
            )

    def launch(self, memory_mib: int) -> Process:
        """Start an unconfined worker in a scratch folder of its own."""
        with self._lock:
            return self._spawn()

    def _spawn(self) -> Process:
        scratch = tempfile.TemporaryDirectory(dir=self._folder.name, ignore_cleanup_errors=True)
        child = start_python(
            "process",
            dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP"), scratch.name),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=scratch.name,
        )

        self._tell_guardian(child.pid)
        is_ours = True

        def kill() -> None:
            if not is_ours:
                return
            with suppress(psutil.Error):
                root = psutil.Process(child.pid)
                for process in (*root.children(recursive=True), root):
                    with suppress(psutil.Error):
                        process.kill()
            if sys.platform != "win32":  # Orphans are no longer children, but keep the group.
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(child.pid, signal.SIGKILL)

        def reap() -> int:
            nonlocal is_ours
            kill()
            # Once the worker has been waited for, its number may be another process's.
            self._tell_guardian(-child.pid)
            is_ours = False
            code = child.wait()
            self._running.pop(child.pid, None)
            scratch.cleanup()
            return code

        assert child.stdout and child.stdin
        process = Process(child.pid, child.stdout, child.stdin, Path(scratch.name), kill, reap)
        self._running[child.pid] = process
        return process

    def close(self) -> None:
        """End every worker that is still running, and remove the scratch folders."""
        with self._lock:
            for process in list(self._running.values()):
                process.reap()
            self._folder.cleanup()
            if self._guardian and self._guardian.stdin:
                self._guardian.kill()
                self._guardian.stdin.close()
                self._guardian.wait()

    def _tell_guardian(self, number: int) -> None:
        if self._guardian and self._guardian.stdin:
            with suppress(OSError, ValueError):
                self._guardian.stdin.write(b"%d\n" % number)
