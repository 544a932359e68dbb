"""Turns values into bytes and back. Only data reaches the grader, and it unpickles nothing.

The work is done in `packing/`. This module gathers its names, and joins values that are packed.
"""

import math
from typing import Any

import msgspec
from numpy import ndarray

from autograder.sandbox.packing.packed import Opaque as Opaque
from autograder.sandbox.packing.packed import Packed as Packed
from autograder.sandbox.packing.packed import WireError as WireError
from autograder.sandbox.packing.packer import Export as Export
from autograder.sandbox.packing.packer import FixedList as FixedList
from autograder.sandbox.packing.packer import pack as pack
from autograder.sandbox.packing.packer import pack_for_grader as pack_for_grader
from autograder.sandbox.packing.packer import pack_to_store as pack_to_store
from autograder.sandbox.packing.unpacker import Resolve as Resolve
from autograder.sandbox.packing.unpacker import copied as copied
from autograder.sandbox.packing.unpacker import has_handle as has_handle
from autograder.sandbox.packing.unpacker import unpack as unpack


def pack_many(values: list[Packed]) -> ndarray[Any, Any]:
    """Join values that are already packed into one array of bytes, which can be sent."""
    data = msgspec.msgpack.encode(values)
    return ndarray(len(data), "uint8", data)


def unpack_many(value: Any, most_bytes: float = math.inf) -> list[Packed]:
    """Split what `pack_many` made. Raise WireError if it is malformed or over `most_bytes`."""
    try:
        if memoryview(value).nbytes > most_bytes:
            raise WireError("too large")
        return msgspec.msgpack.decode(value, type=list[Packed])
    except (ValueError, TypeError, BufferError) as error:
        raise WireError(str(error)) from error
