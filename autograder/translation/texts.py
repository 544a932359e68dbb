"""Lists the English texts of the engine and of each assignment."""

import ast
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from autograder.course.catalogue import load_catalogue
from autograder.course.layout import Assignment, Audience, Course, SuiteKind
from autograder.course.manifest import read_course_file
from autograder.course.problems.loading import load_solutions, numbered_parts
from autograder.course.questions import load_questions
from autograder.course.stubs import make_stub, prose_of, top_level_functions
from autograder.errors import CourseError
from autograder.gradescope.leaderboard import find_leaderboard
from autograder.messages.catalogue import ENGLISH_FOLDER, PATTERN
from autograder.translation.assertions import said_by_tests


@dataclass(frozen=True)
class Text:
    """One English text, with a comment that tells its translator where it is shown."""

    # A text that depends on a number has its singular and its plural.
    english: str | tuple[str, str]
    comment: str = ""
    # A bundle carries the texts for STUDENTS, and a self-study bundle also those for GRADING.
    audience: Audience = Audience.STAFF
    context: str | None = None


@dataclass(frozen=True)
class Source:
    """A folder of `reference/` that has a catalogue, and the function that lists its texts."""

    folder: Path
    texts: Callable[[], Iterable[Text]]

    @property
    def name(self) -> str:
        return self.folder.name


def sources_of(course: Course) -> dict[str, Source]:
    """Return all that has a catalogue in a course, by name."""
    return {
        assignment.name: Source(assignment.folder, partial(assignment_texts, assignment))
        for assignment in course.assignments()
    }


def engine_areas() -> list[str]:
    """Return the names of the engine's files of messages, each of which has a catalogue."""
    return sorted(path.stem for path in ENGLISH_FOLDER.glob("*.toml"))


def engine_texts(area: str) -> Iterator[Text]:
    """Yield an area's messages. The comment above a group of them goes with the first."""
    source = (ENGLISH_FOLDER / f"{area}.toml").read_text("utf-8")
    for name, template in tomllib.loads(source).items():
        above = re.search(rf"(?m)((?:^#.*\n)+)\[?{name}\b", source)
        comment = " ".join(above[1].replace("#", "").split()) if above else ""
        if not isinstance(template, str):
            yield Text((template["one"], template["other"]), comment, context=name)
        elif not re.fullmatch(r"(\{[^{}]*\})?", template):
            yield Text(template, comment, context=name)


def assignment_texts(assignment: Assignment) -> Iterator[Text]:
    """Yield all of an assignment's English, other than its handout."""
    manifest = assignment.manifest
    yield Text(manifest.title, "The assignment's title.", Audience.STUDENTS)
    ending = 'This ends the sentence "The hidden tests go further, on ...".'
    if not assignment.is_problem_set:
        yield Text(manifest.hidden_tests_cover, ending, Audience.STUDENTS)
    stub = make_stub(assignment)
    rules = prose_of(ast.get_docstring(ast.parse(stub)))
    yield Text(rules, "The module's docstring.", Audience.STUDENTS)
    for name, function in top_level_functions(stub).items():
        if not name.startswith("_") or name in assignment.exercise_names:
            yield Text(prose_of(ast.get_docstring(function)), f"The docstring of {name}.")
    for exercise in manifest.exercises:
        for hint in exercise.hints:
            yield Text(hint, f"A hint for {exercise.name}.", Audience.STUDENTS)
    if assignment.is_problem_set:
        yield from _problem_texts(assignment)
    else:
        yield from _test_texts(assignment, "public", Audience.STUDENTS)
        yield from _test_texts(assignment, "hidden", Audience.GRADING)
    for mistake in load_catalogue(assignment):
        comment = f"A mistake in {mistake.exercise}."
        yield Text(mistake.hint, comment, Audience.STUDENTS)
        yield Text(mistake.shared_hint, comment, Audience.STUDENTS)
        yield Text(mistake.concept, "The concept behind some mistakes, on the term's page.")
    if leaderboard := find_leaderboard(assignment):
        for line in (leaderboard.rules.ENTRY, leaderboard.rules.NO_ENTRY):
            yield Text(line, "A line on the leaderboard, in Gradescope.")
    for question in load_questions(assignment):
        yield Text(question.text, f"The written question {question.name}.")
        for mark in question.marks:
            yield Text(mark.text, f"The mark scheme of {question.name}.")


def _problem_texts(assignment: Assignment) -> Iterator[Text]:
    """Yield a set's questions, and the working that only a key shows."""
    for numbered in numbered_parts(assignment):
        problem, part = numbered.problem, numbered.part
        for text in (problem.title, problem.text):
            yield Text(text, f"Problem {numbered.number}.", Audience.STUDENTS)
        yield Text(part.text, f"Problem {numbered.label}.", Audience.STUDENTS)
        working = load_solutions(assignment).working_of(part.name)
        yield Text(working, f"The working of {numbered.label}.", Audience.GRADING)


def _test_texts(assignment: Assignment, kind: SuiteKind, audience: Audience) -> Iterator[Text]:
    """Yield the texts of a test file, and of the helpers beside it that it imports."""
    path = assignment.tests_path(kind)
    tree = _parse(path)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
            title = " ".join((ast.get_docstring(node) or "").split())
            yield Text(title, f"The title of the {kind} {node.name}.", audience)
    modules = [node.module or "" for node in tree.body if isinstance(node, ast.ImportFrom)]
    helpers = [path.with_name(f"{module.rpartition('.')[2]}.py") for module in modules]
    tree.body += [node for file in helpers if file.is_file() for node in _parse(file).body]
    for said in said_by_tests(tree):
        comment = f"In a {kind} test: {said.role}."
        yield Text(said.text, comment, audience, PATTERN if said.is_pattern else None)


def _parse(path: Path) -> ast.Module:
    try:
        return ast.parse(read_course_file(path))
    except SyntaxError as error:
        raise CourseError(f"{path}, line {error.lineno}: {error.msg}") from error
