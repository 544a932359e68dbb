"""`linlab replay` runs one exercise of one student again, for a regrade request."""

from collections.abc import Iterator
from pathlib import Path

from autograder.cli.commands.grade import assignment_of
from autograder.cli.commands.output_folder import open_folder
from autograder.cli.output import say, warn
from autograder.diagnosis.failure import Failure
from autograder.errors import LinlabError
from autograder.gradebook.attempts.best import name_attempt
from autograder.gradebook.enrolment import find_enrolment
from autograder.gradebook.fingerprint import course_sha256
from autograder.gradebook.regrade import stored_suite
from autograder.gradebook.sheets.variants import submission_of
from autograder.grading.batch.options import RunOptions, confined_launcher
from autograder.grading.collect import Test
from autograder.grading.grader import Grader
from autograder.grading.proxy import Call
from autograder.messages import Message, translate
from autograder.messages.columns import padded
from autograder.messages.text import points
from autograder.reports.wording import evidence_lines, follow_through_note, status_word
from autograder.result import ExerciseResult, Result
from autograder.sandbox.module import SandboxedModule
from autograder.testing.display import show_value


def replay(
    folder: Path,
    student: str,
    name: str,
    course: Path | None,
    machinery: RunOptions,
    show_all: bool = False,
) -> int:
    """Grade a stored submission again, and print the failing call of the exercise `name`.

    With `show_all`, every call of every try follows the verdict.
    """
    with open_folder(folder) as store:
        record, enrolment = store.record, find_enrolment(store, student)
        assignment = assignment_of(record.assignment, course, record)
        if name not in (names := assignment.exercise_names):
            raise LinlabError(f"there is no exercise {name!r}, only {', '.join(names)}")
        student = enrolment.person.id
        if enrolment.hand_in is None:
            raise LinlabError(f"{student} handed nothing in")
        submission = submission_of(
            store, student, enrolment.hand_in, enrolment.sheet_of(enrolment.hand_in)
        )
        suite = stored_suite(store, assignment, record.seed)
    launcher, confinement = confined_launcher(machinery)
    file = submission.file or Message("replay.no_file")
    say(Message("replay.heading", student=student, file=file, exercise=name, seed=record.seed))
    if len(enrolment.attempts) > 1:
        attempt = name_attempt(enrolment.number, len(enrolment.attempts))
        say(Message("gradebook.attempt_replayed", attempt=attempt))
    if record.course_sha256 != course_sha256(assignment, record.seed):
        warn(Message("replay.course_changed"))
    transcript = _Transcript(name, suite.tests[name][0])
    with launcher:
        # The other exercises are graded too, since they decide what the reference answers for.
        grader = Grader(suite, launcher, confinement, transcript)
        result = grader.grade(submission, locate=False)
    if replayed := _exercise_of(result, name):
        _print_failing_call(replayed)
        _print_verdict(replayed)
    if stored := _exercise_of(store.results.get(student), name):
        say(Message("replay.stored", status=status_word(stored.status), score=stored.score))
    for note in (*result.notes, *result.cautions):
        warn(note)
    if show_all:
        for line in transcript.lines:
            say(line)
    elif transcript.calls:
        say(Message("replay.more", count=transcript.calls))
    return 0


def _exercise_of(result: Result | None, name: str) -> ExerciseResult | None:
    exercises = result.exercises if result else []
    return next((exercise for exercise in exercises if exercise.name == name), None)


class _Transcript:
    """A `CallObserver` that writes down the calls of one exercise."""

    def __init__(self, exercise: str, first: Test) -> None:
        self.lines: list[str] = []
        self.calls = 0
        self._exercise, self._first = exercise, first
        self._test: Test | None = None
        self._has_begun = False

    def __call__(
        self, program: SandboxedModule, test: Test, calls: list[Call], failure: Failure | None
    ) -> None:
        if test.exercise != self._exercise:
            return
        if test is not self._test:
            self.lines.append("")
            if test is self._first:
                self.lines.append(f"== {self._heading(program)}")
                self._has_begun = True
            self.lines.append(f"{test.name}: {translate(test.title)}")
        self._test = None if failure else test
        self.calls += len(calls)
        for call in calls:
            mark = "✓" if failure is None else "✗" if call is calls[-1] else "·"
            self.lines += _call_lines(mark, call)
        if failure:
            self.lines += _failure_lines(failure)

    def _heading(self, program: SandboxedModule) -> str:
        if program.stand_ins:
            heading = Message("replay.helped", names=list(program.stand_ins))
        else:
            heading = Message("replay.again") if self._has_begun else Message("replay.own_code")
        return Message("replay.set_aside", heading=heading) if program.loader.left_out else heading


def _call_lines(mark: str, call: Call) -> Iterator[str]:
    if mark == "✗" and call.value is None:
        yield f"  {mark} {Message('replay.gave_nothing', call=call)}"
    else:
        yield f"  {mark} {Message('replay.gave', call=call, value=show_value(call.value))}"
    for line in call.output.splitlines():
        yield f"      {Message('check.printed', text=line)}"


def _failure_lines(failure: Failure) -> list[str]:
    evidence, lines = failure.evidence, [*failure.evidence.traceback, translate(failure.message)]
    if expected := evidence.expected:
        what, actual = evidence.what or Message("replay.the_result"), evidence.actual
        lines.insert(0, Message("replay.compared", what=what, expected=expected, actual=actual))
    return [f"      {line}" for line in lines]


def _print_failing_call(exercise: ExerciseResult) -> None:
    """Print the failure of the try that counts, which is the one in the student's feedback."""
    if exercise.evidence:
        print()
        for line in evidence_lines(exercise.evidence):
            say(line)
    if exercise.message:
        print()
        message = translate(exercise.message)
        say(f"{exercise.mistake}: {message}" if exercise.mistake else message)


def _print_verdict(exercise: ExerciseResult) -> None:
    print()
    for test in exercise.tests:
        share = f"{points(test.score)} / {points(test.max_score)}"
        say(f"{padded(status_word(test.status), 12)}{share:>12}  {translate(test.title)}")
    if exercise.follow_through:
        say(follow_through_note(exercise))
    share = f"{points(exercise.score)} / {points(exercise.max_score)}"
    say(f"{exercise.name}: {status_word(exercise.status)}, {share}.")
