"""Reads a reply of a single number or array several times as fast as `unpack` does."""

from typing import Any

import msgspec
from numpy import ndarray

from autograder.sandbox.packing import nodes
from autograder.sandbox.packing.packed import Packed


class _Alone(nodes.Tagged, tag=nodes.Tuple.__struct_config__.tag):
    items: tuple[bool | int | float | nodes.Array]


_decode = msgspec.msgpack.Decoder(_Alone).decode


def view_alone(packed: Packed) -> Any:
    """Return the value in a packed tuple of one number or array, or None for anything else.

    An array is a view of the packed bytes, so it cannot be changed, and needs no allowance.
    """
    try:
        (node,) = _decode(packed.tree).items
        if type(node) is nodes.Array:
            return ndarray(node.shape, node.dtype, packed.blob)
    except (ValueError, TypeError, OverflowError, RecursionError):
        return None
    return node
