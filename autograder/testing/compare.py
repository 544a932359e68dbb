"""Compares what a student's function returned with what it should, and says how they differ."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from autograder.messages import Message
from autograder.messages.text import sentences
from autograder.testing.closeness import ABSOLUTE_TOLERANCE as ABSOLUTE_TOLERANCE
from autograder.testing.closeness import RELATIVE_TOLERANCE as RELATIVE_TOLERANCE
from autograder.testing.closeness import as_numbers as as_numbers
from autograder.testing.closeness import is_close as is_close
from autograder.testing.describe import describe_shape, describe_wrong_value, wrong_form
from autograder.testing.display import describe_type, show_value
from autograder.testing.patterns import Comparison

_PLAIN = (float, bool, np.bool_)


class Mismatch(AssertionError):
    """A wrong answer: `what` was compared, and `observation` is what can be seen about it.

    `actual` and `expected` are the two sides as they are shown, and `message` says all of it in one
    line. `mistake` names the catalogue's entry for the answer, if the test knows it.

    `value` is the student's value, and `wanted` the right numbers, if there is one right answer.
    `comparison` then lets the grader describe the value again, with what it knows of the call.
    `observation` and `expected` may be given as functions. The search for a repair raises thousands
    of mismatches that nobody reads, so no text is made until it is asked for.
    """

    def __init__(
        self,
        observation: str | Callable[[], str],
        actual: object,
        expected: str | Callable[[], str],
        what: str = "",
        mistake: str | None = None,
        *,
        wanted: NDArray[np.float64] | None = None,
        comparison: Comparison | None = None,
    ) -> None:
        super().__init__()
        self.mistake = mistake
        self.value = actual
        self.wanted = wanted
        self.comparison = comparison
        self.what = what
        self._observation, self._expected = observation, expected

    @cached_property
    def observation(self) -> str:
        return self._observation() if callable(self._observation) else self._observation

    @cached_property
    def actual(self) -> str:
        return show_value(self.value)

    @cached_property
    def expected(self) -> str:
        return self._expected() if callable(self._expected) else self._expected

    @cached_property
    def message(self) -> str:
        expected, actual, what = self.expected, self.actual, self.what
        if what:
            sides = Message("comparison.mismatch_in", what=what, expected=expected, actual=actual)
        else:
            sides = Message("comparison.mismatch", expected=expected, actual=actual)
        return sentences(sides, self.observation)

    def __str__(self) -> str:
        return str(self.message)


def numbers(value: object, shape: tuple[int, ...], what: str = "") -> NDArray[np.float64]:
    """Return a student's value as a float array for a test to work on. It must have this shape."""
    array = as_numbers(value)
    if array is None or array.shape != shape:
        raise Mismatch(wrong_form(value, shape), value, describe_shape(shape), what)
    return array


def indices(value: object, what: str = "") -> NDArray[np.int64]:
    """Return a student's value as a one-dimensional array of integers, of any length."""
    if type(value) is np.ndarray and value.ndim == 1 and value.dtype.kind == "i":
        return value.astype(np.int64)
    array = as_numbers(value)
    if array is None or array.ndim != 1:
        found = describe_type(value if array is None else array)
        observation = Message("comparison.not_indices", found=found)
        raise Mismatch(observation, value, Message("comparison.expected_indices"), what)
    if not array.size:
        return np.zeros(0, np.int64)
    if (given := np.asarray(value)).dtype.kind not in "iu":
        observation = Message("comparison.indices_not_integers", dtype=str(given.dtype))
        raise Mismatch(observation, value, Message("comparison.expected_indices"), what)
    return given.astype(np.int64)


def parts(value: object, *names: str) -> list[Any]:
    """Return the items of a student's tuple, which must have one item for each name."""
    is_sequence = isinstance(value, tuple | list) or (isinstance(value, np.ndarray) and value.ndim)
    items: Any = value
    if not is_sequence:
        observation = Message(
            "comparison.not_a_tuple", wanted=len(names), found=describe_type(value)
        )
    elif len(items) != len(names):
        observation = Message("comparison.wrong_tuple_length", wanted=len(names), found=len(items))
    else:
        return list(items)
    raise Mismatch(observation, value, f"({', '.join(names)})")


def assert_close(
    actual: object,
    expected: object,
    what: str = "",
    *,
    rtol: float = RELATIVE_TOLERANCE,
    atol: float = ABSOLUTE_TOLERANCE,
) -> None:
    """Check that the shapes match, and each entry is within `rtol` relative or `atol` absolute.

    An expected value that is no array of numbers, such as text or a dict, is compared part by part.
    """
    if isinstance(actual, _PLAIN) and isinstance(expected, _PLAIN):
        # The commonest case needs no array. NaN and ∞ go the long way.
        size = abs(float(expected))
        if abs(float(actual) - float(expected)) <= max(rtol * size, atol) < math.inf:
            return
    if (wanted := as_numbers(expected)) is None and not _is_numeric(expected):
        if not _matches(actual, expected, rtol, atol):
            raise Mismatch("", actual, partial(show_value, expected), what)
        return
    wanted = np.asarray(expected, dtype=float) if wanted is None else wanted
    got = as_numbers(actual)
    close = None
    if got is not None and got.shape == wanted.shape:
        close = is_close(got, wanted, rtol, atol)
        if np.count_nonzero(close) == close.size:
            return
    comparison = Comparison(actual, got, wanted, close)
    observation, shown = partial(describe_wrong_value, comparison), partial(show_value, expected)
    raise Mismatch(observation, actual, shown, what, wanted=wanted, comparison=comparison)


def _is_numeric(value: object) -> bool:
    """Say whether a value is a number or a flat list of them, of a kind that NumPy lacks."""
    items = value if isinstance(value, list | tuple | np.ndarray) else [value]
    return all(isinstance(item, Real) for item in items)


def _matches(actual: object, expected: object, rtol: float, atol: float) -> bool:
    """Compare nested values. Lists, tuples and arrays are alike, and numbers need only be close."""
    if isinstance(expected, Mapping):
        return (
            isinstance(actual, Mapping)
            and actual.keys() == expected.keys()
            and all(_matches(actual[key], expected[key], rtol, atol) for key in expected)
        )
    if (wanted := as_numbers(expected)) is not None:
        got = as_numbers(actual)
        return (
            got is not None
            and got.shape == wanted.shape
            and is_close(got, wanted, rtol, atol).all().item()
        )
    actual, expected = (
        side.tolist() if isinstance(side, np.ndarray) else side for side in (actual, expected)
    )
    if isinstance(expected, list | tuple):
        return (
            isinstance(actual, list | tuple)
            and len(actual) == len(expected)
            and all(_matches(*pair, rtol, atol) for pair in zip(actual, expected, strict=True))
        )
    return bool(actual == expected)


def assert_equal(actual: object, expected: object, what: str = "") -> None:
    """Check text, labels, counts or truth values for equality. True, 1 and 1.0 are all equal."""
    assert_close(actual, expected, what, rtol=0)


def assert_parts_close(
    actual: object,
    expected: Sequence[object],
    *names: str,
    rtol: float = RELATIVE_TOLERANCE,
    atol: float = ABSOLUTE_TOLERANCE,
) -> None:
    """Check a student's tuple item by item. `names` says what to call each item if it is wrong."""
    for got, wanted, name in zip(parts(actual, *names), expected, names, strict=True):
        assert_close(got, wanted, name, rtol=rtol, atol=atol)


class Expected(NamedTuple):
    """What one call should return. If `parts` names them, it is a tuple of these items."""

    value: Any
    parts: Sequence[str]
    rtol: float
    atol: float

    def check_options(self) -> None:
        """Raise ValueError on an author's slip, which would otherwise be blamed on the result."""
        for name, size in (("rtol", self.rtol), ("atol", self.atol)):
            if not (isinstance(size, int | float | np.number) and 0 <= float(size) < math.inf):
                raise ValueError(f"{name}={size!r} must be one finite number, of at least 0")
        items = self.value if isinstance(self.value, tuple | list | np.ndarray) else ()
        if not isinstance(self.parts, tuple | list) or (
            self.parts and len(self.parts) != len(items)
        ):
            raise ValueError(f"parts={self.parts!r} must name each item of the expected tuple")


class Watched(NamedTuple):
    """A function whose owner is told of each result that was compared without the test seeing it.

    The grader watches a test's calls of the reference. If the test saw no result, the expected
    values are all that it can hold against a student.
    """

    function: Callable[..., Any]
    on_compared: Callable[[Expected], None]

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)


def assert_returns(
    function: Callable[..., Any],
    *args: object,
    expected: object,
    parts: Sequence[str] = (),
    rtol: float = RELATIVE_TOLERANCE,
    atol: float = ABSOLUTE_TOLERANCE,
) -> None:
    """Call a student's function, and check its result as `assert_close` does.

    If the result is a tuple, `parts` says what to call each item if it is wrong.
    """
    _compare(function, function(*args), Expected(expected, parts, rtol, atol))


def assert_agrees(
    function: Callable[..., Any],
    trusted: Callable[..., Any],
    *args: object,
    parts: Sequence[str] = (),
    rtol: float = RELATIVE_TOLERANCE,
    atol: float = ABSOLUTE_TOLERANCE,
) -> None:
    """Do as `assert_returns`, expecting what the trusted function gives on these arguments."""
    _compare(function, function(*args), Expected(trusted(*args), parts, rtol, atol))


def _compare(function: Callable[..., Any], result: object, expected: Expected) -> None:
    expected.check_options()
    value, names, rtol, atol = expected
    if names:
        assert_parts_close(result, value, *names, rtol=rtol, atol=atol)
    else:
        assert_close(result, value, rtol=rtol, atol=atol)
    if isinstance(function, Watched):
        function.on_compared(expected)


def assert_at_most(actual: object, bound: float, what: str = "") -> None:
    """Check that a student's single value does not exceed a bound by more than rounding error."""
    slack = ABSOLUTE_TOLERANCE + 2 * RELATIVE_TOLERANCE * abs(bound)
    if not (value := float(numbers(actual, (), what))) <= bound + slack:

        def observation() -> str:
            if math.isnan(value):
                return Message("comparison.has_nan")
            subject = what or Message("comparison.the_result")
            limit, excess = show_value(bound), show_value(value - bound)
            return Message("comparison.above_bound", what=subject, bound=limit, excess=excess)

        expected = Message("comparison.expected_at_most", bound=show_value(bound))
        raise Mismatch(observation, actual, expected, what)


def assert_that(
    holds: object, observation: str, actual: object, expected: str, *, mistake: str | None = None
) -> None:
    """Check a property that has no one right value.

    `mistake` names the catalogue's entry for an answer that lacks the property.
    """
    if not holds:
        raise Mismatch(observation, actual, expected, mistake=mistake)
