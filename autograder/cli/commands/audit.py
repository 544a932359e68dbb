"""`linlab audit` grades the trials, and reports each verdict that is not the due one."""

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from rich.table import Table
from rich.text import Text

from autograder.audit.runner import Audit
from autograder.audit.trials import Kind
from autograder.cores import all_cores
from autograder.course.layout import Course
from autograder.messages import Message
from autograder.messages.text import one_line
from autograder.reports.terminal import make_console


def run_audit(names: Sequence[str], folder: Path | None, seeds: int, jobs: int | None) -> int:
    """Audit the named assignments, or all of them, and print a table of the outcome."""
    console, faults = make_console(), 0
    headings = [str(Message(f"audit.heading_{kind}")) for kind in get_args(Kind)]
    table = Table("", *headings, box=None, pad_edge=False)
    for assignment in Course.find(folder).assignments(names):
        console.print(Text(one_line(Message("audit.auditing", assignment=assignment.name))))
        audit = Audit(assignment, jobs or all_cores())
        for fault in audit.find_faults(seeds):
            faults += 1
            console.print(Text(one_line(f"! {assignment.name}: {fault}"), "red"), soft_wrap=True)
        tallies = map(audit.tally, get_args(Kind))
        cells = [str(Message("audit.share", good=good, total=total)) for good, total in tallies]
        table.add_row(Text(one_line(assignment.name)), *cells)
    console.print("", table, "")
    if faults:
        on_seeds = Message("audit.seeds", count=seeds)
        console.print(str(Message("audit.failed", count=faults, seeds=on_seeds)))
        return 1
    console.print(str(Message("audit.passed", count=seeds)))
    return 0
