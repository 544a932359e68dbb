"""Defines what a worker reports, and the ways in which running code can go wrong."""

from itertools import chain, repeat
from typing import Annotated, Any, Literal, NamedTuple, Self

from msgspec import Meta, Struct

from autograder.sandbox.syntax import NewerSyntax

MAX_TEXT = 300
MAX_OUTPUT = 2000
MAX_FRAMES = 6
MOST_VALUES = 200
MAX_OPERANDS = 5
MAX_DIMENSIONS = 8
MAX_NAME = 40
NOTEBOOK = "<notebook>"
# This keyword tells a stand-in that its caller used an option of the student's own.
BEYOND_THE_HANDOUT = "beyond the handout"
# The fork server gives this id as its reason when the kernel has no Landlock.
NO_LANDLOCK = "no_landlock"

_Text = Annotated[str, Meta(max_length=MAX_TEXT)]
_Name = Annotated[str, Meta(max_length=MAX_NAME)]
_Count = Annotated[int, Meta(ge=0, le=2**62)]
# A span is a first line, a column, a last line and the column after the end, as `ast` counts them.
Span = tuple[_Count, _Count, _Count, _Count]
OperandKind = Literal["unknown", "none", "number", "array", "sequence", "function", "other"]
SiteKind = Literal[
    "operator", "update", "call", "index", "store", "attribute", "condition", "unpack", "loop",
]  # fmt: skip


class Statement(Struct, array_like=True, frozen=True):
    """One top-level statement of a submission, or a stretch of lines that does not parse."""

    line: int
    binds: frozenset[str]
    uses: frozenset[str]
    syntax_error: str | None = None
    error_line: int = 0
    # A statement alters a name's contents with code like `TABLE.append(row)` or `TABLE["a"] = 0`.
    alters: frozenset[str] = frozenset()
    # If the statement defines a function or a class, that code may set or change these globals.
    alters_when_called: frozenset[str] = frozenset()
    kind: Literal["definition", "import", "other"] = "other"
    # A statement does work if it calls anything or loops, and so may take time or have any effect.
    does_work: bool = False
    # This syntax of a newer Python had to be rewritten for the statement to parse.
    newer_syntax: NewerSyntax | None = None
    last_line: int = 0


class Setup(Struct, array_like=True, frozen=True):
    """What a worker must know to load a submission."""

    module: str
    wanted: list[str]
    is_notebook: bool
    # This maps each function that the grader answers for to the handout's parameters, or to None
    # if its calls are to be passed on as they are.
    stand_ins: dict[str, list[str] | None]
    # If this is set, stand-ins answer in the form that the student's own functions would give.
    mimics: bool = False

    @property
    def filename(self) -> str:
        """The file name in the submission's code objects.

        A notebook has a name of its own, since it may come with a module of the usual name.
        """
        return NOTEBOOK if self.is_notebook else f"{self.module}.py"


class Operand(Struct, array_like=True, frozen=True):
    """One input of an operation that raised. Its kind is unknown if it was not safe to evaluate."""

    span: Span
    kind: OperandKind = "unknown"
    type_name: _Name = ""
    # This is an array's shape, or a sequence's length alone.
    shape: Annotated[tuple[_Count, ...], Meta(max_length=MAX_DIMENSIONS)] = ()
    # This is NumPy's letter for the kind of a number or of an array's entries, such as "f".
    dtype: Annotated[str, Meta(max_length=1)] = ""
    number: float = 0
    # This is the call that gave the value, if the operand is one or is None because of one.
    origin: Span | None = None
    is_literal: bool = False


class Site(Struct, array_like=True, frozen=True):
    """The operation in the student's own code that raised. It holds places, and never code."""

    kind: SiteKind
    # This is the operator's class in `ast`, the last name of the function or attribute, or what
    # asked for a truth value: "if", "while", "and", "or", "not" or "chain".
    name: _Name
    span: Span
    operands: Annotated[tuple[Operand, ...], Meta(max_length=MAX_OPERANDS)]
    # This names the student's file, or is "" for the main file.
    file: _Text = ""
    # These are the arrays that are named inside the operands of unknown kind.
    inner: Annotated[tuple[Operand, ...], Meta(max_length=MAX_OPERANDS)] = ()


class Place(Struct, array_like=True, frozen=True):
    """A line of the student's code. `file` names their file, or is "" for the main file."""

    line: int
    function: _Text
    file: _Text

    @classmethod
    def within_limits(cls, line: int, function: str, file: str, main: str) -> Self:
        """Return a place that the grader will accept. `main` is the name of the main file."""
        return cls(line, function[:MAX_TEXT], "" if file == main else file[:MAX_TEXT])


class Raised(Struct, array_like=True, frozen=True):
    """An exception. `frames` holds (line, function) for the submission's own frames alone."""

    type_name: _Text
    text: _Text
    # The subject is the variable of a NameError, or the module of an ImportError. It is "numpy"
    # for an AttributeError on that module.
    subject: _Text
    frames: Annotated[tuple[tuple[int, _Text], ...], Meta(max_length=MAX_FRAMES)]
    # Each frame has an entry that names the student's file that it is in, or "" for the main file.
    files: Annotated[tuple[_Text, ...], Meta(max_length=MAX_FRAMES)] = ()
    site: Site | None = None

    @property
    def places(self) -> list[Place]:
        """The frames, each with its file."""
        pairs = zip(self.frames, chain(self.files, repeat("")), strict=False)
        return [Place(*frame, file) for frame, file in pairs]

    @property
    def lines_of_main_file(self) -> tuple[int, ...]:
        """The lines of those frames that are in the main file."""
        return tuple(place.line for place in self.places if not place.file)


class Reply(Struct, array_like=True):
    """The answer to a request. Once student code has run, every field is only its claim."""

    value: Any
    raised: Raised | None = None
    output: Annotated[str, Meta(max_length=MAX_OUTPUT)] = ""
    changed_arguments: list[int] = []
    generator_states: list[Any] = []
    # The worker has this many threads besides the main one.
    left_threads: int = 0
    # The reply takes about this many bytes of the grader's memory. Only the grader sets this.
    nbytes: int = 0


# An edit's cost says how unlikely it is to be the repair. Cheaper edits are tried first, and win.
LIKELY, POSSIBLE, UNLIKELY = 1, 2, 3
# A variant names an edited function by the cost and the index of each of its edits in turn.
Variant = tuple[int, ...]
# This is the kind of thing that an edit changes, which is all that a student is told of it.
EditKind = Literal[
    "operator", "sign", "constant", "factor", "term", "step", "brackets", "order", "name", "index",
    "shape", "type", "function", "arguments", "condition", "copy", "return", "statement",
    "sequence", "indentation", "loop",
]  # fmt: skip


# A traced value has this name if a line returned it.
RETURNED = "return"


class Value(NamedTuple):
    """The numbers that one line of a function gave to a variable."""

    line: int
    name: _Text
    numbers: Any


class Trace(Struct, array_like=True):
    """What the lines of a function did in one call."""

    values: Annotated[list[Value], Meta(max_length=MOST_VALUES)] = []
    # These are the first line to give NaN or ∞, and the first to change an argument, or else 0.
    not_finite: int = 0
    changes_argument: int = 0
    # The call returned, and did so within the steps that are traced.
    is_complete: bool = True
    parameters: list[_Text] = []


class Tally(Struct, array_like=True):
    """What one line allocated: the bytes in all, on how many passes, and on the latest of them."""

    nbytes: _Count = 0
    passes: _Count = 0
    latest: _Count = 0


class Allocations(Struct, array_like=True, frozen=True):
    """What the lines of one call allocated. It is incomplete if the call was stopped."""

    lines: list[tuple[Place, Tally]]
    is_complete: bool


FaultKind = Literal[
    "raised", "syntax", "missing", "not_callable", "too_large", "threads", "skipped",
    "timeout", "too_slow", "memory", "disk", "segfault", "ended", "garbled", "stalled",
    "quadratic",
]  # fmt: skip


class Fault(Struct, frozen=True):
    """Why a call or a statement gave no value. `limit` is in seconds or MiB, as `kind` implies."""

    kind: FaultKind
    raised: Raised | None = None
    output: str = ""
    limit: float = 0
    # This is the line that does quadratic work, if it is known.
    place: Place | None = None


class FaultError(Exception):
    """The submission's code gave no value. `fault` says why."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.kind)
        self.fault = fault


class SandboxError(Exception):
    """A worker could not be run. This is never the submission's doing."""

    @property
    def reason(self) -> str:
        """The error's text. Unlike `str(error)`, it is still a message if it was raised as one."""
        if len(self.args) == 1 and isinstance(self.args[0], str):
            return self.args[0]
        return str(self)


class StalledError(SandboxError):
    """A call ran out of time on the clock, and neither its CPU time nor its sleep explains that."""

    def __init__(self, *details: object) -> None:
        super().__init__("the machine is too busy to run the code; try again when it is quieter")
