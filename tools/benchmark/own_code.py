"""Times the students' functions alone, on the calls that every verdict needs.

A grader that runs these tests cannot cost less, however little it spends on everything else.
"""

import time
import warnings
from contextlib import suppress
from typing import Any

import numpy as np

from autograder.course.catalogue import load_catalogue
from autograder.grading.proxy import Student
from autograder.grading.suite import Suite
from autograder.sandbox.wire import copied
from tools.benchmark.cohort import Cohort


class _Timed:
    """One student's functions in this process, and the CPU time that has been spent in them."""

    def __init__(self, source: str) -> None:
        self.seconds = 0.0
        self._names: dict[str, Any] = {"print": lambda *values, **options: None}
        exec(source, self._names)

    def call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        # A mistake may change its arguments, which the next student needs as they were.
        args = tuple(each if type(each) is np.random.Generator else copied(each) for each in args)
        began = time.thread_time()
        try:
            return self._names[name](*args, **kwargs)
        finally:
            self.seconds += time.thread_time() - began


@np.errstate(all="ignore")
def own_seconds(suite: Suite, cohort: Cohort) -> float:
    """Return the CPU time inside a class's functions.

    An exercise ends at its first failure, and a test at scale runs only at its trial size. If a
    student has a mistake that exhausts a limit, none of their tests at scale is run.
    """
    exhausting = [each.source() for each in load_catalogue(suite.assignment) if each.exhausts]
    seconds = 0.0
    for source in cohort.values():
        timed, may_scale = _Timed(source), not any(text in source for text in exhausting)
        student = Student(timed.call)
        for tests in suite.tests.values():
            with suppress(Exception), warnings.catch_warnings(action="ignore"):
                for test in (test for test in tests if may_scale or not test.scale_seconds):
                    size = {"size": test.sizes[0]} if test.sizes else {}
                    for case in suite.cases[test.name]:
                        test.body(student=student, **case | size)
        seconds += timed.seconds
    return seconds
