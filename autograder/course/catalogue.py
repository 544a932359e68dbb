"""The catalogue of mistakes: realistic wrong functions, each with a hint.

An assignment's `mistakes.py` marks its entries with `@mistake`.
"""

import ast
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.course.layout import Assignment
from autograder.course.manifest import read_course_file
from autograder.course.modules import import_from_reference, import_reference
from autograder.course.problems.loading import load_solutions, numbered_parts
from autograder.course.problems.module import formula_function
from autograder.course.problems.questions import Step
from autograder.course.stubs import function_source
from autograder.errors import CourseError


@dataclass(frozen=True)
class Mistake:
    """One wrong function, and the hint for a student who has made the same mistake."""

    exercise: str
    hint: str
    function: Callable[..., Any]
    # A mistake that outputs cannot show names the test on which it runs out of time or memory.
    exhausts: str | None
    # These are values for one more parameter, where students differ in a constant such as a bound.
    varying: tuple[Any, ...]
    # A mistake with no fixed output, such as a random one, is named by a test's `assert_that`.
    named_by_test: bool
    # This is shown in place of the hint when several entries fit, and they all have it.
    shared_hint: str = ""
    # This names the idea behind the mistake. The term's page joins the mistakes that share one.
    concept: str = ""

    @property
    def is_probed(self) -> bool:
        """Whether the mistake is recognised by its outputs on the probes."""
        return not (self.exhausts or self.named_by_test)

    @property
    def name(self) -> str:
        return self.function.__name__

    def source(self) -> str:
        """Return the function as it would stand in a student's file."""
        text = function_source(read_course_file(Path(inspect.getfile(self.function))), self.name)
        return text.replace(f"def {self.name}(", f"def {self.exercise}(", 1)


def mistake(
    exercise: str,
    hint: str,
    *,
    exhausts: str | None = None,
    varying: tuple[Any, ...] = (),
    named_by_test: bool = False,
    shared_hint: str = "",
    concept: str = "",
) -> Callable[[Callable[..., Any]], Mistake]:
    """Mark a function in `mistakes.py` as a wrong answer. `Mistake` explains the options."""
    return lambda function: Mistake(
        exercise, hint, function, exhausts, varying, named_by_test, shared_hint, concept
    )


def load_catalogue(assignment: Assignment) -> list[Mistake]:
    """Return the entries of an assignment's `mistakes.py`, in order, or of a problem set."""
    if assignment.is_problem_set:
        return list(_mistakes_of_problem_set(assignment))
    path = assignment.mistakes_path
    if not path.exists():
        return []
    module = import_from_reference(assignment, "mistakes")
    # An entry stands in a student's module, where it can use the reference's names as they are.
    vars(module).update(vars(import_reference(assignment)) | vars(module))
    mistakes = [entry for entry in vars(module).values() if isinstance(entry, Mistake)]
    for entry in mistakes:
        if entry.exercise not in assignment.exercise_names:
            raise CourseError(f"{path}: {entry.name} is for {entry.exercise}, which is no exercise")
    return mistakes


def _mistakes_of_problem_set(assignment: Assignment) -> Iterator[Mistake]:
    """Yield a set's known mistakes. A calculation's test names its own, as they vary by student."""
    solutions = load_solutions(assignment)
    for _, part, _, _ in numbered_parts(assignment):
        if isinstance(part, Step):
            for name, (code, hint) in solutions.formulas[part.name].wrong.items():
                yield Mistake(part.name, hint, formula_function(name, part, code), None, (), False)
        else:
            for entry in solutions.wrong.get(part.name, {}).values():
                yield Mistake(part.name, entry.hint, entry.function, None, (), True)


def read_concepts(assignment: Assignment) -> dict[str, str]:
    """Map the name of each entry that has a concept to that concept, without running any code.

    A concept that is neither text in quotes nor a constant of the file raises CourseError.
    """
    path = assignment.mistakes_path
    if not path.exists():
        return {}
    try:
        statements = ast.parse(read_course_file(path)).body
    except SyntaxError as error:
        raise CourseError(f"{path}, line {error.lineno}: {error.msg}") from error
    constants: dict[str, ast.expr] = {}
    concepts = {}
    for statement in statements:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                constants[name] = value
            case ast.FunctionDef(name=name, decorator_list=[ast.Call(keywords=keywords), *_]):
                for given in (keyword.value for keyword in keywords if keyword.arg == "concept"):
                    text = constants.get(given.id) if isinstance(given, ast.Name) else given
                    if not (isinstance(text, ast.Constant) and isinstance(text.value, str)):
                        raise CourseError(f"{path}: write the concept of {name} as text in quotes")
                    concepts[name] = text.value
    return {name: concept for name, concept in concepts.items() if concept}
