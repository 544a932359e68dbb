"""An assignment's tests together with their recorded examples."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

from autograder.course.layout import Assignment, SuiteKind
from autograder.errors import CourseError
from autograder.grading.collect import Test, collect_tests
from autograder.grading.examples import Examples, cached_examples, draw_examples
from autograder.grading.sheets.suite import problem_tests


@dataclass(frozen=True)
class Suite:
    """An assignment's public or hidden tests, and the examples that they run on."""

    assignment: Assignment
    kind: SuiteKind
    # These are each exercise's tests, in the order of the file. The first is the ordinary test.
    tests: dict[str, list[Test]]
    # These are the arguments of each run of a test's body, by the test's name.
    cases: dict[str, list[dict[str, Any]]]
    recording: Examples
    examples_sha256: str
    # `prefetch.CallRecorder` keeps each exercise's batches here, where a forked job finds them.
    batches: dict[str, Any] = field(default_factory=dict, init=False, repr=False, compare=False)


def load_suite(
    assignment: Assignment, kind: SuiteKind, seed: int = 0, recording: Examples | None = None
) -> Suite:
    """Collect the tests, and record their examples unless they are given."""
    path = assignment.tests_path(kind)
    if assignment.is_problem_set:
        seed = recording.seed if recording else seed
        collected = problem_tests(assignment, kind, seed)
        recording = draw_examples(collected, path, seed)
    else:
        collected = collect_tests(path)
    _by_exercise(assignment, kind, collected)  # A faulty file is refused before any drawing.
    if recording is None:
        recording = (cached_examples if kind == "public" else draw_examples)(collected, path, seed)
    return suite_of(assignment, kind, collected, recording)


def suite_of(
    assignment: Assignment, kind: SuiteKind, collected: list[Test], recording: Examples
) -> Suite:
    """Return the suite of tests that have been collected, and whose examples are recorded."""
    tests = _by_exercise(assignment, kind, collected)
    cases = {test.name: recording.cases(test) for test in collected}
    digest = hashlib.sha256(recording.to_bytes()).hexdigest()
    return Suite(assignment, kind, tests, cases, recording, digest)


def _by_exercise(
    assignment: Assignment, kind: SuiteKind, collected: list[Test]
) -> dict[str, list[Test]]:
    path = assignment.tests_path(kind)
    tests: dict[str, list[Test]] = {name: [] for name in assignment.exercise_names}
    for test in collected:
        if test.exercise not in tests:
            raise CourseError(f"{path}: {test.name} is for {test.exercise}, which is no exercise")
        tests[test.exercise].append(test)
    if untested := [name for name, own in tests.items() if not own]:
        raise CourseError(f"{path}: there is no test of {', '.join(untested)}")
    return tests
