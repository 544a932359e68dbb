"""Brings one `.po` file into step with its English, and says what its translator still owes."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from babel.messages import Catalog
from babel.messages import Message as Entry
from babel.messages.pofile import write_po

from autograder import __version__
from autograder.files import write_if_changed
from autograder.messages.po import fault_of, forms_of, read_catalogue, read_layers
from autograder.translation.handouts import formulas_of
from autograder.translation.texts import Text

_WIDTH = 100
_MOST_COMMENTS = 3


@dataclass
class CatalogueFile:
    """The file that a translator edits, with the texts that it is for."""

    path: Path
    code: str
    texts: list[Text]
    # The file need not repeat what these built-in catalogues already translate.
    inherited: list[Path] = field(default_factory=list)

    def update(self) -> None:
        """Add the new texts, mark the changed ones fuzzy, and keep the unused ones as comments."""
        catalogue = self._read()
        for entry in catalogue.obsolete.values():
            if not _find(catalogue, entry):
                catalogue[entry.id] = entry
        catalogue.obsolete.clear()
        earlier = {(entry.context, entry.id): entry for entry in catalogue}
        template = self._template(catalogue)
        if not (len(template) or self.path.exists()):
            return
        # Babel offers a lost entry's translation for a similar text, even if that is empty.
        for entry in list(catalogue):
            if entry.id and not any(forms_of(entry.string)):
                catalogue.delete(entry.id, entry.context)
        catalogue.update(template, update_creation_date=False)
        for entry in list(catalogue)[1:]:
            entry.flags &= {"fuzzy"}  # Babel takes "5% of" for a format, and so would an editor.
            if entry.pluralizable and not any(forms_of(entry.string)):
                entry.string = ("",) * catalogue.num_plurals
            elif entry.pluralizable and (entry.context, entry.id) not in earlier:
                entry.flags.add("fuzzy")  # Babel knows such an entry by its singular alone.
        file = io.BytesIO()
        write_po(file, catalogue, _WIDTH, no_location=True)
        write_if_changed(self.path, file.getvalue().rstrip() + b"\n")

    def faults(self) -> Iterator[str]:
        """Yield a line for each text that has no usable translation."""
        catalogue = self._read()
        for wanted in list(self._template(catalogue))[1:]:
            entry = _find(catalogue, wanted)
            if entry is None:
                yield f"{self.path}: not listed yet: {_short(wanted)}"
            elif fault := _fault(entry, wanted):
                yield f"{self.path}:{entry.lineno}: {fault}: {_short(wanted)}"

    def _read(self) -> Catalog:
        if self.path.exists():
            return read_catalogue(self.path)
        return Catalog(
            self.code,
            header_comment="# Update and check this file with `linlab translate`.",
            project="linlab",
            version=__version__,
            msgid_bugs_address="none",
            creation_date=datetime.now(UTC),
            revision_date=datetime.now(UTC),
            last_translator="none",
            language_team="none",
            fuzzy=False,
        )

    def _template(self, own: Catalog) -> Catalog:
        template, inherited = template_of(self.texts), read_layers(self.inherited)
        for entry in list(template)[1:]:
            given = _find(inherited, entry)
            if given and forms_of(given.id) == forms_of(entry.id) and not _find(own, entry):
                template.delete(entry.id, entry.context)
        return template


def template_of(texts: Iterable[Text]) -> Catalog:
    """Return a catalogue that has each text once, and no translation."""
    template = Catalog()
    for text in texts:
        # A course's text is looked up without the space around it. A message's space counts.
        english = text.english
        if isinstance(english, str) and text.context is None:
            english = english.strip()
        if english:
            comments = [text.comment] if text.comment else []
            template.add(english, auto_comments=comments, context=text.context)
    for entry in template:
        del entry.auto_comments[_MOST_COMMENTS:]
    return template


def _find(catalogue: Catalog, entry: Entry) -> Entry | None:
    return catalogue.get(entry.id, entry.context)


def _fault(entry: Entry, wanted: Entry) -> str:
    if forms_of(entry.id) != forms_of(wanted.id):
        return "stale"
    if (fault := fault_of(entry)) or entry.context:
        return fault
    english, translation = (set(formulas_of(str(text))) for text in (entry.id, entry.string))
    if differing := english ^ translation:
        return f"the formulas differ in ${min(differing)}$"
    return ""


def _short(entry: Entry) -> str:
    english = " ".join(forms_of(entry.id)[0].split())
    return repr(english if len(english) <= 60 else f"{english[:57]}...")
