"""Runs `linlab` without the two shortcuts that gain from students whose code gives the same bytes.

It skips no test on replies that have passed before, and remembers none of the reference's answers.
A generated class shares more code than a real one does, so it may flatter both shortcuts.
"""

import sys
from unittest.mock import patch

from autograder import cli
from autograder.grading.prefetch import Prefetched
from autograder.grading.stand_ins.known_answers import KnownAnswers
from autograder.sandbox.interpreter import can_fork


def main() -> None:
    if not can_fork():
        sys.exit("Only forked jobs inherit the change, so this part of the benchmark needs Linux.")
    with (
        patch.object(Prefetched, "has_passed_before", lambda self: False),
        patch.object(KnownAnswers, "find", lambda self, call: None),
    ):
        cli.main()


if __name__ == "__main__":
    main()
