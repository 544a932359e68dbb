"""Turns a value into a typed MessagePack tree, and one blob with the contents of its arrays."""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import chain
from numbers import Real
from operator import attrgetter, itemgetter
from typing import Any, TypeAlias

import msgspec
from numpy import asarray, concatenate, float64, generic, int64, ndarray
from numpy.random import PCG64, Generator

from autograder.sandbox.packing import nodes
from autograder.sandbox.packing.footprint import TooLargeError
from autograder.sandbox.packing.packed import DTYPES, MOST_PAIRS, GeneratorState, Opaque, Packed
from autograder.sandbox.packing.portable import PortableFunction

_WIDEST = {"i": "int64", "u": "uint64", "f": "float64", "c": "complex128"}
# Longer sequences of numbers travel as arrays, which keeps the tree small.
_LONG_SEQUENCE = 256
_LARGE_BYTES = 2**16
# A list that holds one list twice, many levels deep, is small until it is written out.
_MOST_CONTAINERS = 500_000
_CONTAINERS: dict[type, Any] = {list: nodes.List, tuple: nodes.Tuple, dict: nodes.Dict}
AS_THEY_ARE = frozenset((bool, float, type(None)))
# Loops leave NumPy's numbers in their lists. They reach the grader as Python's, as in a long list.
_AS_PYTHONS: dict[type, type] = {float64: float, int64: int}
_LISTED = frozenset((bool, int, float, *_AS_PYTHONS))

_encode = msgspec.msgpack.Encoder(enc_hook=lambda each: _AS_PYTHONS[type(each)](each)).encode

Export: TypeAlias = Callable[[Callable[..., Any]], int]


class FixedList(list[Any]):
    """A long list of data that a test sends to every student. It is packed only the first time.

    It must not be changed after that. It arrives as an ordinary list.
    """

    @cached_property
    def packed(self) -> tuple[nodes.Node, bytes]:
        packer = _Packer(None, strict=True)
        return packer.sequence(self), b"".join(packer.buffers)


def pack(value: object, export: Export | None = None, *, strict: bool = False) -> Packed:
    """Encode a value. `export` gives a callable its handle.

    Anything else that is not data becomes opaque, or is a TypeError if `strict`.
    """
    packer = _Packer(export, strict)
    return Packed(_encode(packer.each((value,))[0]), b"".join(packer.buffers))


def pack_to_store(value: object) -> Packed:
    """Encode plain data for a file. Even a portable function is a TypeError, as code goes stale."""
    packer = _Packer(None, strict=True, is_stored=True)
    return Packed(_encode(packer.each((value,))[0]), b"".join(packer.buffers))


def pack_for_grader(value: object, export: Export | None = None) -> Packed:
    """Encode a worker's value. Raise TooLargeError if it has too many containers, or a cycle."""
    packer = _Packer(export, strict=False, is_for_grader=True)
    try:
        return Packed(_encode(packer.each((value,))[0]), b"".join(packer.buffers))
    except RecursionError:
        raise TooLargeError from None


class _Packer(msgspec.Struct):
    export: Export | None
    strict: bool
    is_for_grader: bool = False
    # A stored value has only the nodes of the file's version.
    is_stored: bool = False
    buffers: list[bytes | memoryview] = []
    containers: int = 0
    pairs: int = 0

    def each(self, values: Iterable[Any]) -> list[nodes.Node]:
        """Return the values' nodes. What a call usually holds is spared the cost of `other`."""
        found: list[nodes.Node] = []
        for value in values:
            kind = type(value)
            if (kind is ndarray or kind is float64) and (dtype := DTYPES.get(value.dtype)):
                is_lent = value.nbytes > _LARGE_BYTES and value.flags.c_contiguous
                self.buffers.append(value.data if is_lent else value.tobytes())
                found.append(nodes.Array(dtype, value.shape, kind is float64))
            elif (
                kind in AS_THEY_ARE
                or (kind is str and value.isascii())
                or (kind is int and value.bit_length() < 64)
            ):
                found.append(value)
            elif kind in _CONTAINERS:
                self.containers += 1
                if self.containers > _MOST_CONTAINERS and self.is_for_grader:
                    raise TooLargeError
                if not value:
                    found.append(_CONTAINERS[kind]([]))
                elif kind is tuple and len(value) < _LONG_SEQUENCE:
                    found.append(nodes.Tuple(self.each(value)))
                else:
                    found.append(self.mapping(value) if kind is dict else self.sequence(value))
            else:
                found.append(self.other(value))
        return found

    def other(self, value: Any) -> nodes.Node:
        kind = type(value)
        if kind is GeneratorState and not self.is_stored:
            return nodes.State(msgspec.json.encode(value))
        if isinstance(value, Generator) and isinstance(value.bit_generator, PCG64):
            bits: Any = value.bit_generator
            return nodes.Generator(*self.each((GeneratorState(bits.state), bits.seed_seq.state)))
        if kind is PortableFunction and not self.is_stored:
            return nodes.Function(value.code, self.mapping(value.bound))
        if isinstance(value, str):
            return str.encode(value, errors="replace").decode()
        if isinstance(value, ndarray | generic):
            return self.array(value)
        if kind is FixedList:
            self.buffers.append(value.packed[1])
            return value.packed[0]  # type: ignore[no-any-return]
        if isinstance(value, list | tuple):
            return self.sequence(value)
        if isinstance(value, int):
            return _integer(int(value))
        if isinstance(value, dict):
            return self.mapping(value)
        if isinstance(value, Real | Decimal):
            return float(value)
        if callable(value) and self.export:
            return nodes.Handle(self.export(value))
        if isinstance(value, Opaque):
            return nodes.Opaque(value.type_name)
        return self.array(value)

    def mapping(self, items: dict[Any, Any]) -> nodes.Node:
        parts = self.each(chain.from_iterable(items.items()))
        return nodes.Dict([*zip(parts[::2], parts[1::2], strict=True)])

    def sequence(self, items: list[Any] | tuple[Any, ...]) -> nodes.Node:
        is_tuple = isinstance(items, tuple)
        if len(items) >= _LONG_SEQUENCE and (compact := self.compact(items, is_tuple)):
            return compact
        if is_tuple:
            return nodes.Tuple(self.each(items))
        if self.is_for_grader and (listed := self.listed(items)):
            return listed
        return nodes.List(self.each(items))

    def listed(self, items: Sequence[Any]) -> nodes.Node:
        """Return the node of a list of numbers or of short rows of them, or else None."""
        if _are_numbers(items):
            return nodes.List([*items])
        if set(map(type, items)) != {list} or max(map(len, items)) >= _LONG_SEQUENCE:
            return None
        self.containers += len(items)
        if self.containers <= _MOST_CONTAINERS and _are_numbers([*chain.from_iterable(items)]):
            return nodes.Rows([*items])
        self.containers -= len(items)
        return None

    def compact(self, items: Sequence[Any], is_tuple: bool) -> nodes.Node:
        """Return the node of a long sequence whose items can go in the blob, or else None."""
        if isinstance(items[0], int | float | generic):
            numbers = _as_numbers(items)
            if numbers is not None and numbers.ndim == 1 and numbers.dtype.kind != "c":
                dtype: Any = "float64" if numbers.dtype.kind == "f" else "int64"
                self.buffers.append(numbers.astype(dtype, copy=False).tobytes())
                return nodes.Numbers(dtype, len(numbers), is_tuple)
        if not is_tuple and len(items) <= MOST_PAIRS - self.pairs and (sides := _as_sides(items)):
            self.pairs += len(items)
            for side in sides:
                self.buffers.append(asarray(list(map(len, side)), "int64").tobytes())
                self.buffers.append(concatenate(side).tobytes())
            return nodes.Pairs(len(items), (DTYPES[sides[0][0].dtype], DTYPES[sides[1][0].dtype]))
        return None

    def array(self, value: Any) -> nodes.Node:
        numbers = _as_numbers(value)
        if numbers is not None:
            self.buffers.append(numbers.tobytes())
            return nodes.Array(DTYPES[numbers.dtype], numbers.shape, isinstance(value, generic))
        if isinstance(value, ndarray) and value.dtype.kind in "OU":
            return self.each((value.tolist(),))[0]
        if self.strict:
            raise TypeError(f"{type(value).__name__} is not plain data")
        return nodes.Opaque(type(value).__name__[:80])


def _integer(value: int) -> nodes.Node:
    if (bits := value.bit_length()) < 64:
        return value
    return nodes.BigInt(hex(value)) if bits < 1000 else nodes.Opaque("huge int")


def _are_numbers(items: Sequence[Any]) -> bool:
    """Say whether the items are all numbers that MessagePack can hold."""
    if not (kinds := set(map(type, items))) <= _LISTED:
        return False
    return int not in kinds or all(item.bit_length() < 64 for item in items if type(item) is int)


def _as_sides(items: Sequence[Any]) -> list[tuple[ndarray[Any, Any], ...]] | None:
    """Return the pairs' first items and their second items.

    Return None unless every item is a pair, and each side consists of vectors of one type.
    """
    if set(map(type, items)) != {tuple} or set(map(len, items)) != {2}:
        return None
    sides = [tuple(map(itemgetter(side), items)) for side in (0, 1)]
    for side in sides:
        if set(map(type, side)) != {ndarray} or set(map(attrgetter("ndim"), side)) != {1}:
            return None
        if set(map(attrgetter("dtype"), side)) != {side[0].dtype} & DTYPES.keys():
            return None
    return sides


def _as_numbers(value: Any) -> ndarray[Any, Any] | None:
    """Return the value as an array of an allowed type, or None if it does not hold numbers."""
    try:
        array = asarray(value)
    except (ValueError, TypeError):
        return None
    if array.dtype in DTYPES:
        return array
    return array.astype(_WIDEST[array.dtype.kind]) if array.dtype.kind in _WIDEST else None
