"""Makes the students' stubs, and other versions of a module, from the reference."""

import ast
import hashlib
import re
from collections.abc import Callable

from autograder.course.layout import Assignment
from autograder.errors import CourseError

_MARKER = re.compile(r"( *)### (BEGIN|END) SOLUTION\s*")
_VERSION_LINE = "# linlab {name}, version {version}. Keep this line: it says what you worked from."


def make_stub(assignment: Assignment) -> str:
    """Return the reference with a placeholder for each solution, as students first get it.

    Raise CourseError if the stub does not parse, or if an exercise is missing or left solved.
    """
    stub = _rewrite_solutions(assignment, _placeholder)
    try:
        functions = top_level_functions(stub)
    except SyntaxError as error:
        raise CourseError(f"{assignment.reference_path}: its stub has an error: {error}") from error
    for name in assignment.exercise_names:
        if name not in functions:
            raise CourseError(f"{assignment.reference_path}: {name} is not defined")
        if not any(isinstance(node, ast.Raise) for node in ast.walk(functions[name])):
            raise CourseError(f"{assignment.reference_path}: {name} has no ### BEGIN SOLUTION")
    version = hashlib.sha256(stub.encode()).hexdigest()[:8]
    return f"{_VERSION_LINE.format(name=assignment.name, version=version)}\n{stub}"


def version_of(source: str, assignment: Assignment) -> str | None:
    """Return the version of the stub that some work was begun from, if it still has that line."""
    line = re.search(
        rf"(?m)^# linlab {re.escape(assignment.name)}, version ([0-9a-f]{{8}})", source
    )
    return line[1] if line else None


def make_solution(assignment: Assignment) -> str:
    """Return the reference as a student would hand it in, without the markers."""
    return _rewrite_solutions(assignment, lambda indent, solution: solution)


def prose_of(docstring: str | None) -> str:
    """Return what a docstring says before its examples, which is the part that is translated."""
    return (docstring or "").partition(">>> ")[0].strip()


def function_source(source: str, name: str) -> str:
    """Return the lines of a top-level function, from its `def` to its end."""
    function = top_level_functions(source)[name]
    return "\n".join(source.split("\n")[function.lineno - 1 : function.end_lineno])


def replace_function(source: str, name: str, replacement: str) -> str:
    """Return the source with `replacement` in place of a top-level function."""
    return source.replace(function_source(source, name), replacement.strip("\n"))


def top_level_functions(source: str) -> dict[str, ast.FunctionDef]:
    """Parse the source, and map the name of each top-level function to its node."""
    return {node.name: node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)}


def _placeholder(indent: str, solution: list[str]) -> list[str]:
    if not indent:
        # A solution outside any function is a helper of the reference's, and simply goes.
        return []
    return [f"{indent}# YOUR CODE HERE", f"{indent}raise NotImplementedError()"]


def _rewrite_solutions(
    assignment: Assignment, rewrite: Callable[[str, list[str]], list[str]]
) -> str:
    """Return the reference with each marked solution replaced by `rewrite(indent, lines)`."""
    lines: list[str] = []
    solution: list[str] | None = None
    for number, line in enumerate(assignment.reference_source().split("\n"), start=1):
        marker = _MARKER.fullmatch(line)
        if marker is None:
            if solution is None:
                lines.append(line)
            else:
                solution.append(line)
        elif marker[2] == "BEGIN" and solution is None:
            solution = []
        elif marker[2] == "END" and solution is not None:
            lines += rewrite(marker[1], solution)
            solution = None
        else:
            raise CourseError(f"{assignment.reference_path}:{number}: unexpected {line.strip()}")
    if solution is not None:
        raise CourseError(f"{assignment.reference_path}: the last ### END SOLUTION is missing")
    return "\n".join(lines)
