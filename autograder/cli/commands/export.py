"""`linlab export` writes the scores of a class or a term in the format that a platform takes."""

from pathlib import Path
from typing import NamedTuple

from autograder.cli.commands.output_folder import (
    open_folder,
    print_changes,
    print_class_cautions,
    warn_if_course_changed,
)
from autograder.cli.output import say, warn
from autograder.errors import LinlabError
from autograder.files import write_atomically
from autograder.gradebook.enrolment import Enrolment, enrol_class
from autograder.gradebook.overrides import OVERRIDES_NAME
from autograder.gradebook.scores import ClassScores
from autograder.gradebook.store import RECORD_NAME, Store, language_of
from autograder.messages import Message, in_language
from autograder.messages.language import Language
from autograder.messages.text import listed
from autograder.platforms.moodle_feedback import pack_feedback
from autograder.platforms.roster import read_roster_table
from autograder.platforms.upload import Upload, fill_column
from autograder.reports.folder import write_reports
from autograder.reports.grades import render_workbook
from autograder.reports.tables import render_xlsx
from autograder.term.cautions import first_cautions
from autograder.term.record import PAGE_NAME, TERM_FILES, TERM_NAME, read_term
from autograder.term.table import annotated_rows
from autograder.term.upload import as_class, check_current

_OWN_FILES = (
    RECORD_NAME,
    OVERRIDES_NAME,
    "grades.csv",
    "similar.csv",
    "marks.json",
    "report.html",
    "feedback.zip",
    *TERM_FILES,
)


class _Request(NamedTuple):
    """The file that staff asked `export` for."""

    platform: str
    out: Path
    template: Path | None
    column: str | None
    id_column: str | None
    zero_missing: bool
    encoding: str | None


def export(
    folder: Path,
    platform: str,
    out: Path,
    template: Path | None,
    column: str | None,
    id_column: str | None,
    zero_missing: bool,
    encoding: str | None,
) -> int:
    """Bring a folder's reports up to date, and write its scores to `out` for a platform."""
    _check_out(out, folder, platform, template)
    request = _Request(platform, out, template, column, id_column, zero_missing, encoding)
    if (folder / TERM_NAME).is_file() and not (folder / RECORD_NAME).exists():
        return _export_term(folder, request)
    if platform == "nbgrader" and (template or column or id_column):
        raise LinlabError("--to nbgrader takes no template or column; --out is its gradebook.db")
    with open_folder(folder) as store:
        class_scores, changes = write_reports(store)
    # These come first, since the next command will compare with the report that was just written.
    if changes:
        print_changes(changes)
    _refuse_pending(class_scores)
    warn_if_course_changed(store.record)
    print_class_cautions(class_scores)
    if platform == "xlsx":
        with in_language(language_of(store.record)):
            write_atomically(out, render_workbook(class_scores))
        say(Message("staff.wrote_workbook", count=len(class_scores), file=out))
        return 0
    enrolments = enrol_class(store.record)
    if platform == "nbgrader":
        return export_gradebook(
            out, class_scores, enrolments, zero_missing, language_of(store.record)
        )
    upload = _write_upload(request, class_scores, enrolments)
    if platform == "moodle":
        _write_moodle_feedback(upload, enrolments, store, out)
    return 0


def _export_term(folder: Path, request: _Request) -> int:
    """Write the totals in a folder that `linlab term` wrote, unless they are stale."""
    platform, out = request.platform, request.out
    if platform == "nbgrader":
        raise LinlabError("nbgrader has no column for a term; export each graded folder to it")
    term = read_term(folder)
    for assignment in term.assignments:
        _check_out(out, folder.resolve() / assignment.folder, platform, request.template)
    cautions = check_current(term, folder)
    class_scores, enrolments = as_class(term)
    _refuse_pending(class_scores)
    for caution in cautions + first_cautions(term, folder / PAGE_NAME):
        warn(caution)
    if platform == "xlsx":
        write_atomically(out, render_xlsx(annotated_rows(term), class_scores.assignment))
        say(Message("staff.wrote_workbook", count=len(class_scores), file=out))
        return 0
    held = {student.student: student.hold for student in term.students if student.hold}
    _write_upload(request, class_scores, enrolments, held)
    if platform == "moodle":
        say(Message("upload.moodle_fresh_worksheet"))
    return 0


def _write_upload(
    request: _Request,
    class_scores: ClassScores,
    enrolments: dict[str, Enrolment],
    held: dict[str, str] | None = None,
) -> Upload:
    """Write the platform's gradebook with one column filled in, and print the account of it."""
    platform, template = request.platform, request.template
    if template is None:
        raise LinlabError(f"--template is needed: the gradebook as {platform.title()} exports it")
    book = read_roster_table(template, request.id_column, request.encoding)
    upload = fill_column(
        book, platform, request.column, class_scores, enrolments, request.zero_missing, held
    )
    write_atomically(request.out, upload.data)
    _print_upload(upload, class_scores, template, request.out)
    return upload


def export_gradebook(
    path: Path,
    standings: ClassScores,
    seats: dict[str, Enrolment],
    zero_missing: bool,
    language: Language | None = None,
) -> int:
    """Put the scores in nbgrader's gradebook, and print what staff should check there."""
    from autograder.platforms.nbgrader import write_gradebook

    with in_language(language):
        written = write_gradebook(path, standings, seats, zero_missing)
    for remark in written.remarks:
        warn(remark)
    say(Message("staff.filled_gradebook", count=written.students, file=path))
    return 0


def _check_out(out: Path, folder: Path, platform: str, template: Path | None) -> None:
    """Raise LinlabError if `out` would replace a file that is needed, or has the wrong suffix."""
    if template and out.resolve() == template.resolve():
        raise LinlabError("--out would replace the template; give the new file another name")
    if out.resolve() in [(folder / name).resolve() for name in _OWN_FILES]:
        raise LinlabError(f"{out} is one of linlab's own files; give the new file another name")
    if (platform == "xlsx") != (out.suffix.lower() == ".xlsx"):
        raise LinlabError("--to xlsx, and nothing else, writes a file that ends in .xlsx")


def _refuse_pending(class_scores: ClassScores) -> None:
    pending = [
        student_score.student for student_score in class_scores if student_score.score is None
    ]
    if pending:
        raise LinlabError(
            f"there is no result yet for {listed(pending)}; run `linlab grade` again, or give"
            " a final score with `linlab override`"
        )


def _print_upload(upload: Upload, class_scores: ClassScores, template: Path, out: Path) -> None:
    for reason, students in upload.unchanged.items():
        warn(Message("upload.left_as_it_was", reason=reason, students=listed(students, 20)))
    for remark in upload.remarks:
        warn(remark)
    if upload.absent:
        warn(Message("staff.no_row", file=template, students=listed(upload.absent, 20)))
    untimed = [
        student_score.student for student_score in class_scores if student_score.days_late is None
    ]
    if untimed:
        warn(Message("staff.late_without_penalty", students=listed(untimed, 20)))
    for maximum in sorted(upload.scaled_to):
        say(Message("staff.scaled", maximum=class_scores.max_score, column_maximum=maximum))
    say(Message("staff.filled_column", count=upload.filled, column=upload.column, file=out))


def _write_moodle_feedback(
    upload: Upload, enrolments: dict[str, Enrolment], store: Store, out: Path
) -> None:
    """Write the feedback zip beside the upload, and say how Moodle takes the two files."""
    feedback = pack_feedback(upload.scores, enrolments, store)
    path = out.with_name(f"{out.stem}-feedback.zip")
    write_atomically(path, feedback.data)
    say(Message("upload.moodle_feedback", count=feedback.pages, file=path))
    if feedback.left_out:
        warn(Message("upload.moodle_feedback_left_out", students=listed(feedback.left_out, 20)))
    say(Message("upload.moodle_fresh_worksheet"))
