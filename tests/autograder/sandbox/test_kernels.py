"""Kernels whose Landlock is not what it claims to be.

Each is imitated at the system call, in the fork server's own copy of the binding. The real kernel
then enforces whatever rules are left.
"""

import shutil
import sysconfig
from pathlib import Path

import landlockpy
import numpy as np
import pytest

from autograder.errors import LinlabError
from autograder.grading.batch.options import RunOptions, confined_launcher
from autograder.sandbox import interpreter
from autograder.sandbox.launch import ForkLauncher
from autograder.sandbox.module import Limits, SandboxedModule
from autograder.sandbox.protocol import FaultError
from autograder.sandbox.selftest import open_launcher

# On WSL2's Windows drives, a rule is accepted and never matches.
WINDOWS_DRIVE = """
_add = add_path_beneath
def add_path_beneath(ruleset_fd, attr, flags=0):
    path = os.readlink(f"/proc/self/fd/{{attr.parent_fd}}")
    if os.path.commonpath([path, {folder!r}]) != {folder!r}:
        _add(ruleset_fd, attr, flags)
"""
RHEL_9 = """
import errno
_create, _abi = create_ruleset, abi_version()
def abi_version():
    return 6
def create_ruleset(attr):
    if attr.scoped & 2:
        raise LandlockError(errno.EINVAL, os.strerror(errno.EINVAL))
    return _create(attr)
"""
OLDER = "def abi_version():\n    return {abi}"
SOURCE = """
import os, numpy as np
def right():
    import statistics
    return np.polynomial.Polynomial([1, 2])(3) + statistics.mean([0, 1])
def signal():
    os.kill(os.getppid(), 0)
"""


def outcome(launcher, name):
    with SandboxedModule(launcher, SOURCE, "sample", [name], Limits()) as program:
        try:
            return program.call(name, (), {}).value
        except FaultError as error:
            return error.fault.raised.type_name


@pytest.fixture
def imitate(confined, tmp_path, monkeypatch):
    def imitate(code, least_abi=1):
        if landlockpy.abi_version() < least_abi:
            pytest.skip("this kernel is older than the one to imitate")
        copy = shutil.copytree(Path(landlockpy.__file__).parent, tmp_path / "first/landlockpy")
        with (copy / "_syscall.py").open("a") as file:
            file.write(code)
        # The fork server searches the folders of these modules in order.
        (tmp_path / "first/imitated_kernel.py").touch()
        monkeypatch.syspath_prepend(tmp_path / "first")
        packages = ("imitated_kernel", *interpreter._NEEDED_PACKAGES)
        monkeypatch.setattr(interpreter, "_NEEDED_PACKAGES", packages)

    return imitate


@pytest.mark.parametrize(
    "folder",
    [Path(np.__file__).parent, Path(sysconfig.get_path("stdlib"))],
    ids=["NumPy", "Python"],
)
def test_an_installation_on_a_windows_drive_is_named_and_fails_no_right_code(imitate, folder):
    imitate(WINDOWS_DRIVE.format(folder=str(folder.resolve())))
    with ForkLauncher() as untested:
        assert outcome(untested, "right") != 7.5
    with pytest.raises(LinlabError, match=r"no effect in .* WSL2.* on Linux's own disk") as refusal:
        confined_launcher(RunOptions())
    assert str(folder) in str(refusal.value)
    launcher, confinement = open_launcher()
    with launcher:
        assert (outcome(launcher, "right"), confinement.confined) == (7.5, False)


def test_a_temporary_folder_on_a_windows_drive_is_named(imitate, tmp_path, monkeypatch):
    (drive := tmp_path / "c").mkdir()
    imitate(WINDOWS_DRIVE.format(folder=str(drive)))
    monkeypatch.setenv("TMPDIR", str(drive))
    with pytest.raises(LinlabError, match="set TMPDIR") as refusal:
        confined_launcher(RunOptions())
    assert f"no effect in {drive}," in str(refusal.value)


@pytest.mark.parametrize(
    ("code", "abi"),
    [(RHEL_9, 6), *((OLDER.format(abi=abi), abi) for abi in range(1, 6))],
    ids=["RHEL 9", *(f"ABI {abi}" for abi in range(1, 6))],
)
def test_without_the_signal_scope_workers_are_confined_and_send_no_signal(imitate, code, abi):
    imitate(code, abi)
    launcher, confinement = open_launcher()
    with launcher:
        assert confinement.confined, confinement.detail
        assert f"Landlock ABI {abi}," in confinement.detail
        assert outcome(launcher, "right") == 7.5
        assert outcome(launcher, "signal") == "PermissionError"


def test_a_kernel_without_landlock_is_named(imitate):
    imitate("def abi_version():\n    raise LandlockError(38, 'Function not implemented')")
    with pytest.raises(LinlabError, match="this kernel has no Landlock"):
        confined_launcher(RunOptions())
