"""The pytest plug-in that runs the course's test files, on the reference or on `--submission`.

Every pytest run in the environment loads this file, so the engine is imported only when needed.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from autograder.grading import MARKER

if TYPE_CHECKING:
    from autograder.grading.proxy import Student
    from autograder.grading.pytest_session import PytestSession

_CURRENT_TEST = pytest.StashKey[pytest.Item]()
_SESSION: "pytest.StashKey[PytestSession]" = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    """Add the flag `--submission`."""
    parser.getgroup("linlab").addoption(
        "--submission", metavar="FILE", type=Path, help="test this file, not the reference"
    )


def pytest_configure(config: pytest.Config) -> None:
    """Register the marker, and refuse a submission that is no file."""
    config.addinivalue_line("markers", MARKER)
    submission = config.getoption("submission")
    if submission and not submission.is_file():
        raise pytest.UsageError(f"--submission: {submission} is not a file")


def pytest_runtest_setup(item: pytest.Item) -> None:
    """Note which test is running, since the `student` fixture outlives it."""
    item.config.stash[_CURRENT_TEST] = item


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_call(item: pytest.Item) -> None:
    """Load the submission before Hypothesis takes over the test."""
    if _SESSION in item.config.stash and item.get_closest_marker("exercise"):
        item.config.stash[_SESSION].prepare()


@pytest.fixture(scope="session")
def student(pytestconfig: pytest.Config) -> Iterator["Student"]:
    """Give the functions under test, which run in a worker process."""
    from autograder.grading.proxy import Student
    from autograder.grading.pytest_session import PytestSession

    session = PytestSession(
        pytestconfig.getoption("submission"), lambda: pytestconfig.stash[_CURRENT_TEST]
    )
    pytestconfig.stash[_SESSION] = session
    yield Student(session.call)
    session.close()
