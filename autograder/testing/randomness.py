"""Checks on functions that take an `rng`. Any fair way of using it passes.

The seeds are fixed, and a fair function fails a check with a chance below one in a million.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from autograder.testing.compare import Mismatch, assert_that, indices
from autograder.testing.display import describe_type

Integers = NDArray[np.int64]
_SEEDS = 200
_STANDARD_ERRORS = 6


def index_arrays(value: object) -> list[Integers]:
    """A student's list of index arrays."""
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
        return [indices(part, f"part {number}") for number, part in enumerate(value, start=1)]
    observation = f"The result should be a list of index arrays, but is {describe_type(value)}."
    raise Mismatch(observation, value, "a list of index arrays")


def assert_partition(groups: list[Integers], n: int, *, omits: str, repeats: str) -> None:
    """Each of 0..n-1 occurs once. `omits` and `repeats` name entries of the catalogue."""
    joined, expected = np.concatenate([np.zeros(0, int), *groups]), f"each of 0..{n - 1} once"
    assert_that(((joined >= 0) & (joined < n)).all(), "An index is out of range.", groups, expected)
    counts = np.bincount(joined, minlength=n)
    assert_that(counts.max() <= 1, "An index is repeated.", groups, expected, mistake=repeats)
    assert_that(counts.min() == 1, "An index is left out.", groups, expected, mistake=omits)


def group_numbers(groups: list[Integers]) -> Integers:
    """For each index of a partition, the number of the group that holds it."""
    sizes = [len(group) for group in groups]
    return np.repeat(np.arange(len(groups)), sizes)[np.argsort(np.concatenate(groups))]


def assert_follows_rng(
    draw: Callable[[np.random.Generator], Integers], *, ignores: str, fixed: str
) -> None:
    """`draw` has very many outcomes. `ignores` and `fixed` name entries of the catalogue."""
    first, again, other = (draw(np.random.default_rng(seed)) for seed in (1, 1, 2))
    observation = "Two generators with the same seed gave different results."
    assert_that(np.array_equal(first, again), observation, "two results", "one", mistake=ignores)
    observation = "Generators with different seeds gave the same result."
    assert_that(not np.array_equal(first, other), observation, "one result", "two", mistake=fixed)


def assert_equally_likely(
    draw: Callable[[np.random.Generator], NDArray[np.bool_]], observation: str, mistake: str
) -> None:
    """The events that `draw` reports all have the same chance, whatever that is."""
    shares = np.mean([draw(np.random.default_rng(seed)) for seed in range(_SEEDS)], axis=0)
    chance = shares.mean()
    # The 4 allows for the skew of a rare event's count.
    slack = (_STANDARD_ERRORS * np.sqrt(_SEEDS * chance * (1 - chance)) + 4) / _SEEDS
    found = f"chances from {shares.min():.2f} to {shares.max():.2f} over {_SEEDS} seeds"
    is_fair = np.abs(shares - chance).max() <= slack
    assert_that(is_fair, observation, found, f"about {chance:.2f} for each", mistake=mistake)


def assert_well_mixed(draw: Callable[[np.random.Generator], list[Integers]], mistake: str) -> None:
    """In a random partition, every two indices are as likely to share a group."""

    def together(rng: np.random.Generator) -> NDArray[np.bool_]:
        group = group_numbers(draw(rng))
        first, second = np.triu_indices(len(group), k=1)
        return np.equal(group[first], group[second])

    assert_equally_likely(together, "Some indices end up together far more than others.", mistake)
