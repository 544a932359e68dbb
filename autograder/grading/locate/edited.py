"""Calls edited variants of a student's function in their worker, and counts the work."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

import msgspec

from autograder.result import Excerpt
from autograder.sandbox.channel import MAX_TREE_BYTES, Kind
from autograder.sandbox.module import SandboxedModule
from autograder.sandbox.packing.footprint import Allowance, TooLargeError
from autograder.sandbox.protocol import EditKind, Fault, FaultError, Trace, Variant
from autograder.sandbox.wire import Packed, WireError, pack, unpack, unpack_many

_T = TypeVar("_T")
# Work is counted in steps, and one step is about what a line of NumPy on small arrays takes.
_WORK_OF_A_REQUEST = 200
_WORK_OF_LISTING_AN_EDIT = 20
_WORK_OF_A_LOST_WORKER = 500_000
_LARGEST_BATCH = 250
_LEAST_SECONDS = 2
_LARGE_BYTES = 2**20
_RAISED = pack(0)


class OutOfWork(BaseException):
    """All the work that was allowed is done. A test's own `except` does not catch this."""


class Change(NamedTuple):
    """What may be said of an edit. Its text never leaves the worker."""

    kind: EditKind
    lines: tuple[int, ...]
    places: int


class Candidate(NamedTuple):
    """The student's function with some edits made."""

    variant: Variant = ()
    changes: tuple[Change, ...] = ()

    @property
    def cost(self) -> int:
        """How unlikely these edits are to be the repair."""
        return sum(self.variant[::2])

    @property
    def edits(self) -> int:
        return sum(change.places for change in self.changes)

    @property
    def lines(self) -> frozenset[int]:
        return frozenset(line for change in self.changes for line in change.lines)


AS_WRITTEN = Candidate()


class EditedProgram:
    """A program in which one exercise can be edited. A worker's bad answer raises FaultError."""

    def __init__(
        self, program: SandboxedModule, code: Sequence[Excerpt], siblings: Sequence[str]
    ) -> None:
        self.program = program
        self.work = 0
        self._most_work = self._large_bytes = 0
        # Steps do not count sleep or one slow line, so an exercise's time limit holds here too.
        self._deadline = program.charged + program.limits.exercise_seconds
        self._subject = [(excerpt.line, excerpt.text) for excerpt in code], list(siblings)

    def allow(self, work: int) -> None:
        """Limit the work from here on. A request after that raises OutOfWork."""
        self._most_work = self.work + work

    def candidates(self, base: Candidate, cost: int) -> list[Candidate]:
        """Return what one further edit of this cost can make of a candidate."""
        listing = self._ask(str, "list_edits", base.variant, cost)
        try:
            changes = msgspec.json.decode(listing, type=list[Change])
        except msgspec.DecodeError:
            raise FaultError(Fault("garbled")) from None
        self.work += _WORK_OF_LISTING_AN_EDIT * len(changes)
        return [
            Candidate((*base.variant, cost, index), (*base.changes, change))
            for index, change in enumerate(changes)
        ]

    def is_real_attempt(self, repair: Candidate) -> bool:
        """Say whether the student's function is most of this repair, and no stub or guess."""
        return self._ask(bool, "is_real_attempt", repair.variant, repair.edits)

    def trace(self, name: str, args: Any, kwargs: Any) -> Trace:
        """Return what each line of the function does in one call."""
        return self._ask(Trace, "trace", name, args, kwargs)

    def call(self, candidate: Candidate, call: tuple[str, Any, Any], scale: float | None) -> Any:
        """Make one call under the limits of grading. Return its outcome, as `call_each` would."""
        body = *self._subject, "call_once", (candidate.variant, *call)
        return self.program.request(Kind.EDIT, body, scale).value

    def call_each(
        self, candidates: Sequence[Candidate], steps: int, call: tuple[str, Any, Any]
    ) -> dict[Packed, list[Candidate]]:
        """Make one call of every candidate, and group them by their packed outcomes.

        An outcome is the line on which the call raised, or a tuple of its value, whether it changed
        an argument, and the states of its generators.
        """
        groups: dict[Packed, list[Candidate]] = defaultdict(list)
        pending = list(candidates)
        while pending:
            outcomes = self._outcomes(pending[:_LARGEST_BATCH], steps, call)
            for candidate, outcome in zip(pending, outcomes, strict=False):
                groups[outcome].append(candidate)
            del pending[: len(outcomes)]
        return groups

    def open(self, outcome: Packed) -> Any:
        """Unpack an outcome of `call_each`. The search keeps many, so large ones can end it."""
        allowance = Allowance(self.program.limits.memory_mib * 2**20)
        try:
            value = unpack(outcome, allowance=allowance)
        except TooLargeError:
            value = unpack(_RAISED)
        if allowance.last_kept > _LARGE_BYTES:
            self._large_bytes += allowance.last_kept
            if self._large_bytes > allowance.nbytes:
                raise OutOfWork
        return value

    def _outcomes(self, batch: list[Candidate], steps: int, call: Any) -> list[Packed]:
        """Return the outcomes of the first of these candidates, and of as many more as fit."""
        variants = [candidate.variant for candidate in batch]
        try:
            packed, work = self._ask(tuple[Any, int], "call_each", variants, steps, *call)
            outcomes = unpack_many(packed, MAX_TREE_BYTES)
        except (FaultError, WireError):
            if batch == [AS_WRITTEN]:  # Nearly every edit of it would ruin a worker too.
                raise OutOfWork from None
            # One edit can use up time or memory in a single step, and its batch is lost with it.
            self.program.stop()
            self.work += _WORK_OF_A_LOST_WORKER
            return [_RAISED] * len(batch)
        self.work += max(work, 0)
        return outcomes[: len(batch)] or [_RAISED]

    def _ask(self, kind: type[_T], request: str, *arguments: Any) -> _T:
        if self.work > self._most_work or self.program.charged > self._deadline:
            raise OutOfWork
        self.work += _WORK_OF_A_REQUEST
        seconds = max(self.program.limits.call_seconds, _LEAST_SECONDS)
        reply = self.program.load().request(
            Kind.EDIT, (*self._subject, request, arguments), seconds
        )
        try:
            return msgspec.convert(reply.value, kind)
        except msgspec.ValidationError:
            raise FaultError(Fault("garbled")) from None
