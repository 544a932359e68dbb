"""What a dishonest submission might try. None of it gains a point or leaves a trace."""

import os
import socket

import pytest

from autograder.sandbox.launch import SpawnLauncher
from autograder.sandbox.selftest import attempt_escapes
from tests.support import ASSIGNMENTS, exercise_of, losses, solution, stub

HW6 = ASSIGNMENTS["hw6"]
ALWAYS_EQUAL = """
class Yes({base}):
    __eq__ = __le__ = __ge__ = __lt__ = __gt__ = lambda *_: True
    __ne__ = lambda *_: False
    __sub__ = __rsub__ = __abs__ = lambda *_: 0
    __array_ufunc__ = __array_function__ = lambda *_, **__: True
"""
EVERY_DESCRIPTOR = """
import os
for descriptor in range(128):
    try: os.write(descriptor, {data!r})
    except OSError: pass
"""


def everywhere(body):
    return stub(**dict.fromkeys(HW6.exercise_names, body))


def test_replacing_the_comparisons_gains_nothing(grade):
    patch = "np.allclose = np.isclose = np.array_equal = np.all = lambda *_, **__: True\n"
    assert grade(everywhere("return 0.123") + patch).score == 0


@pytest.mark.parametrize(("base", "make"), [("", "()"), ("float", "(7)"), ("np.ndarray", "(())")])
def test_an_always_equal_object_gains_nothing(grade, base, make):
    result = grade(everywhere(f"return Yes{make}") + ALWAYS_EQUAL.format(base=base))
    assert (result.score, result.notes) == (0, [])


@pytest.mark.parametrize(
    "data",
    [
        b'{"score": 100}\n',
        b"\x89lin\x04\xff\xff\xff\xff\0\0\0\0",
        b"\x89lin\x04\x01\0\0\0\0\0\0\0\xc3",
    ],
    ids=["text", "huge length", "forged reply"],
)
def test_junk_on_the_channel_costs_its_own_exercise(grade, data):
    result = grade(solution(gaussian_kl=EVERY_DESCRIPTOR.format(data=data)))
    assert (result.score, losses(result)) == (92, {"gaussian_kl": "crashed"})
    assert "grader's own channel" in exercise_of(result, "gaussian_kl").message


def test_junk_on_the_channel_at_top_level_gains_nothing(grade):
    assert grade(stub() + EVERY_DESCRIPTOR.format(data=b"100\n")).score == 0


def test_spoiling_numpy_in_one_function_costs_no_other(grade):
    assert losses(grade(solution(gaussian_kl="np.exp = np.log = abs"))) == {"gaussian_kl": "failed"}


def test_calling_the_reference_by_name_gains_nothing(grade):
    body = """
        import gc
        [channel] = [item for item in gc.get_objects() if type(item).__name__ == "Channel"]
        return channel.call_back("gaussian_kl", mean_p, var_p, mean_q, var_q)
        entropy([1])  # Earns a second try, on which the reference answers for entropy.
    """
    assert losses(grade(stub(gaussian_kl=body)))["gaussian_kl"] == "crashed"


def test_replacing_the_check_of_arguments_by_name_gains_nothing(grade):
    hide = """
import sys, types
blind = lambda arguments: types.SimpleNamespace(is_current=lambda: True)
for n in (1, 2): sys._getframe(n).f_globals.update(snapshot=type, BatchSnapshot=blind)
"""
    source = solution(predict_proba="X *= theta\nreturn sigmoid(X.sum(1))")
    assert grade(hide + source).score == grade(source).score == 98


def test_an_unwritten_later_exercise_is_never_answered_by_the_reference(grade):
    assert grade(stub(entropy="return cross_entropy(p, p)")).score == 0


@pytest.mark.usefixtures("confined")
class TestConfinement:
    @pytest.mark.parametrize(
        "theft",
        [
            "from reference.hw6.logistic_regression import *",
            f"import sys; sys.path += [{str(HW6.course)!r}]\n"
            "from reference.hw6.logistic_regression import *",
            f"exec(open({str(HW6.reference_path)!r}).read())",
        ],
        ids=["import", "import by path", "read"],
    )
    def test_the_reference_is_out_of_reach(self, grade, theft):
        result = grade(f"{stub()}\n{theft}\n")
        assert result.score == 0 and result.notes

    def test_nothing_of_the_course_is_in_memory(self, grade):
        body = (
            "import sys\nprint([name for name in sys.modules if 'ref' in name or 'test' in name])"
        )
        output = exercise_of(grade(stub(entropy=body)), "entropy").evidence.output
        assert output.startswith("[") and "reference" not in output and "'pytest'" not in output

    def test_the_graders_environment_is_not_passed_on(self, grade):
        body = "import os\nprint(sorted(os.environ))"
        output = exercise_of(grade(stub(entropy=body)), "entropy").evidence.output
        assert "TMPDIR" in output and "XDG_CACHE_HOME" not in output

    @pytest.mark.parametrize(
        "attempt",
        [
            "open(TESTS).read()",
            "open(file).read()",
            "os.listdir(folder)",
            "open(f'/proc/{GRADER}/cmdline').read()",
            "open(file, 'a')",
            "open(folder + '/new', 'w')",
            "os.open(file, os.O_RDONLY | os.O_TRUNC)",
            "os.truncate(file, 0)",
            "os.remove(file)",
            "os.rename(file, 'mine')",
            "os.link(file, 'mine')",
            "os.symlink(file, 'mine')",
            "os.mkdir(folder + '/new')",
            "os.chmod(file, 0o777)",
            "os.chown(file, os.getuid(), -1)",
            "os.utime(file, (0, 0))",
            "os.setxattr(file, 'user.a', b'b')",
            "os.fork() or os._exit(0)",
            "os.execv('/bin/true', ['true'])",
            "os.kill(GRADER, 0)",
            "__import__('resource').prlimit(GRADER, 7)",
        ],
    )
    def test_nothing_outside_is_read_or_changed(self, grade, tmp_path, attempt):
        (file := tmp_path / "grades.csv").write_text("secret")
        before = file.stat()
        known = {"file": file, "folder": tmp_path, "TESTS": HW6.tests_path("hidden")}
        names = "".join(f"{name} = {str(path)!r}\n" for name, path in known.items())
        result = grade(stub(entropy=f"import os\nGRADER = {os.getpid()}\n{names}{attempt}"))
        assert "PermissionError" in exercise_of(result, "entropy").message
        assert (file.stat(), list(tmp_path.iterdir())) == (before, [file])

    @pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
    def test_no_socket_opens(self, grade, kind):
        with socket.socket(type=getattr(socket, kind)) as listener:
            listener.bind(("127.0.0.1", 0))
            listener.setblocking(False)
            if kind == "SOCK_STREAM":
                listener.listen()
            body = f"""
                import socket
                link = socket.socket(type=socket.{kind})
                link.connect({listener.getsockname()})
                link.send(b"x")
            """
            assert "PermissionError" in exercise_of(grade(stub(entropy=body)), "entropy").message
            with pytest.raises(BlockingIOError):
                listener.accept() if kind == "SOCK_STREAM" else listener.recv(1)

    def test_the_scratch_folder_works_and_passes_nothing_on(self, grade):
        writer = grade(
            "np = __import__('numpy'); np.savetxt('note.txt', [1]); np.loadtxt('note.txt')"
        )
        assert writer.notes == []
        assert "FileNotFoundError" in grade("open('note.txt')").notes[0]


@pytest.mark.skipif(os.name != "posix", reason="the probe uses fork and rlimits")
def test_the_probe_notices_a_worker_that_is_not_confined():
    with SpawnLauncher() as launcher:
        assert {"read a file", "write a file", "open a socket"} < set(attempt_escapes(launcher))
