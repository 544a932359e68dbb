"""Gives each student the one hand-in that counts for them."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from autograder.course.problems.variants import sheet_id
from autograder.errors import LinlabError
from autograder.gradebook.attempts.listing import Attempt, AttemptLister
from autograder.gradebook.matching import Match, Matcher
from autograder.gradebook.record import ClassRecord, HandIn, Keep, Person
from autograder.gradebook.store import Store
from autograder.intake.submitted import Submitter
from autograder.messages import Message


@dataclass
class Enrolment:
    """A student of the class, with the hand-in that counts for them and who submitted it."""

    person: Person
    hand_in: HandIn | None = None
    sender: Submitter | None = None
    is_unmatched: bool = False
    cautions: list[str] = field(default_factory=list)
    # These submitted the hand-ins that do not count. A platform may know the student only as one
    # of them.
    other_senders: list[Submitter] = field(default_factory=list)
    # These are all of the student's attempts, oldest first.
    attempts: list[Attempt] = field(default_factory=list)
    # In a problem set, the work may answer the sheet of any of these ids. The first is the default.
    sheet_ids: list[str] = field(default_factory=list)
    # These students share the hand-in, and so the sheet.
    sheet_sharers: list[str] = field(default_factory=list)

    def sheet_of(self, hand_in: HandIn) -> str:
        """Return the id whose numbers one of the student's attempts is graded with, if any is."""
        return hand_in.sheet if hand_in.sheet in self.sheet_ids else "".join(self.sheet_ids[:1])

    @property
    def number(self) -> int:
        """The number of the attempt that counts, from 1, or 0 if there is none."""
        numbered = enumerate(self.attempts, 1)
        return next((number for number, one in numbered if one.hand_in is self.hand_in), 0)

    def counting(self, attempt: Attempt) -> "Enrolment":
        """Return the enrolment as it is if this one of its attempts counts."""
        senders = [*self.other_senders, *filter(None, [self.sender])]
        others = [sender for sender in senders if sender != attempt.sender]
        return dataclasses.replace(
            self, hand_in=attempt.hand_in, sender=attempt.sender, other_senders=others
        )


def enrol_class(record: ClassRecord) -> dict[str, Enrolment]:
    """Return the enrolments of `enrol_everyone`, without the students whom staff have removed."""
    enrolments = enrol_everyone(record)
    for student in record.removed:
        enrolments.pop(student, None)
    return enrolments


def enrol_everyone(record: ClassRecord) -> dict[str, Enrolment]:
    """Return an enrolment for everyone who is on the roster or handed in, sorted by student id."""
    renamed = current_ids(record)
    enrolments: dict[str, Enrolment] = {}
    for person in record.roster or []:
        if person.id in renamed:
            person = replace(person, id=renamed[person.id], aliases=(*person.aliases, person.id))
        enrolments[person.id] = Enrolment(person)
    roster_ids = {person.id.casefold() for person in record.roster or []}
    for hand_in, submitter, match in _match_submitters(record):
        is_taken = submitter.id.casefold() in roster_ids
        unlisted = f"unmatched-{submitter.id}" if is_taken else submitter.id
        for matched in [person.id for person in match.people] or [unlisted]:
            student = renamed.get(matched, matched)
            if student not in enrolments:
                person = Person(student, submitter.name)
                enrolments[student] = Enrolment(person, is_unmatched=record.roster is not None)
            # By renaming work that matched nobody, staff have said whose it is.
            if match.doubt and (match.people or student == matched):
                enrolments[student].cautions.append(match.doubt)
            _assign(enrolments[student], hand_in, submitter, record.keep)
    if record.variants is not None:
        _give_sheets(enrolments)
    lister = AttemptLister(record)
    for student, enrolment in enrolments.items():
        if enrolment.attempts:
            enrolment.attempts = lister.with_earlier(enrolment.attempts)
        # Scoring finds the best attempt, and notes it in the record.
        if record.keep == "best" and (key := record.counted.get(student)):
            for attempt in enrolment.attempts:
                if attempt.key == key:
                    enrolments[student] = enrolment.counting(attempt)
    return dict(sorted(enrolments.items()))


def _give_sheets(enrolments: dict[str, Enrolment]) -> None:
    """List the ids that a student goes by. A group goes by those of all of its members."""
    groups = defaultdict(list)
    for _, enrolment in sorted(enrolments.items()):
        groups[id(enrolment.hand_in or enrolment)].append(enrolment)
    for members in groups.values():
        students = [member.person.id for member in members]
        aliases = [alias for member in members for alias in member.person.aliases]
        ids = [one for one in map(sheet_id, students + aliases) if one]
        for member in members:
            member.sheet_ids, member.sheet_sharers = ids, students


def current_ids(record: ClassRecord) -> dict[str, str]:
    """Map each renamed id to its new one, unless a later roster lists both."""
    listed = {person.id for person in record.roster or []}
    return {old: new for old, new in record.renamed.items() if not {old, new} <= listed}


def _match_submitters(record: ClassRecord) -> Iterator[tuple[HandIn, Submitter, Match]]:
    """Match every hand-in's submitters to the roster, ending with the hand-ins that should count.

    A match by name alone is withdrawn if another submitter on that platform fits the same student.
    """
    matcher = Matcher(record.roster or [])
    matches = [
        (hand_in, submitter, matcher.match(submitter))
        for hand_in in sorted(record.hand_ins, key=_precedence)
        for submitter in hand_in.senders
    ]
    fitting_ids: dict[tuple[Person, str], set[str]] = defaultdict(set)
    for _, submitter, match in matches:
        for person in match.people:
            fitting_ids[person, submitter.platform].add(submitter.id)
    for hand_in, submitter, match in matches:
        has_rival = any(len(fitting_ids[person, submitter.platform]) > 1 for person in match.people)
        if match.by_name and has_rival:
            match = Match([], doubt=Message("gradebook.another_fits", student=match.people[0].id))
        yield hand_in, submitter, match


def _precedence(hand_in: HandIn) -> tuple[bool, int, str]:
    """Rank a hand-in that can be run above one that cannot, and then a later one higher."""
    return bool(hand_in.sha256), hand_in.run, hand_in.time.isoformat() if hand_in.time else ""


def _assign(enrolment: Enrolment, hand_in: HandIn, submitter: Submitter, keep: Keep) -> None:
    """Make this the hand-in that counts, with a caution if it displaces different work."""
    earlier = enrolment.hand_in
    if earlier and earlier.sha256 != hand_in.sha256:
        if keep == "latest":
            enrolment.cautions.append(_two_submissions(hand_in, earlier))
        elif earlier.file and hand_in.file:
            caution = Message("gradebook.two_attempts", file=hand_in.file, other=earlier.file)
            enrolment.cautions.append(caution)
    enrolment.attempts.append(Attempt(hand_in, submitter))
    if enrolment.sender:
        enrolment.other_senders.append(enrolment.sender)
    enrolment.hand_in, enrolment.sender = hand_in, submitter


def _two_submissions(counted: HandIn, displaced: HandIn) -> str:
    if not displaced.file and not displaced.not_graded:
        return Message("gradebook.two_submissions_other_empty", file=counted.file)
    other = displaced.file or displaced.not_graded[0]
    return Message("gradebook.two_submissions", file=counted.file, other=other)


def find_enrolment(store: Store, typed: str) -> Enrolment:
    """Return the one student whose id, login, address or name was typed, or raise LinlabError."""
    enrolments = enrol_class(store.record)
    if typed in enrolments:
        return enrolments[typed]
    if typed in store.record.removed:
        raise LinlabError(f"{typed} has been removed; bring them back with `linlab remove --undo`")
    matcher = Matcher(enrolment.person for enrolment in enrolments.values())
    people = matcher.by_id(typed) or matcher.match(Submitter("gradescope", typed, typed)).people
    if len(people) != 1:
        raise LinlabError(
            f"no one student is {typed!r}; the ids are in {store.folder / 'grades.csv'}"
        )
    return enrolments[people[0].id]


def find_people(matcher: Matcher, enrolment: Enrolment) -> list[Person]:
    """Find a student in another list, by their row of the roster or else by their submitters."""
    person, submitter = enrolment.person, enrolment.sender
    # Without a roster, a student goes by the platform's number, which is no student number.
    is_listed = submitter is None or person.id != submitter.id or person.aliases
    if is_listed and not enrolment.is_unmatched and (people := matcher.same_person(person)):
        return people
    for candidate in (*enrolment.other_senders, submitter):
        if candidate and (people := matcher.match(candidate).people):
            return people
    return []
