"""Builds a value from packed bytes that anyone may have written. Nothing is unpickled."""

from collections.abc import Callable, Iterable
from itertools import accumulate, chain, pairwise
from typing import Any, TypeAlias

import msgspec
from numpy import bool_, float64, ndarray, uint32, zeros
from numpy.random import PCG64, Generator, SeedSequence
from numpy.random.bit_generator import ISeedSequence

from autograder.sandbox.packing import nodes
from autograder.sandbox.packing.footprint import BYTES_PER_TREE_BYTE, Allowance, TooLargeError
from autograder.sandbox.packing.packed import DTYPES, MOST_PAIRS, Opaque, Packed, WireError
from autograder.sandbox.packing.packer import AS_THEY_ARE, pack_for_grader
from autograder.sandbox.packing.portable import PortableFunction

_BY_NAME = {name: dtype for dtype, name in DTYPES.items()}
# Most messages are this small, and cannot grow past the least limit, so they are not measured. The
# exceptions have many containers or an odd array: an empty one, or one of over two dimensions.
_SMALL_TREE, _SMALL_BLOB, _FEW_CONTAINERS = 256, 2**14, 16
_HANDLE_TAG: Any = nodes.Handle.__struct_config__.tag

_decode: Callable[[bytes], nodes.Node] = msgspec.msgpack.Decoder(nodes.Node).decode
_decode_state = msgspec.json.Decoder(dict[str, str | int | dict[str, int]]).decode

Resolve: TypeAlias = Callable[[int], Callable[..., Any]]


def unpack(
    packed: Packed, resolve: Resolve | None = None, allowance: Allowance | None = None
) -> Any:
    """Decode bytes that anyone may have written. Raise TooLargeError if over the `allowance`."""
    try:
        unpacker = _Unpacker(packed.blob, resolve)
        if allowance is None:
            return unpacker.each((_decode(packed.tree),))[0]
        if len(packed.tree) > _SMALL_TREE or len(packed.blob) > _SMALL_BLOB:
            return unpacker.each((_decode_within(allowance, packed),))[0]
        value = unpacker.each((_decode(packed.tree),))[0]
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
    if _HANDLE_TAG not in packed.tree:  # However a tag is encoded, its own byte is there.
        return False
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
    if kind is ndarray and value.dtype in DTYPES:
        return value.copy()
    if kind in AS_THEY_ARE or kind in (float64, bool_) or callable(value):
        return value
    return unpack(pack_for_grader(value))


class _Unpacker(msgspec.Struct):
    blob: bytes
    resolve: Resolve | None
    offset: int = 0
    has_odd_array: bool = False
    containers: int = 0
    pairs: int = 0

    def each(self, found: Iterable[nodes.Node]) -> list[Any]:
        """Return the nodes' values. What a call usually holds is spared the cost of `other`."""
        values: list[Any] = []
        for node in found:
            if type(node) is nodes.Array:
                array: Any = ndarray(node.shape, _BY_NAME[node.dtype], self.blob, self.offset)
                self.offset += (size := array.nbytes)
                if not size or len(node.shape) > 2:
                    self.has_odd_array = True
                values.append(array.copy()[()] if node.is_scalar else array.copy())
            elif type(node) in nodes.PLAIN:
                values.append(node)
            else:
                self.containers += 1
                if type(node) is nodes.Tuple:
                    values.append(tuple(self.each(node.items)))
                elif type(node) is nodes.List:
                    is_plain = nodes.PLAIN.issuperset(map(type, node.items))
                    values.append(node.items if is_plain else self.each(node.items))
                elif type(node) is nodes.Dict:
                    values.append(self.mapping(node) if node.items else {})
                else:
                    values.append(self.other(node))
        return values

    def mapping(self, node: nodes.Dict) -> dict[Any, Any]:
        parts = self.each(chain.from_iterable(node.items))
        return dict(zip(parts[::2], parts[1::2], strict=True))

    def other(self, node: nodes.Node) -> Any:
        match node:
            case nodes.Number():
                number = ndarray((), _BY_NAME[node.dtype], self.blob, self.offset)
                self.offset += number.nbytes
                return number.item()
            case nodes.State():
                return _decode_state(node.text)
            case nodes.Rows():
                self.containers += len(node.items)
                return node.items
            case nodes.Generator():
                return self.generator(node)
            case nodes.BigInt():
                return int(node.digits, 16)
            case nodes.Numbers():
                numbers = self.take(node.dtype, (node.length,)).tolist()
                return tuple(numbers) if node.is_tuple else numbers
            case nodes.Pairs():
                self.pairs += node.length
                if self.pairs > MOST_PAIRS:
                    raise ValueError("too many pairs")
                return list(
                    zip(*(self.vectors(dtype, node.length) for dtype in node.dtypes), strict=True)
                )
            case nodes.Handle():
                return self.resolve(node.number) if self.resolve else Opaque("function")
            case nodes.Function():
                return PortableFunction(node.code, self.each((node.bound,))[0], copied)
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
        state, seed = self.each((node.state, node.seed))
        # The seed travels too, for `rng.spawn`. The pool size is not the sender's to choose.
        return generator_of(state, SeedSequence(**{**seed, "pool_size": 4}))


class _Unseeded(ISeedSequence):
    def generate_state(self, n_words: int, dtype: Any = uint32) -> Any:
        return zeros(n_words, dtype)


_UNSEEDED: Any = _Unseeded()


def generator_of(state: Any, seed: SeedSequence) -> Generator:
    """Return a generator in this state. It is not seeded first, which is most of the usual cost."""
    bits: Any = PCG64(_UNSEEDED)
    bits.__setstate__((state, seed))
    return Generator(bits)
