"""Writes the module in which a set is answered. Each step and each part is one function."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from autograder.course.layout import Assignment
from autograder.course.problems.loading import Numbered, load_solutions, numbered_parts
from autograder.course.problems.numbers import answer_code
from autograder.course.problems.questions import Step
from autograder.course.problems.solutions import Working
from autograder.course.problems.variants import Variant, sheet_id

# Every formula may use these names.
GIVEN = """\
import numpy as np
from numpy import diag, exp, eye, log, log2, maximum, minimum, outer, pi, sign, sqrt, trace
from numpy.linalg import det, inv, norm, solve


def sigmoid(z):
    return 1 / (1 + exp(-z))
"""
_RULES = """\
Your answers to the problem set.

Put your student id in STUDENT below. The questions are on your own sheet, which the notebook shows
and `linlab problems` prints. Each function here is one part of that sheet. Replace its `raise` line
with `return` and your answer.

- A number: `return 3/4`, `return 0.75` and `return 75%` are the same answer.
- A vector or a matrix: `return [1, -1/2]` or `return [[1, 2], [3, 4]]`.
- A formula: write it in the function's own arguments, as in `return A.T @ (u - v) / n`. `@` is the
  matrix product, `*` multiplies entry by entry, and `**` is a power. A vector is a one-dimensional
  array, but a formula that is right for column vectors also passes. You may use NumPy, `sum`, `abs`
  and your earlier steps.

A formula is right if it has the same value as ours on random inputs, so every equivalent form
passes. A formula that only restates the question, or that differentiates numerically, gets no
points. If one part of a calculation is wrong, the later parts may follow from your answer.
"""
_DECLARED = re.compile(r"""(?m)^ {0,3}STUDENT *(?:: *str *)?= *["']?([^"'#\n]*)""")


def declared_sheet(source: str) -> str:
    """Return the id of the sheet that a module says it answers, which is empty if it names none."""
    return next(filter(None, map(sheet_id, reversed(_DECLARED.findall(source)))), "")


def with_student(source: str, student: str) -> str:
    """Return a module with a student's id filled in."""
    plain = re.sub(r"""["'#\\\n\r]""", "?", student)
    return re.sub(r'(?m)^STUDENT = ""$', lambda _: f'STUDENT = "{plain}"', source, count=1)


def function_source(numbered: Numbered, body: str) -> str:
    """Return one part's function, under a comment with its label and the shape of its answer."""
    part = numbered.part
    if isinstance(part, Step):
        return f"# {numbered.label}\ndef {part.name}({', '.join(part.parameters)}):\n{body}"
    blank = str(np.full(part.shape, "?").tolist()).replace("'", "")
    return f"# {numbered.label}: {blank}\ndef {part.name}():\n{body}"


def formula_function(name: str, step: Step, code: str) -> Callable[..., Any]:
    """Return one of the course's own formulas as a function. Students' formulas never come here."""
    names: dict[str, Any] = {}
    exec(f"{GIVEN}\ndef {name}({', '.join(step.parameters)}):\n    return {code}", names)
    function: Callable[..., Any] = names[name]
    return function


def key_answers(assignment: Assignment, variant: Variant) -> dict[str, str]:
    """Return the right answer to each part of a variant, as code."""
    solutions, answers = load_solutions(assignment), {}
    for problem, part, _, _ in numbered_parts(assignment):
        if isinstance(part, Step):
            answers[part.name] = solutions.formulas[part.name].code
        else:
            right = Working(solutions, variant.numbers[problem.name]).right(part.name)
            answers[part.name] = answer_code(right, part)
    return answers


def module_source(assignment: Assignment, bodies: Mapping[str, str]) -> str:
    """Return a module with these indented bodies. A part that has none is left out."""
    functions = [
        function_source(numbered, bodies[numbered.part.name])
        for numbered in numbered_parts(assignment)
        if numbered.part.name in bodies
    ]
    return "\n\n\n".join([f'"""{_RULES}"""\n\n{GIVEN}\n\nSTUDENT = ""', *functions]) + "\n"


def answered_module(assignment: Assignment, answers: Mapping[str, str], student: str = "") -> str:
    """Return a hand-in that gives these answers."""
    bodies = {name: f"    return {code}" for name, code in answers.items()}
    return with_student(module_source(assignment, bodies), student)
