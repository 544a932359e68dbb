"""Loads an assignment's probes, the inputs on which a function is tried to name its mistake."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from numpy.typing import NDArray

from autograder.course.layout import Assignment
from autograder.course.modules import import_from_reference
from autograder.course.problems.loading import numbered_parts, step_inputs
from autograder.course.problems.questions import Derivation, Step

Array: TypeAlias = NDArray[Any]
# This maps an exercise's name to a few tuples of arguments.
Probes: TypeAlias = Mapping[str, Sequence[tuple[Any, ...]]]
_PROBES_OF_A_STEP = 8


def load_probes(assignment: Assignment) -> Probes:
    """Return `PROBES` from the assignment's `probes.py`, or no probes if there is no such file.

    A problem set draws the probes of its steps.
    """
    if assignment.is_problem_set:
        return {
            part.name: step_inputs(problem, part, "probe", _PROBES_OF_A_STEP)
            for problem, part, _, _ in numbered_parts(assignment)
            if isinstance(problem, Derivation) and isinstance(part, Step)
        }
    if not assignment.probes_path.exists():
        return {}
    return getattr(import_from_reference(assignment, "probes"), "PROBES", {})
