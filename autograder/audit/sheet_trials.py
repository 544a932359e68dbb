"""The hand-ins that the audit of a problem set grades in the sandbox."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import zip_longest

import numpy as np

from autograder.audit.trials import Kind, Trial, must_pass, must_score_nothing, stub_trial
from autograder.course.problems.loading import load_problems, load_solutions
from autograder.course.problems.module import answered_module, key_answers
from autograder.course.problems.numbers import answer_code
from autograder.course.problems.questions import Calculation
from autograder.course.problems.solutions import Working
from autograder.course.problems.variants import PRACTICE, Variants
from autograder.grading.suite import Suite
from autograder.result import ExerciseResult
from autograder.submissions.submission import Submission

# This is a part's name, the code of an answer to it, and that answer's name if it is a mistake.
_Answer = tuple[str, str, str]


def sheet_trials(suite: Suite) -> Iterator[Trial]:
    """Yield the key, the other right forms, each known mistake, and answers that do no work."""
    assignment, solutions = suite.assignment, load_solutions(suite.assignment)
    student = PRACTICE if suite.kind == "public" else f"sample-{suite.recording.seed}"
    variant = Variants(assignment).of(student)
    key = key_answers(assignment, variant)

    def trials(kind: Kind, title: str, lists: Iterable[list[_Answer]]) -> Iterator[Trial]:
        """Yield hand-ins that each take one answer from every list, and the key for the rest."""
        for number, row in enumerate(zip_longest(*lists), 1):
            codes = {part: code for part, code, _ in filter(None, row)}
            mistakes = {part: mistake for part, _, mistake in filter(None, row)}
            source = answered_module(assignment, key | codes, student)
            submission = Submission(
                f"{title} {number}", None, source, only=frozenset(codes), variant=variant
            )
            judges = {"right": must_pass, "idle": must_score_nothing}
            yield Trial(kind, submission, len(codes), judges.get(kind, partial(_named, mistakes)))

    # A hand-in has one mistake in each problem, since a second might follow from the first.
    wrong: list[list[_Answer]] = []
    zeros = dict.fromkeys(key, "0")
    for problem in load_problems(assignment):
        wrong.append([])
        if isinstance(problem, Calculation):
            working = Working(solutions, variant.numbers[problem.name])
            for part in problem.parts:
                zeros[part.name] = answer_code(np.zeros(part.shape), part)
                for name, values in working.wrong(part.name).items():
                    wrong[-1].append((part.name, answer_code(values, part), name))
        else:
            for step in problem.parts:
                listed = solutions.formulas[step.name].wrong
                wrong[-1] += [(step.name, code, name) for name, (code, _) in listed.items()]
    formulas = [formula for step, formula in solutions.formulas.items() if step in key]
    also = [[(one.step, code, "") for code in one.also] for one in formulas]
    refused = [[(one.step, code, "") for code in one.refused] for one in formulas]
    yield from trials("right", "the key", [[(name, key[name], "")] for name in key])
    yield from trials("right", "other forms", also)
    yield from trials("mistake", "known mistakes", wrong)
    yield from trials("idle", "restatements", refused)
    yield from trials("idle", "zeros", [[(name, zeros[name], "")] for name in zeros])
    yield stub_trial(assignment)


def _named(mistakes: dict[str, str], result: ExerciseResult) -> str | None:
    wanted = mistakes[result.name]
    if result.status == "passed":
        return f"{wanted} is wrong, but loses no points"
    if result.mistake != wanted:
        return f"{wanted} loses points, but is diagnosed as {result.mistake or 'nothing'}"
    return None
