"""Notes the state of a call's arguments, so that a worker can tell whether they were changed."""

from collections.abc import Callable
from itertools import chain
from operator import attrgetter, is_
from typing import Any

from numpy import ndarray
from numpy.random import Generator

from autograder.sandbox.packing.batches import UnpackedBatch
from autograder.sandbox.packing.packer import pack
from autograder.sandbox.packing.portable import PortableFunction

_EXEMPT = int, float, str, Generator, PortableFunction
_shape, _dtype = attrgetter("shape"), attrgetter("dtype")


def snapshot(argument: Any) -> Callable[[], bool]:
    """Note an argument that has just been unpacked. Return a test of whether it is still so."""
    if _is_from_pairs(argument):
        return _snapshot_of_pairs(argument)
    before = _contents(argument)
    return lambda: _contents(argument) == before


def _contents(argument: Any) -> object:
    if type(argument) is ndarray:
        return argument.shape, argument.dtype, argument.tobytes()
    return None if isinstance(argument, _EXEMPT) else pack(argument)


def _is_from_pairs(argument: Any) -> bool:
    """Say whether a list came as `nodes.Pairs`, which is the one node whose arrays are views."""
    if type(argument) is not list or not argument or type(first := argument[0]) is not tuple:
        return False
    return bool(first) and type(first[0]) is ndarray and first[0].base is not None


def _snapshot_of_pairs(pairs: list[Any]) -> Callable[[], bool]:
    """Note the two arrays that all the pairs share, which is far quicker than each pair."""
    originals, shared = [*pairs], [side.base for side in pairs[0]]
    before = [*map(ndarray.tobytes, shared)]

    def is_current() -> bool:
        if len(pairs) != len(originals) or [*map(ndarray.tobytes, shared)] != before:
            return False
        return all(map(is_, pairs, originals)) or pack(pairs) == pack(originals)

    return is_current


class BatchSnapshot:
    """The state of all the arguments of a batch. It cannot tell which call changed one."""

    def __init__(self, batch: UnpackedBatch) -> None:
        self._batch = batch
        self._lengths, self._items = self._of_containers()

    def is_current(self) -> bool:
        """Say whether nothing has changed. Even an equal item in another's place is a change."""
        batch, (lengths, items) = self._batch, self._of_containers()
        return (
            [*map(ndarray.tobytes, batch.arrays)] == batch.contents
            and [*map(_shape, batch.arrays)] == batch.shapes
            and [*map(_dtype, batch.arrays)] == batch.dtypes
            and lengths == self._lengths
            and all(map(is_, items, self._items))
        )

    def _of_containers(self) -> tuple[list[int], list[Any]]:
        lists, dicts = self._batch.lists, self._batch.dicts
        containers = *lists, *dicts, *map(dict.values, dicts)
        return [*map(len, containers)], [*chain.from_iterable(containers)]
