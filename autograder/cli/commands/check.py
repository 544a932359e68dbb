"""`linlab check`, `hint` and `list` show students how their work does on the public tests."""

import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console

from autograder.cli.output import use_language
from autograder.errors import LinlabError
from autograder.messages import Message
from autograder.reports.progress import print_advice, print_check, print_clues, print_progress
from autograder.reports.terminal import make_console
from autograder.result import Result
from autograder.sandbox.selftest import open_launcher
from autograder.student.hints import print_next_hint
from autograder.student.target import Target, find_module, find_target, student_assignments
from autograder.submissions.own_files import with_files_beside
from autograder.submissions.submission import read_submission

if TYPE_CHECKING:
    from autograder.course.layout import Assignment, SuiteKind
    from autograder.student.checker import Checker


def target_of(words: list[str] | None, course: Path | None, lang: str | None) -> Target:
    """Return what the words mean, and print in the language from here on."""
    use_language(lang, course)
    target = find_target(words or [], course)
    use_language(lang, target.assignment.course, [target.assignment.name])
    return target


@contextmanager
def open_checkers(*assignments: "Assignment", hidden: bool = False) -> Iterator[list["Checker"]]:
    """Yield a checker for each assignment. They share one launcher of workers."""
    # The launcher starts and is tested on another core while this one imports the grader.
    with ThreadPoolExecutor(1) as pool:
        opening = pool.submit(open_launcher)
        from autograder.student.checker import Checker
    launcher, confinement = opening.result()
    with launcher:
        kind: SuiteKind = "hidden" if hidden else "public"
        yield [Checker(assignment, launcher, confinement, kind) for assignment in assignments]


def _exit_code(result: Result) -> int:
    # An optional exercise has no points, and counts only if it is checked alone.
    counted = [exercise for exercise in result.exercises if exercise.max_score] or result.exercises
    return 0 if all(exercise.status == "passed" for exercise in counted) else 1


def _show_verdicts(console: Console, result: Result) -> None:
    if result.suite == "hidden" and [graded.status for graded in result.exercises] == ["passed"]:
        passes = Message("self_study.passes", name=result.exercises[0].name)
        console.print(f"✓ {passes}", style="green")
    else:
        print_check(console, result)


def _show_rest(console: Console, result: Result, target: Target) -> None:
    """Show what follows the verdicts."""
    print_clues(console, result)
    if result.suite == "hidden":
        score = Message("self_study.score", score=result.score, total=result.max_score)
        console.print(f"\n{score}", style="bold")
    else:
        print_advice(console, result, target.assignment.manifest.hidden_tests_cover)


def check(target: Target, encoding: str | None, as_json: bool, hidden: bool = False) -> int:
    """Check the target once. The exit code is 0 only if every exercise passes."""
    file, console = target.module(), make_console()
    show_verdicts = None if as_json else partial(_show_verdicts, console)
    with open_checkers(target.assignment, hidden=hidden) as [checker]:
        result = checker.check(file, target.exercise, encoding, show_verdicts=show_verdicts)
    if as_json:
        sys.stdout.buffer.write(result.to_json())
    else:
        _show_rest(console, result, target)
    return _exit_code(result)


def watch(target: Target, encoding: str | None, hidden: bool = False) -> int:
    """Check the target whenever it is saved, until Ctrl-C."""
    import watchfiles

    file, console, code = target.module(), make_console(), 1
    # The folder is watched, since many editors save by replacing the file. The file is compared at
    # each beat too, for a save during the first check and for folders that report no changes.
    beats = watchfiles.watch(
        file.resolve().parent, recursive=False, rust_timeout=500, yield_on_timeout=True
    )
    checked = None

    def show_verdicts(result: Result) -> None:
        nonlocal code
        code = _exit_code(result)  # This comes first, as Ctrl-C can follow at once.
        console.clear()
        _show_verdicts(console, result)

    with open_checkers(target.assignment, hidden=hidden) as [checker], suppress(KeyboardInterrupt):
        while True:
            with suppress(FileNotFoundError):
                submission = read_submission("", file, file.name, encoding)
                work = with_files_beside(submission, file, target.assignment, encoding)
                if (stamp := (file.stat().st_mtime_ns, work)) != checked:
                    checked = stamp
                    result = checker.check(
                        file, target.exercise, encoding, show_verdicts=show_verdicts
                    )
                    _show_rest(console, result, target)
                    console.print(str(Message("check.watching")), style="dim")
            next(beats)
    return code


def debug(target: Target) -> int:
    """Run the public tests in this process, where a debugger can stop in the student's code."""
    if target.assignment.is_problem_set:
        raise LinlabError(Message("problems.no_debugger"))
    from autograder.cli.commands.debug import debug_module

    return 0 if debug_module(target.assignment, target.module(), target.exercise) else 1


def hint(target: Target) -> int:
    """Show the next hint of the named exercise, or of the first that does not pass."""
    console, name = make_console(), target.exercise
    if name is None:
        file = target.module()
        with open_checkers(target.assignment) as [checker]:
            exercises = checker.check(file, locate=False).exercises
        name = next((exercise.name for exercise in exercises if exercise.status != "passed"), None)
    if name is None:
        console.print(str(Message("check.nothing_to_hint")))
    else:
        print_next_hint(console, target.assignment, name)
    return 0


def list_progress(course: Path | None) -> int:
    """Check every assignment whose file can be found, and show a bar for each."""
    assignments = student_assignments(course)
    rows = []
    with open_checkers(*assignments) as checkers:
        for assignment, checker in zip(assignments, checkers, strict=True):
            file = find_module(assignment)
            result = checker.check(file, locate=False) if file else None
            rows.append((assignment.name, assignment.manifest.title, result))
    print_progress(make_console(), rows)
    return 0
