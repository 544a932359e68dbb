"""What a student sends takes no more of the grader's memory than their own limit."""

import sys
import tracemalloc

import numpy as np
import pytest

from autograder.grading.proxy import Caller
from autograder.sandbox.module import Limits, SandboxedModule
from autograder.sandbox.packing.footprint import Allowance, TooLargeError
from autograder.sandbox.protocol import FaultError
from autograder.sandbox.wire import pack, unpack
from autograder.testing.closeness import as_numbers
from tests.support import exercise_of, losses, solution

MIB = 2**20
NEST = "x = 1.0\nfor _ in range({}): x = {}\nreturn x"
TOO_LARGE = {
    "strings": "return ['x' * 2000] + ['a'] * 10**5",
    "numbers beside a long string": "return ['x' * 10**6] + [0.5] * 1000",
    "an array beside strings": "return [np.zeros(10**5, bool), ['x' * 10**4] * 2 + [0] * 99998]",
    "truth values": "return np.zeros(60 * 2**20, bool)",
    "broadcast": "return np.broadcast_to(True, (5000, 5000))",
    "many rows": "return np.zeros((4 * 10**6, 1), 'int8')",
    "rows without entries": "return np.zeros((2**40, 0))",
    "columns without entries": "return np.zeros((0, 2**20, 2**20))",
    "dimensions": "return np.zeros((1,) * 30)",
    "empty lists": "return [[]] * 10**6",
    "repeated": NEST.format(40, "[x, x]"),
    "deep": NEST.format(100, "(x, 'a')"),
    "deeper than the stack": NEST.format(10**4, "{0: x}"),
    "a cycle": "x = []\nx.append(x)\nreturn x",
}


def program_of(sandbox, body, **limits):
    source = "import numpy as np\ndef f(g=None):\n    " + body.replace("\n", "\n    ")
    return SandboxedModule(sandbox[0], source, "sample", ["f"], Limits(call_seconds=20, **limits))


@pytest.mark.parametrize("body", TOO_LARGE.values(), ids=TOO_LARGE)
def test_a_value_that_would_grow_is_refused_and_the_program_goes_on(sandbox, body):
    with program_of(sandbox, f"if g: return g\n{body}") as program:
        with pytest.raises(FaultError, match="too_large"):
            program.call("f", (), {})
        assert program.call("f", (3,), {}).value == 3


@pytest.mark.parametrize(
    "body",
    [
        "g(['x' * 10**5] + ['a'] * 10**5)",
        "g(lambda: ['x' * 10**5] + ['a'] * 10**5)",
        "g(lambda: np.zeros(10**7))",
    ],
    ids=["an argument", "a result of the student's callback", "one that is never sent"],
)
def test_the_same_holds_in_callbacks(sandbox, body):
    with program_of(sandbox, body) as program, pytest.raises(FaultError, match="too_large"):
        program.call("f", (lambda value: value(),), {})


def test_printed_text_and_errors_arrive_cut_short(sandbox):
    body = "def fail(): raise ValueError('x' * 10**7)\nprint('y' * 10**7)\ng(fail)"
    with program_of(sandbox, body) as program, pytest.raises(FaultError) as caught:
        program.call("f", (lambda fail: fail(),), {})
    fault = caught.value.fault
    assert (fault.raised.text, fault.output) == ("x" * 300, "y" * 2000)


def test_such_an_answer_costs_its_exercise_alone(grade):
    result = grade(solution(entropy="return ['x' * 10**6] + [0.5] * 10**4"), locate=True)
    assert (losses(result), result.cautions) == ({"entropy": "failed"}, [])
    assert "far too large" in exercise_of(result, "entropy").message


def test_the_results_of_one_example_count_together(sandbox):
    with program_of(sandbox, "return np.zeros(2**19)", memory_mib=64) as program:
        caller = Caller(program)
        for _ in range(15):
            caller.call("f")
        with pytest.raises(FaultError, match="too_large"):
            caller.call("f")
        caller.calls.clear()
        assert caller.call("f").shape == (2**19,)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits the address space")
def test_a_callback_runs_under_the_students_memory_limit(sandbox):
    import resource

    before = resource.getrlimit(resource.RLIMIT_AS)
    # The pages are never touched, so that this is harmless even if the limit fails.
    with program_of(sandbox, "return g(2**32)") as program:
        with pytest.raises(FaultError, match="memory"):
            program.call("f", (lambda size: np.empty(size, bool).size,), {})
        assert program.call("f", (lambda size: np.empty(2**28, bool).size,), {}).value == 2**28
    assert resource.getrlimit(resource.RLIMIT_AS) == before


SHAPES = {
    "floats": lambda n: np.zeros(n),
    "bytes": lambda n: np.zeros((n, 1), "int8"),
    "complex": lambda n: np.zeros(n, complex),
    "a list": lambda n: [0.5] * n,
    "strings": lambda n: ["x" * 100] + [0] * n,
    "empty lists": lambda n: [[]] * n,
    "empty dictionaries": lambda n: [{}] * n,
    "ragged": lambda n: [np.zeros(index % 3) for index in range(n)],
    "pairs": lambda n: [(np.zeros(1, int), np.zeros(1))] * n,
    "large integers": lambda n: [None, *[2**900] * n],
}


@pytest.mark.parametrize("make", SHAPES.values(), ids=SHAPES)
def test_the_estimate_is_no_less_than_the_memory_that_is_really_used(make):
    packed = pack(make(20_000))
    tracemalloc.start()
    try:
        value = unpack(packed)
        as_numbers(value)
        list(value)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    with pytest.raises(TooLargeError):
        unpack(packed, allowance=Allowance(peak))


@pytest.mark.parametrize(
    "make",
    [
        lambda: (np.zeros(10**6 + 1), np.zeros(10**6 + 1)),
        lambda: [0.5] * 5 * 10**6,
        lambda: [[0.5] * 2000] * 2000,
        lambda: [(np.zeros(20, int), np.zeros(20))] * 200_000,
        lambda: (np.zeros(10**6), None, "printed " * 250),
    ],
    ids=[
        "a curve",
        "hw9's weights as a list",
        "a matrix of lists",
        "sparse rows",
        "a reply with output",
    ],
)
def test_large_right_answers_fit_in_gradescopes_smallest_container(make):
    value = make()
    assert len(unpack(pack(value), allowance=Allowance(448 * MIB))) == len(value)
