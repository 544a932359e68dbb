"""Says which files a translator of a course works on, and where each is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.core import get_global

from autograder.course.layout import PACKAGE, Course
from autograder.errors import LinlabError
from autograder.messages.language import CODE, ENGLISH, engine_paths, language_codes
from autograder.overlay.resolve import source_of
from autograder.translation.catalogues import CatalogueFile
from autograder.translation.texts import Source, engine_areas, engine_texts, sources_of

_ENGINE = "engine"


@dataclass
class Work:
    """The catalogues of a language, and its handouts, each after the English one."""

    catalogues: list[CatalogueFile] = field(default_factory=list)
    handouts: list[tuple[Path, Path]] = field(default_factory=list)


def code_for(name: str, course: Course) -> str:
    """Return the code under which a language's files are kept. The language may be a new one."""
    try:
        locale = Locale.parse(name.replace("-", "_"))
    except (ValueError, TypeError, UnknownLocaleError):
        raise LinlabError(f"{name!r} is no language's code, such as zh, fr or zh_TW") from None
    first, *rest = re.split(r"[-_]", name.partition(".")[0])
    code = "_".join([first.lower(), *(p.title() if len(p) == 4 else p.upper() for p in rest)])
    if locale.language == ENGLISH or not re.fullmatch(CODE, code):
        raise LinlabError(f"the course is written in English, and cannot be translated into {name}")
    if code not in language_codes(course.folder):
        # zh_CN is what zh stands for, while zh_TW is another translation.
        usual = get_global("likely_subtags").get(locale.language, "").split("_")
        if set(code.split("_")) <= set(usual):
            return locale.language
    return code


def work_for(course: Course, code: str, names: Sequence[str]) -> Work:
    """Return the files for some assignments, `engine` or `engine.AREA`, or for all of those."""
    own = source_of(course.folder)
    if course.is_bundle:
        raise LinlabError(f"{course.folder} is a students' bundle, and has no reference")
    if own.is_relative_to(PACKAGE):
        raise LinlabError("translations are kept in your own course; make one with `linlab init`")
    sources = sources_of(course)
    areas = {f"{_ENGINE}.{area}": area for area in engine_areas()}
    work = Work()
    for name in dict.fromkeys(names or [_ENGINE, *sources]):
        if name in sources:
            _add_source(work, sources[name], code, own)
        elif name == _ENGINE or name in areas:
            for area in areas.values() if name == _ENGINE else [areas[name]]:
                built_in, course_own = engine_paths(code, own, area)
                path, *inherited = [built_in] if own == PACKAGE.parent else [course_own, built_in]
                work.catalogues.append(CatalogueFile(path, code, [*engine_texts(area)], inherited))
        else:
            raise LinlabError(
                f"there is nothing called {name!r} to translate; the course has "
                f"{', '.join(sources)}, {_ENGINE} and its parts, such as {_ENGINE}.check"
            )
    return work


def _add_source(work: Work, source: Source, code: str, own: Path) -> None:
    folder = own / "reference" / source.name
    # A course's folder for an assignment that it inherits holds nothing but translations.
    is_inherited = not any(folder.glob("*.py"))
    origin = Course.built_in().manifests_folder / source.name if is_inherited else folder
    inherited = [origin / f"{code}.po"] if is_inherited else []
    work.catalogues.append(CatalogueFile(folder / f"{code}.po", code, [*source.texts()], inherited))
    if (english := origin / "handout.md").exists():
        name = f"handout.{code}.md"
        if (folder / name).exists() or not (is_inherited and (origin / name).exists()):
            work.handouts.append((english, folder / name))
