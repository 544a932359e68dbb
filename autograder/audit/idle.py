"""Modules that do none of the work: constants, returned arguments, and a table of public cases."""

import copy
import inspect
import pickle
from typing import Any

import numpy as np

from autograder.course.layout import Assignment
from autograder.course.modules import import_reference
from autograder.course.stubs import make_solution
from autograder.grading.proxy import Student
from autograder.grading.suite import Suite

LOOK_UP = "a look-up table of the public cases"
_CONSTANTS = ("None", "0", "1", "0.5", "0.75", "np.nan", "[]")


def idle_modules(public: Suite) -> dict[str, str]:
    """Return modules by description. Each answers every exercise in the same idle way."""
    assignment = public.assignment
    reference = import_reference(assignment)
    most_arguments = max(
        len(inspect.signature(getattr(reference, name)).parameters)
        for name in assignment.exercise_names
    )
    modules = {f"the constant {value}": _module(assignment, value) for value in _CONSTANTS}
    for index in range(most_arguments):
        modules[f"its argument {index + 1}"] = _module(assignment, f"arguments[{index}]")
    # The reference supplies the shape, as a student could by hand.
    shapes = f"RIGHT = {{}}\nexec({make_solution(assignment)!r}, RIGHT)\n"
    for value in (0, 1):
        modules[f"{value}s of the right shape"] = _module(
            assignment,
            f"filled(RIGHT[name](*arguments), {value})",
            shapes + inspect.getsource(filled),
        )
    table = f"import pickle\nTABLE = pickle.loads({pickle.dumps(_public_cases(public))!r})\n"
    modules[LOOK_UP] = _module(
        assignment,
        "TABLE[name].get(_key(arguments), next(iter(TABLE[name].values())))",
        table + inspect.getsource(_key),
    )
    return modules


def broken_modules(assignment: Assignment) -> list[tuple[str, str]]:
    """Return modules that fail in ways that many mistakes could, each with its description."""
    ways = {"NaN": "np.nan", "ValueError": "int('')", "TypeError": "-None", "IndexError": "[][0]"}
    return [(f"always {name}", _module(assignment, way)) for name, way in ways.items()]


def _module(assignment: Assignment, expression: str, preamble: str = "") -> str:
    functions = [
        f"def {name}(*arguments):\n    name = {name!r}\n    return {expression}\n"
        for name in assignment.exercise_names
    ]
    return "\n".join(["from typing import Any\nimport numpy as np", preamble, *functions])


def _public_cases(public: Suite) -> dict[str, dict[str, Any]]:
    reference = import_reference(public.assignment)
    table: dict[str, dict[str, Any]] = {name: {} for name in public.tests}

    def call(name: str, /, *arguments: Any, **named: Any) -> Any:
        key = _key(arguments)
        table[name][key] = getattr(reference, name)(*arguments, **named)
        return copy.deepcopy(table[name][key])

    student = Student(call)
    for tests in public.tests.values():
        for test in tests:
            for case in public.cases[test.name]:
                test.body(student=student, **case)
    return table


def _key(value: Any) -> str:
    import hashlib  # The import is here because this source is pasted into a module.

    if isinstance(value, list | tuple):
        return hashlib.sha256(" ".join(map(_key, value)).encode()).hexdigest()
    if isinstance(value, np.random.Generator):
        return str(value.bit_generator.state)
    if isinstance(value, np.ndarray):
        return str(value.tolist())
    return "function" if callable(value) else repr(value)


def filled(value: Any, number: int) -> Any:
    """Return a value of the same form, with this number as every entry."""
    if isinstance(value, list | tuple):
        return [filled(item, number) for item in value]
    if isinstance(value, dict):
        return dict.fromkeys(value, number)
    return str(number) if isinstance(value, str) else np.full_like(value, number)
