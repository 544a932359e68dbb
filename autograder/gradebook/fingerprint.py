"""Hashes all that decides a result, so that only what has changed is graded again."""

import hashlib

import msgspec

from autograder.course.engine import engine_sha256
from autograder.course.layout import Assignment, Audience
from autograder.files import files_sha256
from autograder.gradebook.record import ClassRecord, HandIn
from autograder.messages.storage import message_data


def course_sha256(assignment: Assignment, seed: int) -> str:
    """Hash the assignment's files for grading, the engine and the seed."""
    return files_sha256(assignment.files(Audience.GRADING), f"{engine_sha256()} {seed}")


def fingerprint(record: ClassRecord, hand_in: HandIn, sheet: str = "") -> str:
    """Hash one hand-in together with its course. A message counts by its data, not its words.

    In a problem set, the numbers of the `sheet` count too, so equal files share no result.
    """
    own = (hand_in.sha256, hand_in.file, hand_in.problem, hand_in.notes, hand_in.is_notebook)
    # A hand-in of one file has no entry for others, so that the results of 0.1.0 stay current.
    others = [hand_in.files] if hand_in.files else []
    parts: list[object] = [record.course_sha256, record.examples_sha256, own, *others]
    if record.variants is not None:
        parts.append(record.variants.get(sheet))
    return hashlib.sha256(msgspec.json.encode(parts, enc_hook=message_data)).hexdigest()
