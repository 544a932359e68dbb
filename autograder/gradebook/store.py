"""Keeps the output folder. Each file appears whole or not at all, and one run writes at a time."""

import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec.structs import replace

from autograder.errors import LinlabError
from autograder.files import PARTIAL_FILES, file_name, write_atomically, write_if_changed
from autograder.gradebook.record import Answer, ClassRecord, HandIn
from autograder.messages import Message
from autograder.messages.language import ENGLISH, Language
from autograder.messages.storage import decode_json, encode_json
from autograder.overlay.resolve import catalogues_folder
from autograder.result import Result
from autograder.submissions.submission import Submission

RECORD_NAME = "class.json"
_OUTPUTS = (
    "grades.csv",
    "similar.csv",
    "report.html",
    "feedback.zip",
    "students",
    "code",
    "sources",
)


class _Versioned(msgspec.Struct):
    """The fields that the record has in every version of its format."""

    format: int
    assignment: str


def language_of(record: ClassRecord) -> Language | None:
    """Return the language that a class's record remembers. None is English."""
    if record.language == ENGLISH:
        return None
    return Language(record.language, catalogues_folder(record.course_folder), [record.assignment])


def read_record(folder: Path, assignment: str | None = None) -> ClassRecord | None:
    """Return a folder's record, or None if nothing has been graded into the folder.

    Raise LinlabError if the record cannot be read or is not for `assignment`, or if the folder has
    someone else's files under the names that linlab writes.
    """
    path = folder / RECORD_NAME
    if not path.exists():
        others = [name for name in _OUTPUTS if (folder / name).exists()]
        # A run writes the record first, so a second look finds it if these are another run's files.
        if others and not path.exists():
            raise LinlabError(f"{folder} has a {others[0]} but no {RECORD_NAME}; use another --out")
        return None
    try:
        data = path.read_bytes()
        if msgspec.json.decode(data, type=_Versioned).format != 1:
            raise LinlabError(f"{path} was written by a later linlab; upgrade to open it")
        record = decode_json(data, ClassRecord)
    except msgspec.DecodeError as error:
        raise LinlabError(f"{path} is damaged ({error}); grade into another folder") from error
    if assignment not in (None, record.assignment):
        raise LinlabError(f"{folder} holds results for {record.assignment}; use another --out")
    return record


def read_store(folder: Path) -> "Store":
    """Return the store in a folder that `linlab grade` wrote, or raise LinlabError.

    This writes nothing and takes no lock. To change the folder, use `open_store`.
    """
    _require_record(folder)
    record = read_record(folder)
    assert record
    return Store(folder, record)


@contextmanager
def open_store(
    folder: Path, new: ClassRecord | None = None, on_wait: Callable[[str], None] | None = None
) -> Iterator["Store"]:
    """Lock an output folder, and give its store until the block ends.

    `new` is the record to start from if the folder has none. If another run holds the lock for over
    a second, `on_wait` is called once with a message that says so.
    """
    import filelock

    if new is None:
        _require_record(folder)
    folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / ".lock")
    try:
        lock.acquire(timeout=1)
    except filelock.Timeout:
        if on_wait:
            on_wait(Message("gradebook.waiting", folder=folder))
        lock.acquire()
    try:
        record = read_record(folder, new.assignment if new else None) or new
        assert record
        _remove_partial_files(folder)
        store = Store(folder, record)
        store.save_record()
        yield store
    finally:
        lock.release()


def _require_record(folder: Path) -> None:
    if not (folder / RECORD_NAME).is_file():
        raise LinlabError(f"{folder} is not a folder that `linlab grade` wrote")


def _remove_partial_files(folder: Path) -> None:
    """Delete the half-written files that a killed run left behind."""
    for pattern in ("", "*/", "students/*/"):
        for leftover in folder.glob(pattern + PARTIAL_FILES):
            leftover.unlink()


class Store:
    """A class's record, sources and results, as an output folder holds them."""

    def __init__(self, folder: Path, record: ClassRecord) -> None:
        self.folder = folder
        self.record = record
        # The results are by student. A result that cannot be read is left out, and so graded again.
        self.results: dict[str, Result] = {}
        for path in folder.glob("students/*/result.json"):
            with suppress(msgspec.DecodeError):
                result = decode_json(path.read_bytes(), Result)
                if path.parent == self.folder_of(result.student):
                    self.results[result.student] = result
        # These students' results come from `attempts/`, and are not yet in their own folders.
        self._unsaved: set[str] = set()

    @cached_property
    def attempt_results(self) -> dict[str, Result]:
        """The results of the students who have several attempts, by fingerprint."""
        results = {}
        for path in self.folder.glob("attempts/*.json"):
            with suppress(msgspec.DecodeError):
                result = decode_json(path.read_bytes(), Result)
                results[result.fingerprint] = result
        return results

    def result_for(self, student: str, fingerprint: str) -> Result | None:
        """Return the result that has this fingerprint, under a student's id."""
        result = self.results.get(student)
        if result and result.fingerprint == fingerprint:
            return result
        result = self.attempt_results.get(fingerprint)
        return replace(result, student=student) if result else None

    def adopt(self, result: Result) -> None:
        """Make an attempt's result its student's own. It is written when the record next is."""
        if self.results.get(result.student) is not result:
            self.results[result.student] = result
            self._unsaved.add(result.student)

    def save_attempt(self, result: Result) -> None:
        """Keep a result in `attempts/`, where a later attempt's does not replace it."""
        write_atomically(self.folder / "attempts" / f"{result.fingerprint}.json", result.to_json())
        self.attempt_results[result.fingerprint] = result

    def keep_attempts(self, fingerprints: set[str]) -> None:
        """Delete the results in `attempts/` that have none of these fingerprints."""
        for stale in self.attempt_results.keys() - fingerprints:
            del self.attempt_results[stale]
        for path in self.folder.glob("attempts/*.json"):
            if path.stem not in fingerprints and re.fullmatch("[0-9a-f]{64}", path.stem):
                path.unlink()

    def folder_of(self, student: str) -> Path:
        """Return the folder that holds a student's result and feedback."""
        return self.folder / "students" / file_name(student)

    @property
    def examples_path(self) -> Path:
        """The file of the examples that the class is graded on."""
        return self.folder / "examples" / f"{self.record.examples_sha256}.msgpack"

    def save_record(self) -> None:
        """Write `class.json` if it has changed, so that it survives a power cut."""
        for student in self._unsaved & self.results.keys():
            self.save(self.results[student])
        self._unsaved.clear()
        data = encode_json(self.record, indent=1)
        write_if_changed(self.folder / RECORD_NAME, data, durable=True)

    def save_source(self, source: str | bytes) -> str:
        """Keep a copy of a student's file, and return the hash that names the copy.

        With the copy, a student who is missing from a later download can still be regraded.
        """
        data = source.encode() if isinstance(source, str) else source
        sha256 = hashlib.sha256(data).hexdigest()
        write_if_changed(self.folder / "sources" / sha256, data)
        return sha256

    def source(self, hand_in: HandIn) -> bytes:
        """Return a hand-in's stored source, which is empty if there was nothing to run."""
        return self._intact(hand_in.file, hand_in.sha256) if hand_in.sha256 else b""

    def own_files(self, hand_in: HandIn) -> dict[str, bytes]:
        """Return the other files that a hand-in uses, by path."""
        return {path: self._intact(path, sha256) for path, sha256 in hand_in.files.items()}

    def answer_text(self, answer: Answer) -> str:
        """Return a written answer, or a message if its stored copy is damaged."""
        data = self._read(answer.sha256) if answer.sha256 else b""
        return Message("marking.damaged_answer") if data is None else data.decode()

    def pictures(self, answer: Answer) -> dict[str, bytes]:
        """Return those of an answer's pictures whose stored copies are whole, by name."""
        copies = {name: self._read(sha256) for name, sha256 in answer.pictures.items()}
        return {name: data for name, data in copies.items() if data}

    def submission(self, student: str, hand_in: HandIn) -> Submission:
        """Rebuild a submission from the stored copies. A damaged copy raises LinlabError."""
        return Submission(
            student,
            hand_in.file,
            self.source(hand_in).decode(),
            hand_in.problem,
            tuple(hand_in.notes),
            is_notebook=hand_in.is_notebook,
            files=self.own_files(hand_in),
        )

    def damage(self, hand_in: HandIn) -> str:
        """Return what is wrong with a hand-in's stored copies, or nothing if they are whole."""
        for shown, sha256 in [(hand_in.file, hand_in.sha256), *hand_in.files.items()]:
            if sha256 and self._read(sha256) is None:
                return Message("gradebook.damaged_source", file=shown)
        return ""

    def _intact(self, shown: str | None, sha256: str) -> bytes:
        """Return a stored copy, or raise a LinlabError that calls the file `shown`."""
        if (data := self._read(sha256)) is None:
            raise LinlabError(str(Message("gradebook.damaged_source", file=shown)))
        return data

    def _read(self, sha256: str) -> bytes | None:
        """Return a stored copy, or None if it is missing or no longer has its hash."""
        path = self.folder / "sources" / sha256
        data = path.read_bytes() if path.is_file() else None
        return data if data is not None and hashlib.sha256(data).hexdigest() == sha256 else None

    def save(self, result: Result) -> None:
        """Write a student's `result.json`, in place of any earlier result."""
        write_atomically(self.folder_of(result.student) / "result.json", result.to_json())
        self.results[result.student] = result

    def forget(self, student: str) -> None:
        """Delete the result and feedback under an id that is no longer used. Other files stay."""
        folder = self.folder_of(student)
        for name in ("feedback.html", "result.json"):
            (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            folder.rmdir()
        self.results.pop(student, None)
