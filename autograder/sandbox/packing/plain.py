"""Reads the two commonest packed values several times as fast as `unpack` does.

A plain value is a single number or array. It holds no callback, code, generator or container.
"""

from typing import Any, TypeAlias

import msgspec
from numpy import ndarray

from autograder.sandbox.packing import nodes
from autograder.sandbox.packing.packed import Packed

_Plain: TypeAlias = bool | int | float | nodes.Array
_TUPLE, _DICT = nodes.Tuple.__struct_config__.tag, nodes.Dict.__struct_config__.tag


class _Alone(nodes.Tagged, tag=_TUPLE):
    items: tuple[_Plain]


class _Arguments(nodes.Tagged, tag=_TUPLE):
    items: list[_Plain]


class _NoKeywords(nodes.Tagged, tag=_DICT):
    items: tuple[()]


class _Call(nodes.Tagged, tag=_TUPLE):
    items: tuple[str, _Arguments, _NoKeywords]


_decode_alone = msgspec.msgpack.Decoder(_Alone).decode
_decode_call = msgspec.msgpack.Decoder(_Call).decode


def view_alone(packed: Packed) -> Any:
    """Return the value in a packed tuple of one plain value, or None for anything else.

    An array is a view of the packed bytes, so it cannot be changed, and needs no allowance.
    """
    try:
        (node,) = _decode_alone(packed.tree).items
        if type(node) is nodes.Array:
            return ndarray(node.shape, node.dtype, packed.blob)
    except (ValueError, TypeError, OverflowError, RecursionError):
        return None
    return node


def plain_callee(call: Packed) -> str | None:
    """Return the name in a packed call, if all its arguments are plain and given by position."""
    try:
        return _decode_call(call.tree).items[0]
    except (ValueError, RecursionError):
        return None
