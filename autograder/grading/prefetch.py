"""Records which calls the tests make, so that a student's worker can answer them in one batch.

A round trip costs several times what a small call does. A wrong guess costs only time, because a
reply is used only for the very call that the test then makes.
"""

import copy
import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, takewhile
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from msgspec.msgpack import encode

from autograder.course.modules import import_reference
from autograder.grading.collect import Test, body_errors
from autograder.grading.proxy import Student
from autograder.grading.suite import Suite
from autograder.sandbox.channel import generator_states, restore_generators
from autograder.sandbox.module import SandboxedModule
from autograder.sandbox.packing.replies import join_numbers
from autograder.sandbox.protocol import FaultError
from autograder.sandbox.remote import PrefetchedReply
from autograder.sandbox.wire import Packed, pack, unpack
from autograder.testing.compare import Expected, Mismatch, Watched
from autograder.testing.expected import ExpectedValues

_MOST_BYTES = 2**20
_LARGE_CALL_BYTES = 2**14
_MOST_REMEMBERED = 1000


@dataclass
class RecordedCalls:
    """The calls that one test makes on the reference."""

    calls: list[Packed]
    # These are the hashes of the lists of replies on which the test has passed.
    passed: set[bytes] = field(default_factory=set, kw_only=True)
    # A test that never sees a result has these, and depends on nothing else.
    expected: ExpectedValues | None = field(default=None, kw_only=True)


# Maps a test's name to its recorded calls, for adjacent tests whose calls are sent together.
Batch = dict[str, RecordedCalls]


class Prefetched(NamedTuple):
    """One test's recorded calls, and a student's replies to as many of them as were answered.

    A test learns of the student's code only through its replies. So if the test once passed on
    these replies, having made these calls and no other, it would pass again and need not be run.
    """

    recorded: RecordedCalls
    replies: Sequence[PrefetchedReply]

    def is_sure_to_pass(self) -> bool:
        """Say whether the replies are known to pass, so that the test need not be run."""
        if (expected := self.recorded.expected) is None:
            return self.has_passed_before()
        if joined := join_numbers(*self._trees_and_blobs()):
            return expected.are_met_by_joined(*joined) or self.has_passed_before()
        try:  # Opening each reply costs more than the hash does.
            return self.has_passed_before() or expected.are_met_by(
                reply().value for reply in self.replies
            )
        except FaultError:
            return False

    def has_passed_before(self) -> bool:
        """Say whether the test has passed on these replies, byte for byte."""
        return self._hash() in self.recorded.passed

    def remember_as_passing(self) -> None:
        """Note that the test passed, and that it used all of these replies and no other."""
        if len(self.recorded.passed) < _MOST_REMEMBERED:
            self.recorded.passed.add(self._hash())

    def _hash(self) -> bytes:
        return hashlib.sha256(encode(self._trees_and_blobs())).digest()

    def _trees_and_blobs(self) -> tuple[list[bytes], list[bytes]]:
        return [reply.tree for reply in self.replies], [reply.blob for reply in self.replies]


def prefetch(program: SandboxedModule, batch: Batch) -> dict[str, Prefetched]:
    """Make all of a batch's calls in one round trip, and return the replies by test."""
    calls = [call for recorded in batch.values() for call in recorded.calls]
    replies = iter(program.call_ahead(calls))
    return {
        name: Prefetched(recorded, list(islice(replies, len(recorded.calls))))
        for name, recorded in batch.items()
    }


class CallRecorder:
    """Runs each hidden test once on the reference, to learn which calls it makes."""

    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._batches: dict[str, list[Batch]] = suite.batches

    def runs(self, exercise: str) -> list[Batch]:
        """Return an exercise's batches. The public tests have none, having no reference."""
        if exercise not in self._batches:
            is_hidden = self._suite.kind == "hidden"
            self._batches[exercise] = self._record_batches(exercise) if is_hidden else []
        return self._batches[exercise]

    def _record_batches(self, exercise: str) -> list[Batch]:
        batches: list[Batch] = [{}]
        # A test at scale has limits of its own, and those after it may share its calls.
        for test in takewhile(lambda test: not test.scale_seconds, self._suite.tests[exercise]):
            recorded = self._record_calls(test)
            if not recorded or _has_large_call(recorded):
                batches.append({})
            if recorded:
                batches[-1][test.name] = recorded
        return [batch for batch in batches if batch]

    def _record_calls(self, test: Test) -> RecordedCalls | None:
        """Return the test's calls, or None if they cannot be sent ahead."""
        recording = _Recording(import_reference(self._suite.assignment))
        student = _WatchedStudent(recording.call, recording.note)
        try:
            with np.errstate(all="ignore"):
                for case in self._suite.cases[test.name]:
                    test.body(student=student, **case)
        except body_errors():
            return None
        if not 0 < sum(call.nbytes for call in recording.calls) < _MOST_BYTES:
            return None
        return RecordedCalls(recording.calls, expected=recording.expected_values())


def _has_large_call(recorded: RecordedCalls) -> bool:
    """Say whether a test should wait until those before it pass, since it can take long to fail."""
    return any(call.nbytes > _LARGE_CALL_BYTES for call in recorded.calls)


class _Recording:
    """Answers one test's calls from the reference, and notes them."""

    def __init__(self, reference: ModuleType) -> None:
        self.calls: list[Packed] = []
        self._reference = reference
        self._expected: list[Expected] = []
        # A test can learn from a generator how far the function has advanced it.
        self._lends_a_generator = False

    def call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        # Strict packing refuses a callback that runs in the grader, which its test may watch.
        self.calls.append(pack((name, args, kwargs), strict=True))
        _, own_args, own_kwargs = unpack(self.calls[-1])
        value = getattr(self._reference, name)(*own_args, **own_kwargs)
        restore_generators(args, kwargs, states := generator_states(own_args, own_kwargs))
        self._lends_a_generator |= bool(states)
        return unpack(pack(value, strict=True))

    def note(self, expected: Expected) -> None:
        """Note what the last call was compared with, unless an earlier one is unaccounted for."""
        if len(self._expected) == len(self.calls) - 1:
            self._expected.append(copy.deepcopy(expected))

    def expected_values(self) -> ExpectedValues | None:
        """Return the expected values, if the test has learned nothing else from its calls."""
        if len(self._expected) == len(self.calls) and not self._lends_a_generator:
            with suppress(Mismatch):
                return ExpectedValues(self._expected)
        return None


class _WatchedStudent(Student):
    def __init__(self, call: Callable[..., Any], on_compared: Callable[[Expected], None]) -> None:
        super().__init__(call)
        self.__on_compared = on_compared

    def __getattr__(self, name: str) -> Any:
        return Watched(super().__getattr__(name), self.__on_compared)
