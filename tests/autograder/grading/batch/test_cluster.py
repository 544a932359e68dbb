"""`--scheduler`, against a real scheduler and worker processes on loopback."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack

import distributed
import psutil
import pytest

from tests.support import (
    LINLAB,
    ROOT,
    copy_course,
    edit,
    linlab,
    solution,
    stub,
    wait_until,
    with_mistakes,
    write_class,
)

pytestmark = pytest.mark.slow

DASK = [sys.executable, "-m", "dask"]
SOURCES = [
    solution(),
    with_mistakes("hw6", "falling_sigmoid", "clips_probabilities"),
    stub(),
    solution(gaussian_kl="import ctypes\nctypes.string_at(0)"),
    solution(entropy=f"return len(open({str(ROOT / 'LICENSE')!r}).read())"),
]


class Cluster:
    def __init__(self, folder, running):
        self.folder, self.running, self.workers = folder, running, []
        file = folder / "scheduler.json"
        self.start(
            "scheduler",
            "--port",
            "0",
            "--scheduler-file",
            file,
            "--dashboard-address",
            "127.0.0.1:0",
        )
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = running.enter_context(distributed.Client(self.address, set_as_default=False))

    def start(self, *arguments, **env):
        process = subprocess.Popen(
            [*DASK, *arguments, "--host", "127.0.0.1", "--no-dashboard"],
            cwd=self.folder,
            env=os.environ | {"TMPDIR": str(self.folder)} | env,
            stderr=subprocess.DEVNULL,
        )
        self.running.enter_context(process)
        self.running.callback(process.kill)
        return process

    def add_worker(self, **env):
        options = ("--nthreads", "1", "--no-nanny", "--dashboard-address", "127.0.0.1:0")
        self.workers.append(self.start("worker", self.address, *options, **env))
        self.client.wait_for_workers(len(self.workers), timeout=120)


@pytest.fixture
def cluster(confined, tmp_path):
    (tmp_path / "cluster").mkdir()
    with ExitStack() as running:
        yield Cluster(tmp_path / "cluster", running)


def results_in(folder):
    return {path.parent.name: path.read_bytes() for path in folder.glob("students/*/result.json")}


def test_results_equal_the_local_ones_though_a_worker_is_killed(cluster, tmp_path):
    cluster.add_worker()
    cluster.add_worker()
    sources = {f"s{n:02}": f"{SOURCES[n % len(SOURCES)]}\n# {n}" for n in range(60)}
    course = copy_course(tmp_path / "course")
    edit(course / "tests/hidden/test_hw6.py", "The loss is convex", "Only this copy says convex")
    submissions = write_class(tmp_path / "in", sources)
    command = ["grade", "hw6", submissions, "--course", course, "--seed", "7", "--out"]
    linlab(*command, tmp_path / "local", check=True)

    remote = [*LINLAB, *command, tmp_path / "remote", "--scheduler", cluster.address]
    with subprocess.Popen(remote, stdout=subprocess.PIPE, text=True) as grader:
        wait_until(lambda: len(results_in(tmp_path / "remote")) >= 10)
        cluster.workers[0].kill()
        assert len(results_in(tmp_path / "remote")) < len(sources)
        # A worker that joins now can only have the course from the tasks.
        course.rename(tmp_path / "gone")
        cluster.workers.pop(0)
        cluster.add_worker()
        said, _ = grader.communicate(timeout=300)
    assert grader.returncode == 0
    assert "Graded 60 submissions." in said
    results = results_in(tmp_path / "remote")
    assert results == results_in(tmp_path / "local")
    assert b"Only this copy says convex" in results["s00"]
    assert b"PermissionError" in results["s04"]
    assert (tmp_path / "remote/grades.csv").read_text().count("\ns") == len(sources)
    assert [psutil.Process(each.pid).children() for each in cluster.workers] == [[], []]


def has_started(cluster):
    return any("started" in files for _, _, files in os.walk(cluster.folder))


MARKED = f"import time\nopen('started', 'w').close()\ntime.sleep(1)\n{solution()}"


def test_a_student_whose_jobs_are_killed_ends_no_worker_and_no_other_grade(cluster, tmp_path):
    cluster.add_worker()
    submissions = write_class(tmp_path / "in", {"a": solution(), "b": MARKED, "c": stub()})
    command = ["grade", "hw6", submissions, "--out", tmp_path / "out"]
    with subprocess.Popen(
        [*LINLAB, *command, "--scheduler", cluster.address], stdout=subprocess.PIPE, text=True
    ) as grader:
        for _ in range(2):
            wait_until(lambda: has_started(cluster))
            [job] = psutil.Process(cluster.workers[0].pid).children()
            [marker] = cluster.folder.glob("linlab-*/*/started")
            job.kill()
            wait_until(lambda marker=marker: not marker.exists())
        said = " ".join(grader.communicate(timeout=300)[0].split())
    assert (grader.returncode, set(results_in(tmp_path / "out"))) == (1, {"a", "c"})
    assert "b was not graded" in said
    assert "the process was killed" in said


def test_a_submission_that_dask_gives_up_is_sent_again(confined, tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    (tmp_path / "cluster").mkdir()
    submissions = write_class(tmp_path / "in", {"a": MARKED, "b": stub()})
    with ExitStack() as running:
        cluster = Cluster(tmp_path / "cluster", running)
        cluster.add_worker()
        command = ["grade", "hw6", submissions, "--out", tmp_path / "out"]
        with subprocess.Popen([*LINLAB, *command, "--scheduler", cluster.address]) as grader:
            wait_until(lambda: has_started(cluster))
            cluster.workers.pop().kill()
            cluster.add_worker()
    assert (grader.returncode, set(results_in(tmp_path / "out"))) == (0, {"a", "b"})


def test_own_files_travel_with_the_work(cluster, tmp_path):
    cluster.add_worker()
    source = solution(sigmoid="return np.exp(-softplus(-z))", separates="return predict(X, theta)")
    imports = "from helpers import softplus\nfrom linear_regression import predict\n"
    submissions = write_class(tmp_path / "in", {"s": f"{imports}{source}\nfloat = 0"})
    (submissions / "s/helpers.py").write_text(
        "import numpy\nsoftplus = lambda z: numpy.logaddexp(0, z)"
    )
    command = ["grade", "hw6", submissions, "--out"]
    linlab(*command, tmp_path / "local", check=True)
    linlab(*command, tmp_path / "remote", "--scheduler", cluster.address, check=True)
    assert results_in(tmp_path / "remote") == results_in(tmp_path / "local")
    assert json.loads(results_in(tmp_path / "remote")["s"])["score"] == 92


def test_a_cluster_that_cannot_give_the_same_results_is_refused(cluster, tmp_path):
    submissions = write_class(tmp_path / "in", {"s": solution()})

    def grade(*options, address=cluster.address):
        out = tmp_path / "out"
        return linlab("grade", "hw6", submissions, "--out", out, "--scheduler", address, *options)

    def refusal(**options):
        done = grade(**options)
        assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
        assert results_in(tmp_path / "out") == {}
        return done.stderr

    assert "cannot be reached" in refusal(address="nonsense://127.0.0.1")
    assert "has no workers" in refusal()
    other = copy_course(tmp_path / "other")
    for part in ("autograder", "datasets"):
        shutil.copytree(ROOT / part, other / part)
    edit(other / "autograder/testing/closeness.py", "= 1e-6", "= 1e-5")
    cluster.add_worker(PYTHONPATH=str(other))
    assert "version of linlab, Python or NumPy differs" in refusal()
    cluster.workers.pop().kill()
    wait_until(lambda: not cluster.client.nthreads())
    cluster.add_worker(LINLAB_FORCE_SPAWN="1")
    assert "cannot confine" in refusal()
    assert grade("--unconfined").returncode == 0
    assert json.loads(results_in(tmp_path / "out")["s"])["confined"] is False
