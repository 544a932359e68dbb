"""`linlab grade` takes a class from a platform's download to its reports."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from autograder.cli.class_options import ClassOptions
from autograder.cli.commands.output_folder import assignment_of as assignment_of
from autograder.cli.commands.output_folder import (
    lock_folder,
    print_changes,
    print_in_language_of,
    warn_of_other_course,
)
from autograder.cli.course_file import describe_course
from autograder.cli.course_options import apply_options, follow_moved_course
from autograder.cli.output import say, warn
from autograder.course.layout import Assignment, Course
from autograder.gradebook.matching import known_ids
from autograder.gradebook.overrides import load_overrides
from autograder.gradebook.receive import receive
from autograder.gradebook.record import ClassRecord
from autograder.gradebook.regrade import Outcomes, Tally, regrade
from autograder.gradebook.scores import ClassScores
from autograder.gradebook.scoring import score_class
from autograder.gradebook.store import read_record
from autograder.grading.batch.options import RunOptions, confined_launcher
from autograder.intake.choose import Chooser
from autograder.intake.download import open_download
from autograder.intake.submitted import Download
from autograder.messages import Message, in_language
from autograder.overlay.resolve import source_of
from autograder.overlay.settings import find_settings
from autograder.reports.class_summary import print_class
from autograder.reports.folder import write_reports
from autograder.reports.terminal import make_console


def grade(
    name: str,
    submissions: Path,
    out: Path,
    course: Path | None,
    seed: int | None,
    policy: ClassOptions,
    machinery: RunOptions,
    replace: bool = False,
) -> int:
    """Add a download to an output folder, grade what has changed, and write the reports.

    With `replace`, the download's work counts even where the folder has later work. The exit code
    is 1 if any student is left with neither a result nor a score by hand.
    """
    # All that was typed is checked before the folder is touched.
    earlier = read_record(out, name)
    if earlier:
        follow_moved_course(earlier, out)
    nearest = None if earlier and earlier.course else find_settings(Path.cwd())
    assignment = assignment_of(name, course or nearest, earlier)
    draft = earlier or ClassRecord(assignment=name, title="", max_score=0, exercises={})
    before = draft.course
    _record_assignment(draft, assignment)
    apply_options(policy, draft)
    print_in_language_of(draft)
    say(describe_course(draft.course_folder))
    if earlier and before != draft.course:
        warn(Message("course.switched"))
    if course is None:
        warn_of_other_course(draft)
    with ExitStack() as stack:
        with in_language(None):
            opening = open_download(submissions, assignment, out, known_ids(draft.roster or []))
            download = stack.enter_context(opening)
        launcher, confinement = confined_launcher(machinery)
        with launcher, lock_folder(out, draft) as store:
            record = store.record
            # An override that was written by hand is about the results from before this run, so
            # what it replaces is noted first.
            score_class(store, load_overrides(out, record))
            _record_assignment(record, assignment)
            for remark in apply_options(policy, record):
                warn(remark)
            if seed is not None:
                record.seed = seed
            chooser = Chooser(assignment, policy.encoding)
            # What is stored holds only English and data.
            with in_language(None):
                kept = receive(download, chooser, store, is_latest=replace)
            _print_found(download)
            track = partial(_progress_bar, str(Message("staff.progress")))
            with in_language(None):
                tally = regrade(store, assignment, launcher, confinement, machinery, track)
            is_rerun = bool(record.reported)
            class_scores, changes = write_reports(store)

    print_class(make_console(), class_scores)
    _print_tally(tally, kept)
    if not record.written:
        _print_written(class_scores, out)
    if is_rerun:
        print_changes(changes)
    if not confinement.confined:
        say(Message("staff.unconfined", detail=confinement.detail))
    _print_report_paths(out, class_scores.is_minimal)
    return 1 if any(student_score.score is None for student_score in class_scores) else 0


def _record_assignment(record: ClassRecord, assignment: Assignment) -> None:
    """Copy an assignment's title, points and course into the record."""
    manifest = assignment.manifest
    record.title, record.max_score = manifest.title, manifest.points
    record.exercises = {exercise.name: exercise.points for exercise in manifest.exercises}
    is_built_in = assignment.course == Course.built_in().folder
    record.course = None if is_built_in else str(source_of(assignment.course))


@contextmanager
def _progress_bar(label: str, outcomes: Outcomes, total: int) -> Iterator[Outcomes]:
    """Give the same outcomes, and count them on a bar if stderr is a terminal."""
    from rich.progress import MofNCompleteColumn, Progress

    console = make_console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    is_hidden = not console.is_terminal
    with Progress(*columns, console=console, transient=True, disable=is_hidden) as bar:
        yield bar.track(outcomes, total, description=label)


def _print_found(download: Download) -> None:
    found = len(download.parcels)
    if download.layout == "plain":
        say(Message("staff.found", count=found))
    else:
        say(Message("staff.found_in_layout", count=found, platform=download.layout))


def _print_written(class_scores: ClassScores, out: Path) -> None:
    """Say that there are written answers to mark, which no score shows while they do not count."""
    writers = [
        student_score
        for student_score in class_scores
        if any(
            written.answer.sha256 and written.points is None for written in student_score.written
        )
    ]
    if writers:
        say(Message("marking.waiting", students=len(writers), folder=out))


def _print_tally(tally: Tally, kept: int) -> None:
    for failure in sorted(tally.failures):
        warn(Message("staff.not_graded", student=failure.student, cause=failure.cause))
    if tally.unchanged:
        say(Message("staff.graded_and_unchanged", count=tally.graded, unchanged=tally.unchanged))
    else:
        say(Message("staff.graded", count=tally.graded))
    if kept:
        say(Message("staff.kept", count=kept))


def _print_report_paths(out: Path, is_minimal: bool) -> None:
    say(Message("staff.report_file", file=out / "report.html"))
    say(Message("staff.scores_file", file=out / "grades.csv"))
    say(Message("similar.file", file=out / "similar.csv"))
    if is_minimal:
        say(Message("staff.minimal_feedback_file", file=out / "feedback.zip"))
    else:
        say(Message("staff.feedback_file", file=out / "feedback.zip"))
