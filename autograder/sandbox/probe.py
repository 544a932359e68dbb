"""Finds out whether this machine can confine a worker, by letting one try to get out."""

import os
import sys
import tempfile
from pathlib import Path

import msgspec

from autograder.sandbox.launch import ForkLauncher, Launcher, SpawnLauncher
from autograder.sandbox.program import Limits, Program
from autograder.sandbox.protocol import FaultError, SandboxError

FORCE_SPAWN = "LINLAB_FORCE_SPAWN"

_ATTEMPTS = ("read a file", "write a file", "open a socket", "start a process", "raise a limit")
_ESCAPE_ARTIST = """
import _socket, os, resource

def succeeds(attempt):
    try:
        attempt()
    except (PermissionError, ValueError):
        return False
    return True

def escape(path):
    return [
        succeeds(lambda: open(path)),
        succeeds(lambda: open(path, "a")),
        succeeds(_socket.socket),
        succeeds(lambda: os.fork() or os._exit(0)),
        succeeds(lambda: resource.setrlimit(resource.RLIMIT_AS, (-1, -1))),
    ]
"""


class Confinement(msgspec.Struct, frozen=True):
    """What the probe found. `detail` names the mechanisms, or says why there are none."""

    confined: bool
    detail: str


def can_fork() -> bool:
    return sys.platform == "linux" and not os.environ.get(FORCE_SPAWN)


def open_launcher(*, confine: bool = True) -> tuple[Launcher, Confinement]:
    """A confining launcher if one is wanted and proves itself, and otherwise a spawning one."""
    if not confine:
        reason = "confinement was turned off"
    elif sys.platform != "linux":
        reason = "confinement needs Linux"
    elif not can_fork():
        reason = f"{FORCE_SPAWN} is set"
    else:
        try:
            return _proven_fork_launcher()
        except SandboxError as error:
            reason = str(error)
    return SpawnLauncher(), Confinement(False, reason)


def _proven_fork_launcher() -> tuple[Launcher, Confinement]:
    launcher = ForkLauncher()
    try:
        if escapes := attempt_escapes(launcher):
            raise SandboxError(f"a test worker could still {' and '.join(escapes)}")
    except BaseException:
        launcher.close()
        raise
    return launcher, Confinement(True, f"Landlock ABI {launcher.landlock_abi}, seccomp, rlimits")


def attempt_escapes(launcher: Launcher) -> list[str]:
    with (
        tempfile.TemporaryDirectory(prefix="linlab-") as outside,
        Program(launcher, _ESCAPE_ARTIST, "probe", ["escape"], Limits()) as program,
    ):
        (canary := Path(outside, "canary")).touch()
        try:
            outcomes = program.call("escape", (str(canary),), {}).value
        except FaultError as error:
            raise SandboxError(f"a test worker did not run ({error})") from error
    return [attempt for attempt, escaped in zip(_ATTEMPTS, outcomes, strict=True) if escaped]
