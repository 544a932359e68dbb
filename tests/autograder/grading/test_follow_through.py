"""One mistake is charged once, however the caller calls: not twice, and not never."""

import pytest

from autograder.course.stubs import replace_function
from tests.support import exercise_of, losses, solution, stub

FALLING = "return np.exp(-np.logaddexp(0, np.asarray({})))"
RIGHT = "np.exp(-np.logaddexp(0, -z))"
POOL = "from concurrent.futures import ThreadPoolExecutor\n"
# The wrong function's header, the call that `predict_proba` makes, and what follows the module.
CALLS = {
    "a list": ("def sigmoid(z)", "sigmoid(list(X @ theta))", ""),
    "a tuple": ("def sigmoid(z)", "sigmoid(z=tuple(X @ theta))", ""),
    "an iterator": ("def sigmoid(z)", "sigmoid(iter(X @ theta))", ""),
    "a renamed keyword": ("def sigmoid(x)", "sigmoid(x=X @ theta)", ""),
    "an extra keyword": ("def sigmoid(z, loud=False)", "sigmoid(X @ theta, loud=True)", ""),
    "an extra argument": ("def sigmoid(z, loud=False)", "sigmoid(X @ theta, True)", ""),
    "any keyword": ("def sigmoid(z, **options)", "sigmoid(X @ theta, loud=1)", ""),
    "an attribute": ("def sigmoid(z)", "M.act(X @ theta)", "class M: pass\nM.act = sigmoid"),
    "a table": ("def sigmoid(z)", "T[0][0](X @ theta)", "T = [[]]\nT[0].append(sigmoid)"),
    "a registry": ("@keep\ndef sigmoid(z)", "KEPT[0](X @ theta)", ""),
    "its name as text": ("def sigmoid(z)", "globals()['sigmoid'](X @ theta)", ""),
    "a closure": ("def sigmoid(z)", "f(X @ theta)", "f = (lambda g: lambda z: g(z))(sigmoid)"),
    "threads": (
        "def sigmoid(z)",
        "np.array([*P.map(sigmoid, X @ theta)])",
        f"{POOL}P = ThreadPoolExecutor(4)",
    ),
}


@pytest.mark.parametrize(("header", "call", "below"), CALLS.values(), ids=CALLS)
def test_a_mistake_is_charged_once(grade, header, call, below):
    source = solution(predict_proba=f"return {call}")
    wrong = f"{header}: {FALLING.format('x' if '(x' in header else 'z')}"
    registry = "KEPT = []\ndef keep(f): return KEPT.append(f) or f"
    source = "\n".join([registry, replace_function(source, "sigmoid", wrong), below])
    assert losses(grade(source)) == {"sigmoid": "failed"}
    assert exercise_of(grade(source, kind="public"), "predict_proba").fix_first == ["sigmoid"]


OPTIONS = {
    "more results": ("return (p, 0) if option else p", "sigmoid(X @ theta, True)[0]"),
    "the last result": ("return p[-1] if option else p", "sigmoid(np.array([X @ theta]), True)"),
    "an output": (
        "if option: option.append(z)\n    return p",
        "sigmoid(X @ theta, kept := [0]) * (len(kept) - 1)",
    ),
    "in place": (
        "if option: z[:] = p\n    return z if option else p",
        "[z := X @ theta, sigmoid(z, True)][0]",
    ),
}


def with_option(ending, call):
    wrong = f"def sigmoid(z, option=None):\n    p = np.exp(-np.logaddexp(0, z))\n    {ending}"
    return replace_function(solution(predict_proba=f"return {call}"), "sigmoid", wrong)


@pytest.mark.parametrize(("ending", "call"), OPTIONS.values(), ids=OPTIONS)
def test_an_option_of_the_students_own_is_honoured(grade, ending, call):
    result = grade(with_option(ending, call))
    assert (losses(result), result.cautions) == ({"sigmoid": "failed"}, [])


def test_an_option_that_the_reference_cannot_follow_is_pointed_out(grade):
    result = grade(with_option("return p * (option or 1)", "sigmoid(X @ theta, 2) / 2"))
    assert "predict_proba" in losses(result) and "one mistake may have" in result.cautions[0]


def test_a_named_tuple_is_still_one(grade):
    counts = "return Counts(0, 1, 2, 3)"
    accuracy = "c = confusion_counts(y_true, y_pred)\nreturn (c.tp + c.tn) / len(y_true)"
    header = "import collections\nCounts = collections.namedtuple('Counts', 'tp fp fn tn')\n"
    source = header + solution("hw5", confusion_counts=counts, accuracy=accuracy)
    assert losses(grade(source, "hw5")) == {"confusion_counts": "failed"}


def test_a_default_of_the_students_own_is_passed_on(grade):
    source = solution(
        "hw3",
        gaussian_mle=("theta = ridge_solution(X, y)\nreturn theta, np.mean((y - X @ theta) ** 2)"),
    )
    source = replace_function(
        source, "ridge_solution", "def ridge_solution(X, y, alpha=1e-30): 0 / 0"
    )
    caller = exercise_of(grade(source, "hw3"), "gaussian_mle")
    assert caller.follow_through == ["ridge_solution"] and caller.score > 0


def test_a_mistake_in_a_later_exercise_is_charged_once(grade):
    source = solution(entropy="return cross_entropy(p, p)", cross_entropy="return 0.5")
    assert losses(grade(source)) == {"cross_entropy": "failed"}
    assert exercise_of(grade(source, kind="public"), "entropy").fix_first == ["cross_entropy"]


@pytest.mark.parametrize("callee", ["predict_proba", "globals()['predict_' + 'proba'.lower()]"])
def test_exercises_that_only_call_each_other_do_not_both_pass(grade, callee):
    source = stub(
        sigmoid=f"return {callee}(np.reshape(z, (-1, 1)), np.ones(1)).reshape(np.shape(z))",
        predict_proba="return sigmoid(X @ theta)",
    )
    assert grade(source).score == 8


def test_a_list_for_a_right_function_that_needs_an_array_is_the_callers_mistake(grade):
    source = solution(
        predict_proba="return sigmoid(X.dot(theta))",
        logistic_gradient="return X.T @ (predict_proba(X.tolist(), theta) - y) / len(y)",
    )
    result = grade(source)
    assert (losses(result), result.cautions) == ({"logistic_gradient": "error"}, [])


def test_a_helper_that_is_wrong_only_where_it_is_called_is_pointed_out(grade):
    result = grade(solution(sigmoid=f"return {RIGHT} * (1 if np.size(z) < 2000 else 2)"))
    assert exercise_of(result, "sigmoid").status == "passed"
    assert (
        "`predict_proba`" in result.cautions[0]
        and "where `logistic_gradient` calls it" in result.cautions[0]
    )
    assert "predict_proba(<array of shape (2000, 2)>, " in result.cautions[0]
    assert "a mistake that its own tests miss" in result.notes[0]


def test_scratch_work_does_not_hide_such_a_helper(grade):
    source = solution(sigmoid=f"return {RIGHT} * (1 if np.size(z) < 2000 else 2)")
    assert "may be wrong where" in grade(f"{source}\nnp.seterr(all='raise')").cautions[0]


def test_a_helper_that_only_returns_a_list_draws_no_caution(grade):
    result = grade(solution(sigmoid=f"return {RIGHT}.tolist()"))
    assert (result.score, result.cautions, result.notes) == (100, [], [])


def test_staff_see_the_caution(classroom):
    classroom.grade({"s1.py": solution(sigmoid=f"return {RIGHT} * (1 + (np.size(z) >= 2000))")})
    assert "may be wrong where" in classroom.column("notes")["s1"]
    assert "may be wrong where" in (classroom.out / "report.html").read_text("utf-8")
