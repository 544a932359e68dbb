"""`linlab problems` prints or writes one student's sheet, or its key."""

from pathlib import Path

from rich.markdown import Markdown
from rich.text import Text

from autograder.cli.output import say, use_language
from autograder.course.layout import Assignment
from autograder.course.problems.loading import load_solutions, numbered_parts
from autograder.course.problems.module import (
    declared_sheet,
    key_answers,
    module_source,
    with_student,
)
from autograder.course.problems.solutions import Working
from autograder.course.problems.typed import as_python
from autograder.course.problems.variants import PRACTICE, Variant, Variants, sheet_id
from autograder.errors import LinlabError
from autograder.files import file_name, write_atomically
from autograder.messages import Message, in_language
from autograder.messages.columns import wrapped
from autograder.messages.text import one_line
from autograder.reports.progress import linlab_command
from autograder.reports.sheets.markdown import sheet_markdown, working_of
from autograder.reports.sheets.pages import Sheet, render_sheets
from autograder.reports.sheets.text import plain_maths
from autograder.reports.terminal import make_console
from autograder.student.target import find_module, student_assignments
from autograder.submissions.submission import read_submission
from autograder.translation.docstrings import with_translations

# A key starts with this line, and is the only module that may be overwritten.
_KEY_LINE = "# linlab key"
_BLANK = "    # YOUR CODE HERE\n    raise NotImplementedError()"


def find_set(name: str, course: Path | None) -> Assignment:
    """Return the problem set of this name, or raise LinlabError."""
    sets = {one.name: one for one in student_assignments(course) if one.is_problem_set}
    if (name := name.rstrip("/\\")) in sets:
        return sets[name]
    if sets:
        raise LinlabError(Message("problems.not_a_set", assignment=name, sets=list(sets)))
    raise LinlabError(Message("problems.no_sets", assignment=name))


def title_of(assignment: Assignment, solved: bool) -> Message:
    """Return the title of a sheet or of a key."""
    name, title = assignment.name, assignment.manifest.title
    if solved:
        return Message("problems.key_title", assignment=name, title=title)
    return Message("problems.sheet_title", assignment=name, title=title)


def show_problems(
    name: str,
    student: str | None,
    out: Path | None,
    course: Path | None,
    lang: str | None,
    *,
    solved: bool,
) -> int:
    """Print a sheet, or write it into `out` as a page with a module beside it."""
    use_language(lang, course)
    assignment = find_set(name, course)
    language = use_language(lang, assignment.course, [assignment.name])
    if solved and assignment.is_bundled:
        raise LinlabError(Message("problems.no_key"))
    student = (student or _declared(assignment)).strip()
    if not sheet_id(student):
        raise LinlabError(Message("problems.needs_student"))
    variant = Variants(assignment).of(student)
    if out is None:
        _print(_sheet(assignment, student, variant, solved))
        return 0
    with in_language(language):
        sheet = _sheet(assignment, student, variant, solved)
        html, source = render_sheets([sheet]), _module(assignment, student, variant, solved)
    # With the student's id as its name, a folder of keys is a class that `linlab grade` takes.
    module = out / (f"{file_name(student)}.py" if solved else assignment.filename)
    page = module.with_suffix(".html")
    write_atomically(page, html)
    say(Message("release.wrote", file=page))
    if module.exists() and not (solved and _is_a_key(module)):
        say(Message("problems.kept", file=module))
    else:
        write_atomically(module, source.encode())
        say(Message("release.wrote", file=module))
    return 0


def _sheet(assignment: Assignment, student: str, variant: Variant, solved: bool) -> Sheet:
    lines = [Message("problems.for_student", student=student), Message("problems.conventions")]
    if not solved:
        lines.append(_instructions(assignment, student))
    markdown = sheet_markdown(assignment, variant, solved=solved)
    return Sheet(title_of(assignment, solved), lines, markdown)


def _module(assignment: Assignment, student: str, variant: Variant, solved: bool) -> str:
    blanks = dict.fromkeys(assignment.exercise_names, _BLANK)
    source = module_source(assignment, _worked_bodies(assignment, variant) if solved else blanks)
    heading = f"{_KEY_LINE}\n" if solved else ""
    return heading + with_student(with_translations(source), student)


def _is_a_key(module: Path) -> bool:
    return module.read_bytes().startswith(_KEY_LINE.encode())


def _declared(assignment: Assignment) -> str:
    file = find_module(assignment)
    return declared_sheet(as_python(read_submission("", file, file.name).source)) if file else ""


def _instructions(assignment: Assignment, student: str) -> Message:
    file, linlab, name = assignment.filename, linlab_command(), assignment.name
    if sheet_id(student) == PRACTICE:
        return Message("problems.how_to_practise", file=file, linlab=linlab, assignment=name)
    return Message(
        "problems.how_to_answer", student=student, file=file, linlab=linlab, assignment=name
    )


def _print(sheet: Sheet) -> None:
    console = make_console()
    console.print(Text(one_line(sheet.title), "bold"))
    for line in sheet.lines:
        console.print(Text(one_line(line)))
    console.print()
    console.print(Markdown(plain_maths(sheet.markdown, escape=True)))


def _worked_bodies(assignment: Assignment, variant: Variant) -> dict[str, str]:
    """Return each part's answer, under its working as a comment."""
    answers, bodies = key_answers(assignment, variant), {}
    for numbered in numbered_parts(assignment):
        name, numbers = numbered.part.name, variant.numbers.get(numbered.problem.name, {})
        values = Working(load_solutions(assignment), numbers)
        paragraphs = plain_maths(working_of(assignment, numbered, values)).split("\n\n")
        comment = [
            f"    # {line}" for text in paragraphs for line in wrapped(" ".join(text.split()), 92)
        ]
        bodies[name] = "\n".join([*comment, f"    return {answers[name]}"])
    return bodies
