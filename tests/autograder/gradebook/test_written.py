"""Written answers are stored, shared out, marked, merged and scored."""

import json

import pytest

from autograder.api import load_results
from autograder.errors import LinlabError
from autograder.gradebook.fingerprint import fingerprint
from autograder.gradebook.store import read_record
from autograder.release.nbgrader_notebook import make_source
from autograder.reports.written.maths import with_maths
from tests.classes import RIGHT, files_in
from tests.downloads import HW6, zipped
from tests.gradebooks import CANVAS
from tests.marking import FIRST, SECOND, answers, hand_in, marks_file, tasks_of

LATE = {"due": "2026-03-01 23:59 +08:00", "penalty": 10}


@pytest.fixture
def marking(classroom):
    """A class of two with written points on, all of whose answers are on Ana's page."""
    classroom.grade(hand_in("a", "A1", "A2") | hand_in("b", "B1"), written=True)
    classroom.run("mark", "Ana")
    return classroom


def merge(classroom, *arguments, **options):
    return classroom.run("merge", marks_file(classroom, *arguments, **options))


def texts(classroom, marker="Ana"):
    classroom.run("mark", marker)
    return sorted(task["text"] for task in tasks_of(classroom, marker))


def test_points_are_opt_in_and_students_never_see_the_rubric(classroom):
    classroom.grade(hand_in("a", "<b>A1</b>", "A2")).run("mark", "Ana")
    assert "Written questions" not in classroom.page("a")
    printed = merge(classroom, "Ana", {"<b>A1</b>": (3, "<i>Why?"), "A2": 4.5})
    assert "0 scores changed" in printed and classroom.column("max_score") == {"a": "100"}
    page = classroom.page("a")
    assert "3 / 5" in page and "&lt;b&gt;A1" in page and "&lt;i&gt;Why?" in page
    assert "flat sigmoid" not in page
    classroom.run("report", "--written")
    assert "107.5 / 110" in classroom.page("a") and "set by staff" not in classroom.page("a")
    assert classroom.column(f"written:{SECOND}") == {"a": "4.5"}
    assert "107.5 -> 100" in classroom.run("report", "--no-written")


def test_unmarked_answers_are_not_uploaded(classroom):
    classroom.grade(hand_in("00123", "A1"), CANVAS, written=True)
    export = ("--to", "canvas", "--template", classroom.folder / "roster.csv")
    export += ("--out", classroom.folder / "up.csv", "--zero-missing")
    with pytest.raises(LinlabError):
        classroom.run("export", *export)
    assert classroom.column("status")["00123"] == "unmarked"
    assert "not final" in classroom.page("00123") and "wait for marks" in classroom.run("report")
    classroom.run("mark", "Ana")
    merge(classroom, "Ana", {"A1": 5})
    assert "wait for marks" not in classroom.run("export", *export)
    assert load_results(classroom.out)["00123"].is_settled


def test_a_final_score_by_hand_needs_no_marks_and_is_pointed_out(marking):
    printed = marking.run("override", "a", "--score", 108, "--reason", "Oral exam.")
    assert "unmarked answers: a." in printed and load_results(marking.out)["a"].is_settled


def test_a_comment_needs_no_points(marking):
    assert "0 scores changed" in merge(marking, "Ana", {"B1": (None, "See me.")})
    assert "See me." in marking.page("b") and marking.column("status")["b"] == "unmarked"


def test_merging_twice_or_out_of_order_changes_nothing(marking):
    old = marks_file(marking, "Ana", {"A1": 1, "B1": 2})
    assert "1 new" in merge(marking, "Ana", {"B1": 4}, minute=5)
    assert "1 new, 0 corrected, 0 already merged, 1 out of date" in marking.run("merge", old)
    assert marking.scores == {"a": 101, "b": 104}
    before = files_in(marking.out)
    assert "2 already merged" in marking.run("merge", old) and files_in(marking.out) == before
    assert "1 corrected" in merge(marking, "ana", {"B1": 0}, minute=9, page_of="Ana")
    assert marking.scores["b"] == 100


def test_two_markers_who_differ_are_named_until_a_third_decides(marking):
    merge(marking, "Ana", {"B1": (2, "Thin."), "A1": 3})
    printed = merge(marking, "Ben", {"B1": 4, "A1": 3}, page_of="Ana")
    assert f"b: `{FIRST}`" in printed and "Ana gives 2 and Ben gives 4" in printed
    assert marking.scores == {"a": 103, "b": 100} and "Thin." not in marking.page("b")
    marking.run("mark", "Cy", "--conflicts")
    assert [task["text"] for task in tasks_of(marking, "Cy")] == ["B1"]
    assert "no agreed mark" not in merge(marking, "Cy", {"B1": 3})
    assert marking.scores["b"] == 103
    assert len(json.loads((marking.out / "marks.json").read_bytes())["marks"]) == 5


def test_a_changed_answer_needs_a_new_mark_and_regrades_no_code(marking):
    record = read_record(marking.out)
    before = {fingerprint(record, one) for one in record.hand_ins}
    marking.grade(hand_in("a", "A1, improved", "A2"))
    assert {fingerprint(record, one) for one in read_record(marking.out).hand_ins} == before
    assert "has changed since it was marked" in merge(marking, "Ana", {"A1": 1, "A2": 2})
    assert marking.scores["a"] == 102 and marking.column("status")["a"] == "unmarked"
    marking.grade(hand_in("a", "A1", "A2"))
    assert "A1, improved" in texts(marking)


def test_marks_survive_a_rename_and_a_later_module_alone(marking):
    merge(marking, "Ana", {"B1": 4})
    marking.run("rename", "b", "c")
    marking.grade({"b/fixed.py": RIGHT})
    assert marking.scores["c"] == 104 and "from an earlier one" in marking.page("c")


def test_the_best_attempt_waits_for_the_marks_that_could_change_it(classroom):
    def attempt(day, text):
        return {f"HW_jd_attempt_2026-03-0{day}-10-00-00_w.zip": zipped(hand_in("w", text))}

    rule = LATE | {"penalty": 2}
    classroom.grade(attempt(1, "v1") | attempt(2, "v2"), keep="best", written=True, **rule)
    assert texts(classroom) == ["v1", "v2"]
    merge(classroom, "Ana", {"v1": 1})
    assert classroom.column("status") == {"jd": "unmarked"}
    merge(classroom, "Ana", {"v2": 5}, minute=1)
    score = load_results(classroom.out)["jd"]
    assert (score.attempt, score.score, score.penalty, score.is_settled) == (2, 102.8, 2.2, True)


def test_answers_that_come_after_the_code_are_late_only_if_they_count(classroom):
    code = {"HW_jd_attempt_2026-03-01-10-00-00_a.py": RIGHT}
    classroom.grade(code | {"HW_jd_attempt_2026-03-02-10-00-00_answers.md": answers("A")}, **LATE)
    assert classroom.column("days_late") == {"jd": "0"}
    classroom.run("report", "--written")
    assert classroom.column("days_late") == {"jd": "1"}


def test_answers_are_found_wherever_they_are(classroom):
    notebook = make_source(HW6).replace("YOUR ANSWER HERE", "In a cell", 1)
    classroom.grade(
        {"flagged/answers.md": answers("No code"), "notebook/hw6.ipynb": notebook}
        | {"windows/a.py": RIGHT, "windows/answers.md.txt": answers("斜率").encode("utf-16")}
        | {"pdf/a.py": RIGHT, "pdf/mine.pdf": b"%PDF-1.4", "none.py": RIGHT}
        | hand_in("drawn", "![](my%20plot.png)")
        | {"drawn/my plot.png": b"\x89PNG\r\n\x1a\n"},
        written=True,
    )
    assert texts(classroom) == ["", "", "![](my%20plot.png)", "In a cell", "No code", "斜率"]
    tasks = {task["students"][0]: task for task in tasks_of(classroom, "Ana")}
    assert "mine.pdf" in tasks["pdf"]["doubt"] and len(tasks["drawn"]["pictures"]) == 1
    assert "get 0 for those: none." in classroom.run("report")


def test_markers_get_even_shares_and_keep_them(classroom):
    for student in "abc":
        classroom.grade(hand_in(student, f"{student}1", f"{student}2"))
    classroom.run("mark", "Ana,Ben")
    assert {task["question"] for task in tasks_of(classroom, "Ben")} == {SECOND}
    classroom.grade(hand_in("d", "d1", "a2")).run("mark", "ben", "Ana")
    assert sorted(task["text"] for task in tasks_of(classroom, "Ana")) == ["a1", "b1", "c1"]
    assert ["a", "d"] in [task["students"] for task in tasks_of(classroom, "Ben")]
    assert "3 answers that were Ana's" in classroom.run("mark", "Ben")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_is_read(marking, encoding):
    merge(marking, "Ana", {"B1": (4, "很好")}, encoding=encoding)
    assert "很好" in marking.page("b")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"points": 4', '"points": 6', "over its maximum of 5"),
        ('"points": 4', '"points": "nan"', "points"),
        ('"format": 1', '"format": 2', "later linlab"),
        ('"hw6"', '"hw5"', "for hw5"),
        ('"answer": "', '"answer": "x', "another class"),
        ("]}", "", "damaged"),
        ('{"format"', "<html>", "Save marks"),
    ],
)
def test_a_faulty_file_is_named_and_nothing_is_merged(marking, old, new, cause):
    good, bad = marks_file(marking, "Ana", {"A1": 1}), marks_file(marking, "Ana", {"B1": 4}, 1)
    bad.write_text(bad.read_text().replace(old, new))
    before = files_in(marking.out)
    with pytest.raises(LinlabError, match=rf"Ana-1\.json.*{cause}"):
        marking.run("merge", good, bad)
    assert files_in(marking.out) == before


def test_formulas_are_readable_and_escaped():
    shown = with_maths(r"<b> $\frac12 \lVert\theta\rVert^{-2} < x_i$, $\hat y$")
    assert shown == r"&lt;b&gt; (1/2) ‖θ‖<sup>−2</sup> &lt; x<sub>i</sub>, <code>$\hat y$</code>"
