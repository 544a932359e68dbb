"""Adds a download's hand-ins to the stored class."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from autograder.course.problems.module import declared_sheet
from autograder.course.problems.typed import as_python
from autograder.gradebook.attempts.listing import attempt_key, is_same_work
from autograder.gradebook.matching import Matcher
from autograder.gradebook.record import Answer, ClassRecord, HandIn, StoredQuestion, submitter_key
from autograder.gradebook.store import Store
from autograder.intake.choose import Chooser
from autograder.intake.listing import attempt_of, original_name
from autograder.intake.submitted import Download, SubmissionFiles, SubmittedFile, Submitter
from autograder.intake.written import WrittenAnswers
from autograder.messages import Message, has_id
from autograder.messages.text import printable

# These cautions say that a stored hand-in still counts over the work in a later download.
STILL_COUNTS = ("gradebook.older_download", "gradebook.replaced_before")


def receive(download: Download, chooser: Chooser, store: Store, *, is_latest: bool = False) -> int:
    """Add a download's hand-ins to the record, and return how many earlier hand-ins are kept.

    A submitter's stored hand-in is kept if they are not in this download, or if the download's
    work is the older one. With `is_latest`, the download's work counts whatever its age.
    Every other attempt is stored too, so that `--keep best` can be turned on at any time.
    """
    record = store.record
    record.questions = [
        StoredQuestion(
            one.name, one.text, one.points, [(line.points, line.text) for line in one.marks]
        )
        for one in chooser.questions
    ]
    run = max((hand_in.run for hand_in in record.hand_ins), default=0) + 1
    matcher = Matcher(record.roster or [])
    arrived = [_store_hand_in(files, chooser, store, run) for files in download.parcels]
    for hand_in in arrived:
        in_moodle = [submitter for submitter in hand_in.senders if submitter.platform == "moodle"]
        people = [person for submitter in in_moodle for person in matcher.match(submitter).people]
        hand_in.listed_time = max((person.time for person in people if person.time), default=None)
    history = _History(record, is_latest)
    for files, latest in zip(download.parcels, arrived, strict=True):
        for earlier in _earlier_attempts(files, latest):
            attempt = _store_hand_in(earlier, chooser, store, run)
            for sender in attempt.senders:
                history.pass_over(attempt, sender)
    for hand_in in arrived:
        hand_in.senders = [sender for sender in hand_in.senders if history.admit(hand_in, sender)]
    kept = [hand_in for hand_in in record.hand_ins if hand_in.senders]
    record.hand_ins = kept + [hand_in for hand_in in arrived if hand_in.senders]
    record.left_out = sorted(download.left_out)
    return len(kept)


class _History:
    """Knows what each submitter has handed in before, and so which of two hand-ins is later."""

    def __init__(self, record: ClassRecord, is_latest: bool) -> None:
        self._record, self._is_latest = record, is_latest
        self._current = {
            submitter_key(submitter): hand_in
            for hand_in in record.hand_ins
            for submitter in hand_in.senders
        }
        self._superseded = defaultdict(list)
        for hand_in in record.superseded:
            self._superseded[submitter_key(hand_in.senders[0])].append(hand_in)
        self._known = {
            (submitter_key(hand_in.senders[0]), attempt_key(hand_in))
            for hand_in in (*record.superseded, *record.passed_over)
        }

    def pass_over(self, hand_in: HandIn, submitter: Submitter) -> None:
        """Store an attempt that is not its submitter's latest, unless it is stored already."""
        if (key := (submitter_key(submitter), attempt_key(hand_in))) not in self._known:
            self._known.add(key)
            self._record.passed_over.append(_as_earlier(hand_in, submitter))

    def admit(self, new: HandIn, submitter: Submitter) -> bool:
        """Say whether a hand-in counts for its submitter. If so, take them off their stored one."""
        stored = self._current.get(submitter_key(submitter))
        if stored is None:
            return True
        order = _order_by_platform(new, stored)
        is_same = is_same_work(new, stored)
        replaced = [
            old for old in self._superseded[submitter_key(submitter)] if is_same_work(new, old)
        ]
        was_replaced = not is_same and bool(replaced)
        for old in replaced:
            if old.answers is None and not _order_by_platform(new, old):
                old.answers = new.answers
        if not self._is_latest and (order < 0 or (not order and was_replaced)):
            if order:
                self.pass_over(new, submitter)
                caution = Message("gradebook.older_download")
            else:
                # Only staff can tell an old download from a student's return to their old work.
                caution = Message("gradebook.replaced_before")
            if caution not in stored.cautions:
                stored.cautions.append(caution)
            return False
        if is_same and not order and not self._is_latest:
            # Grading the same download again must not displace a file that was added after it.
            new.run = stored.run
            # Only Moodle's worksheet shows that the same work was uploaded again.
            if stored.listed_time not in (None, new.listed_time):
                self.pass_over(stored, submitter)
        elif not is_same or order:
            self._record.superseded.append(_as_earlier(stored, submitter))
        stored.senders = [
            other for other in stored.senders if submitter_key(other) != submitter_key(submitter)
        ]
        return True


def _as_earlier(hand_in: HandIn, submitter: Submitter) -> HandIn:
    cautions = [caution for caution in hand_in.cautions if not has_id(caution, *STILL_COUNTS)]
    return replace(hand_in, senders=[submitter], cautions=cautions)


def _order_by_platform(new: HandIn, stored: HandIn) -> int:
    """Return 1 if the platform shows that `new` is later, -1 if earlier, and 0 if neither."""
    if new.time and stored.time and (new.time.tzinfo is None) == (stored.time.tzinfo is None):
        times = [(new.time, stored.time)]
        if stored.answers is not None:
            times.append((new.answers_time or new.time, stored.answers_time or stored.time))
        for new_time, stored_time in times:
            if new_time != stored_time:
                return 1 if new_time > stored_time else -1
    elif new.serial and stored.serial and new.serial != stored.serial:
        return 1 if new.serial > stored.serial else -1
    return 0


def _earlier_attempts(files: SubmissionFiles, latest: HandIn) -> Iterator[SubmissionFiles]:
    """Yield a submitter's files as they stood after each timed attempt, other than `latest`.

    A file stands until one of its name is handed in, since an attempt may correct only one file.
    """
    times = sorted({attempt_of(file) for file in files.uploads})
    standing: list[SubmittedFile] = []
    for time in times if len(times) > 1 else []:
        new = [file for file in files.uploads if attempt_of(file) == time]
        names = {_name(file) for file in new}
        standing = [file for file in standing if _name(file) not in names] + new
        if time != times[-1] or new[0].time != latest.time:
            yield SubmissionFiles(list(files.senders), standing)


def _name(file: SubmittedFile) -> tuple[str, ...]:
    name, _ = original_name(file.entry.name)
    return *file.entry.parts[:-1], name


def _store_hand_in(files: SubmissionFiles, chooser: Chooser, store: Store, run: int) -> HandIn:
    """Choose the file to grade, save its sources, and return the hand-in that names them."""
    choice = chooser.choose(files.uploads)
    submission, submitted = choice.submission, choice.upload
    answered = choice.written.file
    is_answered_later = answered and submitted and attempt_of(answered) > attempt_of(submitted)
    return HandIn(
        senders=files.senders,
        run=run,
        file=submission.file,
        sha256="" if submission.problem else store.save_source(submission.source),
        problem=submission.problem,
        is_notebook=submission.is_notebook,
        files={path: store.save_source(data) for path, data in submission.files.items()},
        time=submitted.time if submitted else None,
        serial=max((file.serial for file in files.uploads), default=0),
        is_flagged_late=bool(submitted and submitted.is_late),
        notes=list(submission.notes),
        cautions=files.cautions + choice.cautions + choice.written.cautions,
        not_graded=choice.not_graded,
        answers=_store_answers(choice.written, store),
        answers_time=answered.time if answered and is_answered_later else None,
        sheet=declared_sheet(as_python(submission.source)) if chooser.is_problem_set else "",
    )


def _store_answers(written: WrittenAnswers, store: Store) -> dict[str, Answer]:
    answers = {}
    for question, text in written.texts.items():
        # An editor may change the spaces at the ends of lines, and the answer is still the same.
        text = printable("\n".join(line.rstrip() for line in text.split("\n")))
        pictures = written.pictures.get(question, {})
        stored = {name: store.save_source(data) for name, data in pictures.items()}
        answers[question] = Answer(store.save_source(text) if text else "", stored)
    return answers
