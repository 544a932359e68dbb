"""A student with only Python and the bundle, in new environments."""

import json
import shutil
import sys

import pytest

from autograder.course.stubs import make_solution
from tests.environments import CONSTRAINTS, new_environment, succeed
from tests.support import ASSIGNMENTS, PROBLEM_SETS, linlab, run, solution, with_mistakes

pytestmark = pytest.mark.slow

# The same versions as everywhere else, and quicker to install.
PIP = {"PIP_CONSTRAINT": str(CONSTRAINTS), "PIP_NO_COMPILE": "0"}
PYTHON = sys._base_executable


def write_answer(bundle, name, source):
    (bundle / "assignments" / name / ASSIGNMENTS[name].filename).write_text(source, "utf-8")


def test_one_command_sets_up_and_the_whole_course_can_be_worked(tmp_path):
    bundle = tmp_path / "线性 models"
    assert linlab("release", "hw6", "--out", bundle).returncode == 0

    def start(*words, where="."):
        return run(PYTHON, bundle / "start.py", *words, cwd=bundle / where, env=PIP)

    done = start()
    assert "Installing collected packages" in done.stdout
    assert done.returncode == 0 and "Ready" in done.stdout, done.stderr
    assert "0 of 11" in start("check", where="assignments/hw6").stdout
    write_answer(bundle, "hw6", with_mistakes("hw6", "sums_the_loss"))
    done = start("check", "hw6")
    assert done.returncode == 1 and "sum over the examples" in done.stdout
    assert "Setting up" not in done.stdout and "python start.py hint" in done.stdout
    assert start("pytest", "-q").returncode == 1
    write_answer(bundle, "hw6", solution())

    assert linlab("release", "--out", bundle).returncode == 0
    assert start("check", "hw6").returncode == 0
    for name in ASSIGNMENTS:
        write_answer(bundle, name, solution(name))
    for name, problem_set in PROBLEM_SETS.items():
        (bundle / "assignments" / name / problem_set.filename).write_text(
            make_solution(problem_set), "utf-8"
        )
    shown = start("list").stdout
    assert shown.count(" of ") == 15 and "░" not in shown
    sheet = ("problems", "ps2", "--student", "00123")
    assert start(*sheet).stdout.partition("Problem 1")[2] in linlab(*sheet).stdout
    assert "Problem 11" in start(*sheet).stdout
    assert start("pytest", "-q", "-k", "hw6").returncode == 0
    assert not list(bundle.glob(".venv/**/site-packages/jupyterlab"))
    assert start("lab", "--version").stdout.splitlines()[-1].startswith("4.")

    jupyter = (bundle / ".venv/bin/python", "-m", "nbconvert", "--execute", "--to", "markdown")
    done = run(*jupyter, "--stdout", bundle / "assignments/hw1/hw1.ipynb")
    assert "7 of 7 exercises pass" in done.stdout and "waits for" not in done.stdout, done.stderr

    paths = b"".join(path.read_bytes() for path in bundle.glob(".venv/**/*.pth"))
    assert bytes(tmp_path) not in paths
    assert run(bundle / ".venv/bin/linlab", "check", "hw6", cwd=tmp_path).returncode == 0
    bundle = bundle.rename(tmp_path / "moved")
    done = start("check", "hw6")
    assert done.returncode == 0 and "Setting up" not in done.stdout

    handed_in = shutil.copytree(bundle / "assignments/hw6", tmp_path / "in" / "sample")
    graded = linlab("grade", "hw6", handed_in.parent, "--out", tmp_path / "out", "--unconfined")
    assert "mean 100.0" in graded.stdout


def test_set_up_goes_round_a_missing_version_and_names_the_mirror_when_stuck(tmp_path):
    bundle = tmp_path / "bundle"
    assert linlab("release", "hw1", "--out", bundle).returncode == 0
    (bundle / "setup/check.txt").write_text("iniconfig\n")
    (bundle / "setup/constraints.txt").write_text("iniconfig==0.0.0.1\n")
    offline = run(
        PYTHON, bundle / "start.py", env={"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(bundle)}
    )
    assert offline.returncode == 1 and "global.index-url" in offline.stderr
    done = run(PYTHON, bundle / "start.py", "menu", input="9\n\n")
    assert done.returncode == 0 and done.stdout.count("Open the notebooks") == 2
    done = run(PYTHON, bundle / "start.py")
    assert "Installing others" in done.stdout and "Ready" in done.stdout, done.stderr


def test_pip_installs_it_too(tmp_path):
    bundle, programs = tmp_path / "bundle", tmp_path / "venv" / "bin"
    assert linlab("release", "hw5", "--out", bundle).returncode == 0
    new_environment(programs.parent, PYTHON, "pip", "--requirements", bundle / "pyproject.toml")
    succeed(programs / "pip", "install", bundle, env=PIP)

    # An assignment that comes later needs no new installation.
    assert linlab("release", "hw2", "--out", bundle).returncode == 0
    write_answer(bundle, "hw2", with_mistakes("hw2", "ascends"))
    done = run(programs / "linlab", "check", "hw2", "--json", cwd=bundle / "datasets")
    assert json.loads(done.stdout)["exercises"][0]["mistake"] == "ascends"
    write_answer(bundle, "hw5", solution("hw5"))
    file = bundle / "assignments/hw5/metrics.py"
    assert run(programs / "linlab", "check", "hw5", file, cwd=tmp_path).returncode == 0
    assert run(programs / "pytest", "tests/public/test_hw5.py", cwd=bundle).returncode == 0
