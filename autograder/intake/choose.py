"""Finds the work among one student's files, by what they define."""

import re
from dataclasses import dataclass, field, replace

from autograder.course.answers import ANSWERS_NAME
from autograder.course.layout import Assignment, other_modules
from autograder.course.questions import load_questions
from autograder.intake.candidates import Candidate, CandidateReader
from autograder.intake.entries import RefusedError
from autograder.intake.listing import attempt_of
from autograder.intake.submitted import SubmittedFile
from autograder.intake.unpack import Unpacked
from autograder.intake.versions import narrow_down
from autograder.intake.written import WrittenAnswers, find_answers, is_named_as_answers
from autograder.messages import Message, has_id
from autograder.messages.text import listed, sentences
from autograder.result import Status
from autograder.submissions.submission import Submission

MAX_CODE_FILES = 1000
_MOST_NAMED = 5
_DOCUMENT = re.compile(r"\.(pdf|docx?|wps|odt|pages|rtf|html?|jpe?g|png|lnk|url)$", re.IGNORECASE)
# Another assignment's module may define this many of this assignment's exercises by coincidence.
_MOST_SHARED_NAMES = 2


@dataclass(frozen=True)
class Choice:
    """The work that was found among one student's files, and what became of the other files."""

    submission: Submission
    # This is the file that was chosen or, if none was, the last one that was handed in.
    upload: SubmittedFile | None
    # Cautions tell staff what to look at.
    cautions: list[str] = field(default_factory=list)
    not_graded: list[str] = field(default_factory=list)
    # These are the other files that the work uses, named as they are shown to people.
    used: list[str] = field(default_factory=list)
    written: WrittenAnswers = field(default_factory=WrittenAnswers)


class Chooser:
    """Picks the file to grade for one assignment, without running any student's code."""

    def __init__(self, assignment: Assignment, encoding: str | None) -> None:
        self._assignment, self._encoding = assignment, encoding
        self.is_problem_set = assignment.is_problem_set
        self.questions = load_questions(assignment)
        self._reader = CandidateReader(assignment, encoding)
        self._module_name = assignment.filename.lower()
        self._other_modules = {f"{module.lower()}.py" for module in other_modules(assignment)}

    def choose(self, uploads: list[SubmittedFile]) -> Choice:
        """Return the work among one student's files, or a submission that says why it has none."""
        last = max(uploads, key=lambda file: (attempt_of(file), file.serial), default=None)
        unpacked = Unpacked()
        try:
            unpacked.add(uploads)
            choice = self._among(unpacked)
        except RefusedError as error:
            refusal = _nothing("error", Message("intake.refused", reason=error.message))
            return replace(refusal, upload=last)
        except MemoryError:
            refusal = _nothing("error", Message("intake.out_of_memory"))
            return replace(refusal, upload=last)
        names = [question.name for question in self.questions]
        written = find_answers(unpacked.files, names, self._encoding)
        graded = [choice.submission.file, *choice.used, *written.used]
        if written.file or not names:
            graded += _written_answers(unpacked)
        not_graded = [name for name in _all_names(unpacked) if name not in graded]
        choice = replace(choice, not_graded=not_graded, written=written)
        if choice.upload is None:
            return replace(choice, upload=last)
        is_told = any(has_id(text, "intake.later_attempt_barely_begun") for text in choice.cautions)
        if last and attempt_of(last) > attempt_of(choice.upload) and not is_told:
            choice.cautions.append(Message("intake.earlier_attempt_counts"))
        return _with_notes_on_files(choice)

    def _among(self, unpacked: Unpacked) -> Choice:
        """Choose written work, or else an unwritten module, or else say why there is neither."""
        candidates = self._reader.read_all(unpacked, MAX_CODE_FILES)
        if self.questions:  # A written answer may quote code.
            candidates = [other for other in candidates if not is_named_as_answers(other.file)]
        if any(candidate.name == self._module_name for candidate in candidates):
            candidates = [other for other in candidates if other.name not in self._other_modules]
        problems = _problems_of(candidates)
        unread = unpacked.failures + [message for status, message in problems if status == "error"]
        unread = unread[:_MOST_NAMED]
        if work := [candidate for candidate in candidates if candidate.written]:
            return self._best(_of_this_assignment(work), unread, unpacked)
        # A file that could not be read may hold the work, so a stub is not graded in its place.
        if unread:
            return _nothing("error", sentences(*unread))
        if modules := list(filter(self._could_be_the_module, candidates)):
            return self._best_unwritten(modules, unpacked)
        if problems:
            return _nothing(*problems[0])
        if names := _all_names(unpacked):
            causes = [found[1] for other in candidates if (found := other.submission.problem)]
            no_work = Message("intake.no_work", files=listed(names))
            return _nothing("unattempted", sentences(no_work, *causes[:_MOST_NAMED]))
        return _nothing("unattempted", Message("intake.nothing_handed_in"))

    def _best(self, work: list[Candidate], unread: list[str], unpacked: Unpacked) -> Choice:
        """Choose the version that the evidence points to, or none if it points to several."""
        best, reasons = narrow_down(work, self._module_name)
        if any(best[0].differs_from(other) for other in best[1:]):
            tied = listed(sorted(candidate.shown for candidate in best))
            return _nothing("error", Message("intake.unclear_choice", files=tied))
        chosen = self._reader.with_own_files(best[0], unpacked)
        cautions = _cautions_on_rivals(chosen, work, reasons) + unread
        notes = chosen.submission.notes
        cautions += [note for note in notes if has_id(note, "submission.read_from_export")]
        return _choice_of(chosen, cautions)

    def _could_be_the_module(self, candidate: Candidate) -> bool:
        """Say whether an unwritten file is the stub, or may get its functions without `def`."""
        if candidate.submission.problem or not candidate.is_surely_code:
            return False
        names = "|".join(self._assignment.exercise_names)
        assigns = re.search(rf"(?m)^({names}) *=", candidate.submission.source)
        return bool(candidate.defined or assigns or candidate.name == self._module_name)

    def _best_unwritten(self, modules: list[Candidate], unpacked: Unpacked) -> Choice:
        """Choose the module that defines the most exercises, and of those the latest."""
        best = max(modules, key=lambda candidate: (candidate.defined, candidate.attempt))
        chosen = self._reader.with_own_files(best, unpacked)
        return _choice_of(chosen, _cautions_on_unwritten(chosen, unpacked))


def _all_names(unpacked: Unpacked) -> list[str]:
    return [file.entry.shown for file in unpacked.files] + unpacked.clutter


def _written_answers(unpacked: Unpacked) -> list[str]:
    """Name the files of written answers, which belong in a hand-in though they are never run."""
    return [file.entry.shown for file in unpacked.files if file.entry.name == ANSWERS_NAME]


def _problems_of(candidates: list[Candidate]) -> list[tuple[Status, str]]:
    """Return the problems of the files that may hold the work. Any other need not be code."""
    return [
        candidate.submission.problem
        for candidate in candidates
        if candidate.submission.problem and candidate.may_hide_work
    ]


def _of_this_assignment(work: list[Candidate]) -> list[Candidate]:
    """Drop other assignments' modules, which may share an exercise's name or two with this one.

    A file with so few exercises is still kept if it defines at least half as many as the fullest
    file, since the student may have written no more.
    """
    half_of_fullest = max(candidate.defined for candidate in work) / 2
    return [
        candidate
        for candidate in work
        if candidate.defined > _MOST_SHARED_NAMES or candidate.defined >= half_of_fullest
    ]


def _cautions_on_rivals(
    chosen: Candidate, work: list[Candidate], reasons: dict[str, str]
) -> list[str]:
    """Point out the work that differs from the chosen file, and say why it was passed over.

    An earlier attempt is meant to be replaced, so it is pointed out only if it has more answers.
    """
    rivals = [
        rival
        for rival in work
        if rival is not chosen and rival.differs_from(chosen) and rival.shown not in chosen.used
        if rival.attempt >= chosen.attempt or rival.written - chosen.written
    ]
    if not rivals:
        return []
    others = listed([rival.shown for rival in rivals])
    parts: list[str] = [Message("intake.other_work", file=chosen.shown, others=others)]
    parts += dict.fromkeys(reasons[rival.shown] for rival in rivals if rival.shown in reasons)
    fullest = max(rivals, key=lambda rival: len(rival.written - chosen.written))
    if names := sorted(fullest.written - chosen.written):
        lacks = Message("intake.lacks_answers", other=fullest.shown, file=chosen.shown, names=names)
        parts.append(lacks)
    cautions = [sentences(*parts)]
    if any(rival.attempt > chosen.attempt for rival in rivals):
        cautions.append(Message("intake.later_attempt_barely_begun"))
    return cautions


def _cautions_on_unwritten(chosen: Candidate, unpacked: Unpacked) -> list[str]:
    """Point out a module that defines no exercise, or a stub that has other files beside it."""
    if not chosen.defined:
        return [Message("intake.no_definitions", file=chosen.shown)]
    # The work may be in a PDF, or only in Jupyter's checkpoint.
    # Only the first few are named, so documents come before the many files of a bundle.
    expected = {chosen.shown, *chosen.used, *_written_answers(unpacked)}
    others = [file.entry.shown for file in unpacked.files if file.entry.shown not in expected]
    others.sort(key=lambda name: not _DOCUMENT.search(name))
    others += [name for name in unpacked.clutter if ".ipynb_checkpoints" in name]
    if not others:
        return []
    return [Message("intake.untouched_stub", file=chosen.shown, others=listed(others))]


def _with_notes_on_files(choice: Choice) -> Choice:
    """Begin the student's notes by saying which of the other files were graded."""
    file = choice.submission.file
    notes: list[str] = []
    if choice.not_graded:
        notes.append(Message("intake.graded_and_not", file=file, others=listed(choice.not_graded)))
    if choice.used:
        notes.append(Message("intake.graded_with", file=file, others=listed(choice.used, 10)))
    submission = replace(choice.submission, notes=(*notes, *choice.submission.notes))
    return replace(choice, submission=submission)


def _choice_of(chosen: Candidate, cautions: list[str]) -> Choice:
    return Choice(chosen.submission, chosen.file, cautions, used=list(chosen.used))


def _nothing(status: Status, message: str) -> Choice:
    """Return the choice of no file, for which every exercise gets this status and message."""
    return Choice(Submission("", None, problem=(status, message)), None)
