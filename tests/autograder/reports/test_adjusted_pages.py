"""What the pages say when staff have changed a score or a deadline."""

import html
import io
import re

import pytest
from rich.console import Console

from autograder.gradebook.scores import ClassScores, StudentScore
from autograder.reports.class_summary import print_class
from autograder.reports.feedback import has_feedback, render_feedback
from autograder.reports.histogram import histogram
from autograder.reports.overview import render_overview
from tests.classes import RIGHT, WRONG
from tests.support import stub

EXTENSION = "Extended to <Friday>."


def text_of(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page.partition("<body>")[2])).split())


def report_of(classroom):
    return text_of((classroom.out / "report.html").read_text("utf-8"))


def summary_of(class_scores):
    console = Console(file=io.StringIO(), width=200)
    print_class(console, class_scores)
    return console.file.getvalue()


def class_of(*students):
    return ClassScores("hw6", "Sample", 100, {}, list(students))


@pytest.mark.parametrize(
    ("words", "row", "total"),
    [
        (("--waive", "logistic_loss"), "waived 16 / 16", "100 / 100"),
        (("a", "logistic_loss", "--score", 10), "set by staff 10 / 16", "94 / 100"),
    ],
)
def test_an_exercise_shows_the_points_that_count(classroom, words, row, total):
    classroom.grade({"a.py": WRONG}).run("override", *words, "--reason", "Sample reason.")
    text = text_of(classroom.page("a"))
    assert f"logistic_loss {row}" in text and total in text and " 0 / 16" not in text
    assert "The tests alone give 0." in text and "sum over the examples" in text


def test_points_taken_from_a_right_answer_do_not_read_as_passed(classroom, grade):
    classroom.grade({"a.py": RIGHT}).run("override", "a", "entropy", "--score", 0, "--reason", "R.")
    assert "entropy set by staff 0 / 6" in text_of(classroom.page("a"))
    changed = {"entropy": "overridden"}
    result = grade(RIGHT)
    counted = {exercise.name: exercise.score for exercise in result.exercises} | {"entropy": 0}
    student = StudentScore("a", "", "graded", 94, result, counted, changed)
    assert "entropy (set by staff)" in summary_of(class_of(student))


def test_the_table_adds_up_to_the_final_score(classroom):
    files = {f"HW_{name}_attempt_2026-03-02-09-00-00_a.py": WRONG for name in "ab"}
    classroom.grade(files | {"HW_c_attempt_2026-03-01-09-00-00_a.pdf": ""})
    classroom.run("report", "--due", "2026-03-01 23:59 +08:00", "--late-penalty", 10)
    for student in "bc":
        classroom.run("override", student, "--score", 90, "--reason", "Sample reason.")
    assert "All exercises 84 Lateness −10 Final score 74" in text_of(classroom.page("a"))
    assert "All exercises 84 Final score, set by staff 90" in text_of(classroom.page("b"))
    flagged = text_of(classroom.page("c"))
    assert "90 / 100" in flagged and "Sample reason." in flagged and "0 / 6" not in flagged


def test_an_extension_is_shown_wherever_the_student_is(grade):
    present = StudentScore("a", "", "graded", 100, grade(RIGHT), extension=EXTENSION)
    assert EXTENSION in text_of(render_feedback(present.result, present))
    absent = [StudentScore("b", "", "missing", 0, extension=EXTENSION)]
    absent += [StudentScore(f"c{number}", "", "missing", 0) for number in range(7)]
    report = text_of(render_overview(class_of(*absent)))
    assert f"No submission : b. {EXTENSION}" in report and f"no submission {EXTENSION}" in report
    assert f"No submission from b. {EXTENSION}" in summary_of(class_of(*absent))


@pytest.mark.parametrize("state", ["pending", "missing"])
def test_a_score_without_a_result_is_reported_and_has_a_page(state):
    student = StudentScore("a", "", state, 70, is_overridden=True, adjustments=["<On paper>"])
    student.is_marked_by_hand = True
    waiting = StudentScore("b", "", "pending")
    scores = class_of(student, waiting)
    assert has_feedback(student) and not has_feedback(waiting)
    page = text_of(render_feedback(None, student, class_scores=scores))
    assert "hw6: Sample 70 / 100" in page and "<On paper>" in page
    report = render_overview(scores)
    assert "students/a/feedback.html" in report and "students/b/" not in report
    assert "a 70 " in text_of(report) and "70 to under 80 1 " in text_of(report)
    with pytest.raises(ValueError, match="needs the student's score"):
        render_feedback(None, waiting, class_scores=scores)


def test_the_histogram_says_whom_it_counts_and_a_stub_needs_attention(classroom):
    files = {"a.py": RIGHT, "b.py": stub(), "c.pdf": "", "d.pdf": ""}
    classroom.grade(files, "id\na\nb\nc\nd\ne\n")
    classroom.run("override", "c", "--score", 90, "--reason", "Sample reason.")
    text = report_of(classroom)
    assert "Scores 100 1 90 to under 100 1 80 to under 90 0" in text and "under 10 1 " in text
    assert "of 3 students" in text and "2 graded, and 1 set by staff." in text
    assert "Not counted: 1 flagged, 1 with no submission." in text
    assert re.search(r"Needs attention.* b : [^:]*unchanged stub.* Scores 100", text)


def test_a_score_on_an_edge_is_in_the_bin_that_names_it():
    for maximum in (3, 7, 23, 100):
        edges = [round(maximum * tenth / 10, 2) for tenth in range(11)]
        bins = histogram([*edges, maximum + 5], maximum)
        assert [(each.low, each.students) for each in bins] == [
            (edge, 2 if edge == maximum else 1) for edge in edges
        ]
