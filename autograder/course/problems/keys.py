"""The answers to one variant's calculations, as data that needs no solution to read."""

from typing import Literal

import msgspec
from msgspec import Struct

from autograder.course.layout import Assignment
from autograder.course.problems.loading import load_problems, load_solutions
from autograder.course.problems.questions import Calculation
from autograder.course.problems.solutions import Working
from autograder.course.problems.variants import PRACTICE, Variant, Variants
from autograder.errors import CourseError

PRACTICE_NAME = "practice.json"


class Key(Struct, frozen=True):
    """One variant's answers by part, each as a flat list."""

    format: Literal[1]
    right: dict[str, list[float]]
    # These are the answers that the known mistakes give, by part and then by the mistake's name.
    wrong: dict[str, dict[str, list[float]]]


def key_of(assignment: Assignment, variant: Variant) -> Key:
    """Solve a variant's calculations."""
    solutions, key = load_solutions(assignment), Key(1, {}, {})
    for problem in load_problems(assignment):
        if isinstance(problem, Calculation):
            working = Working(solutions, variant.numbers[problem.name])
            key.right.update(working.answers(problem))
            for part in problem.parts:
                wrong = working.wrong(part.name).items()
                key.wrong[part.name] = {name: values.ravel().tolist() for name, values in wrong}
    return key


def practice_key(assignment: Assignment) -> Key:
    """Return the key of the practice variant, which is the only one that a bundle has."""
    if not assignment.is_bundled:
        return key_of(assignment, Variants(assignment).of(PRACTICE))
    path = assignment.folder / PRACTICE_NAME
    try:
        return msgspec.json.decode(path.read_bytes(), type=Key)
    except (OSError, msgspec.DecodeError) as error:
        raise CourseError(f"{path} is damaged; copy it from the bundle again") from error
