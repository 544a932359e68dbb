"""Holds what the reports show: each student's result, after lateness and staff's overrides."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from autograder.gradebook.record import Answer, Person
from autograder.result import ExerciseResult, Result

# A `flagged` submission has nothing that could be run. A `pending` one has no current result,
# and an `unmarked` one has a score so far but waits for the marks of written answers.
State = Literal["graded", "flagged", "missing", "pending", "unmarked"]
# These are the reasons for which an exercise's score can differ from what its tests gave.
Change = Literal["near_miss", "waived", "overridden", "other_sheet"]


@dataclass
class WrittenScore:
    """A student's answer to one written question, and what staff have made of it."""

    question: str
    prompt: str
    max_points: float
    answer: Answer
    # Marks are stored under this id.
    id: str = ""
    # The points are None while the answer waits for a mark. A blank answer has 0 without one.
    points: float | None = None
    is_marked: bool = False
    comments: list[str] = field(default_factory=list)
    # The text is read only if there is a mark or a comment to show beside it.
    text: str = ""
    # This says why an answer that was not found may still exist.
    doubt: str = ""
    # These say who gave what, if the marks differ or one is over the maximum.
    dispute: list[str] = field(default_factory=list)
    # These are the ids of the student's earlier answers that were marked, if this one is not.
    earlier_ids: list[str] = field(default_factory=list)
    is_from_earlier: bool = False


@dataclass
class StudentScore:
    """One student's final score, with the result and the adjustments that it comes from."""

    student: str
    name: str
    state: State
    # The score is None while there is no current result, unless staff have marked the work by hand.
    score: float | None = None
    result: Result | None = None
    exercises: dict[str, float] = field(default_factory=dict)
    # This maps each exercise whose score is not that of its tests to the reason.
    changed: dict[str, Change] = field(default_factory=dict)
    is_unmatched: bool = False
    is_overridden: bool = False
    # Staff have set the final score, or that of every exercise, so the tests decide nothing.
    is_marked_by_hand: bool = False
    submitted: str = ""
    # The number of days is None where the platform says only that the work was late.
    days_late: int | None = 0
    penalty: float = 0
    # This is the student's own deadline, in words, if they have an extension.
    extension: str = ""
    # These tell the student which file was taken, and why the score differs from the tests'.
    file_notes: list[str] = field(default_factory=list)
    adjustments: list[str] = field(default_factory=list)
    # Only staff see the cautions, and the files that were not graded.
    cautions: list[str] = field(default_factory=list)
    not_graded: list[str] = field(default_factory=list)
    # This maps an exercise's name to staff's comment on the group that its failure is in.
    comments: dict[str, str] = field(default_factory=dict)
    # This is the number of the attempt that counts, from 1, among this many.
    attempt: int = 0
    attempts: int = 0
    # This tells the student which attempt counts, if several were compared.
    attempt_note: str = ""
    is_lateness_known: bool = True
    written: list[WrittenScore] = field(default_factory=list)
    counts_written: bool = False
    # These unmarked answers are of other attempts, which could be the best once they are marked.
    rival_answers: list[WrittenScore] = field(default_factory=list)
    has_final_override: bool = False

    @property
    def written_points(self) -> float:
        """What the written answers add to the score so far."""
        return sum(answer.points or 0 for answer in self.written) if self.counts_written else 0

    @property
    def unmarked(self) -> list[WrittenScore]:
        """The written answers that count, and wait for a mark."""
        return [answer for answer in self.written if self.counts_written and answer.points is None]

    @property
    def awaits_marks(self) -> bool:
        """Whether a mark that is still to come could change the score."""
        return bool(self.unmarked or self.rival_answers) and not self.has_final_override

    @property
    def label(self) -> str:
        """The student's id, followed by their name if it is known."""
        return f"{self.student} ({self.name})" if self.name else self.student

    @property
    def is_settled(self) -> bool:
        """Whether the score can be uploaded, because no part of the work is still unmarked."""
        if self.state == "missing":
            return self.is_overridden
        return (self.state == "graded" or self.is_marked_by_hand) and not self.awaits_marks


class GroupMember(NamedTuple):
    """One student's wrong answer to one exercise."""

    student_score: StudentScore
    exercise: ExerciseResult


@dataclass
class FailureGroup:
    """Wrong answers that behave alike. The id depends only on that behaviour."""

    id: str
    # The hint is empty if the catalogue has no name for the mistake.
    hint: str
    members: list[GroupMember] = field(default_factory=list)
    comment: str = ""

    @property
    def students(self) -> list[StudentScore]:
        """The group's students. One who fails several exercises in this way is listed once."""
        return list({score.student: score for score, _ in self.members}.values())

    @property
    def exercises(self) -> list[str]:
        """The names of the exercises in which the fault shows."""
        return list(dict.fromkeys(exercise.name for _, exercise in self.members))


@dataclass
class ClassScores:
    """A class's scores on one assignment.

    Iterating gives each `StudentScore`. Indexing and `in` take a student's id.
    """

    assignment: str
    title: str
    max_score: float
    exercises: dict[str, float]
    students: list[StudentScore]
    is_minimal: bool = False
    policy: str = ""
    waived: list[str] = field(default_factory=list)
    # These cautions are about the class as a whole.
    cautions: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    # These repeat those of the students' cautions that are about an overtaken override.
    override_cautions: list[str] = field(default_factory=list)
    # The groups with the most students come first.
    groups: list[FailureGroup] = field(default_factory=list)
    # This says how many near misses there are and what they get. It is empty if there are none.
    near_misses: str = ""
    # Staff have taken these people out of the class, so no upload changes their rows.
    removed: list[Person] = field(default_factory=list)
    keeps_best: bool = False
    # This maps each written question to its points, if those are part of `max_score`.
    questions: dict[str, float] = field(default_factory=dict)

    def __iter__(self) -> Iterator[StudentScore]:
        return iter(self.students)

    def __len__(self) -> int:
        return len(self.students)

    def __contains__(self, student: object) -> bool:
        return any(student_score.student == student for student_score in self.students)

    def __getitem__(self, student: str) -> StudentScore:
        for student_score in self.students:
            if student_score.student == student:
                return student_score
        raise KeyError(student)

    @property
    def scores(self) -> list[float]:
        """The settled scores, which are those that the class's statistics count."""
        return [
            student_score.score
            for student_score in self.students
            if student_score.is_settled and student_score.score is not None
        ]

    @property
    def cautioned(self) -> dict[str, list[StudentScore]]:
        """The students who share each caution. Those without a score to upload come first."""
        groups: dict[str, list[StudentScore]] = {}
        for student_score in sorted(self.students, key=lambda student: student.is_settled):
            for caution in dict.fromkeys(student_score.cautions):
                groups.setdefault(caution, []).append(student_score)
        return groups

    @property
    def missing(self) -> list[StudentScore]:
        """The students who handed nothing in."""
        return [student for student in self.students if student.state == "missing"]


class ScoreChange(NamedTuple):
    """A score that differs from that of the last report. `student` is the student's label."""

    student: str
    before: float
    after: float
