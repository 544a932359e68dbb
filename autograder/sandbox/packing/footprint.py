"""Keeps what a worker sends from taking more of the grader's memory than the worker may use.

A few bytes can stand for a great deal. NumPy pads each string in a list to the longest, turns a
truth value into 8 bytes, and loops over every row of an array that has no entries. So a message is
measured before any of it is built. The figures are estimates, and the same on every machine.
"""

import math
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

# A byte of a message's structure can become this much, as in a list of empty lists.
BYTES_PER_TREE_BYTE = 64
# A number takes this much as an item of a list, and an array this much besides its entries.
NUMBER_BYTES = 40
ARRAY_BYTES = 128
# To compare an entry, the grader may hold it as a float in several arrays, or in a list.
_ENTRY_BYTES = 48
# A character takes 4 bytes in an array of text, and several such arrays may exist at once.
_CHARACTER_BYTES = 16
# In an array of text, NumPy gives each number this many characters.
_CHARACTERS_OF_A_NUMBER = 32
# OpenBLAS maps a stack and a buffer for each of its threads, and ends the process if it cannot.
_BLAS_BYTES = 40 * 2**20 * min(os.cpu_count() or 1, 64)


class TooLargeError(Exception):
    """A value is past the size that the grader accepts."""


class Extent(NamedTuple):
    """What a value becomes if the grader turns it into arrays, or loops over it."""

    # The shape is None if the value is ragged, so that only its parts can become arrays.
    shape: tuple[int, ...] | None
    # This is the width of an entry in characters, or 0 if there is no text.
    characters: int
    nbytes: int


@lru_cache(maxsize=1024)
def regular(shape: tuple[int, ...], characters: int = 0) -> Extent:
    """Return the extent of a value that can become one array of this shape."""
    rows, entries = -1, 1
    for length in shape:
        rows += entries
        # An empty axis hides the other axes only until something is summed along it.
        entries *= length or 1
    entry_bytes = _ENTRY_BYTES + _CHARACTER_BYTES * characters
    return Extent(shape, characters, max(rows, 0) * ARRAY_BYTES + entries * entry_bytes)


SCALAR = regular(())


def text_of(length: int) -> Extent:
    """Return the extent of a string."""
    return regular((), max(length, _CHARACTERS_OF_A_NUMBER))


def sequence_of(parts: Sequence[Extent]) -> Extent:
    """Return the extent of a list or tuple of these parts."""
    if not parts:
        return _EMPTY
    shapes, characters, sizes = zip(*parts, strict=True)
    if shapes[0] is not None and shapes.count(shapes[0]) == len(shapes):
        whole = regular((len(parts), *shapes[0]), max(characters))
        return Extent(whole.shape, whole.characters, max(whole.nbytes, sum(sizes)))
    return Extent(None, 0, sum(sizes))


_EMPTY = regular((0,))


class Allowance:
    """The memory that a worker's messages may take in the grader."""

    def __init__(self, nbytes: float = math.inf) -> None:
        self.nbytes = nbytes
        # The last message that was unpacked takes this much for as long as it is kept.
        self.last_kept = 0

    def admit(self, kept: int, converted: int = 0) -> None:
        """Raise TooLargeError unless there is room to keep a message, and to convert it."""
        self.last_kept = kept
        if kept + converted > self.nbytes:
            raise TooLargeError


_limiting = threading.RLock()


@contextmanager
def growth_limited(nbytes: int) -> Iterator[None]:
    """Have this process raise MemoryError rather than grow by more than this. It needs Linux.

    A test's callback runs in the grader, and no measure of its arguments can tell what it will
    make of them: a kernel turns two long columns into a matrix of gigabytes.
    """
    # The limit belongs to the whole process, so only one thread at a time may change it.
    if sys.platform != "linux" or not _limiting.acquire(blocking=False):
        yield
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    try:
        in_use = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
        limit = in_use + nbytes + _BLAS_BYTES
        if soft == resource.RLIM_INFINITY or limit < soft:
            resource.setrlimit(resource.RLIMIT_AS, (limit, hard))
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, (soft, hard))
        _limiting.release()
