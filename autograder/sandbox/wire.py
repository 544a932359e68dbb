"""Turns values into bytes and back. Only data reaches the grader, and nothing is unpickled.

A value becomes a typed MessagePack tree plus one blob with the contents of its arrays, in order.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, pairwise
from numbers import Real
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple, TypeAlias, get_args

import msgspec
from numpy import asarray, bool_, concatenate, float64, generic, ndarray
from numpy.random import PCG64, Generator, SeedSequence

from autograder.sandbox.packing import nodes
from autograder.sandbox.packing.footprint import BYTES_PER_TREE_BYTE, Allowance, TooLargeError
from autograder.sandbox.packing.nodes import DType
from autograder.sandbox.packing.portable import PortableFunction

_DTYPES: dict[Any, DType] = {asarray(0, name).dtype: name for name in get_args(DType)}
_BY_NAME = {name: dtype for dtype, name in _DTYPES.items()}
_WIDEST = {"i": "int64", "u": "uint64", "f": "float64", "c": "complex128"}
# Longer sequences of numbers travel as arrays, which keeps the tree small.
_LONG_SEQUENCE = 256
_LARGE_BYTES = 2**16
# One value may hold only this many pairs, since a pair takes far more memory unpacked than packed.
_MOST_PAIRS = 200_000
# A list that holds one list twice, many levels deep, is small until it is written out.
_MOST_CONTAINERS = 500_000
# Most messages are this small, and cannot grow past the least limit, so they are not measured. The
# exceptions have many containers or an odd array: an empty one, or one of over two dimensions.
_SMALL_TREE, _SMALL_BLOB, _FEW_CONTAINERS = 256, 2**14, 16
_CONTAINERS = frozenset((list, tuple, dict))
_FLOATS = frozenset((float, float64))
_AS_THEY_ARE = frozenset((bool, float, type(None)))


class WireError(Exception):
    """The bytes are not a value."""


@dataclass(frozen=True)
class Opaque:
    """Stands for an object that is not data. Only the name of its type crosses."""

    type_name: str


class Packed(NamedTuple):
    """An encoded value. `tree` holds its structure, and `blob` the contents of its arrays."""

    tree: bytes
    blob: bytes


class FixedList(list[Any]):
    """A long list of data that a test sends to every student. It is packed only the first time.

    It must not be changed after that. It arrives as an ordinary list.
    """

    @cached_property
    def packed(self) -> tuple[nodes.Node, bytes]:
        packer = _Packer(None, strict=True)
        return packer.node(list(self)), b"".join(packer.buffers)


_encode = msgspec.msgpack.Encoder().encode
_decode: Callable[[bytes], nodes.Node] = msgspec.msgpack.Decoder(nodes.Node).decode

Export: TypeAlias = Callable[[Callable[..., Any]], int]
Resolve: TypeAlias = Callable[[int], Callable[..., Any]]


def pack(value: object, export: Export | None = None, *, strict: bool = False) -> Packed:
    """Encode a value. `export` gives a callable its handle.

    Anything else that is not data becomes opaque, or is a TypeError if `strict`.
    """
    packer = _Packer(export, strict)
    return Packed(_encode(packer.node(value)), b"".join(packer.buffers))


def pack_to_store(value: object) -> Packed:
    """Encode plain data for a file. Even a portable function is a TypeError, as code goes stale."""
    packer = _Packer(None, strict=True, takes_code=False)
    return Packed(_encode(packer.node(value)), b"".join(packer.buffers))


def pack_for_grader(value: object, export: Export | None = None) -> Packed:
    """Encode a worker's value. Raise TooLargeError if it has too many containers, or a cycle."""
    packer = _Packer(export, strict=False, is_for_grader=True)
    try:
        return Packed(_encode(packer.node(value)), b"".join(packer.buffers))
    except RecursionError:
        raise TooLargeError from None


def unpack(
    packed: Packed, resolve: Resolve | None = None, allowance: Allowance | None = None
) -> Any:
    """Decode bytes that anyone may have written. Raise TooLargeError if over the `allowance`."""
    try:
        unpacker = _Unpacker(packed.blob, resolve)
        if allowance is None:
            return unpacker.value(_decode(packed.tree))
        if len(packed.tree) > _SMALL_TREE or len(packed.blob) > _SMALL_BLOB:
            return unpacker.value(_decode_within(allowance, packed))
        value = unpacker.value(_decode(packed.tree))
        if unpacker.has_odd_array or unpacker.containers > _FEW_CONTAINERS:
            _decode_within(allowance, packed)
        else:
            allowance.admit(BYTES_PER_TREE_BYTE * len(packed.tree) + len(packed.blob))
        return value
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError) as error:
        raise WireError(str(error)) from error


def _decode_within(allowance: Allowance, packed: Packed) -> nodes.Node:
    kept = BYTES_PER_TREE_BYTE * len(packed.tree) + len(packed.blob)
    allowance.admit(kept)
    try:
        root = _decode(packed.tree)
    except RecursionError:
        raise TooLargeError from None
    measurer = nodes.Measurer()
    converted = measurer.converted_bytes(root)
    # While the value is built, the blob exists twice.
    allowance.admit(kept + measurer.object_bytes, max(converted, len(packed.blob)))
    return root


def has_handle(packed: Packed) -> bool:
    """Say whether a value that has been unpacked before holds a callable of its sender's."""
    pending: list[object] = [_decode(packed.tree)]
    while pending:
        if type(node := pending.pop()) is nodes.Handle:
            return True
        if isinstance(node, nodes.Tagged) and type(node) is not nodes.Array:
            pending += msgspec.structs.astuple(node)
        elif isinstance(node, list | tuple):
            pending += node
    return False


def copied(value: Any) -> Any:
    """Return a value as it would arrive at the other end of a pipe. A callable stays as it is."""
    kind = type(value)
    if kind is ndarray and value.dtype in _DTYPES:
        return value.copy()
    if kind in _AS_THEY_ARE or kind in (float64, bool_) or callable(value):
        return value
    return unpack(pack_for_grader(value))


def pack_many(values: list[Packed]) -> ndarray[Any, Any]:
    """Join values that are already packed into one array of bytes, which can be sent."""
    data = _encode(values)
    return ndarray(len(data), "uint8", data)


def unpack_many(value: Any, most_bytes: float = math.inf) -> list[Packed]:
    """Split what `pack_many` made. Raise WireError if it is malformed or over `most_bytes`."""
    try:
        if memoryview(value).nbytes > most_bytes:
            raise WireError("too large")
        return msgspec.msgpack.decode(value, type=list[Packed])
    except (ValueError, TypeError, BufferError) as error:
        raise WireError(str(error)) from error


class _Packer:
    def __init__(
        self,
        export: Export | None,
        strict: bool,
        is_for_grader: bool = False,
        takes_code: bool = True,
    ) -> None:
        self.takes_code = takes_code
        self.is_for_grader = is_for_grader
        self.containers_left = _MOST_CONTAINERS if is_for_grader else math.inf
        self.export = export
        self.strict = strict
        self.buffers: list[bytes | memoryview] = []
        self.pairs = 0

    def node(self, value: Any) -> nodes.Node:
        kind = type(value)
        if (kind is ndarray or kind is float64) and (dtype := _DTYPES.get(value.dtype)):
            is_lent = value.nbytes > _LARGE_BYTES and value.flags.c_contiguous
            self.buffers.append(value.data if is_lent else value.tobytes())
            return nodes.Array(dtype, value.shape, kind is float64)
        if kind in _AS_THEY_ARE or (kind is str and value.isascii()):
            return value  # type: ignore[no-any-return]
        if kind is int:
            return _integer(value)
        if kind in _CONTAINERS:
            self.containers_left -= 1
            if self.containers_left < 0:
                raise TooLargeError
            return self.mapping(value) if kind is dict else self.sequence(value)
        if isinstance(value, Generator) and isinstance(value.bit_generator, PCG64):
            bits: Any = value.bit_generator
            return nodes.Generator(self.node(bits.state), self.node(bits.seed_seq.state))
        if kind is PortableFunction and self.takes_code:
            return nodes.Function(value.code, self.node(value.bound))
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
        pairs = zip(map(self.node, items), map(self.node, items.values()), strict=True)
        return nodes.Dict(list(pairs) if items else [])

    def sequence(self, items: list[Any] | tuple[Any, ...]) -> nodes.Node:
        is_tuple = isinstance(items, tuple)
        if len(items) >= _LONG_SEQUENCE and (compact := self.compact(items, is_tuple)):
            return compact
        if is_tuple:
            return nodes.Tuple([*map(self.node, items)])
        # Loops leave NumPy's floats in their lists. They travel as Python's, as in a long list.
        if self.is_for_grader and _FLOATS.issuperset(map(type, items)):
            return nodes.List([*map(float, items)])
        return nodes.List([*map(self.node, items)])

    def compact(self, items: Sequence[Any], is_tuple: bool) -> nodes.Node:
        """Return the node of a long sequence whose items can go in the blob, or else None."""
        if isinstance(items[0], int | float | generic):
            numbers = _as_numbers(items)
            if numbers is not None and numbers.ndim == 1 and numbers.dtype.kind != "c":
                dtype: Any = "float64" if numbers.dtype.kind == "f" else "int64"
                self.buffers.append(numbers.astype(dtype, copy=False).tobytes())
                return nodes.Numbers(dtype, len(numbers), is_tuple)
        if not is_tuple and len(items) <= _MOST_PAIRS - self.pairs and (sides := _as_sides(items)):
            self.pairs += len(items)
            for side in sides:
                self.buffers.append(asarray(list(map(len, side)), "int64").tobytes())
                self.buffers.append(concatenate(side).tobytes())
            return nodes.Pairs(len(items), (_DTYPES[sides[0][0].dtype], _DTYPES[sides[1][0].dtype]))
        return None

    def array(self, value: Any) -> nodes.Node:
        numbers = _as_numbers(value)
        if numbers is not None:
            self.buffers.append(numbers.tobytes())
            return nodes.Array(_DTYPES[numbers.dtype], numbers.shape, isinstance(value, generic))
        if isinstance(value, ndarray) and value.dtype.kind in "OU":
            return self.node(value.tolist())
        if self.strict:
            raise TypeError(f"{type(value).__name__} is not plain data")
        return nodes.Opaque(type(value).__name__[:80])


def _integer(value: int) -> nodes.Node:
    if (bits := value.bit_length()) < 64:
        return value
    return nodes.BigInt(hex(value)) if bits < 1000 else nodes.Opaque("huge int")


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
        if set(map(attrgetter("dtype"), side)) != {side[0].dtype} & _DTYPES.keys():
            return None
    return sides


def _as_numbers(value: Any) -> ndarray[Any, Any] | None:
    """Return the value as an array of an allowed type, or None if it does not hold numbers."""
    try:
        array = asarray(value)
    except (ValueError, TypeError):
        return None
    if array.dtype in _DTYPES:
        return array
    return array.astype(_WIDEST[array.dtype.kind]) if array.dtype.kind in _WIDEST else None


class _Unpacker:
    def __init__(self, blob: bytes, resolve: Resolve | None) -> None:
        self.blob = blob
        self.offset = 0
        self.has_odd_array = False
        self.pairs = self.containers = 0
        self.resolve = resolve

    def value(self, node: nodes.Node) -> Any:
        # The commonest nodes come first, and are spared the cost of `match` and of `take`.
        if type(node) is nodes.Array:
            array: Any = ndarray(node.shape, _BY_NAME[node.dtype], self.blob, self.offset).copy()
            self.offset += (size := array.nbytes)
            if not size or len(node.shape) > 2:
                self.has_odd_array = True
            return array[()] if node.is_scalar else array
        if not isinstance(node, nodes.Tagged):
            return node
        self.containers += 1
        if type(node) is nodes.Tuple:
            return tuple(map(self.value, node.items))
        if type(node) is nodes.List:
            return list(map(self.value, node.items))
        if type(node) is nodes.Dict:
            if not node.items:
                return {}
            return {self.value(key): self.value(item) for key, item in node.items}
        if type(node) is nodes.BigInt:
            return int(node.digits, 16)
        if type(node) is nodes.Generator:
            return self.generator(node)
        match node:
            case nodes.Numbers():
                numbers = self.take(node.dtype, (node.length,)).tolist()
                return tuple(numbers) if node.is_tuple else numbers
            case nodes.Pairs():
                self.pairs += node.length
                if self.pairs > _MOST_PAIRS:
                    raise ValueError("too many pairs")
                return list(
                    zip(*(self.vectors(dtype, node.length) for dtype in node.dtypes), strict=True)
                )
            case nodes.Handle():
                return self.resolve(node.number) if self.resolve else Opaque("function")
            case nodes.Function():
                return PortableFunction(node.code, self.value(node.bound), copied)
            case nodes.Opaque():
                return Opaque(node.type_name)

    def take(self, dtype: str, shape: tuple[int, ...]) -> ndarray[Any, Any]:
        array: ndarray[Any, Any] = ndarray(shape, dtype, self.blob, self.offset)
        self.offset += array.nbytes
        return array.copy()

    def vectors(self, dtype: str, count: int) -> list[ndarray[Any, Any]]:
        lengths = self.take("int64", (count,)).tolist()
        if min(lengths) < 0:
            raise ValueError("a negative length")
        data = self.take(dtype, (sum(lengths),))
        # The vectors are views that do not overlap, which are far quicker to make than copies.
        if min(lengths) == max(lengths):
            return list(data.reshape(count, lengths[0]))
        return [data[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]

    def generator(self, node: nodes.Generator) -> Generator:
        state, seed = self.value(node.state), self.value(node.seed)
        # The seed travels too, for `rng.spawn`. The pool size is not the sender's to choose.
        bits = PCG64(SeedSequence(**{**seed, "pool_size": 4}))
        bits.state = state
        return Generator(bits)
