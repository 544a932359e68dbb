"""Runs a submission inside a worker process, which holds no test, reference or score."""

import _thread
import builtins
import marshal
import mmap
import os
import site
import sys
import traceback
import warnings
from collections.abc import Callable
from time import monotonic
from typing import Any, NoReturn

import msgspec
import numpy as np

from autograder.sandbox.channel import (
    Channel,
    ChannelClosedError,
    Kind,
    TooLargeError,
    generator_states,
)
from autograder.sandbox.packing.batches import unpack_batch
from autograder.sandbox.packing.portable import accept_any_code
from autograder.sandbox.packing.replies import pack_alone, pack_replies
from autograder.sandbox.packing.snapshots import BatchSnapshot, snapshot
from autograder.sandbox.protocol import MAX_FRAMES, MAX_TEXT, Place, Raised, Reply, Setup
from autograder.sandbox.wire import pack, pack_for_grader
from autograder.sandbox.worker import imports
from autograder.sandbox.worker.allocations import AllocationCounter
from autograder.sandbox.worker.console import Console
from autograder.sandbox.worker.edits.service import EditService
from autograder.sandbox.worker.inert import Inert, InertFinder
from autograder.sandbox.worker.loaded import LoadedModule
from autograder.sandbox.worker.operands.site import find_site
from autograder.sandbox.worker.own_files import top_level_names
from autograder.sandbox.worker.side_effects import reset_settings
from autograder.sandbox.worker.statements import compile_statements

_exit = os._exit
_MOST_BYTES_AHEAD = 2**20
# Stacks count towards the memory limit, and the usual 8 MiB would allow only a few dozen threads.
_THREAD_STACK_BYTES = 2**21
_SWITCH_SECONDS = 0.0002
_MISSING_PACKAGE = imports.Unavailable, Inert
_GRADER_PACKAGES = ("autograder", "msgspec", "landlockpy", "pyseccomp")


class MissingFunctionError(Exception):
    """The submission does not define the function that was called."""


class NotCallableError(Exception):
    """The submission binds the function's name to something that cannot be called."""


def hide_the_grader(search_path: list[str]) -> None:
    """Leave only NumPy and the standard library to import."""
    sys.path[:] = search_path
    sys.argv[:] = [""]
    sys.dont_write_bytecode = True
    for name in list(sys.modules):
        if name.partition(".")[0] in _GRADER_PACKAGES:
            del sys.modules[name]


def set_up_interpreter() -> None:
    """Make the settings that every worker needs, and that a fork keeps."""
    accept_any_code()
    # Warnings are raised as in any Python, for code that catches them, but never shown.
    warnings.showwarning = lambda *args, **kwargs: None
    reset_settings()
    _thread.stack_size(_THREAD_STACK_BYTES)
    # A thread that is left spinning then holds the others up only briefly.
    sys.setswitchinterval(_SWITCH_SECONDS)
    site.setquit()
    setattr(builtins, imports.BUILTIN_NAME, imports.Unavailable)
    sys.meta_path.append(InertFinder())


def silence_standard_streams() -> None:
    """Point the descriptors of standard input, output and error at the null device."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    os.close(nowhere)


def serve(read_descriptor: int, write_descriptor: int) -> NoReturn:
    """Answer requests until the grader hangs up."""
    try:
        with open(read_descriptor, "rb") as reader, open(write_descriptor, "wb") as writer:
            _Worker(Channel(reader, writer, in_worker=True)).run()
    finally:
        _exit(0)


def _as_data(reply: Reply) -> tuple[Any, ...]:
    fields = msgspec.structs.astuple(reply)
    if not any(fields[1:]):
        return fields[:1]
    return fields[0], msgspec.to_builtins(reply.raised), *fields[2:]


def _subject_of(error: BaseException) -> str:
    if isinstance(error, AttributeError):
        return "numpy" if error.obj is np else ""
    return (error.name or "") if isinstance(error, NameError | ImportError) else ""


class _Worker:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.console = Console()
        self.module: LoadedModule | None = None
        self.editing: EditService | None = None
        # This maps the name of each of the student's files to its source.
        self.sources: dict[str, str] = {}
        # The reserve is given back when memory runs out, so that there is room to say so.
        self.reserve = mmap.mmap(-1, 8 * 2**20)
        self.pid = os.getpid()
        # These are bound before the submission runs, so replacing a global name reaches neither.
        self.snapshot, self.batch_snapshot = snapshot, BatchSnapshot

    def run(self) -> None:
        handlers: dict[Kind, Callable[..., None]] = {
            Kind.PARSE: self.parse,
            Kind.RUN: self.run_statement,
            Kind.RUN_EACH: self.run_each,
            Kind.LOAD: self.load,
            Kind.UNLOAD: self.unload,
            Kind.CALL: self.call,
            Kind.CALLS: self.call_each,
            Kind.COUNT: self.count,
            Kind.REACH: self.reach,
            Kind.EDIT: self.edit,
        }
        # The submission's threads may use the channel only while a request is being handled.
        self.channel.lock.acquire()
        self.channel.send(Kind.REPLY, None)
        while True:
            try:
                kind, body = self.channel.receive()
            except ChannelClosedError:
                return
            reply = Reply(None)
            try:
                self.channel.lock.release()
                try:
                    handlers[kind](reply, *body)
                finally:
                    self.channel.lock.acquire()
                self.send(reply)
            except BaseException as error:
                self.send(Reply(None, self.describe(error), reply.output))
            self.channel.forget_handles()
            del reply, body  # In a small container, the grader needs the room to compare.

    def send(self, reply: Reply) -> None:
        if os.getpid() != self.pid:  # An unconfined submission forked, and this is its copy.
            _exit(0)
        reply.output = reply.output or self.console.take()
        reply.left_threads = max(len(sys._current_frames()) - 1, _thread._count())
        self.channel.send(Kind.REPLY, _as_data(reply))

    def parse(self, reply: Reply, source: str, filename: str, paths: list[str]) -> None:
        """Compile the source, and reply with its statements and their code.

        The code goes back so that the submission's later workers need not compile it. The source
        goes with it, so that they can find the expression that raises an error.
        """
        compiled = compile_statements(source, filename, top_level_names(paths))
        statements = msgspec.json.encode([piece.statement for piece in compiled]).decode()
        code = marshal.dumps((source, [piece.code for piece in compiled]))
        reply.value = statements, np.frombuffer(code, np.uint8)

    def load(self, reply: Reply, code: Any, setup: Any, files: dict[str, Any]) -> None:
        source, compiled = marshal.loads(code)
        self.module = LoadedModule(
            Setup(*setup),
            compiled,
            {path: data.tobytes() for path, data in files.items()},
            self.channel.call_back,
        )
        self.sources = self.module.other_sources | {self.module.filename: source}

    def unload(self, reply: Reply) -> None:
        """Discard the submission, and reply whether this worker is now as good as a new one."""
        module, self.module, self.editing = self.module, None, None
        reply.value = not self.reserve.closed and (module is None or module.unload())

    def run_statement(self, reply: Reply, index: int, is_import: bool) -> None:
        assert self.module
        self.console.reopen()
        reply.value = self.module.run(index, is_import)

    def run_each(self, reply: Reply, *statements: tuple[int, bool]) -> None:
        """Run several statements, and reply with what each bound and would spoil, as JSON."""
        assert self.module
        self.console.reopen()
        outcomes = [self.module.run(*statement) for statement in statements]
        reply.value = msgspec.json.encode(outcomes).decode()

    def reach(self, reply: Reply, name: str) -> None:
        assert self.module
        reply.value = self.module.reached_exercises(name)

    def edit(self, reply: Reply, excerpts: Any, siblings: Any, request: str, body: Any) -> None:
        """Pass a request from the search for a repair to the named method of `EditService`."""
        assert self.module
        if self.editing is None or self.editing.excerpts != excerpts:
            self.editing = EditService(self.module, self.call, excerpts, siblings)
        reply.value = getattr(self.editing, request)(*body)

    def call(self, reply: Reply, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        arguments = (*args, *kwargs.values()) if kwargs else args
        checks = [*map(self.snapshot, arguments)]
        reply.value = self.invoke(name, args, kwargs)
        reply.changed_arguments = [index for index, holds in enumerate(checks) if not holds()]
        reply.generator_states = generator_states(args, kwargs)

    def call_each(self, reply: Reply, requests: Any, seconds: float) -> None:
        """Make a batch of calls, and reply with their packed replies. No output is kept.

        The batch stops at an error, at a new thread, after `seconds`, or once the replies are
        large. If any call changed an argument, the reply says that `requests` was changed.
        """
        batch, replies = unpack_batch(requests), list[tuple[bytes, bytes]]()
        before, deadline = self.batch_snapshot(batch), monotonic() + seconds
        size, threads = 0, _thread._count()
        self.console.is_read = False
        try:
            for name, args, kwargs, has_generator in batch.calls:
                value = self.invoke(name, args, kwargs)
                if has_generator:
                    own = Reply(value, generator_states=generator_states(args, kwargs))
                    replies.append(pack_for_grader(_as_data(own)))
                else:
                    replies.append(pack_alone(value))
                tree, blob = replies[-1]
                size += len(tree) + len(blob)
                if size > _MOST_BYTES_AHEAD or _thread._count() > threads or monotonic() > deadline:
                    break
        except BaseException as error:
            replies.append(pack(_as_data(Reply(None, self.describe(error)))))
        self.console.is_read = True
        reply.value = pack_replies(replies)
        reply.changed_arguments = [] if before.is_current() else [0]

    def count(self, reply: Reply, call: tuple[Any, ...], lines: int, passes: int) -> None:
        """Make a call, stop it as `AllocationCounter` does, and reply with what it allocated."""
        assert self.module
        counter = AllocationCounter(self.module.filenames, lines, passes, self.module.filename)
        with counter.counting():
            self.invoke(*call)
        reply.value = msgspec.to_builtins(counter.result())

    def invoke(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        assert self.module
        if not callable(function := self.module.namespace.get(name)):
            raise NotCallableError if name in self.module.namespace else MissingFunctionError
        self.console.reopen()
        value = function(*args, **kwargs)
        if isinstance(value, _MISSING_PACKAGE):
            float(value)  # This raises the error that names the package.
        return value

    def describe(self, error: BaseException) -> Raised:
        if isinstance(error, MemoryError):
            self.reserve.close()
            return Raised("MemoryError", "", "", ())
        if isinstance(error, TooLargeError):
            return Raised("TooLargeError", "", "", ())
        main, own = (self.module.filename, self.module.filenames) if self.module else ("", set())
        frames = (
            Place.within_limits(line or 0, code.co_name, code.co_filename, main)
            for frame, line in traceback.walk_tb(error.__traceback__)
            if (code := frame.f_code).co_filename in own
        )
        places = [*dict.fromkeys(frames)][-MAX_FRAMES:]
        return Raised(
            type(error).__name__[:MAX_TEXT],
            str(error)[:MAX_TEXT],
            _subject_of(error)[:MAX_TEXT],
            tuple((place.line, place.function) for place in places),
            tuple(place.file for place in places),
            find_site(error, self.sources, main),
        )


def main(search_path: list[str]) -> NoReturn:
    """Serve as a spawned worker, whose channel arrives as its standard input and output."""
    read_descriptor, write_descriptor = os.dup(0), os.dup(1)
    silence_standard_streams()
    hide_the_grader(search_path)
    set_up_interpreter()
    serve(read_descriptor, write_descriptor)
