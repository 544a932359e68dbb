"""Decides what counts as numbers, and when two numbers are close enough."""

import numpy as np
from numpy.typing import NDArray

RELATIVE_TOLERANCE = 1e-6
ABSOLUTE_TOLERANCE = 1e-8
_BLOCK = 2**13
_FLOAT = np.dtype(float)


def as_numbers(value: object) -> NDArray[np.float64] | None:
    """Return a value as a float array, or None if it does not consist of real numbers."""
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    if array.dtype is _FLOAT:
        return array
    if array.dtype.kind == "c" and not array.imag.any():
        array = array.real
    return array.astype(float, copy=False) if array.dtype.kind in "biuf" else None


def is_close(
    got: NDArray[np.float64],
    wanted: NDArray[np.float64],
    rtol: float = RELATIVE_TOLERANCE,
    atol: float = ABSOLUTE_TOLERANCE,
) -> NDArray[np.bool_]:
    """Say of each entry whether it is within the tolerance. Nothing is close to NaN or ∞."""
    if got.size > _BLOCK and got.shape == wanted.shape:
        # Temporaries that fit in the cache are several times quicker.
        cuts = range(_BLOCK, got.size, _BLOCK)
        blocks = zip(np.split(got.ravel(), cuts), np.split(wanted.ravel(), cuts), strict=True)
        return np.concatenate([is_close(*block, rtol, atol) for block in blocks]).reshape(got.shape)
    with np.errstate(all="ignore"):
        error = np.abs(got - wanted)
        # Most results differ only by rounding, which takes half of the steps to see.
        if (is_tiny := np.less(error, atol)).all():
            return is_tiny
        within = error <= np.maximum(rtol * np.abs(wanted), atol)
    close: NDArray[np.bool_] = within & np.isfinite(wanted)
    return close
