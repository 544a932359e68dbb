"""Loads the public tests from the user's cache, without importing pytest or Hypothesis.

Those two take most of the time of a `check`, and are needed only to collect the tests and draw
their examples. Once that is cached, the test file is run with its tests' decorators left out.
"""

import ast
import dataclasses
import marshal
import sys
from contextlib import suppress
from pathlib import Path
from types import CodeType, ModuleType

import msgspec

from autograder.course.layout import Assignment
from autograder.files import write_atomically
from autograder.grading.collect import Test
from autograder.grading.examples import Examples, cache_path
from autograder.grading.suite import Suite, load_suite, suite_of
from autograder.sandbox.wire import Packed, pack_to_store, unpack

# These decorators only describe a test and its examples, so its body runs the same without them.
_DESCRIPTIVE = {"exercise", "given", "example"}
_FOR_DRAWING = ("hypothesis", "autograder.testing.strategies")


class _Cached(msgspec.Struct):
    # This is a list with each test's fields, but for its function.
    tests: Packed
    code: bytes
    recording: Examples


def recall_public_suite(assignment: Assignment) -> Suite:
    """Return what `load_suite` gives for the public tests, but with their bare bodies if cached."""
    path = assignment.tests_path("public")
    if not path.is_file():
        return load_suite(assignment, "public")
    # The cache holds compiled code, which only this version of Python can run.
    cache = cache_path(path, seed=0).with_suffix(f".{sys.implementation.cache_tag}.msgpack")
    # Whatever goes wrong here goes wrong again in pytest's collection, which then explains it.
    with suppress(Exception):
        cached = msgspec.msgpack.decode(cache.read_bytes(), type=_Cached)
        module = ModuleType(path.stem)
        module.__file__ = str(path)
        exec(marshal.loads(cached.code), vars(module))
        tests = [Test(function=vars(module)[own["name"]], **own) for own in unpack(cached.tests)]
        return suite_of(assignment, "public", tests, cached.recording)
    suite = load_suite(assignment, "public")
    with suppress(OSError, TypeError):
        _store(suite, path, cache)
    return suite


def _store(suite: Suite, path: Path, cache: Path) -> None:
    """Cache a suite, unless its tests need more of pytest or Hypothesis than their examples."""
    tests = [test for own in suite.tests.values() for test in own]
    code = _without_decorators(path, {test.name for test in tests})
    if code and all(test.parameters == [{}] for test in tests):
        names = [field.name for field in dataclasses.fields(Test) if field.name != "function"]
        described = pack_to_store([{name: getattr(test, name) for name in names} for test in tests])
        cached = _Cached(described, marshal.dumps(code), suite.recording)
        write_atomically(cache, msgspec.msgpack.encode(cached))


def _without_decorators(path: Path, tests: set[str]) -> CodeType | None:
    """Compile a test file without its tests' decorators. Return None if one of them may matter."""
    tree = ast.parse(path.read_bytes())
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name in tests:
            if not all(map(_is_descriptive, node.decorator_list)):
                return None
            node.decorator_list = []
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    tree.body = [node for node in tree.body if not _is_only_for_drawing(node, used)]
    return compile(tree, path, "exec", dont_inherit=True)


def _is_descriptive(decorator: ast.expr) -> bool:
    return isinstance(decorator, ast.Call) and ast.unparse(decorator.func) in _DESCRIPTIVE


def _is_only_for_drawing(node: ast.stmt, used: set[str]) -> bool:
    """Say whether a statement imports only such names for drawing examples as are not `used`."""
    return (
        isinstance(node, ast.ImportFrom)
        and node.module in _FOR_DRAWING
        and all((alias.asname or alias.name) not in {*used, "*"} for alias in node.names)
    )
