"""Renders one marker's page, which holds their answers and needs no server or other file."""

import base64
import hashlib
import mimetypes
from pathlib import Path

import msgspec

from autograder.gradebook.store import Store
from autograder.gradebook.written.marks import Mark, in_force, last_of_each_marker
from autograder.gradebook.written.split import Task
from autograder.messages.text import unfilled
from autograder.reports.pages import render
from autograder.reports.written.maths import with_maths

_SCRIPT = Path(__file__).parents[1] / "templates" / "marking.js"


def render_marking(
    store: Store, marker: str, tasks: list[Task], marks: dict[str, list[Mark]]
) -> str:
    """Return the page for a marker's tasks. `marks` has the stored marks of each answer."""
    record, script = store.record, _SCRIPT.read_text("utf-8")
    names = {task.answer.question for task in tasks}
    questions = [question for question in record.questions if question.name in names]
    data = {
        "assignment": record.assignment,
        # A browser keeps a marker's work under this, apart from their work on other classes.
        "folder": hashlib.sha256(bytes(store.folder.resolve())).hexdigest()[:12],
        "marker": marker,
        "texts": {name: str(message) for name, message in unfilled("marking_script").items()},
        "maxima": {question.name: question.points for question in questions},
        "answers": [_answer(store, marker.casefold(), task, marks) for task in tasks],
    }
    return render(
        "marking.html",
        record=record,
        marker=marker,
        questions=questions,
        with_maths=with_maths,
        data=data,
        script=script,
        script_sha256=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _answer(
    store: Store, marker: str, task: Task, marks: dict[str, list[Mark]]
) -> dict[str, object]:
    answer = task.answer
    history = marks.get(answer.id, [])
    earlier = [mark for id in answer.earlier_ids[-1:] for mark in in_force(marks[id])]
    return {
        "id": answer.id,
        "question": answer.question,
        "students": task.students,
        "text": str(store.answer_text(answer.answer)),
        "doubt": str(answer.doubt),
        "pictures": [_picture(*picture) for picture in store.pictures(answer.answer).items()],
        "is_open": task.is_open,
        "is_disputed": bool(answer.dispute),
        "own": msgspec.to_builtins(last_of_each_marker(history).get(marker)),
        "others": msgspec.to_builtins([one for one in in_force(history) if one.marker != marker]),
        "seen": [mark.id for mark in history if mark.marker != marker],
        "earlier": msgspec.to_builtins(earlier),
    }


def _picture(name: str, data: bytes) -> dict[str, str]:
    kind = mimetypes.guess_type(name)[0] or "image/png"
    return {"name": name, "source": f"data:{kind};base64,{base64.b64encode(data).decode()}"}
