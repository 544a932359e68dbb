"""Audits a problem set over many variants, by calling its tests' judgement directly."""

from collections.abc import Iterator

import numpy as np

from autograder.course.layout import Assignment
from autograder.course.problems.loading import load_problems, load_solutions, step_inputs
from autograder.course.problems.module import formula_function
from autograder.course.problems.numbers import answer_code
from autograder.course.problems.pools import flaw
from autograder.course.problems.questions import Calculation, Derivation, Part
from autograder.course.problems.solutions import Solutions, Working
from autograder.course.problems.variants import Variant, Variants, read_pools
from autograder.diagnosis.signatures import same_value
from autograder.grading.sheets.handed import HandedSheet
from autograder.reports.sheets.markdown import sheet_markdown
from autograder.reports.sheets.pages import as_html
from autograder.testing.compare import Mismatch

VARIANTS = 200
FEWEST_PERSONAL = 3
# A calculation is personal if two students have the same answers with at most this chance.
MOST_COINCIDENCE = 1e-3


def variant_faults(assignment: Assignment) -> Iterator[str]:
    """Yield each fault once, however many of the variants show it."""
    solutions, problems = load_solutions(assignment), load_problems(assignment)
    variants = list(map(Variants(assignment).of, (f"sample-{n}" for n in range(VARIANTS))))
    faults = list(_shortfalls(assignment, solutions))
    for problem in problems:
        if isinstance(problem, Derivation):
            faults += _derivation_faults(problem, solutions)
    for variant in variants:
        faults += _calculation_faults(assignment, solutions, variant)
    as_html(sheet_markdown(assignment, variants[0], solved=True))  # A faulty text raises.
    yield from dict.fromkeys(faults)


def _shortfalls(assignment: Assignment, solutions: Solutions) -> Iterator[str]:
    pools = read_pools(assignment)
    personal = [name for name, pool in pools.items() if pool.coincidence <= MOST_COINCIDENCE]
    if len(personal) < FEWEST_PERSONAL:
        yield (
            f"the set needs {FEWEST_PERSONAL} calculations whose coincidence in draws.json is at"
            f" most {MOST_COINCIDENCE}, and has {len(personal)}"
        )
    for name in assignment.exercise_names:
        if name in solutions.formulas and not solutions.formulas[name].also:
            yield f"{name} needs another right form in `also`"
        elif name not in solutions.formulas and name not in solutions.wrong:
            yield f"{name} needs a @wrong answer"


def _derivation_faults(problem: Derivation, solutions: Solutions) -> Iterator[str]:
    """Check each step on as many inputs as there are variants."""
    earlier: dict[str, tuple[set[str], list[object]]] = {}
    for step in problem.parts:
        inputs, formula = (
            step_inputs(problem, step, "audit", VARIANTS),
            solutions.formulas[step.name],
        )
        codes = [formula.code, *formula.also, *formula.refused]
        codes += [code for code, _ in formula.wrong.values()]
        with np.errstate(all="ignore"):
            functions = {code: formula_function(step.name, step, code) for code in codes}
            values = {code: [functions[code](*one) for one in inputs] for code in codes}
        right = values[formula.code]
        agreeing = {code: sum(map(same_value, values[code], right)) for code in codes}
        for code in (formula.code, *formula.also):
            if agreeing[code] < VARIANTS:
                yield f"{step.name}: `{code}` is wrong or not finite on some inputs"
        for name, (code, _) in formula.wrong.items():
            # The hidden tests have a dozen inputs, which such a mistake could all get right.
            if agreeing[code] > 0.4 * VARIANTS:
                yield f"{step.name}: {name} is right on {agreeing[code]} of {VARIANTS} inputs"
        for name, (symbols, others) in earlier.items():
            if symbols <= set(step.parameters) and all(map(same_value, others, right)):
                yield f"{step.name}: the answer to {name} would pass here too"
        earlier[step.name] = set(step.parameters), right


def _calculation_faults(
    assignment: Assignment, solutions: Solutions, variant: Variant
) -> Iterator[str]:
    sheet = HandedSheet(assignment, "hidden", "", variant)

    def verdict(problem: Calculation, part: Part, values: object) -> str | None:
        """Judge an answer as the key would write it."""
        try:
            sheet.check_numbers(problem, part, answer_code(values, part))
        except Mismatch as mismatch:
            return mismatch.mistake
        return "right"

    for problem in load_problems(assignment):
        if not isinstance(problem, Calculation):
            continue
        if found := flaw(problem, solutions, variant.numbers[problem.name]):
            yield f"{problem.name} has a degenerate variant, where {found}; run `linlab build`"
            continue
        working = Working(solutions, variant.numbers[problem.name])
        for part in problem.parts:
            for name, values in working.wrong(part.name).items():
                if (seen := verdict(problem, part, values)) != name:
                    yield f"{part.name}: {name} is taken for {seen or 'no known mistake'}"
            # The right answer comes last, so that the later parts follow from it.
            if verdict(problem, part, working.right(part.name)) != "right":
                yield f"{part.name}: the key's own answer fails"
