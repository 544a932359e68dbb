"""Defines `class.json`, which says who handed in what and when, and how the class is graded."""

from datetime import datetime
from pathlib import Path
from typing import Literal

from msgspec import Struct

from autograder.intake.submitted import Submitter
from autograder.result import Status

Feedback = Literal["full", "minimal"]
Keep = Literal["latest", "best"]


def submitter_key(submitter: Submitter) -> tuple[str, str]:
    """Return what stays the same of a submitter when their name or address changes."""
    return submitter.platform, submitter.id


class Answer(Struct, frozen=True, omit_defaults=True):
    """A written answer. Its text, unless it is blank, and its pictures are in `sources/`."""

    sha256: str = ""
    pictures: dict[str, str] = {}


class StoredQuestion(Struct, frozen=True):
    """A written question. Each line of its rubric is some points, and what earns them."""

    name: str
    text: str
    points: float
    rubric: list[tuple[float, str]]


class HandIn(Struct, kw_only=True, omit_defaults=True):
    """The work that one student or group handed in, with its sources named by their hashes."""

    senders: list[Submitter]
    # This is the number of the run of `linlab grade` that first received the work.
    run: int
    file: str | None
    # This names the source in `sources/`. It is empty if nothing can run, and `problem` says why.
    sha256: str
    problem: tuple[Status, str] | None = None
    is_notebook: bool = False
    # This maps the path of each other file that the work uses to that file's name in `sources/`.
    files: dict[str, str] = {}
    # The time has no zone where the platform writes none.
    time: datetime | None = None
    # This is the time that Moodle's worksheet gave for the submitter when the work was received.
    listed_time: datetime | None = None
    # The serial is higher for a later hand-in, where the platform numbers its files.
    serial: int = 0
    is_flagged_late: bool = False
    # The notes are for the student, and the cautions are for staff.
    notes: list[str] = []
    cautions: list[str] = []
    not_graded: list[str] = []
    # The answers are by question. They are None if a linlab that read none stored the hand-in.
    answers: dict[str, Answer] | None = None
    # This is set if the answers came in a later attempt than the code.
    answers_time: datetime | None = None
    # In a problem set, this is the id that the file gives as STUDENT.
    sheet: str = ""


class Person(Struct, frozen=True, omit_defaults=True):
    """One row of a roster."""

    id: str
    name: str = ""
    # The aliases are the student's logins, addresses and other numbers.
    aliases: tuple[str, ...] = ()
    canvas_id: str = ""
    moodle_id: str = ""
    group: str = ""
    # This is when the student submitted, according to Moodle's worksheet.
    time: datetime | None = None
    # This is the student's own deadline, if the worksheet shows an extension. It has no zone.
    due: datetime | None = None
    # These tell staff what else the student's row says, such as that the work is only a draft.
    cautions: tuple[str, ...] = ()


class LateRule(Struct, frozen=True):
    """The rule for late work as it was typed. `penalty` and `cap` are percentages of full marks."""

    due: str
    grace: str = "0"
    penalty: float = 0
    cap: float = 100
    # Times that have no zone are read in this one, or in the deadline's if this is None.
    zone: str | None = None


class Basis(Struct, frozen=True, omit_defaults=True):
    """The score that an override replaced when it was first seen, and the hash of that work."""

    score: float
    sha256: str
    # Days late belong to one hand-in even if the next has the same hash, so they also note how many
    # hand-ins came before it.
    earlier: int = 0


class ClassRecord(Struct, kw_only=True):
    """All that an output folder remembers of a class, apart from its sources and results."""

    format: Literal[1] = 1
    assignment: str
    title: str
    max_score: float
    # This maps each exercise's name to its points.
    exercises: dict[str, float]
    # This is the folder of a teacher's `course.toml` or copy of the course, if one was used.
    course: str | None = None
    seed: int = 0
    # The first hash covers the tests, the reference, the engine and the seed. The second covers
    # the examples that were recorded for those.
    course_sha256: str = ""
    examples_sha256: str = ""
    feedback: Feedback = "full"
    # The pages are written in this language. It changes no result.
    language: str = "en"
    late: LateRule | None = None
    # A near miss gets at least this percentage of its exercise's points.
    near_miss: float = 0.0
    # This says whether staff want the search for suspect lines.
    suspect_lines: bool = True
    keep: Keep = "latest"
    questions: list[StoredQuestion] = []
    # This says whether the written questions' points are part of the score.
    written: bool = False
    # This maps the name of a catalogue's entry to the hint that it shares with others of its kind.
    shared_hints: dict[str, str] = {}
    roster: list[Person] | None = None
    # This says whether a flag or the course's `course.toml` set each of the options above.
    option_sources: dict[str, Literal["flag", "course"]] = {}
    hand_ins: list[HandIn] = []
    # These have been replaced. They are kept so that an old download is known when it comes again.
    superseded: list[HandIn] = []
    # These attempts replaced nothing: they came beside a later one, or after it in an old download.
    passed_over: list[HandIn] = []
    # This maps each student whose best attempt is not their latest to that attempt's key.
    counted: dict[str, str] = {}
    left_out: list[str] = []
    # For a problem set, this maps the id of each sheet in `variants/` to the hash of its numbers.
    variants: dict[str, str] | None = None
    # Staff have taken these ids out of the class, and given others a new id in place of the old.
    removed: list[str] = []
    renamed: dict[str, str] = {}
    # This maps the key of each score or number of days that staff gave to what it first replaced.
    overridden: dict[str, Basis] = {}
    # Each student's score in the last report is kept, to list the scores that have changed since.
    reported: dict[str, float | None] = {}

    @property
    def course_folder(self) -> Path | None:
        """The folder of the class's course, which is None for the built-in one."""
        return Path(self.course) if self.course else None

    @property
    def full_marks(self) -> float:
        """The highest final score, which includes the written questions if they count."""
        written = [question.points for question in self.questions] if self.written else []
        return round(self.max_score + sum(written), 6)
