"""A made-up language for tests. It is English in full-width letters, which take two columns."""

import re

from babel.messages.pofile import write_po

from autograder.cli.everyone import app
from autograder.messages.po import forms_of, read_catalogue

WIDE = "eo"
_KEPT = r"(?s)```.*?\n```|<!--.*?-->|</?\w+>|\$\$.*?\$\$|\$[^$]*\$|\{[^{}]*\}|`[^`]*`|\]\([^)]*\)"


def wide(text):
    """Translate all but code, formulas, links and placeholders."""
    return re.sub(
        rf"{_KEPT}|([A-Za-z])",
        lambda m: chr(ord(m[1]) + 0xFEE0) if m[1] else m[0],
        str.__str__(text),
    )


def run_here(*arguments):
    """Run a command in this process, and return its exit code."""
    return app(list(map(str, arguments)), standalone_mode=False)


def fill(path, translate=wide):
    """Translate every entry of a catalogue."""
    catalogue = read_catalogue(path)
    for entry in list(catalogue)[1:]:
        forms = tuple(map(translate, forms_of(entry.id)))
        entry.string = forms if entry.pluralizable else forms[0]
        entry.flags.clear()
    with path.open("wb") as file:
        write_po(file, catalogue)
