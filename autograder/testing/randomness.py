"""Checks functions that take an `rng`. Any fair way of using it passes.

The seeds are fixed, and a fair function fails a check with a chance below one in a million.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.messages import Message
from autograder.sandbox.packing.batches import separate_generator
from autograder.testing.compare import Mismatch, indices
from autograder.testing.display import describe_type

Integers = NDArray[np.int64]
_SEEDS = 200
_STANDARD_ERRORS = 6


def generators(count: int) -> list[np.random.Generator]:
    """Return what `np.random.default_rng` gives for the seeds 0 to count − 1, but more quickly."""
    return [separate_generator(*_seeded(seed)) for seed in range(count)]


@cache
def _seeded(seed: int) -> tuple[Any, Any]:
    bits = np.random.default_rng(seed).bit_generator
    return bits.state, bits.seed_seq


def index_arrays(value: object) -> list[Integers]:
    """Return a student's list of index arrays, with each part as an array of integers."""
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
        return [_indices_of_part(part, number) for number, part in enumerate(value, start=1)]
    observation = Message("comparison.not_index_arrays", found=describe_type(value))
    raise Mismatch(observation, value, Message("comparison.expected_index_arrays"))


def _indices_of_part(part: object, number: int) -> Integers:
    """Return a part's indices. Only a wrong part is named, since this runs for every seed."""
    try:
        return indices(part)
    except Mismatch as error:
        what = Message("comparison.part", number=number)
        raise Mismatch(error.observation, part, error.expected, what) from None


def assert_partition(groups: list[Integers], n: int, *, omits: str, repeats: str) -> None:
    """Check that each of 0..n-1 occurs exactly once in the groups.

    `omits` and `repeats` name the catalogue's entries for an index that is left out or repeated.
    """

    def mismatch(observation: str, mistake: str | None = None) -> Mismatch:
        expected = Message("comparison.expected_partition", last=n - 1)
        return Mismatch(observation, groups, expected, mistake=mistake)

    joined = np.concatenate([np.zeros(0, int), *groups])
    if sorted(joined.tolist()) == list(range(n)):
        return
    if not ((joined >= 0) & (joined < n)).all():
        raise mismatch(Message("comparison.index_out_of_range"))
    if len(np.unique(joined)) < len(joined):
        raise mismatch(Message("comparison.index_repeated"), repeats)
    raise mismatch(Message("comparison.index_left_out"), omits)


def group_numbers(groups: list[Integers]) -> Integers:
    """Return, for each index of a partition, the number of the group that holds it."""
    return np.arange(len(groups)).repeat([*map(len, groups)])[np.concatenate(groups).argsort()]


def assert_follows_rng(
    draw: Callable[[np.random.Generator], Integers], *, ignores: str, fixed: str
) -> None:
    """Check that the seed decides the result of `draw`, which must have very many outcomes.

    `ignores` names the catalogue's entry for a result that varies under one seed, and `fixed` its
    entry for a result that is the same under different seeds.
    """
    first, again, other = (draw(np.random.default_rng(seed)) for seed in (1, 1, 2))
    if not np.array_equal(first, again):
        raise Mismatch(
            Message("comparison.same_seed_differs"),
            Message("comparison.got_two_results"),
            Message("comparison.expected_one_result"),
            mistake=ignores,
        )
    if np.array_equal(first, other):
        raise Mismatch(
            Message("comparison.different_seeds_agree"),
            Message("comparison.got_one_result"),
            Message("comparison.expected_two_results"),
            mistake=fixed,
        )


def assert_equally_likely(
    draw: Callable[[np.random.Generator], NDArray[np.bool_]], observation: str, mistake: str
) -> NDArray[np.bool_]:
    """Check that the events that `draw` reports all have the same chance, whatever that is.

    Return what it reported, with a row for each of the seeds 0 to 199.
    """
    events = np.array([*map(draw, generators(_SEEDS))])
    _assert_same_shares(events, observation, mistake)
    return events


def _assert_same_shares(events: NDArray[np.bool_], observation: str, mistake: str) -> None:
    shares = events.mean(axis=0)
    chance = shares.mean()
    # The 4 allows for the skew of a rare event's count.
    slack = (_STANDARD_ERRORS * np.sqrt(_SEEDS * chance * (1 - chance)) + 4) / _SEEDS
    is_fair = np.abs(shares - chance).max() <= slack
    if not is_fair:
        found = Message(
            "comparison.got_chances", least=shares.min(), most=shares.max(), seeds=_SEEDS
        )
        expected = Message("comparison.expected_chance", chance=chance)
        raise Mismatch(observation, found, expected, mistake=mistake)


def assert_well_mixed(draw: Callable[[np.random.Generator], list[Integers]], mistake: str) -> None:
    """Check that in a random partition, every two indices are as likely to share a group."""
    partitions = [*map(draw, generators(_SEEDS))]
    groups = np.array([*map(group_numbers, partitions)])
    first, second = np.triu_indices(groups.shape[1], k=1)
    together = groups[:, first] == groups[:, second]
    _assert_same_shares(together, Message("comparison.badly_mixed"), mistake)
