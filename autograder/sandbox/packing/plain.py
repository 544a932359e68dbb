"""Reads calls of only numbers and arrays several times as fast as `unpack` does."""

import math
from typing import Any

import msgspec
from numpy import dtype, ndarray

from autograder.sandbox.packing import nodes

_Plain = bool | int | float | nodes.Array
_TUPLE, _DICT = (node.__struct_config__.tag for node in (nodes.Tuple, nodes.Dict))


class _Arguments(nodes.Tagged, tag=_TUPLE):
    items: list[_Plain]


class _NoKeywords(nodes.Tagged, tag=_DICT):
    items: tuple[()]


class _Call(nodes.Tagged, tag=_TUPLE):
    items: tuple[str, _Arguments, _NoKeywords]


_decode_call = msgspec.msgpack.Decoder(_Call).decode


class PlainCall:
    """A call that passes only numbers and arrays, by position. It serves any call with its tree."""

    def __init__(self, tree: bytes) -> None:
        """Raise ValueError for any other tree, and for one whose blob would hold a scalar."""
        self.name, arguments, _ = _decode_call(tree).items
        # Each part is a number, or else an array's shape, type and place in the blob.
        self._parts: list[Any] = []
        self.blob_bytes = 0
        for node in arguments.items:
            if type(node) is not nodes.Array:
                self._parts.append(node)
            elif node.is_scalar:
                raise ValueError("a scalar")
            else:
                self._parts.append((node.shape, entry := dtype(node.dtype), self.blob_bytes))
                self.blob_bytes += math.prod(node.shape) * entry.itemsize

    def arguments(self, blob: bytes) -> list[Any]:
        """Return the arguments that `unpack` would build from a blob of `blob_bytes`."""
        return [
            ndarray(part[0], part[1], blob, part[2]).copy() if type(part) is tuple else part
            for part in self._parts
        ]
