"""Makes an assignment's lab notebook from its `handout.md`."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jupytext
import nbformat

from autograder.course.cell_ids import (
    END,
    START,
    is_experiment,
    prompt_markers,
    roles_of,
    unique_ids,
)
from autograder.course.layout import Assignment
from autograder.course.manifest import read_course_file
from autograder.course.problems.loading import load_problems
from autograder.course.questions import load_questions
from autograder.course.stubs import make_stub, prose_of, top_level_functions
from autograder.errors import CourseError
from autograder.messages import Message, language_code, translate

NOTEBOOKS: Any = nbformat  # nbformat has no type annotations.
DIRECTIVE = re.compile(r"^<!-- (setup|summary|exercise: *(\w+)) -->$", re.MULTILINE)
CODE_BLOCK = re.compile(r"^```.*?\n```", re.DOTALL | re.MULTILINE)
# A translated handout has this line, which says which version of the English it follows.
STAMP = re.compile(r"^<!-- Translated from handout\.md, version (\w+)\. -->$", re.MULTILINE)
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}

_RULES = "<details><summary>{heading}</summary>\n\n{rules}\n\n</details>"
_SHEET_SETUP = 'from autograder.student.sheet_lab import SheetLab\n\nlab = SheetLab("{name}")'
_SETUP = """\
{advice}

{rules}

```python
import numpy as np

from autograder.student.notebook import Lab

lab = Lab("{name}")
{figures}```

```python
import {module} as my
```"""
_EXERCISE = """\
### {heading}

`{signature}`

{task}

```python
lab.check("{name}")
```"""
_SUMMARY = """\
## {heading}

{questions}{steps}

```python
lab.check()
```"""


def make_notebook(assignment: Assignment) -> str | None:
    """Return the text of the lab notebook, or None if the assignment has no handout."""
    if assignment.is_problem_set:
        named = _cells_of_problem_set(assignment)
    elif (handout := read_handout(assignment)) is not None:
        named = _named_cells(assignment, handout)
    else:
        return None
    names, cells = zip(*named, strict=True)
    return notebook_text(assignment, list(cells), list(names))


def _cells_of_problem_set(assignment: Assignment) -> Iterator[tuple[str, Any]]:
    """Yield the cells that show and check each problem. A set needs no handout."""
    name, stub = assignment.name, make_stub(assignment)
    markdown, code = NOTEBOOKS.v4.new_markdown_cell, NOTEBOOKS.v4.new_code_cell
    title = Message("problems.sheet_title", assignment=name, title=assignment.manifest.title)
    first = assignment.exercise_names[0]
    advice = Message("problems.notebook_introduction", filename=assignment.filename, first=first)
    rules = _RULES.format(heading=Message("handout.rules"), rules=rules_of(stub))
    yield "title", markdown(f"# {title}\n\n{advice}\n\n{rules}")
    yield "setup-lab", code(_SHEET_SETUP.format(name=name))
    for number, problem in enumerate(load_problems(assignment), 1):
        yield f"{problem.name}-question", code(f"lab.show({number})")
        yield f"{problem.name}-check", code(f"lab.check_problem({number})")
    summary = cells_of(_expand(assignment, stub, "summary"))
    yield from zip(["summary-task", "summary-check"], summary, strict=True)


def _named_cells(assignment: Assignment, handout: str) -> Iterator[tuple[str, Any]]:
    """Yield the notebook's cells in order, each with the name from which its id is made."""
    stub, passages = make_stub(assignment), DIRECTIVE.split(handout)[::3]
    directives = ["setup", *assignment.exercise_names, "summary"]
    for passage, previous, following in zip(
        passages, [START, *directives], [*directives, END], strict=True
    ):
        cells = handout_cells(passage)
        yield from zip(roles_of(cells, previous, following), cells, strict=True)
        if following != END:
            task, *code = cells_of(_expand(assignment, stub, following))
            yield f"{following}-task", task
            role = "lab" if following == "setup" else "check"
            yield from ((f"{following}-{role}", cell) for cell in code)


def read_handout(assignment: Assignment) -> str | None:
    """Return the handout's Markdown in the current language, or None if there is no handout.

    Raise CourseError unless its directives are for the setup, each exercise and the summary, in
    that order.
    """
    path = assignment.handout_path
    if not path.exists():
        return None
    handout = handout_text(path)
    found = [name or directive for directive, name in DIRECTIVE.findall(handout)]
    if found != (wanted := ["setup", *assignment.exercise_names, "summary"]):
        raise CourseError(f"{path}: its directives must be for {', '.join(wanted)}, in that order")
    return translated_handout(assignment) or handout


def translated_handout(assignment: Assignment) -> str | None:
    """Return the handout in the current language, if there is one that has the English's code."""
    path = assignment.folder / f"handout.{language_code()}.md"
    if not path.exists():
        return None
    english, translation = handout_text(assignment.handout_path), handout_text(path)
    is_same = (
        part.findall(english) == part.findall(translation) for part in (DIRECTIVE, CODE_BLOCK)
    )
    return translation if all(is_same) else None


def handout_text(path: Path) -> str:
    """Return a handout's file without its stamp, and without space at the ends of its lines."""
    return re.sub(r"(?m)[ \t]+$", "", STAMP.sub("", read_course_file(path))).strip() + "\n"


def handout_cells(passage: str) -> list[Any]:
    """Return the cells of a passage between directives, with its plain code under `%%lab`."""
    cells = cells_of(passage)
    for cell in cells:
        if cell.cell_type == "code" and not cell.source.startswith("%%"):
            cell.source = f"%%lab\n{cell.source}"
    return cells


def cells_of(markdown: str) -> list[Any]:
    """Split Markdown into notebook cells, at its headings, its prompts and its blocks of Python.

    A prompt to predict an experiment is followed by a cell for the student's prediction.
    """
    layout = {"extension": ".md", "split_at_heading": True}
    cells: list[Any] = []
    for cell in jupytext.reads(markdown.strip(), fmt=layout).cells if markdown.strip() else []:
        cell.metadata = {}
        if is_experiment(cell) and cells and cells[-1].cell_type == "markdown":
            for marker in prompt_markers():
                text, found, prompt = f"\n\n{cells[-1].source}".rpartition(f"\n\n{marker}")
                if found:
                    sources = [text.strip(), marker + prompt, str(Message("handout.prediction"))]
                    cells[-1:] = map(NOTEBOOKS.v4.new_markdown_cell, filter(None, sources))
                    break
        cells.append(cell)
    return cells


def notebook_text(assignment: Assignment, cells: list[Any], names: list[str] | None = None) -> str:
    """Return the cells as the text of a notebook, with ids made from `names`, or else numbered."""
    names = names or [str(number) for number in range(len(cells))]
    for cell, cell_id in zip(cells, unique_ids(assignment.name, names), strict=True):
        cell.id = cell_id
    metadata = {"kernelspec": _KERNEL, "language_info": {"name": "python"}}
    notebook = NOTEBOOKS.v4.new_notebook(cells=cells, metadata=metadata)
    return f"{NOTEBOOKS.writes(notebook)}\n"


def rules_of(stub: str) -> str:
    """Return what the stub's docstring says after its title, in Markdown."""
    return as_markdown(_translated(ast.get_docstring(ast.parse(stub))).partition("\n\n")[2])


def _translated(docstring: str | None) -> str:
    """Return a docstring in the current language, with its examples as they are."""
    prose = prose_of(docstring)
    return (docstring or "").replace(prose, translate(prose), 1)


def _expand(assignment: Assignment, stub: str, name: str) -> str:
    """Return the Markdown for one directive, which is "setup", "summary" or an exercise's name."""
    names = assignment.exercise_names
    if name == "summary":
        questions = Message("handout.answer_questions")
        return _SUMMARY.format(
            heading=Message("handout.before_handing_in"),
            questions=f"{questions}\n\n" if load_questions(assignment) else "",
            steps=Message("handout.hand_in", name=assignment.name, filename=assignment.filename),
        )
    if name == "setup":
        return _SETUP.format(
            name=assignment.name,
            module=assignment.manifest.module,
            advice=Message("handout.setup", filename=assignment.filename, first=names[0]),
            rules=_RULES.format(heading=Message("handout.rules"), rules=rules_of(stub)),
            figures="plot = lab.figures\n" if assignment.figures_path.exists() else "",
        )
    function = top_level_functions(stub)[name]
    for argument in function.args.args:
        argument.annotation = None
    points = assignment.manifest.exercises[names.index(name)].points
    worth = Message("handout.points", points=points) if points else Message("handout.optional")
    return _EXERCISE.format(
        heading=Message("handout.exercise", number=names.index(name) + 1, name=name, worth=worth),
        name=name,
        signature=f"{name}({ast.unparse(function.args)})",
        task=as_markdown(_translated(ast.get_docstring(function))),
    )


def as_markdown(docstring: str) -> str:
    """Return a docstring as Markdown, with its prose escaped and its examples in a code block."""
    prose, prompt, example = docstring.partition(">>> ")
    # Outside backticks, a formula's symbols must not be read as emphasis, HTML or maths.
    pieces = re.split(r"(`[^`]*`)", prose.strip())
    pieces[::2] = [re.sub(r"[\\*_<>\[\]$|]", r"\\\g<0>", piece) for piece in pieces[::2]]
    if prompt:
        pieces.append(f"\n\n```pycon\n{prompt}{example}\n```")
    return "".join(pieces)
