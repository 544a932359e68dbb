"""What a submission does to its standard streams costs it nothing, and its output is still seen."""

import pytest

from autograder.sandbox.module import Limits, SandboxedModule
from autograder.sandbox.wire import pack

REWRAPPING = {
    "detached": "sys.{0} = io.TextIOWrapper(sys.{0}.detach(), encoding='utf-8')",
    "detached, for a codec": "sys.{0} = codecs.getwriter('utf-8')(sys.{0}.detach())",
    "round the buffer": "sys.{0} = io.TextIOWrapper(sys.{0}.buffer, encoding='utf-8')",
    "reconfigured": "sys.{0}.reconfigure(encoding='utf-8', write_through=False)",
    "shared first": "sys.stdout = sys.stderr\nsys.{0} = io.TextIOWrapper(sys.{0}.detach())",
}


def program_of(sandbox, top, body):
    source = f"import codecs, contextlib, io, sys, numpy as np\n{top}\ndef f():\n    {body}\n"
    return SandboxedModule(sandbox[0], source, "work", ["f"], Limits())


@pytest.mark.parametrize("streams", [["stdout"], ["stderr"], ["stdout", "stderr"]], ids=str)
@pytest.mark.parametrize("line", REWRAPPING.values(), ids=REWRAPPING)
def test_a_stream_may_be_given_another_encoding(sandbox, line, streams):
    top = "\n".join(map(line.format, streams))
    with program_of(sandbox, top, "print('熵'); print('θ', file=sys.stderr)") as program:
        assert sorted(program.call("f", (), {}).output.split()) == ["θ", "熵"]
        assert not program.faults


def test_a_batch_formats_the_arrays_that_the_code_itself_reads(sandbox):
    body = "with contextlib.redirect_stdout(io.StringIO()) as text: print(np.ones(2))"
    with program_of(sandbox, "", f"{body}\n    return text.getvalue()") as program:
        [reply] = program.call_ahead([pack(("f", (), {}))])
        assert reply().value == "[1. 1.]\n"


def test_arrays_are_shown_again_after_a_batch(sandbox):
    with program_of(sandbox, "", "print(np.ones(2))") as program:
        assert program.call_ahead([pack(("f", (), {}))])
        assert program.call("f", (), {}).output == "[1. 1.]\n"


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_stream_that_is_left_detached_is_replaced(sandbox, stream):
    top = f"out = io.TextIOWrapper(sys.{stream}.detach(), encoding='utf-8')"
    with program_of(sandbox, top, "print('a'); print('b', file=sys.stderr)") as program:
        assert program.call("f", (), {}).output == "a\nb\n"
