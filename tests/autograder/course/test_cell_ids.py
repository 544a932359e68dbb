"""A lab notebook's cells keep their ids when the handout is edited."""

import json

import nbformat
import pytest

from autograder.course.cell_ids import unique_ids
from autograder.course.handout import make_notebook
from autograder.course.layout import Course
from tests.support import copy_course, edit

EXERCISE = "<!-- exercise: standardize -->\n"
EXPERIMENT = "\n**Predict.** What?\n\n```python\n%%experiment {}\nmy.standardize\n```\n"


@pytest.fixture
def assignment(tmp_path):
    return Course(copy_course(tmp_path, "hw1")).assignment("hw1")


def sources_by_id(assignment):
    notebook = json.loads(make_notebook(assignment))
    nbformat.validate(notebook)
    return {cell["id"]: "".join(cell["source"]) for cell in notebook["cells"]}


@pytest.mark.parametrize(
    "added", ["\nA remark.\n\n```python\nprint(1)\n```\n", EXPERIMENT.format("extra")]
)
def test_gaining_or_losing_cells_changes_no_other_id(assignment, added):
    without = sources_by_id(assignment)
    edit(assignment.handout_path, EXERCISE, EXERCISE + added)
    assert without.items() < sources_by_id(assignment).items()


@pytest.mark.parametrize("word", ["## The model", "Without the column of ones", "bare = bmi"])
def test_a_corrected_word_changes_no_id(assignment, word):
    before = sources_by_id(assignment)
    edit(assignment.handout_path, word, f"{word}s")
    after = sources_by_id(assignment)
    assert list(after) == list(before) and after != before


def test_ids_are_valid_and_differ_whatever_the_names():
    ids = list(unique_ids("hw1", ["a", "a", "θ", "θ", "long" * 20]))
    assert ids[:2] == ["hw1-a", "hw1-a-2"] and len(set(ids)) == 5
    assert all(cell_id.isascii() and len(cell_id) <= 64 for cell_id in ids)
