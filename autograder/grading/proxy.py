"""The `student` that tests see: its attributes call functions in a worker."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from autograder.sandbox.program import Program
from autograder.sandbox.protocol import FaultError
from autograder.testing.display import show_call


@dataclass
class Call:
    name: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    value: Any = None
    output: str = ""
    changed_arguments: tuple[int, ...] = ()

    def __str__(self) -> str:
        return show_call(self.name, self.args, self.kwargs)


class Caller:
    """Makes a test's calls, and remembers them for the feedback."""

    def __init__(self, program: Program, scale_seconds: float | None = None) -> None:
        self.program = program
        self.scale_seconds = scale_seconds
        self.calls: list[Call] = []

    def call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        self.calls.append(call := Call(name, args, kwargs))
        try:
            reply = self.program.call(name, args, kwargs, self.scale_seconds)
        except FaultError as error:
            call.output = error.fault.output
            raise
        call.value, call.output = reply.value, reply.output
        call.changed_arguments = tuple(
            index for index in range(len(args) + len(kwargs)) if index in reply.changed_arguments
        )
        return reply.value


class Student:
    def __init__(self, call: Any) -> None:
        self.__call = call

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return partial(self.__call, name)

    def __repr__(self) -> str:
        return "student"
