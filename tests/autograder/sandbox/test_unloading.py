"""After `unload`, a submission behaves as in a new worker, whether or not it gets one."""

import psutil
import pytest

from autograder.sandbox.module import Limits, SandboxedModule
from autograder.sandbox.wire import pack

WORK = """
import math, random, warnings
import numpy as np
LIMIT, SEEN = 1, []

def remember(values=[]):
    return values

def spoil():
    {spoil}

def look():
    return repr({look})
"""
RAISES = "[np.geterr(), np.geterrcall(), np.getbufsize()]"
# Each case is a statement that leaves something behind, and an expression that shows it.
UNDONE = {
    "a global": ("global LIMIT; LIMIT = 2", "LIMIT"),
    "a list": ("SEEN.append(1)", "SEEN"),
    "a default": ("remember().append(1)", "remember()"),
    "NumPy's errors": ("np.seterr(all='call'); np.seterrcall(print); np.setbufsize(64)", RAISES),
    "NumPy's printing": ("np.set_printoptions(precision=2)", "np.array([1 / 3])"),
    "warnings": ("warnings.simplefilter('error')", "warnings.filters"),
    "NumPy's seed": ("np.random.seed(5)", "np.random.rand()"),
    "an unseeded generator": ("np.random.default_rng()", "np.random.default_rng().random()"),
    "Python's seed": ("random.random()", "random.random()"),
}
LASTING = {
    "an attribute": ("np.log = np.log2", "np.log(2.0)"),
    "an attribute, by an alias": ("other = math; del other.e", "dir(math)"),
    "an attribute, in a lambda": ("(lambda: setattr(math, 'e', 3))()", "math.e"),
    "a module's dict": ("math.__dict__['e'] = 3", "math.e"),
    "a built-in": ("__builtins__['abs'] = float", "abs(-1)"),
    "a setting of Python's": ("import sys; sys.setrecursionlimit(99)", "sys.getrecursionlimit()"),
    "one of NumPy's tables": ("np.typecodes.clear()", "np.typecodes"),
    "NumPy's generator": ("np.random.set_bit_generator(np.random.PCG64(0))", "np.random.rand()"),
    "a file": ("open('log', 'a').write('x')", "open('log', 'a').tell()"),
}


def program_of(sandbox, source, **options):
    return SandboxedModule(sandbox[0], source, "work", ["spoil", "look"], Limits(), **options)


def value_of(program, name):
    return program.call(name, (), {}).value


def pid_of(program):
    return program.load()._process.pid


@pytest.mark.parametrize("case", [*UNDONE, *LASTING])
def test_nothing_that_a_call_leaves_behind_is_seen_after_unloading(sandbox, case):
    spoil, look = (UNDONE | LASTING)[case]
    source = WORK.format(spoil=spoil, look=look) + "import sys\n" * ("sys." in look)
    with program_of(sandbox, source) as program:
        fresh = value_of(program, "look")
        program.stop()
        value_of(program, "spoil")
        assert value_of(program, "look") != fresh
        first = pid_of(program)
        program.unload()
        assert value_of(program, "look") == fresh
        assert (pid_of(program) == first) == (case in UNDONE)


def test_output_is_captured_as_before(sandbox):
    source = "import numpy as np\ndef look():\n    print(np.log(np.zeros(1)))\n"
    with program_of(sandbox, source) as program:
        for _ in range(2):
            assert program.call("look", (), {}).output == "[-inf]\n"
            program.unload()


def test_a_notebooks_last_value_is_forgotten(sandbox):
    source = "# Cell 1\n7\n\n# Cell 2\ndef look():\n    try: return _\n    except NameError: pass\n"
    with program_of(sandbox, source, only_needed=True) as program:
        assert value_of(program, "look") == 7
        first = pid_of(program)
        program.unload()
        reading = program.without(frozenset([0]))
        assert (value_of(reading, "look"), pid_of(reading)) == (None, first)
        reading.stop()


def test_a_module_that_imports_itself_finds_its_new_self(sandbox):
    source = "import work\nNUMBER = 1\ndef look():\n    return work.NUMBER\n"
    with program_of(sandbox, source) as program:
        for _ in range(2):
            assert value_of(program, "look") == 1
            program.unload()


def test_work_with_other_files_gets_a_new_worker(sandbox):
    files = {"counter.py": b"import itertools\nnumbers = itertools.count()\n"}
    source = "from counter import numbers\ndef look():\n    return next(numbers)\n"
    with program_of(sandbox, source, files=files) as program:
        for _ in range(2):
            assert value_of(program, "look") == 0
            program.unload()


def test_a_worker_that_had_a_stand_in_never_serves_without_it(sandbox):
    # This hiding place escapes the check, as one that is meant to always can.
    source = """
import random
def secret(): return "own"
def spoil(): random._os.environ["KEPT"] = secret()
def look(): return random._os.environ.get("KEPT")
"""
    with program_of(sandbox, source) as program:
        stand_ins = {"secret": lambda: "the reference's"}
        with program.with_stand_ins(stand_ins).unloaded_after() as helped:
            value_of(helped, "spoil")
        with program.with_stand_ins(stand_ins | {"more": int}).unloaded_after() as helped:
            assert value_of(helped, "look") == "the reference's"
        assert value_of(program, "look") is None


def test_stopping_ends_the_worker_that_a_copy_left(sandbox):
    with program_of(sandbox, "def look(): return 1") as program:
        with program.copy().unloaded_after() as other:
            worker = psutil.Process(pid_of(other))
        assert worker.is_running()
    assert not worker.is_running()


def test_a_kept_worker_that_has_died_is_replaced(sandbox):
    with program_of(sandbox, "def look(): return 1") as program:
        worker = psutil.Process(pid_of(program))
        program.unload()
        worker.kill()
        assert value_of(program, "look") == 1


def test_a_worker_that_has_run_out_of_memory_is_not_kept(sandbox):
    with program_of(sandbox, "def spoil(): raise MemoryError") as program:
        # The grader does not see this error, since it leaves the reply unopened.
        assert program.call_ahead([pack(("spoil", (), {}))])
        first = pid_of(program)
        program.unload()
        assert pid_of(program) != first


def test_time_is_charged_once(sandbox):
    source = "import time\ndef spoil():\n    while time.process_time() < 0.5: pass\n"
    with program_of(sandbox, source) as program:
        with program.measuring():
            value_of(program, "spoil")
        program.unload()
        before, other = program.charged, program.copy()
        with other.unloaded_after():
            other.load()
        program.load()
        assert other.charged < before / 2 and before <= program.charged < 1.5 * before
