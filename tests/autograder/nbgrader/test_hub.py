"""The whole cycle as on a JupyterHub: two users, and one environment with the students' engine."""

import csv
import os
import pwd
import tempfile
from pathlib import Path

import nbformat
import pytest

from tests.environments import new_environment
from tests.nbgrader_course import answered, nbgrader
from tests.support import linlab, run, with_mistakes

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as two users"),
]


class User:
    def __init__(self, hub, account):
        entry = pwd.getpwnam(account)
        self.home, self.programs, self.uid = hub / account, hub / "venv/bin", entry.pw_uid
        (self.home / ".jupyter").mkdir(parents=True)
        settings = f"c.Exchange.root = {str(hub / 'exchange')!r}\n"
        settings += "c.CourseDirectory.course_id = 'linlab'\n"
        (self.home / ".jupyter/nbgrader_config.py").write_text(settings)
        # Their home is open to all, so that only the course's own rights protect it.
        self.home.chmod(0o755)
        env = dict.fromkeys(("HOME", "TMPDIR", "XDG_CACHE_HOME"), str(self.home))
        # They cannot write beside the modules, and would compile each one on every command.
        env["PYTHONPYCACHEPREFIX"] = str(self.home / ".pycache")
        env["PATH"] = f"{self.programs}:/usr/bin:/bin"
        self.options = {"user": self.uid, "group": entry.pw_gid, "extra_groups": [], "env": env}

    def own_home(self):
        for path in (self.home, *self.home.rglob("*")):
            os.chown(path, self.uid, -1)

    def nbgrader(self, folder, *words):
        program = [self.programs / "nbgrader"]
        return nbgrader(self.home / folder, *words, program=program, **self.options)

    def python(self, code):
        return run(self.programs / "python", "-c", code, cwd=self.home, **self.options)


@pytest.fixture
def hub():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        (exchange := Path(folder, "exchange")).mkdir()
        exchange.chmod(0o777)
        yield Path(folder)


def test_the_stock_cycle_works_and_a_student_can_read_nothing_hidden(hub):
    teacher, student = User(hub, "daemon"), User(hub, "nobody")
    course = teacher.home / "course"
    assert linlab("release", "hw6", "--format", "nbgrader", "--out", course).returncode == 0
    engine = course / "linlab-student"
    # Root's own interpreter may lie where nobody else can read it.
    new_environment(hub / "venv", "/usr/bin/python3", engine)
    teacher.own_home()
    student.own_home()
    [installed] = hub.glob("venv/lib/*/site-packages/autograder")
    others = [path.name for path in installed.rglob("*.*") if path.suffix not in (".py", ".toml")]
    assert sorted(others) == ["py.typed", "sheets.html"]
    assert not list(installed.rglob("*hw*")) and not (installed / "bundled").exists()

    teacher.nbgrader("course", "generate_assignment", "hw6")
    assert "Success!" in teacher.nbgrader("course", "validate", "source/hw6/hw6.ipynb")
    teacher.nbgrader("course", "release_assignment", "hw6")

    student.nbgrader(".", "fetch_assignment", "hw6")
    path = student.home / "hw6/hw6.ipynb"
    nbformat.write(answered(path, with_mistakes("hw6", "sums_the_loss")), path)
    shown = student.nbgrader(".", "validate", "hw6/hw6.ipynb")
    assert "FAILED ON 1 CELL" in shown and "sum over the examples" in shown
    student.nbgrader(".", "submit", "hw6")

    teacher.nbgrader("course", "collect", "hw6")
    for step in ("autograde", "generate_feedback", "release_feedback"):
        teacher.nbgrader("course", step, "hw6")
    teacher.nbgrader("course", "export")
    [row] = csv.DictReader((course / "grades.csv").read_text().splitlines())
    assert (row["student_id"], row["score"], row["max_score"]) == ("nobody", "84.0", "110.0")

    student.nbgrader(".", "fetch_feedback", "hw6")
    [page] = (each.read_text("utf-8") for each in student.home.glob("hw6/feedback/*/hw6.html"))
    assert "sum over the examples" in page
    for secret in ("MARK SCHEME", "assert_", "reference.", str(course)):
        assert secret not in page

    hidden = "linlab-hidden/tests/hidden/test_hw6.py"
    solved = ("linlab-hidden/reference/hw6/logistic_regression.py", "source/hw6/hw6.ipynb")
    for name in (hidden, *solved, "gradebook.db", "autograded/nobody/hw6/hw6.ipynb"):
        reading = f"open({str(course / name)!r})"
        assert teacher.python(reading).returncode == 0
        assert "PermissionError" in student.python(reading).stderr, name
    course.chmod(0o755)  # As an existing course may be.
    for name in (hidden, *solved):
        assert "PermissionError" in student.python(f"open({str(course / name)!r})").stderr, name
