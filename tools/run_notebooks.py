"""Runs the lab notebooks in a new bundle, with the reference or with the stubs, on all cores.

python tools/run_notebooks.py [--reference] [--stubs] [--lists] [--out DIR] [HW...]

A notebook fails on an error, a warning or an axis with no label. With the reference, it also fails
if a check does not pass or an experiment waits. `--lists` uses right answers that return lists.
`--out` keeps each notebook's figures and printed text.
"""

import argparse
import base64
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from traitlets.config import Config

from autograder.cores import all_cores
from autograder.course.layout import Assignment, Course
from autograder.course.stubs import make_solution
from autograder.release.bundle import bundle_files
from autograder.release.ledger import write_bundle

NOTEBOOKS: Any = nbformat
REQUIRE_LABELS = """
def _require_labels():
    import sys
    from matplotlib.backend_bases import FigureCanvasBase as Canvas
    draw = Canvas.print_figure
    def print_figure(canvas, *args, **kwargs):
        for axes in canvas.figure.axes:
            labels = [axes.get_xlabel(), axes.get_ylabel()]
            if axes.axison and not (any if axes.get_label() == "<colorbar>" else all)(labels):
                print("An axis has no label.", file=sys.stderr)
        return draw(canvas, *args, **kwargs)
    Canvas.print_figure = print_figure
_require_labels()
"""


AS_LISTS = """
RIGHT = {{}}
exec({solution!r}, RIGHT)

def as_lists(value):
    if isinstance(value, list | tuple):
        return [as_lists(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value

for name in {names!r}:
    globals()[name] = lambda *args, name=name, **kwargs: as_lists(RIGHT[name](*args, **kwargs))
"""


def execute(assignment: Assignment, answer: str | None) -> Any:
    with tempfile.TemporaryDirectory() as bundle:
        write_bundle(bundle_files([assignment]), Path(bundle))
        folder = Path(bundle, "assignments", assignment.name)
        if answer:
            (folder / assignment.filename).write_text(answer, "utf-8")
        notebook = NOTEBOOKS.read(folder / assignment.notebook_path.name, as_version=4)
        notebook.cells.insert(0, NOTEBOOKS.v4.new_code_cell(REQUIRE_LABELS))
        quiet = ["--log-level=ERROR"]
        # Kernels that start together can pick the same TCP port, so each uses socket files instead.
        sockets = Config(KernelManager={"transport": "ipc", "ip": str(Path(bundle, "kernel"))})
        client = NotebookClient(
            notebook, config=sockets, timeout=600, allow_errors=True, extra_arguments=quiet
        )
        client.execute(cwd=folder)
    return notebook


def text_of(cell: Any) -> str:
    pieces = [
        each.get("text") or each.get("data", {}).get("text/plain", "") for each in cell.outputs
    ]
    return re.sub(r"\x1b\[[\d;]*m", "", "".join(pieces))


def faults(cell: Any, *, solved: bool) -> Iterator[str]:
    for output in cell.outputs:
        if output.output_type == "error":
            yield f"{output.ename}: {output.evalue}"
        elif output.get("name") == "stderr":
            yield output.text
    text = text_of(cell)
    if cell.source.startswith("%%experiment") and ("waits for" in text) == solved:
        yield (
            "The experiment waits." if solved else "The experiment does not say what it waits for."
        )
    if cell.source.startswith("lab.check(") and ("✓" in text) != solved:
        yield text


def keep(notebook: Any, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    printed = []
    for cell in notebook.cells:
        for index, output in enumerate(cell.get("outputs", [])):
            if image := output.get("data", {}).get("image/png"):
                (folder / f"{cell.id}-{index}.png").write_bytes(base64.b64decode(image))
        if cell.get("outputs"):
            printed.append(f"[{cell.id}]\n{text_of(cell)}\n")
    (folder / "printed.txt").write_text("".join(printed), "utf-8")


def try_notebook(assignment: Assignment, answers: str, out: Path | None) -> list[str]:
    """Run one notebook with the "reference", the "stubs" or "lists", and return its faults."""
    began, answer = time.perf_counter(), make_solution(assignment)
    if answers == "lists":
        answer = AS_LISTS.format(solution=answer, names=assignment.exercise_names)
    is_solved = answers != "stubs"
    notebook = execute(assignment, answer if is_solved else None)
    print(f"{assignment.name}, {answers}: {time.perf_counter() - began:.0f} s", flush=True)
    if out:
        keep(notebook, out / answers / assignment.name)
    return [
        f"! {cell.id}, {answers}: {fault}"
        for cell in notebook.cells
        if cell.cell_type == "code"
        for fault in faults(cell, solved=is_solved)
    ]


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("names", nargs="*")
    for answers in ("reference", "stubs", "lists"):
        parser.add_argument(f"--{answers}", action="append_const", const=answers, dest="answers")
    parser.add_argument("--out", type=Path)
    options = parser.parse_args()
    with ProcessPoolExecutor(all_cores()) as pool:
        runs = [
            pool.submit(try_notebook, assignment, answers, options.out)
            for answers in options.answers or ["reference"]
            for assignment in Course.find().assignments(options.names)
        ]
        found = [fault for run in runs for fault in run.result()]
    print(*found, sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
