"""Runs a student's module in this process, with no limits, so that a debugger can stop in it."""

import bdb
import copy
import runpy
import sys
import traceback
from pathlib import Path
from typing import Any

from autograder.course.layout import Assignment
from autograder.grading.proxy import Call, Student
from autograder.grading.suite import load_suite
from autograder.messages import Message, translate
from autograder.messages.text import printable
from autograder.sandbox.wire import pack
from autograder.testing.compare import Mismatch


def debug_module(assignment: Assignment, file: Path, exercise: str | None) -> bool:
    """Run the public tests up to the first failure, and say whether there was none."""
    suite = load_suite(assignment, "public")
    calls: list[Call] = []

    def call(name: str, /, *args: Any, **kwargs: Any) -> Any:
        calls.append(Call(name, args, kwargs))
        if name not in namespace:
            missing = Message("check.debug_missing", name=name)
            raise Mismatch(missing, None, Message("check.debug_function"))
        own = copy.deepcopy(args)
        value = namespace[name](*own, **kwargs)
        if assignment.manifest.changed_argument_cost and pack(_data(own)) != pack(_data(args)):
            changed = Message("check.debug_changes_argument")
            raise Mismatch(changed, _data(own), Message("check.debug_same_arguments"))
        return value

    sys.path.insert(0, str(file.resolve().parent))  # The student's other modules are here.
    try:
        namespace = runpy.run_path(str(file), run_name=assignment.manifest.module)
        for name in [exercise] if exercise else assignment.exercise_names:
            try:
                for test in suite.tests[name]:
                    for case in suite.cases[test.name]:
                        test.body(student=Student(call), **case)
            except NotImplementedError:
                print(f"- {Message('check.debug_unwritten', name=name)}")
                return False
            print(f"✓ {name}")
    except bdb.BdbQuit:
        return False
    except Exception as error:
        if calls:
            print(printable(f"✗ {name}   {translate(test.title)}\n    {calls[-1]}"))
        print(printable(f"    {error}" if isinstance(error, Mismatch) else _own_trace(error, file)))
        return False
    return True


def _data(arguments: tuple[Any, ...]) -> list[Any]:
    return [value for value in arguments if not hasattr(value, "bit_generator")]


def _own_trace(error: Exception, file: Path) -> str:
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)
    ]
    return "".join(
        [*traceback.format_list(frames), *traceback.format_exception_only(error)]
    ).rstrip()
