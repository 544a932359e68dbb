"""What the tests of the course and of the grader share."""

import inspect
import os
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from dataclasses import replace

from autograder.course.catalogue import load_catalogue
from autograder.course.layout import Course
from autograder.course.modules import import_reference
from autograder.course.stubs import make_solution, make_stub, replace_function
from autograder.grading.grader import Grader
from autograder.submissions.submission import Submission

ROOT = Course.find().folder
_EVERYTHING = {assignment.name: assignment for assignment in Course(ROOT).assignments()}
ASSIGNMENTS = {name: one for name, one in _EVERYTHING.items() if not one.is_problem_set}
PROBLEM_SETS = {name: one for name, one in _EVERYTHING.items() if one.is_problem_set}
LINLAB = [sys.executable, "-m", "autograder"]


def solution(name="hw6", /, **bodies):
    """The right answer, but for the exercises whose bodies are given."""
    return _with_bodies(make_solution(ASSIGNMENTS[name]), name, bodies)


def stub(name="hw6", /, **bodies):
    return _with_bodies(make_stub(ASSIGNMENTS[name]), name, bodies)


def _with_bodies(source, name, bodies):
    reference = import_reference(ASSIGNMENTS[name])
    for exercise, body in bodies.items():
        parameters = ", ".join(inspect.signature(getattr(reference, exercise)).parameters)
        indented = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
        source = replace_function(source, exercise, f"def {exercise}({parameters}):\n{indented}")
    return source


def with_mistakes(name, *mistakes):
    """The right answer, but for these entries of the catalogue."""
    entries = {entry.name: entry for entry in load_catalogue(ASSIGNMENTS[name])}
    source = solution(name)
    for entry in map(entries.get, mistakes):
        source = replace_function(source, entry.exercise, entry.source())
    return source


def losses(result):
    """The status of each exercise that lost points."""
    return {each.name: each.status for each in result.exercises if each.score < each.max_score}


def exercise_of(result, name):
    return next(each for each in result.exercises if each.name == name)


def write_class(folder, sources, filename="logistic_regression.py"):
    for student, source in sources.items():
        (folder / student).mkdir(parents=True)
        data = source if isinstance(source, bytes) else source.encode()
        (folder / student / filename).write_bytes(data)
    return folder


def run(*command, env=(), **options):
    return subprocess.run(
        list(map(str, command)),
        env=os.environ | dict(env),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        **options,
    )


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def allow_ctrl_c():
    """A `preexec_fn`. A shell's background jobs ignore Ctrl-C, and their children inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def linlab(*arguments, **options):
    return run(*LINLAB, *arguments, **options)


def copy_course(folder, name="hw6"):
    """A course with one assignment, for a test to edit."""
    for part in ("reference", "assignments"):
        shutil.copytree(ROOT / part / name, folder / part / name)
    for kind in ("public", "hidden"):
        (folder / "tests" / kind).mkdir(parents=True, exist_ok=True)
        shutil.copy(ASSIGNMENTS[name].tests_path(kind), folder / "tests" / kind)
    return folder


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def grader_with(body, suite, sandbox, name="sigmoid"):
    """Return a way to grade one exercise by this test alone, which says if the test was run."""
    runs = []
    test = replace(suite.tests[name][0], function=lambda student: runs.append(body(student)))
    suite = replace(suite, tests={name: [test]}, cases={test.name: [{}]})
    grader = Grader(suite, *sandbox)

    def score(answer):
        runs.clear()
        source = solution(suite.assignment.name, **{name: answer})
        result = grader.grade(Submission("", "a.py", source, only=frozenset([name])))
        return result.exercises[0].status, bool(runs)

    return score
