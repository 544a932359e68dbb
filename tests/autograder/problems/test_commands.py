"""`problems`, `quiz`, `check`, `release` and `audit` on a problem set."""

import re
import shutil
import subprocess
import sys

import pytest

from autograder.cli.spelling import SPELL_OUT
from autograder.course.problems.formulas import FormulaReader
from autograder.course.problems.loading import load_problems
from autograder.course.problems.module import GIVEN
from autograder.course.problems.variants import Variants
from autograder.errors import LinlabError
from autograder.reports.sheets.tex import step_tex
from autograder.reports.sheets.text import plain_maths
from tests.classes import rows_of
from tests.support import PROBLEM_SETS


@pytest.fixture(scope="module")
def bundle(course, tmp_path_factory):
    from autograder.cli.everyone import app

    out = tmp_path_factory.mktemp("bundle")
    assert app(["release", "--out", str(out), "--course", str(course)], standalone_mode=False) == 0
    return out


@pytest.fixture
def student(bundle):
    """Runs the bundle's own engine, with this as the student's module."""

    def student(*words, source=None):
        if source:
            (bundle / "assignments/sums/sums.py").write_text(source, "utf-8")
        command = [sys.executable, "-X", "utf8", "-m", "autograder", *words]
        done = subprocess.run(command, cwd=bundle, capture_output=True, encoding="utf-8")
        return done.returncode, " ".join((done.stdout + done.stderr).split())

    return student


def test_a_bundle_draws_the_same_sheet_and_has_no_key(student, bundle, linlab, key_of):
    code, sheet = student("problems", "sums", "--student", "ann")
    assert code == 0 and "The values are" in sheet
    assert linlab("problems", "sums", "--student", "ann").endswith(sheet)
    code, printed = student("problems", "sums", "--student", "ann", "--solved")
    assert code
    assert "cannot make a key" in printed
    files = [path.read_bytes() for path in bundle.rglob("*") if path.is_file()]
    for secret in (key_of("ann")["slope"], key_of("ann")["logs_of"], "The secret", "x.sum()"):
        assert not any(secret.encode() in data for data in files)


def test_check_judges_formulas_and_only_the_form_of_own_numbers(student, module_of):
    code, printed = student("check", "sums", source=module_of("ann", total=5))
    assert code == 0
    assert "○ total well formed" in printed
    assert "5 of 9 answers are right, and 4 more are well formed" in printed
    code, printed = student("check", "sums", source=module_of("ann", errors="2 * (X @ theta - y)"))
    assert code == 1
    assert "Halve the errors." in printed
    assert "Student id: ann" in student("problems", "sums")[1]


def test_check_gives_verdicts_on_the_practice_sheet(student, module_of, key_of):
    assert student("check", "sums", source=module_of("practice"))[0] == 0
    tripled = f"9 * np.array({key_of('practice')['thirds']})"
    code, printed = student("check", "sums", source=module_of("practice", thirds=tripled))
    assert code == 1
    assert "Divide, and do not multiply." in printed
    assert "whose answers get no points" in printed


def test_a_folder_of_keys_is_a_class_with_full_marks(linlab, tmp_path, confined):
    for student in ("007", "王小明"):
        linlab("problems", "sums", "--student", student, "--solved", "--out", tmp_path / "keys")
    linlab("grade", "sums", tmp_path / "keys", "--out", tmp_path / "out", "--jobs", 1)
    rows = rows_of(tmp_path / "out")
    assert {student: row["score"] for student, row in rows.items()} == {"007": "90", "王小明": "90"}


def test_a_sheet_never_replaces_answers(linlab, tmp_path):
    linlab("problems", "sums", "--student", "ann", "--out", tmp_path)
    assert 'STUDENT = "ann"' in (tmp_path / "sums.py").read_text("utf-8")
    (tmp_path / "sums.py").write_text("mine")
    assert "left as it is" in linlab("problems", "sums", "--student", "ann", "--out", tmp_path)
    assert (tmp_path / "sums.py").read_text() == "mine"


def test_a_quiz_prints_each_student_on_new_pages_offline(linlab, sums, tmp_path, browser):
    (roster := tmp_path / "roster.csv").write_text("id,name\nann,<b>Sample</b> $x$\nbob,B\n")
    linlab("quiz", "sums", "--roster", roster, "--out", tmp_path, "--problems", "1，２")
    page, fetched = browser.new_page(), []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto((tmp_path / "sheets.html").as_uri())
    assert len(fetched) == 1
    first, second = page.locator("article").all()
    assert "<b>Sample</b> $x$, student id ann" in first.inner_text()
    assert first.locator("mfrac").count() == 1
    assert second.evaluate("one => getComputedStyle(one).breakBefore") == "page"
    assert "secret" not in page.content()
    assert "Problem 3" not in page.content()
    total = sum(Variants(sums).of("bob").numbers["mean"]["x"])
    page.goto((tmp_path / "key.html").as_uri())
    shared, _, bobs = (article.inner_text() for article in page.locator("article").all())
    assert "The secret of slope." in shared
    assert str(total) in bobs


def test_a_language_changes_the_words_of_sheets_and_keys_and_no_number(linlab, tmp_path):
    (roster := tmp_path / "roster.csv").write_text("id\nann\n")
    pages, answers = {}, {}
    for lang in ("en", "zh"):
        out = ("--out", tmp_path / lang, "--lang", lang)
        linlab("quiz", "ps3", "--roster", roster, *out, course=None)
        linlab("problems", "ps3", "--student", "ann", "--solved", *out, course=None)
        pages[lang] = [path.read_text("utf-8") for path in sorted(out[1].rglob("*.html"))]
        answers[lang] = re.findall(r"(?m)^    return .*", (out[1] / "ann.py").read_text("utf-8"))
    assert answers["en"] == answers["zh"] != []
    assert len(pages["zh"]) == 4
    for page in pages["zh"]:
        assert 'lang="zh"' in page and "学号" in page
        assert not re.search(r"\b(Problem|Give|Student|Answer)\b", page)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["problems", "hw1", "--student", "1"], "not a problem set; the sets are sums"),
        (["problems", "sums", "--student", " "], "give your student id"),
        (["demo", "sums", "--out", "x"], "has no sample class"),
        (["release", "sums", "--format", "nbgrader", "--out", "x"], "no form for nbgrader"),
        (["release", "sums", "--format", "gradescope", "--out", "x.zip"], "no form for Gradescope"),
    ],
)
def test_what_cannot_be_done_is_refused_with_the_cause(linlab, words, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(LinlabError, match=cause):
        linlab(*words)


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("X.T @ (X @ theta - y) / n", "(Xᵀ (X θ − y))/n"),
        ("theta @ X.T @ y", "θᵀ Xᵀ y"),
        ("-(y - X @ theta) @ X", "(−(y − X θ))ᵀ X"),
        ("inv(X.T @ X) @ theta * sigmoid(n)", "(Xᵀ X)⁻¹ θ·σ(n)"),
    ],
)
def test_a_typed_formula_is_shown_as_mathematics(sums, code, shown):
    problem = load_problems(sums)[0]
    reader = FormulaReader(f"{GIVEN}def slope(X, y, theta, n):\n    return {code}")
    assert plain_maths(f"${step_tex(reader, problem, problem.parts[1])}$") == shown


@pytest.mark.parametrize(
    ("tex", "shown"),
    [
        (r"\frac{1}{2} c u^2 + \frac{a}{b}", "(1/2)cu² + a/b"),
        (r"p_k \log \frac{p_k}{q_k}", "pₖ log (pₖ/qₖ)"),
        (r"\ell = R_{\mathrm{pos}}", "ℓ = R_pos"),
        (r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", "((1, 2), (3, 4))"),
    ],
)
def test_a_formula_on_one_line_can_be_read_in_only_one_way(tex, shown):
    assert plain_maths(f"${tex}$") == shown


@pytest.mark.parametrize("name", PROBLEM_SETS)
def test_a_narrow_console_loses_no_symbol_of_a_sheet_or_its_key(linlab, name):
    printed = linlab("problems", name, "--student", "ann", "--solved", course=None)
    spelled = printed.encode("ascii", SPELL_OUT).decode()
    assert spelled.count("?") == printed.count("?")
    assert spelled.count("!=") == printed.count("≠")


def test_the_audit_passes_a_sound_set_and_finds_faults(linlab, course, tmp_path):
    assert "14 of 14" in linlab("audit", "--jobs", 1)
    broken = shutil.copytree(course, tmp_path / "course")
    path = broken / "reference/sums/solutions.py"
    text = path.read_text().replace("return v * 3", "return v / 3 + (v[0] > 20)")
    path.write_text(text.replace('"-(y - X @ theta)"', '"y - X @ theta"'))
    printed = linlab("audit", "--jobs", 1, course=broken, code=1)
    assert "pair has a degenerate variant, where tripled gives the right answer" in printed
    assert "errors: `y - X @ theta` is wrong" in printed
    assert "draws.json" in linlab("build", "--check", course=broken, code=1)


def test_the_course_has_five_sets_and_forty_problems():
    assert list(PROBLEM_SETS) == ["ps1", "ps2", "ps3", "ps4", "ps5"]
    assert sum(len(load_problems(one)) for one in PROBLEM_SETS.values()) >= 40
