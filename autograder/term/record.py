"""Defines `term.json`, which holds a term's scores and all that an export needs."""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from autograder.errors import LinlabError
from autograder.gradebook.record import Person
from autograder.intake.submitted import Submitter
from autograder.messages.storage import decode_json

TERM_NAME, TABLE_NAME, PAGE_NAME = "term.json", "term.csv", "term.html"
TERM_FILES = (TERM_NAME, TABLE_NAME, PAGE_NAME)

# Work that staff have scored by hand is `graded`, and work that waits for written marks is
# `unmarked`. A student whom staff have taken out of one assignment's folder is `removed` there.
State = Literal["graded", "flagged", "missing", "pending", "unmarked", "removed"]


class TermAssignment(Struct, kw_only=True):
    """One assignment of the term, and the graded folder that it was read from."""

    name: str
    title: str
    max_score: float
    weight: float
    # The path starts from the term's folder, so that the two can be moved together.
    folder: str
    # This hashes the folder's record and staff's decisions, to tell if the term is out of date.
    sha256: str


class TermScore(Struct, kw_only=True, omit_defaults=True):
    """One student's score on one assignment, after slip days and before its weight."""

    state: State
    # The score is None while the state is pending.
    score: float | None
    # The number of days is None where the platform says only that the work was late.
    days_late: int | None = 0
    slip_days: int = 0
    # This numbers the attempt that counts, if slip days make it another than the folder's.
    attempt: int = 0
    is_dropped: bool = False


class TermStudent(Struct, kw_only=True, omit_defaults=True):
    """One row of the term. `scores` follows the order of the term's assignments."""

    student: str
    # An export finds the student's row by these. The id is empty if only Moodle's number is known.
    person: Person
    submitters: list[Submitter] = []
    is_unmatched: bool = False
    scores: list[TermScore]
    # Both are None while any of the scores is pending.
    total: float | None
    slip_days_used: int | None
    # This says why the total must not be uploaded yet. It is empty if the total may be.
    hold: str = ""
    cautions: list[str] = []

    @property
    def label(self) -> str:
        """The student's id, followed by their name if it is known."""
        return f"{self.student} ({self.person.name})" if self.person.name else self.student


class Term(Struct, kw_only=True):
    """A class's scores over several assignments, with the rules that gave the totals."""

    format: Literal[1] = 1
    title: str
    slip_days: int
    drop_lowest: int
    max_total: float
    # These are the folder of the `course.toml` that gave the rules, and a hash of its settings.
    course: str = ""
    settings_sha256: str = ""
    # This is the language that `--lang` gave for the page, if it ever gave one.
    language: str = ""
    assignments: list[TermAssignment]
    students: list[TermStudent]
    # Staff have removed these people, so they have no row, and no upload changes theirs.
    removed: list[Person] = []
    # These cautions are about the class as a whole.
    cautions: list[str] = []

    @property
    def cautioned(self) -> dict[str, list[TermStudent]]:
        """The students who share each caution."""
        groups: dict[str, list[TermStudent]] = {}
        for student in self.students:
            for caution in student.cautions:
                groups.setdefault(caution, []).append(student)
        return groups


class _Versioned(Struct):
    format: int


def read_term(folder: Path) -> Term:
    """Return the term that `linlab term` wrote into a folder, or raise LinlabError."""
    path = folder / TERM_NAME
    data = path.read_bytes()
    try:
        if msgspec.json.decode(data, type=_Versioned).format != 1:
            raise LinlabError(f"{path} was written by a later linlab; upgrade to open it")
        return decode_json(data, Term)
    except msgspec.DecodeError as error:
        raise LinlabError(f"{path} is damaged ({error}); run `linlab term` again") from error
