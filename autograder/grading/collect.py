"""Lets pytest collect a test file once, and turns its items into plain functions."""

from __future__ import annotations

import contextlib
import inspect
import io
import math
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autograder.errors import CourseError
from autograder.grading import MARKER
from autograder.testing import profile

# pytest is slow to import, and `check` usually does without it.
if TYPE_CHECKING:
    import pytest

# The first two would write files and take signals. The last collects garbage five times at its end.
_UNUSED_PLUGINS = ("cacheprovider", "faulthandler", "unraisableexception")
# A test that takes a `size` holds for every size from this one up.
SMALLEST_SIZE = 16

# A case is a test's body with its arguments filled in, but for `student`.
Case = Callable[..., None]


@dataclass
class Test:
    """One test function, with what its `@exercise` mark and its docstring say."""

    name: str
    title: str
    exercise: str
    points: float
    scale_seconds: float | None
    # This includes Hypothesis's wrapper, if there is one.
    function: Callable[..., None]
    # There is one entry for each case of `parametrize`.
    parameters: list[dict[str, Any]] = field(default_factory=list)
    # These are the trial size and the full size, if this test at scale takes a `size`.
    sizes: tuple[int, int] | None = None

    @property
    def is_drawn(self) -> bool:
        """Whether Hypothesis draws its examples."""
        return hasattr(self.function, "hypothesis")

    @property
    def body(self) -> Callable[..., None]:
        """The author's function, without Hypothesis's wrapper."""
        handle = getattr(self.function, "hypothesis", None)
        return handle.inner_test if handle else self.function


def body_errors() -> tuple[type[BaseException], ...]:
    """Return what a failing test may raise. A test that uses pytest's own has imported pytest."""
    loaded = sys.modules.get("pytest")
    return (Exception, loaded.fail.Exception, loaded.skip.Exception) if loaded else (Exception,)


class _Collector:
    def __init__(self) -> None:
        self.items: list[pytest.Item] = []
        self.errors: list[str] = []

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", MARKER)

    def pytest_exception_interact(self, call: pytest.CallInfo[Any]) -> None:
        assert call.excinfo
        error = call.excinfo.value.__cause__ or call.excinfo.value
        self.errors.append(f"{type(error).__name__}: {error}")

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.items = session.items


def collect_tests(path: Path) -> list[Test]:
    """Return the tests of one file in order, or raise CourseError if one is malformed."""
    import pytest

    if not path.is_file():
        raise CourseError(f"{path} is missing")
    tests: dict[str, Test] = {}
    for item in _collect_items(path):
        if not isinstance(item, pytest.Function):
            raise CourseError(f"{path}: {item.name} is not a test function")
        if item.originalname not in tests:
            tests[item.originalname] = _describe(item, path)
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        given = {*parameters, "size"} if tests[item.originalname].sizes else set(parameters)
        if set(inspect.signature(item.obj).parameters) - given != {"student"}:
            raise CourseError(f"{path}: {item.name} must take `student`, and no other fixture")
        tests[item.originalname].parameters.append(parameters)
    return list(tests.values())


def _collect_items(path: Path) -> list[pytest.Item]:
    """Run pytest's collection, without the user's own settings and plug-ins."""
    import pytest

    collector = _Collector()
    arguments = [str(path), "--collect-only", "--noconftest", "--import-mode=importlib"]
    arguments += ["--assert=plain", "--capture=no", "-c", os.devnull, f"--rootdir={path.parent}"]
    arguments += [word for plugin in _UNUSED_PLUGINS for word in ("-p", f"no:{plugin}")]
    # pytest would otherwise list every parent folder, which a shared server may forbid.
    arguments.append(f"--confcutdir={path.parent}")
    isolation = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}
    with (
        pytest.MonkeyPatch.context() as patch,
        contextlib.redirect_stdout(io.StringIO()),
        profile.in_force(),
    ):
        for name, value in isolation.items():
            patch.setenv(name, value)
        code = pytest.main(arguments, plugins=[collector])
    # The public and hidden files share a name, and pytest would reuse whichever came first.
    sys.modules.pop(path.stem, None)
    if code == pytest.ExitCode.INTERRUPTED and not collector.errors:
        raise KeyboardInterrupt
    if collector.errors:
        raise CourseError(f"{path}: {collector.errors[0]}")
    return collector.items


def _describe(item: pytest.Function, path: Path) -> Test:
    mark = item.get_closest_marker("exercise")
    title = " ".join((inspect.getdoc(item.obj) or "").split())
    if mark is None or not title:
        raise CourseError(f"{path}: {item.originalname} needs @exercise and a docstring")
    points, scale_seconds = mark.kwargs["points"], mark.kwargs["scale_seconds"]
    for key, value in {"points": points, "scale_seconds": scale_seconds or 1}.items():
        if not (isinstance(value, int | float) and 0 < value < math.inf):
            raise CourseError(f"{path}: {item.originalname}'s {key} must be a number above 0")
    test = Test(item.originalname, title, mark.kwargs["name"], points, scale_seconds, item.obj)
    if (trial_size := mark.kwargs.get("trial_size")) is not None:
        test.sizes = _sizes(test, trial_size, path)
    return test


def _sizes(test: Test, trial_size: object, path: Path) -> tuple[int, int]:
    size = inspect.signature(test.function).parameters.get("size")
    if not (test.scale_seconds and size and isinstance(size.default, int)):
        raise CourseError(
            f"{path}: {test.name} has a trial_size, so it needs scale_seconds, and a parameter"
            " `size` whose default is the full size"
        )
    if not (isinstance(trial_size, int) and 0 < trial_size < size.default):
        raise CourseError(
            f"{path}: {test.name}'s trial_size must be a whole number above 0 and below the full"
            f" size, {size.default:,}"
        )
    return trial_size, size.default
