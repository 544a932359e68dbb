"""Lays a `course.toml` and its own assignments over the built-in course, as one plain course.

The engine is handed that plain course, which is kept in the user's cache. An inherited test finds
its reference by its own path, so it has to stand beside the changed reference.
"""

import os
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path

import msgspec
import platformdirs
import tomli_w
from msgspec.structs import replace

from autograder import __version__
from autograder.course.layout import Assignment, Course, is_translation
from autograder.course.manifest import MANIFEST_NAME, Manifest, read_course_file
from autograder.errors import CourseError, LinlabError
from autograder.files import files_sha256, files_under, write_atomically
from autograder.messages import in_language
from autograder.messages.language import ENGLISH, Language
from autograder.overlay import skipping
from autograder.overlay.set_reference import make_reference
from autograder.overlay.settings import (
    SETTINGS_NAME,
    Changes,
    Settings,
    fault,
    read_settings,
    require_known,
)

# In a resolved course, this file says where its `course.toml` is, and which linlab it lies over.
_ORIGIN_NAME = "origin.json"
_KEPT_SECONDS = 7 * 24 * 3600


class _Origin(msgspec.Struct):
    folder: bytes
    linlab: str


def resolve_course(folder: Path | None) -> Path | None:
    """Return the plain course for a folder that has a `course.toml`, and any other as it is."""
    if folder is None or not (folder / SETTINGS_NAME).is_file():
        return folder
    folder = folder.resolve()
    files = _course_files(folder, read_settings(folder))
    files[_ORIGIN_NAME] = msgspec.json.encode(_Origin(os.fsencode(folder), __version__))
    resolved = _cache() / files_sha256(files, "")[:24]
    # A cleaner of caches may have taken some of the files.
    if not all((resolved / name).is_file() for name in files):
        _write(files, resolved)
    os.utime(resolved)
    return resolved


def open_course(folder: Path | None) -> Course:
    """Return `Course.find` for a folder, which may also be one with a `course.toml`."""
    return Course.find(resolve_course(folder))


def catalogues_folder(course: Path | None) -> Path:
    """Return the plain course that has the catalogues, or the built-in one if that is gone."""
    try:
        return open_course(course).folder
    except LinlabError:
        return Course.built_in().folder


def source_of(course: Path) -> Path:
    """Return the folder that staff edit: that of `course.toml`, for a course resolved from one."""
    path = course / _ORIGIN_NAME
    if not path.is_file():
        return course
    return Path(os.fsdecode(msgspec.json.decode(path.read_bytes(), type=_Origin).folder))


def with_source_paths(text: str) -> str:
    """Return an error's text with each path in a resolved course as that of the file to edit."""
    resolved = re.escape(f"{_cache()}{os.sep}") + r"[0-9a-f]{24}"
    return re.sub(resolved, lambda found: str(source_of(Path(found[0]))), text)


def _cache() -> Path:
    return platformdirs.user_cache_path("linlab").resolve() / "courses"


def assignment_files(assignment: Assignment) -> dict[str, Path]:
    """Return the files that belong to one assignment alone, by their paths in its course."""
    parts = [assignment.folder, assignment.answers_folder]
    parts += [assignment.tests_path("public"), assignment.tests_path("hidden")]
    return {
        name: path for part in parts for name, path in files_under(assignment.course, part).items()
    }


def _course_files(folder: Path, settings: Settings) -> dict[str, bytes]:
    built_in, own = Course.built_in(), Course(folder)
    for name in settings.inherit or ():
        require_known(folder, "inherit", name, built_in.assignment_names, "built-in assignment")
    inherited = built_in.assignment_names if settings.inherit is None else settings.inherit
    assignments = {name: built_in.assignment(name) for name in inherited}
    if not own.is_bundle:
        assignments |= {name: own.assignment(name) for name in own.assignment_names}
    if not assignments:
        raise fault(folder, "inherit", "the course has no assignment; add one with `linlab new`")
    for name in settings.assignments:
        require_known(folder, f"assignments.{name}", name, assignments, "assignment")

    paths = _shared_files(built_in) | _shared_files(own) | files_under(folder, "datasets")
    for assignment in assignments.values():
        paths |= assignment_files(assignment)
    paths |= _own_translations(own)
    files = {name: path.read_bytes() for name, path in paths.items()}
    for assignment in assignments.values():
        if assignment.is_problem_set and settings.variant_seed:
            name = assignment.variant_seed_path.relative_to(assignment.course).as_posix()
            files[name] = settings.variant_seed.encode()
    for name, changes in settings.assignments.items():
        for path, text in _changed_files(folder, assignments[name], changes).items():
            files[path.relative_to(assignments[name].course).as_posix()] = text.encode()
    return files


def _own_translations(own: Course) -> dict[str, Path]:
    """Return a course's catalogues for the engine, and its translations of what it inherits."""
    paths = files_under(own.folder, "locale")
    for name, path in files_under(own.folder, "reference").items():
        if is_translation(path) and not any(path.parent.glob("*.py")):
            # The catalogue goes beside the built-in one, which still has the other entries.
            paths[re.sub(r"\.po$", ".own.po", name)] = path
    return paths


def _shared_files(course: Course) -> dict[str, Path]:
    """Return the data and helpers in a course's test folders, which any of its tests may use."""
    paths = files_under(course.folder, "tests/public") | files_under(course.folder, "tests/hidden")
    return {name: path for name, path in paths.items() if not path.match("tests/*/test_*.py")}


def _changed_files(folder: Path, assignment: Assignment, changes: Changes) -> dict[Path, str]:
    """Return the new text of each of an assignment's files that `course.toml` changes."""
    key = f"assignments.{assignment.name}"
    manifest = _changed_manifest(folder, key, assignment.manifest, changes)
    if manifest == assignment.manifest:
        return {}
    texts = {assignment.folder / MANIFEST_NAME: tomli_w.dumps(msgspec.to_builtins(manifest))}
    try:
        return texts | (_without(folder, assignment, changes.skip) if changes.skip else {})
    except skipping.CannotGiveError as error:
        raise fault(
            folder, f"{key}.skip", f"{error}; skip those too, or give it 0 points"
        ) from None
    except (SyntaxError, KeyError) as error:
        cause = f"{error} is not defined" if isinstance(error, KeyError) else error
        raise CourseError(f"{assignment.folder}: no exercise can be skipped: {cause}") from error


def _changed_manifest(folder: Path, key: str, manifest: Manifest, changes: Changes) -> Manifest:
    names = [exercise.name for exercise in manifest.exercises]
    for part, given in {"skip": changes.skip, "points": changes.points}.items():
        for name in given:
            require_known(folder, f"{key}.{part}", name, names, "exercise")
    if both := sorted(changes.points.keys() & changes.skip):
        raise fault(folder, f"{key}.points", f"{both[0]} is skipped, so it can have no points")
    exercises = tuple(
        replace(exercise, points=changes.points.get(exercise.name, exercise.points))
        for exercise in manifest.exercises
        if exercise.name not in changes.skip
    )
    if not (total := round(sum(exercise.points for exercise in exercises), 6)):
        raise fault(
            folder, key, "no exercise with points is left; take it out of `inherit` instead"
        )
    cost = changes.changed_argument_cost
    return replace(
        manifest,
        title=changes.title or manifest.title,
        points=total,
        exercises=exercises,
        changed_argument_cost=manifest.changed_argument_cost if cost is None else cost,
    )


def _without(folder: Path, assignment: Assignment, skipped: tuple[str, ...]) -> dict[Path, str]:
    """Return the texts of an assignment's files, with these exercises taken out."""
    if assignment.is_problem_set:
        kept = [one for one in assignment.manifest.exercises if one.name not in skipped]
        manifest = replace(assignment.manifest, exercises=tuple(kept))
        shorter = Assignment(assignment.course, assignment.name, manifest)
        return {assignment.reference_path: make_reference(shorter)}
    texts = {
        path: skipping.without_marked(read_course_file(path), "exercise", skipped)
        for path in (assignment.tests_path("public"), assignment.tests_path("hidden"))
    }
    if (path := assignment.mistakes_path).exists():
        texts[path] = skipping.without_marked(read_course_file(path), "mistake", skipped)
    # A course may have more modules that call the reference, such as a leaderboard.
    known = {*texts, assignment.reference_path, *assignment.paths_for_students}
    others = [read_course_file(path) for path in set(assignment.folder.glob("*.py")) - known]
    reference = assignment.reference_source()
    skips = skipping.plan_skips(reference, skipped, [*texts.values(), *others])
    texts[assignment.reference_path] = skipping.reference_with(reference, skips)
    # The course's own translation of an inherited handout comes last, and so wins.
    for place in (assignment.folder, folder / "reference" / assignment.name):
        for path in filter(Path.exists, [assignment.handout_path, *place.glob("handout.*.md")]):
            with in_language(Language(path.stem.partition(".")[2] or ENGLISH, folder)):
                text = skipping.handout_with(read_course_file(path), skips)
            texts[assignment.folder / path.name] = text
    return texts


def _write(files: dict[str, bytes], resolved: Path) -> None:
    """Write a course into the cache, and delete those that have not been used for a week."""
    cache = resolved.parent
    # The solutions are in here, so no other user may look.
    cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    for old in cache.iterdir():
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(old)
    for name, data in files.items():
        write_atomically(resolved / name, data)
