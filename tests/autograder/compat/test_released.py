"""What linlab 0.1.0 offered still works, and what it stored still opens.

`tests/released/0.1.0.zip` was written by commit b45f623, for a sample class. Never regenerate it.
"""

import importlib
import inspect
import json
import pkgutil
import re
import sys
import zipfile

import msgspec
import numpy as np
import pytest
import typer.main

from autograder.cli.everyone import app
from autograder.compat.aliases import ALIASES
from autograder.gradebook.enrolment import Enrolment
from autograder.grading.examples import Examples
from autograder.grading.grader import Grader
from autograder.grading.suite import load_suite
from autograder.sandbox.channel import generator_states, restore_generators
from autograder.submissions.submission import Submission
from tests.classes import rows_of
from tests.support import ASSIGNMENTS, ROOT, linlab, solution

ARCHIVE = ROOT / "tests/released/0.1.0.zip"
INTERFACE = json.loads(zipfile.Path(ARCHIVE, "interface.json").read_bytes())
MEMBERS = json.loads(zipfile.Path(ARCHIVE, "members.json").read_bytes())
NOTEBOOKS = ("bundle/assignments/hw1/hw1.ipynb", "nbgrader.ipynb")


@pytest.fixture
def stored(tmp_path):
    with zipfile.ZipFile(ARCHIVE) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def test_every_command_keeps_its_flags():
    commands = typer.main.get_command(app).commands
    for name, flags in INTERFACE["commands"].items():
        assert set(flags) <= {flag for option in commands[name].params for flag in option.opts}


@pytest.mark.skipif(sys.platform != "linux", reason="some modules are for Linux alone")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_every_public_name_imports_and_keeps_its_parameters():
    for module, names in INTERFACE["names"].items():
        if module == "autograder.testing.sealed":  # Nothing outside the engine could use it.
            continue
        for name, parameters in names.items():
            found = getattr(importlib.import_module(module), name)
            if parameters is not None:
                kept = [each for each in inspect.signature(found).parameters if each in parameters]
                assert kept == parameters, (module, name)


@pytest.mark.skipif(sys.platform != "linux", reason="some modules are for Linux alone")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_every_class_keeps_its_members_and_their_parameters():
    for path, members in MEMBERS.items():
        owner = pkgutil.resolve_name(path)
        for name, parameters in members.items():
            member = owner if name == "()" else getattr(owner, name)
            if parameters:
                kept = [it for it in inspect.signature(member).parameters if it in parameters]
                assert kept == parameters, (path, name)


def test_a_moved_name_warns_at_the_callers_line_and_is_the_new_object():
    with pytest.warns(DeprecationWarning, match="gradebook.enrolment:Enrolment") as caught:
        from autograder.classroom.seating import Seat
    assert Seat is Enrolment and {warning.filename for warning in caught} == {__file__}
    with pytest.raises(ImportError):
        from autograder.classroom.seating import Bench  # noqa: F401


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_every_alias_leads_somewhere():
    for old, new in ALIASES.items():
        module, _, name = old.partition(":")
        found = importlib.import_module(f"autograder.{module}")
        assert new is None or getattr(found, name or "__all__"), old


def test_an_output_folder_gives_the_same_scores_and_upload(stored, confined):
    graded, template = stored / "graded", stored / "gradebook.csv"
    rows, upload = rows_of(graded), (stored / "upload.csv").read_bytes()
    assert [row["score"] for row in rows.values()] == ["100", "64", "0", "19", "0"]
    # Canvas's upload no longer has the rows that are left alone, since a blank erases a mark.
    left_alone = (b'"Roe, Sam"', b'"Li, Bo"', b'"Student, Test"')
    upload = b"".join(line for line in upload.splitlines(True) if not line.startswith(left_alone))
    # The sample download calls 张三 "zhang", which now draws a caution that it may be a group.
    notes = rows["00124"].pop("notes")
    regrade = ("grade", "hw6", stored / "download.zip", "--out", graded)
    for command in (("report", graded), regrade):
        linlab(*command, check=True)
        current = rows_of(graded)
        assert current["00124"].pop("notes").endswith(notes) and current == rows
        out = stored / f"{command[0]}.csv"
        linlab("export", graded, "--to", "canvas", "--template", template, "--out", out, check=True)
        assert out.read_bytes() == upload


def test_recorded_examples_still_grade(stored, sandbox):
    [path] = stored.glob("graded/examples/*")
    recording = msgspec.msgpack.decode(path.read_bytes(), type=Examples)
    suite = load_suite(ASSIGNMENTS["hw6"], "hidden", recording=recording)
    result = Grader(suite, *sandbox).grade(Submission("sample", "a.py", solution()))
    assert (result.score, result.examples_sha256) == (100, path.stem)


def test_a_copy_of_the_course_grades_an_nbgrader_notebook(stored, confined):
    command = ("grade", "hw1", stored / "nbgrader.ipynb", "--course", stored / "course")
    linlab(*command, "--out", stored / "out", check=True)
    assert rows_of(stored / "out")["nbgrader"]["score"] == "100"


def test_a_bundle_is_updated_by_its_ledger_and_keeps_the_students_work(stored):
    bundle = stored / "bundle"
    (module := bundle / "assignments/hw1/linear_regression.py").write_text(solution("hw1"), "utf-8")
    readme = (bundle / "README.md").read_bytes()
    linlab("release", "hw1", "--out", bundle, check=True)
    assert module.read_text("utf-8") == solution("hw1")
    assert (bundle / "README.md").read_bytes() != readme and not list(bundle.glob("*.new"))
    assert linlab("check", "hw1", cwd=bundle, env={"PYTHONPATH": str(bundle)}).returncode == 0


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_what_a_notebook_imports_is_still_there(stored, name):
    cells = json.loads((stored / name).read_bytes())["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    imports = re.findall(r"^from autograder\S* import [\w, ]+$", code, re.MULTILINE)
    assert len(imports) > 1
    exec("\n".join(imports), {})


def test_a_generator_s_state_is_still_numpy_s_dictionary():
    advanced, behind = np.random.default_rng(0), np.random.default_rng(0)
    advanced.random()
    assert generator_states((1,), {"rng": advanced}) == [advanced.bit_generator.state]
    restore_generators((behind,), {}, [advanced.bit_generator.state])
    assert behind.random() == advanced.random()
