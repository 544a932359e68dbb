"""Notes the state of a call's arguments, so that a worker can tell whether they were changed."""

from contextlib import suppress
from itertools import chain
from operator import attrgetter, is_
from typing import Any

from numpy import ndarray
from numpy.random import Generator

from autograder.sandbox.packing.batches import UnpackedBatch
from autograder.sandbox.packing.packer import pack
from autograder.sandbox.packing.portable import PortableFunction

# A longer list of sparse rows is compared by its bytes alone, which is several times quicker.
_MANY_ROWS = 256
_EXEMPT = int, float, str, Generator, PortableFunction
_form = attrgetter("shape", "dtype")


def snapshot(argument: Any) -> object:
    """Return something that is equal to a later snapshot only if the argument is as it was."""
    if type(argument) is ndarray:
        return argument.shape, argument.dtype, argument.tobytes()
    if type(argument) is list and len(argument) > _MANY_ROWS and type(argument[0]) is tuple:
        with suppress(TypeError, ValueError, BufferError):  # Only tuples of arrays can be joined.
            return len(argument), b"".join(chain.from_iterable(argument))
    return None if isinstance(argument, _EXEMPT) else pack(argument)


class BatchSnapshot:
    """The state of all the arguments of a batch. It cannot tell which call changed one."""

    def __init__(self, batch: UnpackedBatch) -> None:
        self._batch = batch
        self._contents, self._items = self._take()

    def is_current(self) -> bool:
        """Say whether nothing has changed. Even an equal item in another's place is a change."""
        contents, items = self._take()
        return contents == self._contents and all(map(is_, items, self._items))

    def _take(self) -> tuple[object, list[Any]]:
        _, arrays, lists, dicts = self._batch
        containers = *lists, *dicts, *map(dict.values, dicts)
        contents = [*map(ndarray.tobytes, arrays)], [*map(_form, arrays)], [*map(len, containers)]
        return contents, [*chain.from_iterable(containers)]
