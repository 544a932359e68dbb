"""Names a student's mistake by matching their outputs on probe inputs against the catalogue's."""

import copy
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from autograder.course.catalogue import Mistake, load_catalogue
from autograder.course.manifest import Assignment
from autograder.course.modules import import_reference
from autograder.errors import CourseError
from autograder.sandbox.program import Program
from autograder.sandbox.protocol import FaultError
from autograder.sandbox.wire import pack
from autograder.testing.compare import as_numbers, is_close


class _Outcome(NamedTuple):
    value: Any = None
    error: str | None = None
    changes_argument: bool = False


class Diagnoser:
    def __init__(self, assignment: Assignment) -> None:
        catalogue, reference = load_catalogue(assignment), import_reference(assignment)
        self._probes = catalogue.probes
        self._by_test = {entry.exhausts: entry for entry in catalogue.mistakes if entry.exhausts}
        self._signatures: dict[str, list[tuple[Mistake, list[_Outcome]]]] = {}
        for entry in catalogue.mistakes:
            if entry.exhausts:
                continue
            signature = self._signature(entry.exercise, entry.function)
            right = self._signature(entry.exercise, getattr(reference, entry.exercise))
            if all(map(_same_outcome, signature, right)):
                raise CourseError(
                    f"{assignment.name}: no probe tells {entry.name} from the reference"
                )
            self._signatures.setdefault(entry.exercise, []).append((entry, signature))

    def diagnose(self, exercise: str, program: Program, exhausted: str | None) -> Mistake | None:
        """The one entry that fits. `exhausted` is the test on which time or memory ran out."""
        if exhausted:
            return self._by_test.get(exhausted)
        candidates = self._signatures.get(exercise, [])
        for index, probe in enumerate(self._probes.get(exercise, [])):
            if not candidates:
                break
            try:
                reply = program.call(exercise, copy.deepcopy(probe), {})
                seen = _Outcome(reply.value, None, bool(reply.changed_arguments))
            except FaultError as error:
                seen = _Outcome(error=error.fault.raised.type_name if error.fault.raised else "")
            candidates = [each for each in candidates if _same_outcome(seen, each[1][index])]
        return candidates[0][0] if len(candidates) == 1 else None

    def _signature(self, exercise: str, function: Callable[..., Any]) -> list[_Outcome]:
        return [_try(function, probe) for probe in self._probes[exercise]]


def _try(function: Callable[..., Any], probe: tuple[Any, ...]) -> _Outcome:
    arguments = copy.deepcopy(probe)
    try:
        with np.errstate(all="ignore"):
            value = function(*arguments)
    except Exception as error:
        return _Outcome(error=type(error).__name__)
    return _Outcome(value, None, pack(arguments) != pack(probe))


def _same_outcome(first: _Outcome, second: _Outcome) -> bool:
    return first[1:] == second[1:] and _same_value(first.value, second.value)


def _same_value(first: Any, second: Any) -> bool:
    a, b = as_numbers(first), as_numbers(second)
    if a is not None and b is not None:
        return a.shape == b.shape and bool(
            (is_close(a, b) | (~np.isfinite(a) & ~np.isfinite(b))).all()
        )
    if isinstance(first, list | tuple) and isinstance(second, list | tuple):
        return len(first) == len(second) and all(map(_same_value, first, second))
    return pack(first) == pack(second)
