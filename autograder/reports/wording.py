"""The phrases about an exercise that several reports share."""

from autograder.messages import Message, has_id, translate
from autograder.messages.columns import padded
from autograder.messages.text import one_line
from autograder.result import Evidence, ExerciseResult, Status

_LONGEST_LINE = 200


def labelled(evidence: Evidence) -> dict[str, list[str]]:
    """Return the parts of a failure under their labels, for a report in plain text."""
    return {
        Message("feedback.label_test"): [translate(evidence.title)],
        Message("feedback.label_call"): evidence.calls,
        Message("feedback.label_compared"): [translate(evidence.what)],
        Message("feedback.label_expected"): [translate(evidence.expected)],
        Message("feedback.label_got"): [evidence.actual],
        Message("feedback.label_code"): evidence.traceback,
        Message("feedback.label_printed"): evidence.output.splitlines(),
    }


def evidence_lines(evidence: Evidence) -> list[str]:
    """Return the parts of a failure in two columns, with each label beside its first line."""
    return [
        f"{padded('' if number else label, 10)} {one_line(line)}"
        for label, lines in labelled(evidence).items()
        for number, line in enumerate(filter(None, lines))
    ]


def suspect_code(exercise: ExerciseResult) -> list[tuple[int, str]]:
    """Return the text of each suspect line, with its number in the file or in its cell."""
    return [
        ((excerpt.line_in_cell or excerpt.line) + offset, text.strip()[:_LONGEST_LINE])
        for excerpt in exercise.code
        for offset, text in enumerate(excerpt.text.split("\n"))
        if excerpt.line + offset in exercise.lines
    ]


def clue_lines(exercise: ExerciseResult) -> list[str]:
    """Return the clues and then the suspect lines, for a report in plain text."""
    quoted = [f"{number} | {one_line(code)}" for number, code in suspect_code(exercise)]
    return [*exercise.clues, *quoted] if exercise.clues else []


def follow_through_note(exercise: ExerciseResult) -> str:
    """Tell the student for which other exercises the reference answered."""
    if has_id(exercise.message, "problems.carried"):
        return exercise.message
    return Message("feedback.follow_through", names=exercise.follow_through)


def status_word(status: Status | None) -> str:
    """Return the word for a status. A test that has none was not run."""
    return Message(f"status.{status or 'not_run'}")


def change_word(change: str) -> str:
    """Return the words that replace a status when an exercise's score is not that of its tests."""
    return Message(f"status.{change}")
