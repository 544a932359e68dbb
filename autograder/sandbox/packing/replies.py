"""Packs the replies to a batch of calls, so that their numbers can be read in one step.

The trees cross as one list, and the blobs as another. A reply that is a single number or array has
all its contents in its blob, so a few trees serve for most replies.
"""

import math
import struct
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
from numpy import concatenate, dtype, float64, frombuffer, ndarray

from autograder.sandbox.packing import nodes
from autograder.sandbox.packing.packed import DTYPES, WireError
from autograder.sandbox.packing.packer import pack_for_grader

_MOST_TREES_KEPT = 4096
# A longer tree is not that of one number or array, and is not worth keeping.
_MOST_TREE_BYTES = 64

_encode = msgspec.msgpack.Encoder().encode
_pack_float = struct.Struct("d").pack
_FLOAT, _BOOL = (_encode(nodes.Tuple([nodes.Number(name)])) for name in ("float64", "bool"))
_NUMPY_FLOAT = _encode(nodes.Tuple([nodes.Array("float64", (), is_scalar=True)]))


class _Alone(nodes.Tagged, tag=nodes.Tuple.__struct_config__.tag):
    items: tuple[nodes.Array | nodes.Number]


class _Form(NamedTuple):
    shape: tuple[int, ...]
    dtype: dtype[Any]
    nbytes: int


_decode_alone = msgspec.msgpack.Decoder(_Alone).decode
_decode_replies = msgspec.msgpack.Decoder(tuple[list[bytes], list[bytes]]).decode


def pack_alone(value: Any) -> tuple[bytes, bytes]:
    """Return the tree and the blob of `(value,)`, and do so quickly for one number or array."""
    kind = type(value)
    if kind is float:
        return _FLOAT, _pack_float(value)
    if kind is ndarray and (tree := _tree_of(value.dtype, value.shape)):
        return tree, value.tobytes()
    if kind is float64:
        return _NUMPY_FLOAT, _pack_float(value)
    if kind is bool:
        return _BOOL, b"\1" if value else b"\0"
    return pack_for_grader((value,))


@lru_cache(maxsize=_MOST_TREES_KEPT)
def _tree_of(entry: dtype[Any], shape: tuple[int, ...]) -> bytes | None:
    name = DTYPES.get(entry)
    return _encode(nodes.Tuple([nodes.Array(name, shape, is_scalar=False)])) if name else None


def pack_replies(replies: Sequence[tuple[bytes, bytes]]) -> ndarray[Any, Any]:
    """Join packed replies into one array of bytes, which can be sent."""
    return frombuffer(_encode([*zip(*replies, strict=True)] or [[], []]), "uint8")


def unpack_replies(value: Any, most_bytes: int) -> tuple[list[bytes], list[bytes]]:
    """Return the trees and the blobs. Raise WireError if they are malformed or too large."""
    try:
        if memoryview(value).nbytes > most_bytes:
            raise WireError("too large")
        return _decode_replies(value)
    except (ValueError, TypeError, BufferError) as error:
        raise WireError(str(error)) from error


def join_numbers(
    trees: Sequence[bytes], blobs: Sequence[bytes]
) -> tuple[tuple[tuple[int, ...], ...], ndarray[Any, Any]] | None:
    """Return the replies' shapes, and all their entries as one vector.

    Return None unless each reply is a single number or array.
    """
    if not trees or max(map(len, trees)) > _MOST_TREE_BYTES:
        return None
    if not all(forms := [*map(_form_of, trees)]):
        return None
    shapes, dtypes, sizes = zip(*forms, strict=True)
    if sizes != tuple(map(len, blobs)):
        return None
    if dtypes.count(dtypes[0]) == len(dtypes):
        return shapes, frombuffer(b"".join(blobs), dtypes[0])
    return shapes, concatenate([*map(frombuffer, blobs, dtypes)])


@lru_cache(maxsize=_MOST_TREES_KEPT)
def _form_of(tree: bytes) -> _Form | None:
    try:
        (node,) = _decode_alone(tree).items
    except ValueError:
        return None
    shape = node.shape if type(node) is nodes.Array else ()
    return _Form(shape, entry := dtype(node.dtype), math.prod(shape) * entry.itemsize)
