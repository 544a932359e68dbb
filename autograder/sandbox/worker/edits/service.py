"""Answers the grader's requests while it searches for a repair. The worker judges nothing."""

import traceback
from collections.abc import Callable, Sequence
from typing import Any

import msgspec

from autograder.sandbox.protocol import Reply, Variant
from autograder.sandbox.wire import Packed, pack, pack_for_grader, pack_many, unpack
from autograder.sandbox.worker.edits.editor import EDITED_FILE, Editor, parameters_of
from autograder.sandbox.worker.edits.tracing import OutOfSteps, StepCounter, ValueTracer
from autograder.sandbox.worker.loaded import LoadedModule

# A batch ends after this much work, so that it stays far inside its time limit.
_MOST_WORK_IN_A_BATCH = 100_000
_MOST_BYTES_IN_A_BATCH = 2**20
_WORK_OF_A_CALL = 100
_BYTES_IN_A_STEP = 200
_MOST_TRACED_STEPS = 3000

# This makes one call as the worker always does, and fills in the reply.
Call = Callable[[Reply, str, tuple[Any, ...], dict[str, Any]], None]


class EditService:
    """Serves the search in one exercise. `excerpts` and `siblings` are as in `Editor`."""

    def __init__(
        self,
        module: LoadedModule,
        call: Call,
        excerpts: Sequence[tuple[int, str]],
        siblings: Sequence[str],
    ) -> None:
        self.excerpts = excerpts
        self._module, self._call = module, call
        self._editor = Editor(module.namespace, excerpts, siblings)
        self._files = {*module.filenames, EDITED_FILE}
        self._lines = {
            line for first, text in excerpts for line in range(first, first + text.count("\n") + 1)
        }

    def list_edits(self, variant: Variant, cost: int) -> str:
        """Describe a variant's further edits of one cost, as JSON. Their text stays here."""
        edits = self._editor.edits(variant, cost)
        return msgspec.json.encode(
            [(edit.kind, edit.lines, edit.places) for edit in edits]
        ).decode()

    def is_real_attempt(self, repair: Variant, edits: int) -> bool:
        """Say whether the student's function is most of this repair of it."""
        return self._editor.is_real_attempt(repair, edits)

    def call_once(self, variant: Variant, name: str, args: Any, kwargs: Any) -> Any:
        """Call a variant with no limit on its steps, and return its outcome."""
        with self._editor.applied(variant):
            self._call(reply := Reply(None), name, args, kwargs)
        return reply.value, bool(reply.changed_arguments), reply.generator_states

    def call_each(
        self, variants: list[Variant], limit: int, name: str, args: Any, kwargs: Any
    ) -> tuple[Any, int]:
        """Make one call of each variant, or of the first few. Return the outcomes and the work.

        An outcome is as from `call_once`, or else the line on which the call raised.
        """
        callbacks: list[Callable[..., Any]] = []

        def export(callback: Callable[..., Any]) -> int:
            callbacks.append(callback)
            return len(callbacks) - 1

        arguments = pack((args, kwargs), export)
        outcomes: list[Packed] = []
        work = size = 0
        for variant in variants:
            own_args, own_kwargs = unpack(arguments, callbacks.__getitem__)
            counter, reply = StepCounter(self._files, limit), Reply(None)
            try:
                with self._editor.applied(variant), counter.counting():
                    self._call(reply, name, own_args, own_kwargs)
                is_changed = bool(reply.changed_arguments)
                outcome = pack_for_grader((reply.value, is_changed, reply.generator_states))
            except (Exception, OutOfSteps, SystemExit) as error:
                outcome = pack(self._line_of(error, variant))
            length = outcome.nbytes
            outcomes.append(outcome if length <= _MOST_BYTES_IN_A_BATCH else pack(0))
            size += length
            work += (
                _WORK_OF_A_CALL + counter.work + (length + len(arguments.blob)) // _BYTES_IN_A_STEP
            )
            if work > _MOST_WORK_IN_A_BATCH or size > _MOST_BYTES_IN_A_BATCH:
                break
        return pack_many(outcomes), work

    def trace(self, name: str, args: Any, kwargs: Any) -> Any:
        """Call the function as it was written, and return the fields of a `Trace`."""
        arrays = [value for value in (*args, *kwargs.values()) if hasattr(value, "tobytes")]
        before = [array.tobytes() for array in arrays]
        tracer = ValueTracer(
            self._files,
            _MOST_TRACED_STEPS,
            self._module.filename,
            self._lines,
            lambda: [array.tobytes() for array in arrays] != before,
        )
        try:
            with tracer.counting():
                self._call(Reply(None), name, args, kwargs)
        except (Exception, OutOfSteps, SystemExit):
            tracer.trace.is_complete = False
        trace = tracer.finish()
        trace.parameters = parameters_of(self._module.namespace[name])
        return msgspec.structs.astuple(trace)

    def _line_of(self, error: BaseException, variant: Variant) -> int:
        """Return the innermost of the excerpts' lines in an error's traceback, or else 0."""
        if isinstance(error, OutOfSteps):
            return 0
        for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
            if frame.f_code.co_filename == EDITED_FILE:
                return self._editor.draft(variant).rows[line - 1].line
            if frame.f_code.co_filename == self._module.filename and line in self._lines:
                return line
        return 0
