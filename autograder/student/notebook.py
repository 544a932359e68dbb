"""What a lab notebook calls: checks, hints, figures, and experiments that wait for exercises."""

import difflib
import os
import re
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from IPython.core.getipython import get_ipython
from rich.console import Console

from autograder.course.layout import Course
from autograder.course.modules import import_from_reference
from autograder.errors import LinlabError
from autograder.grading.grader import program_of
from autograder.messages import Message, has_id, in_language
from autograder.messages.choice import choose_language
from autograder.messages.text import printable
from autograder.reports.progress import (
    print_advice,
    print_check,
    print_clues,
    print_exercises,
    print_notes,
)
from autograder.result import Result
from autograder.sandbox.launch import Launcher
from autograder.sandbox.selftest import Confinement, open_launcher
from autograder.sandbox.worker.own_files import top_level_names
from autograder.student.checker import Checker
from autograder.student.hints import print_next_hint
from autograder.student.kernel import kernel_of
from autograder.student.live_module import LiveImporter
from autograder.student.loading import Loaded, load_in_kernel
from autograder.student.target import find_module, other_copies
from autograder.student.tracebacks import brief_errors
from autograder.student.variables import HandoutVariables
from autograder.submissions.own_files import with_files_beside
from autograder.submissions.submission import Submission, read_submission

# A student may give an exercise's name, its number, or the function itself.
Exercise = str | int | Callable[..., Any]
# These notes bear on handing in, so an experiment does not repeat them.
_ON_HANDING_IN = ("notes.own_files", "notes.other_package", "notes.newer_than_grading")
_SET_ASIDE = ("notes.changes_name", "notes.changes_behaviour")


class Lab:
    """A notebook's helper for one assignment.

    Making it defines `%%lab` and `%%experiment`. From then on, importing the student's module gives
    the code that `check` sees, as last saved. `lang` is a language other than the bundle's own.
    """

    def __init__(self, name: str, course: Path | None = None, lang: str | None = None) -> None:
        with in_language(choose_language(None, None)), brief_errors():
            found = Course(course) if course else Course.around(Path.cwd()) or Course.find()
            self._assignment = found.assignment(name)
            self._language = choose_language(lang, found.folder, [name])
        self._console = Console(
            force_jupyter=False,
            force_terminal=True,
            color_system=None if os.environ.get("NO_COLOR") else "standard",
            legacy_windows=False,
            width=100,
            markup=False,
            emoji=False,
            highlight=False,
        )
        self._last: tuple[Submission, Result] | None = None
        self._copies: list[str] = []
        self._loaded: tuple[Submission, Loaded] | None = None
        self._loaded_in_cell = -1
        self._shell: Any = get_ipython()
        if self._shell:
            self._variables = self._set_up_kernel()
            self._variables["np"] = np
            if self._assignment.figures_path.exists():
                self._variables["plot"] = self.figures
            self._shell.register_magic_function(self._lab, "cell", "lab")
            self._shell.register_magic_function(self._experiment, "cell", "experiment")

    def _set_up_kernel(self) -> HandoutVariables:
        """Return the variables of the handout's cells, with `my` among them."""
        kernel = kernel_of(self._shell)
        kernel.assignment, kernel.language = self._assignment, self._language
        importer = LiveImporter(self._assignment.manifest.module, self._current_code)
        importer.install()
        kernel.variables["my"] = importer.module
        return kernel.variables

    @contextmanager
    def _showing(self, module: str | None = None) -> Iterator[None]:
        """Show text in the lab's language, and errors as `brief_errors` does."""
        __tracebackhide__ = True
        with in_language(self._language), brief_errors(module):
            yield

    @cached_property
    def _sandbox(self) -> tuple[Launcher, Confinement]:
        launcher, confinement = open_launcher()
        weakref.finalize(self, launcher.close)
        return launcher, confinement

    @cached_property
    def _checker(self) -> Checker:
        return Checker(self._assignment, *self._sandbox)

    @property
    def figures(self) -> ModuleType:
        """The assignment's `figures.py`."""
        return import_from_reference(self._assignment, "figures")

    def check(self, exercise: Exercise | None = None) -> None:
        """Run the public tests on your saved work: one exercise's, or all."""
        with self._showing():
            self._check(self._known(exercise) if exercise else None)

    def _check(self, exercise: str | None) -> None:
        show = partial(print_exercises if exercise else print_check, self._console)
        result = self._checker.check(self._module(), exercise, show_verdicts=show)
        self._show_rest(result, with_advice=not exercise)
        self._explain_unfinished(_unfinished(result))

    def _show_rest(self, result: Result, with_advice: bool) -> None:
        """Show what follows the verdicts."""
        print_clues(self._console, result)
        if with_advice:
            cover = self._assignment.manifest.hidden_tests_cover
            print_advice(self._console, result, cover, 'lab.hint("{}")')

    def _explain_unfinished(self, names: list[str]) -> None:
        """Say why the code that the student is looking at may not be the code that was checked."""
        if not names:
            return
        file = self._module()
        if typed := [
            name for name in names if self._shell and kernel_of(self._shell).defines(name)
        ]:
            print_notes(self._console, [Message("notebook.in_a_cell", names=typed, file=file.name)])
        else:
            saved = time.strftime("%Y-%m-%d %H:%M", time.localtime(file.stat().st_mtime))
            self._say(Message("notebook.as_saved", file=file.name, time=saved))

    def hint(self, exercise: Exercise | None = None) -> None:
        """Show one more hint for an exercise, or for the first that does not pass."""
        with self._showing():
            names = [self._known(exercise)] if exercise else _unfinished(self._everything())
            if names:
                print_next_hint(self._console, self._assignment, names[0])
            else:
                self._say(Message("check.nothing_to_hint"))

    def _lab(self, line: str, cell: str) -> None:
        """Run the cell among the handout's variables, which your own cells do not overwrite."""
        __tracebackhide__ = True
        with self._showing(self._assignment.manifest.module):
            self._variables.run(cell)

    def _experiment(self, line: str, cell: str) -> None:
        """Run the cell once every exercise that it uses, as `my.name`, passes the public tests."""
        __tracebackhide__ = True
        used = set(re.findall(r"\bmy\.(\w+)", cell))
        with self._showing(self._assignment.manifest.module):
            result = self._everything()
            is_ready = self._prepare_experiment(result)
            if waiting := [name for name in _unfinished(result) if name in used]:
                self._say(Message("check.experiment_waits", names=waiting))
                self._explain_unfinished(waiting)
            elif is_ready:
                self._variables.run(cell)
            else:
                self._say(Message("notebook.set_aside"))

    def _prepare_experiment(self, result: Result) -> bool:
        """Show the notes on the module, and say whether `my` will behave as it did in the check."""
        notes = [note for note in result.notes if not has_id(note, *_ON_HANDING_IN)]
        if notes:
            self._say(Message("notebook.about_file", file=self._module().name))
            print_notes(self._console, notes)
        assert self._last
        self._load(self._last[0])  # The file may have been saved again during the check.
        return not any(has_id(note, *_SET_ASIDE) for note in notes)

    def _current_code(self) -> Loaded:
        """Return the student's code. It is read once for each cell, so it never changes in one."""
        if self._loaded and self._loaded_in_cell == kernel_of(self._shell).cells_run:
            return self._loaded[1]
        with self._showing():
            file = self._module()
            return self._load(self._state(read_submission("", file, file.name), file))

    def _load(self, work: Submission) -> Loaded:
        kernel = kernel_of(self._shell)
        self._loaded_in_cell = kernel.cells_run
        if self._loaded is None or self._loaded[0] != work:
            # This is set first, since a helper file may import the module while that is loading.
            self._loaded = work, Loaded()
            try:
                program = program_of(work, self._assignment, self._sandbox[0])
                kernel.keep_from_autoreload(top_level_names(list(work.files)))
                load_in_kernel(program, str(self._module()), self._loaded[1])
            except BaseException:
                self._loaded = None
                raise
        return self._loaded[1]

    def _module(self) -> Path:
        if (file := find_module(self._assignment)) is None:
            raise LinlabError(Message("notebook.no_module", file=self._assignment.filename))
        return file

    def _everything(self) -> Result:
        file = self._module()
        submission = read_submission("", file, file.name)
        state = self._state(submission, file)
        copies = other_copies(self._assignment, file, submission.source)
        if self._last is None or (self._last[0], self._copies) != (state, copies):
            self._last = state, self._checker.check_submission(submission, file, locate=False)
            self._copies = copies
        return self._last[1]

    def _state(self, submission: Submission, file: Path) -> Submission:
        """Return all that a check depends on, so that an edit of a helper file is noticed too."""
        return with_files_beside(submission, file, self._assignment)

    def _known(self, exercise: Exercise) -> str:
        """Return the name of the exercise that the student means."""
        names = self._assignment.exercise_names
        if isinstance(exercise, int) and 1 <= exercise <= len(names):
            return names[exercise - 1]
        name = str(getattr(exercise, "__name__", exercise)).removeprefix("my.")
        if name in names:
            return name
        if close := difflib.get_close_matches(name, names, n=1):
            raise LinlabError(
                Message("notebook.misspelt_exercise", name=repr(name), close=close[0])
            )
        raise LinlabError(Message("notebook.no_exercise", name=repr(name), names=list(names)))

    def _say(self, message: str) -> None:
        self._console.print(printable(message))


def _unfinished(result: Result) -> list[str]:
    return [exercise.name for exercise in result.exercises if exercise.status != "passed"]
