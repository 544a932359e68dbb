"""Follows the cells that a lab notebook's kernel runs."""

import inspect
import re
import sys
from functools import cache
from pathlib import Path
from typing import Any

from autograder.course.layout import Assignment
from autograder.messages import Message, in_language
from autograder.messages.language import Language
from autograder.student.variables import HandoutVariables


class Kernel:
    """What outlasts a `Lab`, which is made again whenever the notebook's first cell is run."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self.variables = HandoutVariables(shell)
        self.cells_run = 0
        self.assignment: Assignment | None = None
        self.language: Language | None = None
        # While a plain cell of the handout runs, these are the variables from before it.
        self._before: dict[str, Any] | None = None
        shell.events.register("pre_run_cell", self._before_cell)
        shell.events.register("post_run_cell", self._after_cell)

    def defines(self, name: str) -> bool:
        """Say whether a function of this name was typed in one of the student's cells."""
        function = self._shell.user_ns.get(name)
        if not inspect.isfunction(function) or function.__globals__ is not self._shell.user_ns:
            return False
        return not Path(function.__code__.co_filename).is_file()

    def keep_from_autoreload(self, modules: set[str]) -> None:
        """Stop autoreload, which the notebooks of 0.1.0 turn on, from running these modules."""
        if "autoreload" in self._shell.magics_manager.magics["line"]:
            for name in modules:
                self._shell.run_line_magic("aimport", f"-{name}")

    def _before_cell(self, info: Any) -> None:
        self.cells_run += 1
        # In a notebook of 0.1.0, the handout's cells lack `%%lab`, and are known by their ids.
        name = re.escape(self.assignment.name if self.assignment else "")
        is_the_handouts = re.fullmatch(rf"{name}-\d+", info.cell_id or "")
        is_plain = not re.search(r"\A\s*%%|\blab\.check\(", info.raw_cell)
        self._before = dict(self._shell.user_ns) if is_the_handouts and is_plain else None

    def _after_cell(self, result: Any) -> None:
        if self._before is not None:
            self.variables.adopt(
                {
                    name: value
                    for name, value in self._shell.user_ns.items()
                    if not name.startswith("_") and self._before.get(name, self) is not value
                }
            )
        self._before = None
        error, exercises = getattr(result, "error_in_exec", None), self._exercises()
        if isinstance(error, NameError) and error.name in exercises:
            with in_language(self.language):
                sys.stdout.write(f"{Message('notebook.use_my', name=error.name)}\n")

    def _exercises(self) -> list[str]:
        return list(self.assignment.exercise_names) if self.assignment else []


@cache
def kernel_of(shell: Any) -> Kernel:
    """Return the one `Kernel` of an IPython shell."""
    return Kernel(shell)
