"""Sending an exercise's calls together changes nothing but the time taken."""

import math
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import numpy as np
import pytest

from autograder.course.layout import Course
from autograder.grading.attempt import attempt_exercise
from autograder.grading.grader import Grader, program_of
from autograder.grading.prefetch import CallRecorder
from autograder.grading.suite import load_suite
from autograder.sandbox.module import Limits, SandboxedModule
from autograder.sandbox.wire import pack, unpack
from autograder.submissions.submission import Submission
from autograder.testing import assert_close
from tests.support import (
    ASSIGNMENTS,
    copy_course,
    exercise_of,
    grader_with,
    losses,
    solution,
    stub,
    with_mistakes,
)

RIGHT = "return 1 / (1 + np.exp(-z))"
COUNTED = "sigmoid.calls = getattr(sigmoid, 'calls', 0) + 1\n"
EXTRA_TEST = """
@exercise("sigmoid")
def test_extra(student):
    "It is neither a list nor a truth value."
    value = student.sigmoid({argument})
    assert {check}
    assert_close(value, {expected})
"""
ANSWERS = {
    "unwritten": stub(),
    "mistaken": with_mistakes("hw6", "falling_sigmoid", "clips_probabilities"),
    "wrong, and calls a wrong one": with_mistakes("hw6", "falling_sigmoid", "sums_the_gradient"),
    "changes its argument": solution(logistic_loss="theta *= 2\nreturn 0.5"),
    "changes only an argument that it has not met": solution(
        entropy="known, key = vars(entropy), p.tobytes()\n"
        "if key not in known: known[key], p[0] = cross_entropy(p, p), 9\nreturn known[key]"
    ),
    "fails only at first": solution(sigmoid=f"{COUNTED}1 / (sigmoid.calls - 1)\n{RIGHT}"),
    "prints, then fails": solution(entropy="print(p)\nreturn len(p) > 3 or cross_entropy(p, p)"),
    "cannot print an array": solution(
        sigmoid=f"np.set_printoptions(formatter=dict(float='%f'))\nprint(z)\n{RIGHT}"
    ),
    "reuses its result": solution(
        sigmoid="out = vars(sigmoid).setdefault(str(np.shape(z)), np.zeros(np.shape(z)))\n"
        "out[...] = 1 / (1 + np.exp(-z))\nreturn out"
    ),
    "crashes past its first mistake": solution(
        gaussian_kl="import ctypes\nreturn ctypes.string_at(0) if var_p > 1e5 else -1"
    ),
    "returns too much": solution(gaussian_kl="return np.zeros(10**6)"),
}


@pytest.mark.parametrize("source", ANSWERS.values(), ids=ANSWERS)
def test_the_result_is_that_of_single_calls(source, sandbox, suite_of):
    submission = Submission("sample", "sample.py", source)
    # An observer has to see each call as it is made.
    singly = Grader(suite_of("hw6"), *sandbox, witness=lambda *seen: None).grade(submission)
    assert Grader(suite_of("hw6"), *sandbox).grade(submission) == singly


def test_a_right_answer_needs_no_single_call(grade, monkeypatch):
    monkeypatch.delattr(SandboxedModule, "call")
    assert grade(solution()).score == 100


def test_calls_that_are_each_in_time_may_together_take_longer_than_one_may(grade):
    source = solution(entropy="import time\ntime.sleep(0.04)\nreturn cross_entropy(p, p)")
    assert losses(grade(source, call_seconds=0.5)) == {}


def test_a_slow_batch_keeps_its_first_replies_and_its_worker(sandbox):
    source = "import time\ndef nap(n): return time.sleep(0.25) or n"
    with SandboxedModule(sandbox[0], source, "sample", [], Limits()) as program:
        worker = program.load()
        replies = program.call_ahead([pack(("nap", (n,), {})) for n in range(20)])
        assert 0 < len(replies) <= 5 and program.load() is worker
        assert [reply().value for reply in replies] == list(range(len(replies)))


def test_an_attempt_is_given_up_only_once_it_cannot_do_better(sandbox, suite_of):
    suite = suite_of("hw6")
    [exercise] = [
        each for each in suite.assignment.manifest.exercises if each.name == "fit_logistic"
    ]
    body = """
    theta = np.zeros(X.shape[1])
    for _ in range(min(n_steps, 100)):
        theta -= lr * logistic_gradient(X, y, theta)
    return theta
    """
    work = Submission("", "a.py", solution(fit_logistic=body))
    with program_of(work, suite.assignment, sandbox[0]) as program:
        attempt = partial(attempt_exercise, suite, exercise, program)
        whole = attempt().result
        assert [test.status for test in whole.tests] == ["passed", "failed", "passed"]
        assert attempt(to_beat=whole.score - 0.01).result == whole
        assert attempt(to_beat=whole.score).result.tests[-1].status is None


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_every_assignment_is_prefetched(name, suite_of):
    recorder = CallRecorder(suite_of(name))
    prefetched = [exercise for exercise in suite_of(name).tests if recorder.runs(exercise)]
    assert len(prefetched) >= 3


def test_proving_the_course_leaves_the_batches_for_the_jobs(suite_of, sandbox):
    suite = replace(suite_of("hw6"))
    assert not suite.batches
    Grader(suite, *sandbox).verify_course()
    assert list(suite.batches) == list(suite.tests) and all(suite.batches.values())


def test_a_test_is_skipped_only_for_the_very_replies_that_passed_it(suite_of, sandbox):
    def body(student):
        assert_close(student.sigmoid(np.zeros(1)), [0.5])

    score = grader_with(body, suite_of("hw6"), sandbox)
    assert score(RIGHT) == ("passed", True)
    assert score("return z + 0.5") == ("passed", False)
    assert score("return z + 0.5 + 1e-12") == ("passed", True)
    assert score("return [0.5]") == ("passed", True)
    for _ in range(2):
        assert score("return z + 0.6")[0] == "failed"
        assert score("z += 0.5\nreturn z")[0] == "failed"


def test_a_pass_that_took_another_call_is_not_remembered(suite_of, sandbox):
    def body(student):
        if isinstance(student.sigmoid(np.zeros(1)), list):
            assert_close(student.sigmoid(np.full(1, 99.0)), [1.0])

    score = grader_with(body, suite_of("hw6"), sandbox)
    assert score("return list(1 / (1 + np.exp(-z)))") == ("passed", True)
    assert score("return list(z + 0.5)")[0] == "failed"


@pytest.mark.parametrize(
    ("argument", "check", "wrong"),
    [("np.array([77])", "type(value) != list", "[1.0]"), ("77", "value is not True", "True")],
)
def test_a_check_of_type_or_identity_counts(argument, check, wrong, sandbox, tmp_path):
    course = copy_course(tmp_path)
    with (course / "tests/hidden/test_hw6.py").open("a", encoding="utf-8") as tests:
        tests.write(EXTRA_TEST.format(argument=argument, check=check, expected=f"{argument} / 77"))
    suite = load_suite(Course(course).assignment("hw6"), "hidden")
    source = solution(sigmoid=f"if np.size(z) == 1 and z == 77: return {wrong}\n{RIGHT}")
    result = Grader(suite, *sandbox).grade(Submission("sample", "sample.py", source))
    assert losses(result) == {"sigmoid": "failed"}


def test_a_changed_argument_is_still_charged(grade):
    body = "value = cross_entropy(p, p)\np[0] = 0\nreturn value"
    assert "changes argument 1" in exercise_of(grade(solution(entropy=body)), "entropy").message


@pytest.mark.parametrize("size", [(), (3,), (3, 10_000)], ids=["number", "small", "large"])
@pytest.mark.parametrize(
    ("got", "wanted"), [(1.00001, 1.0), (math.nan, 1.0), (1.0, math.inf), (math.inf, math.inf)]
)
def test_the_quick_comparisons_miss_nothing(size, got, wanted):
    actual, expected = np.ones(size), np.ones(size)
    assert_close(actual[()] * (1 + 1e-7), expected[()])
    actual.flat[-1], expected.flat[-1] = got, wanted
    with pytest.raises(AssertionError):
        assert_close(actual[()], expected[()])


@pytest.mark.parametrize("is_self_contained", [True, False])
def test_a_wrong_helper_costs_workers_only_if_the_code_could_spoil_one(
    is_self_contained, sandbox, suite_of, monkeypatch
):
    grader, started = Grader(suite_of("hw6"), *sandbox), []
    source = with_mistakes("hw6", "falling_sigmoid") + "import os\n" * (not is_self_contained)
    work = Submission("", "a.py", source)
    grader.grade(work, locate=False)
    launch = sandbox[0].launch
    monkeypatch.setattr(sandbox[0], "launch", lambda mib: started.append(mib) or launch(mib))
    spoiled = [each for each in grader.grade(work, locate=False).exercises if each.follow_through]
    assert len(spoiled) > 2
    # The other two are the first worker, and the one that confirms the helper's failure.
    assert len(started) == (1 if is_self_contained else len(spoiled) + 2)


def test_a_later_mistake_of_its_own_costs_no_second_worker(sandbox, suite_of, monkeypatch):
    grader, started = Grader(suite_of("hw6"), *sandbox), []
    work = Submission("", "a.py", with_mistakes("hw6", "negative_entropy", "whole_log_ratio"))
    launch = sandbox[0].launch
    monkeypatch.setattr(sandbox[0], "launch", lambda mib: started.append(mib) or launch(mib))
    result = grader.grade(work, locate=False)
    assert losses(result) == {"entropy": "failed", "gaussian_kl": "failed"}
    assert exercise_of(result, "kl_divergence").follow_through and len(started) == 1


def test_an_answer_that_fails_on_small_inputs_is_given_no_large_one(grade):
    sizes = []
    call_ahead = SandboxedModule.call_ahead

    def noting(program, requests):
        calls = map(unpack, requests)
        sizes.extend(len(args[1]) for name, args, _ in calls if name == "logistic_loss")
        return call_ahead(program, requests)

    with patch.object(SandboxedModule, "call_ahead", noting):
        assert losses(grade(solution(logistic_loss="return -1.0"))) == {"logistic_loss": "failed"}
        assert 0 < max(sizes) < 100
        assert not losses(grade(solution()))
        assert max(sizes) > 1000
