"""What the reports hold, and that students' text stays text in all of them."""

import csv
import io
import zipfile
from html.parser import HTMLParser

import pytest
from msgspec.structs import replace
from rich.console import Console

from autograder.gradebook.scores import ClassScores, StudentScore
from autograder.reports.class_summary import print_class
from autograder.reports.feedback import render_feedback
from autograder.reports.grades import render_grades
from autograder.reports.progress import print_check
from tests.classes import RIGHT, WRONG
from tests.support import solution, stub, with_mistakes

HOSTILE = "<script>alert(1)</script><img src=x>[red]`<b>`\x1b[2J\x1b]0;title\x07"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.addresses += [value for name, value in attrs if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def hostile(grade):
    body = f"print({HOSTILE!r})\nraise ValueError({HOSTILE!r})  # {HOSTILE}"
    result = grade(solution(entropy=body) + f"\nraise OSError({HOSTILE!r})")
    return replace(result, student=HOSTILE, file=HOSTILE)


def class_of(result):
    points = {each.name: each.score for each in result.exercises}
    standing = StudentScore(result.student, "", "graded", result.score, result, points)
    return ClassScores("hw6", result.title, 100, points, [standing])


def test_the_page_shows_the_mistake_and_needs_no_other_file(grade):
    page = Page(render_feedback(grade(with_mistakes("hw6", "sums_the_gradient"))))
    for text in ("86 / 100", "sum over the examples", "logistic_gradient(np.array(", "Expected"):
        assert text in page.text
    assert page.addresses == ["#logistic_gradient"]


def test_the_page_runs_nothing(hostile):
    page = Page(render_feedback(hostile))
    assert not page.tags & {"script", "img", "b"}
    assert page.text.count("<script>alert(1)</script>") >= 5 and "\x1b" not in page.text


@pytest.mark.parametrize(
    "show", [print_check, lambda console, one: print_class(console, class_of(one))]
)
def test_the_terminal_obeys_nothing(hostile, show):
    console = Console(file=io.StringIO(), width=300, markup=False, color_system=None)
    show(console, hostile)
    text = console.file.getvalue()
    assert "[red]" in text and "\x1b" not in text and "\x07" not in text


@pytest.mark.parametrize(
    ("student", "cell"),
    [
        ("00123", "00123"),
        ('Li, "Bo"', 'Li, "Bo"'),
        ("张三", "张三"),
        ("=1+1", "'=1+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("a\n=1", "a\\n=1"),
        ("a;=1", "a;'=1"),
    ],
)
def test_a_name_stays_one_cell_of_text(hostile, student, cell):
    table = render_grades(class_of(replace(hostile, student=student))).decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(table))
    assert (row["student"], row["score"], row["max_score"], row["entropy"]) == (
        cell,
        "94",
        "100",
        "0",
    )


def test_hostile_names_stay_text_and_inside_the_folder(classroom):
    name = HOSTILE.replace("/", "")
    files = {f"{name}/{name}.py": WRONG, f"b/{name}.pdf": "", f"{name}.doc": "", "c/c.py": RIGHT}
    classroom.grade(files, f"id,name,email\n../../c,{HOSTILE},c\n")
    shown = classroom.run("override", "b", "--score", 1, "--reason", HOSTILE)
    shown += classroom.run("report")
    assert "[red]" in shown and "\x1b" not in shown and "\x07" not in shown
    report = (classroom.out / "report.html").read_text("utf-8")
    assert report.count("<script") == 1 and "img" not in Page(report).tags
    assert "<script>alert(1)</script>" in Page(report).text
    pages = list(classroom.folder.rglob("feedback.html"))
    assert [path.parents[1] for path in pages] == [classroom.out / "students"] * 3
    assert not any(Page(path.read_text("utf-8")).tags & {"script", "img"} for path in pages)


def test_the_report_says_what_to_look_at_and_what_to_reteach(classroom):
    sources = {"a": with_mistakes("hw6", "negative_entropy"), "b": WRONG, "c": WRONG, "d": RIGHT}
    files = {f"{student}.py": source for student, source in sources.items()} | {"e.rar": ""}
    page = Page((classroom.grade(files).out / "report.html").read_text("utf-8"))
    text = " ".join(page.text.split())
    assert "5 students, 4 graded. Mean 90.5, median 89" in text
    assert "Needs attention e: e.rar was not opened" in text
    assert "entropy 75%" in text and "logistic_loss 50%" in text and "sigmoid 100%" in text
    assert text.index("their mean. (sums_the_loss) b; c") < text.index("negative_entropy")
    assert "students/b/feedback.html#logistic_loss" in page.addresses
    files = {each.partition("#")[0] or "report.html" for each in page.addresses}
    assert all((classroom.out / file).is_file() for file in files)


def test_a_file_in_which_nothing_works_needs_attention(classroom):
    classroom.grade({"a.py": RIGHT.replace("\n", "\\\n"), "b.py": stub(entropy="return 0")})
    notes = classroom.column("notes")
    assert "Every exercise ends in an error" in notes["a"] and notes["b"] == ""


def test_the_pages_come_as_one_zip_and_the_code_as_plain_files(classroom):
    files = {"001.py": WRONG.replace("\n", "\r\n").encode("utf-16"), "002.rar": ""}
    classroom.grade(files, "id\n001\n002\n003\n")
    with zipfile.ZipFile(classroom.out / "feedback.zip") as archive:
        pages = {name: archive.read(name).decode() for name in archive.namelist()}
    assert pages == {f"{student}.html": classroom.page(student) for student in ("001", "002")}
    code = {path.name: path.read_bytes() for path in (classroom.out / "code").iterdir()}
    assert code == {"001.py": WRONG.encode()}


def test_minimal_feedback_withholds_inputs_and_output_but_names_the_mistake(classroom):
    leaks = """
def entropy(p): print("LE" + "AK", p); return 7
def gaussian_kl(*args): raise ValueError("LE" + "AK", args)
def separates(*args): raise NameError("", name="LE" + "AK")
if True:
    import os; from os import *; os._exit(0)
raise OSError("LE" + "AK")
"""
    full = classroom.grade({"a.py": WRONG + leaks}).page("a")
    assert full.count("LEAK") == 4 and "np.array(" in full
    classroom.run("report", "--feedback", "minimal")
    minimal = classroom.grade({"a.py": WRONG + leaks}).page("a")
    assert not any(text in minimal for text in ("LEAK", "np.array(", "Expected", "seed"))
    assert "sum over the examples" in minimal
    with zipfile.ZipFile(classroom.out / "feedback.zip") as archive:
        assert archive.read("a.html").decode() == minimal
