"""Lists every command of `linlab`, under the people who use it."""

from autograder.cli import author, course_file, staff, student, term
from autograder.cli.course_file import in_nearest_course
from autograder.cli.quiz import quiz
from autograder.cli.running import make_app

app = make_app(
    {
        "For students": in_nearest_course(student.COMMANDS),
        "For staff": in_nearest_course({**staff.COMMANDS, **term.COMMANDS, "quiz": quiz}),
        "For authors": {**course_file.COMMANDS, **in_nearest_course(author.COMMANDS)},
    }
)
