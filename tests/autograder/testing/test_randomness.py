"""The checks of functions that take an `rng`."""

import numpy as np
import pytest

from autograder.sandbox.wire import pack
from autograder.testing.compare import Mismatch
from autograder.testing.randomness import assert_equally_likely, assert_well_mixed, generators


def test_generators_are_numpy_s_own_however_earlier_ones_were_used():
    for rng in generators(3):
        rng.random(), rng.spawn(2)
    for seed, rng in enumerate(generators(4)):
        own = np.random.default_rng(seed)
        assert pack(rng) == pack(own)
        assert rng.random() == own.random()
        assert rng.spawn(1)[0].random() == own.spawn(1)[0].random()


def test_fair_events_are_returned_by_seed():
    events = assert_equally_likely(lambda rng: rng.random(5) < 0.3, "Unfair.", "unfair")
    assert events.shape == (200, 5)
    assert events[7].tolist() == (np.random.default_rng(7).random(5) < 0.3).tolist()


def test_an_event_that_is_likelier_than_the_others_fails():
    with pytest.raises(Mismatch) as caught:
        assert_equally_likely(lambda rng: rng.random(3) < [0.2, 0.2, 0.9], "Unfair.", "unfair")
    assert caught.value.mistake == "unfair"


def test_shuffling_only_the_groups_is_not_well_mixed():
    assert_well_mixed(lambda rng: [*rng.permutation(12).reshape(3, 4)], "in_part")
    with pytest.raises(Mismatch) as caught:
        assert_well_mixed(lambda rng: [*rng.permutation(np.arange(12).reshape(3, 4))], "in_part")
    assert caught.value.mistake == "in_part"
