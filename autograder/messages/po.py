"""Reads, checks and compiles `.po` files with Babel. Students never get this module."""

import io
import json
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from string import Formatter

from babel.messages import Catalog
from babel.messages import Message as Entry
from babel.messages.mofile import write_mo
from babel.messages.pofile import PoFileError, read_po

from autograder.errors import CourseError
from autograder.messages.catalogue import INDEX, LETTERS, PATTERN, PATTERNS

_COURSE_FIELD = re.compile(r"<<[^<>\s]+>>|\{\w+(?:[!:][^{}]*)?\}")
# A docstring gives its examples once. nbgrader would end a mark scheme at the second of these.
_RESERVED = (">>>", "MARK SCHEME")


def read_catalogue(path: Path) -> Catalog:
    """Read one `.po` file, or raise CourseError with the line that is at fault."""
    try:
        text = path.read_text("utf-8-sig")
        catalogue = read_po(io.StringIO(text), abort_invalid=True)
    except UnicodeDecodeError as error:
        raise CourseError(f"{path}: a catalogue must be saved as UTF-8") from error
    except PoFileError as error:
        raise CourseError(f"{path}, line {error.lineno + 1}: this is not PO syntax") from error
    except ValueError as error:
        raise CourseError(f"{path}: {error}") from error
    catalogue.charset = "utf-8"
    return catalogue


def read_layers(paths: Iterable[Path]) -> Catalog:
    """Return the usable entries of those files that exist. A later file's entry wins."""
    merged = Catalog(fuzzy=False)
    for path in filter(Path.is_file, paths):
        catalogue = read_catalogue(path)
        merged.mime_headers = catalogue.mime_headers
        for entry in catalogue:
            if entry.id and not fault_of(entry):
                merged.delete(entry.id, entry.context)
                merged.add(entry.id, entry.string, context=entry.context)
    return merged


def compile_catalogue(
    catalogue: Catalog, is_wanted: Callable[[Entry], bool] = lambda entry: True
) -> bytes:
    """Return the `.mo` file for the wanted entries. Equal entries give equal bytes."""
    kept = Catalog(fuzzy=False)
    kept.mime_headers = [
        *catalogue.mime_headers,
        ("POT-Creation-Date", "2000-01-01 00:00+0000"),
    ]
    entries = [entry for entry in catalogue if entry.id and is_wanted(entry)]
    for entry in entries:
        kept.add(entry.id, entry.string, context=entry.context)
    if patterns := [entry.id for entry in entries if entry.context == PATTERN]:
        kept.add(PATTERNS, json.dumps(patterns), context=INDEX)
    used = {letter for entry in entries for letter in "".join(forms_of(entry.string))}
    used -= {letter for entry in entries for letter in "".join(forms_of(entry.id))}
    if letters := sorted(letter for letter in used if letter.isalpha() and not letter.isascii()):
        kept.add(LETTERS, "".join(letters), context=INDEX)
    compiled = io.BytesIO()
    write_mo(compiled, kept)
    return compiled.getvalue()


def forms_of(text: str | Iterable[str] | None) -> list[str]:
    """Return an entry's English or its translation as a list, which has each plural form."""
    return [text] if isinstance(text, str) else list(text or [""])


def fault_of(entry: Entry) -> str:
    """Say why an entry cannot be used, or return the empty string if it can."""
    sources, translations = forms_of(entry.id), forms_of(entry.string)
    if not all(translations):
        return "missing"
    if entry.fuzzy:
        return "stale (marked fuzzy)"
    for words in _RESERVED:
        if words in "".join(translations) and words not in "".join(sources):
            return f"it cannot hold {words}"
    placeholders = _course_fields if entry.context in (None, PATTERN) else _engine_fields
    allowed = set().union(*map(placeholders, sources))
    # A form for one number may spell that number out. A language's only form may not.
    needed = placeholders(sources[-1])
    if len(translations) > 1:
        needed &= placeholders(sources[0])
    for translation in translations:
        try:
            found = placeholders(translation)
        except ValueError:
            return "it has a stray brace"
        if differing := (needed - found) | (found - allowed):
            return f"the placeholders differ in {' '.join(sorted(differing))}"
    return ""


def _engine_fields(template: str) -> set[str]:
    return {
        "{" + name + (f"!{conversion}" if conversion else "") + (f":{spec}" if spec else "") + "}"
        for _, name, spec, conversion in Formatter().parse(template)
        if name is not None
    }


def _course_fields(text: str) -> set[str]:
    """Return the placeholders of a course's text, in which other braces are only text."""
    return set(_COURSE_FIELD.findall(re.sub(r"\\text\{[^{}]*\}", "", text)))
