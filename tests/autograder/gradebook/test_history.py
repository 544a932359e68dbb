"""Later downloads, older ones, and stored copies that are lost."""

import pytest

from autograder.errors import LinlabError
from tests.classes import RIGHT, WRONG, rows_of
from tests.downloads import write_download
from tests.gradebooks import CANVAS
from tests.support import linlab

LATE = {"due": "2026-03-01 23:59 +08:00", "penalty": 10}
FIRST_AND_SECOND = {
    "canvas": ("doejane_4101_880011_a.py", "doejane_4101_880020_a.py"),
    "blackboard": (
        "HW_jd_attempt_2026-03-01-10-00-00_a.py",
        "HW_jd_attempt_2026-03-01-11-00-00_a.py",
    ),
    "moodle": ("Jane Doe_7301_assignsubmission_file/a.py",) * 2,
    "plain": ("001/a.py",) * 2,
}


def worksheet(day):
    return (
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (submission)\n"
        f'Participant 7301,Jane Doe,jd@example.edu,Submitted,,100,"{day} March 2026, 8:30 PM"\n'
    )


def days_late(classroom, student, days):
    return classroom.run("override", student, "--days-late", days, "--reason", "Seen.")


@pytest.mark.parametrize(("first", "second"), FIRST_AND_SECOND.values(), ids=FIRST_AND_SECOND)
def test_an_old_download_does_not_undo_a_later_hand_in(classroom, first, second):
    classroom.grade({first: WRONG}).grade({second: RIGHT}).grade({first: WRONG})
    assert list(classroom.scores.values()) == [100]
    assert "--replace" in classroom.run("report")
    assert "--replace" not in classroom.grade({second: RIGHT}).run("report")


@pytest.mark.parametrize("platform", ["canvas", "blackboard"])
def test_the_platforms_order_counts_even_for_work_that_was_never_seen(classroom, platform):
    first, second = FIRST_AND_SECOND[platform]
    assert list(classroom.grade({second: WRONG}).grade({first: RIGHT}).scores.values()) == [84]


def test_a_return_to_earlier_work_counts_where_the_platform_shows_it(classroom):
    for serial, source in enumerate([WRONG, RIGHT, WRONG]):
        classroom.grade({f"doejane_4101_88001{serial}_a.py": source})
    assert classroom.scores == {"4101": 84}


def test_an_old_worksheet_does_not_put_later_work_on_time(classroom):
    name, _ = FIRST_AND_SECOND["moodle"]
    classroom.grade({name: WRONG}, worksheet(1), **LATE).grade({name: RIGHT})
    assert "time is that of the earlier work" in classroom.run("report")
    classroom.grade({name: RIGHT}, worksheet(3)).grade({name: WRONG}, worksheet(1))
    assert list(classroom.scores.values()) == [80]
    assert "earlier work" not in classroom.run("report")


def test_days_late_are_not_carried_to_the_next_hand_in_unannounced(classroom):
    classroom.grade({"doejane_LATE_4101_880011_a.py": RIGHT}, CANVAS, **LATE)
    days_late(classroom, "00123", 1)
    assert "earlier" not in classroom.grade({"doejane_LATE_4101_880011_a.py": RIGHT}).run("report")
    classroom.grade({"doejane_LATE_4101_880099_a.py": RIGHT})
    assert "given for an earlier hand-in, and still counts" in classroom.run("report")
    assert "earlier" not in days_late(classroom, "00123", 1)
    assert classroom.scores["00123"] == 90


def test_a_later_hand_in_with_a_time_goes_by_that_time(classroom):
    classroom.grade({"HW_a_attempt_2026-03-02-10-00-00_a.py": WRONG}, **LATE)
    days_late(classroom, "a", 0)
    classroom.grade({"HW_a_attempt_2026-03-05-10-00-00_a.py": RIGHT})
    assert classroom.scores == {"a": 60}
    assert "uses its own time" in classroom.column("notes")["a"]


@pytest.mark.parametrize("harm", ["unlink", "empty"])
def test_a_lost_source_is_named_and_leaves_the_code_as_it_is(classroom, harm):
    classroom.grade({"001.py": RIGHT})
    [source] = (classroom.out / "sources").iterdir()
    source.unlink() if harm == "unlink" else source.write_bytes(b"")
    assert "! 001: The stored copy of 001.py is missing or damaged" in classroom.run("report")
    assert (classroom.out / "code/001.py").read_text("utf-8") == RIGHT
    with pytest.raises(LinlabError, match=r"stored copy of 001\.py"):
        classroom.run("replay", "001", "entropy", "--unconfined")
    assert "stored copy" not in classroom.grade({"001.py": RIGHT}).run("report")


def test_a_lost_source_stops_only_its_student_and_replace_takes_older_work(classroom):
    classroom.grade({"001.py": RIGHT + "\n# Lost.\n"})
    [source] = (classroom.out / "sources").iterdir()
    source.unlink()
    classroom.out.joinpath("students/001/result.json").unlink()
    first, second = FIRST_AND_SECOND["blackboard"]

    def grade(files, *options):
        download = write_download(classroom.folder / "in.zip", files)
        return linlab("grade", "hw6", download, "--out", classroom.out, "--unconfined", *options)

    done = grade({second: RIGHT})
    assert done.returncode == 1 and "001 was not graded: The stored copy" in done.stdout
    assert classroom.column("score") == {"001": "", "jd": "100"}
    classroom.run("override", "001", "--score", 70, "--reason", "Marked from a printout.")
    assert grade({first: WRONG}, "--replace").returncode == 0
    assert classroom.scores == {"001": 70, "jd": 84}
    assert rows_of(classroom.out)["001"]["status"] == "pending"
