"""Counts of allocated bytes, which find the line that makes an answer quadratic."""

import math

import numpy as np
import pytest

from autograder.grading.allocations import count_allocations, wasteful_line
from autograder.grading.collect import Test as CollectedTest
from autograder.sandbox.module import Limits, SandboxedModule
from autograder.sandbox.protocol import Allocations, Place
from tests.support import exercise_of, solution

PLACE = Place(7, "work", "")
SOURCE = """\
import numpy as np
def in_place(x):
    for index in range(len(x)):
        x[index] = float(str(x[:index][-1:].size))
def masks(x):
    for value in x:
        found = x >= value
def slices(x):
    rest = x.tolist()
    while rest:
        rest = rest[1:]
def same(x):
    return x
def after_a_helper(x):
    for value in x:
        y = same(x) * value
def in_a_helper(x):
    return [copy(x)[0] for _ in x]
def copy(x):
    return x.copy()
def every_pair(x):
    return sum(a < b for a in x for b in x)
def raises(x):
    raise ValueError
def in_a_comprehension(x):
    return [np.count_nonzero(x > value) for value in x]
"""


@pytest.fixture
def count(sandbox):
    with SandboxedModule(sandbox[0], SOURCE, "sample", [], Limits()) as program:

        def count(name, size):
            def body(student, size):
                getattr(student, name)(np.arange(size, dtype=float))
                pytest.fail("The body should end at its first call.")

            test = CollectedTest("test_at_scale", "", name, 1, 30, body)
            return count_allocations(test, {}, program, 10, size)

        yield count


@pytest.mark.parametrize(
    ("name", "bytes_a_pair", "line", "function"),
    [
        ("masks", 1, 7, "masks"),
        ("slices", 4, 11, "slices"),
        ("after_a_helper", 8, 16, "after_a_helper"),
        ("in_a_helper", 8, 20, "copy"),
        ("in_a_comprehension", 1, 26, "in_a_comprehension"),
    ],
)
def test_a_count_has_the_bytes_and_their_line(count, name, bytes_a_pair, line, function):
    counted = count(name, 4000)
    assert counted.nbytes == pytest.approx(bytes_a_pair * 4000**2, rel=0.1)
    assert counted.place == Place(line, function, "")


def test_views_and_small_objects_count_for_nothing(count):
    assert count("in_place", 4000).nbytes < 10_000


@pytest.mark.parametrize("name", ["every_pair", "raises", "missing"])
def test_a_call_that_runs_too_many_lines_or_fails_has_no_count(count, name):
    assert count(name, 500) is None
    assert count("masks", 2000).place.line == 7


def find(nbytes, trial_size=200_000):
    return wasteful_line(trial_size, 900_000, 30, lambda n: Allocations(round(nbytes(n)), PLACE))


@pytest.mark.parametrize(
    "nbytes", [lambda n: n**2, lambda n: n**2 + 70_000 * n, lambda n: n**3 / 100]
)
def test_quadratic_bytes_are_found_behind_any_linear_part(nbytes):
    assert find(nbytes) == PLACE


@pytest.mark.parametrize(
    "nbytes",
    [
        pytest.param(lambda n: 10**6 * n, id="linear"),
        pytest.param(lambda n: 1000 * n * math.log2(n), id="a sort that copies"),
        pytest.param(lambda n: 8 * n * min(n, 4096), id="all pairs within blocks"),
        pytest.param(lambda n: 8 * n**2 if n <= 20_000 else 100 * n, id="all pairs if few"),
        pytest.param(lambda n: n**2 / 10, id="quadratic but within the limit"),
    ],
)
def test_other_answers_are_left_to_the_clock(nbytes):
    assert find(nbytes) is None


def test_nothing_is_counted_below_the_smallest_size():
    assert find(lambda n: n**3 * 10**6, trial_size=1000) is None


def test_feedback_quotes_and_marks_the_line_that_copies(grade):
    body = """
    for i in order:
        indices, values = rows[i]
        theta = np.array(theta, dtype=float)
        error = y[i] - np.exp(-np.logaddexp(0, -theta[0] - theta[indices] @ values))
        theta[indices] = (1 - lam * lr) * theta[indices] + lr * error * values
        theta[0] += lr * error
    return np.array(theta, dtype=float)
    """
    source = solution("hw9", sparse_sgd_epoch=body, train_ctr_model="raise NotImplementedError")
    epoch = exercise_of(grade(source, "hw9", locate=True), "sparse_sgd_epoch")
    assert (epoch.status, epoch.score, epoch.mistake) == ("timeout", 12, "copies_at_each_step")
    [quote] = epoch.evidence.traceback
    assert quote.endswith("in sparse_sgd_epoch: theta = np.array(theta, dtype=float)")
    [line] = epoch.lines
    assert source.splitlines()[line - 1].strip() == "theta = np.array(theta, dtype=float)"
