"""Moodle's worksheet in its languages, its groups, and the feedback that goes back to it."""

import zipfile
from datetime import datetime

import pytest

from autograder.errors import LinlabError
from autograder.platforms.roster import read_roster
from tests.autograder.platforms.exporting import cells, export
from tests.classes import RIGHT, WRONG

DUE = {"due": "2026-03-01 23:59 +08:00", "penalty": 10}
ENGLISH = (
    "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments"
)
WEDNESDAY = "Wednesday, 4 March 2026, 10:00 AM"
# Each has the header, the word for a participant, yes, no, and that Wednesday.
LANGUAGES = {
    "English": (ENGLISH, "Participant ", "Yes", "No", WEDNESDAY),
    "Chinese": (
        "标识符,全名,电子邮件地址,状态,成绩,最高分,允许更改成绩,上次修改（作业）,上次修改（评分）,反馈评语",
        *("参与人", "是", "否", "2026年03月04日 星期三 10:00"),
    ),
    "older Chinese": (
        "识别码,全名,Email地址,状态,成绩,最高成绩,允许更改成绩,最后修改（学生）,最后修改（教师）,评语",
        *("参与者", "是", "否", "2026年03月4日 星期三 10:00"),
    ),
    "German": (
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Bewertung kann geändert"
        " werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback",
        *("Teilnehmer/in", "Ja", "Nein", "Mittwoch, 4. März 2026, 10:00"),
    ),
    "Spanish, by place": (
        "Identificador,Nombre,Correo,Estado,Nota,Máxima,Cambiable,Entrega,Calificada,Comentarios",
        *("Participante", "Sí", "No", "miércoles, 4 de marzo de 2026, 10:00"),
    ),
}
WORK = {"Ann Sample_71_assignsubmission_file/a.py": RIGHT}


def row(number=71, status="Submitted", maximum="100.00", time=WEDNESDAY, name="Ann Sample"):
    return (
        f'Participant {number},{name},{number}@example.edu,"{status}",,"{maximum}",Yes,"{time}",-,'
    )


def sheet(*rows, header=ENGLISH):
    return "\n".join([header, *rows, ""])


def first_person(tmp_path, text):
    (tmp_path / "sheet.csv").write_text(text, "utf-8")
    return read_roster(tmp_path / "sheet.csv", None, None)[0]


@pytest.mark.parametrize("language", LANGUAGES)
def test_late_work_and_a_locked_grade_are_seen_in_each_language(classroom, language):
    header, participant, yes, no, time = LANGUAGES[language]
    text = sheet(
        f'{participant}71,Ann Sample,a@example.edu,Ok,,100.00,{yes},"{time}",-,',
        f'{participant}72,Bo Sample,b@example.edu,Ok,55.00,100.00,{no},"{time}",-,',
        header=header,
    )
    classroom.grade(WORK | {"Bo Sample_72_assignsubmission_file/a.py": RIGHT}, text, **DUE)
    assert classroom.scores == {"71": 70, "72": 70}
    data, shown = export(classroom, "moodle", text)
    assert cells(data, 4) == ["70", "55.00"] and "locked in Moodle): 72" in shown
    assert ("from the column 'Entrega'" in shown) == ("by place" in language)


@pytest.mark.parametrize(
    "time", ["04/03/2026 10:00", "Sampleday, 4 Samplemonth 2026, 10:00", "46085"]
)
def test_a_time_that_cannot_be_read_is_named_before_the_upload(classroom, time):
    text = sheet(row(time=time))
    _, shown = export(classroom.grade(WORK, text, **DUE), "moodle", text)
    assert repr(time) in classroom.column("notes")["71"] and repr(time) in shown


@pytest.mark.parametrize(
    "status",
    [
        "Submitted for grading - Extension granted until: Friday, 6 March 2026, 11:59 PM",
        "Submitted - 2 days 1 hour late - Graded - Extension granted until: 6 March 2026, 23:59",
        "已提交请评分 - 延期到：2026年03月06日 星期五 23:59",
        "Abgegeben - Erweiterung der Abgabe möglich bis: Freitag, 6. März 2026, 23:59",
    ],
)
def test_an_extension_is_the_students_own_deadline(tmp_path, status):
    person = first_person(tmp_path, sheet(row(status=status)))
    assert (person.due, person.cautions) == (datetime(2026, 3, 6, 23, 59), ())


def test_a_later_due_date_than_the_others_is_the_students_own_deadline(classroom):
    rows = [row(71) + ",2026-03-06 23:59", row(72) + ",2026-03-01 23:59"]
    path = classroom.write("sheet.csv", sheet(*rows, header=ENGLISH + ",Due date"))
    deadlines = [person.due for person in read_roster(path, None, None)]
    assert deadlines == [datetime(2026, 3, 6, 23, 59), None]


@pytest.mark.parametrize(
    ("status", "words"),
    [
        ("Draft (not submitted) - 2 days late", "may not be the final work"),
        ("草稿（未提交）", "may not be the final work"),
        ("Submitted - Extension granted until: 06/03/2026 23:59", "its date cannot be read"),
    ],
)
def test_a_draft_or_an_unreadable_extension_is_pointed_out(classroom, status, words):
    text = sheet(row(status=status))
    _, shown = export(classroom.grade(WORK, text), "moodle", text)
    assert words in classroom.column("notes")["71"] and words in shown


def test_work_that_changed_after_the_download_is_pointed_out(classroom):
    classroom.grade(WORK, sheet(row()))
    assert "another time" not in export(classroom, "moodle", sheet(row()))[1]
    newer = sheet(row(time="Thursday, 5 March 2026, 9:00 AM"))
    assert "71: The template shows another time" in export(classroom, "moodle", newer)[1]


@pytest.mark.parametrize(
    ("maximum", "grades"),
    [
        ("100.000", ["100", "84"]),
        ("10,000", ["10", "8,4"]),
        ("10", ["10", "8.4"]),
        ("1000.00000", ["1000", "840"]),
        ("6.667", ["6.667", "5.6"]),
    ],
)
def test_a_maximum_has_any_number_of_decimals(classroom, maximum, grades):
    classroom.grade(WORK | {"Bo_72_assignsubmission_file/a.py": WRONG})
    text = sheet(row(maximum=maximum), row(72, maximum=maximum))
    assert cells(export(classroom, "moodle", text)[0], 4) == grades


def test_a_scale_is_refused(classroom):
    text = sheet(row(maximum="Fail\nPass"), header=ENGLISH.replace("Maximum grade", "Scale"))
    with pytest.raises(LinlabError, match="graded in points, not on a scale"):
        export(classroom.grade(WORK), "moodle", text)


def test_a_worksheet_that_excel_saved_goes_back_as_moodle_reads_it(classroom):
    text = sheet(row(name="张三", time="-")).replace('"', "")
    data, _ = export(classroom.grade(WORK), "moodle", text.replace(",", "\t").encode("utf-16"))
    assert data.decode() == text.replace("Submitted,,", "Submitted,100,")


def feedback(classroom):
    with zipfile.ZipFile(classroom.folder / "upload-feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_feedback_is_named_as_moodle_imports_it(classroom):
    text = sheet(row(), row(72, name="../Bo_1"), row(73))
    classroom.grade(WORK, text).grade({"72.py": WRONG})
    _, shown = export(classroom, "moodle", text)
    assert feedback(classroom) == {
        "Ann Sample_71_assignsubmission_file/feedback.html": classroom.page("71"),
        "Bo 1_72_assignsubmission_file/feedback.html": classroom.page("72"),
    }
    assert "upload-feedback.zip" in shown and "new worksheet" in shown


def team_sheet(*groups):
    rows = [
        row(number, name=f"Sample {number}").replace(",,", f",{group},,")
        for number, group in enumerate(groups, 71)
    ]
    return sheet(*rows, header=ENGLISH.replace("Status", "Status,Group"))


@pytest.mark.parametrize("has_roster", [True, False])
def test_groups_get_their_scores_and_their_own_feedback(classroom, has_roster):
    text = team_sheet("Team 1-1", "Team 1-1", "Team 11", "Default group")
    files = {
        "Team 1-1_73_assignsubmission_file/a.py": RIGHT,
        "Team 11_71_assignsubmission_file/a.py": WRONG,
        "Default group_assignsubmission_file/a.py": RIGHT,
    }
    classroom.grade(files, text if has_roster else None)
    data, shown = export(classroom, "moodle", text, "--zero-missing")
    assert cells(data, 5) == ["100", "100", "84", "100"]
    assert [name.split("_")[1] for name in feedback(classroom)] == ["73", "71"]
    assert "feedback by hand" in shown


def test_a_groups_number_is_not_taken_for_a_participants(classroom):
    classroom.grade({"Old name_72_assignsubmission_file/a.py": RIGHT}, team_sheet("A", "B"))
    assert classroom.scores == {"71": 0, "72": 0, "unmatched-72": 100}
    assert "No group on the worksheet is called 'Old name'" in classroom.run("report")


def test_an_older_release_gives_each_member_a_copy(classroom):
    files = {
        f"A-Sample {number}_{number}_assignsubmission_file_/a.py": RIGHT for number in (71, 72)
    }
    assert classroom.grade(files, team_sheet("A", "A")).scores == {"71": 100, "72": 100}


def test_a_file_that_keeps_an_earlier_downloads_name_is_its_senders(classroom):
    name = "Ann Sample_71_assignsubmission_file_Ann Sample_72_assignsubmission_file_a.py"
    assert classroom.grade({name: RIGHT}).scores == {"71": 100}
