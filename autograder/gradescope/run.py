"""What `run_autograder` runs. This process only keeps the time and writes the results."""

import sys
import time
from functools import partial
from pathlib import Path

from autograder.files import write_atomically
from autograder.gradescope.child_process import ChildProcess, Send, StoppedError
from autograder.gradescope.container import Container
from autograder.gradescope.leaderboard import find_leaderboard, measure
from autograder.gradescope.results import Results
from autograder.grading.grader import Grader
from autograder.intake.choose import Chooser
from autograder.intake.entries import folder_entries
from autograder.intake.submitted import SubmittedFile
from autograder.messages import Message, in_language
from autograder.messages.choice import choose_language
from autograder.messages.text import one_line
from autograder.submissions.submission import Submission

# These are shares of Gradescope's timeout, past which it gives 0 whatever has been written.
_WHOLE, _CHOOSING, _PUBLIC, _LEADERBOARD = 0.9, 0.1, 0.2, 0.25


def run(container: Container, seconds: float) -> None:
    """Grade the submission within the timeout, and save the results after each exercise."""

    def after(share: float) -> float:
        return time.monotonic() + share * seconds

    def save() -> None:
        with in_language(language):
            write_atomically(container.results, results.to_json())

    language = choose_language(None, container.source)
    deadline = after(_WHOLE)
    submission = _find_work(container, after(_CHOOSING))
    results = Results(container.assignment, submission)
    # All that students see at once is settled before their code meets a hidden input.
    for _ in results.public.grade(container, submission, after(_PUBLIC)):
        save()
    if leaderboard := find_leaderboard(container.assignment):
        entrant = results.public.exercises.get(leaderboard.rules.EXERCISE)
        if entrant and entrant.status == "passed":
            results.auc = _compete(container, submission, entrant.name, after(_LEADERBOARD))
            save()
    for _ in results.hidden.grade(container, submission, deadline):
        save()
    for caution in results.hidden.cautions:
        print(f"linlab: {one_line(caution)}")
    if loaded := results.hidden.loaded:
        print(f"linlab: workers ran with {loaded.confinement.detail}")


def _find_work(container: Container, deadline: float) -> Submission:
    def choose(send: Send) -> None:
        entries = folder_entries(container.submission, leaving_out=container.source)
        choice = Chooser(container.assignment, None).choose(list(map(SubmittedFile, entries)))
        for caution in choice.cautions:
            print(f"linlab: {one_line(caution)}")
        send(choice.submission)

    with ChildProcess(choose) as child:
        try:
            submission: Submission = child.receive(deadline)
        except StoppedError as error:
            if error.cause == "fault":
                sys.exit("linlab: the submission's files could not be read")
            problem = Message("platform.too_large", file=container.assignment.filename)
            return Submission("", None, problem=("error", problem))
    return submission


def _compete(
    container: Container, submission: Submission, exercise: str, deadline: float
) -> float | None:
    with ChildProcess(partial(_measure, container, submission, exercise)) as child:
        try:
            entry: float | None = child.receive(deadline)
        except StoppedError as error:
            print(f"linlab: the leaderboard's run was cut short ({error.cause})")
            return None
    return entry


def _measure(container: Container, submission: Submission, exercise: str, send: Send) -> None:
    launcher, confinement = container.open_launcher()
    with launcher:
        grader = Grader(container.load_suite("public"), launcher, confinement)
        reading = grader.reading_for(submission, exercise)
        send(measure(container.assignment, launcher, submission, reading))


def _seconds(minutes: str) -> float:
    if not minutes.replace(".", "", 1).isdecimal() or not float(minutes):
        sys.exit(f"linlab: run_autograder's minutes must be a number above 0, not {minutes!r}")
    return 60 * float(minutes)


if __name__ == "__main__":
    run(Container(Path(sys.argv[1])), _seconds(sys.argv[2]))
