"""A language other than English: where its gettext catalogues are, and what they say.

Staff's catalogues are `.po` files. A release holds them compiled, as `.mo` files, which the
standard library reads.
"""

import gettext
import io
import json
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from autograder.errors import LinlabError
from autograder.messages.catalogue import INDEX, LETTERS, PATTERN, PATTERNS, Template, english

ENGLISH = "en"
# The engine's catalogues are `locale/LANG/AREA.po`, beside this file and in a course's folder.
LOCALE = "locale"
ENGINE_FOLDER = Path(__file__).with_name(LOCALE)
# gettext takes an empty translation for a missing one, so a translator writes this instead.
EMPTY = "<empty>"
CODE = r"[a-z]{2,3}(?:_[A-Za-z0-9]{2,8})*"
_FIELD = re.compile(r"\{(\w+)\}")


class Language:
    """The engine's messages and some assignments' texts in one language. Files are read on demand.

    `course` is the folder of a course or a bundle, and `names` are the assignments in use.
    """

    def __init__(self, code: str, course: Path | None = None, names: Iterable[str] = ()) -> None:
        self.code, self.course, self.names = code, course, tuple(names)
        self._areas: dict[str, gettext.NullTranslations] = {}

    def template(self, message_id: str) -> Template:
        """Return the template of one of the engine's messages, or else its English."""
        source = english(message_id)
        area, _, name = message_id.partition(".")
        catalogue = self._area(area)
        if isinstance(source, str):
            return catalogue.pgettext(name, source).replace(EMPTY, "")
        assert not callable(source)
        # gettext's rules are for whole numbers, so a fraction takes the form of a large number.
        return lambda count: catalogue.npgettext(
            name, source["one"], source["other"], 100 if count % 1 else int(count)
        )

    def translate(self, text: str) -> str:
        """Return the translation of a course's English text, or the text if there is none."""
        if not (key := text.strip()):
            return text
        for catalogue in self._assignments:
            if (found := catalogue.gettext(key)) != key:
                return text.replace(key, found)
        for pattern, translation in self._patterns:
            if match := pattern.fullmatch(key):
                return _filled(translation, match.groupdict())
        return text

    def letters(self) -> str:
        """Return a sample of the letters beyond ASCII that a console needs for this language."""
        catalogues = [self._area("check"), self._area("staff"), *self._assignments[:1]]
        found = (catalogue.pgettext(INDEX, LETTERS) for catalogue in catalogues)
        return "".join(letters for letters in found if letters != LETTERS)

    def _area(self, area: str) -> gettext.NullTranslations:
        if area not in self._areas:
            self._areas[area] = _read(engine_paths(self.code, self.course, area))
        return self._areas[area]

    @cached_property
    def _assignments(self) -> list[gettext.NullTranslations]:
        if self.course is None or self.code == ENGLISH:
            return []
        folders = _assignment_folders(self.course, self.names)
        return [_read(assignment_paths(self.code, folder)) for folder in folders]

    @cached_property
    def _patterns(self) -> list[tuple[re.Pattern[str], str]]:
        """Each pattern with its translation. The one with the most words of its own comes first."""
        found = {
            source: catalogue.pgettext(PATTERN, source)
            for catalogue in self._assignments
            if (index := catalogue.pgettext(INDEX, PATTERNS)) != PATTERNS
            for source in json.loads(index)
        }
        ordered = sorted(found, key=lambda source: -len(_FIELD.sub("", source)))
        return [(_as_regex(source), found[source]) for source in ordered]


def find_language(name: str, course: Path | None = None, names: Iterable[str] = ()) -> Language:
    """Return the language that someone asked for. `zh-CN` is `zh`, unless there is a `zh_CN`."""
    known = {code.lower(): code for code in language_codes(course)}
    parts = re.split(r"[-_]", re.split(r"[.@]", name.strip().lower())[0])
    for length in range(len(parts), 0, -1):
        if code := known.get("_".join(parts[:length])):
            return Language(code, course, names)
    raise LinlabError(
        f"there is no translation into {name!r}; the languages are {', '.join(known.values())}"
    )


def language_codes(course: Path | None) -> list[str]:
    """Return the code of English, and of each language that the engine or the course has."""
    paths = list(ENGINE_FOLDER.glob("*/"))
    if course:
        paths += course.glob(f"{LOCALE}/*/")
        paths += [path for folder in _assignment_folders(course) for path in folder.glob("*.[pm]o")]
    codes = {path.name.partition(".")[0] for path in paths}
    return [ENGLISH, *sorted(code for code in codes - {ENGLISH} if re.fullmatch(CODE, code))]


def engine_paths(code: str, course: Path | None, area: str) -> list[Path]:
    """Return where an area's catalogues may be. A later one overrides an earlier one."""
    folders = [ENGINE_FOLDER, course / LOCALE] if course else [ENGINE_FOLDER]
    return [folder / code / f"{area}.po" for folder in folders]


def assignment_paths(code: str, folder: Path) -> list[Path]:
    """Return where an assignment's catalogues may be. A later one overrides an earlier one.

    The second is a course's own catalogue for an assignment that it inherits.
    """
    return [folder / f"{code}.po", folder / f"{code}.own.po"]


def _assignment_folders(course: Path, names: Sequence[str] = ()) -> list[Path]:
    folders = sorted([*course.glob("reference/*/"), *course.glob("course/*/")])
    return [folder for folder in folders if not names or folder.name in names]


def _read(paths: list[Path]) -> gettext.NullTranslations:
    """Return what some `.po` files say together, or what a release compiled from them."""
    for path in paths:
        if (compiled := path.with_suffix(".mo")).is_file():
            try:
                return gettext.GNUTranslations(io.BytesIO(compiled.read_bytes()))
            except Exception:  # gettext raises many kinds for a damaged file. English will do.
                return gettext.NullTranslations()
    if not any(path.is_file() for path in paths):
        return gettext.NullTranslations()
    from autograder.messages.po import compile_catalogue, read_layers

    return gettext.GNUTranslations(io.BytesIO(compile_catalogue(read_layers(paths))))


def _as_regex(source: str) -> re.Pattern[str]:
    pieces = _FIELD.split(source)
    pieces[::2] = map(re.escape, pieces[::2])
    pieces[1::2] = [f"(?P<{name}>.*)" for name in pieces[1::2]]
    return re.compile("".join(pieces))


def _filled(translation: str, values: dict[str, str]) -> str:
    return _FIELD.sub(lambda field: values.get(field[1], field[0]), translation)
