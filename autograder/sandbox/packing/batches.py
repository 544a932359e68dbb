"""Packs a batch of calls for a worker, which builds all their arguments in one step.

A batch is a pickle. It crosses only from the grader, and holds only what `unpack` has built.
"""

import copy
import io
import pickle
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from autograder.sandbox.packing.packed import Packed
from autograder.sandbox.packing.portable import PortableFunction
from autograder.sandbox.packing.unpacker import copied, generator_of, unpack

_MOST_BATCHES_KEPT = 128


class UnpackedBatch(NamedTuple):
    """Some calls, and all the parts of their arguments that a function could change."""

    # Each has a name, the arguments by position and by keyword, and whether one is a generator.
    calls: list[tuple[str, tuple[Any, ...], dict[str, Any], bool]]
    arrays: list[np.ndarray[Any, Any]]
    lists: list[list[Any]]
    dicts: list[dict[Any, Any]]
    # These are the shape, the type and the bytes with which each of the arrays began.
    shapes: list[tuple[int, ...]]
    dtypes: list[np.dtype[Any]]
    contents: list[bytes]


@lru_cache(maxsize=_MOST_BATCHES_KEPT)
def pack_batch(requests: tuple[Packed, ...]) -> np.ndarray[Any, Any]:
    """Return packed calls as one array of bytes. It is kept, since every student gets the same."""
    calls = [
        (name, args, kwargs, Generator in map(type, (*args, *kwargs.values())))
        for name, args, kwargs in map(unpack, requests)
    ]
    parts = [part for _, args, kwargs, _ in calls for part in _parts((*args, *kwargs.values()))]
    arrays = [part for part in parts if type(part) is np.ndarray]
    containers = ([part for part in parts if type(part) is kind] for kind in (list, dict))
    pickler = _Pickler(file := io.BytesIO())
    originals = [pickler.original_of(array).arguments for array in arrays]
    at_first = ([original[field] for original in originals] for field in range(3))
    pickler.dump((calls, arrays, *containers, *at_first))
    return np.frombuffer(file.getvalue(), np.uint8)


def unpack_batch(data: np.ndarray[Any, Any]) -> UnpackedBatch:
    """Build what `pack_batch` packed. Only a worker may call this."""
    return UnpackedBatch(*_Unpickler(io.BytesIO(data.data)).load())


def _parts(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        yield value
        if type(value) in (list, tuple, dict):
            yield from _parts(value.values() if type(value) is dict else value)


def separate_generator(state: Any, seed: Any) -> Generator:
    """Return a generator with its own copy of the seed, which `spawn` would change."""
    return generator_of(state, copy.copy(seed))


def _function(code: bytes, bound: dict[str, Any]) -> PortableFunction:
    return PortableFunction(code, bound, copied)


class _Original:
    """What a worker builds once, and copies for each argument that is equal to it."""

    def __init__(self, build: Callable[..., Any], *arguments: Any) -> None:
        self._build, self.arguments = build, arguments

    def __reduce__(self) -> Any:
        return self._build, self.arguments


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._originals: dict[object, Any] = {}

    def original_of(self, array: np.ndarray[Any, Any]) -> _Original:
        contents = array.shape, array.dtype, array.tobytes()
        original: _Original = self._originals.setdefault(contents, _Original(np.ndarray, *contents))
        return original

    def reducer_override(self, value: Any) -> Any:
        if type(value) is np.ndarray:
            return np.array, (self.original_of(value),)
        if type(value) is Generator:
            bits: Any = value.bit_generator
            seed = _Original(_seed, bits.seed_seq.state)
            return separate_generator, self._originals.setdefault(
                repr((bits.state, bits.seed_seq.state)), (bits.state, seed)
            )
        if type(value) is PortableFunction:
            return _function, (value.code, value.bound)
        return NotImplemented


def _seed(state: dict[str, Any]) -> np.random.SeedSequence:
    return np.random.SeedSequence(**state)


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        # A worker cannot import the grader's modules by name.
        return globals()[name] if module == __name__ else super().find_class(module, name)
