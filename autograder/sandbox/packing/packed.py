"""Defines a packed value, and the other types that both packing and unpacking need."""

from dataclasses import dataclass
from typing import Any, NamedTuple, get_args

from numpy import asarray

from autograder.sandbox.packing.nodes import DType

# This maps each type of array that can cross to its name.
DTYPES: dict[Any, DType] = {asarray(0, name).dtype: name for name in get_args(DType)}
# One value may hold only this many pairs, since a pair takes far more memory unpacked than packed.
MOST_PAIRS = 200_000


class WireError(Exception):
    """The bytes are not a value."""


@dataclass(frozen=True)
class Opaque:
    """Stands for an object that is not data. Only the name of its type crosses."""

    type_name: str


class GeneratorState(dict[str, Any]):
    """The state of a PCG64 generator. It is packed in one piece, and arrives as a plain dict."""


class Packed(NamedTuple):
    """An encoded value. `tree` holds its structure, and `blob` the contents of its arrays."""

    tree: bytes
    blob: bytes

    @property
    def nbytes(self) -> int:
        return len(self.tree) + len(self.blob)
