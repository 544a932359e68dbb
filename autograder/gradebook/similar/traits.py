"""Lists the traits of a hand-in: the small things that it may have in common with another."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from autograder.gradebook.similar.given import Given
from autograder.gradebook.similar.sections import Section, split_sections, used_by
from autograder.gradebook.similar.shapes import read_structure
from autograder.sandbox.syntax import STRING_OR_COMMENT

# An `output` is a wrong value that the catalogue does not know. A `mistake` is any other failure.
Kind = Literal["structure", "wording", "name", "output", "mistake"]
MOST_CHARACTERS = 100_000
_MOST_SECTIONS_KEPT = 4096
_WORDS_IN_PHRASE = 4
_SHORTEST_NAME = 4
_TEXT = re.compile(STRING_OR_COMMENT)
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
_TRIPLE_QUOTES = ('"""', "'''")
# Editors, platforms and linlab itself write these comments.
_BOILERPLATE = re.compile(
    r"#(?:!| *(?:-\*-|type:|noqa|pylint:|pyright:|fmt:|%%|In ?\[|linlab \S+ version))"
)


class Place(NamedTuple):
    """Where a trait first shows: the index of its section, and the line within that section."""

    kind: Kind
    section: int
    line: int


class Failure(NamedTuple):
    """A wrong answer, with the id of the group of those that behave alike."""

    exercise: str
    group: str
    kind: Kind


@dataclass
class Work:
    """What is compared of one hand-in. `traits` maps each trait's hash to its place."""

    sections: list[Section]
    traits: dict[int, Place]
    # This is equal for hand-ins whose own sections have the same text. It is None if all is given.
    text_hash: int | None
    # These are the indices of the sections that hold wrong answers.
    wrong: list[int]


class TraitReader:
    """Reads the hand-ins of one class, leaving out whatever the course gave."""

    def __init__(self, given: Given, exercises: list[str]) -> None:
        self._exercises, self._has_stub = exercises, bool(given.stub)
        stub = split_sections(given.stub)
        # Docstrings are reworded between releases, so those of the course's functions never count.
        self._documented = {"", *exercises, *(section.name for section in stub)}
        self._section_traits = lru_cache(maxsize=_MOST_SECTIONS_KEPT)(self._read_section)
        handed_out = [section for text in given.cells for section in split_sections(text)]
        self._given_texts = {self._bare(section) for section in (*stub, *handed_out)}
        self._ignored = self._traits_of([given.stub, given.solution, *given.cells])
        for text in (given.stub, given.prose, "YOUR CODE HERE raise NotImplementedError"):
            self._ignored.update(_phrases(text), (hash(("name", w)) for w in _WORD.findall(text)))
        # The course's authors thought of these, so students will too.
        self.foreseen = self._traits_of(given.foreseen)

    def read(
        self, files: Mapping[str, str], failures: list[Failure], *, is_notebook: bool = False
    ) -> Work:
        """Return the work in these files, of which the first is the module or notebook."""
        sections = self._own_sections(files, is_notebook)
        traits: dict[int, Place] = {}
        for index, section in enumerate(sections):
            for trait, kind, line in self._section_traits(section.text, section.name):
                if trait not in self._ignored and trait not in traits:
                    traits[trait] = Place(kind, index, line)
        indices = {section.name: index for index, section in enumerate(sections)}
        wrong = []
        for exercise, group, kind in failures:
            if exercise in indices:
                wrong.append(indices[exercise])
                traits.setdefault(hash(("failure", group)), Place(kind, indices[exercise], 0))
        if failures and sections and not wrong:
            wrong = [0]  # The answers are under other names, or in a form that hides their names.
        texts = tuple(section.text for section in sections)
        return Work(sections, traits, hash(texts) if texts else None, wrong)

    def _own_sections(self, files: Mapping[str, str], is_notebook: bool) -> list[Section]:
        """Return the answers, what they use, and then the rest, up to the limit on size."""
        main, *helpers = (
            split_sections(text, file, has_cells=is_notebook and not index)
            for index, (file, text) in enumerate(files.items())
        )
        sections = used_by(self._exercises, [*main, *(part for file in helpers for part in file)])
        # The rest of a notebook is mostly the course's own cells, as students have edited them.
        if self._has_stub and not is_notebook:
            sections += main
        own, room = [], MOST_CHARACTERS
        for section in dict.fromkeys(sections):
            if len(section.text) <= room and self._bare(section) not in self._given_texts:
                own.append(section)
                room -= len(section.text)
        return own

    def _bare(self, section: Section) -> str:
        """Return a section without the course's docstring, which a translated stub adds to."""
        if section.name not in self._documented:
            return section.text
        return _TEXT.sub(lambda m: "" if m[0].startswith(_TRIPLE_QUOTES) else m[0], section.text)

    def _traits_of(self, sources: list[str]) -> set[int]:
        sections = (section for source in sources for section in split_sections(source))
        return {trait for part in sections for trait, _, _ in self._read_section(part.text, "")}

    def _read_section(self, text: str, name: str) -> list[tuple[int, Kind, int]]:
        """Return each trait of a section, with its kind and its line."""
        traits: list[tuple[int, Kind, int]] = []

        def note_wording(match: re.Match[str]) -> str:
            """Note the phrases of a comment or a string, and return what the parser needs of it."""
            words = match[0]
            is_docstring = words.startswith(_TRIPLE_QUOTES)
            if not (is_docstring and name in self._documented) and not _BOILERPLATE.match(words):
                first = text.count("\n", 0, match.start()) + 1
                for line, part in enumerate(words.split("\n"), start=first):
                    traits.extend((phrase, "wording", line) for phrase in _phrases(part))
            # A docstring's lines must not be taken for code if the section is read line by line.
            return '""' + " \\\n''" * words.count("\n") if is_docstring else words

        shapes, names = read_structure(_TEXT.sub(note_wording, text), self._exercises)
        traits += [(shape, "structure", line) for shape, line in shapes.items()]
        for chosen, line in names.items():
            if len(chosen) >= _SHORTEST_NAME:
                traits.append((hash(("name", chosen)), "name", line))
        return traits


def _phrases(text: str) -> Iterator[int]:
    """Yield a hash of each run of a few words, whatever their case and punctuation."""
    words = _WORD.findall(text.casefold())
    for start in range(len(words) - _WORDS_IN_PHRASE + 1):
        yield hash(tuple(words[start : start + _WORDS_IN_PHRASE]))
