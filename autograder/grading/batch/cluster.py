"""Runs the batch on dask.distributed. The course and its examples travel with the tasks."""

import logging
import tempfile
import threading
import uuid
import warnings
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from autograder.course.engine import engine_sha256
from autograder.course.layout import Audience, Course
from autograder.errors import LinlabError
from autograder.files import write_atomically
from autograder.grading.batch.job import Job
from autograder.grading.batch.job_process import JobSetup
from autograder.grading.examples import Examples
from autograder.grading.suite import Suite
from autograder.messages import Message
from autograder.result import NotGraded, Result
from autograder.sandbox.selftest import open_launcher
from autograder.submissions.submission import Submission

try:
    import distributed
except ImportError as error:
    raise LinlabError("--scheduler needs the `cluster` extra: pip install '.[cluster]'") from error

_CONNECT_SECONDS = 10
_MOST_OPEN_RUNS = 4


class _Run(NamedTuple):
    """All that a machine needs, but for the submissions."""

    key: str
    installation: str
    confine: bool
    assignment: str
    files: dict[str, bytes]
    recording: Examples
    locate: bool


@contextmanager
def on_cluster(
    suite: Suite, submissions: list[Submission], address: str, confine: bool, locate: bool = True
) -> Iterator[Iterator[tuple[str, Any]]]:
    """Send the submissions to a cluster, and give each student with their future as it ends."""
    files = suite.assignment.files(Audience.GRADING)
    key, name = uuid.uuid4().hex, suite.assignment.name
    run = _Run(key, engine_sha256(), confine, name, files, suite.recording, locate)
    with _connect(address) as client:
        _refuse_unfit_workers(client, run, address)
        yield _finished(client, run, submissions)
        with suppress(OSError):
            client.run(_close, key, on_error="ignore")


def _finished(client: Any, run: _Run, submissions: list[Submission]) -> Iterator[tuple[str, Any]]:
    """Give each student with their future as it ends.

    When a worker dies, Dask blames every task that it held, begun or not, and soon gives a task up.
    So such a submission is sent once more.
    """
    pending = submissions
    for is_last_round in (False, True):
        name = f"{run.key}-{is_last_round:d}"
        # This is a task rather than scattered data, so that it outlives the workers that hold it.
        shared = client.submit(_identity, run, key=f"course-{name}")
        futures = client.map(_grade, pending, key=f"grade-{name}", pure=False, run=shared)
        sent = {future.key: work for future, work in zip(futures, pending, strict=True)}
        pending = []
        for future in distributed.as_completed(futures, client.loop):  # type: ignore[no-untyped-call]
            work = sent[future.key]
            if not _is_given_up(future):
                yield work.student, future
            elif is_last_round:
                lost: Future[NotGraded] = Future()
                lost.set_result(NotGraded(work.student, Message("batch.workers_died")))
                yield work.student, lost
            else:
                pending.append(work)
        if not pending:
            return


def _is_given_up(future: Any) -> bool:
    return future.status == "error" and isinstance(future.exception(), distributed.KilledWorker)


def _connect(address: str) -> Any:
    # Each problem that matters is reported below, in one line.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", module="distributed")
    try:
        return distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        raise LinlabError(f"the scheduler at {address} cannot be reached: {error}") from error


def _refuse_unfit_workers(client: Any, run: _Run, address: str) -> None:
    answers = client.run(_inspect, run.installation, run.confine, on_error="return")
    if not answers:
        raise LinlabError(f"the scheduler at {address} has no workers")
    for worker, problem in sorted(answers.items()):
        if problem:
            raise LinlabError(f"the worker at {worker} cannot grade: {problem}")


def _identity(run: _Run) -> _Run:
    return run


# The rest runs on the workers. Each grades in a job, so that no submission can end the worker.
_lock = threading.RLock()
_open: dict[str, tuple[Job, ExitStack]] = {}


def _inspect(installation: str, confine: bool) -> None:
    if installation != engine_sha256():
        raise LinlabError("its version of linlab, Python or NumPy differs from this machine's")
    launcher, confinement = open_launcher(confine=confine)
    launcher.close()
    if confine and not confinement.confined:
        raise LinlabError(f"it cannot confine students' code ({confinement.detail})")


def _grade(submission: Submission, run: _Run) -> Result | NotGraded:
    with _lock:
        if run.key not in _open:
            # The runs of coordinators that were killed would otherwise stay open for ever.
            for key in list(_open)[: 1 - _MOST_OPEN_RUNS]:
                _close(key)
            _open[run.key] = _start(run)
        return _open[run.key][0].grade(submission)


def _start(run: _Run) -> tuple[Job, ExitStack]:
    with ExitStack() as opened:
        # The worker is checked again, since it may have joined after the start.
        _inspect(run.installation, run.confine)
        home = distributed.get_worker().local_directory
        course = Path(opened.enter_context(tempfile.TemporaryDirectory(dir=home))).resolve()
        for name, data in run.files.items():
            write_atomically(course / name, data)
        assignment = Course(course).assignment(run.assignment)
        job = Job(JobSetup(assignment, "hidden", run.recording, run.confine, run.locate))
        opened.callback(job.close)
        return job, opened.pop_all()


def _close(key: str) -> None:
    with _lock:
        if key in _open:
            _open.pop(key)[1].close()
