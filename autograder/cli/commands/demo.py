"""`linlab demo` makes a sample class as Canvas would give it, then grades and exports it."""

import csv
import io
import json
import zipfile
from pathlib import Path

from autograder.cli.class_options import ClassOptions
from autograder.cli.commands.export import export
from autograder.cli.commands.grade import grade
from autograder.cli.output import say
from autograder.course.layout import Assignment, Course
from autograder.course.samples import sample_sources
from autograder.errors import LinlabError
from autograder.files import write_atomically
from autograder.gradebook.store import read_record
from autograder.grading.batch.options import RunOptions

_HEADER = "# A sample submission made by `linlab demo`. No real student wrote it.\n"
_DOWNLOAD, _ROSTER, _UPLOAD = "sample-submissions.zip", "sample-gradebook.csv", "sample-upload.csv"


def demo(
    name: str, out: Path, course: Path | None, jobs: int | None, seed: int, lang: str | None = None
) -> int:
    """Write a sample class to `out`, then show and run the commands that grade and export it."""
    assignment = Course.find(course).assignment(name)
    if assignment.is_problem_set:
        raise LinlabError(
            f"{name} is a problem set, which has no sample class;"
            f" `linlab problems {name} --student ID --solved --out DIR` writes a hand-in to grade"
        )
    _refuse_real_work(out, name)
    download, roster, upload = out / _DOWNLOAD, out / _ROSTER, out / _UPLOAD
    _write_class(assignment, download, roster)
    option = f" --lang {lang}" if lang else ""
    say(f"$ linlab grade {name} {download} --roster {roster} --out {out}{option}")
    policy, run_options = ClassOptions(roster, language=lang), RunOptions(jobs, trusted=True)
    if exit_code := grade(name, download, out, course, seed, policy, run_options):
        return exit_code
    print()
    say(f"$ linlab export {out} --to canvas --template {roster} --out {upload}")
    return export(
        out,
        "canvas",
        upload,
        roster,
        column=None,
        id_column=None,
        zero_missing=False,
        encoding=None,
    )


def _refuse_real_work(out: Path, name: str) -> None:
    """Raise LinlabError if the folder holds work that is not a sample.

    The demo may run unconfined, and its samples must not end up among real grades.
    """
    record = read_record(out, name)
    if record is None:
        return
    submitters = [submitter for hand_in in record.hand_ins for submitter in hand_in.senders]
    if not all(submitter.name.startswith("sample") for submitter in submitters):
        raise LinlabError(f"{out} holds work that is not the demo's; use another --out")


def _sample_files(assignment: Assignment) -> dict[str, dict[str, str]]:
    """Map each sample student's label to the names and contents of the files that they hand in."""
    sources = {label: _HEADER + source for label, source in sample_sources(assignment).items()}
    files = {label: {assignment.filename: source} for label, source in sources.items()}
    cells = [{"cell_type": "code", "source": source} for source in ("%pip list", sources["right"])]
    return files | {
        "late-notebook": {f"{assignment.name}-2.ipynb": json.dumps({"cells": cells})},
        "rar": {"homework.rar": "Rar!"},
        "absent": {},
    }


def _write_class(assignment: Assignment, download: Path, roster: Path) -> None:
    """Write the sample class's submissions and gradebook, as Canvas would give them."""
    column = f"{assignment.name.upper()} (9001)"
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column],
        ["    Points Possible", "", "", "", "", f"{assignment.manifest.points:.2f}"],
    ]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, (label, files) in enumerate(_sample_files(assignment).items(), start=1):
            student, login = f"sample-{number:02}-{label}", f"sample{number}"
            canvas_id = str(4100 + number)
            rows.append([f"Sample {number}", canvas_id, student, login, "Samples", ""])
            late = "_LATE" if label.startswith("late") else ""
            for name, text in files.items():
                archive.writestr(f"{login}{late}_{canvas_id}_{880000 + number}_{name}", text)
    table = io.StringIO()
    csv.writer(table).writerows(rows)
    write_atomically(download, packed.getvalue())
    write_atomically(roster, table.getvalue().encode())
