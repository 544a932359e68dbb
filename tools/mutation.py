"""Mutates the reference with cosmic-ray's operators, and grades each mutant with the hidden tests.

A mutant is graded as a submission, since the tests compare with the unmutated reference. It is
killed if its exercise loses points. Every survivor must be listed, with the reason why it is right.
"""

import ast
import itertools
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator

from cosmic_ray import plugins
from cosmic_ray.mutating import mutate_code

from autograder.course.layout import Assignment, Course
from autograder.course.stubs import make_solution, replace_function, top_level_functions
from autograder.grading.batch.pool import all_cores, grade_in_parallel
from autograder.grading.grader import Grader
from autograder.grading.suite import load_suite
from autograder.result import NotGraded
from autograder.sandbox.selftest import open_launcher
from autograder.submissions.submission import Submission

COURSE = Course.find()
EQUIVALENTS = COURSE.folder / "tools" / "equivalent_mutants.toml"
COLUMNS = ("mutants", "wrong result", "error or timeout", "equivalent", "survived")
# Two operators need to be told which variables to swap, and are left out.
OPERATORS = [
    operator()
    for operator in map(plugins.get_operator, plugins.operator_names())
    if not operator.arguments()
]


def bare_source(function: ast.FunctionDef) -> str:
    """Without the docstring and annotations, in which a mutation changes nothing."""
    function.body, function.returns = function.body[1:], None
    for argument in function.args.args:
        argument.annotation = None
    return ast.unparse(function) + "\n"


def mutants(assignment: Assignment) -> Iterator[Submission]:
    """Each is named `exercise: its changed line`."""
    solution = make_solution(assignment)
    functions = top_level_functions(solution)
    for name in assignment.exercise_names:
        original = bare_source(functions[name])
        seen = {original}
        for operator in OPERATORS:
            for occurrence in itertools.count():
                if (mutated := mutate_code(original, operator, occurrence)) is None:
                    break
                try:
                    mutated = ast.unparse(ast.parse(mutated)) + "\n"
                except SyntaxError:
                    continue
                if mutated not in seen:
                    seen.add(mutated)
                    pairs = zip(original.splitlines(), mutated.splitlines(), strict=True)
                    line = next(new.strip() for old, new in pairs if old != new)
                    source = replace_function(solution, name, mutated)
                    yield Submission(f"{name}: {line}", name, source, only=frozenset([name]))


def try_mutants(assignment: Assignment) -> Counter[str]:
    groups = tomllib.loads(EQUIVALENTS.read_text("utf-8")).get(assignment.name, [])
    listed = {f"{group['exercise']}: {line}" for group in groups for line in group["lines"]}
    counts: Counter[str] = Counter()
    unseen = set(listed)
    suite, submissions = load_suite(assignment, "hidden"), list(mutants(assignment))
    launcher, confinement = open_launcher()
    with launcher:
        Grader(suite, launcher, confinement).verify_course()
    with grade_in_parallel(
        suite, submissions, all_cores(), confine=confinement.confined, locate=False
    ) as outcomes:
        for outcome in outcomes:
            if isinstance(outcome, NotGraded):
                sys.exit(f"{outcome.student} was not graded: {outcome.cause}")
            [result] = outcome.exercises
            if result.status != "passed":
                verdict = "wrong result" if result.status == "failed" else "error or timeout"
            else:
                verdict = "equivalent" if outcome.student in listed else "survived"
                unseen.discard(outcome.student)
            counts.update(["mutants", verdict])
            if verdict == "survived":
                print(f"! {assignment.name} {outcome.student}", file=sys.stderr)
    for name in sorted(unseen):
        counts["stale"] += 1
        print(f"! {assignment.name} is listed but does not survive, {name}", file=sys.stderr)
    return counts


def main(names: list[str]) -> int:
    print(f"| | {' | '.join(COLUMNS)} |\n{'|---' * (1 + len(COLUMNS))}|")
    total: Counter[str] = Counter()
    for assignment in COURSE.assignments(names):
        if assignment.is_problem_set:  # Its module is generated, and the audit covers its answers.
            continue
        total += (counts := try_mutants(assignment))
        cells = " | ".join(str(counts[each]) for each in COLUMNS)
        print(f"| {assignment.name} | {cells} |", flush=True)
    print(f"| all | {' | '.join(str(total[each]) for each in COLUMNS)} |")
    return 1 if total["survived"] or total["stale"] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
