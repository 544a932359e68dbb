"""What a problem set's notebook calls: it shows the sheet, and typed formulas as mathematics."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from IPython import display
from msgspec.structs import replace

from autograder.course.problems.formulas import FormulaReader, NotAFormulaError
from autograder.course.problems.loading import load_problems, numbered_parts
from autograder.course.problems.module import declared_sheet
from autograder.course.problems.questions import Derivation, Step
from autograder.course.problems.typed import as_python
from autograder.course.problems.variants import PRACTICE, Variants
from autograder.errors import LinlabError
from autograder.messages import Message
from autograder.reports.progress import print_exercises, print_notes
from autograder.reports.sheets.markdown import sheet_markdown
from autograder.reports.sheets.tex import step_tex
from autograder.student.notebook import Lab
from autograder.submissions.submission import read_submission


class SheetLab(Lab):
    """A notebook's helper for one problem set. STUDENT in the saved file says whose sheet it is."""

    def show(self, number: int) -> None:
        """Show one problem, with your own numbers."""
        with self._showing():
            student = declared_sheet(self._source()) or PRACTICE
            variant = Variants(self._assignment).of(student)
            if self._problem_name(number) in variant.numbers:
                whose = Message("problems.numbers_of", student=student)
                if student == PRACTICE:
                    whose = Message("problems.practice_numbers", file=self._assignment.filename)
                print_notes(self._console, [whose])
            _show_markdown(sheet_markdown(self._assignment, variant, only=[number]))

    def check_problem(self, number: int) -> None:
        """Show your saved formulas for one problem as mathematics, and check all its answers."""
        with self._showing():
            name = self._problem_name(number)
            parts = numbered_parts(self._assignment)
            names = [one.part.name for one in parts if one.problem.name == name]
            if formulas := list(self._formulas(name)):
                _show_markdown("\n\n".join(formulas))
            result = self._everything()
            own = [exercise for exercise in result.exercises if exercise.name in names]
            print_exercises(self._console, replace(result, exercises=own))
            self._explain_unfinished([one.name for one in own if one.status != "passed"])

    def _source(self) -> str:
        file = self._module()
        return as_python(read_submission("", file, file.name).source)

    def _problem_name(self, number: int) -> str:
        problems = load_problems(self._assignment)
        if number not in range(1, len(problems) + 1):
            name, count = self._assignment.name, len(problems)
            raise LinlabError(
                Message("problems.no_such_problem", assignment=name, count=count, number=number)
            )
        return problems[number - 1].name

    def _formulas(self, name: str) -> Iterator[str]:
        reader = FormulaReader(self._source(), frozenset(self._assignment.exercise_names))
        for problem, part, _, letter in numbered_parts(self._assignment):
            if problem.name == name and isinstance(problem, Derivation) and isinstance(part, Step):
                with suppress(NotAFormulaError):  # The check says what is wrong with it.
                    tex = step_tex(reader, problem, part)
                    yield rf"**({letter})** $\displaystyle {tex}$"


def _show_markdown(text: str) -> None:
    show: Any = display.display_markdown  # IPython has no type annotations here.
    show(text, raw=True)
