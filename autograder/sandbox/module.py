"""Makes a submission callable. It is loaded again after a fault, and that time is free."""

import copy
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from typing import Annotated, Any, Self

import msgspec

from autograder.sandbox.channel import MAX_TREE_BYTES, Kind, Recall, restore_generators
from autograder.sandbox.launch import Launcher
from autograder.sandbox.loader import Loader
from autograder.sandbox.packing.batches import pack_batch
from autograder.sandbox.packing.replies import unpack_replies
from autograder.sandbox.protocol import Fault, FaultError, Reply, Setup, Statement
from autograder.sandbox.remote import PrefetchedReply, RemoteWorker
from autograder.sandbox.spare import Spare
from autograder.sandbox.wire import Packed, WireError

_Seconds = Annotated[float, msgspec.Meta(gt=0)]
_Mebibytes = Annotated[int, msgspec.Meta(ge=64)]
# Each restart while loading is charged at least this long, which bounds the number of restarts.
_RESTART_SECONDS = 0.1
# A worker is crowded when its calls have left more threads than this, or one that stays busy.
_MOST_THREADS = 32
_BUSY_THREAD_SECONDS = 0.05
# A crowded worker still serves this many calls, so that state kept between calls is seen.
_CROWDED_CALLS = 3


class Limits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The time and memory that a submission may use.

    Seconds count CPU time and sleep. Memory is on top of what the interpreter and NumPy take.
    """

    call_seconds: _Seconds = 2
    exercise_seconds: _Seconds = 20
    load_seconds: _Seconds = 5
    memory_mib: _Mebibytes = 512
    scale_memory_mib: _Mebibytes = 2048


@dataclass
class Usage:
    """What a worker used for some calls: its seconds of CPU and sleep, and its most memory."""

    seconds: float = 0
    memory_mib: float = 0


class SandboxedModule:
    """A submission whose functions are called in a worker, within limits.

    `wanted` names the functions that will be called. `stand_ins` replace the source's own
    functions. `only_needed` marks a notebook: it runs as `__main__`, and only the statements that
    the wanted functions need are reported when they fail. `files` holds the student's other files,
    by path. `elsewhere` maps the module of each of the course's other assignments to that
    assignment, for use in messages.
    """

    def __init__(
        self,
        launcher: Launcher,
        source: str,
        module: str,
        wanted: Iterable[str],
        limits: Limits,
        stand_ins: Mapping[str, Callable[..., Any]] | None = None,
        *,
        only_needed: bool = False,
        files: Mapping[str, bytes] | None = None,
        elsewhere: Mapping[str, str] | None = None,
    ) -> None:
        self.only_needed = only_needed
        self.launcher = launcher
        self.source = source
        self.files = files or {}
        self.elsewhere = elsewhere or {}
        self.module = module
        self.limits = limits
        self.wanted = list(wanted)
        self.stand_ins = stand_ins or {}
        self._recall: Recall | None = None
        setup = Setup(module, self.wanted, only_needed, dict.fromkeys(self.stand_ins))
        self.loader = Loader(source, self.files, setup, limits.call_seconds, limits.load_seconds)
        self._is_quick = True
        self._spare = Spare(launcher)  # The module's copies share this.
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._worker: RemoteWorker | None = None
        self._charged_before = self._reloading = 0.0
        self._crowded_calls = 0
        self._deadline = math.inf

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def with_stand_ins(
        self,
        stand_ins: Mapping[str, Callable[..., Any]],
        parameters: Mapping[str, list[str]] | None = None,
        *,
        mimics: bool = False,
        recall: Recall | None = None,
    ) -> "SandboxedModule":
        """Return a copy with stand-ins. Their calls are fitted to `parameters`, where given.

        `recall` sees each of the copy's callbacks first, and may know the answer already.
        """
        other = self.copy()
        other.stand_ins, other._recall = stand_ins, recall
        fitted = {name: (parameters or {}).get(name) for name in stand_ins}
        other.loader.setup = msgspec.structs.replace(
            self.loader.setup, stand_ins=fitted, mimics=mimics
        )
        return other

    def without(self, statements: frozenset[int]) -> "SandboxedModule":
        """Return a copy that does not run these statements."""
        other = self.copy()
        other.loader.left_out = statements
        return other

    def copy(self) -> "SandboxedModule":
        """Return a copy that loads the submission for itself."""
        other = copy.copy(self)
        other.loader = self.loader.copy()
        other._start_afresh()
        return other

    @property
    def statements(self) -> list[Statement]:
        """The submission's top-level statements. There are none until it has been loaded."""
        return self.loader.outline.statements

    @property
    def faults(self) -> dict[int, Fault]:
        """The fault of each statement that failed to load, by the statement's index."""
        return self.loader.faults

    @property
    def is_running(self) -> bool:
        return self._worker is not None and self._worker.alive

    @property
    def charged(self) -> float:
        """The seconds of CPU and sleep that all this module's workers have used."""
        return self._charged_before + (self._worker.charged if self._worker else 0)

    def allow(self, seconds: float) -> None:
        """Limit the total time of the calls from here on."""
        self._deadline, self._reloading = self.charged + seconds, 0.0

    @contextmanager
    def measuring(self) -> Iterator[Usage]:
        """Measure the calls in this block, and leave them out of the total that `allow` limits.

        Even calls at scale get the ordinary memory limit here, which spares starting a worker.
        """
        worker, limits, usage = self.load(), self.limits, Usage()
        worker.take_reading()
        began, seconds_left = self.charged, self._deadline - self.charged
        self.limits = msgspec.structs.replace(limits, scale_memory_mib=limits.memory_mib)
        try:
            yield usage
        finally:
            usage.memory_mib = worker.take_reading()
            usage.seconds = self.charged - began
            self.limits, self._deadline = limits, self.charged + seconds_left

    def call(
        self,
        name: str,
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        scale_seconds: float | None = None,
    ) -> Reply:
        """Call a function. A call at scale has its own time limit, and more memory."""
        reply = self.request(Kind.CALL, (name, args, kwargs), scale_seconds)
        try:
            restore_generators(args, kwargs, reply.generator_states)
        except WireError:
            raise FaultError(Fault("garbled")) from None
        return reply

    def request(self, kind: Kind, body: object, scale_seconds: float | None = None) -> Reply:
        """Send the worker a request that runs the submission's code, under a call's limits."""
        worker = self.load(self.limits.scale_memory_mib if scale_seconds else None)
        if self.charged > self._deadline:
            raise FaultError(Fault("too_slow", limit=self.limits.exercise_seconds))
        threads = worker.threads
        try:
            return worker.request(kind, body, scale_seconds or self.limits.call_seconds)
        finally:
            self._replace_if_crowded(worker, threads)

    def call_ahead(self, requests: list[Packed]) -> list[PrefetchedReply]:
        """Make packed calls in one round trip, and return their replies unopened.

        The calls share one call's time limit, and none starts once half of it has gone. If that is
        not enough, or the worker dies, this and every later batch gives no replies, because only
        single calls can tell which is to blame. So does one batch that changes an argument.
        """
        if not self._is_quick or self.charged > self._deadline:
            return []
        try:
            worker, began = self.load(), self.charged
        except FaultError:
            return []
        threads, seconds = worker.threads, self.limits.call_seconds
        try:
            reply = worker.request(Kind.CALLS, (pack_batch(tuple(requests)), seconds / 2), seconds)
            if not reply.changed_arguments:
                trees, blobs = unpack_replies(reply.value, MAX_TREE_BYTES)
                self._replace_if_crowded(worker, threads)
                return [*map(PrefetchedReply, trees, blobs, repeat(worker))]
        except (FaultError, WireError):
            self._is_quick = False
        self.stop()
        self._deadline += self.charged - began
        return []

    def _replace_if_crowded(self, worker: RemoteWorker, threads_before: int) -> None:
        if not worker.alive:
            return
        began = self.charged
        if self._crowded_calls or (
            worker.threads > threads_before
            and (worker.threads > _MOST_THREADS or not worker.comes_to_rest(_BUSY_THREAD_SECONDS))
        ):
            self._crowded_calls += 1
            self._deadline += self.charged - began
        # Reloading is free, so its total needs a bound of its own.
        if self._crowded_calls >= _CROWDED_CALLS and self._reloading < self.limits.exercise_seconds:
            self.stop()

    def stop(self) -> None:
        """End the worker, and any that `unload` has kept. The next call starts a new one."""
        self._give_up_worker(RemoteWorker.close)
        self._spare.close()

    def unload(self) -> None:
        """Discard the submission's state, so that the next call finds it freshly loaded.

        If the code can have left nothing else behind, its worker is kept for this module or a
        copy, until one of them is stopped.
        """
        self._give_up_worker(self._spare.keep)

    @contextmanager
    def unloaded_after(self) -> Iterator[Self]:
        """Unload the submission when the block ends."""
        try:
            yield self
        finally:
            self.unload()

    def _give_up_worker(self, dispose: Callable[[RemoteWorker], None]) -> None:
        if self._worker:
            dispose(self._worker)
            self._charged_before, self._worker = self.charged, None
            self._crowded_calls = 0

    def reachable(self, names: Iterable[str]) -> set[str]:
        """Return these names, and all that their definitions may use, directly or not."""
        return self.loader.outline.reachable(names)

    def exercises_called_by(self, name: str) -> list[str]:
        """Return the other exercises that this one may call, by name or through any object."""
        reached = self.reachable([name])
        with suppress(FaultError, msgspec.ValidationError):
            reply = self.load().request(Kind.REACH, (name,), self.limits.call_seconds)
            reached |= self.reachable(msgspec.convert(reply.value, list[str]))
        return [other for other in self.wanted if other in reached and other != name]

    def load(self, memory_mib: int | None = None) -> RemoteWorker:
        """Return a worker that has the submission loaded, and start one if need be.

        Raise FaultError if the submission cannot be parsed at all.
        """
        memory_mib = memory_mib or self.limits.memory_mib
        if self._worker and self._worker.alive and self._worker.memory_mib == memory_mib:
            return self._worker
        began = self.charged
        while self.loader.unparsable is None:
            self._give_up_worker(RemoteWorker.close)
            self._worker = worker = self._spare.take(memory_mib, self.stand_ins, self._recall)
            self._charged_before -= worker.charged  # A spare has been charged for already.
            could_batch = self.loader.may_batch
            if self.loader.load(worker, partial(self._charged_since, began)):
                self._deadline += self.charged - began
                self._reloading += self.charged - began
                return worker
            self._charged_before += _RESTART_SECONDS
            if could_batch and not self.loader.may_batch:
                # The student is not charged for a load that only the sharing of a request spoiled.
                self._deadline, began = self._deadline + self.charged - began, self.charged
        raise FaultError(self.loader.unparsable)

    def _charged_since(self, began: float) -> float:
        return self.charged - began
