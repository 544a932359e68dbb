"""The lists of the engine's files agree with what its modules really import."""

from collections import Counter

import grimp
import pytest

from autograder.course.engine import FOR_NBGRADER, engine_files
from autograder.course.layout import Audience
from tests.support import ROOT

IN_A_WORKER = ["sandbox.worker.fork_server"]
FOR_STUDENTS = ["cli.student", "student.notebook", "grading.plugin"]


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph("autograder", cache_dir=None)


def files_needed_by(graph, modules):
    starts = [f"autograder.{module}" for module in modules]
    for module in set(starts).union(*map(graph.find_upstream_modules, starts)):
        stem = module.replace(".", "/")
        yield f"{stem}/__init__.py" if (ROOT / stem).is_dir() else f"{stem}.py"


def test_students_get_all_that_their_commands_import(graph):
    needed = set(files_needed_by(graph, [*FOR_STUDENTS, *IN_A_WORKER]))
    # That module is imported only to read a .po file, and a bundle has none.
    left_out = {"autograder/messages/po.py"}
    assert needed - engine_files(Audience.STUDENTS).keys() == left_out
    needed = set(files_needed_by(graph, ["nbgrader.lab", "nbgrader.hidden"]))
    assert needed - engine_files(Audience.STUDENTS, *FOR_NBGRADER).keys() == left_out


def test_the_fingerprint_covers_all_that_grading_imports_but_its_words(graph):
    needed = set(
        files_needed_by(graph, ["grading.grader", "testing", "data.shipped", *IN_A_WORKER])
    )
    words = {name for name in needed if name.startswith("autograder/messages/")}
    assert needed - engine_files(Audience.GRADING).keys() == words


def test_no_package_has_more_than_sixteen_modules():
    sizes = Counter(path.parent for path in ROOT.glob("autograder/**/*.py"))
    assert max(sizes.values()) <= 16, sizes.most_common(1)
