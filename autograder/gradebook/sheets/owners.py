"""Finds whose sheet a student's wrong numbers are right for."""

import math
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from autograder.course.problems.variants import PRACTICE, sheet_id
from autograder.gradebook.enrolment import Enrolment
from autograder.gradebook.scores import StudentScore
from autograder.gradebook.sheets.variants import FOLDER, StoredAnswer, read_variant
from autograder.gradebook.store import Store
from autograder.messages import Message
from autograder.result import Result, SheetResult

# Beyond what the class's size accounts for, a match must be this unlikely, in bits.
_MARGIN = 8


class _Match(NamedTuple):
    sheet: str
    parts: list[str]


class SheetOwners:
    """Compares students' answers with the stored keys of a whole class."""

    def __init__(self, store: Store, enrolments: dict[str, Enrolment]) -> None:
        # This maps the id of a sheet to the student who goes by it.
        self._students = {
            sheet: name for name, one in enrolments.items() for sheet in one.sheet_ids
        }
        self._students |= {sheet_id(student): student for student in enrolments}
        stored = (read_variant(store.folder, sheet) for sheet in store.record.variants or ())
        self._stored = {one.variant.student: one for one in stored if one}
        self._sheets = list(self._stored)

    def class_cautions(self) -> list[str]:
        """Tell staff if the course no longer draws the numbers that were stored."""
        count = sum(stored.is_outdated for stored in self._stored.values())
        return [Message("problems.outdated", count=count, folder=FOLDER)] if count else []

    def review(self, student_score: StudentScore, enrolment: Enrolment, result: Result) -> None:
        """Tell staff of answers that are another sheet's, and give those no carried points."""
        if not isinstance(sheet := result.sheet, SheetResult):
            return
        if len(enrolment.sheet_sharers) > 1:
            student_score.adjustments.append(Message("problems.group", sheet=sheet.student))
        for match in self._matches(sheet):
            student_score.cautions.append(self._caution(student_score.student, sheet, match))
            for exercise in result.exercises:
                if exercise.name in match.parts and exercise.score:
                    student_score.exercises[exercise.name] = 0
                    student_score.changed[exercise.name] = "other_sheet"
                    withdrawn = Message("problems.not_carried", exercise=exercise.name)
                    student_score.adjustments.append(withdrawn)

    def _caution(self, student: str, sheet: SheetResult, match: _Match) -> str:
        parts, graded = match.parts, sheet.student
        if match.sheet == PRACTICE:
            return Message("problems.answers_practice", names=parts)
        if (owner := self._students.get(match.sheet, student)) != student:
            return Message("problems.answers_classmate", names=parts, owner=owner)
        return Message("problems.answers_stranger", names=parts, owner=match.sheet, graded=graded)

    @cached_property
    def _keys(self) -> dict[str, tuple[StoredAnswer, NDArray[np.float64]]]:
        """Each part's answer on one sheet, and its values on all, with a row for each sheet."""
        answers = [stored.answers for stored in self._stored.values()]
        keys = {}
        for name, first in answers[0].items() if answers else ():
            rows = [own[name].values if name in own else [] for own in answers]
            absent = [math.nan] * len(first.values)
            keys[name] = first, np.array([r if len(r) == len(absent) else absent for r in rows])
        return keys

    def _matches(self, sheet: SheetResult) -> list[_Match]:
        """Return the other sheets whose answers the student gave, beyond what chance explains."""
        if sheet.student not in self._stored:
            return []
        own, fits = self._sheets.index(sheet.student), {}
        for name, given in sheet.answers.items():
            if name in self._keys and len(given) == len(self._keys[name][0].values):
                answer, values = self._keys[name]
                if np.abs(values[own] - given).max() > answer.tolerance:
                    fits[name] = np.abs(values - given).max(axis=1) <= answer.tolerance
        matches = []
        while fits:
            # A problem's parts follow from one another, so only its rarest part counts.
            by_problem: dict[str, NDArray[np.float64]] = defaultdict(lambda: np.zeros(1))
            for name, fit in fits.items():
                answer = self._keys[name][0]
                by_problem[answer.problem] = np.maximum(
                    by_problem[answer.problem], fit * answer.rarity
                )
            # No chance is spent on finding the sheet that the file names, or the practice one.
            needed = np.full(len(self._sheets), math.log2(len(self._sheets)) + _MARGIN)
            needed[np.isin(self._sheets, [sheet.declared, PRACTICE])] = _MARGIN
            excess = np.sum(list(by_problem.values()), axis=0) - needed
            if excess[best := int(excess.argmax())] < 0:
                break
            parts = [name for name, fit in fits.items() if fit[best]]
            matches.append(_Match(self._sheets[best], parts))
            fits = {name: fit for name, fit in fits.items() if name not in parts}
        return matches
