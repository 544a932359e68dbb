"""The bundle's files give nothing away, and releasing never costs a student their work."""

import ast
import gzip
import json
import re

import pytest

from autograder.cli.commands.release import release
from autograder.course.catalogue import load_catalogue
from autograder.course.stubs import make_solution, top_level_functions
from autograder.errors import LinlabError
from autograder.release.bundle import bundle_files
from autograder.release.ledger import write_bundle
from tests.support import ASSIGNMENTS, ROOT, copy_course, edit, linlab, solution, stub

STUB = "assignments/hw6/logistic_regression.py"


@pytest.fixture(scope="module")
def files():
    return bundle_files(list(ASSIGNMENTS.values()))


def code_in(files):
    for name, data in files.items():
        if name.endswith(".py"):
            yield name, data.decode()
        elif name.endswith(".ipynb"):
            for cell in json.loads(data)["cells"]:
                if cell["cell_type"] == "code":
                    yield cell["id"], re.sub(r"(?m)^%.*", "", "".join(cell["source"]))


def formulas(tree):
    """Its larger arithmetic expressions, whatever their variables are called."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id != "np":
            node.id = "_"
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp | ast.Call):
            # A step is an operator or a named method. A call of `_` could be anything.
            steps = [each for each in ast.walk(node) if isinstance(each, ast.BinOp | ast.Attribute)]
            if len(steps) >= 3 and any(isinstance(each, ast.BinOp) for each in steps):
                yield ast.unparse(node)


def leaks(files):
    sources = [make_solution(each) for each in ASSIGNMENTS.values()]
    secret = {formula for source in sources for formula in formulas(ast.parse(source))}
    return {
        (name, formula)
        for name, code in code_in(files)
        for formula in formulas(ast.parse(code))
        if formula in secret
    }


def test_no_code_in_it_has_a_formula_of_a_solution(files):
    assert leaks(files) == set()
    assert leaks({"planted.py": b"g = A.T @ (f(A, w) - t) / len(t)"})


def test_no_file_has_a_line_of_a_solution_a_mistake_or_a_hidden_test(files):
    everything = b"\n".join(files.values()).decode(errors="replace")
    assert "### BEGIN" not in everything.replace('### BEGIN SOLUTION")', "")
    for name, assignment in ASSIGNMENTS.items():
        own = set(solution(name).splitlines()) - set(stub(name).splitlines())
        for entry in load_catalogue(assignment):
            own |= set(entry.source().partition(":\n")[2].splitlines())
        lines = {line.strip() for line in own if len(line.strip()) > 36}
        assert lines and [line for line in lines if line in everything] == []
        public = assignment.tests_path("public").read_text("utf-8")
        hidden = top_level_functions(assignment.tests_path("hidden").read_text("utf-8"))
        titles = {ast.get_docstring(each) for each in hidden.values()} - {None}
        assert not [title for title in titles if title in everything and title not in public]


def test_it_has_the_shipped_data_and_no_held_out_row(files):
    data = {name: content for name, content in files.items() if ".csv" in name}
    assert data == {f"datasets/{p.name}": p.read_bytes() for p in ROOT.glob("datasets/*.csv*")}
    later = gzip.decompress((ROOT / "tests/hidden/flights_later.csv.gz").read_bytes())
    assert b"\n".join(later.splitlines()[1:4]) not in gzip.decompress(
        data["datasets/flights.csv.gz"]
    )
    secret = r"hidden|mistakes|reference|answers/|\btable|(?<!/problems/)solutions|questions\.toml"
    assert not [name for name in files if re.search(secret, name)]


def test_a_later_release_keeps_what_a_student_changed(tmp_path, capsys):
    course, out = copy_course(copy_course(tmp_path / "course"), "hw5"), tmp_path / "bundle"
    assert release(course, ["hw6"], out) == 0
    assert not (out / "assignments/hw5").exists()
    mine = {STUB: solution(), "assignments/hw5/metrics.py": "# early", "notes.txt": "mine"}
    mine["assignments/hw6/hw6.ipynb"] = "{}"
    for name, text in mine.items():
        (out / name).parent.mkdir(exist_ok=True)
        (out / name).write_text(text, "utf-8")
    edit(course / "tests/public/test_hw6.py", "Four equally", "Any four equally")

    for _ in range(2):
        assert release(course, ["hw5"], out) == 0
        assert {name: (out / name).read_text("utf-8") for name in mine} == mine
    assert "Any four" in (out / "tests/public/test_hw6.py").read_text("utf-8")
    assert [path.name for path in out.rglob("*.new")] == ["metrics.py.new"]

    edit(course / "reference/hw6/logistic_regression.py", "The entropy", "Shannon's entropy")
    capsys.readouterr()
    assert release(course, [], out) == 0
    assert (out / STUB).read_text("utf-8") == solution()
    assert "Shannon's" in (out / f"{STUB}.new").read_text("utf-8")
    assert "The course's new version is logistic_regression.py.new" in capsys.readouterr().out

    (out / ".linlab-bundle.json").unlink()  # As some ways of copying a folder do.
    assert release(course, [], out) == 0
    assert {name: (out / name).read_text("utf-8") for name in mine} == mine


def test_a_folder_with_other_files_is_refused(tmp_path):
    course = copy_course(tmp_path / "course")
    before = sorted(course.rglob("*.py"))
    done = linlab("release", "--out", course, "--course", course)
    assert done.returncode == 2 and "not a bundle's" in done.stderr
    assert sorted(course.rglob("*.py")) == before


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("np.log(4))", "np.log(5))", "the reference's entropy fails"),
        ("import numpy as np", "import numpy as np  # load_reference", "goes to students"),
    ],
)
def test_a_faulty_public_test_is_not_released(tmp_path, old, new, words):
    course = copy_course(tmp_path / "course")
    edit(course / "tests/public/test_hw6.py", old, new)
    with pytest.raises(LinlabError, match=words):
        release(course, [], tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_an_engine_file_that_is_gone_is_removed_and_an_edit_of_it_is_kept(tmp_path):
    gone = ("autograder/old/a.py", "autograder/edited.py", "assignments/hw0/work.py")
    write_bundle(dict.fromkeys((*gone, "autograder/stays.py"), b"released"), tmp_path)
    (tmp_path / "autograder/edited.py").write_bytes(b"edited")
    (tmp_path / "autograder/old/__pycache__").mkdir()
    write_bundle({"autograder/stays.py": b"released"}, tmp_path)
    left = {path.name: path.read_bytes() for path in (tmp_path / "autograder").iterdir()}
    assert left == {"stays.py": b"released", "edited.py.old": b"edited"}
    assert (tmp_path / "assignments/hw0/work.py").exists()
