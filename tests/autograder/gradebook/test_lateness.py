"""Deadlines, grace, penalties and extensions."""

from datetime import datetime

import pytest

from autograder.errors import LinlabError
from autograder.gradebook.decisions import Extension
from autograder.gradebook.lateness import LatePolicy
from autograder.gradebook.record import LateRule
from autograder.intake.times import platform_time
from tests.classes import RIGHT, WRONG, files_in
from tests.gradebooks import CANVAS, MOODLE
from tests.support import stub

DUE = "2026-03-01 23:59 +08:00"
BLACKBOARD = {
    "HW_prompt_attempt_2026-03-01-23-00-00_a.py": RIGHT,
    "HW_late_attempt_2026-03-03-01-00-00_a.py": WRONG,
    "HW_later_attempt_2026-04-01-00-00-00_a.py": RIGHT,
    "HW_blank_attempt_2026-04-01-00-00-00_a.py": stub(),
}


@pytest.mark.parametrize(
    ("rule", "time", "extension", "days"),
    [
        ({}, "2026-03-01 23:59:00", {}, 0),
        ({}, "2026-03-01 23:59:01", {}, 1),
        ({}, "2026-03-02 23:59:00", {}, 1),
        ({}, "2026-03-01 16:00:00Z", {}, 1),
        ({"zone": "UTC"}, "2026-03-01 16:00:00", {}, 1),
        ({"grace": "1h 30m"}, "2026-03-02 01:29:00", {}, 0),
        ({"grace": "1h 30m"}, "2026-03-02 01:29:01", {}, 1),
        ({"grace": "1h"}, "2026-03-03 00:10:00", {}, 2),
        ({}, "2026-03-04 12:00:00", {"days": 2}, 1),
        ({"grace": "5m"}, "2026-03-04 12:04:00", {"due": "2026-03-04 04:00 UTC"}, 0),
        # The clocks go forward in between.
        ({"due": "2026-03-07 23:59 America/New_York"}, "2026-03-09 00:30:00", {"days": 1}, 1),
    ],
)
def test_each_day_begun_counts(rule, time, extension, days):
    policy = LatePolicy(LateRule(**{"due": DUE} | rule))
    granted = Extension(student="a", reason="Sample.", **extension) if extension else None
    assert policy.days_late(datetime.fromisoformat(time), granted) == days


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("Sunday, 1 March 2026, 8:30 PM", datetime(2026, 3, 1, 20, 30)),
        ("2026年03月1日 星期日 下午 8:30", datetime(2026, 3, 1, 20, 30)),
        ("01/03/2026 20:30", None),
        ("-", None),
    ],
)
def test_a_worksheets_time_is_read_only_if_it_can_mean_one_thing(text, time):
    assert platform_time(text) == time


def test_the_penalty_is_capped_remembered_and_changed_without_running_code(classroom):
    classroom.grade(BLACKBOARD, due=DUE, penalty=10, cap=30).grade(BLACKBOARD)
    assert classroom.scores == {"prompt": 100, "late": 64, "later": 70, "blank": 0}
    assert classroom.column("raw_score")["late"] == "84"
    assert "2 days late: 20 points off" in classroom.page("late")
    assert "were read as UTC+08:00" in classroom.run("report")
    shown = classroom.run("report", "--timezone", "UTC")
    assert "1 score changed:\n  prompt: 100 -> 90" in shown and "were read as" not in shown
    assert "late: 64 -> 84" in classroom.run("override", "late", "--extend", 2, "--reason", "Ill.")
    classroom.run("report", "--due", "none")
    assert classroom.scores == {"prompt": 100, "late": 84, "later": 100, "blank": 0}


def test_moodles_time_comes_from_its_worksheet(classroom):
    files = {f"Sample_{n}_assignsubmission_file/a.py": RIGHT for n in (7301, 7302, 7303)}
    classroom.grade(files, MOODLE, due=DUE, penalty=10)
    assert list(classroom.scores.values()) == [100, 80, 100, 0, 0]
    assert "since no time is known: 7303." in classroom.run("report")


def test_canvass_flag_costs_nothing_until_the_days_are_given(classroom):
    classroom.grade({"doejane_LATE_4101_880011_a.py": RIGHT}, CANVAS, due=DUE, penalty=10)
    row = [classroom.column(name)["00123"] for name in ("score", "days_late", "submitted")]
    assert row == ["100", "unknown", ""]
    assert "Canvas marks it late" in classroom.run("report")
    assert "100 -> 70" in classroom.run("override", "00123", "--days-late", 3, "--reason", "Seen.")
    assert "Canvas marks it late" not in classroom.run("report")
    assert "70 -> 90" in classroom.run("override", "00123", "--extend", 1.5, "--reason", "Ill.")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--due", "2026-03-01 23:59"], "has no time zone"),
        (["--due", "2026-03-01 23:59 CST"], "'CST' is not a time zone"),
        (["--due", "2026-03-01 23:59 +08:99"], "is not a time zone"),
        (["--due", "2026-02-30 23:59 UTC"], "day is out of range|must be in range"),
        (["--due", "9999-12-31 23:59 -08:00"], "is not a date and time"),
        (["--due", "2026-03-01 +08:00"], "is not a date and time"),
        (["--due", DUE, "--grace", "15"], "such as 15m"),
        (["--due", DUE, "--late-penalty", "0.1"], "write 10, not 0.1"),
        (["--late-penalty", "10"], "need --due"),
    ],
)
def test_a_doubtful_policy_is_refused_and_changes_nothing(classroom, options, words):
    before = files_in(classroom.grade({"a.py": RIGHT}).out)
    with pytest.raises(LinlabError, match=words):
        classroom.run("report", *options)
    assert files_in(classroom.out) == before


def test_an_extension_is_shown_and_settles_canvass_flag(classroom):
    classroom.grade({"doejane_LATE_4101_880011_a.py": RIGHT}, CANVAS, due=DUE, penalty=10)
    classroom.run("override", "00123", "--extend", 2, "--reason", "Ill.")
    assert classroom.column("notes")["00123"] == "Extension until 2026-03-03 23:59+08:00."
    assert (classroom.scores["00123"], classroom.column("days_late")["00123"]) == (100, "0")
