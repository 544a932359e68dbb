"""Records the examples that Hypothesis generates, so that a whole class meets the same ones."""

import hashlib
import tempfile
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np
import platformdirs

from autograder import testing
from autograder.cores import all_cores, start_aside
from autograder.errors import CourseError
from autograder.files import write_atomically
from autograder.grading.collect import Test
from autograder.sandbox.wire import Packed, pack, pack_to_store, unpack

# A fork takes time too, so drawing is shared among few processes, with several tests each.
_MOST_PROCESSES, _LEAST_TESTS_EACH = 4, 8


class Examples(msgspec.Struct, kw_only=True):
    """The drawn arguments of each test and each of its `parametrize` cases, smallest first."""

    format: Literal[1] = 1
    seed: int
    examples: dict[str, list[list[Packed]]]

    def to_bytes(self) -> bytes:
        """Return the file that is stored with the results."""
        return msgspec.msgpack.encode(self)

    def cases(self, test: Test) -> list[dict[str, Any]]:
        """Return the arguments of each run of a test's body."""
        return [
            parameters | unpack(drawn)
            for parameters, examples in zip(test.parameters, self.examples[test.name], strict=True)
            for drawn in examples
        ]


def draw_examples(tests: list[Test], path: Path, seed: int) -> Examples:
    """Draw each test's examples for a seed, without running the test."""
    import hypothesis.configuration

    def draw(share: list[Test]) -> dict[str, list[list[Packed]]]:
        return {
            test.name: [_draw(test, case, path, seed) for case in test.parameters] for test in share
        }

    with tempfile.TemporaryDirectory(prefix="linlab-") as home:
        # Otherwise Hypothesis leaves a folder wherever the command is run.
        hypothesis.configuration.set_hypothesis_home_dir(home)
        try:
            examples = draw(tests[:1])  # This sets Hypothesis up, once for all the processes.
            count = min(all_cores(), _MOST_PROCESSES, len(tests) // _LEAST_TESTS_EACH) or 1
            own, *others = (tests[1 + first :: count] for first in range(count))
            waits = [start_aside(partial(draw, share)) for share in others]
            examples |= draw(own)
            for wait in waits:
                examples |= wait()
        finally:
            hypothesis.configuration.set_hypothesis_home_dir(None)
    return Examples(seed=seed, examples={test.name: examples[test.name] for test in tests})


def cache_path(path: Path, seed: int) -> Path:
    """Return where the user's cache keeps a test file's examples. All they depend on is hashed."""
    # Hypothesis is slow to import, so the date of its installation stands for its version.
    spec = find_spec("hypothesis")
    installed = spec and spec.origin and Path(spec.origin).stat().st_mtime_ns
    key = hashlib.sha256(f"{seed} {installed} {np.__version__}".encode())
    engine = [*sorted(Path(testing.__file__).parent.rglob("*.py")), Path(__file__)]
    engine.append(Path(__file__).with_name("collect.py"))
    for source in (path, *engine):
        key.update(source.read_bytes())
    return platformdirs.user_cache_path("linlab") / f"{key.hexdigest()}.msgpack"


def cached_examples(tests: list[Test], path: Path, seed: int) -> Examples:
    """Return the examples from the user's cache, drawing them only the first time."""
    cached = cache_path(path, seed)
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.msgpack.decode(cached.read_bytes(), type=Examples)
    examples = draw_examples(tests, path, seed)
    with suppress(OSError):
        write_atomically(cached, examples.to_bytes())
    return examples


def _draw(test: Test, parameters: dict[str, Any], path: Path, seed: int) -> list[Packed]:
    import hypothesis

    handle = getattr(test.function, "hypothesis", None)
    if handle is None:
        return [pack({})]
    drawn: dict[Packed, None] = {}

    def recorder(**arguments: Any) -> None:
        for name in ("student", *parameters):
            del arguments[name]
        drawn[pack_to_store(arguments)] = None

    body, handle.inner_test = handle.inner_test, recorder
    # Each test has a stream of its own, so that adding a test changes no other's examples.
    own_seed = int.from_bytes(hashlib.sha256(f"{seed} {test.name}".encode()).digest()[:8])
    try:
        hypothesis.seed(own_seed)(test.function)(student=None, **parameters)
    except Exception as error:
        raise CourseError(f"{path}: {test.name} cannot be recorded: {error}") from error
    finally:
        handle.inner_test = body
    return sorted(drawn, key=lambda packed: len(packed.blob))
