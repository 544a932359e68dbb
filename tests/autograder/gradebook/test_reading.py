"""An output folder can be read without changing it, and its messages stay data until shown."""

import filelock
import pytest

from autograder.cli.commands.output_folder import open_folder
from autograder.errors import LinlabError
from autograder.gradebook.decisions import Overrides
from autograder.gradebook.overrides import read_overrides
from autograder.gradebook.scoring import score_class
from autograder.gradebook.store import open_store, read_store
from autograder.messages import has_id
from autograder.messages.catalogue import english
from tests.classes import RIGHT, WRONG, files_in


@pytest.fixture
def graded(classroom):
    return classroom.grade({"001.py": RIGHT, "002.py": WRONG}, "id\n001\n002\n003\n")


def read_scores(folder):
    store = read_store(folder)
    return score_class(store, read_overrides(folder, store.record))


def test_reading_writes_nothing_and_needs_no_lock(graded):
    graded.run("override", "002", "--score", 90, "--reason", "Sample reason.")
    with open_store(graded.out):
        before = files_in(graded.out)
        assert read_scores(graded.out)["002"].score == 90
        assert files_in(graded.out) == before


def test_a_folder_without_the_file_has_no_overrides(graded):
    (graded.out / "overrides.toml").unlink()
    assert read_overrides(graded.out, read_store(graded.out).record) == Overrides()
    assert not (graded.out / "overrides.toml").exists()


def test_a_folder_that_was_not_graded_is_refused_and_not_made(tmp_path):
    with pytest.raises(LinlabError, match="not a folder that `linlab grade` wrote"):
        read_store(tmp_path / "absent")
    assert not (tmp_path / "absent").exists()


def test_the_scores_are_a_collection_by_student_id(graded):
    class_scores = read_scores(graded.out)
    assert [student.score for student in class_scores] == [100, 84, 0]
    assert len(class_scores) == 3 and "003" in class_scores and "3" not in class_scores
    with pytest.raises(KeyError):
        class_scores["3"]


def test_only_a_command_prints_that_it_is_waiting(graded, capsys, monkeypatch):
    acquire = filelock.FileLock.acquire

    def busy_at_first(lock, timeout=None):
        if timeout:
            raise filelock.Timeout(lock.lock_file)
        return acquire(lock)

    monkeypatch.setattr(filelock.FileLock, "acquire", busy_at_first)
    heard = []
    with open_store(graded.out, on_wait=heard.append):
        assert [has_id(message, "gradebook.waiting") for message in heard] == [True]
    with open_store(graded.out):
        assert capsys.readouterr() == ("", "")
    with open_folder(graded.out):
        assert capsys.readouterr().err == f"Waiting for another run to finish with {graded.out}.\n"


def test_the_reports_render_messages_from_the_current_catalogue(graded, monkeypatch):
    def reworded(message_id):
        return "Set: {reason}" if message_id == "gradebook.final_set" else english(message_id)

    monkeypatch.setattr("autograder.messages.current.english", reworded)
    graded.run("override", "002", "--score", 90, "--reason", "Sample reason.")
    assert graded.column("notes")["002"] == "Set: Sample reason."
    assert "Set: Sample reason." in graded.page("002")
