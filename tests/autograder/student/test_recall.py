"""Public tests that come from the cache are the tests that pytest collects."""

import json
import shutil
import sys

import pytest

from autograder.course.layout import Course
from autograder.grading.suite import load_suite
from autograder.student.recall import recall_public_suite
from tests.support import ASSIGNMENTS, ROOT, run, solution

CHECK_AND_LIST_IMPORTS = """
import atexit, sys
slow = {"pytest", "hypothesis"}
atexit.register(lambda: print(*sorted(slow & sys.modules.keys()), end="", file=sys.stderr))
from autograder.cli import main
main()
"""
HEAD = "import pytest\nfrom autograder.testing import exercise\n"


def described(suite):
    return [
        (test.name, test.title, test.exercise, test.points, test.body.__code__.co_code)
        for tests in suite.tests.values()
        for test in tests
    ]


@pytest.mark.parametrize("name", ["hw6", "hw9"])
def test_the_recalled_suite_is_the_collected_one(name):
    collected = load_suite(ASSIGNMENTS[name], "public")
    recall_public_suite(ASSIGNMENTS[name])
    recalled = recall_public_suite(ASSIGNMENTS[name])
    assert described(recalled) == described(collected)
    assert recalled.examples_sha256 == collected.examples_sha256
    assert not any(test.is_drawn for tests in recalled.tests.values() for test in tests)


def test_a_second_check_gives_the_same_without_pytest_or_hypothesis(tmp_path):
    (file := tmp_path / "logistic_regression.py").write_text(solution(sigmoid="return z"), "utf-8")
    command = sys.executable, "-c", CHECK_AND_LIST_IMPORTS, "check", "hw6", file, "--json"
    env = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    first, second = (run(*command, cwd=tmp_path, env=env) for _ in range(2))
    assert (first.stderr, second.stderr) == ("hypothesis pytest", "")
    assert json.loads(first.stdout) == json.loads(second.stdout)


@pytest.mark.parametrize(
    "decorator", ["pytest.mark.parametrize('n', [7])", "lambda f: __import__('functools').cache(f)"]
)
def test_a_decorator_that_may_matter_is_kept(tmp_path, decorator):
    shutil.copytree(ROOT / "reference" / "hw6", tmp_path / "reference" / "hw6")
    assignment = Course(tmp_path).assignment("hw6")
    path = assignment.tests_path("public")
    path.parent.mkdir(parents=True)
    parameters = "student, n" if "parametrize" in decorator else "student"
    tests = [
        f"@exercise({name!r})\n@{decorator}\ndef test_{name}({parameters}):\n    'Title.'\n"
        for name in assignment.exercise_names
    ]
    path.write_text(HEAD + "".join(tests), "utf-8")
    recall_public_suite(assignment)
    [test] = recall_public_suite(assignment).tests["entropy"]
    assert test.parameters == [{"n": 7}] or hasattr(test.body, "cache_info")
