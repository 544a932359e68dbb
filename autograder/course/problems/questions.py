"""What a `problem_set.py` is made of. Students get that file, so it holds only the questions.

Texts are Markdown with TeX between dollar signs. `<<name>>` stands for a drawn number.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from autograder.course.problems.draws import Draw

Drawer = Callable[[Draw], Mapping[str, Any]]


@dataclass(frozen=True)
class Step:
    """One step of a derivation. The answer is a formula in `symbols`, given as "X y theta"."""

    name: str
    symbols: str
    text: str
    _: KW_ONLY
    # The step asks for a derivative in this symbol, so a difference quotient is refused.
    derivative_in: str = ""
    # The formula may not use these functions, with which it could restate the question.
    without: tuple[str, ...] = ()

    @property
    def parameters(self) -> list[str]:
        return self.symbols.split()


@dataclass(frozen=True)
class Part:
    """One part of a calculation. The answer is a number, or an array of this shape."""

    name: str
    text: str
    shape: tuple[int, ...] = ()
    _: KW_ONLY
    # An exact answer is a simple fraction. A rounded one needs a calculator, as for a logarithm.
    precision: Literal["whole", "exact", "rounded"] = "exact"
    places: int = 3

    @property
    def tolerance(self) -> float:
        """How far an answer may be from the true value. The sheet states the same rule."""
        last_place = {"whole": 0, "exact": 0.5, "rounded": 1}[self.precision]
        return last_place * 10.0**-self.places + 1e-9


@dataclass(frozen=True)
class Derivation:
    """A problem whose steps are formulas. `inputs` draws a value for each of their symbols."""

    name: str
    title: str
    text: str
    inputs: Drawer
    parts: Sequence[Step]


@dataclass(frozen=True)
class Calculation:
    """A problem whose parts are numbers. `numbers` draws what each student is given."""

    name: str
    title: str
    text: str
    numbers: Drawer
    parts: Sequence[Part]


Problem = Derivation | Calculation
