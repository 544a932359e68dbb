"""Each running worker has a scratch folder to itself, which is empty when the worker starts."""

from pathlib import Path

import pytest

from autograder.sandbox.module import Limits, SandboxedModule
from autograder.sandbox.protocol import FaultError
from autograder.sandbox.selftest import open_launcher

WORK = """
import os, tempfile

def write(path):
    open(path, "w").close()

def read(path):
    open(os.path.abspath(path))

def look():
    folders = os.getcwd(), os.path.expanduser("~"), tempfile.gettempdir()
    assert all(os.path.samefile(folder, ".") for folder in folders)
    return os.getcwd(), os.listdir()

def descriptors():
    return [number for number in range(128) if os.path.exists(number)]
"""


def program_of(sandbox):
    names = ["write", "read", "look", "descriptors"]
    return SandboxedModule(sandbox[0], WORK, "work", names, Limits())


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


@pytest.mark.parametrize("path", ["./data.csv", "../data/train.csv"])
def test_feedback_names_no_temporary_folder(sandbox, path):
    with program_of(sandbox) as program, pytest.raises(FaultError) as error:
        call(program, "read", path)
    assert repr(path) in error.value.fault.raised.text.replace("\\\\", "/")


def test_a_new_worker_puts_nothing_in_the_folder_of_another(confined):
    sandbox = open_launcher()
    with sandbox[0], program_of(sandbox) as first, program_of(sandbox) as second:
        folder = Path(call(first, "look")[0])
        folder.rmdir()  # A temporary file could not be made here now, even one without a name.
        assert call(second, "look")[1] == []
        folder.mkdir()
