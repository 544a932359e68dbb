"""Grades whichever of the stored hand-ins have no current result."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import TYPE_CHECKING, NamedTuple

import msgspec
from msgspec.structs import replace

from autograder.cores import all_cores
from autograder.course.catalogue import load_catalogue
from autograder.course.layout import Assignment
from autograder.files import write_if_changed
from autograder.gradebook.enrolment import enrol_everyone
from autograder.gradebook.fingerprint import course_sha256, fingerprint
from autograder.gradebook.record import ClassRecord, HandIn
from autograder.gradebook.sheets.variants import store_variants, submission_of
from autograder.gradebook.store import Store
from autograder.grading.batch.options import RunOptions
from autograder.result import NotGraded, Result
from autograder.sandbox.launch import Launcher
from autograder.sandbox.selftest import Confinement

if TYPE_CHECKING:
    from autograder.grading.suite import Suite

Outcomes = Iterable[Result | NotGraded]
# A tracker takes the outcomes to come and their number. Its context gives the same outcomes.
Tracker = Callable[[Outcomes, int], AbstractContextManager[Outcomes]]


class Tally(NamedTuple):
    """How many hand-ins a run graded or left as they were, and which it failed to grade."""

    graded: int
    unchanged: int
    failures: list[NotGraded]


class _Need(NamedTuple):
    """One attempt of one student, and the result that it needs."""

    student: str
    # This tells the attempt from the student's others while it is graded.
    label: str
    hand_in: HandIn
    # In a problem set, this is the id whose numbers count.
    sheet: str
    fingerprint: str
    counts: bool
    # An attempt that is not wanted is not graded, but a result that it already has is kept.
    is_wanted: bool
    has_rivals: bool


def stored_suite(store: Store, assignment: Assignment, seed: int) -> "Suite":
    """Load the hidden tests with the class's stored examples, unless the course or seed is new."""
    from autograder.grading.examples import Examples
    from autograder.grading.suite import load_suite

    examples = None
    if store.record.course_sha256 == course_sha256(assignment, seed):
        with suppress(FileNotFoundError, msgspec.DecodeError):
            examples = msgspec.msgpack.decode(store.examples_path.read_bytes(), type=Examples)
    return load_suite(assignment, "hidden", seed, examples)


def regrade(
    store: Store,
    assignment: Assignment,
    launcher: Launcher,
    confinement: Confinement,
    machinery: RunOptions,
    track: Tracker | None = None,
) -> Tally:
    """Grade every hand-in that has no current result, and save each result as it arrives.

    Under `--keep best`, that includes every earlier attempt.

    `track` may show the progress. It is called only once the jobs have been forked, so it is free
    to start a thread. The launcher is of no more use afterwards.
    """
    record = store.record
    course_hash = course_sha256(assignment, record.seed)
    if assignment.is_problem_set:
        store_variants(store, assignment, course_hash)
    total = sum(need.is_wanted for need in _needs(store))
    if record.course_sha256 == course_hash and not _waiting(store, confinement.confined):
        store.save_record()
        return Tally(0, total, [])

    # The grader takes a second to import, which a run with nothing to do is spared.
    from autograder.grading.grader import Grader

    suite = stored_suite(store, assignment, record.seed)
    Grader(suite, launcher, confinement).verify_course()
    record.course_sha256, record.examples_sha256 = course_hash, suite.examples_sha256
    record.shared_hints = {
        entry.name: entry.shared_hint for entry in load_catalogue(assignment) if entry.shared_hint
    }
    write_if_changed(store.examples_path, suite.recording.to_bytes())
    store.save_record()
    waiting = _waiting(store, confinement.confined)
    changed = sum(map(len, waiting.values()))
    failures = _set_aside_damaged(store, waiting)
    if waiting:
        failures += _grade(store, suite, waiting, launcher, confinement, machinery, track)
    return Tally(changed - len(failures), total - changed, failures)


def share_results(store: Store) -> None:
    """Give each student the current result that another id has for the same work, if any has."""
    _waiting(store, must_be_confined=False)


def _needs(store: Store) -> list[_Need]:
    """List every student's attempts, each with the fingerprint that its result must have."""
    needs = []
    for student, enrolment in enrol_everyone(store.record).items():
        for number, attempt in enumerate(enrolment.attempts, 1):
            hand_in, counts = attempt.hand_in, attempt.hand_in is enrolment.hand_in
            is_wanted = counts or store.record.keep == "best"
            needs.append(
                _Need(
                    student,
                    student if counts else f"{student} (attempt {number})",
                    hand_in,
                    sheet := enrolment.sheet_of(hand_in),
                    fingerprint(store.record, hand_in, sheet),
                    counts=counts,
                    is_wanted=is_wanted and student not in store.record.removed,
                    has_rivals=len(enrolment.attempts) > 1,
                )
            )
    return needs


def _must_locate(record: ClassRecord) -> bool:
    """Say whether to seek suspect lines. That search also finds the near misses."""
    return record.suspect_lines or record.near_miss > 0


def _waiting(store: Store, must_be_confined: bool) -> dict[str, list[_Need]]:
    """Map each fingerprint that has no current result to the attempts that need that result.

    A current result under another id, as from before a roster was given, is saved for the student.
    """
    must_be_located = _must_locate(store.record)
    current = {
        result.fingerprint: result
        for result in (*store.attempt_results.values(), *store.results.values())
        if (result.confined or not must_be_confined) and (result.located or not must_be_located)
    }
    waiting = defaultdict(list)
    needs = _needs(store)
    for need in needs:
        if result := current.get(need.fingerprint):
            _save(store, need, result)
        elif need.is_wanted:
            waiting[need.fingerprint].append(need)
    store.keep_attempts({need.fingerprint for need in needs})
    return waiting


def _save(store: Store, need: _Need, result: Result) -> None:
    """Put a result wherever an attempt needs it, unless it is there."""

    def is_new_for(stored: Result | None) -> bool:
        if stored is None or stored.fingerprint != result.fingerprint:
            return True
        if result.located and not stored.located and _must_locate(store.record):
            return True
        return result.confined and not stored.confined

    if need.has_rivals and is_new_for(store.attempt_results.get(need.fingerprint)):
        store.save_attempt(replace(result, student=need.student))
    if need.counts and need.is_wanted and is_new_for(store.results.get(need.student)):
        store.save(replace(result, student=need.student))


def _set_aside_damaged(store: Store, waiting: dict[str, list[_Need]]) -> list[NotGraded]:
    """Take the attempts whose stored copies are damaged out of `waiting`, and return them."""
    failures = []
    for shared, needs in list(waiting.items()):
        if damage := store.damage(needs[0].hand_in):
            failures += [NotGraded(need.label, damage) for need in waiting.pop(shared)]
    return failures


def _grade(
    store: Store,
    suite: "Suite",
    waiting: dict[str, list[_Need]],
    launcher: Launcher,
    confinement: Confinement,
    run_options: RunOptions,
    track: Tracker | None,
) -> list[NotGraded]:
    """Grade one hand-in for each fingerprint, and save its result for all who share it."""
    from autograder.grading.batch.pool import grade_in_parallel

    by_label = {needs[0].label: needs for needs in waiting.values()}
    submissions = [
        submission_of(store, label, needs[0].hand_in, needs[0].sheet)
        for label, needs in by_label.items()
    ]
    failures: list[NotGraded] = []
    executor = grade_in_parallel(
        suite,
        submissions,
        run_options.jobs or all_cores(),
        confine=confinement.confined,
        scheduler=run_options.scheduler,
        locate=_must_locate(store.record),
        launcher=launcher,
    )
    # The executor may fork, so it is entered before the tracker can start a thread.
    with executor as finished, (track or _untracked)(finished, len(submissions)) as outcomes:
        for outcome in outcomes:
            for need in by_label[outcome.student]:
                if isinstance(outcome, NotGraded):
                    failures.append(NotGraded(need.label, outcome.cause))
                else:
                    _save(store, need, replace(outcome, fingerprint=need.fingerprint))
    return failures


def _untracked(outcomes: Outcomes, total: int) -> AbstractContextManager[Outcomes]:
    return nullcontext(outcomes)
