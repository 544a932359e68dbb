"""An exception is told with the student's own expression, its operands and the rule it breaks."""

import textwrap

import msgspec
import numpy as np
import pytest

from autograder.diagnosis.exceptions import explain_exception
from autograder.grading.grader import Grader
from autograder.sandbox.protocol import Operand, Raised, Site
from autograder.sandbox.worker.operands.site import find_site
from autograder.submissions.submission import Submission
from tests.support import exercise_of, solution

HEAD = """\
import math
import numpy as np
calls = []
def same(a):
    calls.append(a)
    return a
def nothing(a):
    pass
def f(X, y, theta, n):
"""


def explained(body, tail=""):
    """Return the message for a function's body, and the module that it ran in."""
    source, module = HEAD + textwrap.indent(body, "    ") + "\n", {}
    exec(compile(source, "work.py", "exec"), module)
    with pytest.raises(Exception) as caught:
        module["f"](np.arange(15.0).reshape(5, 3), np.linspace(0.1, 0.9, 5), np.ones(3), 5)
    error = caught.value
    site = find_site(error, {"work.py": source + tail}, "work.py")
    sent = msgspec.to_builtins(Raised(type(error).__name__, str(error), "", (), (), site))
    message = explain_exception(msgspec.convert(sent, Raised), source + tail)
    assert f"It raised {type(error).__name__}" in message
    return message, module


@pytest.mark.parametrize(
    ("body", "facts", "rule"),
    [
        ("theta @ X", "`theta` has shape (3,) and `X` has shape (5, 3)", "are 3 and 5"),
        ("np.dot(X.T, theta)", "`X.T` has shape (3, 5)", "are 5 and 3"),
        ("(X\n  .dot(y))", "`X` has shape (5, 3) and `y` has shape (5,)", "are 3 and 5"),
        ("same(X) @ y", "`y` has shape (5,) and `X` has shape (5, 3)", "are 3 and 5"),
        ("1 + X * y", "in `X * y`", "not the matrix product"),
        ("same(X) - y", "`same(X)` has shape (5, 3)", "match from the right"),
        ("θ = y; 'é' and θ + theta", "`θ` has shape (5,)", "match from the right"),
        ("y += X[:, :1]", "`X[:, :1]` has shape (5, 1)", "broadcast to (5, 5)"),
        ("if y > 0: pass", "`y > 0` has shape (5,)", "`if` needs one"),
        ("[row for row in X if row > 0]", "in `row > 0`", "`if` needs one"),
        ("while abs(y) > 0 and n < 9: pass", "`abs(y) > 0` has shape", "`while` needs one"),
        ("y > 0 and y < 1", "`y > 0` has shape (5,)", "`and` needs one"),
        ("0 < y < 1", "in `0 < y < 1`", "two comparisons in a row"),
        ("max(y, 0)", "`y` has shape (5,)", "Python's `max`"),
        ("np.max(y, y)", "`y` has shape (5,)", "is an axis"),
        ("y ^ 2", "`y` is an array of floats", "`^` is not a power"),
        ("y > 0 & y", "in `0 & y`", "its own brackets"),
        ("math.exp(-y)", "`-y` has shape (5,)", "functions of `math`"),
        ("float(X @ theta)", "`X @ theta` has shape (5,)", "needs one number"),
        ("y[n / 2]", "`n / 2` is the float 2.5", "needs integers"),
        ("y[: n / 5]", "`n / 5` is the float 1.0", "needs integers"),
        ("range(n / 2)", "`n / 2` is the float 2.5", "needs integers"),
        ("k = np.arange(5); k -= y", "`k` is an array of integers", "cannot hold floats"),
        ("np.array([y, theta])", "`theta` has shape (3,)", "the same shape"),
        ("y[0] = theta", "`theta` has shape (3,)", "holds one number"),
        ("X[0] = y", "in `X[0] = y`", "a place of shape (3,)"),
        ("k = nothing(X); X @ k", "`k` is None, which `nothing(X)` returned", "`return`"),
        ("nothing(X) * 2", "`nothing(X)` is None", "`return`"),
        ("k = []; k = k.append(1); k[0]", "which `k.append(1)` returned", "in place"),
        ("X[0, n]", "`n` is 5", "from 0 to 2"),
        ("y[0, 1]", "`y` has shape (5,)", "1 axis, but it is given 2"),
        ("y.sum(axis=1)", "`y` has shape (5,)", "no axis 1"),
        ("a, b = y.shape", "`y.shape` is a tuple of 1 item", "one name for each item"),
        ("for i in n: pass", "`n` is 5", "loop over it"),
        ("X.reshape(4, -1)", "`X` has shape (5, 3)", "15 entries do not fill"),
        ("np.hstack([y, X])", "`y` has shape (5,)", "same number of axes"),
        ("X(1, 2)", "`X` has shape (5, 3)", "square brackets"),
        ("np.linalg.inv(X)", "`X` has shape (5, 3)", "square matrix"),
        ("np.linalg.solve(X.T @ X, y)", "`X.T @ X` has shape (3, 3)", "A x = b"),
        ("np.linalg.inv(0 * X.T @ X)", "has shape (3, 3)", "no inverse"),
        ("1.0 / (-0.0 * n)", "is the float 0.0", "divides by 0"),
    ],
)
def test_a_common_error_is_explained_by_its_operands(body, facts, rule):
    message, _ = explained(body)
    assert facts in message and rule in message
    assert "a.any()" not in message and "gufunc" not in message and "casting" not in message


def test_an_error_without_a_rule_keeps_its_text():
    assert explained("{}[n]")[0] == "It raised KeyError: 5. In `{}[n]`, `n` is 5."
    assert explained("raise ValueError('mine')")[0] == "It raised ValueError: mine."


def test_none_is_not_blamed_on_a_call_when_another_line_may_have_given_it():
    message, _ = explained("k = None\nif n > 9: k = same(X)\nk + 1")
    assert "`k` is None." in message


def test_the_students_code_is_not_run_again():
    _, module = explained("same(X) @ same(y)")
    assert len(module["calls"]) == 2


def test_an_operand_that_changes_an_array_is_not_evaluated_again():
    _, module = explained("k = same(np.zeros(2))\nnp.add(k, 1, out=k) @ X")
    assert module["calls"][0].tolist() == [1, 1]


def test_a_syntax_error_elsewhere_does_not_matter():
    assert "`X` has shape (5, 3)" in explained("X @ y", tail="def broken(:\n")[0]


@pytest.mark.parametrize("span", [(0, 0, 0, 0), (9, 0, 2, 5), (1, 99, 1, 2), (1, 0, 2**62, 0)])
def test_a_place_outside_the_source_quotes_nothing(span):
    site = Site("operator", "Add", span, (Operand(span, "array", shape=(2,)),))
    raised = Raised("ValueError", "odd", "", (), (), site)
    assert explain_exception(raised, "x = 1\n") == "It raised ValueError: odd."


def test_a_report_with_too_many_operands_is_refused():
    site = Site("call", "f", (1, 0, 1, 1), (Operand((1, 0, 1, 1)),) * 50)
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert(msgspec.to_builtins(site), Site)


@pytest.mark.parametrize("is_notebook", [False, True])
def test_an_error_is_explained_in_a_module_and_in_a_notebook(sandbox, suite_of, is_notebook):
    source = "# Cell 1\n" + solution(entropy="return -np.sum(p ^ 2)")
    submission = Submission("a", "a.py", source, is_notebook=is_notebook, only=["entropy"])
    result = Grader(suite_of("hw6"), *sandbox).grade(submission)
    assert "in `p ^ 2`. Here `p` is an array of floats" in exercise_of(result, "entropy").message


def test_an_error_in_a_helper_file_is_quoted_from_that_file(sandbox, suite_of):
    source = solution(entropy="import tools\nreturn tools.square(p)")
    files = {"tools.py": b"def square(values):\r\n    return values ^ 2\r\n"}
    submission = Submission("a", "a.py", source, files=files, only=["entropy"])
    result = Grader(suite_of("hw6"), *sandbox).grade(submission)
    assert "in `values ^ 2`. Here `values` is an array" in exercise_of(result, "entropy").message
