"""Writes the reference module of a problem set."""

from autograder.course.layout import Assignment
from autograder.course.problems.module import key_answers, module_source
from autograder.course.problems.variants import PRACTICE, Variants


def make_reference(assignment: Assignment) -> str:
    """Return the set's reference module, which answers the practice variant."""
    answers = key_answers(assignment, Variants(assignment).of(PRACTICE))
    marked = "    ### BEGIN SOLUTION\n    return {}\n    ### END SOLUTION"
    source = module_source(assignment, {name: marked.format(answers[name]) for name in answers})
    notice = "# `linlab build` writes this file from problem_set.py and solutions.py."
    return f"### BEGIN SOLUTION\n{notice}\n### END SOLUTION\n{source}"
