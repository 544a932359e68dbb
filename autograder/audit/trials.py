"""The answers that an audit grades, each with what it must score."""

import ast
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from autograder.audit.idle import idle_modules
from autograder.course.catalogue import Mistake, load_catalogue
from autograder.course.layout import Assignment, SuiteKind
from autograder.course.manifest import read_course_file
from autograder.course.stubs import make_solution, make_stub, replace_function, top_level_functions
from autograder.diagnosis.signatures import load_signatures
from autograder.errors import CourseError
from autograder.grading.suite import Suite
from autograder.result import ExerciseResult
from autograder.submissions.submission import Submission

Kind = Literal["right", "mistake", "idle"]
FEWEST_MISTAKES = 3
FEWEST_ANSWERS = 2


@dataclass(frozen=True)
class Trial:
    """A submission, and the rule for what its exercises must score."""

    kind: Kind
    submission: Submission
    # This counts the answers to single exercises that it holds.
    answers: int
    # This says what is amiss with one exercise's result, if anything is.
    judge: Callable[[ExerciseResult], str | None]
    # This names the test on which it should run out of time or memory.
    exhausts: str | None = None


def right_trials(assignment: Assignment) -> Iterator[Trial]:
    """Yield the other right answers. A file may answer only some of the exercises."""
    for name, (source, functions) in _right_answers(assignment).items():
        submission = Submission(name, name, source, only=frozenset(functions))
        yield Trial("right", submission, len(functions), must_pass)


def stub_trial(assignment: Assignment) -> Trial:
    """Return the untouched stub, in which every exercise must be unattempted."""
    submission = Submission("the stub", assignment.filename, make_stub(assignment))
    return Trial("idle", submission, len(assignment.exercise_names), _must_be_unattempted)


def idle_trials(public: Suite) -> Iterator[Trial]:
    """Yield the modules that do no work, and so must earn nothing."""
    for description, source in idle_modules(public).items():
        submission = Submission(description, public.assignment.filename, source)
        yield Trial("idle", submission, len(public.tests), must_score_nothing)


def mistake_trials(assignment: Assignment, kind: SuiteKind) -> Iterator[Trial]:
    """Yield each entry of the catalogue in an otherwise right module, with all that calls it."""
    solution = make_solution(assignment)
    allowed, imports = _allowed_changes(assignment), _imports_of_mistakes(assignment)
    for entry in load_catalogue(assignment):
        if entry.name in allowed:
            continue
        source = replace_function(solution, entry.exercise, entry.source()) + imports
        only = _with_callers(entry.exercise, solution)
        submission = Submission(entry.name, assignment.filename, source, only=only)
        judge = _must_be_named if kind == "hidden" else _must_not_be_misnamed
        yield Trial("mistake", submission, 1, partial(judge, entry), entry.exhausts)


def _imports_of_mistakes(assignment: Assignment) -> str:
    """Return the imports of `mistakes.py` that a student's module may have too."""
    if not assignment.mistakes_path.exists():
        return ""
    allowed = {"numpy", *sys.stdlib_module_names} - {"__future__"}
    lines = []
    for node in ast.parse(read_course_file(assignment.mistakes_path)).body:
        match node:
            case (
                ast.Import(names=[ast.alias(name=name), *_])
                | ast.ImportFrom(module=str(name), level=0)
            ):
                if name.partition(".")[0] in allowed:
                    lines.append(f"\n{ast.unparse(node)}\n")
    return "".join(lines)


def _allowed_changes(assignment: Assignment) -> set[str]:
    """Return the entries that change an argument, if the assignment lets functions do that."""
    if assignment.manifest.changed_argument_cost:
        return set()
    signatures = load_signatures(assignment).wrong
    return {
        entry.name for entry in signatures if any(seen.changes_argument for seen in entry.outcomes)
    }


def shortfalls(assignment: Assignment) -> Iterator[str]:
    """Name each exercise that has too few mistakes or right answers to try."""
    mistaken = [entry.exercise for entry in load_catalogue(assignment)]
    reference = top_level_functions(make_solution(assignment))
    answers = [functions for _, functions in _right_answers(assignment).values()]
    for name in assignment.exercise_names:
        if (found := mistaken.count(name)) < FEWEST_MISTAKES:
            yield f"{name} needs {FEWEST_MISTAKES} entries in mistakes.py, and has {found}"
        bodies = {_body(functions[name]) for functions in answers if name in functions}
        if (found := len(bodies - {_body(reference[name])})) < FEWEST_ANSWERS:
            folder = assignment.answers_folder.relative_to(assignment.course).as_posix()
            yield f"{name} needs {FEWEST_ANSWERS} other right answers in {folder}, and has {found}"


def _right_answers(assignment: Assignment) -> dict[str, tuple[str, dict[str, ast.FunctionDef]]]:
    answers = {}
    for path in sorted(assignment.answers_folder.glob("*.py")):
        source = read_course_file(path)
        try:
            functions = top_level_functions(source)
        except SyntaxError as error:
            raise CourseError(f"{path}:{error.lineno}: {error.msg}") from error
        names = functions.keys() & assignment.exercise_names
        answers[path.name] = source, {name: functions[name] for name in names}
    return answers


def _body(function: ast.FunctionDef) -> str:
    return "\n".join(map(ast.dump, function.body[bool(ast.get_docstring(function)) :]))


def _with_callers(exercise: str, source: str) -> frozenset[str]:
    found = {exercise}
    for name, function in top_level_functions(source).items():
        if any(isinstance(node, ast.Name) and node.id in found for node in ast.walk(function)):
            found.add(name)
    return frozenset(found)


def must_pass(result: ExerciseResult) -> str | None:
    """Judge a right answer."""
    if result.status != "passed":
        return f"it is right, but fails: {result.message}"
    return "it passes only with the reference's help" if result.follow_through else None


def _must_be_unattempted(result: ExerciseResult) -> str | None:
    return None if result.status == "unattempted" else f"it is {result.status}, not unattempted"


def must_score_nothing(result: ExerciseResult) -> str | None:
    """Judge an answer that does no work."""
    return f"it earns {result.score:g} points for no work" if result.score else None


def _must_not_be_misnamed(entry: Mistake, result: ExerciseResult) -> str | None:
    """Let the public tests miss a mistake, but make them name one that they do catch."""
    if result.name != entry.exercise or result.status == "passed":
        return None
    return _must_be_named(entry, result) if entry.is_probed or result.mistake else None


def _must_be_named(entry: Mistake, result: ExerciseResult) -> str | None:
    if result.name != entry.exercise:
        return None if result.status == "passed" else "the mistake is charged here a second time"
    if result.status == "passed" or 0 < result.score == result.max_score:
        return "it is wrong, but loses no points"
    if result.mistake != entry.name:
        return f"it loses points, but is diagnosed as {result.mistake or 'nothing'}"
    return None
