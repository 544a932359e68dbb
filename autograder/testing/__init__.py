"""What the author of a test imports."""

from autograder.testing import profile
from autograder.testing.calculus import assert_convex, finite_differences
from autograder.testing.compare import (
    assert_at_most,
    assert_close,
    assert_equal,
    numbers,
    parts,
)
from autograder.testing.marks import exercise, load_reference

__all__ = [
    "assert_at_most",
    "assert_close",
    "assert_convex",
    "assert_equal",
    "exercise",
    "finite_differences",
    "load_reference",
    "numbers",
    "parts",
]

profile.activate()
