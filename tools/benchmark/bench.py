"""What the parts of the benchmark share: their sizes, their folders and the two linlabs."""

import io
import subprocess
import sys
import tarfile
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import NamedTuple

import psutil

from autograder.course.layout import Course
from tools.benchmark.cohort import Cohort, make_cohort, write_cohort
from tools.benchmark.measure import Cost, linlab_grade

COURSE = Course.find()
# This is release 0.1.0, which has no search for suspect lines.
BASELINE = "b45f623"
NO_SEARCH = "--no-suspect-lines"

# A part yields the rows of its tables, each table's headings first, and lines of text.
Rows = Iterator[list[str] | str]


class Sizes(NamedTuple):
    students: int = 300
    course_students: int = 100
    peer_students: int = 30
    large: int = 3000
    runs: int = 3
    rows: int = 200_000


class Bench:
    def __init__(self, folder: Path, sizes: Sizes) -> None:
        self.sizes = sizes
        self._folders = (folder / str(number) for number in count())
        self._warm: set[Path] = set()

    def new_folder(self) -> Path:
        return next(self._folders)

    @cached_property
    def baseline(self) -> Path:
        """A folder with the baseline commit. It runs on this environment's packages."""
        done = subprocess.run(["git", "archive", BASELINE], cwd=COURSE.folder, capture_output=True)
        if done.returncode:
            sys.exit(f"git cannot export commit {BASELINE}: {done.stderr.decode().strip()}")
        with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
            archive.extractall(folder := self.new_folder(), filter="data")
        return folder

    def grade(
        self,
        name: str,
        cohort: Cohort,
        *options: str,
        checkout: Path = COURSE.folder,
        others: Sequence[psutil.Process] = (),
        module: str = "autograder",
    ) -> tuple[Cost, Path]:
        """Grade a class with the linlab in `checkout`. Return the cost and the output folder."""
        if checkout not in self._warm:  # The first run compiles that linlab's modules.
            self._warm.add(checkout)
            self.grade("hw6", make_cohort(COURSE.assignment("hw6"), 2), checkout=checkout)
        folder = self.new_folder()
        work, out = write_cohort(cohort, COURSE.assignment(name), folder / "in"), folder / "out"
        return linlab_grade(checkout, name, work, out, *options, others=others, module=module), out

    def grade_without_reuse(self, name: str, cohort: Cohort) -> tuple[Cost, Path]:
        """Grade a class as if no two students wrote alike, and without the search."""
        return self.grade(name, cohort, NO_SEARCH, module="tools.benchmark.no_reuse")
