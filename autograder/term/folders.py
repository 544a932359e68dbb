"""Reads the graded folders of a term. It takes no lock and writes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from autograder.course.layout import natural_key
from autograder.errors import LinlabError
from autograder.files import files_sha256
from autograder.gradebook.decisions import Overrides, with_new_ids
from autograder.gradebook.enrolment import Enrolment, current_ids, enrol_everyone
from autograder.gradebook.lateness import LatePolicy
from autograder.gradebook.overrides import OVERRIDES_NAME, read_overrides
from autograder.gradebook.record import ClassRecord
from autograder.gradebook.scorer.student import Scorer
from autograder.gradebook.scores import ClassScores, StudentScore
from autograder.gradebook.scoring import score_class
from autograder.gradebook.sheets.owners import SheetOwners
from autograder.gradebook.store import RECORD_NAME, Store, read_store
from autograder.gradebook.written.answers import MarkBook
from autograder.gradebook.written.marks import MARKS_NAME


class Outcome(NamedTuple):
    """What a student gets on an assignment for some number of slip days."""

    score: float
    days_late: int | None = 0
    # This is the number of the attempt that gives the score, or 0 if the folder counts that one.
    attempt: int = 0


@dataclass
class GradedFolder:
    """One assignment's folder, scored as its own reports would score it now."""

    path: Path
    sha256: str
    record: ClassRecord
    policy: LatePolicy | None
    class_scores: ClassScores
    # Both are by student. The enrolments include the students whom staff have removed.
    scores: dict[str, StudentScore]
    enrolments: dict[str, Enrolment]
    # Under `--keep best`, these are a student's other attempts that slip days could raise.
    late_attempts: dict[str, list[StudentScore]]

    @property
    def name(self) -> str:
        return self.record.assignment

    def has_work(self, student: str) -> bool:
        """Say whether a student of this folder has a hand-in, or a score that staff gave."""
        student_score = self.scores.get(student)
        return bool(
            self.enrolments[student].hand_in or (student_score and student_score.is_settled)
        )

    def outcomes(self, student: str, most: int) -> dict[int, Outcome]:
        """Map 0, and each number of slip days up to `most` that gains anything, to its outcome."""
        counted = self.scores[student]
        # Lateness has no bearing on a final score that staff have set.
        days_late = 0 if counted.has_final_override else counted.days_late
        best = Outcome(counted.score or 0, days_late)
        outcomes = {0: best}
        late = [one for one in (counted, *self.late_attempts.get(student, [])) if one.penalty]
        for days in range(1, min(most, max((one.days_late or 0 for one in late), default=0)) + 1):
            for one in late:
                assert self.policy and one.days_late and one.score is not None
                left = max(0, one.days_late - days)
                penalty = self.policy.penalty(left, self.class_scores.max_score)
                if (score := round(one.score + one.penalty - penalty, 2)) > best.score:
                    attempt = 0 if one is counted else one.attempt
                    outcomes[days] = best = Outcome(score, one.days_late, attempt)
        return outcomes


def read_folders(paths: Sequence[Path]) -> list[GradedFolder]:
    """Read each folder once, and return them by deadline, or by name unless all have a deadline.

    Two folders of one assignment raise LinlabError.
    """
    folders: dict[str, GradedFolder] = {}
    for path in {path.resolve(): path for path in paths}.values():
        folder = _read_folder(path)
        if (first := folders.setdefault(folder.name, folder)) is not folder:
            raise LinlabError(
                f"{first.path} and {path} both hold {folder.name}; give one of them, or grade both"
                " downloads into one folder"
            )
    ordered = sorted(folders.values(), key=lambda folder: natural_key(folder.name))
    deadlines = {folder.name: folder.policy.due for folder in ordered if folder.policy}
    if len(deadlines) == len(ordered):
        ordered.sort(key=lambda folder: deadlines[folder.name])
    return ordered


def folder_sha256(path: Path) -> str:
    """Hash a graded folder's record, overrides and marks. Whatever moves a score changes them."""
    files = [path / RECORD_NAME, path / OVERRIDES_NAME, path / MARKS_NAME]
    return files_sha256({file.name: file.read_bytes() for file in files if file.is_file()}, "")


def _read_folder(path: Path) -> GradedFolder:
    # The hash comes first, so that a change during the reading makes the term out of date.
    sha256 = folder_sha256(path)
    store = read_store(path)
    record = store.record
    overrides = read_overrides(path, record)
    class_scores = score_class(store, overrides)
    scores = {student_score.student: student_score for student_score in class_scores}
    policy = LatePolicy(record.late) if record.late else None
    enrolments = enrol_everyone(record)
    late = _late_attempts(store, overrides, class_scores, enrolments)
    return GradedFolder(path, sha256, record, policy, class_scores, scores, enrolments, late)


def _late_attempts(
    store: Store, overrides: Overrides, class_scores: ClassScores, enrolments: dict[str, Enrolment]
) -> dict[str, list[StudentScore]]:
    """Return each student's penalised attempts that do not count, if the best is the one kept."""
    if not class_scores.keeps_best:
        return {}
    overrides = with_new_ids(overrides, current_ids(store.record))
    scorer = Scorer(
        store, overrides, MarkBook(store), SheetOwners(store, enrolments), is_trial=True
    )
    late = {}
    for counted in class_scores:
        enrolment = enrolments[counted.student]
        others = (
            scorer.score(enrolment.counting(attempt))
            for number, attempt in enumerate(enrolment.attempts, 1)
            if number != counted.attempt
        )
        late[counted.student] = [
            one for one in others if one.penalty and one.state == "graded" and one.is_lateness_known
        ]
    return late
