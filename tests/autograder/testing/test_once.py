"""Remembering an expected value changes nothing but the time taken."""

import numpy as np
import pytest

from autograder.testing import computed_once, load_reference, once
from tests.support import ASSIGNMENTS


def counted(function):
    runs = []

    @computed_once
    def remembering(*args, **kwargs):
        runs.append(args)
        return function(*args, **kwargs)

    return remembering, runs


def test_equal_arguments_are_computed_once_and_each_caller_gets_a_copy():
    double, runs = counted(lambda rows, by: [row * by for row in rows])
    for _ in range(3):
        [row] = double([np.arange(2.0)], by=2)
        assert row.tolist() == [0, 2]
        row += 1
    assert len(runs) == 1


def test_arguments_that_only_look_alike_are_told_apart():
    zeros = np.zeros(2)
    values = [0, 0.0, -0.0, False, "0", None, np.float64(0), np.array(0.0), [0], (0,), {0: 0}]
    values += [zeros, zeros.astype(int), zeros[None], [[0], 0], [[0, 0]], [0, [0]]]
    describe, runs = counted(repr)
    for _ in range(2):
        assert list(map(describe, values)) == list(map(repr, values))
    assert len(runs) == len(values)


@pytest.mark.parametrize(
    "argument",
    [np.random.default_rng(0), len, np.zeros(10**5), [0] * 10**4, np.array([None])],
    ids=["generator", "callback", "large array", "long list", "objects"],
)
def test_what_is_not_small_plain_data_is_computed_each_time(argument):
    function, runs = counted(lambda value: 1)
    assert function(argument) == function(argument) == 1
    assert len(runs) == 2


def test_a_function_that_works_in_place_does_so_each_time():
    sort = computed_once(lambda items: items.sort())
    for _ in range(2):
        sort(items := [2, 1])
        assert items == [1, 2]


def test_a_result_that_cannot_be_copied_is_made_afresh():
    count_to = computed_once(lambda n: (number for number in range(n)))
    assert list(count_to(2)) == list(count_to(2)) == [0, 1]


def test_a_full_store_keeps_what_came_first(monkeypatch):
    monkeypatch.setattr(once, "_MOST_BYTES", 10_000)
    zeros, runs = counted(np.zeros)
    for size in (1000, 1001, 1000, 1001):
        assert len(zeros(size)) == size
    assert runs == [(1000,), (1001,), (1001,)]


def test_the_reference_remembers(monkeypatch):
    reference = load_reference(str(ASSIGNMENTS["hw4"].tests_path("hidden")))
    first = reference.kernel_ridge_fit(np.eye(2), np.ones(2), 1.0)
    monkeypatch.delattr(np.linalg, "solve")
    assert reference.kernel_ridge_fit(np.eye(2), np.ones(2), 1.0).tolist() == first.tolist()
