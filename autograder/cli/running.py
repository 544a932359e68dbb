"""Builds the command line from its commands, runs it, and turns an error into exit code 2.

Typer is imported only where it is used, since the usual `check` does without it.
"""

import atexit
import functools
import gc
import io
import os
import sys
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NoReturn

from autograder.cli.output import say_on_stderr
from autograder.cli.spelling import SPELL_OUT
from autograder.errors import LinlabError
from autograder.messages import in_language
from autograder.sandbox.protocol import SandboxError

if TYPE_CHECKING:
    import typer

# Maps the name that is typed to the function that runs, which returns the exit code.
Commands = Mapping[str, Callable[..., int]]


def make_app(groups: Mapping[str, Commands]) -> "typer.Typer":
    """Return a command line. Each group of commands has its own heading in the help."""
    import typer

    from autograder.cli.options import common_options

    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.callback()(common_options)
    for heading, commands in groups.items():
        for name, command in commands.items():
            app.command(name, rich_help_panel=heading)(_with_own_language(command))
    return app


def _with_own_language(command: Callable[..., int]) -> Callable[..., int]:
    """Return a command whose choice of language ends with it, and also holds for its error."""

    @functools.wraps(command)
    def run_command(**arguments: Any) -> int:
        with in_language(None):
            try:
                return command(**arguments)
            except LinlabError as error:
                error.args = (str(error),)
                raise

    return run_command


def run(app: "typer.Typer") -> NoReturn:
    """Run the command in `sys.argv`, and exit with its code."""
    import typer

    def parse_and_run() -> Any:
        try:
            return app(sys.argv[1:] or ["--help"], prog_name="linlab", standalone_mode=False)
        except typer.TyperException as error:
            raise LinlabError(error.format_message()) from None

    run_and_exit(parse_and_run)


def run_and_exit(command: Callable[[], Any]) -> NoReturn:
    """Run a command, and exit with its code."""
    _restart_in_utf8_mode()
    # Every command's products are small, and NumPy's idle threads would spin on the other cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # This spares the exit a last walk over every object.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=SPELL_OUT)
    try:
        sys.exit(command())
    except (LinlabError, SandboxError) as error:
        cause = str(error)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    say_on_stderr(f"linlab: {cause}")
    sys.exit(2)


def _restart_in_utf8_mode() -> None:
    """Start the command again if the locale cannot spell every student's name as a file's name.

    Python fixes the encoding of file names when it starts. The terminal keeps its own encoding.
    """
    if os.name != "posix" or sys.getfilesystemencoding() == "utf-8" or "utf8" in sys._xoptions:
        return
    environment = {"PYTHONIOENCODING": sys.stdout.encoding, **os.environ, "PYTHONUTF8": "1"}
    os.execve(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]], environment)
