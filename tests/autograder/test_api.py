"""The Python API, and the manual's list of public names."""

import importlib
import re

import pytest

from autograder import __version__, api
from tests.classes import RIGHT, WRONG, files_in
from tests.downloads import write_download
from tests.support import ROOT, copy_course, edit, linlab, losses


def saved(folder, source):
    (path := folder / "logistic_regression.py").write_text(source, "utf-8")
    return path


def test_a_file_is_graded_and_checked_without_printing(confined, tmp_path, capfd):
    path = saved(tmp_path, WRONG)
    graded, checked = api.grade_file("hw6", str(path)), api.check_file("hw6", path)
    assert (graded.score, graded.suite, losses(graded)) == (84, "hidden", losses(checked))
    assert checked.suite == "public" and checked.score < 100
    assert [it.name for it in api.check_file("hw6", path, "sigmoid").exercises] == ["sigmoid"]
    assert capfd.readouterr() == ("", "")


def test_a_zip_is_graded_with_its_helper(confined, tmp_path):
    files = {"logistic_regression.py": "from answers import *", "answers.py": RIGHT}
    assert api.grade_file("hw6", write_download(tmp_path / "00123.zip", files)).score == 100


def test_nothing_is_graded_unconfined_unless_that_is_asked_for(tmp_path, monkeypatch):
    monkeypatch.setenv("LINLAB_FORCE_SPAWN", "1")
    with pytest.raises(api.LinlabError, match="confine=False"):
        api.grade_file("hw6", saved(tmp_path, RIGHT))
    result = api.grade_file("hw6", saved(tmp_path, RIGHT), confine=False)
    assert (result.score, result.confined) == (100, False)


def test_a_faulty_test_is_charged_to_nobody(confined, tmp_path):
    course = copy_course(tmp_path / "course")
    edit(course / "tests/hidden/test_hw6.py", "reference.entropy,", "np.sum,")
    with pytest.raises(api.LinlabError, match="the reference's entropy fails"):
        api.grade_file("hw6", saved(tmp_path, RIGHT), course=course)


def test_bad_input_names_its_cause(tmp_path):
    for call, cause in (
        (lambda: api.grade_file("hw99", saved(tmp_path, RIGHT)), "no assignment 'hw99'"),
        (lambda: api.grade_file("hw6", tmp_path / "absent.py"), "absent.py is not a file"),
        (lambda: api.check_file("hw6", saved(tmp_path, RIGHT), "sigmod"), "no exercise 'sigmod'"),
        (lambda: api.load_results(tmp_path), "not a folder that `linlab grade` wrote"),
    ):
        with pytest.raises(api.LinlabError, match=cause):
            call()


def test_loading_applies_overrides_and_writes_nothing(classroom):
    classroom.grade({"001.py": RIGHT, "002.py": WRONG})
    classroom.run("override", "002", "--score", 90, "--reason", "Sample reason.")
    (classroom.out / ".lock").unlink(missing_ok=True)
    before = files_in(classroom.out)
    scores = api.load_results(str(classroom.out))
    assert [student.score for student in scores] == [100, 90]
    assert scores["002"].result.score == 84 and files_in(classroom.out) == before


def test_the_version_is_printed():
    assert linlab("--version").stdout == f"linlab {__version__}\n"


def test_every_name_in_the_manual_exists_and_the_course_uses_no_other():
    rows = re.findall(r"^\| `(autograder[\w.]*)` \| (.*?) \|", manual(), re.MULTILINE)
    public = {(module, name) for module, names in rows for name in re.findall(r"`(\w+)`", names)}
    assert {("autograder.api", name) for name in api.__all__} <= public
    for module, name in public:
        assert hasattr(importlib.import_module(module), name), (module, name)
    patterns = ("tests/public/*.py", "tests/hidden/*.py", "reference/*/*.py", "reference/*/*.md")
    for path in (path for pattern in patterns for path in ROOT.glob(pattern)):
        imports = r"^from (autograder\S*) import (\([^)]*\)|.*)"
        for module, names in re.findall(imports, path.read_text("utf-8"), re.MULTILINE):
            used = {(module, name) for name in re.findall(r"\w+", names)}
            assert used <= public, path


def manual():
    return (ROOT / "docs/api.md").read_text("utf-8")
