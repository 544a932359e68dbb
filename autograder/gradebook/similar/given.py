"""Reads, as text, what a course gives to every student and what it expects of them."""

from msgspec import Struct

from autograder.course.layout import Assignment
from autograder.course.manifest import read_course_file
from autograder.course.stubs import make_solution, make_stub
from autograder.errors import LinlabError
from autograder.gradebook.record import ClassRecord
from autograder.overlay.resolve import open_course
from autograder.submissions.exports import blocks_of_markdown


class Given(Struct):
    """The course's own texts, which no two students can be said to have taken from each other."""

    stub: str = ""
    solution: str = ""
    # These are the code cells of the notebook, and all of its text.
    cells: list[str] = []
    prose: str = ""
    # These are the catalogue of mistakes and the other right answers.
    foreseen: list[str] = []


def read_given(record: ClassRecord) -> Given | None:
    """Return the texts of the course that a class was graded on, or None if it cannot be read."""
    try:
        course = open_course(record.course_folder)
        return given_by(course.assignment(record.assignment))
    except (LinlabError, OSError):
        return None


def given_by(assignment: Assignment) -> Given:
    """Return the texts of an assignment."""
    # The notebook is built from the handout, and a course made from `course.toml` has only that.
    handout = assignment.handout_path
    prose = read_course_file(handout) if handout.exists() else ""
    foreseen = [assignment.mistakes_path, *sorted(assignment.answers_folder.glob("*.py"))]
    return Given(
        make_stub(assignment),
        make_solution(assignment),
        blocks_of_markdown(prose),
        "\n".join([prose, *map(read_course_file, sorted(assignment.folder.glob("handout.*.md")))]),
        [read_course_file(path) for path in foreseen if path.exists()],
    )
