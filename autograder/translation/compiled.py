"""Compiles the current language's catalogues for a release, which then needs no Babel."""

from collections.abc import Iterable, Iterator

from autograder.course.handout import translated_handout
from autograder.course.layout import Assignment, Audience
from autograder.messages import Message
from autograder.messages.choice import RELEASED_NAME
from autograder.messages.current import LANGUAGE
from autograder.messages.language import assignment_paths, engine_paths
from autograder.messages.po import compile_catalogue, read_layers
from autograder.translation.catalogues import template_of
from autograder.translation.texts import Text, assignment_texts, engine_areas


def engine_catalogues() -> dict[str, bytes]:
    """Return the files that a released engine needs for its language, by their paths."""
    if (language := LANGUAGE.get()) is None:
        return {}
    files = {RELEASED_NAME: f"{language.code}\n".encode()}
    for area in engine_areas():
        if len(catalogue := read_layers(engine_paths(language.code, language.course, area))):
            name = f"autograder/messages/locale/{language.code}/{area}.mo"
            files[name] = compile_catalogue(catalogue)
    return files


def assignment_catalogue(
    assignment: Assignment, audience: Audience, top: str = "course"
) -> dict[str, bytes]:
    """Return an assignment's catalogue by its path under `top`, with only what an audience may see.

    GRADING stands for the holders of a self-study bundle, who have the hidden tests too.
    """
    if (language := LANGUAGE.get()) is None or language.code == "en":
        return {}
    wanted = template_of(_for(audience, assignment_texts(assignment)))
    catalogue = read_layers(assignment_paths(language.code, assignment.folder))
    data = compile_catalogue(catalogue, lambda entry: bool(wanted.get(entry.id, entry.context)))
    return {f"{top}/{assignment.name}/{language.code}.mo": data}


def gaps(assignment: Assignment) -> Iterator[str]:
    """Yield a remark on each part of an assignment that a release leaves in English."""
    if (language := LANGUAGE.get()) is None or language.code == "en":
        return
    name, code = assignment.name, language.code
    if assignment.handout_path.exists() and translated_handout(assignment) is None:
        yield Message("translation.english_handout", assignment=name, language=code)
    catalogue = read_layers(assignment_paths(code, assignment.folder))
    wanted = list(template_of(assignment_texts(assignment)))[1:]
    if count := sum(not catalogue.get(entry.id, entry.context) for entry in wanted):
        yield Message("translation.english_texts", assignment=name, language=code, count=count)


def _for(audience: Audience, texts: Iterable[Text]) -> Iterator[Text]:
    order = [Audience.STUDENTS, Audience.GRADING, Audience.STAFF]
    return (text for text in texts if order.index(text.audience) <= order.index(audience))
