"""Lets the reference answer a student's calls of other exercises, and checks what that hid."""

import copy
import inspect
import typing
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from autograder.course.modules import import_reference
from autograder.diagnosis.signatures import same_value
from autograder.grading.stand_ins.answering import Formulas
from autograder.grading.stand_ins.answering import ask_reference as ask_reference
from autograder.grading.stand_ins.known_answers import KnownAnswers, Question
from autograder.grading.suite import Suite
from autograder.messages import Message
from autograder.sandbox.channel import Frame
from autograder.sandbox.module import SandboxedModule
from autograder.sandbox.protocol import BEYOND_THE_HANDOUT, FaultError
from autograder.sandbox.wire import Packed, pack, unpack
from autograder.testing.display import show_call, show_value

_MOST_BYTES_KEPT = 2**25


class Helped(NamedTuple):
    """A program with stand-ins, and what has been asked of them so far."""

    program: SandboxedModule
    asked: set[str]
    # This maps each packed call that was answered for a passing exercise to that exercise.
    calls: dict[Packed, str]
    # These failing exercises were called with options or defaults of the student's own.
    extended: set[str]


class Finding(NamedTuple):
    """How a helper that passes its tests differs from the reference on its caller's arguments."""

    # The caller gave a helper something that the handout does not allow, such as a list.
    is_callers_fault: bool = False
    # This gives a call on which the helper is wrong, and says how.
    doubt: str = ""
    # The helper gives the right values in another kind of container.
    differs_in_form: bool = False


class StandIns:
    """Makes programs in which the reference stands in for some exercises. One serves a class.

    With `keeps_a_worker`, the reference's worker waits between uses, until its launcher closes.
    """

    def __init__(self, suite: Suite, *, keeps_a_worker: bool = False) -> None:
        self._suite, self._keeps_a_worker = suite, keeps_a_worker
        self._answers = KnownAnswers()
        self._reference: SandboxedModule | None = None
        self._parameters: dict[str, dict[str, Any]] = {}

    @contextmanager
    def helping(
        self,
        exercise: str,
        program: SandboxedModule,
        failing: Sequence[str],
        passing: Sequence[str] = (),
        *,
        mimics: bool = False,
    ) -> Iterator[Helped]:
        """Answer from the reference for these exercises.

        One that fails has been charged, so it is answered however it is called. One that passes
        is answered only as the handout says, or its caller's own mistake would go free.
        """
        scale_seconds = self._scale_seconds(exercise)
        asked, extended = set[str](), set[str]()
        calls, bytes_kept = dict[Packed, str](), 0
        is_failing = dict.fromkeys(passing, False) | dict.fromkeys(failing, True)
        answered: list[Question] = []

        def answer(name: str, /, *args: Any, **kwargs: Any) -> Any:
            is_extended = is_failing[name] and bool(kwargs.pop(BEYOND_THE_HANDOUT, False))
            if is_failing[name]:
                args, kwargs = self._as_specified(name, args, kwargs)
            try:
                if self._formulas.can_answer(name, args, kwargs):
                    return self._formulas.answer(name, args, kwargs)
                return ask_reference(reference, scale_seconds, name, *args, **kwargs)
            finally:
                answered.append(Question(name, is_failing[name], is_extended))

        def recall(call: Packed, work_out: Callable[[Packed], Frame]) -> Frame:
            nonlocal bytes_kept
            # A worker may forge a call, and must get no answer for any other exercise.
            if plain := self._formulas.answer_packed(call, is_failing):
                name, frame = plain
                question = Question(name, is_failing[name], is_extended=False)
            elif (known := self._answers.find(call)) and (
                is_failing.get(known[0].name) == known[0].is_failing
            ):
                question, frame = known
            else:
                answered.clear()
                frame = work_out(call)
                if not answered:  # The call was of a test's own callback.
                    return frame
                question = answered.pop()
                self._answers.add(call, question, frame)
            asked.add(question.name)
            if question.is_extended:
                extended.add(question.name)
            if not question.is_failing and bytes_kept < _MOST_BYTES_KEPT:
                calls[call] = question.name
                bytes_kept += call.nbytes
            return frame

        stand_ins = {name: partial(answer, name) for name in (*failing, *passing)}
        parameters = {name: list(self._parameters_of(name)) for name in failing}
        helped = program.with_stand_ins(stand_ins, parameters, mimics=mimics, recall=recall)
        reference = self._reference_for(program)
        using = reference.unloaded_after() if self._keeps_a_worker else reference
        with using, helped.unloaded_after():
            reference.allow(program.limits.exercise_seconds + scale_seconds)
            yield Helped(helped, asked, calls, extended)

    def examine(
        self,
        exercise: str,
        program: SandboxedModule,
        failing: Sequence[str],
        calls: Sequence[Packed],
    ) -> Finding:
        """Put the calls that the reference answered to the student's own function."""
        scale_seconds, differs_in_form = self._scale_seconds(exercise), False
        with (
            self.helping(exercise, program, failing) as own,
            self._reference_for(program).copy() as reference,
        ):
            own.program.allow(program.limits.exercise_seconds + scale_seconds)
            for call in calls:
                name, args, kwargs = unpack(call)
                try:
                    right = reference.call(
                        name, *copy.deepcopy((args, kwargs)), scale_seconds
                    ).value
                except FaultError:
                    continue
                value, problem = _compared(own.program, call, right, scale_seconds)
                if not problem:
                    differs_in_form |= _form(value) != _form(right)
                    continue
                specified = pack((name, *self._as_specified(name, args, kwargs)))
                if (
                    specified != call
                    and not _compared(own.program, specified, right, scale_seconds)[1]
                ):
                    return Finding(is_callers_fault=True)
                return Finding(doubt=problem)
        return Finding(differs_in_form=differs_in_form)

    @cached_property
    def _formulas(self) -> Formulas:
        return Formulas(self._suite.assignment)

    def _reference_for(self, program: SandboxedModule) -> SandboxedModule:
        """Return the reference as a program. It is kept between uses, so it is parsed only once."""
        if self._reference is None or self._reference.launcher is not program.launcher:
            assignment = self._suite.assignment
            source, names = assignment.reference_source(), assignment.exercise_names
            self._reference = SandboxedModule(
                program.launcher, source, program.module, names, program.limits
            )
        return self._reference

    def _scale_seconds(self, exercise: str) -> float:
        return max(test.scale_seconds or 0 for test in self._suite.tests[exercise])

    def _parameters_of(self, name: str) -> dict[str, Any]:
        """Return the reference's parameters, with their annotations."""
        if name not in self._parameters:
            function = getattr(import_reference(self._suite.assignment), name)
            hints = typing.get_type_hints(function)
            self._parameters[name] = {
                name: hints.get(name) for name in inspect.signature(function).parameters
            }
        return self._parameters[name]

    def _as_specified(
        self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> tuple[tuple[Any, ...], dict[str, Any]]:
        hints = self._parameters_of(name)
        fitted = (*map(_with_arrays, args, hints.values()), *args[len(hints) :])
        return fitted, {key: _with_arrays(value, hints.get(key)) for key, value in kwargs.items()}


def _with_arrays(value: Any, annotation: Any) -> Any:
    """Turn lists and tuples into arrays, but for those that the annotation asks for."""
    if not isinstance(value, list | tuple):
        return value
    origin, items = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if origin in (list, tuple, Sequence):
        if origin is not tuple or len(items) != len(value) or ... in items:
            items = (items[0] if items else list,) * len(value)
        return type(value)(map(_with_arrays, value, items))
    with suppress(ValueError):  # A ragged list stays as it is.
        if (array := np.asarray(value)).dtype.kind in "biuf":
            return array if array.size else array.astype(int)
    return value


def _compared(
    program: SandboxedModule, call: Packed, right: Any, scale_seconds: float
) -> tuple[Any, str]:
    """Return the student's value, and how it falls short of the right one, if it does."""
    name, args, kwargs = unpack(call)
    try:
        reply = program.call(name, args, kwargs, scale_seconds)
    except FaultError as error:
        if raised := error.fault.raised:
            shown = show_call(name, args, kwargs)
            return None, Message("caution.call_raises", call=shown, error=raised.type_name)
        return None, Message("caution.call_gives_nothing", call=show_call(name, args, kwargs))
    if not same_value(reply.value, right):
        return None, Message(
            "caution.call_differs",
            call=show_call(name, args, kwargs),
            value=show_value(reply.value),
            right=show_value(right),
        )
    if reply.changed_arguments:
        shown = show_call(name, args, kwargs)
        return reply.value, Message("caution.call_changes_argument", call=shown)
    return reply.value, ""


def _form(value: Any) -> object:
    if isinstance(value, list | tuple):
        return type(value), frozenset(map(_form, value))
    return type(value), getattr(value, "dtype", None)
