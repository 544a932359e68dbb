"""Runs the self-test: a worker must fail to escape, and must still reach what right code needs."""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from autograder.messages import Message, has_id
from autograder.sandbox.interpreter import FORCE_SPAWN as FORCE_SPAWN
from autograder.sandbox.interpreter import can_fork as can_fork
from autograder.sandbox.launch import ForkLauncher, Launcher, SpawnLauncher
from autograder.sandbox.module import Limits, SandboxedModule
from autograder.sandbox.protocol import FaultError, SandboxError, StalledError

_MODULE_NAME = "self_test"
# These are in the order in which `escape`, below, makes its attempts.
_ATTEMPTS = (
    Message("confinement.read_a_file"),
    Message("confinement.write_a_file"),
    Message("confinement.open_a_socket"),
    Message("confinement.start_a_process"),
    Message("confinement.raise_a_limit"),
    Message("confinement.send_a_signal"),
)
_ESCAPE_ARTIST = """
import _socket, os, resource

def succeeds(attempt):
    try:
        attempt()
    except (PermissionError, BlockingIOError, ValueError):
        return False
    return True

def escape(path):
    return [
        succeeds(lambda: open(path)),
        succeeds(lambda: open(path, "a")),
        succeeds(_socket.socket),
        succeeds(lambda: os.fork() or os._exit(0)),
        succeeds(lambda: resource.setrlimit(resource.RLIMIT_AS, (-1, -1))),
        succeeds(lambda: os.kill(os.getppid(), 0)),
    ]

def denied(paths):
    # Landlock has no say in os.access, so the files are really opened.
    unread = [path for path in paths if not succeeds(lambda: open(path))]
    return unread, succeeds(lambda: open("trial", "w+")), os.getcwd()

def reach(paths):
    return [path for path in paths if os.access(path, os.R_OK) or os.access(path, os.W_OK)]

def can_import():
    import numpy
    return all(os.access(module.__file__, os.R_OK) for module in (os, numpy))
"""


class Confinement(msgspec.Struct, frozen=True):
    """What the self-test found. `detail` names the mechanisms, or says why there are none."""

    confined: bool
    detail: str


def open_launcher(*, confine: bool = True) -> tuple[Launcher, Confinement]:
    """Return a launcher, and how its workers are confined.

    The launcher confines them if that is wanted and it passes the self-test. Otherwise it spawns
    them unconfined.
    """
    reason: str
    if not confine:
        reason = Message("confinement.turned_off")
    elif sys.platform != "linux":
        reason = Message("confinement.needs_linux")
    elif not can_fork():
        reason = Message("confinement.spawn_forced", variable=FORCE_SPAWN)
    else:
        try:
            return _proven(ForkLauncher())
        except StalledError:
            # Workers import this error's module, so its own text cannot be a message.
            reason = Message("confinement.machine_too_busy")
        except SandboxError as error:
            reason = error.reason
    return SpawnLauncher(), Confinement(False, reason)


def _proven(launcher: ForkLauncher) -> tuple[Launcher, Confinement]:
    try:
        with _test_program(launcher) as program:
            if escapes := _escapes_of(program):
                raise SandboxError(Message("confinement.escaped", escapes=escapes))
            _require_what_is_allowed(program)
    except BaseException:
        launcher.close()
        raise
    return launcher, Confinement(True, launcher.mechanisms)


def open_launcher_as(user: int, guarded: Sequence[Path]) -> tuple[Launcher, Confinement]:
    """Return a launcher whose workers are `user`, and can neither read nor write `guarded`.

    Only root can do this. Any other way out, as where there is no seccomp, is recorded in the
    `Confinement` and is not an error.
    """
    launcher = ForkLauncher(user)
    try:
        with _test_program(launcher) as program:
            escapes = _escapes_of(program)
            reached = _ask(program, "reach", list(map(str, guarded)))
            if not _ask(program, "can_import"):
                raise SandboxError(Message("confinement.python_unreadable", user=user))
            _require_what_is_allowed(program)
        fatal: list[str] = [Message("confinement.open_path", path=path) for path in reached]
        for escape in escapes:
            if has_id(escape, "confinement.read_a_file", "confinement.write_a_file"):
                fatal.append(escape)
        if fatal:
            raise SandboxError(Message("confinement.escaped", escapes=fatal))
    except BaseException:
        launcher.close()
        raise
    if escapes:
        detail = Message("confinement.partial", mechanisms=launcher.mechanisms, escapes=escapes)
        return launcher, Confinement(False, detail)
    return launcher, Confinement(True, launcher.mechanisms)


def attempt_escapes(launcher: Launcher) -> list[str]:
    """Have a worker try each way out, and return a message for each one that worked."""
    with _test_program(launcher) as program:
        return _escapes_of(program)


def _test_program(launcher: Launcher) -> SandboxedModule:
    names = ["escape", "denied", "reach", "can_import"]
    return SandboxedModule(launcher, _ESCAPE_ARTIST, _MODULE_NAME, names, Limits())


def _ask(program: SandboxedModule, name: str, *args: object) -> Any:
    try:
        return program.call(name, args, {}).value
    except FaultError as error:
        reason = Message("confinement.self_test_did_not_run", fault=error.fault.kind)
        raise SandboxError(reason) from error


def _escapes_of(program: SandboxedModule) -> list[str]:
    with tempfile.TemporaryDirectory(prefix="linlab-") as outside:
        (canary := Path(outside, "canary")).touch()
        outcomes = _ask(program, "escape", str(canary))
    return [attempt for attempt, escaped in zip(_ATTEMPTS, outcomes, strict=True) if escaped]


def _require_what_is_allowed(program: SandboxedModule) -> None:
    """Raise SandboxError unless a worker can read Python and NumPy, and use its scratch folder.

    On some file systems, such as WSL2's Windows drives, the kernel accepts a rule that allows a
    path and then denies the path. Modules that are already imported would hide that until a
    student's code needed another.
    """
    unread, can_write, scratch = _ask(program, "denied", [tempfile.__file__, np.__file__])
    if unread:
        folders = [str(Path(path).parent) for path in unread]
        raise SandboxError(Message("confinement.cannot_import", folders=folders))
    if not can_write:
        raise SandboxError(
            Message("confinement.cannot_write", folder=str(Path(scratch).parents[1]))
        )
