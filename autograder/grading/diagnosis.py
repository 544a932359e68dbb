"""Names a student's mistake by matching their outputs on probe inputs against the catalogue's."""

import copy
from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from autograder.course.catalogue import Mistake, load_catalogue
from autograder.course.manifest import Assignment
from autograder.course.modules import import_reference
from autograder.errors import CourseError
from autograder.grading.attempt import Failure
from autograder.sandbox.program import Program
from autograder.sandbox.protocol import FaultError
from autograder.sandbox.wire import pack
from autograder.testing.compare import as_numbers, is_close


class _Outcome(NamedTuple):
    value: Any = None
    error: str | None = None
    changes_argument: bool = False


class _Signature(NamedTuple):
    mistake: Mistake
    outcomes: list[_Outcome]


# NumPy gives NaN or ∞ where plain Python raises. The mistake is the same.
_NOT_FINITE = _Outcome(error="not finite")
_ARITHMETIC_ERRORS = ("ZeroDivisionError", "OverflowError", "FloatingPointError")
_LOG_OF_ZERO = ("math domain error", "expected a positive input")


class Diagnoser:
    def __init__(self, assignment: Assignment) -> None:
        catalogue, reference = load_catalogue(assignment), import_reference(assignment)
        self._probes = catalogue.probes
        self._by_test = {entry.exhausts: entry for entry in catalogue.mistakes if entry.exhausts}
        self._by_name = {entry.name: entry for entry in catalogue.mistakes}
        self._right: dict[str, list[_Outcome]] = {}
        self._signatures: dict[str, list[_Signature]] = defaultdict(list)
        for entry in catalogue.mistakes:
            if not entry.is_probed:
                continue
            name, probes = entry.exercise, self._probes[entry.exercise]
            if name not in self._right:
                self._right[name] = [_try(getattr(reference, name), probe) for probe in probes]
            for extra in [(value,) for value in entry.varying] or [()]:
                outcomes = [_try(entry.function, probe + extra) for probe in probes]
                if all(map(_same_outcome, outcomes, self._right[name])):
                    raise CourseError(
                        f"{assignment.name}: no probe tells {entry.name} from the reference"
                    )
                self._signatures[name].append(_Signature(entry, outcomes))

    def diagnose(self, exercise: str, program: Program, failure: Failure) -> Mistake | None:
        """The one entry that fits."""
        if failure.exhausted:
            return self._by_test.get(failure.exhausted)
        if failure.mistake:
            return self._by_name.get(failure.mistake)
        candidates = self._signatures[exercise]
        for index, probe in enumerate(self._probes.get(exercise, [])):
            if not candidates:
                break
            seen = _ask(program, exercise, probe)
            candidates = [each for each in candidates if _same_outcome(seen, each.outcomes[index])]
            # Later probes would only hide this mistake behind a second one.
            if _only_mistake(candidates) and _is_telling(seen, self._right[exercise][index]):
                break
        return _only_mistake(candidates)


def _only_mistake(candidates: list[_Signature]) -> Mistake | None:
    is_one = len({each.mistake.name for each in candidates}) == 1
    return candidates[0].mistake if is_one else None


def _is_telling(seen: _Outcome, right: _Outcome) -> bool:
    """Whether it is wrong in so many digits that matching an entry can be no coincidence."""
    numbers = as_numbers(seen.value)
    has_digits = numbers is not None and not is_close(numbers.round(3), numbers).all()
    return has_digits and not _same_value(seen.value, right.value)


def _ask(program: Program, exercise: str, probe: tuple[Any, ...]) -> _Outcome:
    try:
        with np.errstate(all="ignore"):  # A probe's callbacks run here, on the student's values.
            reply = program.call(exercise, copy.deepcopy(probe), {})
    except FaultError as error:
        raised = error.fault.raised
        return _raised(raised.type_name, raised.text) if raised else _Outcome(error="no answer")
    return _returned(reply.value, bool(reply.changed_arguments))


def _try(function: Callable[..., Any], probe: tuple[Any, ...]) -> _Outcome:
    arguments = copy.deepcopy(probe)
    try:
        with np.errstate(all="ignore"):
            value = function(*arguments)
    except Exception as error:
        return _raised(type(error).__name__, str(error))
    return _returned(value, pack(arguments) != pack(probe))


def _raised(type_name: str, text: str) -> _Outcome:
    is_arithmetic = type_name in _ARITHMETIC_ERRORS or text.startswith(_LOG_OF_ZERO)
    return _NOT_FINITE if is_arithmetic else _Outcome(error=type_name)


def _returned(value: Any, changes_argument: bool) -> _Outcome:
    return _Outcome(value, None, changes_argument) if _is_finite(value) else _NOT_FINITE


def _is_finite(value: Any) -> bool:
    if (numbers := as_numbers(value)) is not None:
        return bool(np.isfinite(numbers).all())
    return not isinstance(value, list | tuple) or all(map(_is_finite, value))


def _same_outcome(first: _Outcome, second: _Outcome) -> bool:
    return first[1:] == second[1:] and _same_value(first.value, second.value)


def _same_value(first: Any, second: Any) -> bool:
    a, b = as_numbers(first), as_numbers(second)
    if a is not None and b is not None:
        return a.shape == b.shape and bool(is_close(a, b).all())
    if isinstance(first, list | tuple) and isinstance(second, list | tuple):
        return len(first) == len(second) and all(map(_same_value, first, second))
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(
            _same_value(value, second[key]) for key, value in first.items()
        )
    return pack(first) == pack(second)
