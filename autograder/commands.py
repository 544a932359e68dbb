"""What `grade` and `demo` do. Each returns its exit code."""

from pathlib import Path

from rich.progress import MofNCompleteColumn, Progress

from autograder.classroom.batch import NotGraded, all_cores, grading
from autograder.classroom.demo import write_sample_class
from autograder.classroom.intake import find_submissions
from autograder.classroom.store import Store
from autograder.course.manifest import find_course, load_assignment
from autograder.errors import LinlabError
from autograder.grading.grader import Grader
from autograder.grading.result import Result
from autograder.grading.suite import load_suite
from autograder.reports.terminal import make_console, print_class, say
from autograder.reports.wording import count
from autograder.sandbox.probe import open_launcher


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
        say(f"! {entry} was left out: it is not a student's folder or a .py file.")
    for failure in sorted(failures):
        say(f"! {failure.student} was not graded, through a fault of the grader: {failure.cause}")
    if kept := len(store.results) - len(results):
        say(f"Kept {count(kept, 'result')} from earlier runs in the table.")
    if not confinement.confined:
        say(f"The code ran unconfined: {confinement.detail}.")
    say(f"Scores:   {out / 'grades.csv'}")
    say(f"Feedback: {out / 'students' / '<student>' / 'feedback.html'}")
    return 1 if failures else 0


def demo(name: str, out: Path, course: Path | None, jobs: int | None, seed: int) -> int:
    assignment, submissions = load_assignment(find_course(course), name), out / "submissions"
    # The demo may run unconfined, and its samples must not end up among real grades.
    students = {*Store(out, name).results, *(entry.name for entry in submissions.glob("[!.]*"))}
    if any(not student.startswith("sample-") for student in students):
        raise LinlabError(f"{out} holds work that is not the demo's; use another --out")
    write_sample_class(assignment, submissions)
    return grade(name, submissions, out, course, jobs, seed, trusted=True)
