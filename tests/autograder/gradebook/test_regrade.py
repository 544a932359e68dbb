"""Running again: only what changed is graded, and one exercise can be replayed."""

import shutil

import pytest

from autograder.course.layout import PACKAGE, Course
from autograder.errors import LinlabError
from autograder.gradebook import fingerprint
from tests.classes import RIGHT, WRONG, files_in, rows_of
from tests.downloads import write_download
from tests.support import copy_course, edit, linlab


def test_a_class_is_regraded_replayed_and_exported(confined, tmp_path):
    course, out = copy_course(tmp_path / "course"), tmp_path / "out"
    files = {f"HW_{name}_attempt_2026-03-02-09-00-00_a.py": WRONG for name in "ab"}

    def succeed(*words):
        done = linlab(*words, cwd=tmp_path)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    def grade(*options):
        download = write_download(tmp_path / "in.zip", files)
        return succeed("grade", "hw6", download, "--out", out, *options)

    late = ("--due", "2026-03-01 23:59 +08:00", "--late-penalty", 10)
    assert "Graded 2 submissions." in grade("--course", course, *late)
    before = (out / "students/a/result.json").stat().st_ino
    assert "Graded 0 submissions; 2 had not changed.\n0 scores changed." in grade()

    files["HW_b_attempt_2026-03-02-10-00-00_a.py"] = RIGHT
    assert "Graded 1 submission; 1 had not changed.\n1 score changed:\n  b: 74 -> 90" in grade()
    assert (out / "students/a/result.json").stat().st_ino == before

    shown = succeed("replay", out, "a", "logistic_loss")
    for words in ("logistic_loss(np.array(", "Expected", "sums_the_loss", "failed, 0 / 16"):
        assert words in shown

    # The student who is missing from this download is regraded from the stored copy.
    del files["HW_a_attempt_2026-03-02-09-00-00_a.py"]
    succeed("override", out, "a", "--score", 80, "--reason", "Sample reason.")
    edit(course / "reference/hw6/assignment.toml", "points = 16", "points = 6")
    edit(course / "reference/hw6/assignment.toml", "points = 14", "points = 24")
    shown = grade()
    assert "Graded 2 submissions." in shown and "in place of 74, but now it would be 84" in shown
    assert (rows_of(out)["a"]["score"], rows_of(out)["a"]["raw_score"]) == ("80", "94")


def test_the_tests_the_engine_and_the_seed_each_make_results_stale(tmp_path, monkeypatch):
    hw6 = Course(copy_course(tmp_path / "course")).assignment("hw6")
    engine = shutil.copytree(PACKAGE, tmp_path / "engine")
    monkeypatch.setattr("autograder.course.engine.PACKAGE", engine)

    def changes_the_key(path):
        before = fingerprint.course_sha256(hw6, 0)
        path.write_bytes(path.read_bytes() + b"\n")
        return fingerprint.course_sha256(hw6, 0) != before

    deciding = (hw6.tests_path("hidden"), hw6.reference_path, engine / "testing/compare.py")
    assert all(map(changes_the_key, deciding))
    assert not any(map(changes_the_key, (hw6.folder / "handout.md", engine / "reports/pages.py")))
    assert fingerprint.course_sha256(hw6, 0) != fingerprint.course_sha256(hw6, 1)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [('"format": 1', '"format": 2', "by a later linlab"), ('"hand_ins"', "", "is damaged")],
)
def test_a_record_that_cannot_be_read_is_left_as_it_is(classroom, old, new, words):
    edit(classroom.grade({"a.py": RIGHT}).out / "class.json", old, new)
    before = files_in(classroom.out)
    with pytest.raises(LinlabError, match=words):
        classroom.run("report")
    assert files_in(classroom.out) == before


def test_a_folder_with_someone_elses_grades_is_refused(classroom):
    classroom.out.mkdir()
    (classroom.out / "grades.csv").write_text("mine")
    with pytest.raises(LinlabError, match=r"has a grades\.csv but no class\.json"):
        classroom.grade({"a.py": RIGHT})
    assert (classroom.out / "grades.csv").read_text() == "mine"
