"""Opens an output folder for a command, and prints what has changed in it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from autograder.cli.class_options import ClassOptions
from autograder.cli.course_file import describe_course
from autograder.cli.course_options import apply_options, follow_moved_course
from autograder.cli.output import say, say_on_stderr, warn
from autograder.course.layout import Assignment
from autograder.errors import LinlabError
from autograder.gradebook.fingerprint import course_sha256
from autograder.gradebook.overrides import OVERRIDES_NAME
from autograder.gradebook.record import ClassRecord
from autograder.gradebook.regrade import share_results
from autograder.gradebook.scores import ClassScores, ScoreChange
from autograder.gradebook.store import Store, language_of, open_store
from autograder.messages import Message
from autograder.messages.choice import for_console
from autograder.messages.current import set_language
from autograder.messages.text import points
from autograder.overlay.resolve import open_course, resolve_course
from autograder.overlay.settings import find_settings


@contextmanager
def open_folder(folder: Path, flags: ClassOptions | None = None) -> Iterator[Store]:
    """Open a graded folder, with these flags and the latest options of its `course.toml`."""
    with lock_folder(folder) as store:
        follow_moved_course(store.record, folder)
        course = store.record.course_folder
        resolve_course(course)  # This refuses an unknown assignment or exercise.
        remarks = apply_options(flags or ClassOptions(), store.record)
        print_in_language_of(store.record)
        if course:
            say(describe_course(course))
        warn_of_other_course(store.record)
        for remark in remarks:
            warn(remark)
        # A new roster may give a student another id.
        share_results(store)
        yield store


@contextmanager
def lock_folder(folder: Path, new: ClassRecord | None = None) -> Iterator[Store]:
    """Open a folder as `open_store` does. Say if that must wait, or if its decisions are lost."""
    with open_store(folder, new, on_wait=say_on_stderr) as store:
        # Every report leaves the file behind, even if it holds only the examples.
        if store.record.reported and not (folder / OVERRIDES_NAME).exists():
            warn(Message("staff.overrides_lost", file=folder / OVERRIDES_NAME))
        yield store


def print_in_language_of(record: ClassRecord) -> None:
    """Print in a class's language until the command ends, if the console can show it."""
    set_language(for_console(language_of(record)))


def assignment_of(name: str, course: Path | None, record: ClassRecord | None) -> Assignment:
    """Return an assignment of the given course, or else of the one that the record remembers."""
    remembered = record.course_folder if record else None
    return open_course(course or remembered).assignment(name)


def warn_of_other_course(record: ClassRecord) -> None:
    """Say so if the working folder is in another course than the one that a record remembers."""
    nearest = find_settings(Path.cwd())
    if nearest and str(nearest) != record.course:
        warn(Message("course.other_here", folder=nearest))


def warn_if_course_changed(record: ClassRecord) -> None:
    """Say so if grading again would use other tests, or another engine, than gave the results."""
    try:
        assignment = assignment_of(record.assignment, None, record)
    except LinlabError as error:
        warn(Message("staff.course_unreadable", cause=error))
        return
    if record.course_sha256 not in ("", course_sha256(assignment, record.seed)):
        warn(Message("staff.course_changed", assignment=record.assignment))


def print_class_cautions(class_scores: ClassScores) -> None:
    """Print the cautions about overrides and about the class as a whole."""
    for caution in class_scores.override_cautions + class_scores.cautions:
        warn(caution)


def print_changes(moves: Sequence[ScoreChange]) -> None:
    """Print how many scores differ from those of the last report, and then each of them."""
    if not moves:
        say(Message("staff.no_changes"))
        return
    say(Message("staff.changes", count=len(moves)))
    for change in moves:
        say(f"  {change.student}: {points(change.before)} -> {points(change.after)}")
