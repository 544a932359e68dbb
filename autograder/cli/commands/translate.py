"""`linlab translate` updates a language's catalogues, and says what is missing or stale."""

import os
from collections.abc import Sequence
from pathlib import Path

from autograder.cli.output import say
from autograder.course.layout import Course
from autograder.messages import Message, in_language
from autograder.messages.language import Language
from autograder.translation.handouts import handout_faults, stamp
from autograder.translation.work import code_for, work_for


def translate(
    folder: Path | None, language: str, names: Sequence[str], *, only_check: bool, stamping: bool
) -> int:
    """Update the files and count their faults, or with `only_check` list every fault."""
    course = Course.find(folder)
    code = code_for(language, course)
    work = work_for(course, code, names)
    total = 0
    for catalogue in work.catalogues:
        if not only_check:
            catalogue.update()
        faults = list(catalogue.faults())
        total += len(faults)
        if only_check:
            _say_all(faults)
        elif faults:
            _say_all([Message("translation.to_do", file=catalogue.path, count=len(faults))])
    for english, translated in work.handouts:
        if stamping and translated.exists():
            stamp(english, translated)
        with in_language(Language(code, course.folder)):
            faults = list(handout_faults(english, translated))
        total += len(faults)
        _say_all(faults)
    if total:
        say(Message("translation.incomplete", language=code, count=total))
    else:
        say(Message("translation.complete", language=code))
    return 1 if total and only_check else 0


def _say_all(lines: Sequence[str]) -> None:
    """Print lines that start with a path, which is shortened if it is in the current folder."""
    for line in lines:
        say(str(line).removeprefix(f"{Path.cwd()}{os.sep}"))
