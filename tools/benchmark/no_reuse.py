"""Runs `linlab` without the shortcuts that gain from students whose code gives the same bytes.

It skips no test on replies that have passed before, remembers none of the reference's answers, and
reads every student's functions anew in the search for similar work. A generated class shares more
code than a real one does, so it may flatter these shortcuts.
"""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from unittest.mock import patch

from autograder import cli
from autograder.cli import running
from autograder.sandbox.interpreter import can_fork


def _always_missing(owner: type, name: str) -> AbstractContextManager[object]:
    """Make a look-up find nothing. It still runs, since a class that shares nothing pays for it."""
    look_up = getattr(owner, name)

    def miss(*args: object) -> None:
        look_up(*args)

    return patch.object(owner, name, miss)


def _without_reuse(command: Callable[[], object]) -> object:
    # These import NumPy, which must not happen before linlab has limited its threads.
    from autograder.gradebook.similar import traits
    from autograder.grading.prefetch import Prefetched
    from autograder.grading.stand_ins.known_answers import KnownAnswers

    with (
        _always_missing(Prefetched, "has_passed_before"),
        _always_missing(KnownAnswers, "find"),
        patch.object(traits, "_MOST_SECTIONS_KEPT", 0),
    ):
        return command()


def main() -> None:
    if not can_fork():
        sys.exit("Only forked jobs inherit the change, so this part of the benchmark needs Linux.")
    run = running.run_and_exit
    with patch.object(running, "run_and_exit", lambda work: run(partial(_without_reuse, work))):
        cli.main()


if __name__ == "__main__":
    main()
