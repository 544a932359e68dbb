"""The output folder: one result and feedback page for each student, and the class's table."""

from pathlib import Path

import msgspec

from autograder.errors import LinlabError
from autograder.files import write_atomically
from autograder.grading.examples import Recording
from autograder.grading.result import Result
from autograder.reports.feedback import render_feedback
from autograder.reports.gradebook import render_grades


class Store:
    """Results of earlier runs stay, so late work can be graded into the same folder."""

    def __init__(self, folder: Path, assignment: str) -> None:
        self.folder = folder
        self.results: dict[str, Result] = {}
        for path in sorted(folder.glob("students/*/result.json")):
            try:
                result = msgspec.json.decode(path.read_bytes(), type=Result)
            except msgspec.DecodeError as error:
                raise LinlabError(
                    f"{path} is not a result that linlab can read: {error}"
                ) from error
            if result.assignment != assignment:
                raise LinlabError(
                    f"{folder} holds results for {result.assignment}; use another --out"
                )
            self.results[result.student] = result

    def save_examples(self, recording: Recording, sha256: str) -> None:
        write_atomically(self.folder / "examples" / f"{sha256}.msgpack", recording.to_bytes())

    def save(self, result: Result) -> None:
        folder = self.folder / "students" / result.student
        write_atomically(folder / "feedback.html", render_feedback(result).encode())
        write_atomically(folder / "result.json", result.to_json())
        self.results[result.student] = result

    def save_grades(self) -> None:
        results = [self.results[student] for student in sorted(self.results)]
        write_atomically(self.folder / "grades.csv", render_grades(results))
