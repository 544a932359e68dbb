"""The lab of an nbgrader notebook, whose answers are its own cells rather than a module."""

import os
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from rich.console import Console

from autograder.course.layout import Course
from autograder.course.nbgrader_layout import MATERIAL_FOLDER
from autograder.data.shipped import read_data_of
from autograder.diagnosis.explain import MISSING_FUNCTION
from autograder.errors import LinlabError
from autograder.messages import Message, has_id, in_language
from autograder.messages.choice import choose_language
from autograder.nbgrader.lines import count_lines_by_cell
from autograder.nbgrader.session import session_of
from autograder.reports.progress import print_check, print_exercises
from autograder.result import Result
from autograder.student.checker import ShowVerdicts
from autograder.student.notebook import Lab
from autograder.student.tracebacks import brief_errors
from autograder.student.variables import HandoutVariables
from autograder.submissions.submission import parse_submission, read_submission

# `nbgrader validate` cuts longer lines short.
_VALIDATE_WIDTH = 82


class NotebookLab(Lab):
    """An nbgrader notebook's helper. Making it also defines `%%lab` and `%%experiment`."""

    def __init__(self, name: str, lang: str | None = None) -> None:
        shell: Any = get_ipython()
        with in_language(choose_language(None, None)), brief_errors():
            course = _material(name, Path.cwd(), Path(shell.starting_dir))
        # The engine that is installed may be another than the course's own, and know no language.
        released = (path.stem for path in (Course(course).manifests_folder / name).glob("*.mo"))
        super().__init__(name, course, lang or next(released, None))
        read_data_of(course)
        self._file = course.with_name(self._assignment.notebook_path.name)
        # This is "validate" or "autograde" while nbgrader is the one that runs the notebook.
        self._step = os.environ.get("NBGRADER_EXECUTION")

    def _set_up_kernel(self) -> HandoutVariables:
        self._session = session_of(self._shell)
        self._session.variables["my"] = _Answers(self._shell.user_ns)
        return self._session.variables

    def _check(self, exercise: str | None) -> None:
        """Run one exercise's public tests on the cells as last run, or all on the saved file."""
        if self._step == "autograde":
            self._say(Message("check.hidden_give_the_score"))
        elif exercise:
            result = self._check_cells(exercise, self._report)
            self._show_rest(result, with_advice=False)
        elif not self._file.is_file():
            self._say(Message("check.not_saved", file=self._file.name))
        else:
            names = self._assignment.exercise_names
            saved = read_submission("", self._file, self._file.name, None, names)
            saved = replace(saved, file=Message("check.as_last_saved", file=self._file.name))
            show = partial(print_check, self._console)
            result = self._checker.check_submission(saved, self._file, show_verdicts=show)
            self._show_rest(result, with_advice=True)

    def _report(self, result: Result) -> None:
        console = self._console
        if self._step == "validate" and result.exercises[0].status != "passed":
            # Anything on stderr fails the cell, and is shown without a traceback.
            console = Console(
                file=sys.stderr,
                force_jupyter=False,
                width=_VALIDATE_WIDTH,
                color_system=None,
                markup=False,
                emoji=False,
            )
        print_exercises(console, result)

    def _check_cells(
        self, exercise: str | None = None, show_verdicts: ShowVerdicts | None = None
    ) -> Result:
        """Check the cells as last run. The first failure is located if the verdicts are shown."""

        def show(result: Result) -> None:
            if any(has_id(graded.message, *MISSING_FUNCTION) for graded in result.exercises):
                result.notes.append(Message("notes.run_the_cell"))
            if show_verdicts:
                show_verdicts(count_lines_by_cell(result, submission.source))

        submission = parse_submission("", self._session.notebook(), self._file.name)
        result = self._checker.check_submission(
            submission, self._file, exercise, locate=bool(show_verdicts), show_verdicts=show
        )
        return count_lines_by_cell(result, submission.source)

    def _everything(self) -> Result:
        state = self._state(
            parse_submission("", self._session.notebook(), self._file.name), self._file
        )
        if self._last is None or self._last[0] != state:
            self._last = state, self._check_cells()
        return self._last[1]

    def _experiment(self, line: str, cell: str) -> None:
        __tracebackhide__ = True
        # Experiments earn nothing, take time, and would call the answers with no limits.
        if self._step:
            with self._showing():
                self._say(Message("check.experiments_skipped", step=self._step))
        else:
            super()._experiment(line, cell)

    def _prepare_experiment(self, result: Result) -> bool:
        return True  # The answers are already in the kernel.

    def _explain_unfinished(self, names: list[str]) -> None:
        pass  # There is no module to save, and cells are where the answers belong.


class _Answers:
    """The notebook's `my`, which gives whatever the student's cells have last defined."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace

    def __getattr__(self, name: str) -> Any:
        if name not in self._namespace:
            raise AttributeError(Message("error.not_defined_in_cells", name=name))
        return self._namespace[name]


def _material(name: str, *folders: Path) -> Path:
    for folder in folders:
        if name in Course(folder / MATERIAL_FOLDER).assignment_names:
            return folder / MATERIAL_FOLDER
    raise LinlabError(Message("error.no_material", folder=MATERIAL_FOLDER, assignment=name))
