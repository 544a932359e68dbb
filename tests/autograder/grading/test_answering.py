"""Where the reference runs when it stands in for a student's function changes no result."""

import numpy as np
import pytest

from autograder.course.probes import load_probes
from autograder.grading.grader import program_of
from autograder.grading.stand_ins.answering import Formulas, ask_reference
from autograder.sandbox.wire import Packed, pack, unpack
from autograder.submissions.submission import Submission
from tests.support import ASSIGNMENTS, losses, solution


@pytest.mark.parametrize(
    "argument",
    [
        np.ones(257),
        np.ones((2, 2, 2)),
        np.ones((0, 10**9)),
        np.array(10**9),
        np.ones(1, complex),
        10**9,
        np.int64(-(10**9)),
        [1.0],
        "1",
        None,
        len,
    ],
    ids=lambda argument: type(argument).__name__,
)
def test_a_call_that_might_be_costly_is_left_to_a_worker(argument):
    formulas, y = Formulas(ASSIGNMENTS["hw7"]), np.zeros(256, int)
    assert formulas.can_answer("one_hot", (y, 256), {})
    assert not formulas.can_answer("one_hot", (y, argument), {})
    assert not formulas.can_answer("one_hot", (y,), {"n_classes": argument})
    assert formulas.answer_packed(pack(("one_hot", (y, 256), {})), ["one_hot"])
    assert not formulas.answer_packed(pack(("one_hot", (y, argument), {})), ["one_hot"])


def test_a_forged_plain_call_gets_no_answer():
    formulas, call = Formulas(ASSIGNMENTS["hw6"]), pack(("sigmoid", (np.zeros(2),), {}))
    assert formulas.answer_packed(call, ["sigmoid"])[1].packed == pack((np.full(2, 0.5),))
    assert formulas.answer_packed(call, ["entropy"]) is None
    huge = call.tree.replace(b"\x91\x02", b"\x92\x00\xcf" + b"\xff" * 8)
    for forged in (Packed(call.tree, b"short"), Packed(call.tree[:-1], b""), Packed(huge, b"")):
        assert formulas.answer_packed(forged, ["sigmoid"]) is None


def test_so_is_any_call_of_an_unmarked_exercise():
    assert not Formulas(ASSIGNMENTS["hw6"]).can_answer("fit_logistic", (np.ones(1),) * 4, {})


def outcome(function, *args):
    try:
        return pack(function(*args))
    except ValueError as error:
        return str(error)


@pytest.mark.parametrize("name", ["hw1", "hw5", "hw6", "hw7", "hw8", "hw10"])
def test_the_grader_answers_and_refuses_as_a_worker_does(name, sandbox):
    assignment, compared = ASSIGNMENTS[name], []
    formulas = Formulas(assignment)
    work = Submission("", None, assignment.reference_source())
    with program_of(work, assignment, sandbox[0]) as worker:
        for exercise, probes in load_probes(assignment).items():
            for probe in probes:
                huge = tuple(each + np.inf for each in probe if type(each) is np.ndarray)
                for args in (probe, probe[::-1], probe[1:], huge):
                    if formulas.can_answer(exercise, args, {}):
                        compared.append(outcome(ask_reference, worker, 0, exercise, *args))
                        assert outcome(formulas.answer, exercise, args, {}) == compared[-1]
                    if plain := formulas.answer_packed(pack((exercise, args, {})), [exercise]):
                        assert pack(unpack(plain[1].packed)[0]) == compared[-1]
    assert len(set(map(type, compared))) == 2


def test_a_huge_request_of_a_closed_form_costs_only_the_caller(grade):
    source = solution("hw7", one_hot="return y", softmax_loss="return one_hot(y, 10**12).sum()")
    assert set(losses(grade(source, "hw7"))) == {"one_hot", "softmax_loss"}
