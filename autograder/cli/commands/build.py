"""`linlab build` generates the stubs and notebooks from the reference."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from autograder.cli.output import say
from autograder.course.handout import make_notebook
from autograder.course.layout import Assignment, Course
from autograder.course.problems.pools import make_pools
from autograder.course.stubs import make_stub
from autograder.files import write_atomically
from autograder.messages import Message
from autograder.overlay.resolve import resolve_course, source_of
from autograder.overlay.set_reference import make_reference
from autograder.release.checks import staff_assignments


def build(folder: Path | None, names: Sequence[str] = (), *, only_check: bool) -> int:
    """Write each generated file that is out of date, or with `only_check` name it."""
    assignments = staff_assignments(folder, names)
    # A course that was resolved from a course.toml is in a cache, so its files go beside that file.
    course = Course(source_of(assignments[0].course))
    stale = _build_problem_sets(course, assignments, only_check)
    if stale and not only_check:
        assignments = staff_assignments(resolve_course(course.folder), names)
    generated: dict[Path, str] = {}
    for assignment in assignments:
        placed = replace(assignment, course=course.folder)
        generated[placed.stub_path] = make_stub(assignment)
        if notebook := make_notebook(assignment):
            generated[placed.notebook_path] = notebook
    stale |= _write_stale(course, generated, only_check)
    # A module that no reference gives could be a leaked solution.
    strays = [] if names else sorted(set(course.stubs_folder.glob("*/*.py")) - set(generated))
    for path in strays:
        say(Message("release.stray", file=path.relative_to(course.folder)))
    if strays or (only_check and stale):
        return 1
    say(Message("release.up_to_date", count=len(assignments)))
    return 0


def _build_problem_sets(course: Course, assignments: list[Assignment], only_check: bool) -> bool:
    """Write the draws and the reference of the course's own sets, which their stubs come from."""
    stale = False
    for assignment in assignments:
        if assignment.is_problem_set and assignment.name in course.assignment_names:
            own = course.assignment(assignment.name)
            stale |= _write_stale(course, {own.draws_path: make_pools(own)}, only_check)
            stale |= _write_stale(course, {own.reference_path: make_reference(own)}, only_check)
    return stale


def _write_stale(course: Course, generated: dict[Path, str], only_check: bool) -> bool:
    """Write or name each file that differs from its generated text, and say whether any does."""
    stale = [
        path
        for path, text in generated.items()
        if not path.is_file() or path.read_text("utf-8-sig", errors="replace") != text
    ]
    for path in stale:
        if only_check:
            say(Message("release.stale", file=path.relative_to(course.folder)))
        else:
            write_atomically(path, generated[path].encode())
            say(Message("release.wrote", file=path.relative_to(course.folder)))
    return bool(stale)
