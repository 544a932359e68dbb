"""Checks a translated handout against the English one, and records which English it follows."""

import hashlib
import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from autograder.course.handout import CODE_BLOCK, DIRECTIVE, STAMP, handout_text
from autograder.course.manifest import read_course_file
from autograder.files import write_if_changed
from autograder.messages import Message

_FORMULA = re.compile(r"`[^`]*`|\\\$|\$\$(.+?)\$\$|\$((?:\\.|[^$\\])+)\$", re.DOTALL)


def formulas_of(markdown: str) -> list[str]:
    """Return the formulas outside code, without the spaces and line breaks in them."""
    prose = re.sub(r"(?m)^> ?", "", CODE_BLOCK.sub("", markdown))
    found = (display or inline for display, inline in _FORMULA.findall(prose))
    return ["".join(formula.split()) for formula in found if formula]


def stamp(english: Path, translated: Path) -> None:
    """Record in a translated handout that it follows the English as it is now."""
    line = f"<!-- Translated from {english.name}, version {_version(english)}. -->"
    text = STAMP.sub("", read_course_file(translated)).lstrip("\n")
    write_if_changed(translated, f"{line}\n\n{text}".encode())


def handout_faults(english: Path, translated: Path) -> Iterator[str]:
    """Yield a line for each way in which a handout in the current language is not the English."""
    if not translated.exists():
        yield f"{translated}: missing"
        return
    recorded = STAMP.search(read_course_file(translated))
    if recorded is None or recorded[1] != _version(english):
        state = "stale, since the English has changed" if recorded else "it has no stamp"
        yield f"{translated}: {state}; once it follows {english.name}, use --stamp"
    texts = handout_text(english), handout_text(translated)
    directives, own = (DIRECTIVE.findall(text) for text in texts)
    if directives != own:
        yield f"{translated}: its <!-- --> directives differ from the English"
        return
    places = ["at the start", *(f"after <!-- {directive} -->" for directive, _ in directives)]
    for place, *passages in zip(places, *(DIRECTIVE.split(t)[::3] for t in texts), strict=True):
        yield from (f"{translated}: {place}, {fault}" for fault in _differences(*passages))


def _differences(english: str, translated: str) -> Iterator[str]:
    blocks = zip_longest(*map(CODE_BLOCK.findall, (english, translated)), fillvalue="")
    for number, (wanted, found) in enumerate(blocks, start=1):
        if wanted != found:
            yield f"code block {number} differs from the English"
    # A sentence may put its formulas in another order, or name a symbol once more or less.
    wanted, found = set(formulas_of(english)), set(formulas_of(translated))
    yield from (f"the formula ${formula}$ is missing" for formula in sorted(wanted - found))
    yield from (
        f"the formula ${formula}$ is not in the English" for formula in sorted(found - wanted)
    )
    prompt = Message("handout.predict")
    markers = {"<details>": "<details>", str.__str__(prompt): str(prompt)}
    for marker, own in markers.items():
        if (count := f"\n{english}".count(f"\n{marker}")) != f"\n{translated}".count(f"\n{own}"):
            yield f"{own} must start {count} of the paragraphs, as in the English"
    headings = (re.findall(r"(?m)^#+ ", CODE_BLOCK.sub("", t)) for t in (english, translated))
    if next(headings) != next(headings):
        yield "the headings differ in number or level from the English"


def _version(english: Path) -> str:
    """Hash a handout's words, so that breaking its lines anew makes no translation stale."""
    return hashlib.sha256(" ".join(read_course_file(english).split()).encode()).hexdigest()[:8]
