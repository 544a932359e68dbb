"""Finds the similar pairs of an output folder, and keeps them until the work changes."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import msgspec

from autograder.files import decode, files_sha256, write_if_changed
from autograder.gradebook.enrolment import Enrolment
from autograder.gradebook.record import HandIn
from autograder.gradebook.scores import FailureGroup
from autograder.gradebook.similar.given import Given, read_given
from autograder.gradebook.similar.pairs import SimilarPair, describe
from autograder.gradebook.similar.traits import Failure, Kind, TraitReader, Work
from autograder.gradebook.similar.weighing import find_matches
from autograder.gradebook.store import Store
from autograder.messages.text import one_line

# Only this many pairs keep their passages, so that the report stays small enough to open.
MOST_SHOWN = 200
_SAVED_NAME = ".similar.json"


class _Saved(msgspec.Struct):
    """The last search. The course's texts are kept too, in case the course is moved or deleted."""

    given: Given
    inputs_sha256: str = ""
    pairs: list[SimilarPair] = []


class _Entry(NamedTuple):
    """A hand-in, with the students for whom it counts and its wrong answers."""

    students: list[str]
    hand_in: HandIn
    failures: list[Failure]


def find_similar(
    store: Store, enrolments: dict[str, Enrolment], groups: list[FailureGroup]
) -> list[SimilarPair]:
    """Return the pairs of hand-ins that share what is rare, with the most telling first."""
    if store.record.variants is not None:
        return []  # A problem set's formulas are one line each, and right ones are all alike.
    path = store.folder / _SAVED_NAME
    try:
        saved = msgspec.json.decode(path.read_bytes(), type=_Saved)
    except (OSError, msgspec.DecodeError):
        saved = _Saved(Given())
    given, exercises = read_given(store.record) or saved.given, list(store.record.exercises)
    entries = [entry for entry in _entries(enrolments, groups) if not store.damage(entry.hand_in)]
    inputs_sha256 = _inputs_sha256(given, exercises, entries)
    if inputs_sha256 != saved.inputs_sha256:
        reader = TraitReader(given, exercises)
        works = [_read(store, reader, entry) for entry in entries]
        students = [entry.students for entry in entries]
        pairs = [
            describe(match, works, students, has_passages=rank < MOST_SHOWN)
            for rank, match in enumerate(find_matches(works, reader.foreseen))
        ]
        saved = _Saved(given, inputs_sha256, pairs)
        write_if_changed(path, msgspec.json.encode(saved))
    return saved.pairs


def _entries(enrolments: dict[str, Enrolment], groups: list[FailureGroup]) -> list[_Entry]:
    """Return each hand-in that has code. A group's is listed once, however many uploaded it."""
    failures: dict[str, list[Failure]] = defaultdict(list)
    for group in groups:
        for student_score, exercise in group.members:
            is_unknown_value = exercise.status == "failed" and not group.hint
            kind: Kind = "output" if is_unknown_value else "mistake"
            failures[student_score.student].append(Failure(exercise.name, group.id, kind))
    entries: dict[object, _Entry] = {}
    for student, enrolment in enrolments.items():
        if (hand_in := enrolment.hand_in) and hand_in.sha256:
            team = enrolment.person.group
            key = (team, hand_in.sha256) if team else id(hand_in)
            entry = entries.setdefault(key, _Entry([], hand_in, sorted(failures[student])))
            entry.students.append(student)
    return list(entries.values())


def _inputs_sha256(given: Given, exercises: list[str], entries: list[_Entry]) -> str:
    """Hash all that decides the pairs, which includes the code of this package."""
    code = {path.name: path.read_bytes() for path in Path(__file__).parent.glob("*.py")}
    work = [
        (students, str(hand_in.file), hand_in.sha256, hand_in.files, failures)
        for students, hand_in, failures in entries
    ]
    return files_sha256(code, ascii((given, exercises, work)))


def _read(store: Store, reader: TraitReader, entry: _Entry) -> Work:
    hand_in = entry.hand_in
    files = {one_line(hand_in.file or ""): store.source(hand_in).decode()}
    for path, data in store.own_files(hand_in).items():
        if path.endswith(".py"):
            files.setdefault(one_line(path), str(decode(data) or "").replace("\r\n", "\n"))
    return reader.read(files, entry.failures, is_notebook=hand_in.is_notebook)
