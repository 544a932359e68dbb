"""Turns a fault in a worker into a status and a message for the student."""

import difflib
import re
import sys
from typing import NamedTuple

import numpy as np
from msgspec.structs import astuple

from autograder.diagnosis.exceptions import explain_exception, with_full_stop
from autograder.messages import Message
from autograder.messages.text import sentences
from autograder.result import Status
from autograder.sandbox.channel import MAX_BLOB_BYTES
from autograder.sandbox.module import SandboxedModule
from autograder.sandbox.protocol import Fault, Raised
from autograder.sandbox.worker.inert import INERT_PACKAGES
from autograder.sandbox.worker.own_files import top_level_names

# These messages all say that an exercise's function is not there.
MISSING_FUNCTION = ("feedback.missing", "feedback.missing_indented", "feedback.missing_misnamed")
_LONGEST_LINE = 200
# Any other name that cannot be imported may be a file that the student forgot to hand in.
_WELL_KNOWN_PACKAGES = {
    *("scipy", "sklearn", "pandas", "polars", "statsmodels", "sympy", "numba", "joblib", "cvxpy"),
    *("torch", "tensorflow", "keras", "jax", "cupy", "autograd", "xgboost", "lightgbm"),
    *("autograder", "pytest", *INERT_PACKAGES),
}


class Explanation(NamedTuple):
    """What went wrong, with the lines of the student's own code that led there."""

    status: Status
    message: str
    traceback: tuple[str, ...] = ()


def explain_call(fault: Fault, name: str, program: SandboxedModule) -> Explanation:
    """Say why a call of `name` gave no value. The cause may be a statement that did not load."""
    raised = fault.raised
    if fault.kind == "missing":
        return explain_definition(name, program) or _explain_missing(name, program)
    if raised and raised.type_name == "NameError":
        cause = explain_definition(raised.subject, program) or explain_definition("*", program)
        if cause:
            message = Message("feedback.needs_name", name=raised.subject, cause=cause.message)
            return cause._replace(message=message)
    if raised and raised.type_name == "NotImplementedError" and raised.frames:
        line, function = raised.frames[-1]
        if function != name:
            return Explanation("error", Message("feedback.calls_unwritten", name=function))
        unwritten = Explanation("unattempted", Message("feedback.unwritten", line=line))
        return explain_definition(name, program) or unwritten
    return _explain_fault(fault, program)


def explain_definition(name: str, program: SandboxedModule) -> Explanation | None:
    """Say what went wrong in the last statement that should have defined `name`, if anything."""
    index = _failed_definition(name, program)
    return None if index is None else explain_statement(index, program)


def explain_statement(index: int, program: SandboxedModule) -> Explanation:
    """Say why a top-level statement did not load."""
    statement = program.statements[index]
    if statement.syntax_error:
        line, error = statement.error_line, with_full_stop(statement.syntax_error[:_LONGEST_LINE])
        message = Message("feedback.syntax_error", line=line, error=error)
        return Explanation("error", message, (_quote(program, line),))
    cause = _explain_fault(program.faults[index], program)
    return Explanation(
        cause.status,
        Message("feedback.did_not_load", line=statement.line, cause=cause.message),
        cause.traceback or (_quote(program, statement.line),),
    )


def caution_for(fault: Fault, name: str, program: SandboxedModule) -> str:
    """Return what staff should know of a call's fault, if the student's code may be right."""
    faults, raised = [fault], fault.raised
    if fault.kind == "missing" or (raised and raised.type_name == "NameError"):
        for needed in (raised.subject if raised else "", name, "*"):
            if (index := _failed_definition(needed, program)) is not None:
                faults.append(program.faults[index])
    for cause in faults:
        if cause.raised and (module := _missing_module(cause.raised, program)):
            if owner := program.elsewhere.get(module):
                return Message("caution.needs_earlier_module", module=module, assignment=owner)
            if module not in _WELL_KNOWN_PACKAGES:
                return Message("caution.needs_own_file", module=module)
    lacks_something = raised and raised.type_name in ("NameError", "KeyError", "AttributeError")
    load_was_cut = any(cause.kind in ("skipped", "timeout") for cause in program.faults.values())
    return Message("caution.loading_cut_short") if lacks_something and load_was_cut else ""


def _failed_definition(name: str, program: SandboxedModule) -> int | None:
    statements = program.statements
    defining = [index for index, statement in enumerate(statements) if name in statement.binds]
    if not defining or defining[-1] not in program.faults:
        return None
    last = statements[defining[-1]]
    is_scratch = last.kind == "other" and not last.syntax_error
    is_defined = program.loader.outline.definition_of(name) is not None
    return None if is_scratch and is_defined and name in program.wanted else defining[-1]


def _missing_module(raised: Raised, program: SandboxedModule) -> str:
    """Return the name that could not be imported, unless it is NumPy's, Python's or handed in."""
    if raised.type_name not in ("ImportError", "ModuleNotFoundError"):
        return ""
    package = raised.subject.partition(".")[0]
    if package in {"numpy", *sys.stdlib_module_names, *top_level_names(list(program.files))}:
        return ""
    owners = {name: module for module, name in program.elsewhere.items()}
    return owners.get(package, package)


def _explain_missing(name: str, program: SandboxedModule) -> Explanation:
    if re.search(rf"^[ \t]+def {name}\(", program.source, re.MULTILINE):
        return Explanation("error", Message("feedback.missing_indented", name=name))
    defined = set(re.findall(r"^def (\w{1,80})\(", program.source, re.MULTILINE))
    others = sorted(defined - set(program.wanted))[:200]
    if close := difflib.get_close_matches(name, others, n=1):
        return Explanation("error", Message("feedback.missing_misnamed", name=name, close=close[0]))
    return Explanation("unattempted", Message("feedback.missing", name=name))


def _explain_fault(fault: Fault, program: SandboxedModule) -> Explanation:
    match fault.kind:
        case "timeout":
            return Explanation("timeout", Message("feedback.timeout", seconds=fault.limit))
        case "quadratic" if place := fault.place:
            quote = _quote(program, *astuple(place))
            return Explanation("timeout", Message("feedback.quadratic_line"), (quote,))
        case "quadratic":
            return Explanation("timeout", Message("feedback.quadratic", seconds=fault.limit))
        case "too_slow":
            return Explanation("timeout", Message("feedback.too_slow", seconds=fault.limit))
        case "skipped":
            return Explanation("timeout", Message("feedback.skipped", seconds=fault.limit))
        case "memory":
            return Explanation("error", Message("feedback.memory", mib=fault.limit))
        case "disk":
            return Explanation("error", Message("feedback.disk", mib=fault.limit))
        case "threads":
            return Explanation("error", Message("feedback.threads"))
        case "not_callable":
            return Explanation("error", Message("feedback.not_callable"))
        case "too_large":
            return Explanation("failed", Message("feedback.too_large", mib=MAX_BLOB_BYTES // 2**20))
        case "segfault":
            return Explanation("crashed", Message("feedback.segfault"))
        case "ended":
            return Explanation("crashed", Message("feedback.ended"))
    if fault.raised is None:
        return Explanation("crashed", Message("feedback.garbled"))
    traceback = tuple(_quote(program, *astuple(place)) for place in fault.raised.places)
    return Explanation("error", _describe_exception(fault.raised, program), traceback)


def _describe_exception(raised: Raised, program: SandboxedModule) -> str:
    if module := _missing_module(raised, program):
        if owner := program.elsewhere.get(module):
            return Message("feedback.earlier_module", module=module, assignment=owner)
        if module in _WELL_KNOWN_PACKAGES:
            return Message("feedback.other_package", module=module)
        return Message("feedback.unknown_package", module=module)
    match raised.type_name:
        case "SystemExit":
            return Message("feedback.exit")
        case "NoKeyboardError":
            return Message("feedback.input")
        case "RecursionError":
            return Message("feedback.recursion")
    source = _source_of(program, raised.site.file) if raised.site else ""
    return sentences(explain_exception(raised, source), _advice_on(raised))


def _advice_on(raised: Raised) -> str:
    match raised.type_name, raised.subject:
        case "PermissionError", _:
            return Message("feedback.advice_on_permission")
        case "FileNotFoundError", _:
            return Message("feedback.advice_on_files")
        case "AttributeError", "numpy":
            return Message("feedback.advice_on_numpy", version=np.__version__)
    return ""


def _source_of(program: SandboxedModule, file: str) -> str:
    return program.files[file].decode(errors="replace") if file in program.files else program.source


def _quote(program: SandboxedModule, line: int, function: str = "<module>", file: str = "") -> str:
    """Quote a line. The text comes from the student's own source, whatever the worker claims."""
    if file in program.files:
        place = Message("feedback.place_in_file", file=file, number=line)
    else:
        place = Message("feedback.place", line=line)
    lines = _source_of(program, file).split("\n")
    code = lines[line - 1].strip()[:_LONGEST_LINE] if 1 <= line <= len(lines) else ""
    if function == "<module>":
        return Message("feedback.quote", place=place, code=code)
    return Message("feedback.quote_in_function", place=place, function=function, code=code)
