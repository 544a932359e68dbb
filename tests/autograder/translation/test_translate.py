"""`linlab translate` keeps catalogues and handouts in step with the English."""

import re

import pytest

from autograder.errors import LinlabError
from autograder.messages import Message, in_language, translate
from autograder.messages.columns import padded, wrapped
from autograder.messages.language import Language, find_language
from autograder.overlay.resolve import open_course
from autograder.translation.catalogues import CatalogueFile
from autograder.translation.texts import Text
from tests.languages import WIDE, fill, run_here, wide
from tests.support import edit

HANDOUT = f"reference/hw6/handout.{WIDE}.md"


def faults(course, capsys, name="hw6"):
    capsys.readouterr()
    code = run_here("translate", WIDE, name, "--check", "--course", course)
    lines = capsys.readouterr().out.splitlines()[1:-1]
    assert code == bool(lines)
    return "\n".join(lines)


def test_a_complete_translation_passes_and_is_left_as_it_is(course, capsys):
    assert faults(course, capsys) == faults(course, capsys, "engine") == ""
    before = {path: path.read_bytes() for path in course.rglob("hw6/*")}
    run_here("translate", WIDE, "hw6", "--stamp", "--course", course)
    assert {path: path.read_bytes() for path in before} == before


def test_changed_english_is_missing_then_fuzzy_and_is_shown_in_english(course, capsys):
    title = f"{open_course(course).assignment('hw6').manifest.title} 2"
    edit(course / "course.toml", "]\n", f']\n[assignments.hw6]\ntitle = "{title}"\n')
    assert f"not listed yet: {title!r}" in faults(course, capsys)
    run_here("translate", WIDE, "hw6", "--course", course)
    assert f"stale (marked fuzzy): {title!r}" in faults(course, capsys)
    assert find_language(WIDE, open_course(course).folder).translate(title) == title


@pytest.mark.parametrize(
    "pattern, new, fault",
    [
        (r"```python\n", "```python\nx = 1\n", "code block 1 differs"),
        (r"\\sigma", r"\\tau", "is not in the English"),
        (r"<!-- summary -->", "", "directives differ"),
        (rf"\*\*{wide('Predict')}\.\*\*", "**Guess.**", "must start"),
        (r"\n## ", "\n### ", "headings differ"),
        (r"version \w+", "version 00000000", "stale"),
        (r"<!-- Translated.*", "", "no stamp"),
    ],
)
def test_a_handout_must_follow_the_english(course, capsys, pattern, new, fault):
    path = course / HANDOUT
    path.write_text(re.sub(pattern, new, path.read_text("utf-8"), count=1), "utf-8")
    assert fault in faults(course, capsys)


@pytest.mark.parametrize("bad", ["{nom} passe", "passe", "{name!r}", "{name} {", "{name.x}"])
def test_differing_placeholders_fail_the_check_and_fall_back_to_english(course, capsys, bad):
    message = Message("check.passes", name="f")
    fill(
        course / f"locale/{WIDE}/check.po",
        lambda text: bad if text == Message("check.passes", name="{name}") else text,
    )
    assert re.search("placeholders differ|stray brace", faults(course, capsys, "engine.check"))
    with in_language(Language(WIDE, course)):
        assert str(message) == str.__str__(message)


def test_a_language_has_its_own_plural_forms(tmp_path):
    (tmp_path / "course.toml").write_text("format = 1\n")
    run_here("translate", "ru", "engine.translation", "--course", tmp_path)
    empty = 'msgstr[0] ""\nmsgstr[1] ""\nmsgstr[2] ""'
    forms = "\n".join(f'msgstr[{index}] "{{file}} {{count}} {"abc"[index]}"' for index in range(3))
    edit(tmp_path / "locale/ru/translation.po", empty, forms)
    with in_language(find_language("ru_RU.UTF-8", tmp_path)):
        shown = [str(Message("translation.to_do", file="f", count=n)) for n in (21, 3, 5)]
    assert shown == ["f 21 a", "f 3 b", "f 5 c"]


def test_a_pattern_carries_its_values_over_and_a_students_name_is_left_alone(tmp_path):
    texts = [Text("{k} folds of {n}", context="pattern"), Text("indices")]
    catalogue = CatalogueFile(tmp_path / "reference/hw1/zh.po", "zh", texts)
    catalogue.update()
    fill(catalogue.path, {"{k} folds of {n}": "{n} 分 {k} 折", "indices": "下标"}.get)
    with in_language(Language("zh", tmp_path)):
        assert translate("5 folds of {x}") == "{x} 分 5 折"
        assert translate("5 folds") == "5 folds"
        assert "下标" in str(Message("check.compared", expected="indices", actual="1"))
        assert "indices" in str(Message("check.passes", name="indices"))


def test_a_translation_that_falls_out_of_use_comes_back(tmp_path):
    path = tmp_path / "zh.po"
    CatalogueFile(path, "zh", [Text("A sum."), Text("Overflow at 5% of rows")]).update()
    fill(path)
    CatalogueFile(path, "zh", [Text("A sum.")]).update()
    again = CatalogueFile(path, "zh", [Text("A sum."), Text("Overflow at 5% of rows")])
    again.update()
    assert list(again.faults()) == []
    assert "#," not in path.read_text("utf-8")


def test_a_course_adds_only_what_the_built_in_catalogue_lacks(tmp_path):
    (tmp_path / "course.toml").write_text("format = 1\n")
    assert run_here("translate", "zh-CN", "engine.handout", "--course", tmp_path) == 0
    assert not (tmp_path / "locale").exists()
    (tmp_path / "locale/zh").mkdir(parents=True)
    own = '\ufeffmsgctxt "optional"\r\nmsgid "optional"\r\nmsgstr "<empty>"\r\n'
    (tmp_path / "locale/zh/handout.po").write_bytes(own.encode())
    with in_language(find_language("zh", tmp_path)):
        assert [f"{Message('handout.optional')}{Message('handout.predict')}"] == ["**预测。**"]


@pytest.mark.parametrize("name", ["zh", "ZH", "zh-CN", "zh_CN.UTF-8", "zh-Hans-CN"])
def test_a_language_may_be_named_in_any_usual_way(name):
    assert find_language(name).code == "zh"


@pytest.mark.parametrize("name", ["klingon", "", "../zh", "fr"])
def test_an_unknown_language_is_refused_with_the_known_ones(name):
    with pytest.raises(LinlabError, match=r"no translation into .*; the languages are en, zh"):
        find_language(name)


@pytest.mark.parametrize("data", [b'msgid "a"\nnonsense\n', 'msgid "a"\nmsgstr "中"'.encode("gbk")])
def test_a_damaged_catalogue_is_named_and_kept(course, data):
    path = course / f"locale/{WIDE}/check.po"
    path.write_bytes(data)
    with pytest.raises(LinlabError, match=r"check\.po.*(line 2|UTF-8)"):
        run_here("translate", WIDE, "engine.check", "--course", course)
    assert path.read_bytes() == data


def test_wide_characters_take_two_columns():
    assert padded("通过", 6) == "通过  "
    assert wrapped("梯度是 mean 的两倍，请检查。", 12) == ["梯度是 mean", "的两倍，请检", "查。"]
