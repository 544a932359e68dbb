"""The process behind the hidden cells: grades one notebook, and prints one line of JSON."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from autograder.course.layout import Course
from autograder.course.nbgrader_layout import hidden_id, in_cell_points
from autograder.errors import LinlabError
from autograder.grading.grader import Grader
from autograder.grading.suite import load_suite
from autograder.messages import Message, in_language, translate
from autograder.messages.choice import choose_language
from autograder.messages.columns import padded, wrapped
from autograder.messages.text import one_line, points, printable
from autograder.reports.wording import clue_lines, evidence_lines, follow_through_note, status_word
from autograder.result import ExerciseResult, Result
from autograder.sandbox.protocol import SandboxError
from autograder.sandbox.selftest import open_launcher
from autograder.submissions.own_files import with_files_beside
from autograder.submissions.submission import read_submission

_WIDTH = 96


def grade_notebook(course: Path, name: str, notebook: Path) -> Result:
    """Grade a notebook on the hidden tests, with its lines counted by cell."""
    assignment = Course.find(course).assignment(name)
    submission = read_submission("", notebook, notebook.name, None, assignment.exercise_names)
    submission = with_files_beside(submission, notebook, assignment)
    launcher, confinement = open_launcher()
    with launcher:
        grader = Grader(load_suite(assignment, "hidden"), launcher, confinement)
        result = grader.grade(submission)
        # Nobody is charged for a test that the reference fails too.
        if result.has_wrong_answer:
            grader.verify_course()
    return result


def cell_outcomes(result: Result, notebook: Path) -> dict[str, tuple[float, str]]:
    """Return each exercise's score and feedback, in the points that nbgrader's cells have."""
    cells = json.loads(notebook.read_bytes())["cells"]
    roles = [cell["metadata"].get("nbgrader", {}) for cell in cells]
    worth = {role.get("grade_id"): role.get("points") for role in roles}
    outcomes = {}
    for exercise in result.exercises:
        cell_points = worth.get(hidden_id(exercise.name))
        cell_points = exercise.max_score if cell_points is None else cell_points
        lines = list(_feedback(exercise))
        if exercise is result.exercises[0]:
            remarks = [Message("platform.on_your_notebook", note=note) for note in result.notes]
            remarks += [Message("platform.for_staff", caution=text) for text in result.cautions]
            lines += [f"\n{_wrapped(remark)}" for remark in remarks]
        score = in_cell_points(exercise.score, exercise.max_score, cell_points)
        outcomes[exercise.name] = score, printable("\n".join(lines))
    return outcomes


def _feedback(exercise: ExerciseResult) -> Iterator[str]:
    mark = "✓" if exercise.status == "passed" else "✗"
    share = Message("platform.share", score=exercise.score, maximum=exercise.max_score)
    yield f"{mark} {Message('common.labelled', label=exercise.name, text=share)}"
    if exercise.message:
        yield _wrapped(exercise.message)
    yield from map(_wrapped, clue_lines(exercise))
    if exercise.follow_through:
        yield _wrapped(follow_through_note(exercise))
    if not (evidence := exercise.evidence):
        return
    yield ""
    yield from evidence_lines(evidence)
    yield ""
    for test in exercise.tests:
        tally = f"{points(test.score)} / {points(test.max_score)}"
        yield f"{padded(status_word(test.status), 10)} {tally:13} {translate(test.title)}"


def _wrapped(text: str) -> str:
    return "\n".join(wrapped(translate(text), _WIDTH))


def main(course: str, name: str, notebook: str) -> None:
    """Grade a notebook, and print the JSON that `hidden.hidden_score` reads."""
    try:
        result = grade_notebook(Path(course), name, Path(notebook))
    except (LinlabError, SandboxError) as error:
        sys.exit(one_line(str(error)))
    with in_language(choose_language(None, Path(course), [name])):
        outcomes = cell_outcomes(result, Path(notebook))
        cautions = list(map(one_line, result.cautions))
    # The JSON goes on a line of its own, whatever a test has printed.
    print("\n" + json.dumps({"format": 1, "exercises": outcomes, "cautions": cautions}))


if __name__ == "__main__":
    main(*sys.argv[1:])
