"""What runs in a job's process: it reads submissions from one pipe, and answers on another."""

import gc
import os
import pickle
import queue
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, NamedTuple, NoReturn

from autograder.course.layout import Assignment, SuiteKind
from autograder.grading.examples import Examples
from autograder.grading.grader import Grader
from autograder.grading.suite import Suite, load_suite
from autograder.messages import Message
from autograder.result import NotGraded, Result
from autograder.sandbox.launch import ForkLauncher
from autograder.sandbox.protocol import SandboxError, StalledError
from autograder.sandbox.selftest import Confinement, open_launcher
from autograder.submissions.submission import Submission


class JobSetup(NamedTuple):
    """All that a job needs, but for the submissions."""

    assignment: Assignment
    kind: SuiteKind
    recording: Examples
    confine: bool
    locate: bool = True
    # If a core is given, the job and its workers keep to it.
    core: int | None = None


class Inheritance(NamedTuple):
    """What a forked job takes over from the coordinator, and so need not make."""

    suite: Suite
    # If there is a launcher, it has passed the self-test.
    launcher: ForkLauncher | None = None


def main() -> NoReturn:
    """Serve as a spawned job, whose pipes arrive as its standard input and output."""
    read_descriptor, write_descriptor = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    serve(read_descriptor, write_descriptor)


def serve(
    read_descriptor: int, write_descriptor: int, inherited: Inheritance | None = None
) -> NoReturn:
    """Read a `JobSetup`, and then answer each submission until the coordinator goes.

    An answer is the outcome, or else a text that says why this process has failed.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, answers = os.fdopen(read_descriptor, "rb"), os.fdopen(write_descriptor, "wb")
    exit_ = _Exit()

    def answer(value: Result | NotGraded | str) -> None:
        with suppress(OSError):
            pickle.dump(value, answers)
            answers.flush()

    try:
        setup: JobSetup = pickle.load(requests)
        submissions: queue.SimpleQueue[Submission] = queue.SimpleQueue()
        grader = _start(setup, inherited, exit_)
        threading.Thread(target=_listen, args=(requests, submissions, exit_), daemon=True).start()
        gc.freeze()
        while True:
            answer(_grade(grader, submissions.get(), setup.locate))
    except Exception as error:
        answer(Message("batch.raised", error=_describe(error)))
    finally:
        exit_.leave()
        # Another thread is leaving, and ends the process once it has cleaned up.
        while True:
            threading.Event().wait()


class _Exit:
    """Ends the process from any thread, or on SIGTERM, once its workers and files are gone."""

    def __init__(self) -> None:
        self._clean_up: Callable[[], None] = lambda: None
        self._leaving = threading.Lock()
        self._is_held = self._is_wanted = False
        signal.signal(signal.SIGTERM, self._on_signal)

    def hold(self) -> None:
        """Put off a SIGTERM until `resume`."""
        self._is_held = True

    def resume(self, clean_up: Callable[[], None]) -> None:
        """Name what must be done before leaving, and leave if a SIGTERM was put off."""
        self._clean_up, self._is_held = clean_up, False
        if self._is_wanted:
            self.leave()

    def leave(self) -> None:
        """Clean up and end the process. Return only if that is already under way."""
        if self._leaving.acquire(blocking=False):
            try:
                self._clean_up()
            finally:
                os._exit(128 + signal.SIGTERM if self._is_wanted else 0)

    def _on_signal(self, *details: object) -> None:
        self._is_wanted = True
        if not self._is_held:
            self.leave()


def _start(setup: JobSetup, inherited: Inheritance | None, exit_: _Exit) -> Grader:
    if setup.core is not None:
        os.sched_setaffinity(0, {setup.core})
    # A job that ended during the self-test would leave files behind, so it ends just afterwards.
    exit_.hold()
    suite, proven = inherited or Inheritance(
        load_suite(setup.assignment, setup.kind, recording=setup.recording)
    )
    launcher, confinement = (
        (proven, Confinement(True, proven.mechanisms))
        if proven
        else open_launcher(confine=setup.confine)
    )
    exit_.resume(launcher.close)
    if setup.confine and not confinement.confined:
        raise SandboxError(confinement.detail)
    return Grader(suite, launcher, confinement, keeps_a_worker=True)


def _listen(
    requests: IO[bytes], submissions: "queue.SimpleQueue[Submission]", exit_: _Exit
) -> None:
    """Pass the submissions on. The pipe closes when the coordinator goes, however it ends."""
    try:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                submissions.put(pickle.load(requests))
    finally:
        exit_.leave()


def _grade(grader: Grader, submission: Submission, locate: bool) -> Result | NotGraded:
    try:
        return grader.grade(submission, locate=locate)
    except StalledError as error:  # This was tried twice already, and is no fault of the process.
        return NotGraded(submission.student, _describe(error))


def _describe(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"
