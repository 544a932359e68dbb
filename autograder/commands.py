"""What each command does. Each returns its exit code."""

import sys
from collections.abc import Sequence
from pathlib import Path

from rich.progress import MofNCompleteColumn, Progress

from autograder.classroom.batch import NotGraded, all_cores, grading
from autograder.classroom.demo import write_sample_class
from autograder.classroom.intake import find_submissions
from autograder.classroom.store import Store
from autograder.course.manifest import Assignment, assignment_names, find_course, load_assignment
from autograder.course.stubs import stale_stubs, stray_modules
from autograder.errors import LinlabError
from autograder.files import write_atomically
from autograder.grading.grader import Grader
from autograder.grading.result import Result
from autograder.grading.submission import read_submission
from autograder.grading.suite import load_suite
from autograder.reports.terminal import make_console, print_check, print_class
from autograder.reports.wording import count, one_line
from autograder.sandbox.probe import open_launcher


def _say(text: str) -> None:
    print(one_line(text))


def grade(
    name: str,
    submissions: Path,
    out: Path,
    course: Path | None,
    jobs: int | None,
    seed: int,
    encoding: str | None = None,
    *,
    confine: bool = True,
    trusted: bool = False,
) -> int:
    """`trusted` submissions may run unconfined where confinement is not to be had."""
    assignment = load_assignment(find_course(course), name)
    intake = find_submissions(submissions, assignment, out, encoding)
    store = Store(out, assignment.name)
    launcher, confinement = open_launcher(confine=confine)
    with launcher:
        if confine and not confinement.confined and not trusted:
            raise LinlabError(
                f"students' code cannot be confined here ({confinement.detail}), so it could read"
                " or change anything that you can; pass --unconfined to accept that"
            )
        suite = load_suite(assignment, "hidden", seed)
        Grader(suite, launcher, confinement).verify_course()
    store.save_examples(suite.recording, suite.examples_sha256)

    results: list[Result] = []
    failures: list[NotGraded] = []
    console = make_console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with (
        grading(
            suite, intake.submissions, jobs or all_cores(), confine=confinement.confined
        ) as outcomes,
        Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar,
    ):
        for outcome in bar.track(outcomes, len(intake.submissions), description=f"Grading {name}"):
            if isinstance(outcome, NotGraded):
                failures.append(outcome)
            else:
                store.save(outcome)
                results.append(outcome)
    store.save_grades()

    if results:
        print_class(make_console(), sorted(results, key=lambda result: result.student))
    for entry in intake.ignored:
        _say(f"! {entry} was left out: it is not a student's folder or a .py file.")
    for failure in sorted(failures):
        _say(f"! {failure.student} was not graded, through a fault of the grader: {failure.cause}")
    if kept := len(store.results) - len(results):
        _say(f"Kept {count(kept, 'result')} from earlier runs in the table.")
    if not confinement.confined:
        _say(f"The code ran unconfined: {confinement.detail}.")
    _say(f"Scores:   {out / 'grades.csv'}")
    _say(f"Feedback: {out / 'students' / '<student>' / 'feedback.html'}")
    return 1 if failures else 0


def demo(name: str, out: Path, course: Path | None, jobs: int | None, seed: int) -> int:
    assignment, submissions = load_assignment(find_course(course), name), out / "submissions"
    # The demo may run unconfined, and its samples must not end up among real grades.
    students = {*Store(out, name).results, *(entry.name for entry in submissions.glob("[!.]*"))}
    if any(not student.startswith("sample-") for student in students):
        raise LinlabError(f"{out} holds work that is not the demo's; use another --out")
    write_sample_class(assignment, submissions)
    return grade(name, submissions, out, course, jobs, seed, trusted=True)


def check(
    name: str, file: Path | None, course: Path | None, encoding: str | None, *, as_json: bool
) -> int:
    assignment = load_assignment(find_course(course), name)
    file = file or _find_module(assignment)
    if not file.is_file():
        raise LinlabError(f"{file} is not a file")
    submission = read_submission(one_line(file.stem), file, one_line(str(file)), encoding)
    launcher, confinement = open_launcher()
    with launcher:
        result = Grader(load_suite(assignment, "public"), launcher, confinement).grade(submission)
    if as_json:
        sys.stdout.buffer.write(result.to_json())
    else:
        print_check(make_console(), result)
    return 0 if all(exercise.status == "passed" for exercise in result.exercises) else 1


def _find_module(assignment: Assignment) -> Path:
    for folder in (Path(), Path(assignment.name), Path("assignments", assignment.name)):
        if (folder / assignment.filename).is_file():
            return folder / assignment.filename
    raise LinlabError(f"there is no {assignment.filename} here; name the file to check")


def build(folder: Path | None, names: Sequence[str] = (), *, only_check: bool) -> int:
    course = find_course(folder)
    assignments = [load_assignment(course, name) for name in names or assignment_names(course)]
    stale = list(stale_stubs(assignments))
    strays = [] if names else stray_modules(course, assignments)
    for path, stub in stale:
        if only_check:
            _say(f"{path.relative_to(course)} does not match the reference; run `linlab build`.")
        else:
            write_atomically(path, stub.encode())
            _say(f"Wrote {path.relative_to(course)}")
    for path in strays:
        _say(f"{path.relative_to(course)} comes from no reference; move or delete it.")
    if strays or (only_check and stale):
        return 1
    _say(f"The stubs of {count(len(assignments), 'assignment')} are up to date.")
    return 0
