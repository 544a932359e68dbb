"""Applies the roster, the deadline and the overrides to the stored results. Nothing is run."""

from msgspec.structs import replace

from autograder.gradebook.attempts import best
from autograder.gradebook.decisions import Overrides, with_new_ids
from autograder.gradebook.enrolment import Enrolment, current_ids, enrol_class, enrol_everyone
from autograder.gradebook.groups import group_failures
from autograder.gradebook.overrides import OVERRIDES_NAME
from autograder.gradebook.scorer.student import Scorer
from autograder.gradebook.scores import ClassScores, FailureGroup, StudentScore
from autograder.gradebook.sheets.owners import SheetOwners
from autograder.gradebook.store import Store
from autograder.gradebook.written.answers import MarkBook, class_cautions
from autograder.messages import Message
from autograder.messages.text import listed


def score_class(store: Store, overrides: Overrides) -> ClassScores:
    """Return every student's final score.

    This also notes in `store.record` what each new override replaces, and which attempts count. It
    writes no file.
    """
    record, enrolments = store.record, enrol_class(store.record)
    overrides = with_new_ids(overrides, current_ids(record))
    marks, sheets = MarkBook(store), SheetOwners(store, enrolments)
    scorer = Scorer(store, overrides, marks, sheets)
    # A final score by hand would make all attempts equal, so they are compared without it.
    on_exercises = [override for override in overrides.score if override.exercise]
    trier = Scorer(store, replace(overrides, score=on_exercises), marks, sheets, is_trial=True)
    record.counted = {}
    students = [_score(store, enrolment, scorer, trier) for enrolment in enrolments.values()]
    current = {given.key for kind in (overrides.score, overrides.lateness) for given in kind}
    record.overridden = {key: basis for key, basis in record.overridden.items() if key in current}
    groups = group_failures(students, record.shared_hints)
    for student_score in students:
        if student_score.state == "graded" and student_score.awaits_marks:
            student_score.state = "unmarked"
    cautions: list[str] = [
        Message("gradebook.stranger", file=OVERRIDES_NAME, student=student)
        for student in overrides.strangers([*enrolments, *record.removed])
    ]
    everyone = enrol_everyone(record) if record.removed else {}
    removed = [everyone[student].person for student in record.removed if student in everyone]
    if removed:
        ids = listed([person.id for person in removed], 20)
        cautions.append(Message("gradebook.removed", students=ids))
    cautions += scorer.lateness.class_cautions() + _deliver_comments(overrides, groups)
    cautions += [*class_cautions(students), *sheets.class_cautions()]
    if record.written and not record.questions:
        cautions.append(Message("marking.no_questions"))
    return ClassScores(
        record.assignment,
        record.title,
        record.full_marks,
        record.exercises,
        students,
        is_minimal=record.feedback == "minimal",
        policy=scorer.policy.describe() if scorer.policy else "",
        waived=list(scorer.waivers),
        cautions=cautions,
        left_out=record.left_out,
        override_cautions=scorer.override_cautions,
        groups=groups,
        near_misses=_describe_near_misses(scorer.near_misses, record.near_miss),
        removed=removed,
        keeps_best=record.keep == "best",
        questions={one.name: one.points for one in record.questions if record.written},
    )


def _score(store: Store, enrolment: Enrolment, scorer: Scorer, trier: Scorer) -> StudentScore:
    """Score the attempt that counts, which under `--keep best` is found by trying each."""
    attempts = enrolment.attempts
    if store.record.keep == "latest" or len(attempts) < 2:
        return scorer.score(enrolment)
    trials, cautions = [], []
    for number, attempt in enumerate(attempts, 1):
        trial = best.Trial(number, attempt, trier.score(enrolment.counting(attempt)))
        damage = "" if trial.outcome.result else store.damage(attempt.hand_in)
        if damage and number < len(attempts):
            cautions.append(damage)
        else:
            trials.append(trial)
    if ungraded := [trial for trial in trials if trial.outcome.result is None]:
        # The best is not known yet, so the student is pending as if that attempt counted.
        student_score = scorer.score(enrolment.counting(ungraded[-1].attempt))
        student_score.cautions.append(Message("gradebook.attempts_ungraded"))
        return student_score
    chosen = best.best_of(trials)
    if chosen.number < len(attempts):
        store.record.counted[enrolment.person.id] = chosen.attempt.key
    rivals = best.could_win_once_marked(trials, chosen)
    unmarked = [answer for rival in rivals for answer in rival.outcome.unmarked]
    student_score = scorer.score(enrolment.counting(chosen.attempt), unmarked)
    if len(trials) > 1:
        student_score.attempt_note = best.describe(trials, chosen, len(attempts))
    for caution in (*cautions, *best.cautions_on(trials, chosen)):
        scorer.add_override_caution(student_score, caution)
    return student_score


def _deliver_comments(overrides: Overrides, groups: list[FailureGroup]) -> list[str]:
    """Give each comment to its group's students. Return a caution for each that has no group."""
    comments = {comment.group_id: comment.text.strip() for comment in overrides.comment}
    for group in groups:
        if group.id in comments:
            group.comment = comments.pop(group.id)
            for student_score, exercise in group.members:
                student_score.comments[exercise.name] = group.comment
    return [
        Message("gradebook.comment_without_group", file=OVERRIDES_NAME, group=group_id)
        for group_id in comments
    ]


def _describe_near_misses(count: int, percent: float) -> str:
    if not count:
        return ""
    if percent:
        return Message("gradebook.near_misses_lifted", count=count, percent=percent)
    return Message("gradebook.near_misses", count=count)
