"""Lists fixed inputs at the edges of what the course's conventions allow. No bundle has it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.sandbox.packing.portable import PortableFunction
from autograder.testing.callbacks import runs_in_worker

Case = tuple[NDArray[Any], ...]

# At these scores, clipping, 1 − σ, or an exponential in single or double precision gives way.
LARGE_SCORES = [
    sign * size
    for size in (1000.0, 750.0, 743.0, 400.0, 100.0, 40.0, 30.0, 17.0, 12.0, 10.5, 8.0)
    for sign in (1, -1)
]


def as_arrays(*cases: tuple[object, ...]) -> list[Case]:
    """Return the cases with each of their parts as an array."""
    return [tuple(np.array(part) for part in case) for case in cases]


def arrays_only(callback: PortableFunction) -> PortableFunction:
    """Return a marked callback that refuses a list or a tuple, which most of NumPy would accept."""
    return _call_with_arrays.bind(callback=callback)


@runs_in_worker
def _call_with_arrays(*args: Any, callback: PortableFunction, **kwargs: Any) -> Any:
    for each in (*args, *kwargs.values()):
        if isinstance(each, list | tuple):
            kind = type(each).__name__
            raise TypeError(f"this function takes NumPy arrays, and was given a {kind}")
    return callback(*args, **kwargs)


def coincidences() -> list[Case]:
    """Return cases (X, y, theta) of small whole numbers, at which shortcuts go wrong.

    They are full of the zeros, ties and exact fits that generic inputs never have.
    """
    rng = np.random.default_rng(0)
    values = [-1.0, 0.0, 1.0, 2.0]
    drawn = [
        (rng.choice(values, (n, d)), rng.choice(values, n).astype(kind), rng.choice(values, d))
        for n in (1, 2, 3, 5)
        for d in (1, 2, 3)
        for kind in (int, float)
    ]
    rows = [[1.0, 2.0], [3.0, -1.0], [0.0, 1.0]]
    return as_arrays(
        (rows, [3.0, 2.0, 1.0], [1.0, 1.0]),  # Every example is fitted exactly.
        (rows, [3.0, 0.0, 3.0], [1.0, 1.0]),  # Only the first example is fitted exactly.
        (rows, [2.0, 2.0, 2.0], [0.0, 2.0]),
        ([[1.0, 0.0], [2.0, 0.0]], [1.0, -2.0], [1.0, 1.0]),
        ([[1.0], [1.0], [2.0]], [1.0, 1.0, 5.0], [0.5]),
        ([[1.0, -1.0], [-2.0, 2.0]], [1.0, -1.0], [1.0, 1.0]),  # Every score is 0.
        *drawn,
    )


def regression_edges() -> list[Case]:
    """Return the coincidences, and cases (X, y, theta) of unusual shapes and values.

    The cases cover one row, one column, square and wide matrices, zeros, integers, large values and
    many rows.
    """
    rng = np.random.default_rng(0)
    return coincidences() + as_arrays(
        ([[1.5]], [0.5], [-0.75]),
        ([[0.5, -1.5, 2.0]], [1.25], [0.5, 1.0, -0.25]),
        ([[1.5], [-0.5], [2.0]], [1.0, 0.25, -2.0], [-0.75]),
        ([[1.0, 2.0], [-0.5, 1.5]], [0.5, -1.0], [0.75, -0.5]),
        ([[1.0, 2.0, 0.5], [-0.5, 1.5, 1.0]], [1.5, 1.5], [0.5, -0.25, 1.0]),
        ([[1.0, 2.0], [1.0, 2.0], [0.0, 0.0]], [0.0, 0.0, 0.5], [0.0, 0.0]),
        ([[1.0, 0.25], [1.0, 1.5], [1.0, -0.75]], [3, 0, -2], [1, -2]),
        ([[1.5, 0.25], [-0.5, 1.5], [0.75, -1.0]], [3, 0, -2], [0.3, -0.7]),
        ([[1.5, 0.25], [-0.5, 1.5], [0.75, -1.0]], [3e6, -1e6, 0.5], [2e5, -3e6]),
        (rng.normal(size=(5, 40)) / 4, rng.normal(size=5), rng.normal(size=40)),
        (rng.normal(size=(3001, 3)), rng.normal(size=3001), [0.5, -1.0, 0.25]),
    )
