"""Writes every report of an output folder from its stored results."""

import io
import shutil
import zipfile
from pathlib import Path

from autograder.cores import start_aside
from autograder.files import file_name, write_if_changed
from autograder.gradebook.enrolment import Enrolment, enrol_class
from autograder.gradebook.overrides import load_overrides
from autograder.gradebook.record import ClassRecord
from autograder.gradebook.scores import ClassScores, ScoreChange
from autograder.gradebook.scoring import score_class
from autograder.gradebook.similar.pairs import SimilarPair
from autograder.gradebook.similar.search import find_similar
from autograder.gradebook.store import Store, language_of
from autograder.messages import in_language
from autograder.reports.feedback import has_feedback, render_feedback
from autograder.reports.grades import render_grades
from autograder.reports.overview import render_overview
from autograder.reports.similar import render_similar, similar_caution


def write_reports(store: Store) -> tuple[ClassScores, list[ScoreChange]]:
    """Write every report, and return the scores with those that differ from the last report's."""
    with in_language(language_of(store.record)):
        return _write_reports(store)


def _write_reports(store: Store) -> tuple[ClassScores, list[ScoreChange]]:
    record, folder = store.record, store.folder
    class_scores = score_class(store, load_overrides(folder, record))
    enrolments = enrol_class(record)

    def search() -> list[SimilarPair]:
        with in_language(None):  # The pairs are stored.
            return find_similar(store, enrolments, class_scores.groups)

    wait_for_similar = start_aside(search)
    _write_code(store, enrolments)
    _forget_unused_results(store, enrolments)
    _write_feedback(store, class_scores)
    similar = wait_for_similar()
    write_if_changed(folder / "similar.csv", render_similar(similar))
    write_if_changed(folder / "report.html", render_overview(class_scores, similar).encode())
    write_if_changed(folder / "grades.csv", render_grades(class_scores))
    if similar:
        # This is added only now, for the terminal, since the report names the pairs itself.
        class_scores.cautions.append(similar_caution(similar))
    changes = _update_reported(record, class_scores)
    store.save_record()
    return class_scores, changes


def _write_feedback(store: Store, class_scores: ClassScores) -> None:
    """Write a page for each student who has feedback, and `feedback.zip` with all of the pages."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for student_score in class_scores:
            path = store.folder_of(student_score.student) / "feedback.html"
            if not has_feedback(student_score):
                path.unlink(missing_ok=True)
                continue
            html = render_feedback(
                student_score.result, student_score, class_scores.is_minimal, class_scores
            )
            page = html.encode()
            write_if_changed(path, page)
            member = zipfile.ZipInfo(f"{file_name(student_score.student)}.html")
            member.external_attr = 0o644 << 16
            archive.writestr(member, page, zipfile.ZIP_DEFLATED, compresslevel=1)
    write_if_changed(store.folder / "feedback.zip", packed.getvalue())


def _write_code(store: Store, enrolments: dict[str, Enrolment]) -> None:
    """Write each hand-in's source to `code/`, and remove the files that no longer belong there.

    A group gets only one file, since a similarity tool would report its copies as copying.
    """
    folder = store.folder / "code"
    written: set[int] = set()
    unwanted = {*store.record.reported, *store.results}
    for student, enrolment in enrolments.items():
        hand_in = enrolment.hand_in
        if hand_in and hand_in.sha256 and id(hand_in) not in written:
            written.add(id(hand_in))
            unwanted.discard(student)
            if store.damage(hand_in):
                continue  # The file in `code/` may now be the only copy.
            write_if_changed(folder / f"{file_name(student)}.py", store.source(hand_in))
            _write_own_files(folder / f"{file_name(student)}.files", store.own_files(hand_in))
    for student in unwanted:
        (folder / f"{file_name(student)}.py").unlink(missing_ok=True)
        _write_own_files(folder / f"{file_name(student)}.files", {})


def _write_own_files(folder: Path, files: dict[str, bytes]) -> None:
    """Make a folder hold these files, under safe names, and no others."""
    wanted = {
        folder.joinpath(*map(file_name, path.split("/"))): data for path, data in files.items()
    }
    if folder.is_dir() and any(path.is_file() and path not in wanted for path in folder.rglob("*")):
        shutil.rmtree(folder)
    for path, data in wanted.items():
        write_if_changed(path, data)


def _forget_unused_results(store: Store, enrolments: dict[str, Enrolment]) -> None:
    """Delete the results and pages under ids that no longer have a hand-in."""
    for student in {*store.record.reported, *store.results}:
        if student in store.record.removed:
            # The result is kept, in case staff bring the student back.
            (store.folder_of(student) / "feedback.html").unlink(missing_ok=True)
        elif student not in enrolments or enrolments[student].hand_in is None:
            store.forget(student)


def _update_reported(record: ClassRecord, class_scores: ClassScores) -> list[ScoreChange]:
    """Note the scores in the record, and return those that differ from what it had before."""
    changes = []
    reported = {}
    for student_score in class_scores:
        before, after = record.reported.get(student_score.student), student_score.score
        # A pending student keeps their last score, so that the change is listed once it is known.
        reported[student_score.student] = before if after is None else after
        if before is not None and after is not None and before != after:
            changes.append(ScoreChange(student_score.label, before, after))
    record.reported = reported
    return changes
