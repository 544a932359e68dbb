"""Gives each student their own numbers, without needing the solutions.

A calculation's draws are numbered. `linlab build` solves them, and lists in `draws.json` those that
are fit to be set. A student's id picks one from that list.
"""

import base64
import hashlib
import itertools
import unicodedata
import zlib
from functools import cache
from typing import Any, Literal

import msgspec
import numpy as np
from msgspec import Struct

from autograder.course.layout import Assignment
from autograder.course.problems.draws import Draw
from autograder.course.problems.loading import load_problems
from autograder.course.problems.questions import Calculation
from autograder.errors import CourseError

# This id stands for the one sheet whose answers `check` knows.
PRACTICE = "practice"
LONGEST_ID = 100


class Variant(Struct, frozen=True):
    """One student's numbers, by the name of the calculation."""

    student: str
    numbers: dict[str, dict[str, Any]]


class Pool(Struct, frozen=True):
    """The draws of one calculation that are fit to be set."""

    # This hashes the first draws and their fitness, which shows when the pool is out of date.
    signature: str
    # This is the chance that two students have the same answers to the whole calculation.
    coincidence: float
    # This is the same chance for each part.
    part_coincidence: dict[str, float]
    # There is one bit for each draw, compressed and in Base64.
    fit: str


class Pools(Struct, frozen=True):
    """The contents of `draws.json`."""

    format: Literal[1]
    calculations: dict[str, Pool]


def sheet_id(typed: str) -> str:
    """Return a student's id in the one form that seeds their sheet, however it was typed."""
    return unicodedata.normalize("NFKC", typed).strip().casefold()[:LONGEST_ID]


def read_pools(assignment: Assignment) -> dict[str, Pool]:
    """Return the pool of each calculation."""
    try:
        return msgspec.json.decode(assignment.draws_path.read_bytes(), type=Pools).calculations
    except (OSError, msgspec.DecodeError) as error:
        raise CourseError(f"{assignment.draws_path}: {error}; `linlab build` writes it") from error


def numbered_draw(problem: Calculation, number: int) -> dict[str, Any]:
    """Return one draw of a calculation's numbers, as plain values that JSON can hold."""
    drawn = problem.numbers(Draw(f"{problem.name} {number}"))
    return {name: np.asarray(value).tolist() for name, value in drawn.items()}


def pack_bits(bits: list[bool]) -> str:
    """Return the `fit` of a pool."""
    return base64.b64encode(zlib.compress(np.packbits(bits).tobytes(), 9)).decode()


@cache
def unpack_bits(packed: str) -> bytes:
    """Return a byte for each draw of a pool, which is 1 if the draw is fit."""
    data = np.frombuffer(zlib.decompress(base64.b64decode(packed)), np.uint8)
    return np.unpackbits(data).tobytes()


class Variants:
    """Draws the variants of one set. `occasion` gives everyone other numbers, as for a quiz."""

    def __init__(self, assignment: Assignment, occasion: str = "") -> None:
        self._calculations = [
            problem for problem in load_problems(assignment) if isinstance(problem, Calculation)
        ]
        self._pools = read_pools(assignment)
        for problem in self._calculations:
            if problem.name not in self._pools:
                raise CourseError(f"{assignment.draws_path} is out of date; run `linlab build`")
        path = assignment.variant_seed_path
        self.course_seed = path.read_text("utf-8") if path.exists() else ""
        self._name, self._occasion = assignment.name, occasion

    def of(self, student: str) -> Variant:
        """Return a student's variant. The practice variant is the same in every course."""
        student = sheet_id(student)
        seed = [self._name, student]
        if student != PRACTICE:
            seed += [self.course_seed, self._occasion]
        return Variant(student, {one.name: self._pick(one, seed) for one in self._calculations})

    def _pick(self, problem: Calculation, seed: list[str]) -> dict[str, Any]:
        """Try draws in an order that the seed decides, until one is fit.

        A draw is ranked by a remainder of a fixed size, and not by its place among the fit ones, so
        that a newly listed mistake changes only the sheets on which it could not be told apart.
        """
        fit = unpack_bits(self._pools[problem.name].fit)
        for attempt in itertools.count():
            digest = hashlib.sha256(msgspec.json.encode([*seed, problem.name, attempt])).digest()
            for start in range(0, len(digest), 2):
                number = int.from_bytes(digest[start : start + 2])
                if number < len(fit) and fit[number]:
                    return numbered_draw(problem, number)
        raise AssertionError
