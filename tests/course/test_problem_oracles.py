"""Every key of the problem sets agrees with SymPy, finite differences, SciPy or scikit-learn.

Each problem has a function of its name in `problem_oracles/`. For a calculation, it takes the drawn
numbers and returns the parts' answers. For a derivation, it builds a concrete case from a random
generator, and returns the values of the symbols and the steps' answers.
"""

from importlib import import_module

import numpy as np
import pytest
from numpy.testing import assert_allclose

from autograder.course.layout import Course
from autograder.course.problems.loading import load_problems, load_solutions
from autograder.course.problems.module import formula_function
from autograder.course.problems.questions import Calculation, Derivation
from autograder.course.problems.solutions import Working
from autograder.course.problems.variants import Variants

SETS = [Course.find().assignment(f"ps{number}") for number in range(1, 6)]


def problems_of(kind):
    return [
        pytest.param(assignment, problem, id=f"{assignment.name}-{problem.name}")
        for assignment in SETS
        for problem in load_problems(assignment)
        if isinstance(problem, kind)
    ]


def oracle(assignment, problem):
    return getattr(import_module(f"tests.course.problem_oracles.{assignment.name}"), problem.name)


def assert_same(ours, theirs, name):
    theirs = np.asarray(theirs, float)
    assert np.shape(ours) == theirs.shape, name
    assert_allclose(ours, theirs, rtol=1e-6, atol=1e-6, err_msg=name)


@pytest.mark.parametrize(("assignment", "problem"), problems_of(Derivation))
def test_each_formula_has_the_value_of_an_independent_route(assignment, problem):
    formulas = load_solutions(assignment).formulas
    for seed in range(5):
        symbols, answers = oracle(assignment, problem)(np.random.default_rng(seed))
        for step, theirs in zip(problem.parts, answers, strict=True):
            ours = formula_function(step.name, step, formulas[step.name].code)
            assert_same(ours(*map(symbols.get, step.parameters)), theirs, step.name)


@pytest.mark.parametrize(("assignment", "problem"), problems_of(Calculation))
def test_each_key_has_the_numbers_of_an_independent_route(assignment, problem):
    variants = Variants(assignment)
    for number in range(20):
        numbers = variants.of(f"sample-{number}").numbers[problem.name]
        given = {name: np.array(value)[()] for name, value in numbers.items()}
        answers = oracle(assignment, problem)(**given)
        working = Working(load_solutions(assignment), numbers)
        for part, theirs in zip(problem.parts, answers, strict=True):
            assert_same(working.right(part.name), theirs, part.name)
