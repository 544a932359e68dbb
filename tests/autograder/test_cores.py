"""Work on a spare core gives what it would give in place."""

import subprocess
import sys

import pytest

from autograder.cores import all_cores
from autograder.course.layout import Course

_FOLDER = Course.built_in().folder
pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or all_cores() == 1, reason="nothing is forked"
)


def run(script):
    """Run a script in a new interpreter, since the tests' own may have threads."""
    start = "import os, threading\nfrom autograder.cores import start_aside\n"
    command = [sys.executable, "-c", start + script]
    return subprocess.run(command, cwd=_FOLDER, capture_output=True, text=True, timeout=120)


def test_a_large_result_comes_from_another_process():
    script = """
pid, data = start_aside(lambda: (os.getpid(), bytes(10**6)))()
print(pid != os.getpid(), len(data))
"""
    assert run(script).stdout == "True 1000000\n"


def test_nothing_is_forked_beside_a_thread():
    script = """
threading.Thread(target=threading.Event().wait, daemon=True).start()
print(start_aside(os.getpid)() == os.getpid())
"""
    assert run(script).stdout == "True\n"


def test_an_error_is_shown_once_with_its_traceback():
    errors = run("def faulty(): return 1 / 0\nstart_aside(faulty)()").stderr
    assert "in faulty" in errors and errors.count("ZeroDivisionError") == 1


def test_a_killed_process_is_an_error_and_no_wait_for_ever():
    assert "ChildProcessError" in run("start_aside(lambda: os.kill(os.getpid(), 9))()").stderr


def test_the_examples_are_the_same_on_any_number_of_cores():
    script = """
from autograder.course.layout import Course
from autograder.grading.suite import load_suite
print(load_suite(Course.find().assignment("hw6"), "hidden").examples_sha256)
"""
    one_core = "os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])"
    shared, alone = run(script).stdout, run(one_core + script).stdout
    assert shared == alone != ""
