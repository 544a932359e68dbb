"""The source and the English catalogue agree on every message and its parameters."""

import ast
import re
import tomllib
from string import Formatter

import jinja2
from jinja2 import nodes

from autograder.messages.catalogue import ENGLISH_FOLDER
from tests.support import ROOT

TEMPLATES = {
    f"{path.stem}.{name}": [template] if isinstance(template, str) else list(template.values())
    for path in ENGLISH_FOLDER.glob("*.toml")
    for name, template in tomllib.loads(path.read_text("utf-8")).items()
}
# These files are given all of an area's messages. Each pattern finds a use and its arguments.
SCRIPTS = {
    "start": (
        "autograder/release/templates/bundle/start.py",
        r"""\btext\(f?["'](.+?)["'](?=(.*))""",
    ),
    "nbgrader_page": (
        "autograder/release/templates/nbgrader/linlab-feedback.html.j2",
        r"texts\.(\w+)((?:\.format.*)?)",
    ),
}
UNCALLED = r"|common\.separator_\w+|start\.no_python"


def uses():
    """Each call of `Message` in the engine, as a pattern for its id and its keywords."""
    for path in ROOT.glob("autograder/**/*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.Call(func=ast.Name(id="Message"), args=[ast.Constant() as text]):
                    yield re.escape(text.value), {keyword.arg for keyword in node.keywords}
                case ast.Call(func=ast.Name(id="Message"), args=[ast.JoinedStr(values=parts)]):
                    pieces = [p.value if isinstance(p, ast.Constant) else r"\w+" for p in parts]
                    yield "".join(pieces), {keyword.arg for keyword in node.keywords}
                case ast.Call(func=ast.Name(id="_say"), args=[ast.Constant() as text]):
                    yield re.escape(text.value), set()
    yield from uses_on_pages()
    yield from uses_in_scripts()


def uses_on_pages():
    environment = jinja2.Environment(extensions=["jinja2.ext.do"])
    for path in ROOT.glob("autograder/reports/templates/*.html"):
        for call in environment.parse(path.read_text("utf-8")).find_all(nodes.Call):
            if isinstance(call.node, nodes.Name) and call.node.name == "say":
                name, keywords = call.args[0], {keyword.key for keyword in call.kwargs}
                is_whole = isinstance(name, nodes.Const)
                yield (name.value if is_whole else name.nodes[0].value + r"\w+"), keywords


def uses_in_scripts():
    script = (ROOT / "autograder/reports/templates/marking.js").read_text("utf-8")
    for name, values in re.findall(r'\btext\("(\w+)"(?:, \{(.*?)\})?', script):
        yield rf"marking_script\.{name}", set(re.findall(r"(?:^|,) (\w+)", values))
    for area, (file, call) in SCRIPTS.items():
        for name, arguments in re.findall(call, (ROOT / file).read_text("utf-8")):
            pattern = re.sub(r"\{\w+\}", r"\\w+", name)
            yield rf"{area}\.{pattern}", set(re.findall(r"(\w+)[=:]", arguments))


def placeholders(message_id):
    parsed = (part for form in TEMPLATES[message_id] for part in Formatter().parse(form))
    return {name for _, name, _, _ in parsed if name}


def test_every_message_has_a_template_with_its_parameters():
    for pattern, keywords in uses():
        fitting = [name for name in TEMPLATES if re.fullmatch(pattern, name)]
        assert fitting, pattern
        for name in fitting:
            counted = {"count"} if len(TEMPLATES[name]) > 1 else set()
            assert placeholders(name) | counted == keywords, name


def test_every_template_is_used():
    patterns = re.compile("|".join({pattern for pattern, _ in uses()}) + UNCALLED)
    assert [name for name in TEMPLATES if not patterns.fullmatch(name)] == []
