"""Counts of allocated bytes, which find the line that makes an answer quadratic."""

from textwrap import dedent, indent

import numpy as np
import pytest

from autograder.grading.allocations import find_wasteful_line
from autograder.grading.collect import Test as CollectedTest
from autograder.sandbox.module import Limits, SandboxedModule
from tests.support import exercise_of, solution

HELPERS = """
import numpy as np
def same(x):
    return x
def copied(x):
    return x.copy()  # in a helper
"""
WASTEFUL = {
    "a mask": """
        for value in x:
            found = (x >= value).sum()  # blame
    """,
    "a list's slices": """
        rest = x.tolist()
        while rest:
            rest = rest[1:]  # blame
    """,
    "a comprehension": """
        return [0] + [np.count_nonzero(x > value) for value in x]  # blame
    """,
    "the rest of a line after a helper": """
        for value in x:
            y = same(x) * value  # blame
    """,
    "the worse of two lines": """
        for value in x:
            found = x >= value
            y = x * value  # blame
    """,
    "chunks against the whole": """
        for start in range(0, len(x), 100):
            found = x[start : start + 100, None] > x  # blame
    """,
}
LEFT_TO_THE_CLOCK = {
    "views and numbers": """
        return [float(x[:index].size) for index in range(len(x))]
    """,
    "windows larger than the small sizes": """
        for index in range(len(x)):
            y = x[index : index + 60_000] * 2
    """,
    "sums from the start of a block": """
        for index in range(len(x)):
            y = x[index - index % 30_000 : index] * 2
    """,
    "another method for all but the largest inputs": """
        for value in x if len(x) < 100_000 else ():
            y = x * value
    """,
    "a bounded number of passes": """
        for value in x[:4000]:
            y = x * value
    """,
    "a few passes over the whole, and many over a part": """
        for index in range(len(x)):
            y = x[: len(x) if index < 20 else 2000] * 2
    """,
    "too many lines to count": """
        for index, value in enumerate(x):
            y = x * value
            for _ in range(60 * (index > 20)):
                y = None
    """,
    "an array that is not written": """
        for index in range(len(x)):
            y = np.empty(8 * len(x)).size
    """,
    "recursion on halves": """
        y = np.concatenate([x, np.zeros(1000)])
        return len(x) < 2 or work(x[::2]) + work(x[1::2])
    """,
    "too few bytes to pass the limit": """
        for value in x[::100]:
            found = x >= value
    """,
    "loops within loops": """
        return sum(a < b for a in x for b in x)
    """,
    "an error": """
        for index in range(100):
            y = x * 2
        raise ValueError
    """,
}


@pytest.fixture
def blame(sandbox):
    """Gives the function and the text of the line that is blamed for a body, or None."""

    def at_scale(student, size):
        student.work(np.arange(size, dtype=float))

    def blame(body, trial_size=64_000):
        source = HELPERS + "def work(x):" + indent(dedent(body), "    ")
        test = CollectedTest("at_scale", "", "work", 1, 10, at_scale, sizes=(trial_size, 400_000))
        with SandboxedModule(sandbox[0], source, "sample", [], Limits()) as program:
            place = find_wasteful_line(test, at_scale, program)
        return place and (place.function, source.splitlines()[place.line - 1])

    return blame


@pytest.mark.parametrize("kind", WASTEFUL)
def test_the_wasteful_line_is_found(blame, kind):
    function, line = blame(WASTEFUL[kind])
    assert function == "work" and line.endswith("# blame")


def test_a_helper_s_line_is_blamed_for_its_own_copy(blame):
    function, line = blame("\nreturn [copied(x)[0] for _ in x]")
    assert function == "copied" and line.endswith("# in a helper")


@pytest.mark.parametrize("kind", LEFT_TO_THE_CLOCK)
def test_other_answers_are_left_to_the_clock(blame, kind):
    assert blame(LEFT_TO_THE_CLOCK[kind]) is None


def test_nothing_is_counted_if_a_size_would_be_below_the_smallest(blame):
    assert blame(WASTEFUL["the worse of two lines"], trial_size=400) is None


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
