"""Gradescope's `results.json`. What students see before publishing owes nothing to hidden tests."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from autograder.course.layout import Assignment
from autograder.course.manifest import Exercise
from autograder.gradescope.leaderboard import Leaderboard, find_leaderboard
from autograder.gradescope.timed_run import TimedRun
from autograder.messages import Message, translate
from autograder.messages.text import one_line, printable
from autograder.reports.wording import clue_lines, follow_through_note, labelled, status_word
from autograder.result import ExerciseResult
from autograder.submissions.submission import Submission

# The default for the top output renders HTML.
_AS_TEXT = {
    "output_format": "text",
    "test_output_format": "text",
    "test_name_format": "text",
    "stdout_visibility": "hidden",
}
_UNFINISHED = Message("platform.unfinished")


def fallback() -> bytes:
    """Return the `results.json` that stands until the grader has written one."""
    return json.dumps({"score": 0, "output": str(_UNFINISHED), **_AS_TEXT}).encode()


@dataclass
class Results:
    """What is known so far about one submission."""

    assignment: Assignment
    submission: Submission
    public: TimedRun = field(default_factory=lambda: TimedRun("public"))
    hidden: TimedRun = field(default_factory=lambda: TimedRun("hidden"))
    # This is the entry on the leaderboard, whatever its metric is.
    auc: float | None = None

    @cached_property
    def _leaderboard(self) -> Leaderboard | None:
        return find_leaderboard(self.assignment)

    def to_json(self) -> bytes:
        """Return `results.json`. An exercise that has no result yet says that it is not a grade."""
        exercises = list(enumerate(self.assignment.manifest.exercises, 1))
        document = {
            "output": _as_lines(self._summary()),
            **_AS_TEXT,
            "tests": [
                _test(f"{part}.{number}", exercise, run)
                for part, run in enumerate((self.public, self.hidden), 1)
                for number, exercise in exercises
            ]
            + self._for_staff(),
            "extra_data": {"assignment": self.assignment.name, **self._provenance()},
        }
        if self._leaderboard and self.auc is not None:
            metric = self._leaderboard.rules.METRIC
            document["leaderboard"] = [{"name": metric, "value": self.auc, "order": "desc"}]
        return json.dumps(document, indent=1, allow_nan=False).encode()

    def _for_staff(self) -> list[dict[str, Any]]:
        """Return a test that students never see, if there is anything that staff must look at."""
        if not self.hidden.cautions:
            return []
        output = _as_lines(self.hidden.cautions)
        marks = {"status": "failed", "score": 0, "max_score": 0}
        return [
            {
                "name": str(Message("platform.needs_attention")),
                "number": "3",
                "visibility": "hidden",
                "output": output,
                **marks,
            }
        ]

    def _summary(self) -> list[str]:
        manifest, loaded = self.assignment.manifest, self.public.loaded
        notes = dict.fromkeys(loaded.notes if loaded else []) | self.public.notes
        passed = sum(result.status == "passed" for result in self.public.exercises.values())
        file = self.submission.file or Message("platform.no_file")
        lines = [
            f"{self.assignment.name} {translate(manifest.title)}: {file}",
            *self.submission.notes,
            *(note for note in notes if note not in self.submission.notes),
            Message("platform.public_passed", passed=passed, count=len(manifest.exercises)),
            Message("platform.points_are_hidden", cover=manifest.hidden_tests_cover),
        ]
        if self._leaderboard:
            rules = self._leaderboard.rules
            lines.append(
                translate(rules.NO_ENTRY)
                if self.auc is None
                else translate(rules.ENTRY).format(value=self.auc)
            )
        return lines

    def _provenance(self) -> dict[str, Any]:
        if not (loaded := self.hidden.loaded or self.public.loaded):
            return {}
        return {
            "confined": loaded.confinement.confined,
            "confinement": loaded.confinement.detail,
            "worker_memory_mib": self.assignment.manifest.limits.scale_memory_mib,
            "examples_sha256": self.hidden.loaded and self.hidden.loaded.examples_sha256,
        }


def _test(number: str, exercise: Exercise, run: TimedRun) -> dict[str, Any]:
    result, is_hidden = run.exercises.get(exercise.name), run.kind == "hidden"
    return {
        "name": str(Message(f"platform.{run.kind}_test", name=exercise.name)),
        "number": number,
        "visibility": "after_published" if is_hidden else "visible",
        "status": "passed" if result and result.status == "passed" else "failed",
        "score": result.score if result and is_hidden else 0,
        "max_score": exercise.points if is_hidden else 0,
        "output": _feedback(result, is_hidden) if result else str(_UNFINISHED),
        "extra_data": {"status": result.status, "mistake": result.mistake} if result else {},
    }


def _feedback(result: ExerciseResult, with_points: bool) -> str:
    advice = [translate(result.message), *clue_lines(result)]
    if result.fix_first:
        advice.insert(0, Message("feedback.fix_first", names=result.fix_first))
    if result.follow_through:
        advice.append(follow_through_note(result))
    details: list[str] = []
    if evidence := result.evidence:
        for label, texts in labelled(evidence).items():
            details += [
                Message("common.labelled", label=label, text=one_line(text))
                for text in texts
                if text
            ]
    tests: list[str] = []
    for test in result.tests if result.status != "unattempted" else ():
        line = Message(
            "common.labelled", label=status_word(test.status), text=translate(test.title)
        )
        share = Message("platform.share", score=test.score, maximum=test.max_score)
        tests.append(
            Message("common.with_remark", text=line, remark=share) if with_points else line
        )
    return "\n\n".join(filter(None, map(_as_lines, (advice, details, tests))))


def _as_lines(texts: Iterable[str]) -> str:
    return "\n".join(printable(text) for text in texts if text)
