"""Holds a submission's module inside a worker. The grader fills it one statement at a time."""

import builtins
import gc
import os
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from types import CodeType, ModuleType
from typing import Any

from autograder.sandbox.protocol import Setup
from autograder.sandbox.worker import own_files
from autograder.sandbox.worker.functions import is_answer, is_own, reached_exercises
from autograder.sandbox.worker.inert import Inert
from autograder.sandbox.worker.side_effects import is_self_contained, reset_settings
from autograder.sandbox.worker.stand_ins.redirect import redirect
from autograder.sandbox.worker.statements import KEEP_VALUE

_ABSENT = object()


def _keep_value(value: object) -> None:
    if value is not None:
        vars(builtins)["_"] = value


class LoadedModule:
    """A submission's module, and the compiled statements that fill it.

    `call_back` asks the grader for a stand-in's answer, given its name and arguments.
    """

    def __init__(
        self,
        setup: Setup,
        code: list[CodeType | None],
        files: Mapping[str, bytes],
        call_back: Callable[..., Any],
    ) -> None:
        self._setup, self._code, self._call_back = setup, code, call_back
        self._undo = ExitStack()
        self._finder = own_files.install(files)
        self._undo.callback(sys.meta_path.remove, self._finder)
        self.filename = setup.filename
        self.other_sources = self._finder.sources
        self.filenames = {self.filename, *self.other_sources}
        module = ModuleType("__main__" if setup.is_notebook else setup.module)
        self.namespace = vars(module)
        self.namespace["__file__"] = f"{setup.module}.py"
        if f"{setup.module}.py" not in files and setup.module not in sys.modules:
            sys.modules[setup.module] = module
            self._undo.callback(sys.modules.pop, setup.module)
        if setup.is_notebook:
            sys.modules["__main__"] = module
            shell = own_files.Shell(self.namespace, self._finder)
            vars(builtins).update(get_ipython=lambda: shell, display=Inert())
            setattr(builtins, KEEP_VALUE, _keep_value)
            self._undo.callback(vars(builtins).pop, "_", None)
        self._stand_ins: dict[str, Any] = {}
        self._install_stand_ins()

    def run(self, index: int, is_import: bool) -> tuple[list[str], list[str]]:
        """Run a statement. Return the names that it bound, and the answers that it would spoil."""
        code, namespace = self._code[index], self.namespace
        assert code is not None
        before = namespace.copy()
        try:
            exec(code, namespace)
        finally:
            spoiled = [name for name in self._setup.wanted if self._spoils(before, name, is_import)]
            namespace.update({name: before[name] for name in spoiled})
            self._install_stand_ins()
        bound = [
            name for name, value in namespace.items() if before.get(name, _ABSENT) is not value
        ]
        return [*bound, *before.keys() - namespace.keys()], spoiled

    def unload(self) -> bool:
        """Undo all that the module's code has done, or return False if that may not be possible."""
        # The student's other modules are not checked.
        if self.other_sources or not all(map(is_self_contained, filter(None, self._code))):
            return False
        self.namespace.clear()
        gc.collect()
        self._undo.close()
        reset_settings()
        return not os.listdir()

    def reached_exercises(self, name: str) -> list[str]:
        """Return the exercises that this one may call."""
        namespaces = [self.namespace, *map(vars, self._finder.modules)]
        return reached_exercises(name, self._setup.wanted, namespaces)

    def _spoils(self, before: dict[str, Any], name: str, is_import: bool) -> bool:
        """Say whether the statement that just ran overwrote an answer with something else.

        Only a real definition may replace an answer. No result, stub or library's function may.
        """
        old, new = before.get(name), self.namespace.get(name)
        if new is old or not is_answer(old):
            return False
        return not is_answer(new) or (is_import and not is_own(new, self.filenames))

    def _install_stand_ins(self) -> None:
        for name, parameters in self._setup.stand_ins.items():
            if (own := self.namespace.get(name)) is not self._stand_ins.get(name, _ABSENT):
                # A library's function serves other callers too, and must stay as it is.
                own = own if is_own(own, self.filenames) else None
                stand_in = redirect(
                    own, partial(self._call_back, name), parameters, mimics=self._setup.mimics
                )
                self.namespace[name] = self._stand_ins[name] = stand_in
