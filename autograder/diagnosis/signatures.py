"""What the catalogue's entries give on the probes. A bundle carries this instead of their code."""

import copy
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

import msgspec
import numpy as np

from autograder.course.catalogue import load_catalogue
from autograder.course.layout import Assignment
from autograder.course.modules import import_reference
from autograder.course.probes import load_probes
from autograder.errors import CourseError
from autograder.messages import Message
from autograder.sandbox.wire import Packed, pack, unpack
from autograder.testing.compare import as_numbers, is_close

SIGNATURES_NAME = "signatures.msgpack"


class Outcome(NamedTuple):
    """What a function did on one probe."""

    value: Any = None
    error: str | None = None
    changes_argument: bool = False


class Signature(NamedTuple):
    """How one entry of the catalogue behaves. Its fields are stored by position, so add none."""

    name: str
    exercise: str
    hint: str
    exhausts: str | None
    # There is one outcome for each probe, or none for a mistake that outputs cannot show.
    outcomes: list[Outcome]


class Signatures(NamedTuple):
    """How the reference and every entry of the catalogue behave on the probes."""

    # These are the reference's outcomes, by exercise.
    right: dict[str, list[Outcome]]
    wrong: list[Signature]
    # These are the shared hints of the entries that have one, by name.
    shared_hints: Mapping[str, str] = {}

    def to_bytes(self) -> bytes:
        """Return the file that a bundle carries."""
        return msgspec.msgpack.encode(
            _Stored(1, pack((self.right, self.wrong)), dict(self.shared_hints))
        )


class _Stored(msgspec.Struct):
    format: Literal[1]
    signatures: Packed
    shared_hints: dict[str, str] = {}


# NumPy gives NaN or ∞ where plain Python raises. The mistake is the same.
_NOT_FINITE = Outcome(error="not finite")
_ARITHMETIC_ERRORS = ("ZeroDivisionError", "OverflowError", "FloatingPointError")
_LOG_OF_ZERO = ("math domain error", "expected a positive input")


def load_signatures(assignment: Assignment) -> Signatures:
    """Compute the signatures from the catalogue, or in a bundle read them."""
    if not assignment.is_bundled:
        return _compute(assignment)
    path = assignment.folder / SIGNATURES_NAME
    try:
        stored = msgspec.msgpack.decode(path.read_bytes(), type=_Stored)
        right, wrong = unpack(stored.signatures)
    except msgspec.DecodeError as error:
        raise CourseError(Message("error.damaged_signatures", file=path)) from error
    return Signatures(
        {name: list(map(Outcome._make, outcomes)) for name, outcomes in right.items()},
        [Signature._make([*entry, list(map(Outcome._make, seen))]) for *entry, seen in wrong],
        stored.shared_hints,
    )


def _compute(assignment: Assignment) -> Signatures:
    reference, probes = import_reference(assignment), load_probes(assignment)
    right: dict[str, list[Outcome]] = {}
    catalogue, wrong = load_catalogue(assignment), []
    for entry in catalogue:
        name = entry.exercise
        signature = Signature(entry.name, name, entry.hint, entry.exhausts, [])
        if not entry.is_probed:
            wrong.append(signature)
            continue
        if not probes.get(name):
            raise CourseError(f"{assignment.probes_path}: PROBES has nothing for {name}")
        if name not in right:
            right[name] = [_try(getattr(reference, name), probe) for probe in probes[name]]
        for extra in [(value,) for value in entry.varying] or [()]:
            outcomes = [_try(entry.function, probe + extra) for probe in probes[name]]
            if all(map(same_outcome, outcomes, right[name])):
                raise CourseError(
                    f"{assignment.name}: no probe tells {entry.name} from the reference"
                )
            wrong.append(signature._replace(outcomes=outcomes))
    shared_hints = {entry.name: entry.shared_hint for entry in catalogue if entry.shared_hint}
    return Signatures(right, wrong, shared_hints)


def _try(function: Callable[..., Any], probe: tuple[Any, ...]) -> Outcome:
    arguments = copy.deepcopy(probe)
    try:
        with np.errstate(all="ignore"):
            value = function(*arguments)
    except Exception as error:
        return raised(type(error).__name__, str(error))
    return returned(value, pack(arguments) != pack(probe))


def raised(type_name: str, text: str) -> Outcome:
    """Return the outcome of a call that raised an exception."""
    is_arithmetic = type_name in _ARITHMETIC_ERRORS or text.startswith(_LOG_OF_ZERO)
    return _NOT_FINITE if is_arithmetic else Outcome(error=type_name)


def returned(value: Any, changes_argument: bool) -> Outcome:
    """Return the outcome of a call that gave a value."""
    return Outcome(value, None, changes_argument) if _is_finite(value) else _NOT_FINITE


def _is_finite(value: Any) -> bool:
    if (numbers := as_numbers(value)) is not None:
        return bool(np.isfinite(numbers).all())
    return not isinstance(value, list | tuple) or all(map(_is_finite, value))


def same_outcome(first: Outcome, second: Outcome) -> bool:
    """Say whether two calls did the same thing."""
    return first[1:] == second[1:] and same_value(first.value, second.value)


def same_value(first: Any, second: Any) -> bool:
    """Say whether two values are equal within the tolerance, whatever holds their numbers."""
    a, b = as_numbers(first), as_numbers(second)
    if a is not None and b is not None:
        return a.shape == b.shape and bool(is_close(a, b).all())
    if isinstance(first, list | tuple) and isinstance(second, list | tuple):
        return len(first) == len(second) and all(map(same_value, first, second))
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(
            same_value(value, second[key]) for key, value in first.items()
        )
    return pack(first) == pack(second)
