"""Makes the instructor's notebook, `source/<assignment>/<assignment>.ipynb`."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from autograder.course.handout import (
    DIRECTIVE,
    NOTEBOOKS,
    handout_cells,
    notebook_text,
    read_handout,
    rules_of,
)
from autograder.course.layout import Assignment
from autograder.course.manifest import Exercise
from autograder.course.nbgrader_layout import answer_id, hidden_id, public_id
from autograder.course.questions import load_questions
from autograder.course.stubs import make_stub, top_level_functions
from autograder.messages import Message, translate
from autograder.messages.text import with_english
from autograder.translation.docstrings import with_translations

_HELPERS = re.compile(r"^### BEGIN SOLUTION\b.*?^### END SOLUTION.*?$", re.MULTILINE | re.DOTALL)
_HOW_TO_WORK = """\
{advice}

<details><summary>{heading}</summary>

{rules}

</details>"""
_SETUP = """\
from autograder.nbgrader.lab import NotebookLab

lab = NotebookLab("{name}")"""
_HIDDEN = """\
# {comment}
### BEGIN HIDDEN TESTS
from autograder.nbgrader.hidden import hidden_score

hidden_score("{name}", "{exercise}")
### END HIDDEN TESTS"""
_QUESTION = """\
### {heading}

{text}

=== BEGIN MARK SCHEME ===

{marks}

=== END MARK SCHEME ==="""


def make_source(assignment: Assignment) -> str:
    """Return the text of the instructor's notebook, with the solutions and nbgrader's metadata."""
    handout = read_handout(assignment) or _bare_handout(assignment)
    stub, (given, helpers, answers) = make_stub(assignment), _split_reference(assignment)
    prose, *rest = DIRECTIVE.split(handout)
    cells, exercises = handout_cells(prose), enumerate(assignment.manifest.exercises, 1)
    for directive, name, prose in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if directive == "setup":
            cells += _setup(assignment, stub, given, helpers)
        elif directive == "summary":
            cells += _questions(assignment)
            cells += [_summary(assignment), _code("lab.check()")]
        else:
            cells += _exercise(assignment, *next(exercises), answers[name])
        cells += handout_cells(prose)
    return notebook_text(assignment, cells)


def _bare_handout(assignment: Assignment) -> str:
    names = ["setup", *(f"exercise: {name}" for name in assignment.exercise_names), "summary"]
    title = f"# {assignment.name}: {translate(assignment.manifest.title)}\n"
    return title + "".join(f"<!-- {name} -->\n" for name in names)


def _split_reference(assignment: Assignment) -> tuple[str, str, dict[str, str]]:
    """Return what students are given, the reference's own helpers, and each exercise's function."""
    reference = with_translations(assignment.reference_source())
    source = _HELPERS.sub("", reference)
    lines, functions, answers = source.split("\n"), top_level_functions(source), {}
    taken: set[int] = set()
    for name in assignment.exercise_names:
        function = functions[name]
        start = (
            min([function.lineno, *(decorator.lineno for decorator in function.decorator_list)]) - 1
        )
        stop = function.end_lineno or start
        # The closing marker is a comment, which the function's extent leaves out.
        while stop < len(lines) and not lines[stop][:1].strip():
            stop += 1
        answers[name] = "\n".join(lines[start:stop]).rstrip()
        taken.update(range(start, stop))
    if ast.get_docstring(module := ast.parse(source)) is not None:
        taken.update(range(module.body[0].lineno - 1, module.body[0].end_lineno or 0))
    given = "\n".join(line for number, line in enumerate(lines) if number not in taken)
    return given.strip(), "\n".join(_HELPERS.findall(reference)), answers


def _setup(assignment: Assignment, stub: str, given: str, helpers: str) -> Iterator[Any]:
    advice = Message("nbgrader_cells.how_to_work", first=assignment.exercise_names[0])
    heading = Message("nbgrader_cells.rules")
    yield _text(_HOW_TO_WORK.format(advice=advice, heading=heading, rules=rules_of(stub)))
    yield _code(_SETUP.format(name=assignment.name), _role("setup", locked=True))
    # This cell is not locked, since `autograde` would take out the imports that a student adds.
    has_solution = "### BEGIN SOLUTION" in given
    yield _code(given, _role("given", solution=True) if has_solution else {"deletable": False})
    if helpers:
        advice = Message("nbgrader_cells.helpers_go_here")
        yield _code(f"# {advice}\n{helpers}", _role("helpers", solution=True))


def _exercise(assignment: Assignment, number: int, exercise: Exercise, answer: str) -> list[Any]:
    name, points = exercise.name, exercise.points
    comment = Message("nbgrader_cells.hidden_tests_run_here", exercise=name)
    hidden = _HIDDEN.format(comment=comment, name=assignment.name, exercise=name)
    heading = Message("nbgrader_cells.exercise", number=number, name=name, points=points)
    return [
        _text(f"### {heading}"),
        _code(answer, _role(answer_id(name), solution=True)),
        _code(f'lab.check("{name}")', _role(public_id(name), grade=True, locked=True, points=0)),
        _code(hidden, _role(hidden_id(name), grade=True, locked=True, points=points)),
    ]


def _questions(assignment: Assignment) -> Iterator[Any]:
    if questions := load_questions(assignment):
        heading = Message("nbgrader_cells.written_questions")
        yield _text(f"## {heading}\n\n{Message('nbgrader_cells.marked_by_a_person')}")
    for number, question in enumerate(questions, start=1):
        marks = "\n".join(
            f"- **{mark.points:g}:** {' '.join(translate(mark.text).split())}"
            for mark in question.marks
        )
        points, text = question.points, translate(question.text).strip()
        # Only in a task cell does the formgrader show a mark scheme.
        role = _role(f"question-{question.name}", task=True, locked=True, points=points)
        heading = Message("nbgrader_cells.question", number=number, points=points)
        yield _text(_QUESTION.format(heading=heading, text=text, marks=marks), role)
        yield _text("YOUR ANSWER HERE", {"deletable": False})


def _summary(assignment: Assignment) -> Any:
    # Intake and the feedback's template take this heading for the end of the last written answer.
    heading = with_english(Message("nbgrader_cells.before_submitting"))
    advice = Message("nbgrader_cells.how_to_submit", name=assignment.name)
    return _text(f"## {heading}\n\n{advice}")


def _role(grade_id: str, **flags: float) -> dict[str, Any]:
    unset = dict.fromkeys(("grade", "solution", "locked", "task"), False)
    return {"nbgrader": {"schema_version": 3, "grade_id": grade_id, **unset, **flags}}


def _code(source: str, metadata: dict[str, Any] | None = None) -> Any:
    return NOTEBOOKS.v4.new_code_cell(source, metadata=metadata or {})


def _text(source: str, metadata: dict[str, Any] | None = None) -> Any:
    return NOTEBOOKS.v4.new_markdown_cell(source, metadata=metadata or {})
