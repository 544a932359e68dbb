"""Writes one student's sheet, or its key, as Markdown with TeX."""

from collections.abc import Collection, Iterator, Mapping
from itertools import groupby
from typing import Any

from autograder.course.layout import Assignment
from autograder.course.problems.formulas import FormulaReader
from autograder.course.problems.loading import Numbered, load_solutions, numbered_parts
from autograder.course.problems.module import GIVEN, function_source
from autograder.course.problems.questions import Derivation, Part, Step
from autograder.course.problems.solutions import Working
from autograder.course.problems.variants import Variant
from autograder.messages import Message, translate
from autograder.reports.sheets.tex import step_tex, symbol_tex
from autograder.reports.sheets.values import as_tex, filled


def sheet_markdown(
    assignment: Assignment,
    variant: Variant,
    *,
    only: Collection[int] = (),
    solved: bool = False,
    on_paper: bool = False,
) -> str:
    """Return the problems that have the numbers in `only`, or all of them.

    With `solved`, each part has its working and its answer. `on_paper` leaves out the functions'
    names, and otherwise puts a rule, which a page shows as room to write, after each part.
    """
    blocks: list[str] = []
    for number, parts in groupby(numbered_parts(assignment), lambda numbered: numbered.number):
        if number in only or not only:
            blocks += _problem(assignment, variant, list(parts), solved, on_paper)
    return "\n\n".join(blocks) + "\n"


def _problem(
    assignment: Assignment, variant: Variant, parts: list[Numbered], solved: bool, on_paper: bool
) -> Iterator[str]:
    problem, points = parts[0].problem, {e.name: e.points for e in assignment.manifest.exercises}
    values: Mapping[str, Any] = variant.numbers.get(problem.name, {})
    if solved:
        values = Working(load_solutions(assignment), values)
    total = sum(points[numbered.part.name] for numbered in parts)
    heading = Message("problems.heading", number=parts[0].number, title=problem.title, count=total)
    yield f"## {heading}"
    yield _text(problem.text, values)
    for numbered in parts:
        part = numbered.part
        yield f"**({numbered.letter})** {_text(part.text, values)}"
        rule = _step_rule(part) if isinstance(part, Step) else _part_rule(part)
        signature = f"{part.name}({', '.join(part.parameters) if isinstance(part, Step) else ''})"
        worth = Message("problems.worth", count=points[part.name])
        if on_paper:
            yield f"> {Message('common.sentences', parts=[worth, rule])}"
        else:
            function = Message("problems.function", signature=signature)
            yield f"> {Message('common.sentences', parts=[worth, rule, function])}"
        if solved:
            yield working_of(assignment, numbered, values)
            yield str(Message("problems.answer", answer=_answer(assignment, numbered, values)))
        elif on_paper:
            yield "---"


def working_of(assignment: Assignment, numbered: Numbered, values: Mapping[str, Any]) -> str:
    """Return the steps that lead to one part's answer."""
    return _text(load_solutions(assignment).working_of(numbered.part.name), values)


def _answer(assignment: Assignment, numbered: Numbered, values: Mapping[str, Any]) -> str:
    part = numbered.part
    if isinstance(part, Part):
        return f"${as_tex(values[part.name], places=part.places)}$"
    assert isinstance(numbered.problem, Derivation)
    code = load_solutions(assignment).formulas[part.name].code
    reader = FormulaReader(f"{GIVEN}\n{function_source(numbered, f'    return {code}')}")
    return rf"$\displaystyle {step_tex(reader, numbered.problem, part)}$"


def _text(text: str, values: Mapping[str, Any]) -> str:
    return filled(translate(text), values)


def _step_rule(step: Step) -> str:
    symbols = [f"${symbol_tex(symbol)}$" for symbol in step.parameters]
    if step.without:
        return Message("problems.give_formula_without", symbols=symbols, names=list(step.without))
    return Message("problems.give_formula", symbols=symbols)


def _part_rule(part: Part) -> str:
    if len(part.shape) == 2:
        form = Message("problems.give_matrix", rows=part.shape[0], columns=part.shape[1])
    else:
        form = Message("problems.give_numbers", count=part.shape[0] if part.shape else 1)
    if part.precision == "whole":
        precision = Message("problems.whole")
    elif part.precision == "exact":
        precision = Message("problems.exact", places=part.places)
    else:
        within = f"{10.0**-part.places:.{part.places}f}"
        precision = Message("problems.rounded", places=part.places, within=within)
    return Message("common.sentences", parts=[form, precision])
