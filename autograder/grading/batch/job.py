"""A job grades one submission at a time, in a process that is replaced if it fails."""

import multiprocessing
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, NamedTuple

from autograder.grading.batch.job_process import Inheritance, JobSetup, serve
from autograder.messages import Message
from autograder.result import NotGraded, Result
from autograder.submissions.submission import Submission

_PATIENCE_SECONDS = 10
_SIGKILL = 9
_PROGRAM = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path[:] = sys.argv[1:];"
    "from autograder.grading.batch.job_process import main; main()"
)


class _Process(NamedTuple):
    """A job's process, whether it was forked or spawned."""

    requests: IO[bytes]
    answers: IO[bytes]
    terminate: Callable[[], None]
    # `end` waits for the process, kills it if it lingers, and returns its exit code.
    end: Callable[[], int]


class Job:
    """Grades submissions in another process. One thread may grade, and another may stop it.

    Given something to inherit, the first process is forked at once, so the caller must have no
    threads yet. Any other process is a new interpreter, which collects the tests again.
    """

    def __init__(self, setup: JobSetup, inherited: Inheritance | None = None) -> None:
        self._setup = setup
        self._process = _fork(inherited) if inherited else None
        self._is_set_up = self._is_stopped = False
        self._lock = threading.Lock()

    def grade(self, submission: Submission) -> Result | NotGraded:
        """Grade a submission. If the process fails, replace it, and try once more."""
        for _ in range(2):
            if not isinstance(answer := self._try(submission), str):
                return answer
        return NotGraded(submission.student, Message("batch.twice", cause=answer))

    def stop(self) -> None:
        """Ask the process to end, and start no other. A `grade` that is under way then returns."""
        with self._lock:
            self._is_stopped = True
            if self._process:
                self._process.terminate()

    def wait(self) -> None:
        """Wait until the process of a stopped job has ended."""
        with self._lock:
            if self._process:
                self._process.end()

    def close(self) -> None:
        """End the process, and close its pipes. No thread may be grading."""
        self.stop()
        self._discard()

    def _try(self, submission: Submission) -> Result | NotGraded | str:
        """Return the outcome, or else why the process failed. It is then gone."""
        with self._lock:
            if self._is_stopped:
                return NotGraded(submission.student, Message("batch.stopped"))
            process = self._process = self._process or _spawn()
        with suppress(OSError):  # A process that has gone may still have said why.
            if not self._is_set_up:
                pickle.dump(self._setup, process.requests)
                self._is_set_up = True
            pickle.dump(submission, process.requests)
            process.requests.flush()
        try:
            # Only the job writes to this pipe. No worker has it.
            answer: Result | NotGraded | str = pickle.load(process.answers)
        except (OSError, EOFError, pickle.UnpicklingError):
            return _describe_exit(self._discard())
        if isinstance(answer, str):
            process.terminate()
            self._discard()
        return answer

    def _discard(self) -> int:
        """Forget a process that is ending, and return its exit code."""
        with self._lock:
            process, self._process, self._is_set_up = self._process, None, False
            if process is None:
                return 0
            with suppress(OSError):
                process.requests.close()
            process.answers.close()
            return process.end()


def _describe_exit(code: int) -> str:
    if code == -_SIGKILL:
        return Message("batch.killed")
    if code < 0:
        return Message("batch.signalled", number=-code)
    return Message("batch.exited", code=code)


def _fork(inherited: Inheritance) -> _Process:
    (their_read, our_write), (our_read, their_write) = os.pipe(), os.pipe()

    def run() -> None:
        os.close(our_write)
        os.close(our_read)
        serve(their_read, their_write, inherited)

    child = multiprocessing.get_context("fork").Process(target=run)
    child.start()
    os.close(their_read)
    os.close(their_write)

    def end() -> int:
        child.join(_PATIENCE_SECONDS)
        child.kill()  # One that was suspended may have missed the signal.
        child.join()
        return child.exitcode or 0

    return _Process(os.fdopen(our_write, "wb"), os.fdopen(our_read, "rb"), child.terminate, end)


def _spawn() -> _Process:
    # multiprocessing would run the caller's script again, and starts nothing from Dask's workers.
    child = subprocess.Popen(
        [sys.executable, "-P", "-X", f"utf8={sys.flags.utf8_mode}", "-c", _PROGRAM, *sys.path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )

    def end() -> int:
        with suppress(subprocess.TimeoutExpired):
            child.wait(_PATIENCE_SECONDS)
        child.kill()
        return child.wait()

    assert child.stdin and child.stdout
    return _Process(child.stdin, child.stdout, child.terminate, end)
