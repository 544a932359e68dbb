"""Measures what the grader gains from students whose code gives the same bytes.

It skips a test on replies that have passed before, and remembers the reference's answers to calls.
A generated class shares more code than a real one does, so it may flatter both shortcuts.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

from autograder.grading.grader import Grader
from autograder.grading.prefetch import Prefetched
from autograder.grading.stand_ins.known_answers import KnownAnswers
from autograder.grading.suite import load_suite
from autograder.sandbox.selftest import open_launcher
from autograder.submissions.submission import Submission
from tools.benchmark.bench import COURSE, Bench, Rows
from tools.benchmark.cohort import Cohort, make_cohort
from tools.benchmark.comparisons import SLOWEST


def reuse(bench: Bench) -> Rows:
    size = bench.sizes.course_students
    yield [f"{size} students, one job, no search", "as it is, s", "with no reuse, s", "ratio"]
    for name in ("hw6", *SLOWEST):
        cohort = make_cohort(COURSE.assignment(name), size, for_peers=name == "hw6")
        usual, bare = seconds_with_and_without(name, cohort)
        yield [name, f"{usual:.1f}", f"{bare:.1f}", f"{bare / usual:.2f}"]
    yield "Each student is graded both ways in turn. Start-up, intake and reports are left out."


def seconds_with_and_without(name: str, cohort: Cohort) -> tuple[float, float]:
    """Return the time that grading a class takes with the two shortcuts, and with neither."""
    assignment, usual, bare = COURSE.assignment(name), 0.0, 0.0
    launcher, confinement = open_launcher()
    with launcher:
        grader = Grader(load_suite(assignment, "hidden"), launcher, confinement)
        grader.verify_course()
        grader.keep_reference_running()
        for student, source in cohort.items():
            submission = Submission(student, assignment.filename, source)
            usual += _seconds(grader, submission)
            with _no_reuse():
                bare += _seconds(grader, submission)
    return usual, bare


def _seconds(grader: Grader, submission: Submission) -> float:
    began = time.perf_counter()
    grader.grade(submission, locate=False)
    return time.perf_counter() - began


@contextmanager
def _no_reuse() -> Iterator[None]:
    with (
        patch.object(Prefetched, "has_passed_before", lambda self: False),
        patch.object(KnownAnswers, "find", lambda self, call: None),
    ):
        yield
