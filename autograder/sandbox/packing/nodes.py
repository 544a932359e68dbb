"""Defines the tree that holds a packed value's structure, and measures what it would become."""

from typing import Annotated, Literal, TypeAlias

import msgspec

from autograder.sandbox.packing.footprint import (
    ARRAY_BYTES,
    NUMBER_BYTES,
    SCALAR,
    Extent,
    TooLargeError,
    regular,
    sequence_of,
    text_of,
)

DType = Literal[
    "bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
    "float16", "float32", "float64", "complex128",
]  # fmt: skip
# The grader walks values by recursion, and much of NumPy takes at most 32 dimensions.
_MOST_LEVELS = 24
# A longer list is measured in one step, if its items are all plain.
_SHORT = 16
PLAIN = frozenset((bool, int, float, str, type(None)))


class Tagged(msgspec.Struct, array_like=True):
    """A node that is not a plain number, string or None."""


class List(Tagged, tag=0):
    """A list."""

    items: "list[Node]"


class Tuple(Tagged, tag=1):
    """A tuple."""

    items: "list[Node]"


class Dict(Tagged, tag=2):
    """A dictionary."""

    items: "list[tuple[Node, Node]]"


class Array(Tagged, tag=3):
    """An array or a NumPy scalar. The blob holds its entries."""

    dtype: DType
    shape: Annotated[tuple[Annotated[int, msgspec.Meta(ge=0)], ...], msgspec.Meta(max_length=64)]
    is_scalar: bool


class Numbers(Tagged, tag=4):
    """A long list or tuple of numbers, which the blob holds."""

    dtype: Literal["int64", "float64"]
    length: Annotated[int, msgspec.Meta(ge=0)]
    is_tuple: bool


class BigInt(Tagged, tag=5):
    """An integer of over 64 bits, in hexadecimal."""

    digits: Annotated[str, msgspec.Meta(max_length=256)]


class Handle(Tagged, tag=6):
    """A callable that stays with the sender."""

    number: int


class Generator(Tagged, tag=7):
    """A NumPy random generator."""

    state: "Node"
    seed: "Node"


class Opaque(Tagged, tag=8):
    """An object that is not data."""

    type_name: Annotated[str, msgspec.Meta(max_length=80)]


class Pairs(Tagged, tag=9):
    """A long list of pairs of vectors, such as sparse rows.

    For each side of the pairs, the blob holds the vectors' lengths and then their data.
    """

    length: Annotated[int, msgspec.Meta(ge=0)]
    dtypes: tuple[DType, DType]


class Function(Tagged, tag=10):
    """A callback that runs in the worker: its code, and the dictionary of its bound data."""

    code: bytes
    bound: "Node"


class Rows(Tagged, tag=11):
    """A list of short lists of numbers, which is how plain Python writes a matrix."""

    items: list[list[bool | int | float]]


class State(Tagged, tag=12):
    """A random generator's state, as JSON."""

    text: Annotated[bytes, msgspec.Meta(max_length=200)]


class Number(Tagged, tag=13):
    """One of Python's own numbers, which the blob holds."""

    dtype: Literal["bool", "float64"]


Node: TypeAlias = (
    bool | int | float | str | List | Tuple | Dict | Array | Numbers | BigInt | Handle
    | Generator | Opaque | Pairs | Function | Rows | State | Number | None
)  # fmt: skip


class Measurer:
    """Finds a tree's extent without building its value. One that is too deep is a TooLargeError."""

    def __init__(self) -> None:
        # The objects that stand for the blob's contents take this much, besides those contents.
        self.object_bytes = 0
        self.listed_numbers = 0

    def converted_bytes(self, root: Node) -> int:
        """Return the memory that the grader may need to work on a tree's value."""
        # An extent allows for making a list of each array, and these numbers are in lists already.
        return self.extent(root).nbytes - self.listed_numbers * NUMBER_BYTES // 2

    def extent(self, node: Node, level: int = 0) -> Extent:
        """Return the extent of a node that is inside `level` containers."""
        if not isinstance(node, Tagged):
            return text_of(len(node)) if type(node) is str else SCALAR
        if level + (len(node.shape) if type(node) is Array else 0) > _MOST_LEVELS:
            raise TooLargeError
        if type(node) is Array:
            return regular(node.shape)
        if type(node) is Tuple or type(node) is List:
            if len(node.items) > _SHORT and PLAIN.issuperset(map(type, node.items)):
                lengths = [len(item) for item in node.items if type(item) is str]
                characters = text_of(max(lengths)).characters if lengths else 0
                return regular((len(node.items),), characters)
            return sequence_of([self.extent(item, level + 1) for item in node.items])
        match node:
            case Dict():
                return self._one_object([item for pair in node.items for item in pair], level)
            case Generator():
                return self._one_object([node.state, node.seed], level)
            case Function():
                return self._one_object([node.bound], level)
            case Numbers():
                self.object_bytes += node.length * NUMBER_BYTES
                self.listed_numbers += node.length
                return regular((node.length,))
            case Rows():
                return sequence_of([*map(regular, zip(map(len, node.items)))])
            case Pairs():
                self.object_bytes += node.length * 3 * ARRAY_BYTES
                return Extent(None, 0, regular((node.length, 2)).nbytes)
        return SCALAR

    def _one_object(self, contents: list[Node], level: int) -> Extent:
        return Extent((), 0, sum(self.extent(item, level + 1).nbytes for item in contents))
