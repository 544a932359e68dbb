"""Every form of release speaks its language, and carries only what its readers may see."""

import ast
import gettext
import json
import shutil
import sys

import pytest

from autograder.course.answers import read_answers
from autograder.course.handout import CODE_BLOCK, make_notebook
from autograder.course.layout import Audience
from autograder.course.nbgrader_layout import HIDDEN_FOLDER
from autograder.course.stubs import make_stub, version_of
from autograder.files import write_atomically
from autograder.gradebook.similar.given import given_by
from autograder.gradebook.similar.traits import TraitReader
from autograder.intake.choose import Chooser
from autograder.intake.entries import file_entry
from autograder.intake.submitted import SubmittedFile
from autograder.messages import in_language
from autograder.messages.language import find_language
from autograder.overlay.resolve import open_course
from autograder.release.bundle import bundle_files
from autograder.release.nbgrader_files import course_files
from autograder.translation.docstrings import with_translations
from autograder.translation.texts import assignment_texts
from tests.classes import WRONG
from tests.gradescope_image import new_image
from tests.languages import WIDE, run_here, wide
from tests.support import ASSIGNMENTS, ROOT, edit, run

HW6 = ASSIGNMENTS["hw6"]
MODULE, NOTEBOOK = "assignments/hw6/logistic_regression.py", "assignments/hw6/hw6.ipynb"
WITHOUT_BABEL = "import sys; sys.modules['babel'] = None; import autograder.__main__"


@pytest.fixture(scope="module")
def bundles(translated_course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundles")
    for name, options in {"en": (), WIDE: ("--lang", WIDE)}.items():
        arguments = ("hw6", "--out", folder / name, "--course", translated_course, *options)
        assert run_here("release", *arguments) == 0
    return folder


@pytest.fixture
def hw6(course):
    """The assignment, with the other language in force."""
    found = open_course(course)
    with in_language(find_language(WIDE, found.folder)):
        yield found.assignment("hw6")


def in_bundle(bundle, *arguments, **options):
    done = run(sys.executable, "-c", WITHOUT_BABEL, *arguments, cwd=bundle, **options)
    return done.stdout + done.stderr


def cells(text):
    return {
        cell["id"]: (cell["cell_type"], "".join(cell["source"]))
        for cell in json.loads(text)["cells"]
    }


def test_a_stub_has_both_languages_the_same_code_and_the_same_version(bundles):
    english, both = ((bundles / name / MODULE).read_text("utf-8") for name in ("en", WIDE))
    assert version_of(both, HW6) == version_of(make_stub(HW6), HW6)
    assert both.count(">>> ") == english.count(">>> ")
    lines = iter(both.split("\n"))
    assert all(line in lines for line in english.split("\n"))
    for node in ast.parse(both).body:
        if isinstance(node, ast.FunctionDef):
            prose = ast.get_docstring(node).partition(">>>")[0]
            assert wide(prose.split("\n")[0]).replace(" ", "") in "".join(prose.split())


def test_a_translation_cannot_end_its_docstring(hw6, monkeypatch):
    monkeypatch.setattr(
        "autograder.translation.docstrings.translate", lambda text: '"""\\N 好' * 40
    )
    function = ast.parse(with_translations('def f():\n    """One."""\n    return 1\n')).body[0]
    assert ast.get_docstring(function).count("\\N") == 40 and len(function.body) == 2


def test_a_notebook_has_the_same_cells_and_code(bundles):
    english, other = (cells((bundles / name / NOTEBOOK).read_bytes()) for name in ("en", WIDE))
    assert list(english) == list(other)
    for name, (kind, source) in english.items():
        assert (other[name][1] == source) == (kind == "code"), name


def test_a_handout_with_other_code_gives_way_to_the_english(course, tmp_path, capsys):
    edit(course / f"reference/hw6/handout.{WIDE}.md", "```python\n", "```python\nold = 1\n")
    options = ("--out", tmp_path / "out", "--course", course, "--lang", WIDE)
    assert run_here("release", "hw6", *options) == 0
    assert "old = 1" not in (tmp_path / "out" / NOTEBOOK).read_text("utf-8")
    assert f"linlab translate {WIDE} hw6 --check" in capsys.readouterr().out


def test_a_skipped_exercise_leaves_the_translated_handout_too(course):
    edit(course / "course.toml", "]\n", ']\n[assignments.hw6]\nskip = ["gaussian_kl"]\n')
    found = open_course(course)
    english = cells(make_notebook(found.assignment("hw6")))
    with in_language(find_language(WIDE, found.folder)):
        other = cells(make_notebook(found.assignment("hw6")))
    assert list(english) == list(other) and not any("gaussian_kl" in name for name in other)
    assert other["hw6-title"] != english["hw6-title"]


def test_students_get_no_hidden_title_or_mark_scheme(hw6):
    texts = list(assignment_texts(hw6))
    public = {text.english for text in texts if text.audience is Audience.STUDENTS}
    hidden = {text.english for text in texts if text.audience is Audience.GRADING} - public
    marks = {text.english.strip() for text in texts if "mark scheme" in text.comment}
    assert hidden and marks

    def held(files, secrets):
        data = b"".join(data for name, data in files.items() if "/hw6/" in name)
        assert not any(name.endswith(".po") for name in files)
        return {text for text in secrets if len(text) > 20 and wide(text).encode() in data}

    assert held(bundle_files([hw6]), hidden | marks) == set()
    for_self_study = bundle_files([hw6], self_study=True)
    assert held(for_self_study, hidden) and held(for_self_study, marks) == set()
    nbgrader = course_files([hw6])
    material = {name: data for name, data in nbgrader.items() if name.startswith("source/")}
    assert any(name.endswith(".mo") for name in material)
    assert held(material, hidden) == set()
    assert wide("Return") in nbgrader["source/hw6/hw6.ipynb"].decode()


def test_a_bundle_checks_in_its_language_without_babel(bundles, tmp_path):
    bundle = shutil.copytree(bundles / WIDE, tmp_path / "bundle")
    (bundle / MODULE).write_text(WRONG, "utf-8")
    shown = in_bundle(bundle, "check", "hw6")
    result = json.loads(in_bundle(bundle, "check", "hw6", "--json"))
    failed = next(exercise for exercise in result["exercises"] if exercise["hint"])
    for text in (result["title"], failed["hint"].split()[0], failed["evidence"]["title"]):
        assert wide(text) in shown
    english = in_bundle(bundle, "check", "hw6", "--lang", "en")
    assert failed["evidence"]["title"] in english and wide("e") not in english
    assert result["title"] in in_bundle(bundle, "list", env={"PYTHONIOENCODING": "ascii"})
    assert wide("is not") in in_bundle(bundle, "check", "no-such.py")
    assert "the languages are en\n" in in_bundle(bundles / "en", "list", "--lang", WIDE)
    with (bundle / f"course/hw6/{WIDE}.mo").open("rb") as file:
        assert gettext.GNUTranslations(file).gettext(result["title"]) == wide(result["title"])


def test_a_self_study_bundle_translates_the_hidden_tests(course, tmp_path):
    options = ("--out", tmp_path / "out", "--course", course, "--lang", WIDE, "--self-study")
    assert run_here("release", "hw6", *options) == 0
    (tmp_path / "out" / MODULE).write_text(WRONG, "utf-8")
    command = (tmp_path / "out", "check", "logistic_loss", "--hidden")
    [failed] = json.loads(in_bundle(*command, "--json"))["exercises"]
    assert wide(failed["evidence"]["title"]) in in_bundle(*command)


def test_nbgraders_hidden_cells_give_feedback_in_the_courses_language(hw6, tmp_path):
    for name, data in course_files([hw6]).items():
        write_atomically(tmp_path / name, data)
    notebook, hidden = tmp_path / "source/hw6/hw6.ipynb", tmp_path / HIDDEN_FOLDER
    scoring = ("-m", "autograder.nbgrader.scoring", hidden, "hw6", notebook)
    edit(notebook, "def entropy(", "def entropi(")
    outcomes = json.loads(run(sys.executable, *scoring, cwd=hidden).stdout)["exercises"]
    assert outcomes["entropy"][0] == 0 and wide("There is no") in outcomes["entropy"][1]
    assert outcomes["sigmoid"][0] > 0


@pytest.mark.skipif(sys.platform != "linux", reason="the scripts are for Linux")
def test_gradescope_gives_the_same_scores_in_the_courses_language(course, tmp_path, grade):
    options = ("--out", tmp_path / "hw6.zip", "--course", course, "--lang", WIDE)
    assert run_here("release", "hw6", "--format", "gradescope", *options) == 0
    with new_image() as image:
        image.unpack(tmp_path / "hw6.zip")
        (image.root / "opt/linlab").mkdir(parents=True)
        (image.root / "opt/linlab/venv").symlink_to(sys.prefix)
        image.grade({HW6.filename: WRONG})
        results = image.results()
    english = grade(WRONG)
    assert sum(test["score"] for test in results["tests"]) == english.score
    failed = next(exercise for exercise in english.exercises if exercise.hint)
    shown = "\n".join(test["output"] for test in results["tests"])
    assert wide(failed.hint) in shown and wide(failed.evidence.title) in shown
    assert wide(HW6.manifest.title) in results["output"]


def test_a_lab_speaks_its_bundles_language(bundles):
    code = "from autograder.student.notebook import Lab; Lab('hw6', lang={!r}).hint(1)"
    word = HW6.manifest.exercises[0].hints[0].split()[0]
    for language, wanted in ((None, wide(word)), ("en", word)):
        assert wanted in run(sys.executable, "-c", code.format(language), cwd=bundles / WIDE).stdout


def test_a_bundle_remembers_its_language_until_it_is_given_another(bundles, course, tmp_path):
    out = shutil.copytree(bundles / WIDE, tmp_path / "bundle")
    run_here("release", "hw6", "--out", out, "--course", course)
    assert (out / MODULE).read_bytes() == (bundles / WIDE / MODULE).read_bytes()
    run_here("release", "hw6", "--out", out, "--course", course, "--lang", "en")
    assert (out / MODULE).read_bytes() == (bundles / "en" / MODULE).read_bytes()
    assert not list(out.rglob("*.mo"))


@pytest.mark.parametrize("old, new", [("en", WIDE), (WIDE, "en")])
def test_an_update_changes_the_language_and_keeps_the_work(bundles, tmp_path, old, new):
    def work_in(name):
        folder = shutil.copytree(bundles / name, tmp_path / name)
        edit(folder / MODULE, "raise NotImplementedError()", "return 42")
        with (folder / "assignments/hw6/answers.md").open("a", encoding="utf-8") as file:
            file.write("My answer.\n")
        edit(
            folder / NOTEBOOK,
            '"import logistic_regression as my"',
            '"import logistic_regression as my  # mine"',
        )
        return folder

    folder, wanted = work_in(old), work_in(new)
    # The two were released in the same minute, and either may be the later.
    edit(folder / ".linlab-bundle.json", '"dates"', '"old"')
    done = run(
        sys.executable, "-E", "-S", "-B", "-m", "autograder.update", folder, cwd=bundles / new
    )
    assert done.returncode == 0, done.stderr
    assert (wide("e") in done.stdout) == (new == WIDE)
    assert (folder / MODULE).read_text("utf-8") == (wanted / MODULE).read_text("utf-8")
    assert cells((folder / NOTEBOOK).read_bytes()) == cells((wanted / NOTEBOOK).read_bytes())
    answers = read_answers((folder / "assignments/hw6/answers.md").read_text("utf-8"))
    assert [answer for answer in answers.values() if answer] == ["My answer."]
    assert bool(list(folder.rglob("*.mo"))) == (new == WIDE)


def test_a_translated_stub_is_nobodys_work(bundles, tmp_path):
    stub = (bundles / WIDE / MODULE).read_text("utf-8")
    assert TraitReader(given_by(HW6), HW6.exercise_names).read({"a.py": stub}, []).sections == []
    begun = tmp_path / "draft.py"
    begun.write_text(make_stub(HW6).replace("raise NotImplementedError()", "return 1", 1), "utf-8")
    paths = [bundles / WIDE / MODULE, bundles / WIDE / NOTEBOOK, begun]
    choice = Chooser(HW6, None).choose([SubmittedFile(file_entry(path)) for path in paths])
    assert choice.submission.file == "draft.py"
    assert not any(
        read_answers((bundles / WIDE / "assignments/hw6/answers.md").read_text("utf-8")).values()
    )


def test_nothing_translated_reaches_a_figure():
    """Matplotlib's font has no Chinese, and would draw empty boxes."""
    sources = [path.read_text("utf-8") for path in ROOT.glob("reference/*/figures.py")]
    for path in ROOT.glob("reference/*/handout*.md"):
        sources += CODE_BLOCK.findall(path.read_text("utf-8"))
    for source in sources:
        assert "autograder.messages" not in source
        assert not any("\u2e80" <= letter <= "\u9fff" for letter in source)
