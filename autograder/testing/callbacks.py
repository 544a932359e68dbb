"""Lets an author mark a callback that may run in the student's worker, and checks that it can."""

import builtins
import dis
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import Any

from autograder.sandbox.packing.portable import MODULES, PortableFunction, prepare
from autograder.sandbox.wire import copied

_ADVICE = (
    "Make it a parameter and fill it in with .bind(), if students may see it. Otherwise leave the"
    " function unmarked, and it runs in the grader"
)


def runs_in_worker(function: Callable[..., Any]) -> PortableFunction:
    """Send a callback to the worker as code, so that calling it costs no round trip.

    A student's code can read the callback, so it must hold no answer to any exercise. It may use
    its parameters, the builtins, and the modules `numpy` and `math`, and anything else is a
    TypeError. `callback.bind(name=value)` fills in a parameter with data, which travels too.
    """
    if type(function) is not FunctionType:
        found = type(function).__name__
        raise TypeError(f"@runs_in_worker takes a function from def or lambda, not a {found}")

    def refusal(cause: str) -> TypeError:
        return TypeError(f"{function.__name__} cannot run in a worker, since it {cause}")

    code = function.__code__
    if code.co_freevars:
        raise refusal(f"uses {code.co_freevars[0]} from the function around it. {_ADVICE}")
    if function.__defaults__ or function.__kwdefaults__:
        raise refusal(f"has a default value. {_ADVICE}")
    module_names = {id(module): name for name, module in MODULES.items()}
    modules = {}
    for step in _instructions(code):
        name = step.argval
        if step.opname == "IMPORT_NAME":
            raise refusal(f"imports {name}. Import numpy or math at the top of the file instead")
        if step.opname in ("STORE_GLOBAL", "DELETE_GLOBAL"):
            raise refusal(f"changes the global {name}, which the test would never see")
        if step.opname == "LOAD_ASSERTION_ERROR" or str(name).startswith("@py"):
            # pytest rewrites an assert to use globals of its own.
            raise refusal("has an assert. Raise an error instead")
        if step.opname == "LOAD_BUILD_CLASS":
            raise refusal("defines a class")
        if step.opname != "LOAD_GLOBAL":
            continue
        if name in function.__globals__ and id(function.__globals__[name]) in module_names:
            modules[name] = module_names[id(function.__globals__[name])]
        elif name in function.__globals__ or not hasattr(builtins, name):
            raise refusal(f"uses the global {name}. {_ADVICE}")
    return PortableFunction(prepare(code, modules), {}, copied)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Yield the instructions of some code, and of the functions and comprehensions inside it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
