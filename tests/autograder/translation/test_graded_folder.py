"""A graded folder's language changes its pages, and nothing that is stored or scored."""

import json
import shutil

import pytest

from autograder.errors import LinlabError
from autograder.overlay.resolve import open_course
from tests.classes import RIGHT, WRONG, rows_of
from tests.languages import WIDE, fill, run_here, wide
from tests.support import ASSIGNMENTS, edit, linlab, solution, write_class

TITLE = ASSIGNMENTS["hw6"].manifest.title
CLASS = {
    "right": RIGHT,
    "wrong": WRONG,
    "troubled": solution(entropy="import scipy", cross_entropy="return helper()") + "\ndef f(:\n",
    "unreadable": b"\0\1\2",
}


@pytest.fixture(scope="module")
def graded(translated_course, tmp_path_factory):
    """The same class, graded in English and in the other language."""
    folder = tmp_path_factory.mktemp("graded")
    write_class(folder / "class", CLASS)
    for language in ("en", WIDE):
        options = ("--lang", language, "--course", translated_course, "--jobs", 1)
        done = linlab("grade", "hw6", folder / "class", "--out", folder / language, *options)
        assert done.returncode == 0, done.stderr
    return folder


def contents(folder, pattern):
    return {path.relative_to(folder): path.read_text("utf-8") for path in folder.rglob(pattern)}


def test_the_results_and_scores_are_the_same(graded):
    assert contents(graded / "en", "result.json") == contents(graded / WIDE, "result.json")
    records = [json.loads((graded / name / "class.json").read_bytes()) for name in ("en", WIDE)]
    assert [key for key in records[0] if records[0][key] != records[1][key]] == ["language"]
    english, other = (rows_of(graded / name) for name in ("en", WIDE))
    for student, row in english.items():
        assert row | {"notes": ""} == other[student] | {"notes": ""}
    assert english["unreadable"]["notes"] != other["unreadable"]["notes"]


def test_report_rewrites_the_pages_and_the_folder_remembers(graded, tmp_path):
    out = shutil.copytree(graded / "en", tmp_path / "out")
    assert run_here("report", out, "--lang", "EO-xx") == 0
    assert run_here("report", out) == 0
    assert contents(out, "*.html") == contents(graded / WIDE, "*.html")
    result = json.loads((out / "students/wrong/result.json").read_bytes())
    failed = next(exercise for exercise in result["exercises"] if exercise["hint"])
    page = (out / "students/wrong/feedback.html").read_text("utf-8")
    assert f'lang="{WIDE}"' in page
    for text in (TITLE, failed["hint"], failed["evidence"]["title"]):
        assert wide(text[:12]) in page and text not in page
    with pytest.raises(LinlabError, match="no translation into 'xx'"):
        run_here("report", out, "--lang", "xx")
    assert run_here("report", out, "--lang", "en") == 0
    assert contents(out, "*.html") == contents(graded / "en", "*.html")


def test_a_changed_translation_reruns_nothing(graded, course, tmp_path, capsys):
    out = shutil.copytree(graded / WIDE, tmp_path / "out")
    fill(course / f"reference/hw6/{WIDE}.po", lambda text: f"新{text}")
    (course / f"reference/hw6/handout.{WIDE}.md").unlink()
    assert run_here("grade", "hw6", graded / "class", "--out", out, "--course", course) == 0
    assert contents(out, "result.json") == contents(graded / WIDE, "result.json")
    assert f"新{TITLE}" in (out / "report.html").read_text("utf-8")


def test_a_console_that_lacks_the_letters_gets_english_and_the_pages_do_not(graded, tmp_path):
    out = shutil.copytree(graded / "en", tmp_path / "out")
    done = linlab("report", out, "--lang", WIDE, env={"PYTHONIOENCODING": "cp1252"})
    assert done.stdout == linlab(
        "report", graded / "en", env={"PYTHONIOENCODING": "cp1252"}
    ).stdout.replace(str(graded / "en"), str(out))
    assert contents(out, "*.html") == contents(graded / WIDE, "*.html")


def test_course_toml_gives_the_language_and_a_flag_wins(graded, course, tmp_path, capsys):
    out = shutil.copytree(graded / "en", tmp_path / "out")
    record = json.loads((out / "class.json").read_bytes())
    record |= {"course": str(course), "option_sources": {}}
    (out / "class.json").write_text(json.dumps(record))
    edit(course / "course.toml", "inherit", f'language = "{WIDE}"\ninherit')
    run_here("report", out)
    assert wide(TITLE) in (out / "report.html").read_text("utf-8")
    run_here("report", out, "--lang", "en")
    run_here("report", out)
    assert TITLE in (out / "report.html").read_text("utf-8")
    capsys.readouterr()
    run_here("hint", "sigmoid", "--course", course)
    exercises = open_course(course).assignment("hw6").manifest.exercises
    hint = next(exercise.hints[0] for exercise in exercises if exercise.name == "sigmoid")
    assert wide(hint[:5]) in capsys.readouterr().out


def test_a_term_follows_its_folders_and_remembers_a_flag(graded, tmp_path):
    def page(*options):
        assert run_here("term", graded / WIDE, "--out", tmp_path, *options) == 0
        return (tmp_path / "term.html").read_text("utf-8")

    assert wide(TITLE) in page()
    assert TITLE in page("--lang", "en")
    assert TITLE in page()
