"""Grading without the search for suspect lines, and adding the lines later."""

from autograder.api import load_results
from autograder.cli.class_options import ClassOptions
from autograder.cli.commands.grade import grade
from autograder.gradebook.store import read_store
from autograder.grading.batch.options import RunOptions
from tests.classes import RIGHT, WRONG, write_download


def test_a_later_search_adds_the_lines_and_grades_only_wrong_answers(tmp_path, capsys):
    download = write_download(tmp_path / "download.zip", {"001.py": RIGHT, "002.py": WRONG})
    out = tmp_path / "out"

    def run(**options):
        assert grade("hw6", download, out, None, None, ClassOptions(**options), RunOptions(1)) == 0
        results = read_store(out).results
        lines = [line for exercise in results["002"].exercises for line in exercise.lines]
        stamps = [(out / "students" / name / "result.json").stat().st_ino for name in results]
        return results["002"], lines, dict(zip(results, stamps, strict=True))

    quick, no_lines, first = run(suspect_lines=False)
    assert not no_lines and not quick.located
    assert run()[2] == first  # The folder remembers the option.

    # Near misses cannot be scored from a result that was not searched.
    store = read_store(out)
    store.record.near_miss = 50
    store.save_record()
    assert [score.state for score in load_results(out)] == ["graded", "pending"]

    full, lines, second = run(suspect_lines=True, near_miss=0)
    assert lines and full.located and full.score == quick.score
    assert second["001"] == first["001"]
    assert run(suspect_lines=False)[1] == lines


def test_near_misses_bring_the_search_back(tmp_path):
    download = write_download(tmp_path / "download.zip", {"002.py": WRONG})
    options = ClassOptions(suspect_lines=False, near_miss=50)
    assert grade("hw6", download, tmp_path / "out", None, None, options, RunOptions(1)) == 0
    assert read_store(tmp_path / "out").results["002"].located
