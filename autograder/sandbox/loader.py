"""Loads a submission into a worker statement by statement, leaving out those that ruin it."""

import copy
from collections.abc import Callable, Mapping
from typing import Self

import msgspec
import numpy as np

from autograder.sandbox.channel import Kind
from autograder.sandbox.outline import Outline
from autograder.sandbox.protocol import Fault, FaultError, Setup, Statement
from autograder.sandbox.remote import RemoteWorker

_PARSE_SECONDS = 10
# The statements that an exercise seems to need may use this many times the time for loading.
_NEEDED_FACTOR = 3
# Statements that call nothing, such as a plain `def`, still run when the others' time is used up.
_QUICK_FACTOR = 6
# Statements that share a request have this long together, after which each gets its own limit.
_BATCH_SECONDS = 0.2

# These are the names that a statement bound, and the answers that it would have spoiled.
_Outcome = tuple[frozenset[str], list[str]]


class Loader:
    """Loads one submission, and remembers what went wrong so that later workers start sooner."""

    def __init__(
        self,
        source: str,
        files: Mapping[str, bytes],
        setup: Setup,
        statement_seconds: float,
        load_seconds: float,
    ) -> None:
        self.setup = setup
        self.outline = Outline([])
        # This maps a statement's index to its fault. A statement that raised is run again on each
        # load, for the sake of what it did before it raised.
        self.faults: dict[int, Fault] = {}
        self.left_out: frozenset[int] = frozenset()
        self.unparsable: Fault | None = None
        # Statements share requests until one such request fails.
        self.may_batch = True
        self._source = source
        self._files = {path: np.frombuffer(data, np.uint8) for path, data in files.items()}
        self._statement_seconds, self._load_seconds = statement_seconds, load_seconds
        self._code: object = None
        self._needed: set[int] = set()
        self._tried: set[int] = set()

    def copy(self) -> Self:
        """Return a loader that knows all that this one has learned."""
        other = copy.copy(self)
        other.faults, other._tried = dict(self.faults), set(self._tried)
        return other

    def load(self, worker: RemoteWorker, time_spent: Callable[[], float]) -> bool:
        """Run the submission's statements in a worker, and say whether it is still usable.

        A statement that ruins the worker is left out of every later load.
        """
        try:
            self._parse(worker)
        except FaultError as error:
            self.unparsable = error.fault
            return False
        done = 0
        for index, statement in enumerate(self.outline.statements):
            if index < done:
                continue
            if len(batch := self._batch_from(index, time_spent())) > 1:
                if not self._run_together(worker, batch):
                    return False
                done = batch.stop
                continue
            is_first = index not in self._tried
            if is_first and (fault := self._refusal(index, statement, time_spent())):
                self.faults[index] = fault
            is_ruinous = index in self.faults and self.faults[index].kind != "raised"
            survived = is_ruinous or index in self.left_out or self._run(worker, index, is_first)
            self._tried.add(index)
            if not survived:
                return False
        return True

    def _batch_from(self, start: int, time_spent: float) -> range:
        """Return the statements from here on that can hardly fail, and so may share a request."""
        stop, statements = start, self.outline.statements
        if self.may_batch and time_spent < self._load_seconds:
            while stop < len(statements) and self._is_safe(stop, statements[stop]):
                stop += 1
        return range(start, stop)

    def _is_safe(self, index: int, statement: Statement) -> bool:
        if statement.does_work or statement.syntax_error:
            return False
        if index in self.faults or index in self.left_out:
            return False
        return statement.kind == "definition" or index in self._tried

    def _run_together(self, worker: RemoteWorker, batch: range) -> bool:
        """Run statements in one request. If anything goes wrong, later loads run them singly."""
        statements, threads = self.outline.statements, worker.threads
        request = tuple((index, statements[index].kind == "import") for index in batch)
        seconds = min(_BATCH_SECONDS, self._statement_seconds)
        try:
            text = worker.request(Kind.RUN_EACH, request, seconds).value
            outcomes = msgspec.json.decode(text, type=list[_Outcome])
        except (FaultError, TypeError, msgspec.DecodeError):
            outcomes = []
        if len(outcomes) != len(batch) or worker.threads > threads:
            self.may_batch = False
            return False
        for index, outcome in zip(batch, outcomes, strict=True):
            if index not in self._tried:
                self._note(index, *outcome)
        self._tried.update(batch)
        return True

    def _note(self, index: int, bound: frozenset[str], spoiled: list[str]) -> None:
        self.outline.bound[index] = bound
        if spoiled := [name for name in self.setup.wanted if name in spoiled]:
            self.outline.spoiled[index] = spoiled

    def _parse(self, worker: RemoteWorker) -> None:
        if self._code is None:
            request = (self._source, self.setup.filename, list(self._files))
            statements, self._code = worker.request(Kind.PARSE, request, _PARSE_SECONDS).value
            self.outline = Outline(msgspec.json.decode(statements, type=list[Statement]))
            self._needed = self.outline.bearing_on(self.setup.wanted)
        setup = msgspec.structs.astuple(self.setup)
        worker.request(Kind.LOAD, (self._code, setup, self._files), _PARSE_SECONDS)

    def _refusal(self, index: int, statement: Statement, time_spent: float) -> Fault | None:
        """Return the reason not to run a statement, or None if it may run."""
        if statement.syntax_error:
            return Fault("syntax")
        factor = _NEEDED_FACTOR if index in self._needed else 1
        budget = self._load_seconds * (factor if statement.does_work else _QUICK_FACTOR)
        return Fault("skipped", limit=budget) if time_spent > budget else None

    def _run(self, worker: RemoteWorker, index: int, is_first: bool) -> bool:
        """Run one statement, record its outcome, and say whether the worker is still usable."""
        statement, threads = self.outline.statements[index], worker.threads
        seconds = self._statement_seconds
        if index in self._needed:
            seconds = max(seconds, self._load_seconds)
        try:
            reply = worker.request(Kind.RUN, (index, statement.kind == "import"), seconds)
            self.faults.pop(index, None)
            if is_first:
                self._note(index, *msgspec.convert(reply.value, _Outcome))
        except FaultError as error:
            self.faults[index] = error.fault
        except msgspec.ValidationError:
            self.faults[index] = Fault("garbled")
            return False
        # Threads that wait, as a pool's do, may stay. A thread that spins would slow every call.
        if worker.alive and worker.threads > threads and not worker.comes_to_rest(seconds):
            self.faults[index] = Fault("threads")
            return False
        return worker.alive
