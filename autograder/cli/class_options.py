"""Applies the options that decide scores and feedback, which the output folder remembers."""

import math
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from autograder.errors import LinlabError
from autograder.gradebook.lateness import LatePolicy
from autograder.gradebook.record import ClassRecord, Feedback, Keep, LateRule
from autograder.messages.language import find_language
from autograder.overlay.resolve import catalogues_folder
from autograder.platforms.roster import read_roster

# Giving this as the roster or the deadline removes the one that is remembered.
FORGET = "none"


@dataclass(frozen=True)
class ClassOptions:
    """The options that staff gave for a class. An option that is None stays as it was."""

    roster: Path | None = None
    id_column: str | None = None
    due: str | None = None
    grace: str | None = None
    penalty: float | None = None
    cap: float | None = None
    zone: str | None = None
    feedback: Feedback | None = None
    encoding: str | None = None
    near_miss: float | None = None
    keep: Keep | None = None
    written: bool | None = None
    suspect_lines: bool | None = None
    language: str | None = None

    def apply(self, record: ClassRecord) -> None:
        """Put the given options in a class's record, or raise LinlabError if one is faulty."""
        record.feedback = self.feedback or record.feedback
        if self.language is not None:
            record.language = find_language(
                self.language, catalogues_folder(record.course_folder)
            ).code
        record.keep = self.keep or record.keep
        if self.written is not None:
            record.written = self.written
        if self.suspect_lines is not None:
            record.suspect_lines = self.suspect_lines
        record.late = self._late_rule(record.late)
        if self.near_miss is not None:
            record.near_miss = _checked_share(self.near_miss)
        if str(self.roster) == FORGET:
            record.roster = None
        elif self.roster:
            record.roster = read_roster(self.roster, self.id_column, self.encoding)
        elif self.id_column:
            raise LinlabError("--id-column names a column of --roster, which is missing")

    def _late_rule(self, old: LateRule | None) -> LateRule | None:
        """Return the remembered rule for late work, with the given parts replaced."""
        names = ("due", "grace", "penalty", "cap", "zone")
        given = {name: value for name in names if (value := getattr(self, name)) is not None}
        if self.due == FORGET or not (old or given):
            return None
        if old is None and self.due is None:
            raise LinlabError("--grace, --late-penalty, --late-cap and --timezone need --due")
        rule = replace(old or LateRule(""), **given)
        if math.isnan(rule.penalty + rule.cap):
            raise LinlabError("--late-penalty and --late-cap are percentages, from 0 to 100")
        if 0 < rule.penalty < 1:
            raise LinlabError("--late-penalty is a percentage: write 10, not 0.1, for a tenth")
        LatePolicy(rule)  # This refuses a deadline, grace period or zone that cannot be parsed.
        return rule


def _checked_share(percent: float) -> float:
    if not 0 <= percent <= 100:
        raise LinlabError("--near-miss is a percentage, from 0 to 100")
    if 0 < percent < 1:
        raise LinlabError("--near-miss is a percentage: write 50, not 0.5, for half")
    return percent
