"""Turns one attempt's result into a score, with lateness, written marks and overrides."""

from collections import defaultdict
from collections.abc import Sequence

from autograder.gradebook.decisions import Overrides, Score
from autograder.gradebook.enrolment import Enrolment
from autograder.gradebook.fingerprint import fingerprint
from autograder.gradebook.lateness import LatenessFinder
from autograder.gradebook.receive import STILL_COUNTS
from autograder.gradebook.record import Basis, HandIn
from autograder.gradebook.scores import StudentScore, WrittenScore
from autograder.gradebook.sheets.owners import SheetOwners
from autograder.gradebook.store import Store
from autograder.gradebook.written.answers import MarkBook, student_cautions
from autograder.messages import Message, has_id
from autograder.result import Result

# With these cautions, intake has already told staff that the file holds no answers.
_SAYS_UNWRITTEN = ("intake.untouched_stub", "intake.no_definitions")


class Scorer:
    """Scores one student at a time, and gathers what staff should be told about the class."""

    def __init__(
        self,
        store: Store,
        overrides: Overrides,
        marks: MarkBook,
        sheets: SheetOwners,
        *,
        is_trial: bool = False,
    ) -> None:
        """With `is_trial`, find what attempts would give, without noting that they count."""
        self._store, self._record = store, store.record
        self._marks, self._sheets, self._is_trial = marks, sheets, is_trial
        self.lateness = LatenessFinder(store.record, overrides)
        self.policy = self.lateness.policy
        self.waivers = {waiver.exercise: waiver for waiver in overrides.waiver}
        self.override_cautions: list[str] = []
        self.near_misses = 0
        # This holds the overrides by student and exercise. The final score's exercise is None.
        self._overrides: dict[str, dict[str | None, Score]] = defaultdict(dict)
        for override in overrides.score:
            self._overrides[override.student][override.exercise] = override

    def score(
        self, enrolment: Enrolment, rival_answers: Sequence[WrittenScore] = ()
    ) -> StudentScore:
        """Return a student's score after near misses, waivers, lateness and overrides."""
        person, hand_in = enrolment.person, enrolment.hand_in
        student_score = StudentScore(
            person.id, person.name, "missing", is_unmatched=enrolment.is_unmatched
        )
        student_score.extension = self.lateness.describe_extension(person)
        student_score.is_marked_by_hand = self._is_marked_by_hand(person.id)
        if enrolment.is_unmatched:
            student_score.cautions.append(Message("gradebook.not_on_roster"))
        student_score.cautions += [*enrolment.cautions, *person.cautions]
        if hand_in is None:
            student_score.exercises = dict.fromkeys(self._record.exercises, 0.0)
            self._add_up(student_score, sha256="")
            return student_score

        student_score.cautions += [
            caution
            for caution in hand_in.cautions
            if self._record.keep == "latest" or not has_id(caution, *STILL_COUNTS)
        ]
        student_score.attempt, student_score.attempts = enrolment.number, len(enrolment.attempts)
        student_score.written = self._marks.scores_of(enrolment.attempts[: enrolment.number])
        student_score.counts_written = self._record.written
        student_score.rival_answers = list(rival_answers)
        student_score.cautions += student_cautions(student_score)
        student_score.file_notes, student_score.not_graded = hand_in.notes, hand_in.not_graded
        if damage := self._store.damage(hand_in):
            student_score.cautions.append(damage)
        wanted = fingerprint(self._record, hand_in, enrolment.sheet_of(hand_in))
        result = self._store.result_for(person.id, wanted)
        if result and self._record.near_miss and not result.located:
            # Only the search for suspect lines finds near misses, so the score is not known yet.
            student_score.cautions.append(Message("gradebook.near_misses_not_sought"))
            result = None
        if result:
            if not self._is_trial:
                self._store.adopt(result)
            self._take_result(student_score, hand_in, result)
            self._sheets.review(student_score, enrolment, result)
            self._lift_near_misses(student_score, result)
        elif student_score.is_marked_by_hand:
            student_score.state = "pending"
            student_score.exercises = dict.fromkeys(self._record.exercises, 0.0)
        else:
            student_score.state = "pending"
            student_score.cautions.append(Message("gradebook.pending"))
            return student_score
        self._apply_waivers(student_score)
        if caution := self.lateness.find(student_score, enrolment):
            self.add_override_caution(student_score, caution)
        self._add_up(student_score, hand_in.sha256)
        return student_score

    def _is_marked_by_hand(self, student: str) -> bool:
        overrides = self._overrides[student]
        unmarked = self._record.exercises.keys() - overrides.keys() - self.waivers.keys()
        return None in overrides or bool(overrides and not unmarked)

    def _take_result(self, student_score: StudentScore, hand_in: HandIn, result: Result) -> None:
        """Copy in the tests' scores, with a caution if nothing could be run or nothing worked."""
        student_score.state = "flagged" if hand_in.problem else "graded"
        student_score.result = result
        student_score.exercises = {exercise.name: exercise.score for exercise in result.exercises}
        student_score.cautions += result.cautions
        if hand_in.problem:
            _, problem = hand_in.problem
            if not student_score.is_marked_by_hand:
                student_score.cautions.append(problem)
                if self._overrides[student_score.student]:
                    student_score.cautions.append(Message("gradebook.partly_marked"))
        elif all(exercise.status == "error" for exercise in result.exercises):
            first = result.exercises[0].message
            student_score.cautions.append(Message("gradebook.every_exercise_errs", message=first))
        elif all(exercise.status == "unattempted" for exercise in result.exercises):
            is_told = any(has_id(caution, *_SAYS_UNWRITTEN) for caution in hand_in.cautions)
            if not is_told:
                student_score.cautions.append(Message("gradebook.every_exercise_unattempted"))

    def _lift_near_misses(self, student_score: StudentScore, result: Result) -> None:
        """Raise each near miss to the class's share of its points."""
        percent = self._record.near_miss
        for exercise in result.exercises:
            if not exercise.near_miss:
                continue
            self.near_misses += 1
            name, least = exercise.name, round(exercise.max_score * percent / 100, 2)
            if least <= exercise.score:
                continue
            student_score.exercises[name] = least
            student_score.changed[name] = "near_miss"
            # A waiver or an override will replace this score, and is then all that is mentioned.
            if name not in self.waivers and name not in self._overrides[student_score.student]:
                student_score.adjustments.append(
                    Message(
                        "gradebook.near_miss",
                        exercise=name,
                        percent=percent,
                        score=least,
                        before=exercise.score,
                    )
                )

    def _apply_waivers(self, student_score: StudentScore) -> None:
        for name, waiver in self.waivers.items():
            student_score.exercises[name] = self._record.exercises[name]
            student_score.changed[name] = "waived"
            student_score.adjustments.append(
                Message("gradebook.waived", exercise=name, reason=waiver.reason)
            )

    def _add_up(self, student_score: StudentScore, sha256: str) -> None:
        """Set the final score. `sha256` identifies the student's work, if there is any."""
        overrides = self._overrides[student_score.student]
        student_score.is_overridden = bool(overrides)
        for name, override in overrides.items():
            if student_score.changed.get(name or "") == "waived":
                caution = Message("gradebook.override_waived", exercise=name)
                self.add_override_caution(student_score, caution)
            elif name:
                replaced = Basis(student_score.exercises[name], sha256)
                self._note_override(student_score, override, replaced)
                student_score.exercises[name] = override.score
                student_score.changed[name] = "overridden"
        earned = round(sum(student_score.exercises.values(), 0.0) + student_score.written_points, 2)
        days_late = student_score.days_late
        if self.policy and days_late:
            cost = self.policy.penalty(days_late, self._record.full_marks)
            student_score.penalty = min(earned, cost)
        student_score.score = round(earned - student_score.penalty, 2)
        if final := overrides.get(None):
            self._note_override(student_score, final, Basis(student_score.score, sha256))
            student_score.score, student_score.penalty = final.score, 0
            student_score.has_final_override = True
        elif days_late and student_score.penalty:
            student_score.adjustments.append(
                Message("gradebook.late", count=days_late, penalty=student_score.penalty)
            )

    def _note_override(self, student_score: StudentScore, override: Score, replaced: Basis) -> None:
        """Tell the student of an override, and tell staff if what it replaces has changed."""
        student_score.adjustments.append(_adjustment(override))
        if self._is_trial:
            return
        if student_score.state == "pending" and override.key in self._record.overridden:
            return  # Without a result, nothing is known of what the override replaces now.
        first_replaced = self._record.overridden.setdefault(override.key, replaced)
        if first_replaced != replaced:
            self.add_override_caution(student_score, _overtaken(override, first_replaced, replaced))

    def add_override_caution(self, student_score: StudentScore, caution: str) -> None:
        """Add a caution about an override, both to the student's cautions and to the class's."""
        student_score.cautions.append(caution)
        self.override_cautions.append(
            Message("gradebook.about_student", student=student_score.label, caution=caution)
        )


def _adjustment(override: Score) -> str:
    """Return the line that tells a student of an override."""
    exercise, score, reason = override.exercise, override.score, override.reason
    if exercise:
        return Message("gradebook.exercise_set", exercise=exercise, score=score, reason=reason)
    return Message("gradebook.final_set", score=score, reason=reason)


def _overtaken(override: Score, first: Basis, current: Basis) -> str:
    """Return the caution that an override no longer replaces what it first replaced."""
    exercise, score, before, after = override.exercise, override.score, first.score, current.score
    is_new_work = first.sha256 != current.sha256
    if exercise and is_new_work:
        return Message(
            "gradebook.exercise_resubmitted",
            exercise=exercise,
            score=score,
            before=before,
            after=after,
        )
    if exercise:
        return Message(
            "gradebook.exercise_rescored",
            exercise=exercise,
            score=score,
            before=before,
            after=after,
        )
    if is_new_work:
        return Message("gradebook.final_resubmitted", score=score, before=before, after=after)
    return Message("gradebook.final_rescored", score=score, before=before, after=after)
