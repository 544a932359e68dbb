"""Sparse rows in flat arrays, from which batches are cut without a loop over the rows."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from .feature_interactions import Matrix, Vector
from .table_features import Indices, Row


class FlatRows(NamedTuple):
    """Row i has the entries from `starts[i]` up to `starts[i + 1]`."""

    starts: Indices
    indices: Indices
    values: Vector

    @classmethod
    def of(cls, rows: list[Row]) -> Self:
        indices, values = zip(*rows, strict=True)
        starts = np.cumsum([0, *map(len, indices)])
        return cls(starts, np.concatenate(indices), np.concatenate(values))

    @property
    def n_rows(self) -> int:
        return len(self.starts) - 1

    def take(self, order: Indices) -> "FlatRows":
        """Return these rows, in this order."""
        lengths = self.starts[order + 1] - self.starts[order]
        starts = np.append(0, lengths.cumsum())
        entries = np.arange(starts[-1]) + np.repeat(self.starts[order] - starts[:-1], lengths)
        return FlatRows(starts, self.indices[entries], self.values[entries])

    def batches(self, cuts: Iterable[int]) -> Iterator[tuple[slice, Indices, Matrix]]:
        """Yield the rows between each two cuts, the columns that they use, and their matrix."""
        owners = np.repeat(np.arange(self.n_rows), np.diff(self.starts))
        slots = np.empty(self.indices.max(initial=0) + 1, np.int64)
        for first, end in pairwise(cuts):
            entries = slice(self.starts[first], self.starts[end])
            indices = self.indices[entries]
            active = distinct(indices, slots)
            slots[active] = np.arange(len(active))
            X = np.zeros((end - first, len(active)))
            X[owners[entries] - first, slots[indices]] = self.values[entries]
            yield slice(first, end), active, X


def distinct(indices: Indices, slots: Indices) -> Indices:
    """Return each index once, without sorting. `slots` is scratch space with room for them all."""
    positions = np.arange(len(indices))
    slots[indices] = positions
    once: Indices = indices[slots[indices] == positions]
    return once
