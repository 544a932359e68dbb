"""Prints the tables of docs/speed.md. Name parts, such as `peers`, to run only those."""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from tools.benchmark import check, comparisons, faults, scale, table
from tools.benchmark.bench import Bench, Rows, Sizes

# The first parts measure the goals, and run if none is named.
GOALS: dict[str, Callable[[Bench], Rows]] = {
    "peers": comparisons.peers,
    "baseline": comparisons.baseline,
    "check": check.check,
    "scale": scale.scale,
    "cluster": scale.cluster,
    "table": table.table,
}
OTHERS: dict[str, Callable[[Bench], Rows]] = {
    "more-peers": comparisons.more_peers,
    "course": comparisons.course,
    "faults": faults.faults,
}
_HELP = {
    "students": "the size of the class on hw6",
    "course_students": "the size of the class on any other assignment",
    "peer_students": "how many of a class's first students the other graders run",
    "large": "the size of the large class of `scale` and `cluster`",
    "runs": "how many times `check` is timed",
    "rows": "the length of the log that `table` reads",
}


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)


def main() -> None:
    parts = GOALS | OTHERS
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    for name, default in Sizes()._asdict().items():
        flag, text = f"--{name.replace('_', '-')}", f"{_HELP[name]} (default {default})"
        parser.add_argument(flag, type=_positive, default=default, metavar="N", help=text)
    options = vars(parser.parse_args())
    chosen = options.pop("parts") or list(GOALS)
    if unknown := set(chosen) - set(parts):
        sys.exit(f"There is no part {unknown.pop()!r}; choose from {', '.join(parts)}.")
    # No program is timed compiling its modules again at each start.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory(prefix="linlab-bench-") as folder:
        bench = Bench(Path(folder), Sizes(**options))
        for part in chosen:
            began = time.perf_counter()
            print(f"## {part}\n", flush=True)
            _print(parts[part](bench))
            print(f"\nThis part took {time.perf_counter() - began:.0f} s.\n", flush=True)


def _print(rows: Rows) -> None:
    """Print each row as it comes. A text ends a table, and the next row heads a new one."""
    is_in_table = False
    for row in rows:
        if isinstance(row, str):
            print("\n" * is_in_table + row, flush=True)
        else:
            rule = "" if is_in_table else "\n" + "|---" * len(row) + "|"
            print(f"| {' | '.join(row)} |{rule}", flush=True)
        is_in_table = not isinstance(row, str)


if __name__ == "__main__":
    main()
