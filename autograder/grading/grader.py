"""Grades submissions against one suite."""

import math
import traceback
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from autograder.course.layout import Assignment, other_modules
from autograder.course.manifest import Exercise
from autograder.course.problems.typed import as_python
from autograder.course.stubs import make_stub, version_of
from autograder.diagnosis.failure import Failure
from autograder.diagnosis.matching import Diagnoser, Diagnosis
from autograder.errors import CourseError
from autograder.grading.attempt import CallObserver, attempt_exercise
from autograder.grading.locate.locator import Locator
from autograder.grading.prefetch import CallRecorder
from autograder.grading.readings import readings_down_to
from autograder.grading.sheets.handed import HandedSheet
from autograder.grading.sheets.suite import for_sheet
from autograder.grading.stand_ins.helping import StandIns
from autograder.grading.steps import GradingRun, Tools
from autograder.grading.suite import Suite
from autograder.messages import Message
from autograder.result import Result
from autograder.sandbox.launch import Launcher
from autograder.sandbox.module import SandboxedModule
from autograder.sandbox.protocol import FaultError
from autograder.sandbox.selftest import Confinement
from autograder.submissions.cells import with_lines_by_cell
from autograder.submissions.submission import Submission


def program_of(
    submission: Submission, assignment: Assignment, launcher: Launcher
) -> SandboxedModule:
    """Return the submission as something to call. No worker starts until it is used."""
    return SandboxedModule(
        launcher,
        submission.source,
        assignment.manifest.module,
        assignment.exercise_names,
        assignment.manifest.limits,
        only_needed=submission.is_notebook,
        files=submission.files,
        elsewhere=other_modules(assignment),
    )


class Grader:
    """Grades submissions against one suite. One grader serves a whole class.

    With the hidden tests, it retries a failed exercise using the reference's other exercises, so
    that one mistake is charged once. `witness` is told of every call, which turns prefetching off.
    `keeps_a_worker` is as in `StandIns`, and suits a process that does nothing but grade.
    """

    def __init__(
        self,
        suite: Suite,
        launcher: Launcher,
        confinement: Confinement,
        witness: CallObserver | None = None,
        *,
        keeps_a_worker: bool = False,
    ) -> None:
        self.witness = witness
        self.suite = suite
        self.assignment = suite.assignment
        self.launcher = launcher
        self.confinement = confinement
        diagnoser = Diagnoser(self.assignment)
        recorder, locator = CallRecorder(suite), Locator(suite, diagnoser)
        stand_ins = StandIns(suite, keeps_a_worker=keeps_a_worker)
        self._tools = Tools(suite, diagnoser, recorder, stand_ins, witness, locator)
        self._is_problem_set = self.assignment.is_problem_set  # Asking reads the disk.

    def grade(self, submission: Submission, *, locate: bool = True) -> Result:
        """Grade every exercise, and then seek the wrong answers' suspect lines if `locate`."""
        with self.start(submission) as run:
            run.load()
            for exercise in list(run.grade_exercises()):
                if locate:
                    run.locate(exercise.name)
        result = self.result_of(submission, run)
        result.located = locate or not result.has_wrong_answer
        return result

    def result_of(self, submission: Submission, run: GradingRun) -> Result:
        """Return a submission's result, from a run that has graded all its exercises."""
        exercises = list(run.results.values())
        result = Result(
            assignment=self.assignment.name,
            student=submission.student,
            score=round(sum(exercise.score for exercise in exercises), 2),
            max_score=self.assignment.manifest.points,
            exercises=exercises,
            title=self.assignment.manifest.title,
            file=submission.file,
            notes=[*submission.notes, *run.notes],
            suite=self.suite.kind,
            seed=self.suite.recording.seed,
            examples_sha256=self.suite.examples_sha256,
            confined=self.confinement.confined,
            confinement=self.confinement.detail,
            cautions=[*self._other_version(submission), *run.cautions],
        )
        if run.sheet:
            run.sheet.add_to(result)
        return with_lines_by_cell(result, submission.source) if submission.is_notebook else result

    def start(self, submission: Submission) -> GradingRun:
        """Return a run to use in a `with` block, for a caller that wants each result at once."""
        tools, suite = self._tools, self.suite
        if self._is_problem_set:
            submission = replace(submission, source=as_python(submission.source))
            sheet = HandedSheet(self.assignment, suite.kind, submission.source, submission.variant)
            own_suite = replace(suite, cases=for_sheet(suite.cases, sheet))
            tools = tools._replace(suite=own_suite, sheet=sheet)
        return GradingRun(tools, submission, self._program(submission))

    def verify_course(self) -> None:
        """Raise CourseError if the reference fails a test, since that is the author's fault.

        This also records the suite's batches, which any job that is forked later inherits.
        """
        with self._program(Submission("", None, self.assignment.reference_source())) as reference:
            for exercise in self.assignment.manifest.exercises:
                if failure := self._failure_of(reference, exercise):
                    raise CourseError(self._describe_course_fault(exercise, failure))

    def diagnoses(self, submission: Submission) -> dict[str, Diagnosis]:
        """Match each exercise against the catalogue, whether or not it passes its tests."""
        with self._program(submission) as program:
            names = submission.only or self.assignment.exercise_names
            matches = {name: self._tools.diagnoser.match(name, program) for name in names}
        return {name: found for name, found in matches.items() if found}

    def reading_for(self, submission: Submission, name: str) -> SandboxedModule:
        """Return the submission as `grade` would run one exercise, for calls made elsewhere."""
        with self.start(submission) as run, suppress(FaultError):
            run.program.load()
            if readings_down_to(run.program, name):
                reading = run.own_try(name).reading
                reading.allow(math.inf)
                return reading
        return run.program

    def _failure_of(self, reference: SandboxedModule, exercise: Exercise) -> Failure | None:
        """Return an exercise's first failure. As for a student, only one made singly counts."""
        batches = [] if self._is_problem_set else self._tools.recorder.runs(exercise.name)
        failure = attempt_exercise(self.suite, exercise, reference, runs=batches).failure
        if failure and batches:
            return attempt_exercise(self.suite, exercise, reference).failure
        return failure

    def _describe_course_fault(self, exercise: Exercise, failure: Failure) -> str:
        if self._is_problem_set:
            return f"{self.assignment.reference_path} is out of date; run `linlab build`"
        path, place, cause = self.assignment.tests_path(self.suite.kind), "", failure.message
        if error := failure.error:  # The test's own code raised, so its line is the place to look.
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if Path(frame.filename).name == path.name]
            place = f", line {lines[-1]}" if lines else ""
            cause = f"{type(error).__name__}: {error}"
        title = failure.evidence.title
        return f"{path}{place}: the reference's {exercise.name} fails {title!r}: {cause}"

    def _other_version(self, submission: Submission) -> list[str]:
        """Return a caution if the work was begun from another stub than this course gives."""
        theirs = version_of(submission.source, self.assignment)
        if self.suite.kind == "public" or theirs is None or theirs == self._version:
            return []
        return [Message("caution.other_version", theirs=theirs, ours=self._version)]

    @cached_property
    def _version(self) -> str | None:
        return version_of(make_stub(self.assignment), self.assignment)

    def _program(self, submission: Submission) -> SandboxedModule:
        return program_of(submission, self.assignment, self.launcher)
