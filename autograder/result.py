"""The result of grading one submission, as stored in `result.json`."""

from typing import Literal, NamedTuple

from msgspec import UNSET, Struct, UnsetType

from autograder.messages.storage import encode_json

# An exercise has `failed` if it gave a wrong value, and is `unattempted` if it is missing or still
# the stub. `error` means that it raised or did not load, and `crashed` that it ended its worker.
Status = Literal["passed", "failed", "unattempted", "error", "timeout", "crashed"]


class TestResult(Struct):
    """The outcome and points of one test."""

    title: str
    # The status is None if the test was not run.
    status: Status | None
    score: float
    max_score: float


class Evidence(Struct):
    """All that feedback may show of a failure. No field ever holds test or reference source."""

    title: str
    calls: list[str] = []
    what: str = ""
    expected: str = ""
    actual: str = ""
    traceback: list[str] = []
    output: str = ""


class Excerpt(Struct):
    """One of the student's own functions, for a page to show. `line` is where it starts."""

    line: int
    text: str
    # In a notebook, these are the function's cell and the line of that cell on which it starts.
    cell: int | None = None
    line_in_cell: int | None = None


class ExerciseResult(Struct):
    """The status and points of one exercise, with its feedback."""

    name: str
    status: Status
    score: float
    max_score: float
    mistake: str | None = None
    message: str = ""
    # This is the catalogue's part of the message. It holds nothing of the student's or a test's.
    hint: str = ""
    evidence: Evidence | None = None
    # The reference answered for these other exercises.
    follow_through: list[str] = []
    # This one calls these exercises, which fail, and there was no reference to answer for them.
    fix_first: list[str] = []
    tests: list[TestResult] = []
    # These are at most two suspect lines of the graded module. There are none when unsure.
    lines: list[int] = []
    # These say where to look and at what kind of thing, or what else can be seen. None gives a fix.
    clues: list[str] = []
    # The function is a real attempt, and at most two small edits make it pass every test.
    near_miss: bool = False
    # For a wrong answer, this is its function and the student's own helpers that it calls.
    code: list[Excerpt] = []


class SheetResult(Struct):
    """Whose numbers a problem set was graded with, and what the calculations' answers were."""

    student: str
    # This is the id that the file itself gives, which decides nothing.
    declared: str
    answers: dict[str, list[float]]


class Result(Struct, kw_only=True):
    """The result of one submission, before any late penalty or override."""

    format: Literal[1] = 1
    assignment: str
    student: str
    score: float
    max_score: float
    exercises: list[ExerciseResult]
    title: str
    file: str | None
    notes: list[str]
    suite: Literal["public", "hidden"]
    seed: int
    examples_sha256: str
    confined: bool
    confinement: str
    # In a class, this hashes all that decides the result, so that nothing is graded twice.
    fingerprint: str = ""
    # These tell staff why the score may not be the one that is due.
    cautions: list[str] = []
    # Only a problem set's result has this.
    sheet: SheetResult | UnsetType = UNSET
    # This is False if there is a wrong answer whose suspect lines were not sought.
    located: bool = True

    @property
    def has_wrong_answer(self) -> bool:
        """Whether any exercise is written, and does not pass."""
        return any(exercise.status not in ("passed", "unattempted") for exercise in self.exercises)

    def to_json(self) -> bytes:
        """Return the contents of `result.json`."""
        return encode_json(self)


class NotGraded(NamedTuple):
    """The grader itself failed. The student gets no result rather than a wrong one."""

    student: str
    cause: str
