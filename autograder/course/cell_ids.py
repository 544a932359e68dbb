"""Gives a lab notebook's cells ids that outlast edits of the handout.

An updated notebook is merged into a student's copy by these ids. So an id comes from the cell's
role and the exercise or experiment that it belongs to, never from its wording or its position in
the whole notebook.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from autograder.messages import Message

START, END = "start", "end"  # These stand for the directives at the handout's two ends.
# As strings these two are the English, and `str()` gives them in the current language.
PROMPT = Message("handout.predict")
PREDICTION = Message("handout.prediction")
_EXPERIMENT = re.compile(r"%%experiment\b[ \t]*(\w*)")
_VALID_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")  # This is the notebook format's rule.


def prompt_markers() -> tuple[str, str]:
    """Return what starts a prompt in the current language, and in an English handout."""
    return str(PROMPT), str.__str__(PROMPT)


def is_experiment(cell: Any) -> bool:
    """Say whether a cell is code under `%%experiment`."""
    return cell.cell_type == "code" and bool(_EXPERIMENT.match(cell.source))


def roles_of(cells: list[Any], previous: str, following: str) -> Iterator[str]:
    """Yield a name for each of the handout's cells between the two directives that are named.

    An experiment, with its prompt, prediction and explanation, is named by the word after
    `%%experiment`, or else after the directive above it. A cell with a heading is named after
    what it leads up to, and any other cell after the directive above it.
    """
    experiments = {
        index: match[1] or previous
        for index, cell in enumerate(cells)
        if cell.cell_type == "code" and (match := _EXPERIMENT.match(cell.source))
    }
    for index, cell in enumerate(cells):
        if index in experiments:
            yield f"{experiments[index]}-experiment"
        elif index + 1 in experiments and cell.source == str(PREDICTION):
            yield f"{experiments[index + 1]}-prediction"
        elif index + 2 in experiments and cell.source.startswith(prompt_markers()):
            yield f"{experiments[index + 2]}-prompt"
        elif index - 1 in experiments and cell.source.startswith("<details>"):
            yield f"{experiments[index - 1]}-explanation"
        elif cell.cell_type == "code":
            yield f"{previous}-code"
        elif index == 0 and previous == START:
            yield "title"
        elif cell.source.startswith("#"):
            below = next((name for at, name in experiments.items() if at > index), following)
            yield f"{below}-section"
        else:
            yield f"{previous}-text"


def unique_ids(assignment: str, names: list[str]) -> Iterator[str]:
    """Yield a valid id for each name. A name that repeats is numbered from its second use."""
    seen = Counter[str]()
    for name in names:
        seen[name] += 1
        wanted = f"{assignment}-{name}" + (f"-{seen[name]}" if seen[name] > 1 else "")
        is_valid = _VALID_ID.fullmatch(wanted)
        yield wanted if is_valid else hashlib.sha256(wanted.encode()).hexdigest()[:16]
