"""Gathers what the author of a test imports."""

from autograder.sandbox.wire import FixedList
from autograder.testing import profile
from autograder.testing.callbacks import runs_in_worker
from autograder.testing.compare import (
    assert_agrees,
    assert_at_most,
    assert_close,
    assert_equal,
    assert_parts_close,
    assert_returns,
    assert_that,
    indices,
    numbers,
    parts,
)
from autograder.testing.convexity import assert_convex
from autograder.testing.marks import exercise, load_reference
from autograder.testing.once import computed_once

__all__ = [
    "FixedList",
    "assert_agrees",
    "assert_at_most",
    "assert_close",
    "assert_convex",
    "assert_equal",
    "assert_parts_close",
    "assert_returns",
    "assert_that",
    "computed_once",
    "exercise",
    "indices",
    "load_reference",
    "numbers",
    "parts",
    "runs_in_worker",
]

profile.activate_with_hypothesis()
