"""Sparse rows as SciPy's matrices, and the batches of SGD that are cut from them."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from .table_features import Indices, Row

BATCH_SIZE = 32


def as_matrix(rows: list[Row], n_features: int) -> csr_array:
    """Return the rows as a matrix whose column 0 is empty, since the indices start at 1."""
    indices, values = zip(*rows, strict=True)
    starts = np.cumsum([0, *map(len, indices)])
    entries = np.concatenate(values), np.concatenate(indices), starts
    return csr_array(entries, shape=(len(rows), n_features + 1))


def batches(rows: csr_array) -> Iterator[tuple[slice, Indices, csr_array]]:
    """Yield each batch's rows, the columns that they use, and their matrix over those columns.

    The rows are cut as `np.array_split` cuts them.
    """
    count = math.ceil(rows.shape[0] / BATCH_SIZE)
    size, longer = divmod(rows.shape[0], count)
    slots = np.empty(rows.shape[1], np.int32)
    for first, end in pairwise(n * size + min(n, longer) for n in range(count + 1)):
        starts = rows.indptr[first : end + 1]
        entries = slice(starts[0], starts[-1])
        indices = rows.indices[entries]
        active = distinct(indices, slots)
        slots[active] = np.arange(len(active))
        own = rows.data[entries], slots.take(indices), (starts - starts[0]).astype(np.int32)
        yield slice(first, end), active, csr_array(own, shape=(end - first, len(active)))


def squared(X: csr_array) -> csr_array:
    """Return the squares of the entries. A one-hot matrix is its own square."""
    return X if (X.data == 1).all() else X.power(2)


def distinct(indices: Indices, slots: NDArray[np.int32]) -> Indices:
    """Return each index once, without sorting. `slots` is scratch space with room for them all."""
    positions = np.arange(len(indices), dtype=slots.dtype)
    slots[indices] = positions
    once: Indices = indices.compress(slots.take(indices) == positions)
    return once
