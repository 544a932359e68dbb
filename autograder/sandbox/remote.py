"""Talks to one worker for the grader. A request gives a checked reply, or raises a fault."""

import re
import signal
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from typing import Any

import msgspec
import psutil

from autograder.messages import Message
from autograder.sandbox.channel import Channel, ChannelClosedError, Kind, Recall
from autograder.sandbox.launch import Launcher
from autograder.sandbox.packing.footprint import Allowance, TooLargeError, growth_limited
from autograder.sandbox.pipes import Pipes
from autograder.sandbox.protocol import (
    Fault,
    FaultError,
    FaultKind,
    Reply,
    SandboxError,
    StalledError,
)
from autograder.sandbox.scratch import SCRATCH_MIB
from autograder.sandbox.watchdog import Watchdog
from autograder.sandbox.wire import Packed, WireError, unpack

_SEGFAULT_CODES = (-signal.SIGSEGV, -signal.SIGABRT, -signal.SIGILL, -signal.SIGFPE, 0xC0000005)
_ADDRESS = re.compile(r"(?<= at 0x)[0-9a-fA-F]+")
_UNLOAD_SECONDS = 1
_KINDS_OF_ERROR: dict[str, FaultKind] = {
    "MemoryError": "memory",
    "MissingFunctionError": "missing",
    "NotCallableError": "not_callable",
    "TooLargeError": "too_large",
}


class RemoteWorker:
    """The grader's handle on one worker process, which a watchdog holds to its limits."""

    def __init__(
        self,
        launcher: Launcher,
        memory_mib: int,
        stand_ins: Mapping[str, Callable[..., Any]],
        recall: Recall | None = None,
    ) -> None:
        self.memory_mib = memory_mib
        self.alive = True
        self.threads = 0
        self._exit_code = 0
        self._process = process = launcher.launch(memory_mib)
        pipes = Pipes(process.reader, process.writer)
        self._channel = channel = Channel(pipes.reader, pipes.writer, in_worker=False)
        channel.named, channel.recall = stand_ins, recall
        channel.allowance = self._allowance = Allowance(memory_mib * 2**20)
        try:
            channel.receive()
            turns = pipes.is_graders_turn, pipes.count_transfers
            self._watchdog = Watchdog(process, memory_mib, *turns)
        except (ChannelClosedError, WireError, psutil.Error) as error:
            self._end_process()
            reason = Message("confinement.worker_failed_to_start", exit_code=self._exit_code)
            raise SandboxError(reason) from error
        except BaseException:
            self._end_process()
            raise

    @property
    def has_threads(self) -> bool:
        return self.threads > 0

    @property
    def charged(self) -> float:
        """The seconds of CPU and sleep that the worker has used so far."""
        return self._watchdog.charged

    def take_reading(self) -> float:
        """Bring `charged` up to date, and return the most MiB in use since the last reading."""
        return self._watchdog.take_reading()

    def comes_to_rest(self, seconds: float) -> bool:
        """Wait until all the worker's threads sleep. Return False if they use this much CPU."""
        return self._watchdog.comes_to_rest(seconds)

    def unload(self) -> bool:
        """Have the worker discard its submission, and say whether it is as good as new."""
        with suppress(FaultError, StalledError):
            if self.alive and self.request(Kind.UNLOAD, (), _UNLOAD_SECONDS).value is True:
                self._watchdog.rest()
                return True
        return False

    def take_over(
        self, memory_mib: int, stand_ins: Mapping[str, Callable[..., Any]], recall: Recall | None
    ) -> bool:
        """Give an unloaded worker these stand-ins, or return False if it may not have them.

        Code could hide a stand-in's answers in its process, so a worker never loses a stand-in.
        """
        if memory_mib != self.memory_mib or not self._channel.named.keys() <= stand_ins.keys():
            return False
        self._channel.named, self._channel.recall = stand_ins, recall
        return True

    def request(self, kind: Kind, body: object, seconds: float) -> Reply:
        """Send a request that may take `seconds`, and return its reply or raise FaultError."""
        self._watchdog.arm(seconds)
        try:
            reply = self._exchange(kind, body)
        except ChannelClosedError:
            raise FaultError(self._post_mortem("ended", seconds)) from None
        except (WireError, msgspec.ValidationError):
            raise FaultError(self._post_mortem("garbled", seconds)) from None
        except TooLargeError:
            raise FaultError(self._post_mortem("too_large", seconds)) from None
        except BaseException:
            # The worker may be in the middle of its answer, as after Ctrl-C.
            self.close()
            raise
        finally:
            self._watchdog.disarm()
            self._channel.forget_handles()
        if self._watchdog.verdict:  # The worker answered just as it was being killed.
            raise FaultError(self._post_mortem("ended", seconds))
        self.threads = reply.left_threads
        return self._accepted(reply, seconds)

    def _exchange(self, kind: Kind, body: object) -> Reply:
        """Send a request, and read its reply. A test's callbacks get the worker's memory limit."""
        limits: ExitStack | None = None

        def limit_growth() -> None:
            nonlocal limits
            if limits is None:
                limits = ExitStack()
                limits.enter_context(growth_limited(self.memory_mib * 2**20))

        self._channel.before_callback = limit_growth
        try:
            try:
                self._channel.send(kind, body)
                answer = self._channel.receive()
            finally:
                if limits is not None:
                    limits.close()
        except MemoryError:
            if limits is not None:
                raise TooLargeError from None
            raise SandboxError(Message("batch.out_of_memory")) from None
        if answer.kind is not Kind.REPLY:
            raise WireError("not a reply")
        return msgspec.convert(answer.body, Reply)

    def open_reply(self, packed: Packed) -> Reply:
        """Unpack one of the replies to `Kind.CALLS`, and return it or raise its FaultError."""
        try:
            reply = msgspec.convert(unpack(packed, allowance=self._allowance), Reply)
        except TooLargeError:
            raise FaultError(Fault("too_large")) from None
        except (WireError, msgspec.ValidationError):
            raise FaultError(self._post_mortem("garbled", 0)) from None
        return self._accepted(reply, 0)

    def _accepted(self, reply: Reply, seconds: float) -> Reply:
        reply.nbytes = self._allowance.last_kept
        reply.output = reply.output and self._repeatable(reply.output)
        if reply.raised is None:
            return reply
        raised = msgspec.structs.replace(reply.raised, text=self._repeatable(reply.raised.text))
        fault_kind = _KINDS_OF_ERROR.get(raised.type_name, "raised")
        if fault_kind == "memory":
            raise FaultError(self._post_mortem("memory", seconds))
        raise FaultError(Fault(fault_kind, raised, reply.output))

    def close(self) -> None:
        """End the worker and close its pipes, unless that has been done already."""
        if self.alive:
            self.alive = False
            try:
                self._watchdog.stop()
            finally:
                self._end_process()

    def _end_process(self) -> None:
        try:
            self._exit_code = self._process.reap()
        finally:
            self._process.reader.close()
            with suppress(OSError):
                self._channel.writer.close()
            self._process.writer.close()

    def _post_mortem(self, seen: FaultKind, seconds: float) -> Fault:
        """End the worker, and return its fault. The watchdog's verdict outranks what was seen."""
        self.close()
        kind = self._watchdog.verdict or seen
        if kind == "stalled":
            raise StalledError
        if kind == "ended" and self._exit_code in _SEGFAULT_CODES:
            kind = "segfault"
        limits = {"timeout": seconds, "memory": self.memory_mib, "disk": SCRATCH_MIB}
        return Fault(kind, limit=limits.get(kind, 0))

    def _repeatable(self, text: str) -> str:
        """Return the text without the addresses and temporary names that differ between runs."""
        scratch = self._process.scratch
        return _ADDRESS.sub("…", text.replace(str(scratch), ".").replace(str(scratch.parent), ".."))


class PrefetchedReply(msgspec.Struct, frozen=True):
    """The unopened reply to one call of a batch. It holds the bytes that the worker sent."""

    tree: bytes
    blob: bytes
    worker: RemoteWorker

    def __call__(self) -> Reply:
        """Return the reply, or raise its FaultError."""
        return self.worker.open_reply(Packed(self.tree, self.blob))
