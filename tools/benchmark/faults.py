"""The part that shows what each kind of fault in a submission costs."""

import json
from collections.abc import Sequence

from autograder.course.stubs import function_source, make_solution, replace_function
from tools.benchmark.bench import COURSE, Bench, Rows

HW6 = COURSE.assignment("hw6")


def faults(bench: Bench) -> Rows:
    right, names = make_solution(HW6), HW6.exercise_names

    def starting_with(statement: str, functions: Sequence[str]) -> str:
        source = right
        for name in functions:
            before, quotes, body = function_source(right, name).rpartition('"""')
            source = replace_function(source, name, f"{before}{quotes}\n    {statement}{body}")
        return source

    loop, last = "while True: pass", names[-1:]
    yield ["the reference, but for", "seconds", "score"]
    for fault, source in {
        "nothing": right,
        "100 MB printed in every call of `entropy`": starting_with("print('x' * 10**8)", names[:1]),
        "50 loops at top level": f"{right}\n" + f"{loop}\n" * 50,
        "unbounded allocation in one function": starting_with(
            "[np.ones(10**6) for _ in range(10**6)]", last
        ),
        "a loop in one function": starting_with(loop, last),
        "a segfault in every function": starting_with("import ctypes; ctypes.string_at(0)", names),
        "a loop in every function": starting_with(loop, names),
    }.items():
        cost, out = bench.grade("hw6", {"sample": source})
        score = json.loads((out / "students/sample/result.json").read_bytes())["score"]
        yield [fault, f"{cost.wall:.1f}", f"{score:g}"]
