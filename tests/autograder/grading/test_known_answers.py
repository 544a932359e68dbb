"""The reference's answers are remembered for a class, and reach only those who may ask."""

import numpy as np
import pytest

from autograder.grading.grader import Grader
from autograder.grading.stand_ins import helping
from autograder.grading.stand_ins.known_answers import KnownAnswers, Question
from autograder.sandbox.channel import Frame, Kind
from autograder.sandbox.selftest import open_launcher
from autograder.sandbox.wire import Packed, has_handle, pack
from autograder.submissions.submission import Submission
from tests.support import exercise_of, losses, solution, with_mistakes

QUESTION = Question("sigmoid", is_failing=True, is_extended=False)
CALL, ANSWER = pack(("sigmoid", (0.0,), {})), Frame(Kind.CALLBACK_RETURNED, pack((0.5, [])))


def test_only_the_very_same_call_is_known():
    answers = KnownAnswers()
    answers.add(CALL, QUESTION, ANSWER)
    assert answers.find(CALL) == (QUESTION, ANSWER)
    assert answers.find(pack(("sigmoid", (-0.0,), {}))) is None


@pytest.mark.parametrize(
    ("call", "answer"),
    [
        (pack(("f", (), {"options": [{"loss": len}]}), lambda function: 0), ANSWER),
        (CALL, Frame(Kind.CALLBACK_RETURNED, pack((len, []), lambda function: 0))),
        (CALL, Frame(Kind.CALLBACK_RAISED, pack(("ValueError", "timeout")))),
        (CALL, Frame(Kind.CALLBACK_RETURNED, pack((np.zeros(10**5), [])))),
    ],
    ids=["a callback", "a function as the result", "an error", "a large result"],
)
def test_what_is_not_remembered(call, answer):
    answers = KnownAnswers()
    answers.add(call, QUESTION, answer)
    assert answers.find(call) is None


def test_a_second_student_gets_the_same_credit_from_memory(sandbox, suite_of, monkeypatch):
    grader = Grader(suite_of("hw6"), *sandbox)
    work = Submission("sample", "a.py", with_mistakes("hw6", "falling_sigmoid"))
    first = grader.grade(work, locate=False)
    assert exercise_of(first, "fit_logistic").follow_through == ["sigmoid"]
    monkeypatch.delattr(helping, "ask_reference")
    assert grader.grade(work, locate=False) == first


def test_a_forged_call_gets_no_remembered_answer_for_another_exercise(sandbox, suite_of):
    grader = Grader(suite_of("hw6"), *sandbox)
    honest = solution(
        entropy="return -1.0", cross_entropy="return entropy(p) + float(p @ np.log(p / q))"
    )
    grader.grade(Submission("", "a.py", honest), locate=False)
    # The stand-in for `sigmoid` gives this code the way to call the grader.
    forging = """
    sigmoid(0.0)
    return sigmoid.__kwdefaults__["__target__"]._target.func("entropy", p)
    """
    source = solution(sigmoid="return -1.0", entropy=forging)
    only = frozenset(["sigmoid", "entropy"])
    result = grader.grade(Submission("", "a.py", source, only=only), locate=False)
    assert exercise_of(result, "entropy").score == 0
    assert "entropy" in losses(result)


def test_a_handle_is_found_however_its_tag_is_encoded():
    for tag in (b"\x06", b"\xcc\x06", b"\xd1\x00\x06"):
        assert has_handle(Packed(b"\xdc\x00\x02" + tag + b"\x00", b""))


def test_a_job_keeps_one_worker_for_the_reference(suite_of, monkeypatch):
    monkeypatch.setattr(KnownAnswers, "find", lambda self, call: None)
    work = Submission("", "a.py", with_mistakes("hw6", "falling_sigmoid"))
    launcher, confinement = open_launcher()
    with launcher:
        expected = Grader(suite_of("hw6"), launcher, confinement).grade(work, locate=False)
        grader = Grader(suite_of("hw6"), launcher, confinement, keeps_a_worker=True)
        started, launch = [], launcher.launch
        monkeypatch.setattr(
            launcher, "launch", lambda mib: started.append(launch(mib)) or started[-1]
        )
        for workers in (2, 3):
            assert grader.grade(work, locate=False) == expected and len(started) == workers
        started[1].kill()  # This is the reference's, whose loss must cost no student anything.
        assert grader.grade(work, locate=False) == expected and len(started) == 5
        grader._tools.stand_ins._reference.stop()
