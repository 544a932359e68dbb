"""A test that sees no result is passed without running, on results close to those it expects."""

from contextlib import suppress
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.grading.prefetch import CallRecorder
from autograder.sandbox.packing.replies import join_numbers, pack_alone
from autograder.sandbox.wire import pack
from autograder.testing import assert_agrees, assert_close, assert_returns
from autograder.testing.compare import Expected, Mismatch
from autograder.testing.expected import ExpectedValues
from tests.support import grader_with

RIGHT = "return 1 / (1 + np.exp(-z))"
ZERO, LARGE = np.zeros(1), np.full(1, 99.0)


def test_any_right_answer_passes_without_the_test_being_run(suite_of, sandbox):
    def body(student):
        assert_returns(student.sigmoid, ZERO, expected=[0.5])
        assert_agrees(student.sigmoid, np.ones_like, LARGE)

    score = grader_with(body, suite_of("hw6"), sandbox)
    score(RIGHT)
    for right in (f"{RIGHT} + 1e-9", "return [0.5 if z == 0 else 1]"):
        assert score(right) == ("passed", False)
    for wrong in (f"{RIGHT} + 1e-5", f"{RIGHT}[0]", "return z + 0.5", "return ['0.5']", "pass"):
        assert score(wrong)[0] == "failed"
    assert score("z[0] = 1 / (1 + np.exp(-z[0]))\nreturn z")[0] == "failed"
    assert score("return [0.5] if z == 0 else 1 / 0")[0] == "error"


def not_a_list(student, z):
    value = student.sigmoid(z)
    assert type(value) is not list
    return value


def sees_one_result(student):
    not_a_list(student, ZERO)
    assert_returns(student.sigmoid, LARGE, expected=[1.0])


def sees_it_through_a_wrapper(student):
    assert_returns(partial(not_a_list, student), ZERO, expected=[0.5])


def trusts_the_student(student):
    assert_agrees(student.sigmoid, partial(not_a_list, student), ZERO)


def sees_it_in_a_mismatch(student):
    try:
        assert_returns(student.sigmoid, ZERO, expected=[0.25])
    except Mismatch as error:
        assert type(error.value) is not list


@pytest.mark.parametrize(
    "body", [sees_one_result, sees_it_through_a_wrapper, trusts_the_student, sees_it_in_a_mismatch]
)
def test_a_test_that_sees_a_result_is_run(body, suite_of, sandbox):
    score = grader_with(body, suite_of("hw6"), sandbox)
    assert score(RIGHT)[0] == "passed"
    assert score("return list(1 / (1 + np.exp(-z)))")[0] == "failed"


def test_a_test_that_lends_a_generator_is_run(suite_of, sandbox):
    def body(student):
        rng = np.random.default_rng(0)
        assert_returns(student.downsample_negatives, np.ones(1, int), 1.0, rng, expected=[0])
        assert rng.random() != np.random.default_rng(0).random()

    score = grader_with(body, suite_of("hw9"), sandbox, "downsample_negatives")
    assert score("return np.flatnonzero(y + rng.random())")[0] == "passed"
    assert score("return np.flatnonzero(y)")[0] == "failed"


def test_an_expected_array_that_the_test_reuses_is_kept_as_it_was(suite_of, sandbox):
    def body(student):
        expected = np.zeros(1)
        for z, expected[0] in ((ZERO, 0.5), (LARGE, 1)):
            assert_returns(student.sigmoid, z, expected=expected)

    assert grader_with(body, suite_of("hw6"), sandbox)("return [1.0]")[0] == "failed"


ENTRIES = st.sampled_from([0, 1, True, 1 + 1e-7, 1.001, 1e-9, 1j, np.nan, np.inf, "1", None])
VALUES = st.recursive(ENTRIES, lambda items: st.lists(items, max_size=2), max_leaves=3)
NEAR = st.sampled_from([1, 1 + 1e-7, 1.001, [1], [1, 1], (1.001, 1)])
NUMERIC = (
    st.sampled_from([0.0, 1.0, 1 + 1e-7, 1.1, np.nan, np.inf, True, False, np.float64(1)])
    | st.builds(
        np.full,
        st.sampled_from([(), 0, 1, 2, (1, 2)]),
        st.sampled_from([0, 1]),
        st.sampled_from(["bool", "int8", "uint64", "float16", "float64", "complex128"]),
    )
    | st.just(np.array([1j]))
)
CHECKS = st.builds(
    Expected,
    VALUES | NEAR,
    st.sampled_from([(), (), ("a", "b")]),
    st.sampled_from([0, 1e-6, 0.01]),
    st.sampled_from([0, 1e-8]),
)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.tuples(CHECKS, st.none() | NEAR | VALUES), min_size=1, max_size=2))
def test_results_that_meet_the_values_pass_every_comparison(pairs):
    results = [check.value if result is None else result for check, result in pairs]
    are_met = False
    with suppress(Mismatch):
        are_met = ExpectedValues([check for check, _ in pairs]).are_met_by(results)
    for ((value, parts, rtol, atol), _), result in zip(pairs, results, strict=True):
        if are_met:
            assert_returns(lambda x: x, result, expected=value, parts=parts, rtol=rtol, atol=atol)


def test_each_call_needs_its_own_result():
    values = ExpectedValues([Expected([1, 2], (), 0, 0), Expected(([3], 4), ("a", "b"), 0, 0)])
    assert values.are_met_by([(1, 2), [[3], 4.0]])
    for results in ([(1, 2)], [(1, 2), ([3], 4), 5], [[1], ([2, 3], 4)], [(1, 2), (3, 4)]):
        assert not values.are_met_by(results)


def test_a_wrong_part_is_named_as_assert_close_names_it():
    with pytest.raises(Mismatch) as own:
        assert_returns(divmod, 7, 2, expected=(3, 0), parts=("quotient", "rest"))
    with pytest.raises(Mismatch) as usual:
        assert_close(1, 0, "rest")
    assert str(own.value) == str(usual.value)


@pytest.mark.parametrize("name", [f"hw{number}" for number in (1, 2, 3, 4, 5, 6, 7, 8, 10)])
def test_most_of_an_assignment_s_calls_have_expected_values(name, suite_of):
    recorder = CallRecorder(suite_of(name))
    batches = [batch for exercise in suite_of(name).tests for batch in recorder.runs(exercise)]
    tests = [recorded for batch in batches for recorded in batch.values()]
    checked = sum(len(test.calls) for test in tests if test.expected)
    assert checked > sum(len(test.calls) for test in tests) / 2


def joined(results):
    return join_numbers(*zip(*map(pack_alone, results), strict=True))


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.tuples(NUMERIC, st.none() | NUMERIC), min_size=1, max_size=3))
def test_joined_replies_get_the_verdict_of_opened_ones(pairs):
    values = ExpectedValues([Expected(np.real(value), (), 1e-6, 1e-8) for value, _ in pairs])
    results = [value if result is None else result for value, result in pairs]
    assert values.are_met_by_joined(*joined(results)) == values.are_met_by(results)


def test_joined_replies_need_the_right_shapes_and_no_parts():
    values = ExpectedValues([Expected([1, 2], (), 0, 0), Expected(3, (), 0, 0)])
    assert values.are_met_by_joined(*joined([np.array([1, 2]), 3.0]))
    for results in ([np.array([1, 2])], [1.0, np.array([2, 3])], [np.array([[1, 2]]), 3.0]):
        assert not values.are_met_by_joined(*joined(results))
    with_parts = ExpectedValues([Expected((1,), ("a",), 0, 0)])
    assert not with_parts.are_met_by_joined(*joined([1.0]))


def test_any_other_reply_is_left_to_be_opened():
    tree, blob = pack_alone(np.ones(3))
    others = [pack(reply) for reply in (([1.0],), (None,), ("1",), (1.0, ["Error"]), [1.0], 1.0)]
    for other in (*others, (tree, b"short"), (tree, blob * 2), (tree[:-1], blob)):
        assert join_numbers([tree, other[0]], [blob, other[1]]) is None
    assert join_numbers([], []) is None
