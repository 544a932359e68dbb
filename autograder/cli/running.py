"""Builds the command line from its commands, runs it, and turns an error into exit code 2."""

import atexit
import functools
import gc
import inspect
import io
import os
import sys
from collections.abc import Callable, Mapping
from typing import Annotated, Any, NoReturn

import typer

from autograder import __version__
from autograder.cli.output import say_on_stderr
from autograder.cli.spelling import SPELL_OUT
from autograder.errors import LinlabError
from autograder.messages import in_language
from autograder.sandbox.protocol import SandboxError

# Maps the name that is typed to the function that runs, which returns the exit code.
Commands = Mapping[str, Callable[..., int]]


def make_app(groups: Mapping[str, Commands]) -> typer.Typer:
    """Return a command line. Each group of commands has its own heading in the help."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_common_options)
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


def run(app: typer.Typer) -> NoReturn:
    """Run the command in `sys.argv`, and exit with its code."""
    _restart_in_utf8_mode()
    # Importing makes many objects and no garbage, and collecting after each 700 slows it.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # This spares the exit a last walk over all of those objects.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=SPELL_OUT)
    try:
        sys.exit(_dispatch(app, sys.argv[1:] or ["--help"]))
    except typer.TyperException as error:
        cause = error.format_message()
    except (LinlabError, SandboxError) as error:
        cause = str(error)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    say_on_stderr(f"linlab: {cause}")
    sys.exit(2)


def _dispatch(app: typer.Typer, arguments: list[str]) -> Any:
    """Run a command line. A `check` without flags skips the parser, which is slow to build."""
    name, *words = arguments
    if name != "table":
        # The grader's arrays are small, and NumPy's idle threads would spin on the workers' cores.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if name == "check" and not any(word.startswith("-") for word in words):
        for command in app.registered_commands:
            if command.name == name and command.callback:
                parameters = inspect.signature(command.callback).parameters.values()
                defaults = {parameter.name: parameter.default for parameter in parameters}
                return command.callback(**defaults | {"words": words})
    return app(arguments, prog_name="linlab", standalone_mode=False)


def _restart_in_utf8_mode() -> None:
    """Start the command again if the locale cannot spell every student's name as a file's name.

    Python fixes the encoding of file names when it starts. The terminal keeps its own encoding.
    """
    if os.name != "posix" or sys.getfilesystemencoding() == "utf-8" or "utf8" in sys._xoptions:
        return
    environment = {"PYTHONIOENCODING": sys.stdout.encoding, **os.environ, "PYTHONUTF8": "1"}
    os.execve(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]], environment)


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        print(f"linlab {__version__}")
        raise typer.Exit


def _common_options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Auto-graded homework on linear models."""
