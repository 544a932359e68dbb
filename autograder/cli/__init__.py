"""The command line. It does all the printing, and chooses every exit code.

`student.py`, `staff.py` and `author.py` declare the commands and their flags. Each command imports
its part of `commands/` only when it runs, so that `--help` and `check` start quickly.
"""

import gc
import sys
from functools import partial

from autograder.sandbox.interpreter import start_early


def main() -> None:
    """Run the whole `linlab` command."""
    _get_ready()
    from autograder.cli.everyone import app
    from autograder.cli.running import run

    run(app)


def main_for_students() -> None:
    """Run the `linlab` of a students' bundle."""
    _get_ready()
    words = sys.argv[2:]
    # The usual `check` has no flags, and is spared the parser, which is slow to import and build.
    if sys.argv[1:2] == ["check"] and not any(word.startswith("-") for word in words):
        from autograder.cli.running import run_and_exit

        run_and_exit(partial(_check, words))
    from autograder.cli import student

    student.main()


def _check(words: list[str]) -> int:
    from autograder.cli.commands.check import check, target_of

    return check(target_of(words, None, None), None, as_json=False)


def _get_ready() -> None:
    """Do what makes the imports that follow cost less."""
    if sys.argv[1:2] in (["check"], ["grade"]):
        start_early()
    # Importing makes many objects and no garbage, and collecting after each 700 slows it.
    gc.set_threshold(50_000)
