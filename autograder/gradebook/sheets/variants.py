"""Keeps each student's numbers in `variants/`, so that a later linlab grades the same sheet."""

import hashlib
import math
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from autograder.course.layout import Assignment
from autograder.course.problems.keys import key_of
from autograder.course.problems.loading import numbered_parts
from autograder.course.problems.questions import Part
from autograder.course.problems.variants import PRACTICE, Variant, Variants, read_pools
from autograder.errors import CourseError, LinlabError
from autograder.files import file_name, write_if_changed
from autograder.gradebook.enrolment import enrol_everyone
from autograder.gradebook.record import HandIn
from autograder.gradebook.store import Store
from autograder.messages import Message
from autograder.submissions.submission import Submission

FOLDER = "variants"


class StoredAnswer(Struct, frozen=True):
    """The right answer to one part. With it, scoring needs no course to recognise a sheet."""

    problem: str
    values: list[float]
    tolerance: float
    # This is how much it says, in bits, when another student has the same answer.
    rarity: float


class StoredVariant(Struct, frozen=True):
    """One file in `variants/`."""

    format: Literal[1]
    variant: Variant
    answers: dict[str, StoredAnswer]
    # The answers are those of the course that has this hash.
    course_sha256: str
    course_seed: str
    # This is True if that course would draw other numbers than the stored ones.
    is_outdated: bool


def read_variant(folder: Path, sheet: str) -> StoredVariant | None:
    """Return a sheet's stored variant, or None if its file is missing or damaged."""
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(_path(folder, sheet).read_bytes(), type=StoredVariant)
    return None


def store_variants(store: Store, assignment: Assignment, course_sha256: str) -> None:
    """Store the variant of everyone in the class, and of each id that a hand-in names.

    Stored numbers are kept, unless the course has another seed or the problem needs other ones.
    """
    folder, record, sheets = store.folder, store.record, {PRACTICE}
    record.variants = record.variants or {}  # This makes enrolment list the sheets.
    for enrolment in enrol_everyone(record).values():
        sheets.update(enrolment.sheet_ids[:1], (one.hand_in.sheet for one in enrolment.attempts))
    variants, hashes = Variants(assignment), {}
    for sheet in sorted(sheets - {""}):
        stored = read_variant(folder, sheet)
        if stored is None or stored.course_sha256 != course_sha256:
            drawn = variants.of(sheet)
            is_kept = stored and stored.course_seed == variants.course_seed
            variant = _with_stored_numbers(drawn, stored.variant) if stored and is_kept else drawn
            answers = _answers(assignment, variant)
            stored = StoredVariant(
                1, variant, answers, course_sha256, variants.course_seed, variant != drawn
            )
            write_if_changed(_path(folder, sheet), msgspec.json.encode(stored) + b"\n")
        hashes[sheet] = hashlib.sha256(msgspec.json.encode(stored.variant)).hexdigest()
    record.variants = hashes


def _path(folder: Path, sheet: str) -> Path:
    return folder / FOLDER / f"{file_name(sheet)}.json"


def _with_stored_numbers(drawn: Variant, stored: Variant) -> Variant:
    numbers = {
        name: stored.numbers[name] if stored.numbers.get(name, {}).keys() == new.keys() else new
        for name, new in drawn.numbers.items()
    }
    return Variant(drawn.student, numbers)


def _answers(assignment: Assignment, variant: Variant) -> dict[str, StoredAnswer]:
    try:
        right = key_of(assignment, variant).right
    except Exception as error:
        raise CourseError(
            f"{assignment.solutions_path} cannot solve the numbers of {variant.student}: {error!r};"
            f" if the problem has changed, delete {FOLDER}/ in the output folder"
        ) from error
    pools = read_pools(assignment)
    return {
        part.name: StoredAnswer(
            problem.name,
            right[part.name],
            part.tolerance,
            round(-math.log2(pools[problem.name].part_coincidence[part.name]), 1),
        )
        for problem, part, _, _ in numbered_parts(assignment)
        if isinstance(part, Part)
    }


def submission_of(store: Store, student: str, hand_in: HandIn, sheet: str) -> Submission:
    """Rebuild a stored submission. A problem set's comes with the numbers of its `sheet`."""
    submission = store.submission(student, hand_in)
    if not sheet:
        return submission
    if (stored := read_variant(store.folder, sheet)) is None:
        raise LinlabError(Message("problems.no_variant", student=student))
    return replace(submission, variant=stored.variant)
