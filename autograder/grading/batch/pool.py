"""Grades submissions on several cores. Each job is a process with a launcher of its own."""

import os
import queue
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import contextmanager

from autograder.cores import all_cores as all_cores
from autograder.grading.batch.job import Job
from autograder.grading.batch.job_process import Inheritance, JobSetup
from autograder.grading.suite import Suite
from autograder.result import NotGraded, Result
from autograder.sandbox.launch import ForkLauncher, Launcher
from autograder.sandbox.selftest import can_fork
from autograder.submissions.submission import Submission


@contextmanager
def grade_in_parallel(
    suite: Suite,
    submissions: list[Submission],
    jobs: int,
    *,
    confine: bool,
    scheduler: str | None = None,
    locate: bool = True,
    launcher: Launcher | None = None,
) -> Iterator[Iterator[Result | NotGraded]]:
    """Start the jobs, and give their outcomes as they finish. Leaving stops the jobs.

    Enter this before starting any thread, such as a progress bar's: it may fork. `locate` is as in
    `Grader.grade`. A `launcher` from `open_launcher` goes to the first job if it can, and is of no
    more use to the caller, who must still close it afterwards.
    """
    is_forked_here = can_fork() and not scheduler
    proven = launcher if is_forked_here and confine and isinstance(launcher, ForkLauncher) else None
    if launcher and not proven:
        launcher.close()  # Every job would hold it open, so a `kill -9` would leave its files.
    if scheduler:
        from autograder.grading.batch.cluster import on_cluster

        executor = on_cluster(suite, submissions, scheduler, confine, locate)
    else:
        executor = _on_this_machine(suite, submissions, jobs, confine, locate, proven)
    with executor as finished:
        yield (_outcome(future, student) for student, future in finished)


@contextmanager
def _on_this_machine(
    suite: Suite,
    submissions: list[Submission],
    count: int,
    confine: bool,
    locate: bool,
    proven: ForkLauncher | None,
) -> Iterator[Iterator[tuple[str, Future[Result | NotGraded]]]]:
    count = min(count, len(submissions))
    cores: list[int | None] = [None] * count
    if can_fork() and count == all_cores():
        # A job and its workers take turns, which is quickest on one core. Fewer jobs stay free,
        # or two runs would crowd the same cores.
        cores = [*os.sched_getaffinity(0)]
    jobs: list[Job] = []
    idle: queue.SimpleQueue[Job] = queue.SimpleQueue()

    def grade(submission: Submission) -> Result | NotGraded:
        job = idle.get()
        try:
            return job.grade(submission)
        finally:
            idle.put(job)

    # Each thread only waits for a job. None starts until every job has been forked.
    threads = ThreadPoolExecutor(max(count, 1))
    try:
        for core in cores:
            setup = JobSetup(suite.assignment, suite.kind, suite.recording, confine, locate, core)
            inherited = Inheritance(suite, None if jobs else proven)
            jobs.append(Job(setup, inherited if can_fork() else None))
            idle.put(jobs[-1])
            # This comes last, since a job that is not in the list would never be stopped.
            if inherited.launcher:
                inherited.launcher.leave_to_child(core)
        futures = {threads.submit(grade, work): work.student for work in submissions}
        yield ((futures[future], future) for future in as_completed(futures))
    finally:
        for job in jobs:
            job.stop()
        for job in jobs:
            job.wait()
        threads.shutdown(cancel_futures=True)
        for job in jobs:
            job.close()


def _outcome(future: Future[Result | NotGraded], student: str) -> Result | NotGraded:
    try:
        return future.result()
    except Exception as error:
        return NotGraded(student, f"{type(error).__name__}: {error}")
