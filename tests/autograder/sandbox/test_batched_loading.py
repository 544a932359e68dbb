"""Definitions share a request while loading, and one that goes wrong spoils only itself."""

import pytest

from autograder.sandbox.module import Limits, SandboxedModule

AROUND = "def before():\n    return 1\n{}\ndef after():\n    return before() + 1\n"
SLOW = "import time\nclass Slow:\n    def __init_subclass__(cls):\n        time.sleep(0.5)\n"


@pytest.mark.parametrize(
    ("middle", "faults"),
    [
        ("class Fine: pass", []),
        ("class Broken(Missing): pass", ["raised"]),
        ("def slow(x: __import__('time').sleep(0.5)): pass", []),
        (SLOW + "class Child(Slow): pass", []),
    ],
)
def test_each_definition_has_its_own_outcome(sandbox, middle, faults):
    launcher, _ = sandbox
    names = ["before", "after"]
    with SandboxedModule(launcher, AROUND.format(middle), "work", names, Limits()) as program:
        for _ in range(2):
            assert program.call("after", (), {}).value == 2
            assert [fault.kind for fault in program.faults.values()] == faults
            program.stop()
        assert program.loader.outline.definition_of("after") == len(program.statements) - 1


def test_work_above_a_broken_definition_counts_once_towards_the_time_for_loading(sandbox):
    work = "import time\ntime.sleep(2)\n"
    source = work + AROUND.format("class Broken(Missing): pass") + "print(after())\n"
    limits = Limits(call_seconds=5, load_seconds=3)
    with SandboxedModule(sandbox[0], source, "work", ["after"], limits) as program:
        program.load()
        assert [fault.kind for fault in program.faults.values()] == ["raised"]
