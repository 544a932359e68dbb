"""Finding the work among one student's files, within the limits."""

import os
import stat
import zipfile

import pytest

from autograder.intake import choose, unpack
from tests.classes import RIGHT, WRONG
from tests.downloads import HW6, MODULE, answer_cells, notebook, zipped
from tests.support import ASSIGNMENTS, solution, stub

STUB = stub()
CHINESE = "# 逻辑回归作业：计算交叉熵和梯度，返回结果\n" + RIGHT


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth > 1 else {MODULE: RIGHT})


@pytest.mark.parametrize(
    ("files", "has_rival"),
    [
        ({"hw6/mine (1).py": RIGHT}, False),
        ({"张三_作业6.py": RIGHT}, False),
        ({f"{MODULE}.txt": RIGHT}, False),
        ({"mine.py": RIGHT, MODULE: STUB}, False),
        ({MODULE: RIGHT, "logistic_regression (1).py": STUB}, False),
        ({"mine.py": RIGHT, "plots.py": "import matplotlib", "report.pdf": "%PDF"}, False),
        ({"v1.py": RIGHT, "v2.py": RIGHT}, False),
        ({"mine.py": RIGHT, "__MACOSX/._mine.py": "\0", ".ipynb_checkpoints/a.py": WRONG}, False),
        ({"logistic_regression (1).py": RIGHT, MODULE: WRONG}, True),
        ({"logistic_regression-2.py": RIGHT, "logistic_regression-1.py": WRONG}, True),
        ({MODULE: RIGHT, "old.py": WRONG}, True),
        ({"mine.py": RIGHT, MODULE: stub(entropy="return 0")}, True),
    ],
    ids=lambda value: " + ".join(value) if isinstance(value, dict) else "",
)
def test_the_real_work_is_taken_and_no_file_goes_unmentioned(choice, files, has_rival):
    found, [taken, *others] = choice(files), [f"a/{name}" for name in files]
    assert (found.submission.source, found.submission.file) == (RIGHT, taken)
    assert sorted(found.not_graded) == sorted(others)
    assert all(name in found.submission.notes[0] for name in others)
    assert bool(found.cautions) == has_rival


def test_zips_are_opened_whatever_their_names_are_in(choice):
    inner = zipped({"作业六/张三.py": RIGHT}, names_in="gbk")
    found = choice({"hw.zip": zipped({"in\\hw.ZIP": inner})})
    assert found.submission.file == "a/hw.zip/in/hw.ZIP/作业六/张三.py"
    assert found.submission.source == RIGHT


@pytest.mark.parametrize("source", [RIGHT, STUB], ids=["done", "untouched"])
def test_the_whole_bundle_gives_this_assignments_module(choice, source):
    files = {
        f"assignments/{name}/{assignment.filename}": solution(name)
        for name, assignment in ASSIGNMENTS.items()
    }
    files["assignments/hw6/hw6.ipynb"] = HW6.notebook_path.read_bytes()
    files["tests/public/test_hw6.py"] = HW6.tests_path("public").read_bytes()
    files[f"assignments/hw6/{MODULE}"] = source
    assert choice({"linlab.zip": zipped(files)}).submission.source == source


@pytest.mark.parametrize("option", [None, "gb18030"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_source_is_read_as_windows_saved_it(choice, encoding, option):
    data = CHINESE.replace("\n", "\r\n").encode(encoding)
    assert choice({MODULE: data}, encoding=option).submission.source == CHINESE


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        (f"doe_4101_99999_{MODULE}", f"doe_4101_100000_{MODULE}"),
        (f"HW_jd_attempt_2026-03-01-09-00-00_{MODULE}", "HW_jd_attempt_2026-03-02-08-00-00_b.py"),
    ],
    ids=["Canvas", "Blackboard"],
)
def test_the_latest_attempt_with_work_in_it_counts(choices, earlier, later):
    for sources, taken in [((RIGHT, WRONG), later), ((RIGHT, STUB), earlier)]:
        [found] = choices(dict(zip((earlier, later), sources, strict=True))).values()
        assert found.submission.file == taken


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"v1.py": RIGHT, "v2.py": WRONG}, "not clear which file to grade: a/v1.py, a/v2.py"),
        ({"report.pdf": "%PDF"}, "only a/report.pdf"),
        ({"hw.rar": "Rar!", MODULE: STUB}, "a/hw.rar was not opened"),
        ({"hw.zip": zipped({MODULE: RIGHT})[:-9]}, "a/hw.zip is not a zip, or is damaged"),
        ({"hw.zip": zipped({})}, "a/hw.zip is an empty zip"),
        ({"hw6.ipynb": notebook(answer_cells())[:-9], MODULE: STUB}, "not valid JSON"),
        ({"hw6.ipynb": HW6.notebook_path.read_bytes()}, "only a/hw6.ipynb"),
        ({"metrics.py": solution("hw5")}, "only a/metrics.py"),
        ({MODULE: RIGHT + "#" * 2**20}, "over the limit of 1 MiB"),
        ({"hw.zip": nested(unpack.MAX_NESTING + 1)}, "limit of 4 zips"),
        ({"../b/b.py": WRONG, MODULE: RIGHT}, "a/../b/b.py points outside"),
        ({"hw.zip": zipped({"..\\a.py": RIGHT})}, "points outside"),
        ({"hw.zip": zipped({"/a.py": RIGHT})}, "points outside"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_graded_is_flagged_for_that_student(choice, files, words):
    submission = choice(files).submission
    assert words in submission.problem[1] and not submission.source


@pytest.mark.parametrize("other", ["answers.pdf", ".ipynb_checkpoints/a-checkpoint.py"])
def test_a_stub_beside_what_may_be_the_work_is_pointed_out(choice, other):
    [caution] = choice({MODULE: STUB, other: f"%PDF\n{RIGHT}"}).cautions
    assert "unchanged stub" in caution and other in caution


def test_functions_need_not_come_from_def(choice):
    source = "entropy = lambda p: 0\n"
    assert choice({"mine.py": source}).submission.source == source


def test_the_deepest_nesting_allowed_is_opened(choice):
    assert choice({"hw.zip": nested(unpack.MAX_NESTING)}).submission.source == RIGHT


@pytest.mark.parametrize(
    ("module", "limit", "value", "words"),
    [
        (unpack, "MAX_ENTRIES", 9, "limit of 9 files"),
        (unpack, "MAX_ARCHIVE_BYTES", 999, "MiB for a zip"),
        (unpack, "MAX_READ_BYTES", 5 * len(RIGHT), "MiB in all"),
        (choose, "MAX_CODE_FILES", 9, "limit of 9 files of code"),
    ],
)
def test_past_a_limit_the_submission_is_refused(choice, monkeypatch, module, limit, value, words):
    files = {"hw.zip": zipped({f"{number}.py": RIGHT for number in range(10)})}
    assert choice(files).submission.source == RIGHT
    monkeypatch.setattr(module, limit, value)
    message = choice(files).submission.problem[1]
    assert "refused" in message and words in message


def test_a_zips_link_or_locked_file_is_not_read(choice):
    link = zipfile.ZipInfo(MODULE)
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert "is a link" in choice({"hw.zip": zipped({link: "../b/b.py"})}).submission.problem[1]
    locked = bytearray(zipped({MODULE: RIGHT}))
    locked[locked.rindex(b"PK\1\2") + 8] |= 1
    assert "password" in choice({"hw.zip": bytes(locked)}).submission.problem[1]


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
@pytest.mark.parametrize(
    "make",
    [
        lambda folder: (folder / MODULE).symlink_to(HW6.reference_path),
        lambda folder: (folder / "work").symlink_to(HW6.reference_path.parent),
        lambda folder: os.mkfifo(folder / MODULE),
    ],
    ids=["link to a file", "link to a folder", "pipe"],
)
def test_links_and_pipes_are_not_read(choice, tmp_path, make):
    (tmp_path / "in" / "a").mkdir(parents=True)
    make(tmp_path / "in" / "a")
    submission = choice({}, name="in").submission
    assert "is a link or a special file" in submission.problem[1] and not submission.source


def test_a_document_is_named_before_the_other_files_of_a_bundle(choice):
    bundle = {f"autograder/{number}.py": "x = 1" for number in range(9)}
    [caution] = choice(bundle | {MODULE: STUB, "work.pdf": "%PDF"}).cautions
    assert "work.pdf" in caution
