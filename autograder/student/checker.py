"""Runs an assignment's public tests on a file, as often as asked."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from autograder.course.layout import Assignment, Course, SuiteKind
from autograder.errors import LinlabError
from autograder.grading.grader import Grader
from autograder.grading.steps import GradingRun
from autograder.grading.suite import load_suite
from autograder.messages import Message, in_language
from autograder.messages.current import LANGUAGE
from autograder.messages.text import one_line
from autograder.result import Result
from autograder.sandbox.launch import Launcher
from autograder.sandbox.selftest import Confinement
from autograder.student.cautions import cautions
from autograder.student.recall import recall_public_suite
from autograder.submissions.own_files import with_files_beside
from autograder.submissions.submission import Submission, read_submission
from autograder.update.fit import SOLUTIONS

ShowVerdicts = Callable[[Result], None]


class Checker:
    """Runs one assignment's public or hidden tests, and adds what would cost points in grading."""

    def __init__(
        self,
        assignment: Assignment,
        launcher: Launcher,
        confinement: Confinement,
        kind: SuiteKind = "public",
    ) -> None:
        self._assignment = assignment
        if kind == "hidden":
            suite = load_suite(_with_hidden_tests(assignment), kind)
        else:
            suite = recall_public_suite(assignment)
        self._grader = Grader(suite, launcher, confinement)

    def check(
        self,
        file: Path,
        exercise: str | None = None,
        encoding: str | None = None,
        *,
        locate: bool = True,
        show_verdicts: ShowVerdicts | None = None,
    ) -> Result:
        """Check a saved module or notebook: one exercise, or all of them.

        With `locate`, the wrong answers' suspect lines are sought too. That takes a moment, so
        `show_verdicts` is called before it, and only the first failure is then located.
        """
        shown, names = one_line(str(file)), self._assignment.exercise_names
        submission = read_submission(one_line(file.stem), file, shown, encoding, names)
        return self.check_submission(
            submission, file, exercise, encoding, locate=locate, show_verdicts=show_verdicts
        )

    def check_submission(
        self,
        submission: Submission,
        file: Path,
        exercise: str | None = None,
        encoding: str | None = None,
        *,
        locate: bool = True,
        show_verdicts: ShowVerdicts | None = None,
    ) -> Result:
        """Check source that has already been read. Its other files are sought beside `file`."""
        written = set(submission.files)  # A notebook writes these itself.
        submission = with_files_beside(submission, file, self._assignment, encoding)
        beside = [path for path in submission.files if path not in written]

        def result_of(run: GradingRun) -> Result:
            result = _narrowed(self._grader.result_of(submission, run), exercise)
            result.notes += cautions(self._assignment, file, submission.source, result, beside)
            return result

        # A result holds only English and data, whatever language it is shown in.
        language = LANGUAGE.get()
        with in_language(None), self._graded(submission, exercise) as run:
            verdicts = result_of(run)
            wrong = [graded.name for graded in verdicts.exercises if graded.evidence]
            if show_verdicts:
                with in_language(language):
                    show_verdicts(verdicts)
                del wrong[1:]
            for name in wrong if locate else ():
                run.locate(name)
        with in_language(None):
            return result_of(run) if wrong and locate else verdicts

    @contextmanager
    def _graded(self, submission: Submission, exercise: str | None) -> Iterator[GradingRun]:
        """Grade one exercise, or all of them if it fails, since the cause may be another."""
        for only in (frozenset([exercise]), None) if exercise else (None,):
            with self._grader.start(replace(submission, only=only)) as run:
                run.load()
                results = list(run.grade_exercises())
                if only is None or not results[0].evidence:
                    yield run
                    return


def _with_hidden_tests(assignment: Assignment) -> Assignment:
    """Return the assignment in the course that has its hidden tests and its solution."""
    if not assignment.is_bundled:
        return assignment
    solutions = Course(assignment.course / SOLUTIONS)
    if assignment.name not in solutions.assignment_names:
        raise LinlabError(Message("error.no_hidden_tests"))
    return solutions.assignment(assignment.name)


def _narrowed(result: Result, exercise: str | None) -> Result:
    if exercise:
        [wanted] = [graded for graded in result.exercises if graded.name == exercise]
        result.exercises = [wanted]
        result.score, result.max_score = wanted.score, wanted.max_score
    return result
