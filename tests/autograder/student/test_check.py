"""`check`, `hint` and `list` as a student runs them: in a bundle, with its copy of the engine."""

import json
import os
import shutil
import signal
import subprocess

import pytest

from autograder.cli.commands.release import release
from tests.support import LINLAB, allow_ctrl_c, linlab, solution, stub, with_mistakes

MODULE = "assignments/hw6/logistic_regression.py"
WRONG = with_mistakes("hw6", "sums_the_gradient")


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    out = tmp_path_factory.mktemp("released")
    release(None, ["hw5", "hw6"], out)
    return out


@pytest.fixture
def bundle(released, tmp_path):
    return shutil.copytree(released, tmp_path / "我的 homework")


@pytest.fixture
def student(bundle):
    def student(words, source=None, where=".", env=(), **options):
        if source:
            (bundle / MODULE).write_text(source, "utf-8")
        env = {"PYTHONPATH": str(bundle), **dict(env)}
        return linlab(*words.split(), cwd=bundle / where, env=env, **options)

    return student


def test_a_failure_is_one_screen_that_names_the_mistake_and_the_next_step(student):
    done = student("check hw6", WRONG)
    assert (done.returncode, done.stderr) == (1, "")
    lines = [line.rstrip() for line in done.stdout.splitlines()]
    assert len(lines) < 24 and "\x1b" not in done.stdout
    assert "    expected [0.5, -0.5]   got [1.5, -1.5]" in lines
    assert "    Your result is the sum over the examples. The loss is their mean." in lines
    assert "✗ fit_logistic         Fix logistic_gradient first: this calls it." in lines
    assert "The hidden tests also cover stability" in done.stdout
    assert lines[-1] == "Next: work on logistic_gradient. For a hint: linlab hint logistic_gradient"


@pytest.mark.parametrize(
    ("words", "where", "names"),
    [
        ("check", "assignments/hw6", 11),
        ("check hw6", "tests/public", 11),
        ("check sigmoid", "assignments/hw5", 1),
        ("check hw6/ sigmoid", "assignments", 1),
        (f"check {MODULE}", ".", 11),
    ],
)
def test_it_finds_the_file_from_any_folder(student, words, where, names):
    done = student(f"{words} --json", solution(), where)
    assert (done.returncode, len(json.loads(done.stdout)["exercises"])) == (0, names)


def test_one_exercise_says_what_it_waits_for(student):
    done = student("check fit_logistic", WRONG)
    assert done.returncode == 1 and "Next: work on logistic_gradient." in done.stdout
    assert "entropy" not in done.stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("check", "name the assignment too: one of hw5, hw6"),
        ("check sigmod", "did you mean sigmoid?"),
        ("check hw7", "no assignment 'hw7'"),
        ("check hw5 sigmoid", "hw5 has no exercise sigmoid"),
        ("check hw6 gone.py", "gone.py is not a file"),
        ("check hw6 --watch --json", "choose one"),
        ("grade hw6 . --out x", "No such command"),
    ],
)
def test_a_usage_error_is_one_line(student, words, cause):
    done = student(words)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and cause in done.stderr


def test_it_warns_of_what_would_cost_points(student, bundle):
    source = stub().replace("def separates", "def all_on_their_side")
    source = source.replace("def entropy", "def entropie").replace(
        "\nimport numpy", "\nimport scipy, numpy"
    )
    (bundle / MODULE).unlink()
    (bundle / MODULE).with_name("作业6 (1).py").write_text(source, "utf-8")
    shown = " ".join(student("check hw6").stdout.split())
    assert "The file is called 作业6 (1).py. Hand it in as logistic_regression.py." in shown
    line = source.splitlines().index("import scipy, numpy as np") + 1
    assert f"Line {line} imports scipy." in shown
    assert "There is no function `separates`. Was it deleted or renamed?" in shown
    assert "If `entropie` is meant, give it the exact name." in shown


@pytest.mark.parametrize("encoding", ["gbk", "cp1252", "ascii"])
def test_a_narrow_console_gets_the_symbols_spelled_out(student, encoding):
    source = solution(cross_entropy="return 0.0", logistic_gradient="return theta")
    done = student("check hw6", source, env={"PYTHONIOENCODING": encoding})
    assert "+ entropy" in done.stdout and "x logistic_gradient" in done.stdout
    assert "?" not in done.stdout and done.stderr == ""
    assert ("at theta = 0" in done.stdout) == (encoding != "gbk")


def test_debug_stops_at_a_breakpoint_and_check_does_not(student):
    source = solution(gaussian_kl="breakpoint()\nreturn mean_p")
    done = student("check gaussian_kl --debug", source, input="p 10 * var_q + 2\nc\n")
    assert done.returncode == 1 and "(Pdb) 42.0" in done.stdout and "expected 0.44" in done.stdout
    assert "Pdb" not in student("check gaussian_kl").stdout
    done = student("check hw6 --debug", solution(sigmoid="return 1 / 0"))
    assert "return 1 / 0" in done.stdout and "autograder" not in done.stdout + done.stderr
    assert student("check hw6 --debug", solution()).returncode == 0


def test_watch_checks_again_at_each_save(bundle):
    env = os.environ | {"PYTHONPATH": str(bundle), "PYTHONUNBUFFERED": "1"}
    options = {"cwd": bundle, "env": env, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    options["preexec_fn"] = allow_ctrl_c
    with subprocess.Popen([*LINLAB, "check", "hw6", "--watch"], **options) as watcher:
        try:
            for source, passing in ((None, 0), (WRONG, 9), (solution(), 11)):
                if source:  # As editors save: to another file, which then takes its place.
                    (bundle / "saved").write_text(source, "utf-8")
                    (bundle / "saved").replace(bundle / MODULE)
                verdict = next(line for line in watcher.stdout if "exercises pass" in line)
                assert verdict.startswith(f"{passing} of 11")
                next(line for line in watcher.stdout if line.startswith("Watching"))
        finally:
            watcher.send_signal(signal.SIGINT)
    assert watcher.returncode == 0


def test_hints_come_one_at_a_time(student, tmp_path):
    env = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    source = solution(gaussian_kl="raise NotImplementedError")
    first = student("hint hw6", source, env=env).stdout
    assert "gaussian_kl" in first and "Hint 1 of 2" in first and "Hint 2" not in first
    for _ in range(2):
        assert "Hint 2 of 2" in student("hint gaussian_kl", env=env).stdout


def test_list_shows_every_assignment(student):
    shown = student("list", WRONG, "datasets").stdout.splitlines()
    assert shown[0].endswith(" 0 of 10") and shown[1].endswith(" 9 of 11, 2 failing")
    assert shown[-1] == "Next: linlab check hw5"


@pytest.mark.parametrize("copy", ["logistic_regression (1).py", "hw6 最终.py"])
def test_another_version_beside_the_module_is_named(student, bundle, copy):
    (bundle / MODULE).with_name(copy).write_text(solution(), "utf-8")
    (bundle / MODULE).with_name("scratch.py").write_text("def sigmoid(z): ...", "utf-8")
    [note] = json.loads(student("check hw6 --json").stdout)["notes"]
    assert f"also has {copy}, with different code" in note
    assert json.loads(student("check hw6 --json", solution()).stdout)["notes"] == []
