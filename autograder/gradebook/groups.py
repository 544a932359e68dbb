"""Groups a class's failures by how the code behaves, whether or not the mistake has a name."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping

from autograder.gradebook.causes import FORBIDDEN_IMPORT, root_cause
from autograder.gradebook.scores import FailureGroup, GroupMember, StudentScore
from autograder.messages import Message, in_language
from autograder.messages.storage import message_data
from autograder.result import ExerciseResult

# An id has no vowels, so that it spells nothing, and no characters that look alike.
_ID_CHARACTERS = "bcdfghjkmnpqrstvwxz23456789"
_ID_LENGTH = 6
# Each of these causes is one fault, in whichever exercise it shows.
_SAME_IN_ANY_EXERCISE = (
    "comparison.returned_none",
    "feedback.changes_argument",
    "feedback.input",
    "feedback.missing_indented",
    "feedback.missing_misnamed",
    "feedback.not_python",
    "feedback.syntax_error",
)
# These are the names and numbers by which two errors of one kind differ.
_PARTICULARS = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`|\d+""")
_SUGGESTION = re.compile(r"\. Did you mean.*")
# Evidence shows only the shape of a large array, so there the message tells values apart.
_UNSHOWN_ARRAY = "<array of shape"


def group_failures(
    students: Iterable[StudentScore], shared_hints: Mapping[str, str]
) -> list[FailureGroup]:
    """Return the groups of wrong answers, those with the most students first.

    `shared_hints` maps the name of a mistake to the hint that it shares with others of its kind.
    """
    groups: dict[str, FailureGroup] = {}
    for student_score in students:
        if student_score.state != "graded" or student_score.result is None:
            continue
        for exercise in student_score.result.exercises:
            if exercise.status in ("passed", "unattempted"):
                continue
            hint = shared_hints.get(exercise.mistake or "", exercise.hint)
            with in_language(None):  # Staff's comments are kept under these ids.
                group_id = _short_id(["hint", hint] if hint else _behaviour(exercise))
            group = groups.setdefault(group_id, FailureGroup(group_id, hint))
            group.members.append(GroupMember(student_score, exercise))
    return sorted(groups.values(), key=lambda group: (-len(group.students), not group.hint))


def _behaviour(exercise: ExerciseResult) -> list[object]:
    """Return what unnamed failures must share to be one group. It holds none of their source."""
    cause, evidence = root_cause(exercise.message), exercise.evidence
    if isinstance(cause, Message):
        if cause.id in _SAME_IN_ANY_EXERCISE:
            return [cause.id]
        if cause.id in FORBIDDEN_IMPORT:
            return [cause.id, cause.parameters["module"]]
        if cause.id == "feedback.calls_unwritten":
            return [cause.id, cause.parameters["name"]]
    if exercise.status == "timeout":
        return [exercise.name, exercise.status, evidence.title if evidence else ""]
    if exercise.status == "failed" and evidence and evidence.actual:
        is_unshown = _UNSHOWN_ARRAY in evidence.actual
        value = [_wordless(evidence.actual), _wordless(cause) if is_unshown else ""]
        return [exercise.name, _wordless(evidence.title), evidence.calls, value]
    return [exercise.name, exercise.status, _kind_of_error(cause)]


def _kind_of_error(cause: str) -> list[str]:
    """Return an error without its particulars. A result of linlab 0.1.0 has only the words."""
    if not isinstance(cause, Message):
        return [_without_particulars(cause)]
    error, text = (str(cause.parameters.get(name, "")) for name in ("error", "text"))
    return [cause.id, error, _without_particulars(text)]


def _without_particulars(text: str) -> str:
    return _PARTICULARS.sub("", _SUGGESTION.sub(".", text))


def _wordless(text: str) -> object:
    """Return a message as its data, so that rewording or translating it changes no group's id."""
    return message_data(text) if isinstance(text, Message) else text


def _short_id(behaviour: list[object]) -> str:
    number = int.from_bytes(hashlib.sha256(json.dumps(behaviour, sort_keys=True).encode()).digest())
    base = len(_ID_CHARACTERS)
    return "".join(_ID_CHARACTERS[number // base**place % base] for place in range(_ID_LENGTH))
