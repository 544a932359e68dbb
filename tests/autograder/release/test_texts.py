"""The texts that a release writes into its own files, in Chinese."""

import json
import os
import subprocess
import sys

import pytest

from autograder.course.answers import make_answers, read_answers
from autograder.messages import Message, in_language
from autograder.messages.language import find_language
from autograder.release.nbgrader_notebook import make_source
from autograder.release.texts import start_files
from tests.classes import RIGHT
from tests.downloads import HW6, MODULE
from tests.marking import tasks_of
from tests.support import ROOT

CHINESE = find_language("zh", ROOT)


@pytest.mark.parametrize(
    ("encoding", "words"), [("utf-8", "打开笔记本"), ("gbk", "打开笔记本"), ("cp1252", "notebooks")]
)
def test_start_speaks_chinese_where_the_console_can(tmp_path, encoding, words):
    with in_language(CHINESE):
        files = dict(start_files())
    (tmp_path / "start.py").write_bytes(files["start.py"])
    done = subprocess.run(
        [sys.executable, "-S", tmp_path / "start.py", "menu"],
        input=b"\n",
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": encoding},
        check=True,
    )
    assert words in done.stdout.decode(encoding)
    assert "更高版本" in files["setup/no-python.txt"].decode("utf-16")


def test_a_translated_answers_file_is_read_in_any_language():
    with in_language(CHINESE):
        blank = make_answers("hw0", [("first", 1, "为什么？"), ("second", 2, "怎样做？")])
    label = "**你的回答 · Your answer:**"
    assert read_answers(blank) == {"first": "", "second": ""}
    typed = blank.replace(label, f"{label} 因为 a · b", 1) + "这样。"
    assert read_answers(typed) == {"first": "因为 a · b", "second": "这样。"}


def test_the_last_answer_in_a_translated_notebook_ends_at_the_summary(classroom):
    with in_language(CHINESE):
        notebook = json.loads(make_source(HW6))
    assert notebook["cells"][-2]["source"][0].startswith("## 提交之前")
    places = [cell for cell in notebook["cells"] if cell["source"] == ["YOUR ANSWER HERE"]]
    places[0]["source"], places[1]["source"] = "一", "二"
    files = {f"a/{MODULE}": RIGHT, "a/hw6.ipynb": json.dumps(notebook)}
    classroom.grade(files, written=True).run("mark", "Ana")
    assert [task["text"] for task in tasks_of(classroom, "Ana")] == ["一", "二"]


def test_chinese_has_a_space_only_beside_latin():
    def sentence(expected):
        return Message("comparison.wrong_form", expected=expected, found="None")

    with in_language(CHINESE):
        assert str(sentence("True")) == "结果应该是 True，实际却是 None。"
        assert str(sentence(Message("comparison.type_number"))).startswith("结果应该是一个数，")
        assert str(sentence("张 三")).startswith("结果应该是张 三，")
