"""What a set's `solutions.py` is made of, and how a calculation is solved with it."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.course.problems.questions import Calculation

Solver = Callable[..., Any]


@dataclass(frozen=True)
class Formula:
    """The answer to one step of a derivation, and the working that leads to it."""

    step: str
    code: str
    working: str
    _: KW_ONLY
    # This maps the name of each known mistake to its formula and its hint.
    wrong: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    # The audit requires that these other forms pass.
    also: Sequence[str] = ()
    # These have the right value, but only restate the question. The audit requires that they fail.
    refused: Sequence[str] = ()


@dataclass(frozen=True)
class Value:
    """A part's answer, or a value on the way to one.

    The function has the value's name. Its parameters name drawn numbers and other values.
    """

    function: Solver
    working: str = ""
    # A draw is set only if no entry of the answer has a larger denominator than this.
    denominator: int | None = None


@dataclass(frozen=True)
class WrongValue:
    """A known mistake in one part of a calculation. Its function is written like a `Value`'s."""

    part: str
    hint: str
    function: Solver


def answer(working: str, *, denominator: int | None = None) -> Callable[[Solver], Value]:
    """Mark the function that solves the part of its name. `working` may show any `<<value>>`.

    `denominator` limits the answer's denominators, which keeps the next part fit for a pencil.
    """
    return lambda function: Value(function, working, denominator)


def value(function: Solver) -> Value:
    """Mark a function that gives a value on the way to an answer."""
    return Value(function)


def wrong(part: str, hint: str) -> Callable[[Solver], WrongValue]:
    """Mark a function as a known mistake in a part."""
    return lambda function: WrongValue(part, hint, function)


@dataclass(frozen=True)
class Solutions:
    """All that a `solutions.py` defines."""

    formulas: dict[str, Formula]
    values: dict[str, Value]
    # The known mistakes are by part, and then by name.
    wrong: dict[str, dict[str, WrongValue]]

    def working_of(self, part: str) -> str:
        """Return the text that leads to the answer of a step or a part."""
        return (self.formulas.get(part) or self.values[part]).working

    def sources_of(self, name: str) -> set[str]:
        """Return the name of everything that a value is computed from, at any depth."""
        direct = _parameters(self.values[name].function) if name in self.values else ()
        return set(direct).union(*map(self.sources_of, direct))


class Working(dict[str, Any]):
    """The values of one calculation by name, each computed when it is first read.

    Where `given` holds a student's answer to an earlier part, the later ones follow from it.
    """

    def __init__(self, solutions: Solutions, given: Mapping[str, Any]) -> None:
        super().__init__(
            {name: np.array(one) if isinstance(one, list) else one for name, one in given.items()}
        )
        self._solutions = solutions

    def __missing__(self, name: str) -> Any:
        self[name] = self._call(self._solutions.values[name].function)
        return self[name]

    def right(self, part: str) -> NDArray[np.float64]:
        """Return a part's answer."""
        return np.asarray(self[part], dtype=float)

    def wrong(self, part: str) -> dict[str, NDArray[np.float64]]:
        """Return what each known mistake gives for a part, by the mistake's name."""
        mistakes = self._solutions.wrong.get(part, {})
        return {name: np.asarray(self._call(one.function), float) for name, one in mistakes.items()}

    def answers(self, problem: Calculation) -> dict[str, list[float]]:
        """Return each part's answer as a flat list."""
        return {part.name: self.right(part.name).ravel().tolist() for part in problem.parts}

    def _call(self, function: Solver) -> Any:
        arguments = [self[name] for name in _parameters(function)]
        try:
            with np.errstate(all="ignore"):
                return function(*arguments)
        except (ArithmeticError, np.linalg.LinAlgError):
            return np.nan  # These numbers have no answer, as when a matrix is singular.


@cache
def _parameters(function: Solver) -> tuple[str, ...]:
    return tuple(inspect.signature(function).parameters)
