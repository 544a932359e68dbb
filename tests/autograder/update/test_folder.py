"""An update of a whole folder keeps the work, and can be stopped, repeated or refused."""

import json
import shutil
from pathlib import Path

import pytest

from autograder.course.answers import make_answers, read_answers
from autograder.errors import LinlabError
from autograder.release.ledger import write_bundle
from autograder.update import apply
from autograder.update.__main__ import main, update
from autograder.update.ledger import LEDGER_NAME
from autograder.update.originals import original_name
from tests.support import edit

MODULE, ANSWERS = "assignments/hw1/sums.py", "assignments/hw1/answers.md"
TODO = "raise NotImplementedError()"
STUB = f'def total(x):\n    """Σ xᵢ, the sum (和).\n\n    Version 1.\n    """\n    {TODO}\n'
WORK = "return sum(x)  # 求和"


def release(folder, version, names=("hw1",), module="sums", more=()):
    """Write a small release, whose files all say which version they are."""
    files = {
        "autograder/engine.py": f"# {version}",
        f"autograder/only_in_{version}.py": "",
        **dict(more),
    }
    for name in names:
        questions = [("why_so", 1, f"Why, in version {version}?"), (f"new_{version}", 2, "How?")]
        work = {
            f"assignments/{name}/{module}.py": STUB.replace("1", str(version)),
            f"assignments/{name}/answers.md": make_answers(name, questions),
        }
        files |= work | {original_name(path, text.encode()): text for path, text in work.items()}
        files[f"course/{name}/assignment.toml"] = f'module = "{module}"'
        files[f"course/{name}/other_modules.json"] = json.dumps({module: "hw1"})
        files[f"tests/public/test_{name}.py"] = f"# {version}"
    dates = dict.fromkeys(["", *names], f"2026-01-0{version}T00:00:00+00:00")
    write_bundle({name: text.encode() for name, text in files.items()}, folder, dates)
    return folder


def contents(folder):
    paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return {
        name: path.read_bytes()
        for name, path in paths.items()
        if path.is_file() and not name.startswith("backups/")
    }


def merged(version):
    return STUB.replace("1", str(version)).replace(TODO, WORK)


@pytest.fixture
def home(tmp_path):
    home = release(tmp_path / "作业 [1]", 1)
    edit(home / MODULE, TODO, WORK)
    edit(home / ANSWERS, "(Write your answer here.)", "Because.")
    return home


@pytest.fixture
def second(tmp_path):
    return release(tmp_path / "second", 2)


@pytest.mark.parametrize("ledger", ["kept", "missing", "damaged"])
def test_an_update_merges_backs_up_and_reports(home, second, ledger):
    if ledger == "missing":
        (home / LEDGER_NAME).unlink()
    if ledger == "damaged":
        (home / LEDGER_NAME).write_text("{")
    before = contents(home)
    report = "\n".join(update(second, home))
    assert (home / MODULE).read_text("utf-8") == merged(2)
    answers = (home / ANSWERS).read_text("utf-8")
    assert read_answers(answers) == {"why_so": "Because.", "new_2": ""}
    assert "version 2" in answers and "version 1" not in answers
    assert contents(home / "autograder") == contents(second / "autograder")
    [backup] = (home / "backups").iterdir()
    assert all((backup / name).read_bytes() == before[name] for name in (MODULE, ANSWERS))
    assert "total: the docstring has changed" in report and backup.name in report

    after = contents(home)
    assert update(second, home) == ["Your folder already has everything in this release."]
    assert contents(home) == after and len(list((home / "backups").iterdir())) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk", "gb18030", "cp1252"])
def test_a_file_keeps_its_encoding_and_line_ends(home, second, encoding):
    def saved(text):
        return (text + "# café\n").replace("\n", "\r\n").encode(encoding, "replace")

    (home / MODULE).write_bytes(saved(merged(1)))
    update(second, home)
    assert (home / MODULE).read_bytes() == saved(merged(2))


def test_a_renamed_file_is_merged_and_a_deleted_one_is_restored(home, second):
    renamed = (home / MODULE).rename((home / MODULE).with_name("张三 (1).py"))
    (home / ANSWERS).unlink()
    update(second, home)
    assert renamed.read_text("utf-8") == merged(2) and not (home / MODULE).exists()
    assert (home / ANSWERS).read_bytes() == (second / ANSWERS).read_bytes()


def test_a_file_that_cannot_be_merged_is_left_alone(home, second):
    (home / MODULE).write_bytes(b"\0\1")
    assert any("sums.py.new" in line for line in update(second, home))
    assert (home / MODULE).read_bytes() == b"\0\1"
    assert (home / f"{MODULE}.new").read_bytes() == (second / MODULE).read_bytes()


def test_an_editor_that_saves_the_old_version_again_does_not_lose_the_correction(home, second):
    update(second, home)
    (home / MODULE).write_text(merged(1), "utf-8")
    update(second, home)
    assert (home / MODULE).read_text("utf-8") == merged(2)


def test_an_edited_engine_file_is_put_right_and_backed_up(home, second):
    (home / "autograder/engine.py").write_text("mine")
    assert any("You had changed autograder/engine.py" in line for line in update(second, home))
    assert [path.read_text() for path in home.glob("backups/*/autograder/*")] == ["mine"]


def test_an_update_can_be_stopped_at_any_write(home, second, tmp_path, monkeypatch):
    whole = shutil.copytree(home, tmp_path / "whole")
    writes, write_file = [], apply.write_file

    def counted(path, data, **options):
        writes.append(path)
        if len(writes) == stop:
            raise KeyboardInterrupt
        write_file(path, data, **options)

    monkeypatch.setattr(apply, "write_file", counted)
    stop = 0
    update(second, whole)
    for stop in range(1, len(writes) + 1):
        writes.clear()
        folder = shutil.copytree(home, tmp_path / str(stop))
        with pytest.raises(KeyboardInterrupt):
            update(second, folder)
        assert WORK in (folder / MODULE).read_text("utf-8")
        update(second, folder)
        assert contents(folder) == contents(whole)


def test_a_late_zip_brings_only_what_the_folder_lacks(home, second, tmp_path):
    update(release(tmp_path / "third", 3, ["hw3"]), home)
    assert (home / MODULE).read_text("utf-8") == merged(1)
    assert any("newer files were not changed" in line for line in update(second, home))
    assert (home / MODULE).read_text("utf-8") == merged(2)
    assert (home / "autograder/engine.py").read_text() == "# 3"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"version": 1}, r"\(2026-01-01 00:00 UTC\) is older"),
        ({"version": 3, "module": "graphs"}, "another course"),
        ({"version": 3, "more": {"solutions/reference/hw1/assignment.toml": ""}}, "solutions"),
    ],
)
def test_a_release_that_does_not_fit_changes_nothing(home, second, tmp_path, options, words):
    update(second, home)
    before = contents(home)
    with pytest.raises(LinlabError, match=words):
        update(release(tmp_path / "other", **options), home)
    assert contents(home) == before


def test_a_folder_that_someone_has_worked_in_is_no_release(home, second):
    with pytest.raises(LinlabError, match=r"sums\.py is missing or has been changed"):
        update(home, second)


def test_a_locked_file_is_named_before_anything_is_changed(home, second, monkeypatch, capsys):
    before, open_path = contents(home), Path.open

    def locked(path, mode="r", *args, **options):
        if path == home / ANSWERS and mode != "rb":
            raise PermissionError(13, "Permission denied", str(path))
        return open_path(path, mode, *args, **options)

    monkeypatch.setattr(Path, "open", locked)
    monkeypatch.setattr("autograder.update.__main__.__file__", f"{second}/autograder/update/m.py")
    assert main([str(home)]) == 2
    assert "answers.md is open in another program" in capsys.readouterr().err
    assert contents(home) == before
