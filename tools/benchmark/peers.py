"""The same tests through other graders, each set up to be as fast as it can be.

None shrinks a failing example, and each leaves an exercise at its first failing test.
"""

import ast
import contextlib
import json
import os
import shutil
import sys
import time
from pathlib import Path
from types import ModuleType

import numpy as np

from autograder.course.stubs import make_solution
from autograder.grading.suite import Suite
from tools.benchmark.cohort import Cohort
from tools.benchmark.measure import Command, Cost, Verdicts, run_all

# Installed beside Jupyter, imported whenever they are there, and of no use in grading.
_DEAD_WEIGHT = ("rfc3987_syntax", "debugpy")
_SETTINGS = """
import types, warnings, hypothesis, autograder.testing
warnings.simplefilter("ignore")
hypothesis.settings.register_profile("peer", hypothesis.settings(), phases=["explicit", "generate"])
hypothesis.settings.load_profile("peer")
"""
# A notebook does without pytest, so these stand in for its `parametrize`.
_CASES = """
def parametrize(names, values, **options):
    names = names.replace(",", " ").split() if isinstance(names, str) else names
    own = [dict(zip(names, [value] if len(names) == 1 else value)) for value in values]
    def decorate(test):
        test.cases = [case | more for case in getattr(test, "cases", [{}]) for more in own]
        return test
    return decorate

def run_cases(test, student):
    for case in getattr(test, "cases", [{}]):
        test(student=student, **case)
"""
_CONFTEST = f"""{_SETTINGS}
import pathlib, pytest, runpy
failed = set()

@pytest.fixture(scope="session")
def student():
    return types.SimpleNamespace(**runpy.run_path("work.py"))

def pytest_runtest_protocol(item):
    return item.get_closest_marker("exercise").kwargs["name"] in failed or None

def pytest_runtest_makereport(item, call):
    if call.excinfo:
        failed.add(item.get_closest_marker("exercise").kwargs["name"])

def pytest_sessionfinish():
    pathlib.Path("failed").write_text(" ".join(failed))
"""


def floor(suite: Suite, cohort: Cohort) -> tuple[Cost, Verdicts]:
    """The recorded examples called directly, in this process, on one core."""

    def passes(student: ModuleType, exercise: str) -> bool:
        try:
            for test in suite.tests[exercise]:
                for case in suite.cases[test.name]:
                    test.body(student=student, **case)
        except Exception:
            return False
        return True

    verdicts, cpu, wall = {}, time.process_time(), time.perf_counter()
    with np.errstate(all="ignore"):
        for name, source in cohort.items():
            student = ModuleType(name)
            vars(student)["print"] = lambda *values, **options: None
            exec(source, vars(student))
            verdicts[name] = frozenset(each for each in suite.tests if passes(student, each))
    return Cost(time.perf_counter() - wall, time.process_time() - cpu), verdicts


def fresh_pytest(
    suite: Suite, cohort: Cohort, folder: Path, jobs: int, *, lean: bool
) -> tuple[Cost, Verdicts]:
    """`lean` leaves out the plug-ins that other installed packages bring."""
    for name, source in cohort.items():
        (folder / name).mkdir(parents=True)
        (folder / name / "work.py").write_text(source, "utf-8")
    (folder / "peer.py").write_text(_CONFTEST, "utf-8")
    # Copied, so that the course's own settings and fixture stay out.
    tests = suite.assignment.tests_path("hidden")
    copy = folder / tests.name
    copy.write_text(tests.read_text("utf-8").replace("__file__", repr(str(tests))), "utf-8")
    command: Command = [sys.executable, "-m", "pytest", copy, "-q", "--tb=no", "-p", "peer"]
    command = [*command, "-p", "no:linlab", "-p", "no:cacheprovider", "--disable-warnings"]
    env = {"PYTHONPATH": str(folder), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1" * lean}
    cost = run_all([(command, folder / name) for name in cohort], jobs, env)
    failed = {name: (folder / name / "failed").read_text().split() for name in cohort}
    return cost, {name: frozenset(suite.tests) - set(failed[name]) for name in cohort}


def stock_nbgrader(
    suite: Suite, cohort: Cohort, folder: Path, jobs: int, *, lean: bool
) -> tuple[Cost, Verdicts]:
    """One `nbgrader autograde` on each core, each with its share of the class."""
    from nbgrader.api import Gradebook

    name, nbgrader = suite.assignment.name, [sys.executable, "-m", "nbgrader"]
    (blockers := folder / "blockers").mkdir(parents=True)
    for module in _DEAD_WEIGHT * lean:
        (blockers / f"{module}.py").write_text(f"raise ImportError(name={module!r})")
    env = {"PYTHONPATH": str(blockers), "IPYTHONDIR": str(folder / "ipython")}
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    courses = [folder / f"course{job}" for job in range(jobs)]
    _write_notebook(suite, courses[0] / "source" / name / "work.ipynb")
    run_all([([*nbgrader, "generate_assignment", name], courses[0])], 1, env)
    for course in courses[1:]:
        shutil.copytree(courses[0], course)
    for number, (student, source) in enumerate(cohort.items()):
        course = courses[number % jobs]
        _answer(course / "release" / name, course / "submitted" / student / name, source)
    # Kernels that start together can pick the same TCP port, so each uses socket files instead.
    autograde = [*nbgrader, "autograde", name, "--KernelManager.transport=ipc"]
    commands: list[tuple[Command, Path]] = [
        ([*autograde, f"--KernelManager.ip={course / 'kernel'}"], course) for course in courses
    ]
    cost = run_all(commands, jobs, env)
    verdicts = {}
    for course in courses:
        with contextlib.closing(Gradebook(f"sqlite:///{course / 'gradebook.db'}")) as book:
            for submission in book.assignment_submissions(name):
                grades = submission.notebooks[0].grades
                verdicts[submission.student_id] = frozenset(g.name for g in grades if g.score)
    return cost, verdicts


def _write_notebook(suite: Suite, path: Path) -> None:
    """One cell for the answers, one that defines the tests, and one to run each exercise's."""
    import nbformat

    def cell(source: str, name: str, role: str, **more: int) -> object:
        flags = {each: each == role for each in ("solution", "locked", "grade")}
        metadata = {"nbgrader": {"schema_version": 3, "grade_id": name, **flags, **more}}
        return nbformat.v4.new_code_cell(source, metadata=metadata)  # type: ignore[no-untyped-call]

    names = ", ".join(f"{name}={name}" for name in suite.tests)
    setup = (
        f"{_SETTINGS}{_CASES}\nstudent = types.SimpleNamespace({names})\n{_without_pytest(suite)}"
    )
    cells = [cell(make_solution(suite.assignment), "answers", "solution")]
    cells.append(cell(setup, "tests", "locked"))
    for name, tests in suite.tests.items():
        calls = [f"run_cases({test.name}, student)" for test in tests]
        cells.append(cell("\n".join(calls), name, "grade", points=1))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})  # type: ignore[no-untyped-call]
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)  # type: ignore[no-untyped-call]


def _without_pytest(suite: Suite) -> str:
    path = suite.assignment.tests_path("hidden")
    source = path.read_text("utf-8").replace("__file__", repr(str(path)))
    module = ast.parse(source.replace("pytest.mark.parametrize", "parametrize"))
    module.body = [node for node in module.body if ast.unparse(node) != "import pytest"]
    for node in module.body:
        if isinstance(node, ast.FunctionDef):
            node.decorator_list = [
                each
                for each in node.decorator_list
                if not ast.unparse(each).startswith(("exercise(", "pytest."))
            ]
    return ast.unparse(module)


def _answer(released: Path, submitted: Path, source: str) -> None:
    notebook = json.loads((released / "work.ipynb").read_bytes())
    notebook["cells"][0]["source"] = source
    submitted.mkdir(parents=True)
    (submitted / "work.ipynb").write_text(json.dumps(notebook), "utf-8")
