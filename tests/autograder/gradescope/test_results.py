"""The Gradescope zip, and its script on this environment. test_container.py uses a new one."""

import sys
import zipfile
from importlib import metadata
from pathlib import Path

import pytest

from autograder.cli.commands.release import release_gradescope
from autograder.data.shipped import read_records
from autograder.errors import CourseError, LinlabError
from autograder.gradescope import container
from autograder.gradescope.timed_run import share
from tests.gradescope_image import entry, hidden_losses, new_image, seen_at_once
from tests.support import ASSIGNMENTS, ROOT, copy_course, edit, linlab, solution, with_mistakes

MODULE = "logistic_regression.py"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the scripts are for Linux")


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    out = tmp_path_factory.mktemp("gradescope") / "hw6.zip"
    done = linlab("release", "hw6", "--format", "gradescope", "--out", out)
    assert done.returncode == 0 and "100 points" in done.stdout, done.stderr
    return out


@pytest.fixture
def image(archive):
    with new_image() as image:
        image.unpack(archive)
        (image.root / "opt/linlab").mkdir(parents=True)
        (image.root / "opt/linlab/venv").symlink_to(sys.prefix)
        yield image


def test_the_zip_has_its_scripts_and_one_assignment(archive, suite_of):
    with zipfile.ZipFile(archive) as opened:
        for name in ("setup.sh", "run_autograder"):
            script = opened.read(name)
            assert script.startswith(b"#!") and b"://" not in script and b"@PYTHON@" not in script
            assert opened.getinfo(name).external_attr >> 16 & 0o111
        assert {
            name for name in opened.namelist() if name.startswith("tests/") and "hw" in name
        } == {
            "tests/public/test_hw6.py",
            "tests/hidden/test_hw6.py",
        }
        assert opened.read("examples/hidden.msgpack") == suite_of("hw6").recording.to_bytes()
        pins = opened.read("requirements.txt").decode().split()
    assert {f"{name}=={metadata.version(name)}" for name in ("numpy", "pluggy")} < set(pins)
    assert not [pin for pin in pins if pin.startswith(("linlab", "scikit", "jupyterlab"))]


@pytest.mark.parametrize(
    ("names", "out", "cause"),
    [
        ([], "a.zip", "name one of hw1, hw2"),
        (["hw1", "hw2"], "a.zip", "grades one assignment"),
        (["hw11"], "a.zip", "no assignment 'hw11'"),
        (["hw1"], "grades.csv", "must name a .zip"),
        (["hw1"], "submissions.zip", "was not written by linlab"),
    ],
)
def test_bad_input_is_named_and_nothing_is_lost(tmp_path, names, out, cause):
    with zipfile.ZipFile(theirs := tmp_path / "submissions.zip", "w") as opened:
        opened.writestr("work.py", "pass")
    before = theirs.read_bytes()
    with pytest.raises(LinlabError, match=cause):
        release_gradescope(None, names, tmp_path / out)
    assert list(tmp_path.iterdir()) == [theirs] and theirs.read_bytes() == before


def test_a_faulty_course_leaves_the_earlier_zip(archive, tmp_path):
    course, before = copy_course(tmp_path), archive.read_bytes()
    edit(
        course / "tests/public/test_hw6.py", "student.sigmoid(0.0), 0.5", "student.sigmoid(0.0), 1"
    )
    with pytest.raises(CourseError, match="reference's sigmoid fails"):
        release_gradescope(course, ["hw6"], archive)
    assert archive.read_bytes() == before


@on_linux
def test_results_follow_the_specification(image, confined, grade):
    source = with_mistakes("hw6", "sums_the_loss")
    source += "\ndef separates(X, y, theta):\n    raise ValueError('<b>\\x1b[2J</b>')\n"
    results = image.grade({f"work/{MODULE}": source, "<i>.txt": "notes"})
    expected = grade(source)
    hidden = [test for test in results["tests"] if test["visibility"] == "after_published"]
    assert [test["score"] for test in hidden] == [each.score for each in expected.exercises]
    assert sum(test["max_score"] for test in results["tests"]) == 100
    assert results["extra_data"]["examples_sha256"] == expected.examples_sha256
    assert results["extra_data"]["confined"] and "leaderboard" not in results

    shown = seen_at_once(results)["tests"]
    assert {(test["visibility"], test["score"]) for test in shown} == {("visible", 0)}
    assert len(shown) == len(hidden) and "score" not in results
    assert {value for key, value in results.items() if key.endswith("_format")} == {"text"}
    assert f"work/{MODULE} was graded, and not <i>.txt" in results["output"]
    for kind in ("public", "hidden"):
        assert entry(results, "sigmoid", kind)["status"] == "passed"
        assert "The loss is their mean." in entry(results, "logistic_loss", kind)["output"]
        assert "Look at line" in entry(results, "logistic_loss", kind)["output"]
        assert "<b>\\x1b[2J</b>" in entry(results, "separates", kind)["output"]


@on_linux
def test_own_files_and_scratch_work_are_handled_and_staff_are_told(image, confined):
    source = solution(sigmoid="return np.exp(-softplus(-z))", separates="return predict(X, theta)")
    imports = "from helpers import softplus\nfrom linear_regression import predict\n"
    helpers = "import numpy as np\ndef softplus(z): return np.logaddexp(0, z)"
    results = image.grade({MODULE: f"{imports}{source}\nfloat = 0", "helpers.py": helpers})
    assert hidden_losses(results) == {"separates": "error"}
    assert "changes `float`" in results["output"]
    assert "your module from hw1" in entry(results, "separates", "public")["output"]
    [for_staff] = (test for test in results["tests"] if test["visibility"] == "hidden")
    assert "linear_regression.py from hw1" in for_staff["output"]


@on_linux
def test_the_fallback_is_there_even_without_python(image):
    (image.root / "opt/linlab/venv").unlink()
    results = image.grade({MODULE: solution()})
    assert results["score"] == 0 and "not a grade" in results["output"]
    assert "the grader stopped early" in image.log


@on_linux
def test_an_exercise_that_ends_the_grader_costs_only_itself(image, confined):
    call = "    assert_agrees(student.sigmoid, reference.sigmoid, z)"
    ending = "    import os; os.kill(os.getpid(), 9)\n"
    edit(image.source / "tests/hidden/test_hw6.py", call, ending + call)
    results = image.grade({MODULE: solution()})
    assert hidden_losses(results) == {"sigmoid": "error"}
    assert "hidden sigmoid was cut short (memory)" in image.log


def test_time_is_kept_for_later_exercises():
    assert share(500, [15, 15, 135]) == 350
    assert share(100, [15, 50, 135]) == 15
    assert share(20, [15, 50, 135]) == 10
    assert share(100, [135]) == 100


@pytest.mark.parametrize(
    ("limit", "worker_mib"),
    [("max", (448, 448)), (2**63 - 4096, (448, 448)), (2**30, (512, 704)), (2**32, (512, 2048))],
)
def test_a_larger_container_gives_workers_more(tmp_path, monkeypatch, limit, worker_mib):
    (path := tmp_path / "memory.max").write_text(f"{limit}\n")
    monkeypatch.setattr(container, "_LIMIT_FILES", [tmp_path / "missing", path])
    limits = container.fitted(ASSIGNMENTS["hw9"], container.memory_mib()).manifest.limits
    assert (limits.memory_mib, limits.scale_memory_mib) == worker_mib


def test_the_leaderboard_has_flights_of_its_own():
    def days(path: Path):
        """Each day's flights, with their outcomes."""
        found = []
        for record, late in zip(*read_records(path), strict=True):
            if not found or found[-1][-1][0] != record["weekday"]:
                found.append([])
            found[-1].append((*record.values(), late))
        return set(map(tuple, found))

    own = days(ROOT / "tests/hidden/flights_leaderboard.csv.gz")
    assert (len(own), sum(map(len, own))) == (14, 13_061)
    for other in ("tests/hidden/flights_later.csv.gz", "datasets/flights.csv.gz"):
        assert own.isdisjoint(days(ROOT / other))
