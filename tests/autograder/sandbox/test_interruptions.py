"""Ctrl-C, a closed terminal or a dead fork server leaves nothing running and nothing broken."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count

import psutil
import pytest

from autograder.sandbox import launch, remote, watchdog
from autograder.sandbox.launch import ForkLauncher, SpawnLauncher
from autograder.sandbox.module import Limits, SandboxedModule
from autograder.sandbox.protocol import FaultError, SandboxError
from tests.support import ROOT, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these read Linux's processes")


def ask(launcher):
    with SandboxedModule(launcher, "def f(g): return g()", "sample", ["f"], Limits()) as program:
        return program.call("f", (lambda: 7,), {}).value


def interrupted_at(point, action):
    """Raise KeyboardInterrupt at one of the places where Python would handle Ctrl-C.

    Those are the start of a function, and the return from one in C. Say whether it was reached.
    """
    points, files = count(), (launch.__file__, remote.__file__)

    def interrupt(frame, event, argument):
        callers = {frame.f_code.co_filename, frame.f_back.f_code.co_filename}
        if event in ("call", "c_return") and callers & set(files):
            place = frame.f_code, frame.f_lineno, frame.f_back.f_lineno, event
            if place not in seen and not seen.add(place) and next(points) == point:
                raise KeyboardInterrupt

    seen = set()
    sys.setprofile(interrupt)
    try:
        action()
    except KeyboardInterrupt:
        return True
    finally:
        sys.setprofile(None)
    return False


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_ctrl_c_at_any_point_leaves_the_launcher_usable(confined, monkeypatch):
    signalled = []
    with ForkLauncher() as launcher:
        first = launcher._server
        server = psutil.Process(first._server.process.pid)

        def kill(pid, number, kill=os.kill):
            signalled.append(is_worker := pid in [child.pid for child in server.children()])
            if is_worker:
                kill(pid, number)

        with monkeypatch.context() as patch:
            patch.setattr(os, "kill", kill)
            for point in count():
                if not interrupted_at(point, lambda: ask(launcher)):
                    break
                assert ask(launcher) == 7
        assert launcher._server is first
        workers = server.children()
    assert point > 50
    assert all(signalled)
    assert not any(worker.is_running() for worker in workers)


def test_an_unread_exit_code_is_not_taken_for_a_worker(confined, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    with ForkLauncher() as launcher:
        first = launcher.launch(64)
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(launcher._server, "_receive", interrupt)
            first.reap()
        second = launcher.launch(64)
        assert psutil.Process(second.pid).ppid() == launcher._server._server.process.pid
        assert first.reap() == second.reap() == -signal.SIGKILL
        for process in (first, second):
            process.reader.close()
            process.writer.close()


def test_a_fork_server_that_has_gone_is_replaced_until_the_launcher_closes(confined):
    with ForkLauncher() as launcher:
        first = launcher._server
        first._server.process.kill()
        first._server.process.wait()
        assert ask(launcher) == 7
        assert not first._home.exists()
    with pytest.raises(SandboxError):
        ask(launcher)


GRADER = """
from autograder.sandbox.launch import SpawnLauncher
from autograder.sandbox.module import Limits, SandboxedModule
source = "import itertools\\ndef f(): open('started', 'w').close(); sum(itertools.repeat(0))"
SandboxedModule(SpawnLauncher(), source, "sample", ["f"], Limits(call_seconds=99)).call("f", (), {})
"""


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


@pytest.mark.parametrize("ending", ["SIGHUP", "SIGKILL"])
def test_closing_the_terminal_ends_a_spawned_worker_that_spins(tmp_path, ending):
    with psutil.Popen(
        [sys.executable, "-c", f"import signal; signal.signal(1, signal.SIG_DFL)\n{GRADER}"],
        cwd=ROOT,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stdin=subprocess.DEVNULL,
        start_new_session=True,
    ) as grader:
        wait_until(lambda: list(tmp_path.glob("*/*/started")))
        family = grader.children(recursive=True)
        os.killpg(grader.pid, getattr(signal, ending))
    try:
        wait_until(lambda: not any(map(is_running, family)))
    finally:
        for process in filter(is_running, family):
            process.kill()
    assert list(tmp_path.iterdir()) == []


def exact_cpu_times(process):
    clock = ctypes.c_int()
    if ctypes.CDLL(None).clock_getcpuclockid(process.pid, ctypes.byref(clock)):
        raise psutil.NoSuchProcess(process.pid)
    return time.clock_gettime(clock.value), 0


@pytest.mark.parametrize("wait", ["time.sleep(999)", "while True: time.sleep(0.01)"])
def test_where_sleep_is_not_shown_a_call_that_waits_times_out(monkeypatch, wait):
    # macOS shows every process as running, and counts CPU time exactly.
    monkeypatch.setattr(watchdog, "_SHOWS_SLEEP", False)
    monkeypatch.setattr(psutil.Process, "status", lambda process: psutil.STATUS_RUNNING)
    monkeypatch.setattr(psutil.Process, "cpu_times", exact_cpu_times)
    monkeypatch.setattr(exact_cpu_times, "cache_activate", lambda process: None, raising=False)
    monkeypatch.setattr(exact_cpu_times, "cache_deactivate", lambda process: None, raising=False)
    source, limits = f"import time\ndef f():\n    {wait}", Limits(call_seconds=0.3)
    with (
        SpawnLauncher() as launcher,
        SandboxedModule(launcher, source, "sample", ["f"], limits) as program,
        pytest.raises(FaultError, match="timeout"),
    ):
        program.call("f", (), {})
