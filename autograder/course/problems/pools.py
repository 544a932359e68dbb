"""Finds the draws of each calculation that are fit to be set, and writes `draws.json`."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import msgspec
import numpy as np

from autograder.course.layout import Assignment
from autograder.course.problems.loading import load_problems, load_solutions
from autograder.course.problems.numbers import as_fraction, is_clean
from autograder.course.problems.questions import Calculation
from autograder.course.problems.solutions import Solutions, Working
from autograder.course.problems.variants import Pool, Pools, numbered_draw, pack_bits, read_pools
from autograder.errors import CourseError

_WANTED = 4096
# A variant picks its draw by two bytes of a hash.
_MOST_DRAWS = 2**16
_FEWEST_FIT = 256
_IN_SIGNATURE = 128
# Two answers must be this many tolerances apart, so that no rounding of one passes as the other.
_APART = 4


def flaw(problem: Calculation, solutions: Solutions, numbers: dict[str, Any]) -> str:
    """Say why these numbers are not fit to be set, or return nothing if they are."""
    working = Working(solutions, numbers)
    for part in problem.parts:
        right = working.right(part.name)
        if not np.isfinite(right).all():
            return f"{part.name} has no answer"
        if right.shape != part.shape:
            return f"{part.name} has the shape {right.shape}, not {part.shape}"
        gap = max(_APART * part.tolerance, 1e-6)
        if not (np.abs(right) > gap).any():
            return f"{part.name} is 0"
        if not is_clean(right, part):
            return f"{part.name} does not come out cleanly"
        if largest := solutions.values[part.name].denominator:
            fractions = map(as_fraction, right.ravel().tolist())
            if any(one is None or one.denominator > largest for one in fractions):
                return f"{part.name} has a denominator above {largest}"
        seen = {"the right answer": right}
        for name, wrong in working.wrong(part.name).items():
            if not np.isfinite(wrong).all() or wrong.shape != part.shape:
                return f"{name} gives no answer of the shape {part.shape}"
            for other, values in seen.items():
                if not (np.abs(wrong - values) > gap).any():
                    return f"{name} gives {other}"
            seen[f"the same as {name}"] = wrong
    return ""


def make_pools(assignment: Assignment) -> str:
    """Return the text of `draws.json`. A pool that is still current is not searched again."""
    solutions, stored, pools = load_solutions(assignment), dict[str, Pool](), {}
    with suppress(CourseError):
        stored = read_pools(assignment)
    for problem in load_problems(assignment):
        if isinstance(problem, Calculation):
            try:
                signature = _signature(problem, solutions)
                pool = stored.get(problem.name)
                is_current = pool and pool.signature == signature
                pools[problem.name] = pool if pool and is_current else _search(problem, solutions)
            except Exception as error:
                cause = error if isinstance(error, CourseError) else repr(error)
                raise CourseError(f"{assignment.folder}: {problem.name}: {cause}") from error
    return msgspec.json.format(msgspec.json.encode(Pools(1, pools)), indent=1).decode() + "\n"


def _signature(problem: Calculation, solutions: Solutions) -> str:
    draws = [numbered_draw(problem, number) for number in range(_IN_SIGNATURE)]
    flaws = [flaw(problem, solutions, numbers) for numbers in draws]
    names = [[part.name, list(solutions.wrong.get(part.name, ()))] for part in problem.parts]
    return hashlib.sha256(msgspec.json.encode([names, draws, flaws])).hexdigest()[:16]


def _search(problem: Calculation, solutions: Solutions) -> Pool:
    bits: list[bool] = []
    flaws: Counter[str] = Counter()
    answers: list[dict[str, tuple[float, ...]]] = []
    while len(answers) < _WANTED and len(bits) < _MOST_DRAWS:
        numbers = numbered_draw(problem, len(bits))
        found = flaw(problem, solutions, numbers)
        bits.append(not found)
        if found:
            flaws[found] += 1
        else:
            exact = Working(solutions, numbers).answers(problem)
            answers.append({name: tuple(np.round(flat, 3)) for name, flat in exact.items()})
        # The search gives up early on a calculation of which under one draw in 256 is fit.
        if len(bits) >= 2048 and len(answers) * _MOST_DRAWS < _FEWEST_FIT * len(bits):
            commonest = "; ".join(f"{text} ({count})" for text, count in flaws.most_common(3))
            raise CourseError(f"only {len(answers)} of {len(bits)} draws are fit: {commonest}")
    whole = _coincidence(tuple(one.values()) for one in answers)
    parts = {part.name: _coincidence(one[part.name] for one in answers) for part in problem.parts}
    return Pool(_signature(problem, solutions), whole, parts, pack_bits(bits))


def _coincidence(answers: Iterable[object]) -> float:
    """Return the chance that two answers, picked independently from these, are equal."""
    counts = Counter(answers)
    return float(f"{sum(count**2 for count in counts.values()) / counts.total() ** 2:.2g}")
