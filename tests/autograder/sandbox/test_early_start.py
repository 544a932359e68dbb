"""A fork server that is started before the command's imports."""

import sys

import psutil

from autograder.sandbox import interpreter
from autograder.sandbox.launch import ForkLauncher
from tests.support import run


def test_the_next_launcher_takes_the_server(confined):
    interpreter.start_early()
    interpreter.start_early()
    [early] = interpreter._early
    with ForkLauncher() as launcher:
        assert launcher._server._server is early and not interpreter._early
    assert early.process.returncode == 0


def test_a_server_that_nobody_takes_leaves_nothing_behind(confined, tmp_path):
    code = (
        "import psutil; from autograder.sandbox import interpreter; interpreter.start_early();"
        "print(psutil.Process().children()[0].pid)"
    )
    done = run(sys.executable, "-c", code, env={"TMPDIR": str(tmp_path)})
    assert not psutil.pid_exists(int(done.stdout))
    assert (done.stderr, list(tmp_path.iterdir())) == ("", [])
