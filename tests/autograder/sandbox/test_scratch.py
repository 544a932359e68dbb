"""Each running worker has a scratch folder to itself, which is empty when the worker starts."""

import pytest

from autograder.sandbox.module import Limits, SandboxedModule
from autograder.sandbox.protocol import FaultError

WORK = """
import os, tempfile

def write(path):
    open(path, "w").close()

def look():
    folders = os.getcwd(), os.path.expanduser("~"), tempfile.gettempdir()
    assert all(os.path.samefile(folder, ".") for folder in folders)
    return os.getcwd(), os.listdir()

def descriptors():
    return [number for number in range(128) if os.path.exists(number)]
"""


def program_of(sandbox):
    return SandboxedModule(sandbox[0], WORK, "work", ["write", "look", "descriptors"], Limits())


def call(program, name, *args):
    return program.call(name, args, {}).value


def test_files_outlast_another_worker_and_reach_no_other(sandbox):
    with program_of(sandbox) as first:
        call(first, "write", "mine")
        for _ in range(2):
            with program_of(sandbox) as second:
                assert call(second, "look")[1] == []
                call(second, "write", "theirs")
        assert call(first, "look")[1] == ["mine"]


def test_a_worker_can_reach_neither_the_folder_nor_the_rules_of_another(confined, sandbox):
    with program_of(sandbox) as first, program_of(sandbox) as second:
        for one, other in ((first, second), (second, first), (first.copy(), second)):
            with pytest.raises(FaultError) as error:
                call(one, "write", call(other, "look")[0] + "/planted")
            assert error.value.fault.raised.type_name == "PermissionError"
            # These are the three standard streams, and the two pipes to the grader.
            assert len(call(one, "descriptors")) == 5
        one.stop()
