"""No English is left on a translated page, and users' text stays text in any sentence."""

import re

import jinja2
import pytest
from bs4 import BeautifulSoup
from jinja2 import nodes

from autograder.gradebook.overrides import load_overrides
from autograder.gradebook.scoring import score_class
from autograder.gradebook.store import open_store
from autograder.messages import in_language
from autograder.messages.language import find_language
from autograder.reports.feedback import has_feedback, render_feedback
from autograder.reports.overview import render_overview
from autograder.term.write import write_term
from tests.classes import RIGHT, WRONG
from tests.downloads import MODULE
from tests.marking import hand_in
from tests.support import ROOT, solution, stub

TEMPLATES = sorted(ROOT.glob("autograder/reports/templates/*.html"))
SHOWN_ATTRIBUTES = ("title", "placeholder", "aria-label", "data-label", "data-remark", "data-empty")
# Two words in a row are taken for English. One alone may be an id or the name of a file.
ENGLISH = re.compile(r"\b[A-Za-z]{2,} [a-z]{2,}\b")


def shown_texts(html):
    """Return the prose of a page, without its code."""
    page = BeautifulSoup(html, "html.parser")
    for element in page.select("style, script, code, pre"):
        element.decompose()
    attributes = [tag.get(name, "") for tag in page.find_all() for name in SHOWN_ATTRIBUTES]
    return [*page.stripped_strings, *filter(None, attributes)]


@pytest.mark.parametrize("path", TEMPLATES, ids=lambda path: path.name)
def test_a_template_has_no_words_of_its_own(path):
    tree = jinja2.Environment(extensions=["jinja2.ext.do"]).parse(path.read_text("utf-8"))
    html = "".join(piece.data for piece in tree.find_all(nodes.TemplateData))
    assert [text for text in shown_texts(html) if re.search("[A-Za-z]{2}", text)] == []
    literals = [str(constant.value) for constant in tree.find_all(nodes.Const)]
    assert list(filter(ENGLISH.search, literals)) == []


def test_a_class_in_chinese_has_no_english_on_its_pages(classroom):
    troubled = solution(entropy="import scipy", cross_entropy="return helper()") + "\nx = 1 / 0\n"
    files = hand_in("a", "一", "二") | hand_in("b", code=WRONG) | {"e/work.rar": "Rar!"}
    files |= {f"c/{MODULE}": troubled, f"d/{MODULE}": stub(), f"f/{MODULE}": RIGHT}
    classroom.grade(files, "id\na\nb\nc\nd\ne\ng\nh\n", written=True)
    classroom.run("override", "g", "--score", 90, "--reason", "补交")
    classroom.run("override", "b", "--extend", 2, "--reason", "病假")
    with in_language(find_language("zh", ROOT)):
        with open_store(classroom.out) as store:
            scores = score_class(store, load_overrides(store.folder, store.record))
        pages = [render_overview(scores)] + [
            render_feedback(student.result, student, is_minimal, scores)
            for student in filter(has_feedback, scores)
            for is_minimal in (False, True)
        ]
        write_term([classroom.out], classroom.folder / "term", slip_days=2)
        pages.append((classroom.folder / "term/term.html").read_text("utf-8"))
    assert len(pages) == 16 and all('<html lang="zh">' in page for page in pages)
    texts = {text for page in pages for text in shown_texts(page)}
    # What Python itself says stays English.
    texts = {re.sub("division by zero|name 'helper' is not defined", "", text) for text in texts}
    assert list(filter(ENGLISH.search, texts)) == []


def test_a_name_is_not_markup_in_a_sentence(classroom):
    name = "**<i>`x`</i>** {cell}"
    classroom.grade({"a.py": RIGHT}, f"id,name\na,A\nb,{name}\n")
    page = BeautifulSoup((classroom.out / "report.html").read_bytes(), "html.parser")
    [item] = page.select("#attention li")
    assert item.text == f"No submission: b ({name})"
    assert [tag.name for tag in item.find_all()] == ["b"]
