"""`linlab submit` packs a student's work into a zip, checks it, and prints a receipt."""

import hashlib
from datetime import datetime
from pathlib import Path

from autograder.cli.commands.check import open_checkers
from autograder.cli.output import say, warn
from autograder.course.archive import HAND_IN_COMMENT, comment_of, make_zip
from autograder.errors import LinlabError
from autograder.files import write_atomically
from autograder.messages import Message, has_id
from autograder.reports.progress import count_passed
from autograder.sandbox.protocol import SandboxError
from autograder.student.hand_in import HandIn, gather
from autograder.student.target import Target


def submit(target: Target, out: Path | None, encoding: str | None) -> int:
    """Write the hand-in. The exit code is 0 once it is written, whatever the tests say."""
    assignment = target.assignment
    if target.exercise:
        raise LinlabError(Message("error.submit_whole", assignment=assignment.name))
    file, out = target.module(), _zip_path(target, out)
    hand_in, now = gather(assignment, file, encoding), datetime.now().astimezone()
    packed = make_zip(hand_in.files, now, HAND_IN_COMMENT)
    # The zip is written before the check, so that nothing in the check can prevent it.
    write_atomically(out, packed, durable=True)

    say(Message("submit.heading", assignment=assignment.name, title=assignment.manifest.title))
    say(Message("submit.packed", time=now.isoformat(" ", "seconds"), file=file))
    for name, data in hand_in.files.items():
        say(Message("submit.file", name=name, size=len(data)))
    say(Message("submit.hash", hash=hashlib.sha256(packed).hexdigest()))
    _print_tests(target, file, hand_in, encoding)
    if hand_in.unanswered:
        warn(Message("submit.unanswered", names=hand_in.unanswered))
    elif hand_in.questions:
        say(Message("submit.answered"))
    for name in hand_in.missing_pictures:
        warn(Message("submit.missing_picture", name=name))
    say(Message("submit.upload", file=out.resolve()))
    return 0


def _zip_path(target: Target, out: Path | None) -> Path:
    """Return where the zip goes. It replaces nothing but an earlier hand-in."""
    assignment = target.assignment
    if out is None:
        is_in_bundle = assignment.is_bundled and assignment.stub_path.parent.is_dir()
        out = assignment.course if is_in_bundle else Path()
    if out.is_dir():
        out /= f"{assignment.name}-hand-in.zip"
    if out.suffix.lower() != ".zip":
        raise LinlabError(Message("error.out_not_a_zip", out=out))
    if out.exists() and comment_of(out) != HAND_IN_COMMENT:
        raise LinlabError(Message("error.out_exists", out=out))
    return out


def _print_tests(target: Target, file: Path, hand_in: HandIn, encoding: str | None) -> None:
    try:
        with open_checkers(target.assignment) as [checker]:
            result = checker.check_submission(
                hand_in.submission, file, None, encoding, locate=False
            )
    except (LinlabError, SandboxError) as error:
        warn(Message("submit.not_checked", cause=str(error)))
        return
    except KeyboardInterrupt:
        warn(Message("submit.check_stopped"))
        return
    statuses = {exercise.name: exercise.status for exercise in result.exercises}
    unwritten = [name for name, status in statuses.items() if status == "unattempted"]
    failing = [name for name in statuses if statuses[name] not in ("passed", "unattempted")]
    say(count_passed(result))
    if hand_in.submission.problem:
        warn(hand_in.submission.problem[1])
    if failing:
        warn(Message("submit.failing", names=failing))
    if unwritten:
        warn(Message("submit.unwritten", names=unwritten))
    for note in result.notes:
        # The zip has the module under its proper name, and the files that it uses.
        if not has_id(note, "notes.other_name", "notes.own_files"):
            warn(note)
