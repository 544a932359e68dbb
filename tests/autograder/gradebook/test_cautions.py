"""Staff are told, once, of a hand-in in which nothing is attempted."""

import pytest

from tests.support import stub

MODULE = "logistic_regression.py"
UNATTEMPTED = "Every exercise is unattempted"


def test_staff_alone_are_told_of_an_untouched_stub(classroom):
    files = {"ann_101_9001_hw.py": stub(), "bob_102_9002_hw.py": stub(entropy="return 0")}
    notes = classroom.grade(files).column("notes")
    assert UNATTEMPTED in notes["101"] and notes["102"] == ""
    assert UNATTEMPTED in classroom.run("report")
    assert UNATTEMPTED in (classroom.out / "report.html").read_text("utf-8")
    assert UNATTEMPTED not in classroom.page("101")


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({MODULE: stub(), "answers.pdf": "%PDF"}, "is the unchanged stub"),
        ({MODULE: "import numpy\n"}, "has no `def`"),
        ({MODULE: ""}, "is empty"),
    ],
    ids=["beside another file", "no definitions", "empty"],
)
def test_staff_are_not_told_twice(classroom, files, told):
    classroom.grade({f"ann_101_9001_{name}": content for name, content in files.items()})
    note = classroom.column("notes")["101"]
    assert told.replace("`", "") in note.replace("`", "") and UNATTEMPTED not in note
