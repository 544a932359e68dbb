"""A marked callback runs in the worker as it would in the grader, and takes nothing else along."""

import marshal
import math
from functools import partial

import msgspec
import numpy as np
import pytest

from autograder.grading.prefetch import CallRecorder
from autograder.sandbox.channel import Channel
from autograder.sandbox.module import Limits, SandboxedModule
from autograder.sandbox.packing import nodes
from autograder.sandbox.protocol import FaultError
from autograder.sandbox.wire import Packed, WireError, pack, pack_to_store, unpack
from autograder.testing import runs_in_worker
from tests.support import exercise_of, losses, solution

SECRET = 42


@runs_in_worker
def distance(point, centre):
    return math.sqrt(sum(entry**2 for entry in np.subtract(point, centre)))


@pytest.fixture
def use(sandbox):
    """Run the body of a student's function, which is given the callback as `f`."""

    def use(body, callback):
        source = "import numpy as np\ndef use(f):\n    " + body.replace("\n", "\n    ")
        with SandboxedModule(sandbox[0], source, "sample", ["use"], Limits()) as program:
            return program.call("use", (callback,), {})

    return use


def test_it_runs_with_its_bound_data_and_makes_no_round_trip(use, monkeypatch):
    monkeypatch.delattr(Channel, "_answer")
    callback = runs_in_worker(lambda point, inner: 2 * inner(point))
    callback = callback.bind(inner=distance.bind(centre=np.ones(2)))
    assert use("return f([4, 5])", callback).value == callback([4, 5]) == 10


def doubles_in_place(values):
    values *= 2
    return values / 0


@pytest.mark.parametrize(
    "body",
    [
        "x = np.ones(2)\nreturn f(x), x",
        "return f(values=range(2))",
        "return type(f(np.matrix([[1.0]]))).__name__",
        "np.seterr(all='raise')\nreturn f(np.ones(1))",
        "try:\n    f(None)\nexcept TypeError as error:\n    return str(error)",
    ],
    ids=["changed argument", "range", "subclass", "strict arithmetic", "error"],
)
def test_a_student_sees_what_an_unmarked_callback_gives(use, body):
    with np.errstate(all="ignore"):
        unmarked = use(body, doubles_in_place)
    marked = use(body, runs_in_worker(doubles_in_place))
    assert repr(marked.value) == repr(unmarked.value)
    assert (marked.output, marked.changed_arguments) == ("", unmarked.changed_arguments)


def test_changing_a_result_does_not_change_the_bound_data(use):
    constant = runs_in_worker(lambda value: value).bind(value=np.ones(1))
    assert use("f()[0] = 5\nreturn f()", constant).value == [1]


def test_an_error_inside_it_is_laid_at_the_students_line(use):
    with pytest.raises(FaultError) as caught:
        use("x = [1, 2, 3]\nreturn f(x)", distance.bind(centre=np.ones(2)))
    raised = caught.value.fault.raised
    assert (raised.type_name, list(raised.lines_of_main_file)) == ("ValueError", [4])


def encloses(answer):
    return lambda x: [answer for _ in x]


def uses_a_global_deep_inside(x):
    return [lambda: SECRET for _ in x]


def counts_its_calls(x):
    global SECRET
    SECRET = 1


def imports(x):
    import os

    return os


def asserts(x):
    assert x


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (encloses(1), "uses answer from the function around it"),
        (uses_a_global_deep_inside, "uses the global SECRET"),
        (lambda x: distance(x, 0), "uses the global distance"),
        (lambda x: marshal.loads(x), "uses the global marshal"),
        (lambda x, answer=SECRET: answer, "has a default value"),
        (counts_its_calls, "changes the global SECRET"),
        (imports, "imports os"),
        (asserts, "has an assert"),
        (partial(max, SECRET), "not a partial"),
    ],
)
def test_what_would_take_more_than_its_code_along_is_refused(function, cause):
    with pytest.raises(TypeError, match=cause):
        runs_in_worker(function)


@pytest.mark.parametrize("value", [[], {}, ([],), len, np.random.default_rng(0)])
def test_only_data_that_cannot_change_is_bound(value):
    with pytest.raises(TypeError, match="counts or records its calls must run in the grader"):
        distance.bind(centre=value)


def test_a_bound_array_cannot_count_calls():
    counter = runs_in_worker(lambda calls: np.add(calls, 1, out=calls)).bind(calls=np.zeros(1))
    with pytest.raises(ValueError, match="read-only"):
        counter()


def test_the_path_of_the_test_file_stays_behind():
    assert b"test_portable" not in pack(distance).tree


def test_the_grader_recognises_its_own_code_and_builds_no_other(use):
    assert use("return f", distance.bind(centre=(3, 4))).value([0, 0]) == 5
    code = marshal.dumps(((lambda: 1).__code__, []))
    with pytest.raises(WireError):
        unpack(Packed(msgspec.msgpack.encode(nodes.Function(code, nodes.Dict([]))), b""))


def test_code_is_never_stored_as_an_example():
    with pytest.raises(TypeError, match="not plain data"):
        pack_to_store([distance])


def test_such_tests_are_prefetched(suite_of):
    suite = suite_of("hw2")
    [batch] = CallRecorder(suite).runs("best_of_restarts")
    assert list(batch) == [test.name for test in suite.tests["best_of_restarts"]]


def test_follow_through_passes_it_on_to_the_reference(grade):
    result = grade(solution("hw2", batch_gradient_descent="return np.array([theta0])"), "hw2")
    assert losses(result) == {"batch_gradient_descent": "failed"}
    assert exercise_of(result, "best_of_restarts").follow_through == ["batch_gradient_descent"]
