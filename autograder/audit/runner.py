"""Grades the trials of one assignment, and finds each verdict that is not the due one."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from autograder.audit.idle import broken_modules
from autograder.audit.sheet_trials import sheet_trials
from autograder.audit.sides import swapped_sides
from autograder.audit.trials import (
    Kind,
    Trial,
    idle_trials,
    mistake_trials,
    right_trials,
    shortfalls,
    stub_trial,
)
from autograder.audit.variants import variant_faults
from autograder.course.layout import Assignment
from autograder.grading.batch.pool import grade_in_parallel
from autograder.grading.grader import Grader
from autograder.grading.suite import Suite, load_suite
from autograder.result import NotGraded
from autograder.sandbox.selftest import open_launcher
from autograder.submissions.submission import Submission


class Audit:
    """The audit of one assignment. An answer counts as good only if it gets its due in each run."""

    def __init__(self, assignment: Assignment, jobs: int) -> None:
        self._assignment, self._jobs = assignment, jobs
        self._trials: dict[str, Trial] = {}
        # These are the trials' names and exercises that did not get their due.
        self._bad: set[tuple[str, str]] = set()

    def find_faults(self, seeds: int) -> Iterator[str]:
        """Grade the trials on the public tests and on each seed, and yield what is amiss."""
        assignment = self._assignment
        public = load_suite(assignment, "public")
        if assignment.is_problem_set:
            yield from variant_faults(assignment)
            for suite in (public, *(load_suite(assignment, "hidden", n) for n in range(seeds))):
                yield from sorted(self._grade(suite, list(sheet_trials(suite))))
            return
        for_both = [*right_trials(assignment), stub_trial(assignment)]
        yield from shortfalls(assignment)
        yield from _false_diagnoses(public)
        yield from swapped_sides(public)
        yield from sorted(self._grade(public, [*for_both, *mistake_trials(assignment, "public")]))
        trials = [*for_both, *mistake_trials(assignment, "hidden"), *idle_trials(public)]
        for seed in range(seeds):
            suite = load_suite(assignment, "hidden", seed)
            if seed == 0:
                yield from swapped_sides(suite)
            due = _without_fixed_slow_tests(suite, trials) if seed else (suite, trials)
            yield from sorted(self._grade(*due))

    def tally(self, kind: Kind) -> tuple[int, int]:
        """Return how many answers of one kind got their due, and how many were tried."""
        bad = Counter(name for name, _ in self._bad)
        trials = {name: trial for name, trial in self._trials.items() if trial.kind == kind}
        good = sum(max(0, trial.answers - bad[name]) for name, trial in trials.items())
        return good, sum(trial.answers for trial in trials.values())

    def _grade(self, suite: Suite, trials: list[Trial]) -> Iterator[str]:
        if not trials:
            return
        launcher, confinement = open_launcher()
        with launcher:
            Grader(suite, launcher, confinement).verify_course()
        self._trials |= {trial.submission.student: trial for trial in trials}
        where = f"{suite.kind} tests, seed {suite.recording.seed}"
        submissions = [trial.submission for trial in trials]
        confine = confinement.confined
        with grade_in_parallel(
            suite, submissions, self._jobs, confine=confine, locate=False
        ) as outcomes:
            for outcome in outcomes:
                if isinstance(outcome, NotGraded):
                    faults = dict.fromkeys(suite.tests, f"it was not graded: {outcome.cause}")
                else:
                    judge = self._trials[outcome.student].judge
                    faults = {result.name: judge(result) or "" for result in outcome.exercises}
                for exercise, fault in faults.items():
                    if fault:
                        self._bad.add((outcome.student, exercise))
                        yield f"{exercise}, {outcome.student} ({where}): {fault}"


def _without_fixed_slow_tests(suite: Suite, trials: list[Trial]) -> tuple[Suite, list[Trial]]:
    """Drop each test at scale that draws no example, since it is the same on every seed."""
    tests = {
        name: own[:1] + [test for test in own[1:] if test.is_drawn or not test.scale_seconds]
        for name, own in suite.tests.items()
    }
    dropped = {test.name for name in tests for test in suite.tests[name] if test not in tests[name]}
    drawn = frozenset(name for name in tests if any(test.is_drawn for test in suite.tests[name]))
    kept = []
    for trial in trials:
        only = drawn & (trial.submission.only or drawn)
        if only and trial.exhausts not in dropped:
            kept.append(replace(trial, submission=replace(trial.submission, only=only)))
    return replace(suite, tests=tests), kept


def _false_diagnoses(suite: Suite) -> Iterator[str]:
    """Neither a right answer nor one that merely breaks may match an entry of the catalogue."""
    submissions = [trial.submission for trial in right_trials(suite.assignment)]
    submissions += [Submission(name, None, text) for name, text in broken_modules(suite.assignment)]
    launcher, confinement = open_launcher()
    with launcher:
        grader = Grader(suite, launcher, confinement)
        for submission in submissions:
            for exercise, found in sorted(grader.diagnoses(submission).items()):
                yield f"{exercise}, {submission.student}: it matches {found.name or found.hint}"
