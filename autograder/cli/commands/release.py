"""`linlab release` writes assignments for students, in one of three formats."""

import zipfile
from collections.abc import Sequence
from pathlib import Path

from autograder.cli.course_file import describe_course, language_setting
from autograder.cli.output import say, warn
from autograder.course.layout import Assignment, Course
from autograder.course.nbgrader_layout import ENGINE_FOLDER, HIDDEN_FOLDER
from autograder.errors import LinlabError
from autograder.gradescope.leaderboard import has_leaderboard
from autograder.messages import Message, in_language
from autograder.messages.choice import RELEASED_NAME, for_console, released_language
from autograder.messages.current import set_language
from autograder.messages.language import Language, find_language
from autograder.overlay.resolve import source_of
from autograder.release.bundle import release_bundle, release_zip
from autograder.release.checks import staff_assignments
from autograder.release.gradescope import write_autograder
from autograder.release.ledger import Released
from autograder.release.nbgrader import write_course
from autograder.translation.compiled import gaps


def release(
    folder: Path | None,
    names: Sequence[str],
    out: Path,
    self_study: bool = False,
    lang: str | None = None,
) -> int:
    """Write the students' bundle, as a zip if `out` is named like one and is not a folder."""
    is_zip = out.suffix.lower() == ".zip" and not out.is_dir()
    if not is_zip:
        _refuse_a_file(out)
    write = release_zip if is_zip else release_bundle
    language = _language(lang, folder, out)
    with in_language(language):
        released = write(staff_assignments(folder, names), out, self_study=self_study)
    _print_released(released, out)
    _print_gaps(released.assignments, language)
    say(Message("release.start_zip", file=out.name) if is_zip else Message("release.start_bundle"))
    if self_study:
        warn(Message("release.holds_solutions", folder=out))
    return 0


def release_nbgrader(
    folder: Path | None, names: Sequence[str], out: Path, lang: str | None = None
) -> int:
    """Write an nbgrader course."""
    _refuse_a_file(out)
    language = _language(lang, folder, out / HIDDEN_FOLDER)
    assignments = _without_problem_sets(staff_assignments(folder, names), names, "nbgrader")
    with in_language(language):
        released = write_course(assignments, out)
    _print_released(released, out)
    _print_gaps(released.assignments, language)
    say(Message("release.install_engine", folder=out / ENGINE_FOLDER))
    say(Message("release.generate", assignment=assignments[0].name))
    return 0


def release_gradescope(
    course: Path | None, names: Sequence[str], out: Path, lang: str | None = None
) -> int:
    """Write one assignment's Gradescope autograder."""
    language = _language(lang, course, out)
    assignment, *_ = staff_assignments(course, names)
    if len(set(names)) != 1:
        choices = ", ".join(Course(assignment.course).assignment_names)
        raise LinlabError(f"a Gradescope autograder grades one assignment; name one of {choices}")
    _without_problem_sets([assignment], names, "Gradescope")
    with in_language(language):
        write_autograder(assignment, out)
    _print_gaps([assignment], language)
    say(Message("release.wrote_autograder", file=out, assignment=assignment.name))
    if has_leaderboard(assignment):
        say(Message("release.upload_with_leaderboard", points=assignment.manifest.points))
    else:
        say(Message("release.upload", points=assignment.manifest.points))
    return 0


def _language(lang: str | None, course: Path | None, earlier: Path) -> Language | None:
    """Choose a release's language, and then name its course.

    Without `lang`, that is the language of the earlier release, or else the course's.
    """
    source = course and source_of(course)
    name = lang or _language_of_release(earlier) or language_setting(source)
    language = find_language(name, Course.find(course).folder) if name else None
    set_language(for_console(language))
    say(describe_course(source))
    return language


def _language_of_release(path: Path) -> str | None:
    if not zipfile.is_zipfile(path):
        return released_language(path)
    with zipfile.ZipFile(path) as archive:
        names = (name for name in archive.namelist() if name.endswith(RELEASED_NAME))
        return next((archive.read(name).decode(errors="replace").strip() for name in names), None)


def _print_gaps(assignments: list[Assignment], language: Language | None) -> None:
    with in_language(language):
        remarks = [remark for assignment in assignments for remark in gaps(assignment)]
    for remark in remarks:
        warn(remark)


def _without_problem_sets(
    assignments: list[Assignment], names: Sequence[str], platform: str
) -> list[Assignment]:
    """Leave out the problem sets, and refuse one that was named. They need the whole class."""
    kept = [assignment for assignment in assignments if not assignment.is_problem_set]
    for assignment in assignments:
        if assignment.is_problem_set and (names or not kept):
            raise LinlabError(
                Message("problems.only_in_a_bundle", assignment=assignment.name, platform=platform)
            )
    return kept


def _refuse_a_file(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise LinlabError(f"{out} is a file; --out must name a folder")


def _print_released(released: Released, out: Path) -> None:
    for path, newer in released.kept:
        if newer:
            shown = newer.name if newer.parent == path.parent else newer
            say(Message("release.kept_with_newer", file=path, newer=shown))
        else:
            say(Message("release.kept", file=path))
    names = [assignment.name for assignment in released.assignments]
    say(Message("release.contents", folder=out, assignments=names))
