"""Of several versions, one is chosen by stated evidence and never by score, or none is."""

import pytest

from tests.classes import RIGHT, WRONG
from tests.downloads import MODULE, answer_cells, notebook
from tests.support import stub

STEM = MODULE.removesuffix(".py")
BEGUN = stub(entropy="return 0")
ALL_BUT_ONE = RIGHT[: RIGHT.index("def separates")]


@pytest.mark.parametrize("sources", [(RIGHT, WRONG), (WRONG, RIGHT)], ids=["better", "worse"])
@pytest.mark.parametrize(
    ("taken", "other", "reason"),
    [
        (f"{STEM} (1).py", MODULE, "later copy"),
        (MODULE, f"{STEM}_old.py", "draft or a backup"),
        ("作业.py", "作业备份.py", "draft or a backup"),
        (MODULE, f"backup/{MODULE}", "draft or a backup"),
        (MODULE, f"{MODULE}~", "draft or a backup"),
        ("mine.py", "mine.1", "before any other kind"),
    ],
)
def test_the_evidence_is_stated_and_is_not_the_score(choice, taken, other, reason, sources):
    found = choice(dict(zip((taken, other), sources, strict=True)))
    assert found.submission.file == f"a/{taken}"
    [caution] = found.cautions
    assert other in caution and reason in caution


@pytest.mark.parametrize(
    "mark", ["_最终版", "_final", "_v2", " - 副本", " - Copy", " copy 2", "_张三"]
)
def test_two_attempts_that_differ_are_flagged(choice, mark):
    other = f"{STEM}{mark}.py"
    _, problem = choice({MODULE: WRONG, other: RIGHT}).submission.problem
    assert "not clear" in problem and MODULE in problem and other in problem
    same = choice({MODULE: RIGHT, other: f"# A comment\n{RIGHT}"})
    assert (same.submission.file, same.cautions) == (f"a/{MODULE}", [])


@pytest.mark.parametrize(
    "files",
    [
        {MODULE: RIGHT, f"{STEM}_final.py": ALL_BUT_ONE},
        {"v1.py": RIGHT, "v2.py": ALL_BUT_ONE},
        {MODULE: RIGHT, "hw6_最终版.ipynb": notebook(answer_cells(WRONG))},
    ],
)
def test_evidence_that_points_both_ways_is_flagged(choice, files):
    assert "not clear" in choice(files).submission.problem[1]


@pytest.mark.parametrize("other", [f"{STEM} (1).py", f"{STEM}_final.py"])
def test_a_barely_begun_file_never_beats_a_finished_one(choice, other):
    found = choice({MODULE: WRONG, other: BEGUN})
    assert found.submission.source == WRONG and "most exercises" in found.cautions[0]


def test_a_barely_begun_attempt_does_not_either(choices):
    attempts = [f"HW_jd_attempt_2026-03-0{day}-09-00-00_a.py" for day in (1, 2)]
    [found] = choices(dict(zip(attempts, (RIGHT, BEGUN), strict=True))).values()
    assert found.submission.source == RIGHT
    assert found.cautions[1:] == [
        "The last attempt has almost no work in it, so an earlier one counts."
    ]
    [found] = choices(dict(zip(attempts, (RIGHT, ALL_BUT_ONE), strict=True))).values()
    assert found.submission.source == ALL_BUT_ONE and "lacks, to `separates`" in found.cautions[0]


def test_a_file_that_the_module_imports_is_no_rival(choice):
    found = choice({MODULE: "from mine import *\n", "mine.py": RIGHT})
    assert (found.submission.file, found.used, found.cautions) == (f"a/{MODULE}", ["a/mine.py"], [])
