"""Names of 0.1.0 that have no successor, or one that takes other arguments."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from autograder.course.engine import engine_files as _engine_files
from autograder.course.layout import Assignment, Audience, Course
from autograder.grading.prefetch import RecordedCalls
from autograder.grading.stand_ins.helping import ask_reference
from autograder.sandbox.module import SandboxedModule
from autograder.sandbox.wire import Packed

HANDOUT_NAME = "handout.md"
QUESTIONS_NAME = "questions.toml"
TRAINER = "train_ctr_model"


def find_course(folder: Path | None = None) -> Path:
    """Return the folder of `Course.find`."""
    return Course.find(folder).folder


def course_around(folder: Path) -> Path | None:
    """Return the folder of `Course.around`."""
    course = Course.around(folder)
    return course.folder if course else None


def is_bundle(course: Path) -> bool:
    """Return `Course.is_bundle`."""
    return Course(course).is_bundle


def assignment_names(course: Path) -> list[str]:
    """Return `Course.assignment_names`."""
    return Course(course).assignment_names


def load_assignment(course: Path, name: str) -> Assignment:
    """Return `Course.assignment`."""
    return Course(course).assignment(name)


def course_files(assignment: Assignment) -> list[Path]:
    """Return the paths of the files that grading reads."""
    return list(Course(assignment.course).paths(assignment, Audience.GRADING).values())


def data_files(course: Path) -> list[tuple[str, bytes]]:
    """Return the data that students get, with each file's path in a bundle."""
    paths = Course(course).datasets(Audience.STUDENTS)
    return [(name, path.read_bytes()) for name, path in paths.items()]


def engine_files() -> list[tuple[str, bytes]]:
    """Return the engine that students get, with each file's path in a bundle."""
    return list(_engine_files(Audience.STUDENTS).items())


class StandIn:
    """Answers calls from the reference. `KnownAnswers` now does the remembering."""

    def answer(
        self,
        reference: SandboxedModule,
        scale_seconds: float,
        name: str,
        /,
        *args: Any,
        **kwargs: Any,
    ) -> Any:
        """Return `ask_reference`."""
        return ask_reference(reference, scale_seconds, name, *args, **kwargs)


class Comparison(NamedTuple):
    """One `assert_close` of a test. The grader no longer reads these."""

    call: int
    expected: object
    rtol: float
    atol: float


@dataclass
class Script(RecordedCalls):
    """A test's recorded calls, with comparisons that the grader no longer reads."""

    calls: list[Packed]
    comparisons: list[Comparison] | None
