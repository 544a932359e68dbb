"""Says where each file of a course is, and who may have it.

A students' bundle is also a course. It has no solutions, and its manifests are in `course/`.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from pathlib import Path
from typing import Literal, Self

import msgspec

from autograder.course.manifest import MANIFEST_NAME, Manifest, read_course_file, read_manifest
from autograder.errors import CourseError, LinlabError
from autograder.files import files_under
from autograder.messages import Message

SuiteKind = Literal["public", "hidden"]
PACKAGE = Path(__file__).parents[1]
# In a release that lacks some assignments, this file names their modules.
_MODULES_NAME = "other_modules.json"
_DATA_FOR_STUDENTS = re.compile(r"datasets/([^/]+\.csv(\.gz)?|CREDITS\.md)")


def natural_key(name: str) -> str:
    """Return a key for sorting assignments' names, by which hw10 follows hw9."""
    return re.sub(r"\d+", lambda run: run[0].zfill(9), name)


def is_translation(path: Path) -> bool:
    """Say whether a file of a course is a catalogue or a translated handout."""
    return path.suffix in (".po", ".mo") or path.match("handout.*.md")


class Audience(Enum):
    """Who or what a set of files is for."""

    # Students get what checks, hints and figures need, and nothing that gives an answer away.
    STUDENTS = auto()
    # Grading gets all that can decide a result. The fingerprint hashes exactly these files.
    GRADING = auto()
    # Staff get everything, for a platform that grades on their behalf.
    STAFF = auto()


@dataclass(frozen=True)
class Course:
    """The folder of a course. Every path within a course comes from here or from `Assignment`."""

    folder: Path

    @classmethod
    def built_in(cls) -> Self:
        """Return the course inside the installed package, or else the checkout around it."""
        installed = PACKAGE / "bundled"
        return cls((installed if installed.is_dir() else PACKAGE.parent).resolve())

    @classmethod
    def find(cls, folder: Path | None = None) -> Self:
        """Return the course in a folder, or the built-in one. A folder without one is an error."""
        folder = cls.built_in().folder if folder is None else folder
        if not cls(folder).assignment_names:
            raise LinlabError(f"{folder} is not a course: it has no reference/*/{MANIFEST_NAME}")
        return cls(folder.resolve())

    @classmethod
    def around(cls, folder: Path) -> Self | None:
        """Return the course in this folder or the nearest one above it, if there is any."""
        courses = map(cls, (folder, *folder.parents))
        return next((course for course in courses if course.assignment_names), None)

    @property
    def is_bundle(self) -> bool:
        return not any(self.folder.glob(f"reference/*/{MANIFEST_NAME}"))

    @property
    def manifests_folder(self) -> Path:
        return self.folder / ("course" if self.is_bundle else "reference")

    @property
    def stubs_folder(self) -> Path:
        return self.folder / "assignments"

    @property
    def tests_folder(self) -> Path:
        return self.folder / "tests"

    @property
    def assignment_names(self) -> list[str]:
        """The names in their natural order, in which hw10 follows hw9."""
        names = [path.parent.name for path in self.manifests_folder.glob(f"*/{MANIFEST_NAME}")]
        return sorted(names, key=natural_key)

    def assignment(self, name: str) -> "Assignment":
        """Read the manifest of one assignment."""
        if name not in (names := self.assignment_names):
            raise LinlabError(Message("error.no_such_assignment", name=name, names=names))
        manifest = read_manifest(self.manifests_folder / name / MANIFEST_NAME)
        return Assignment(self.folder, name, manifest)

    def assignments(self, names: Iterable[str] = ()) -> list["Assignment"]:
        """Read the named assignments, each once, or all of them if none is named."""
        return [self.assignment(name) for name in dict.fromkeys(names) or self.assignment_names]

    def dataset_path(self, filename: str) -> Path:
        """Return the path of a data file. A course's own file hides the built-in one."""
        own, built_in = (course.folder / "datasets" / filename for course in self._layers)
        return built_in if built_in.exists() and not own.exists() else own

    def datasets(self, audience: Audience) -> dict[str, Path]:
        """Return the data files for an audience, by their paths in a course."""
        paths: dict[str, Path] = {}
        for course in reversed(self._layers):
            paths |= files_under(course.folder, "datasets")
        if audience is Audience.STUDENTS:
            return {name: paths[name] for name in paths if _DATA_FOR_STUDENTS.fullmatch(name)}
        if audience is Audience.GRADING:
            return {name: path for name, path in paths.items() if path.suffix != ".md"}
        return paths

    def paths(self, assignment: "Assignment", audience: Audience) -> dict[str, Path]:
        """Return an assignment's files for an audience, by their paths in the audience's copy."""
        paths = self.datasets(audience)
        if audience is Audience.STUDENTS:
            own = assignment.paths_for_students
            paths |= {f"course/{assignment.name}/{path.name}": path for path in own}
            return paths | self._test_paths(assignment, "public")
        paths |= files_under(self.folder, assignment.folder.relative_to(self.folder))
        paths |= self._test_paths(assignment, "hidden")
        if audience is Audience.STAFF:
            return paths | self._test_paths(assignment, "public")
        unread = (assignment.handout_path, assignment.figures_path, assignment.questions_path)
        return {
            name: path
            for name, path in paths.items()
            if path not in unread and not is_translation(path)
        }

    def files(self, assignment: "Assignment", audience: Audience) -> dict[str, bytes]:
        """Return the contents of `paths`, with the list of the other assignments' modules."""
        files = {name: path.read_bytes() for name, path in self.paths(assignment, audience).items()}
        folder = "course" if audience is Audience.STUDENTS else "reference"
        modules = msgspec.json.encode(other_modules(assignment))
        return files | {f"{folder}/{assignment.name}/{_MODULES_NAME}": modules}

    @property
    def _layers(self) -> tuple["Course", "Course"]:
        return self, Course.built_in()

    def _test_paths(self, assignment: "Assignment", kind: SuiteKind) -> dict[str, Path]:
        """Return the assignment's test file, and all that the tests of that kind share."""
        own = assignment.tests_path(kind)
        others = set(own.parent.glob("test_*.py")) - {own}
        paths = files_under(self.folder, own.parent.relative_to(self.folder))
        return {name: path for name, path in paths.items() if path not in others}


@dataclass(frozen=True)
class Assignment:
    """One assignment of the course in the folder `course`, and the paths of its files."""

    course: Path
    name: str
    manifest: Manifest

    @property
    def exercise_names(self) -> list[str]:
        return [exercise.name for exercise in self.manifest.exercises]

    @property
    def filename(self) -> str:
        return f"{self.manifest.module}.py"

    @property
    def is_bundled(self) -> bool:
        return Course(self.course).is_bundle

    @property
    def folder(self) -> Path:
        return Course(self.course).manifests_folder / self.name

    @property
    def reference_path(self) -> Path:
        return self.folder / self.filename

    @property
    def mistakes_path(self) -> Path:
        return self.folder / "mistakes.py"

    @property
    def probes_path(self) -> Path:
        return self.folder / "probes.py"

    @property
    def figures_path(self) -> Path:
        return self.folder / "figures.py"

    @property
    def handout_path(self) -> Path:
        return self.folder / "handout.md"

    @property
    def questions_path(self) -> Path:
        return self.folder / "questions.toml"

    @property
    def problems_path(self) -> Path:
        return self.folder / "problem_set.py"

    @property
    def solutions_path(self) -> Path:
        return self.folder / "solutions.py"

    @property
    def draws_path(self) -> Path:
        return self.folder / "draws.json"

    @property
    def variant_seed_path(self) -> Path:
        """The file that holds `variant_seed` of `course.toml`, if the course has one."""
        return self.folder / "variant_seed.txt"

    @property
    def is_problem_set(self) -> bool:
        return self.problems_path != self.reference_path and self.problems_path.exists()

    @property
    def question_names_path(self) -> Path:
        """The file in which a bundle lists the written questions, without their mark schemes."""
        return self.folder / "questions.json"

    @property
    def paths_for_students(self) -> list[Path]:
        """The only files in `folder` that students get."""
        paths = [self.folder / MANIFEST_NAME, self.probes_path, self.figures_path]
        if self.is_problem_set:
            paths += [self.problems_path, self.draws_path, self.variant_seed_path]
        return [path for path in paths if path.exists()]

    @property
    def stub_path(self) -> Path:
        return Course(self.course).stubs_folder / self.name / self.filename

    @property
    def notebook_path(self) -> Path:
        return self.stub_path.with_name(f"{self.name}.ipynb")

    @property
    def answers_folder(self) -> Path:
        """The folder of other right answers, which the audit grades."""
        return Course(self.course).tests_folder / "course" / "answers" / self.name

    def tests_path(self, kind: SuiteKind) -> Path:
        """Return the path of the public or the hidden test file."""
        return Course(self.course).tests_folder / kind / f"test_{self.name}.py"

    def reference_source(self) -> str:
        """Return the text of the reference solution."""
        return read_course_file(self.reference_path)

    def files(self, audience: Audience) -> dict[str, bytes]:
        """Return `Course.files` for this assignment."""
        return Course(self.course).files(self, audience)


@cache
def other_modules(assignment: Assignment) -> dict[str, str]:
    """Map the module of each of the course's other assignments to that assignment's name."""
    course, modules = Course(assignment.course), {}
    with suppress(OSError, msgspec.DecodeError):
        data = (assignment.folder / _MODULES_NAME).read_bytes()
        modules = msgspec.json.decode(data, type=dict[str, str])
    for name in course.assignment_names:
        with suppress(CourseError):  # A fault in another assignment must not stop this one.
            modules[course.assignment(name).manifest.module] = name
    return {module: name for module, name in modules.items() if name != assignment.name}


def assignment_of_test(test_file: Path | str) -> Assignment:
    """Return the assignment that `<course>/tests/<kind>/test_<assignment>.py` belongs to."""
    path = Path(test_file).resolve()
    return Course.find(path.parents[2]).assignment(path.stem.removeprefix("test_"))
