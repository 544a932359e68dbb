"""Gathers the files of an nbgrader course. Students get only `source/` and their engine."""

import re
from pathlib import Path

from autograder.course.engine import FOR_NBGRADER, engine_files
from autograder.course.layout import Assignment, Audience, Course
from autograder.course.nbgrader_layout import ENGINE_FOLDER, HIDDEN_FOLDER, MATERIAL_FOLDER
from autograder.release.bundle import checking_files
from autograder.release.nbgrader_notebook import make_source
from autograder.release.packaging import fill_template, licence, package_values, read_template
from autograder.release.texts import nbgrader_feedback
from autograder.translation.compiled import assignment_catalogue, engine_catalogues

CONFIG_NAME = "nbgrader_config.py"
# The configuration names this file, which is released into the hidden folder.
_FEEDBACK_TEMPLATE = "linlab-feedback.html.j2"
_QUOTED = re.compile(rb"""["']([\w-]+)(?=\.csv|\\?["'])""")


def course_files(assignments: list[Assignment]) -> dict[str, bytes]:
    """Return the contents of an nbgrader course's files, by their paths in its folder."""
    files = {CONFIG_NAME: read_template(f"nbgrader/{CONFIG_NAME}.in")}
    files[f"{HIDDEN_FOLDER}/{_FEEDBACK_TEMPLATE}"] = nbgrader_feedback(
        f"nbgrader/{_FEEDBACK_TEMPLATE}"
    )
    files |= _under(ENGINE_FOLDER, _students_package())
    # With the whole engine here, `autograde` also works where only the students' is installed.
    files |= _under(HIDDEN_FOLDER, engine_files(Audience.STAFF) | engine_catalogues())
    for assignment in assignments:
        files |= _under(HIDDEN_FOLDER, assignment.files(Audience.STAFF))
        files |= _under(
            HIDDEN_FOLDER, assignment_catalogue(assignment, Audience.STAFF, "reference")
        )
        files |= _under(f"source/{assignment.name}", _source_files(assignment))
    return files


def _under(folder: str, files: dict[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": data for name, data in files.items()}


def _source_files(assignment: Assignment) -> dict[str, bytes]:
    notebook, material = make_source(assignment).encode(), dict(checking_files(assignment))
    datasets = {
        name: material.pop(name) for name in Course(assignment.course).datasets(Audience.STUDENTS)
    }
    # Every submission carries a copy, so only the data that something names goes along.
    words = set(_QUOTED.findall(b" ".join([notebook, *material.values()])))
    for name, data in datasets.items():
        if Path(name).name.partition(".")[0].encode() in words or name.endswith(".md"):
            material[name] = data
    return {assignment.notebook_path.name: notebook} | _under(MATERIAL_FOLDER, material)


def _students_package() -> dict[str, bytes]:
    project = fill_template("nbgrader/pyproject.toml.in", package_values("lab", "nbgrader"))
    engine = engine_files(Audience.STUDENTS, *FOR_NBGRADER) | engine_catalogues()
    return engine | {"pyproject.toml": project, "LICENSE": licence()}
