"""Describes a wrong value in words. There is always something true and useful to say."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from autograder.messages import Message
from autograder.messages.text import sentences
from autograder.testing.closeness import as_numbers
from autograder.testing.display import describe_type
from autograder.testing.patterns import (
    MOST_ENTRIES,
    Comparison,
    Finding,
    Floats,
    common_factor,
    in_other_shape,
    in_same_shape,
    is_distinctive,
    matches,
)

_MOST_PLACES_LISTED = 4
# A result is called close if its error is less than this share of the right value.
_CLOSE = 1e-3
# It takes this many examples to say that they all go wrong in one way.
_ENOUGH_EXAMPLES = 4


def describe_shape(shape: tuple[int, ...]) -> str:
    """Return the words for a value of this shape."""
    if shape:
        return Message("comparison.type_array", shape=str(shape))
    return Message("comparison.type_single_value")


def wrong_form(value: object, shape: tuple[int, ...]) -> str:
    """Return the observation on a value that is not numbers of this shape."""
    if value is None:
        return Message("comparison.returned_none")
    array, expected = as_numbers(value), describe_shape(shape)
    found = describe_type(value) if array is None else describe_shape(array.shape)
    if array is not None and len(shape) == 2 and array.shape == shape[::-1]:
        return Message("comparison.transposed_shape", expected=expected, found=found)
    return Message("comparison.wrong_form", expected=expected, found=found)


@np.errstate(all="ignore")
def describe_wrong_value(
    shown: Comparison,
    others: Sequence[Comparison] = (),
    from_call: Callable[[Comparison], Iterable[Finding]] = lambda comparison: (),
) -> str:
    """Return the most telling description that is true of the value `shown`.

    A finding that could be chance is used only if it holds for `others` too, which are further
    failing examples. `from_call` gives the findings that depend on an example's call.
    """

    def findings(comparison: Comparison) -> Iterator[Finding]:
        return chain(from_call(comparison), _findings(comparison))

    got, wanted, close = shown.got, shown.wanted, shown.close
    if got is not None and close is not None and not np.isfinite(got).all():
        return _not_finite(got, close)
    # An example that repeats the one shown confirms nothing.
    others = [other for other in others if not np.array_equal(other.wanted, wanted)]

    @cache
    def seen_in(index: int) -> set[object]:
        return {(found.message.id, found.key) for found in findings(others[index])}

    # Simple values, such as 1/2 or an array of labels, can agree by chance on several examples.
    can_confirm = len(others) >= (1 if is_distinctive(wanted) else 3)
    pattern = ""
    for found in findings(shown):
        elsewhere = ((found.message.id, found.key) in seen_in(n) for n in range(len(others)))
        if found.is_evident or ((can_confirm or found.is_plain) and all(elsewhere)):
            pattern = found.message
            break
    if got is None or close is None:
        return sentences(wrong_form(shown.value, wanted.shape), pattern)
    if pattern:
        return pattern
    if got.size == 1:
        return _wrong_number(shown, float(got.flat[0]), float(wanted.flat[0]), others)
    return _wrong_entries(shown, got, close)


def _findings(comparison: Comparison) -> Iterator[Finding]:
    _, got, wanted, close = comparison
    if got is None or not np.isfinite(got).all() or _is_truth(comparison):
        return
    is_small = max(got.size, wanted.size) <= MOST_ENTRIES
    if close is None:
        yield from in_other_shape(got, wanted) if is_small else ()
        return
    if matches(got, -wanted, wanted):
        yield Finding(Message("comparison.opposite_sign"), True)
    if is_small:
        yield from in_same_shape(got, wanted)
    elif (factor := common_factor(got, wanted)) is not None:
        yield Finding(Message("comparison.scaled", factor=factor), True)
    is_array = isinstance(comparison.value, np.ndarray | np.generic)
    if is_array and np.asarray(comparison.value).dtype.kind in "iu" and (wanted % 1).any():
        yield Finding(Message("value.integers"), True)


def _is_truth(comparison: Comparison) -> bool:
    """Say whether the value is True and False in the right shape, where those are wanted."""
    if comparison.close is None or np.asarray(comparison.value).dtype != bool:
        return False
    return bool(np.isin(comparison.wanted, (0, 1)).all())


def _not_finite(got: Floats, close: NDArray[np.bool_]) -> str:
    what = Message("comparison.has_nan") if np.isnan(got).any() else Message("comparison.infinite")
    return sentences(what, _where(close))


def _wrong_number(shown: Comparison, got: float, wanted: float, others: list[Comparison]) -> str:
    if _is_truth(shown):
        return Message("value.wrong_answer", got=str(bool(got)), wanted=str(bool(wanted)))
    pairs = [
        (float(other.got.flat[0]), float(other.wanted.flat[0]))
        for other in (shown, *others)
        if other.got is not None and other.got.size == other.wanted.size == 1
    ]
    side, error = "large" if got > wanted else "small", abs(got - wanted)
    size: str
    if got * wanted < 0:
        size = Message(f"value.sign_{'negative' if got < 0 else 'positive'}", amount=error)
    elif error < _CLOSE * abs(wanted):
        size = sentences(Message(f"value.too_{side}", amount=error), Message("value.close"))
    elif got > 0 and wanted > 0:
        size = Message(f"value.ratio_{side}", amount=error, factor=got / wanted)
    else:
        size = Message(f"value.too_{side}", amount=error)
    if len(pairs) < _ENOUGH_EXAMPLES:
        return size
    if all(own == got for own, _ in pairs):
        return sentences(size, Message("value.constant", value=got + 0.0, total=len(pairs)))
    if all((own > right) == (got > wanted) for own, right in pairs):
        return sentences(size, Message(f"value.usually_{side}", total=len(pairs)))
    return sentences(size, Message("value.either_side"))


def _wrong_entries(shown: Comparison, got: Floats, close: NDArray[np.bool_]) -> str:
    wanted, wrong = shown.wanted, ~close
    if _is_truth(shown):
        answers = np.unique(got[wrong])
        if not close.any():
            return Message("value.all_opposite")
        if len(answers) > 1:
            return sentences(_where(close), Message("value.wrong_both_ways"))
        own, right = str(bool(answers[0])), str(not answers[0])
        return sentences(_where(close), Message("value.wrong_one_way", got=own, wanted=right))
    first = np.unravel_index(wrong.argmax(), wrong.shape)
    differ = Message(
        "comparison.entries_differ",
        differing=np.count_nonzero(wrong),
        total=got.size,
        index=", ".join(map(str, first)),
        got=got[first] + 0.0,
        wanted=wanted[first] + 0.0,
    )
    errors = got[wrong] - wanted[wrong]
    side = "large" if (errors > 0).all() else "small" if (errors < 0).all() else "mixed"
    amount = float(np.abs(errors).max())
    size = Message(f"value.entries_{side}", count=errors.size, amount=amount)
    if not got[wrong].any() and is_distinctive(wanted):
        size = Message("value.wrong_are_zero", count=errors.size)
    is_close = (np.abs(errors) < _CLOSE * np.abs(wanted[wrong])).all()
    return sentences(differ, _where(close), size, Message("value.close") if is_close else "")


def _where(close: NDArray[np.bool_]) -> str:
    """Say which entries are right, or return "" if none is or there is no short way to say it."""
    if not close.any():
        return ""
    if close.ndim == 2 and np.count_nonzero(~close) > 1:
        if len(close) == len(close.T) > 2:
            diagonal = np.eye(len(close), dtype=bool)
            if close[~diagonal].all():
                return Message("value.only_diagonal_wrong")
            if np.array_equal(close, diagonal):
                return Message("value.only_diagonal_right")
        # Rows are named if they hold the wrong entries more tightly than columns do.
        rows, columns = np.asarray(close.all(axis=1)), np.asarray(close.all(axis=0))
        name, right = ("row", rows) if rows.mean() >= columns.mean() else ("column", columns)
        if right.any() and (places := _places(right, name)):
            return places
    return _places(close, "entry")


def _places(right: NDArray[np.bool_], name: str) -> str:
    """List the wrong entries, rows or columns, or the right ones if those are fewer."""
    side = "right" if 2 * np.count_nonzero(right) < right.size else "wrong"
    chosen = right if side == "right" else ~right
    if np.count_nonzero(chosen) > _MOST_PLACES_LISTED:
        start = int(right.argmin())
        if right.ndim == 1 and start:
            units = Message(f"value.count_{name}", count=start)
            return Message("value.right_at_start", units=units)
        return ""
    indices = [
        str(index if name == "entry" else index[0]) for index in np.argwhere(chosen).tolist()
    ]
    places = Message(f"value.at_{name}", count=len(indices), indices=indices)
    return Message(f"value.{side}_only_in", places=places)
