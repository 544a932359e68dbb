"""A class hands in a problem set."""

import json
import shutil

import pytest
from openpyxl import load_workbook

from autograder.course.problems import pools
from autograder.course.problems.draws import Draw
from autograder.course.problems.variants import Variants
from autograder.errors import LinlabError
from autograder.overlay.resolve import open_course
from tests.classes import rows_of

FORMULAS_ONLY = 50


@pytest.fixture
def graded(linlab, tmp_path, confined):
    """Adds hand-ins, by their students, to one output folder, and gives the rows of its grades."""

    def graded(files, *words, **options):
        shutil.rmtree(download := tmp_path / "download", ignore_errors=True)
        download.mkdir()
        for student, source in files.items():
            (download / f"{student}.py").write_text(source, "utf-8")
        linlab("grade", "sums", download, "--out", tmp_path / "out", "--jobs", 1, *words, **options)
        return rows_of(tmp_path / "out")

    return graded


def scores(rows):
    return {student: float(row["score"]) for student, row in rows.items()}


def test_the_draws_never_change():
    """A student's sheet is drawn on their own computer, perhaps with another Python or NumPy."""
    draw = Draw("sample")
    drawn = draw.integer(-9, 9, 3).tolist(), draw.real(0, 1), draw.sample("abcd", 2)
    assert drawn == ([4, 3, 0], 0.53, ["a", "c"])


def test_an_id_gives_one_sheet_however_it_is_typed(sums):
    variants = Variants(sums)
    assert variants.of(" ＡＢ０７ ") == variants.of("ab07")
    assert variants.of("007").numbers != variants.of("7").numbers
    assert Variants(sums, "quiz").of("7").numbers != variants.of("7").numbers


def test_equal_files_share_no_result_and_staff_are_told_whose(graded, linlab, module_of, tmp_path):
    (roster := tmp_path / "roster.csv").write_text("id\nann\nbob\ncat\ndan\neve\nfay\n")
    files = {
        "ann": module_of("ann"),
        "bob": module_of("ann"),
        "cat": module_of("fay", declared="cat"),
        "dan": module_of("practice"),
        "eve": module_of("eve", total=1234, quarter=1234 / 400),
    }
    rows = graded(files, "--roster", roster)
    copied = dict.fromkeys(["bob", "cat", "dan"], FORMULAS_ONLY)
    assert scores(rows) == {"ann": 90, "eve": 80, "fay": 0, **copied}
    assert "the sheet of ann" in rows["bob"]["notes"]
    assert "the sheet of fay" in rows["cat"]["notes"]
    assert "the practice sheet" in rows["dan"]["notes"]
    assert rows["ann"]["notes"] == rows["eve"]["notes"] == ""
    page = (tmp_path / "out/students/cat/feedback.html").read_text("utf-8")
    again = tmp_path / "download", "--out", tmp_path / "out"
    assert "another sheet" in page
    assert "fay" not in page
    assert "1 from another sheet" in linlab("grade", "sums", *again)


def test_a_roster_that_comes_later_mends_the_identity(graded, module_of, tmp_path):
    files = {"alogin": module_of("2027001"), "2027002": module_of("blogin")}
    rows = graded(files)
    assert scores(rows) == dict.fromkeys(files, FORMULAS_ONLY)
    assert "sheet of 2027001, but the work was graded as alogin" in rows["alogin"]["notes"]
    (roster := tmp_path / "roster.csv").write_text("id,login\n2027001,alogin\n2027002,blogin\n")
    assert scores(graded(files, "--roster", roster)) == {"2027001": 90, "2027002": 90}


@pytest.mark.parametrize(("sheet", "declared"), [("bob", "bob"), ("ann", "")])
def test_a_group_answers_one_members_sheet(linlab, module_of, tmp_path, confined, sheet, declared):
    (export := tmp_path / "export/submission_1").mkdir(parents=True)
    (export / "sums.py").write_text(module_of(sheet, declared=declared), "utf-8")
    metadata = "submission_1:\n  :submitters:\n  - :sid: bob\n  - :sid: ann\n"
    (export.parent / "submission_metadata.yml").write_text(metadata)
    linlab("grade", "sums", export.parent, "--out", tmp_path / "out", "--jobs", 1)
    rows = rows_of(tmp_path / "out")
    assert scores(rows) == {"ann": 90, "bob": 90}
    assert f"graded with the numbers of {sheet}" in rows["bob"]["notes"]


def test_stored_numbers_outlast_a_change_in_the_draws(
    graded, linlab, module_of, course, tmp_path, monkeypatch
):
    changed = shutil.copytree(course, tmp_path / "course")
    files = {"ann": module_of("ann")}
    graded(files, course=changed)
    questions = changed / "reference/sums/problem_set.py"
    questions.write_text(questions.read_text().replace("integer(1, 99, 2)", "integer(1, 77, 2)"))
    with pytest.raises(LinlabError, match="out of date; run `linlab build`"):
        graded(files, course=changed)
    monkeypatch.setattr(pools, "_WANTED", 2048)
    linlab("build", course=changed)
    assert scores(graded(files, course=changed)) == {"ann": 90}
    assert "The stored numbers were used" in linlab("report", tmp_path / "out", course=None)
    stored = json.loads((tmp_path / "out/variants/ann.json").read_text())
    assert stored["format"] == 1
    assert "passed" in linlab("replay", tmp_path / "out", "ann", "thirds", course=changed)


def test_a_courses_seed_and_skips_apply(graded, module_of, course, tmp_path, linlab):
    changed = shutil.copytree(course, tmp_path / "course")
    with (changed / "course.toml").open("a") as settings:
        settings.write('variant_seed = "spring"\n[assignments.sums]\nskip = ["total", "bend"]\n')
    assert "total()" not in linlab("problems", "sums", "--student", "ann", course=changed)
    linlab("problems", "sums", "--student", "bob", "--solved", "--out", tmp_path, course=changed)
    files = {"ann": module_of("ann"), "bob": (tmp_path / "bob.py").read_text("utf-8")}
    assert scores(graded(files, course=changed)) == {"ann": 40, "bob": 70}
    seeded, plain = (Variants(open_course(one).assignment("sums")) for one in (changed, course))
    assert seeded.of("practice") == plain.of("practice")


def test_overrides_lateness_export_and_term_take_a_set(graded, linlab, module_of, tmp_path):
    (roster := tmp_path / "roster.csv").write_text("id\nann\nbob\n")
    files = {"ann": module_of("ann"), "bob": module_of("bob", thirds=0)}
    graded(files, "--roster", roster, "--due", "2027-03-01 12:00+08:00", "--late-penalty", 10)
    out = tmp_path / "out"
    linlab("override", out, "bob", "thirds", "--score", 5, "--reason", "half", course=None)
    linlab("override", out, "ann", "--days-late", 2, "--reason", "by mail", course=None)
    assert scores(rows_of(out)) == {"ann": 72, "bob": 85}
    linlab("export", out, "--to", "xlsx", "--out", tmp_path / "upload.xlsx", course=None)
    exported = {row[0]: row for row in load_workbook(tmp_path / "upload.xlsx").active.values}
    assert 72 in exported["ann"] and 85 in exported["bob"]
    linlab("term", out, "--out", tmp_path / "term", "--roster", roster)
    assert "ann,72,72,0\nbob,85,85,0" in (tmp_path / "term/term.csv").read_text("utf-8-sig")
