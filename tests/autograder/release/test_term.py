"""A student's round by the real commands: receive a zip, update from it, and hand in."""

import json
import os
import shutil
import sys
import zipfile

import pytest

from autograder.cli.commands.release import release
from autograder.course.answers import read_answers
from autograder.course.questions import load_questions
from autograder.errors import LinlabError
from autograder.update.originals import originals_in
from tests.support import ASSIGNMENTS, ROOT, copy_course, edit, linlab, run, solution

MODULE = "assignments/hw1/linear_regression.py"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """A course in which hw1 has been corrected since 0.1.0."""
    course = copy_course(copy_course(tmp_path_factory.mktemp("course"), "hw1"), "hw7")
    edit(course / "reference/hw1/linear_regression.py", '\n    """\n', '\n\n    Fixed.\n    """\n')
    edit(course / "reference/hw1/handout.md", "**Time:**", "**Time needed:**")
    return course


@pytest.fixture(scope="module")
def week(course, tmp_path_factory):
    out = tmp_path_factory.mktemp("zips") / "第一周.zip"
    assert release(course, ["hw1"], out) == 0
    return out


def unpacked(path, folder):
    shutil.unpack_archive(path, folder)
    [top] = folder.iterdir()
    return top


def in_bundle(bundle, *words):
    """Run the bundle's own engine, which is found in the current folder."""
    return linlab(*words, cwd=bundle)


def update(bundle, path):
    """Update with no packages in reach."""
    done = run(sys.executable, "-S", bundle / "start.py", "update", path)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_zip_is_reproducible_and_its_scripts_can_be_run(course, week, tmp_path):
    release(course, ["hw1"], tmp_path / week.name)
    assert (tmp_path / week.name).read_bytes() == week.read_bytes()
    with zipfile.ZipFile(week) as archive:
        scripts = [entry.filename for entry in archive.filelist if entry.external_attr >> 16 & 1]
    assert scripts == ["第一周/start.command"]


def test_the_questions_are_released_without_their_mark_schemes(week):
    with zipfile.ZipFile(week) as archive:
        everything = b"".join(map(archive.read, archive.namelist())).decode(errors="replace")
        answers = archive.read("第一周/assignments/hw1/answers.md").decode()
    questions = load_questions(ASSIGNMENTS["hw1"])
    assert read_answers(answers) == {question.name: "" for question in questions}
    marks = [mark.text.strip() for question in questions for mark in question.marks]
    assert marks and not [mark for mark in marks if mark in everything]


@pytest.mark.parametrize("has_ledger", [True, False])
def test_a_bundle_of_the_first_release_is_updated(course, week, tmp_path, has_ledger):
    shutil.unpack_archive(ROOT / "tests/released/0.1.0.zip", tmp_path)
    home = (tmp_path / "bundle").rename(tmp_path / "作业")
    if not has_ledger:
        (home / ".linlab-bundle.json").unlink()
    (home / MODULE).write_text(solution("hw1"), "utf-8")
    notebook = home / "assignments/hw1/hw1.ipynb"
    edit(notebook, '"# hw1', '"我的笔记\\n", "# hw1')
    fresh = unpacked(week, tmp_path / "fresh")
    shutil.copy(fresh / "start.py", home)

    assert "and kept your work in it" in update(home, week)
    version_line = (fresh / MODULE).read_text("utf-8").partition("\n")[0]
    assert (home / MODULE).read_text("utf-8").replace(
        "\n\n    Fixed.", ""
    ) == f"{version_line}\n{solution('hw1')}"
    assert "Fixed." in (home / MODULE).read_text("utf-8")
    own, new = (
        ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]]
        for path in (notebook, fresh / "assignments/hw1/hw1.ipynb")
    )
    assert own == ["我的笔记\n" + new[0], *new[1:]]
    assert os.access(home / "start.command", os.X_OK)
    assert "already has everything" in update(home, week)


def test_a_name_that_the_console_lacks_does_not_stop_the_report(week, tmp_path):
    fresh, home = unpacked(week, tmp_path / "fresh"), unpacked(week, tmp_path / "home")
    (home / "assignments/hw1/hw1.ipynb").unlink()
    (home / MODULE).unlink()
    [earlier] = set(originals_in(home, MODULE).values()) - {(fresh / MODULE).read_text("utf-8")}
    (home / "assignments/hw1/张三.py").write_text(earlier, "utf-8")
    command = [sys.executable, "-S", "-m", "autograder.update", home]
    done = run(*command, cwd=fresh, env={"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0 and r"hw1/\u5f20\u4e09.py" in done.stdout


def test_a_release_of_another_assignment_leaves_an_old_one_working(course, tmp_path):
    shutil.unpack_archive(ROOT / "tests/released/0.1.0.zip", tmp_path)
    home = tmp_path / "bundle"
    (home / MODULE).write_text(solution("hw1"), "utf-8")
    release(course, ["hw7"], tmp_path / "week.zip")
    shutil.copy(unpacked(tmp_path / "week.zip", tmp_path / "fresh") / "start.py", home)
    assert "New assignment: hw7" in update(home, tmp_path / "week.zip")
    assert in_bundle(home, "check", "hw1").returncode == 0


def test_unfinished_work_is_packed_with_its_helper_and_answers(week, tmp_path):
    home = unpacked(week, tmp_path / "home")
    folder, first = home / "assignments/hw1", ASSIGNMENTS["hw1"].exercise_names[0]
    (home / MODULE).unlink()
    (folder / "mine (1).py").write_text("import tools\n" + solution("hw1", **{first: "return ("}))
    (folder / "tools.py").write_text("ONE = 1\n")
    (folder / "unused.py").write_text("TWO = 2\n")
    (folder / "plot.png").write_bytes(b"picture")
    blank = (folder / "answers.md").read_text("utf-8")
    typed = blank.replace("(Write your answer here.)", "因为 ![](plot.png)", 1)
    (folder / "answers.md.txt").write_bytes(typed.encode("gb18030"))
    answered, *unanswered = read_answers(blank)

    done = in_bundle(home, "submit", "hw1")
    assert done.returncode == 0 and f"Failing: {first}" in done.stdout
    assert f"Not answered in answers.md: {', '.join(unanswered)}." in done.stdout
    with zipfile.ZipFile(home / "hw1-hand-in.zip") as archive:
        assert archive.namelist() == ["answers.md", "linear_regression.py", "plot.png", "tools.py"]
        assert read_answers(archive.read("answers.md").decode())[answered].startswith("因为")

    before = week.read_bytes()
    done = in_bundle(home, "submit", "hw1", "--out", week)
    assert "not an earlier hand-in" in done.stderr and week.read_bytes() == before
    done = in_bundle(home, "check", "hw1", "--hidden")
    assert done.returncode == 2 and "has no hidden tests" in done.stderr


def test_self_study_has_the_hidden_tests_and_says_so(course, week, tmp_path, capsys):
    home = tmp_path / "alone"
    release(course, ["hw7"], home, self_study=True)
    assert "holds the solutions" in capsys.readouterr().out
    assert "holds the solutions" in (home / "README.md").read_text("utf-8")
    unstable = "return np.exp(scores) / np.exp(scores).sum(axis=-1, keepdims=True)"
    (home / "assignments/hw7/multiclass.py").write_text(solution("hw7", softmax=unstable), "utf-8")
    done = in_bundle(home, "check", "hw7", "--hidden")
    assert done.returncode == 1 and "✗ softmax " in done.stdout
    assert "The hidden tests give 9" in done.stdout and "public" not in done.stdout

    with pytest.raises(LinlabError, match="add --self-study"):
        release(course, ["hw7"], home)
    for out in (week, unpacked(week, tmp_path / "class")):
        with pytest.raises(LinlabError, match="is a class's bundle"):
            release(course, ["hw1"], out, self_study=True)
