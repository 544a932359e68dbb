"""Loads a problem set's questions and solutions, and checks that they fit each other."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from string import ascii_lowercase
from typing import Any, NamedTuple

from autograder.course.layout import Assignment
from autograder.course.modules import import_from_reference
from autograder.course.problems.draws import Draw
from autograder.course.problems.questions import Derivation, Part, Problem, Step
from autograder.course.problems.solutions import Formula, Solutions, Value, WrongValue
from autograder.errors import CourseError


class Numbered(NamedTuple):
    """A step or a part, with its problem and its place on the sheet."""

    problem: Problem
    part: Step | Part
    number: int
    letter: str

    @property
    def label(self) -> str:
        return f"{self.number}({self.letter})"


def load_problems(assignment: Assignment) -> list[Problem]:
    """Return a set's problems. A part that the manifest does not list is left out."""
    written = getattr(import_from_reference(assignment, "problem_set"), "PROBLEMS", [])
    names, problems = assignment.exercise_names, []
    for problem in written:
        if parts := [part for part in problem.parts if part.name in names]:
            problems.append(replace(problem, parts=parts))
    if (found := [part.name for problem in problems for part in problem.parts]) != names:
        raise CourseError(
            f"{assignment.problems_path}: the parts in PROBLEMS must be the manifest's exercises,"
            f" in the same order, but they are {', '.join(found) or 'missing'}"
        )
    return problems


def numbered_parts(assignment: Assignment) -> Iterator[Numbered]:
    """Yield every step and part in the order of the sheet."""
    for number, problem in enumerate(load_problems(assignment), 1):
        parts: list[Step | Part] = list(problem.parts)
        for letter, part in zip(ascii_lowercase, parts, strict=False):
            yield Numbered(problem, part, number, letter)


@cache
def load_solutions(assignment: Assignment) -> Solutions:
    """Return a set's solutions, or raise CourseError if a part has none."""
    names = vars(import_from_reference(assignment, "solutions"))
    formulas: list[Formula] = names.get("FORMULAS", [])
    wrong: dict[str, dict[str, WrongValue]] = defaultdict(dict)
    for name, entry in names.items():
        if isinstance(entry, WrongValue):
            wrong[entry.part][name] = entry
    values = {name: entry for name, entry in names.items() if isinstance(entry, Value)}
    solutions = Solutions({formula.step: formula for formula in formulas}, values, dict(wrong))
    for _, part, _, _ in numbered_parts(assignment):
        if part.name not in (solutions.formulas if isinstance(part, Step) else values):
            raise CourseError(f"{assignment.solutions_path}: {part.name} has no solution")
        if isinstance(part, Step) and not solutions.formulas[part.name].wrong:
            raise CourseError(f"{assignment.solutions_path}: {part.name} needs a wrong formula")
    return solutions


def step_inputs(problem: Derivation, step: Step, seed: str, count: int) -> list[tuple[Any, ...]]:
    """Return the arguments of some calls of a step's formula."""
    drawn = (problem.inputs(Draw(f"{seed} {problem.name} {number}")) for number in range(count))
    return [tuple(inputs[symbol] for symbol in step.parameters) for inputs in drawn]
