"""`python -m autograder.update FOLDER` brings the release that holds this file into FOLDER."""

import io
import sys
from pathlib import Path

from autograder.errors import LinlabError
from autograder.messages import Message, in_language
from autograder.messages.choice import choose_language, for_console
from autograder.messages.text import one_line
from autograder.update.apply import apply_changes
from autograder.update.plan import plan_update


def update(release: Path, folder: Path) -> list[str]:
    """Bring an unpacked release into a student's folder, and return the lines of the report."""
    plan = plan_update(release, folder)
    backup = apply_changes(plan.changes, folder)
    report = list(plan.report)
    if backup:
        report.append(Message("update.backup", folder=backup.relative_to(folder).as_posix()))
    if plan.changes_work:
        report.append(Message("update.reopen"))
    return [*report, Message("update.done") if plan.changes else Message("update.nothing_new")]


def main(words: list[str]) -> int:
    """Run the update, and return the exit code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    with in_language(for_console(choose_language(None, None))):
        return _run(words)


def _run(words: list[str]) -> int:
    try:
        if len(words) != 1:
            raise LinlabError(Message("update.usage"))
        for line in update(Path(__file__).resolve().parents[2], Path(words[0]).resolve()):
            sys.stdout.write(f"{one_line(line)}\n")
        return 0
    except LinlabError as error:
        cause = str(error)
    except PermissionError as error:
        cause = Message("update.locked", file=error.filename)
    except OSError as error:
        cause = Message("update.failed", file=error.filename, cause=error.strerror)
    except KeyboardInterrupt:
        cause = Message("update.interrupted")
    sys.stderr.write(f"{one_line(cause)}\n")
    return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
