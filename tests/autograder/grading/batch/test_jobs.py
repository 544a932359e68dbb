"""A job that is killed costs nobody a grade, unless the same student kills the next one too."""

import os
from contextlib import suppress

import psutil
import pytest

from autograder.grading.batch import job
from autograder.grading.batch.pool import grade_in_parallel
from autograder.grading.grader import Grader
from autograder.messages import has_id
from autograder.result import NotGraded
from autograder.sandbox.selftest import open_launcher
from autograder.submissions.submission import Submission
from tests.support import solution, wait_until

# Both kinds of job run this before they grade. It leaves a line in a file for each fault.
SABOTAGE = """
import os, signal, psutil
from autograder.grading.grader import Grader
def grade(self, submission, locate, grade=Grader.grade):
    if submission.student == "unlucky" and len(open({log!r}).readlines()) < {times}:
        with open({log!r}, "a") as log:
            log.write("fault\\n")
        {fault}
    return grade(self, submission, locate=locate)
Grader.grade = grade
"""
KILL = "os.kill(os.getpid(), signal.SIGKILL)"


def work(student, source=None):
    return Submission(student, "s.py", source or solution(), only=("entropy",))


@pytest.fixture
def grade_class(suite_of, sandbox, tmp_path, monkeypatch):
    def grade_class(fault, times):
        (log := tmp_path / "faults").touch()
        code = SABOTAGE.format(log=str(log), times=times, fault=fault)
        monkeypatch.setattr(Grader, "grade", Grader.grade)
        exec(code, {})
        monkeypatch.setattr(job, "_PROGRAM", job._PROGRAM.replace("main()", f"\n{code}\nmain()"))
        students = map(work, ("before", "unlucky", "after"))
        with grade_in_parallel(
            suite_of("hw6"), list(students), 1, confine=sandbox[1].confined
        ) as outcomes:
            found = {outcome.student: outcome for outcome in outcomes}
        assert found["before"].score == found["after"].score == 6
        return found["unlucky"], len(log.read_text().splitlines())

    return grade_class


@pytest.mark.parametrize("fault", [KILL, "raise MemoryError"], ids=["killed", "raises"])
def test_a_failed_job_is_replaced_and_its_student_is_graded(grade_class, fault):
    outcome, faults = grade_class(fault, times=1)
    assert (outcome.score, faults) == (6, 1)


def test_a_student_who_kills_two_jobs_is_the_only_one_left_ungraded(grade_class):
    outcome, faults = grade_class(KILL, times=99)
    assert (type(outcome), faults) == (NotGraded, 2)
    assert has_id(outcome.cause, "batch.twice")
    assert "killed, as happens when the machine runs out of memory" in outcome.cause


def test_a_fork_server_that_is_killed_during_a_call_costs_no_points(confined, suite_of):
    others = set(psutil.Process().children())
    marked = solution(
        entropy="""
        import os, time
        if not os.path.exists("started"):
            open("started", "w").close()
            time.sleep(0.5)
        return cross_entropy(p, p)
        """
    )

    def has_started():
        with suppress(OSError, psutil.Error):
            family = process.children(recursive=True)
            return any("started" in os.listdir(member.cwd()) for member in family)

    with grade_in_parallel(suite_of("hw6"), [work("s", marked)], 1, confine=True) as outcomes:
        [process] = set(psutil.Process().children()) - others
        wait_until(has_started)
        [server] = process.children()
        server.kill()
        assert [outcome.score for outcome in outcomes] == [6]


@pytest.mark.parametrize("is_killed", [False, True])
def test_the_first_job_takes_over_the_caller_s_fork_server(confined, suite_of, is_killed):
    launcher, _ = open_launcher()
    server, home = psutil.Process(launcher._server._server.process.pid), launcher._server._home
    others, works = set(psutil.Process().children()), [work("s", solution())]
    if is_killed:
        server.kill()
    with launcher:
        pool = grade_in_parallel(suite_of("hw6"), works, 1, confine=True, launcher=launcher)
        with pool as outcomes:
            assert [(each.score, each.confined) for each in outcomes] == [(6, True)]
            [process] = set(psutil.Process().children()) - others
            assert len(process.children()) == is_killed
    assert not server.is_running() and not home.exists()


@pytest.mark.parametrize("is_left", [False, True])
def test_ctrl_c_while_the_fork_server_changes_hands_ends_the_job(
    confined, suite_of, monkeypatch, is_left
):
    launcher, _ = open_launcher()
    others, leave = set(psutil.Process().children()), launcher.leave_to_child

    def interrupted(core):
        if is_left:
            leave(core)
        raise KeyboardInterrupt

    monkeypatch.setattr(launcher, "leave_to_child", interrupted)
    works = [work("s", solution())]
    pool = grade_in_parallel(suite_of("hw6"), works, 1, confine=True, launcher=launcher)
    with pytest.raises(KeyboardInterrupt), pool:
        pass
    assert set(psutil.Process().children()) <= others
    launcher.close()
    assert not launcher._server._home.exists()
