"""A lab notebook, in a real kernel, follows the saved module and says why when it cannot."""

import json
import re

import pytest
from jupyter_client import KernelManager

from autograder.cli.commands.release import release
from tests.support import ASSIGNMENTS, allow_ctrl_c, stub, wait_until

CHECK = 'lab.check("squared_loss")'
CALL = "print(my.squared_loss(np.ones(1), np.array([4])))"
EXPERIMENT = f"%%experiment\n{CALL}"
LOSS = "return (y - y_pred) ** 2 / 2"
RIGHT = stub("hw1", squared_loss=LOSS)
V_SHAPED = stub("hw1", squared_loss="return abs(y - y_pred)")


class Notebook:
    """Runs cells as JupyterLab does, beside hw1's module."""

    def __init__(self, manager, folder):
        self.manager, self.folder, self.client = manager, folder, manager.client()
        self.module = folder / "linear_regression.py"

    def save(self, source):
        self.module.write_text(source, "utf-8")

    def run(self, source, cell_id="own", *, stop_when=None):
        """Return what a cell shows. The stop button is pressed once `stop_when` exists."""
        content = {"code": source, "silent": False, "stop_on_error": False}
        request = self.client.session.msg("execute_request", content, metadata={"cellId": cell_id})
        self.client.shell_channel.send(request)
        if stop_when:
            wait_until(stop_when.exists)
            self.manager.interrupt_kernel()
        shown = ""
        while True:
            reply = self.client.get_iopub_msg(timeout=120)
            content = reply["content"]
            if reply["parent_header"].get("msg_id") != request["header"]["msg_id"]:
                continue
            if content.get("execution_state") == "idle":
                return re.sub(r"\x1b\[[\d;]*m", "", shown).strip()
            shown += content.get("text", "") + content.get("data", {}).get("text/plain", "")
            shown += "\n".join(content.get("traceback", []))


def released_notebook():
    """The first cells of hw1's notebook, as 0.1.0 made them from today's handout."""
    first, _, data = todays_notebook()
    autoreload = "%load_ext autoreload\n%autoreload 2\nimport linear_regression as my"
    return [("hw1-3", first[1]), ("hw1-4", autoreload), ("hw1-5", data[1].removeprefix("%%lab\n"))]


def todays_notebook():
    cells = json.loads(ASSIGNMENTS["hw1"].notebook_path.read_bytes())["cells"]
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    return [(cell["id"], "".join(cell["source"])) for cell in code[:3]]


@pytest.fixture(scope="module", params=[todays_notebook, released_notebook])
def opened(request, tmp_path_factory):
    bundle, sockets = tmp_path_factory.mktemp("bundle"), tmp_path_factory.mktemp("kernel")
    release(None, ["hw1"], bundle)
    manager = KernelManager(transport="ipc", ip=str(sockets / "k"))
    manager.start_kernel(cwd=bundle / "assignments/hw1", preexec_fn=allow_ctrl_c)
    notebook = Notebook(manager, bundle / "assignments/hw1")
    try:
        notebook.client.start_channels()
        notebook.client.wait_for_ready(timeout=120)
        notebook.setup = request.param()
        for cell_id, source in notebook.setup:
            assert "Error" not in notebook.run(source, cell_id)
        yield notebook
    finally:
        notebook.client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.fixture
def notebook(opened):
    for path in opened.folder.glob("*.py"):
        path.unlink()
    opened.save(RIGHT)
    return opened


def test_checks_and_experiments_follow_each_save(notebook):
    notebook.save(V_SHAPED)
    assert "✗" in notebook.run(CHECK) and "waits for squared_loss" in notebook.run(EXPERIMENT)
    assert notebook.run(f"from linear_regression import squared_loss as kept\n{CALL}") == "[3.]"
    notebook.save(RIGHT)
    assert "passes" in notebook.run(CHECK) and notebook.run(EXPERIMENT) == "[4.5]"
    assert notebook.run("kept(1, 4)") == "4.5"


def test_the_first_cells_and_a_reload_can_be_run_again(notebook):
    for cell_id, source in notebook.setup:
        notebook.run(source, cell_id)
    notebook.run("import importlib; importlib.reload(my)")
    notebook.save(V_SHAPED)
    assert notebook.run(CALL) == "[3.]"


def test_a_syntax_error_is_one_line_and_leaves_no_old_code(notebook):
    notebook.save(V_SHAPED)
    notebook.run(CALL)
    notebook.save(f"{RIGHT}\ndef oops(:\n    pass\n")
    _, note, value = notebook.run(EXPERIMENT).split("\n")
    assert "is not valid Python" in note and value == "[4.5]"
    assert re.fullmatch(r"`oops` did not load. Line \d+ is not valid .*", notebook.run("my.oops"))


def test_a_renamed_module_is_followed_and_a_lost_one_is_named(notebook):
    notebook.save(V_SHAPED)
    notebook.run(CALL)
    notebook.module.unlink()
    for cell in (CHECK, EXPERIMENT, CALL):
        assert re.fullmatch("There is no linear_regression.py beside .*", notebook.run(cell))
    (notebook.folder / "mine.py").write_text(RIGHT, "utf-8")
    assert re.search(r"! The file is called mine.py.*\n\[4.5\]", notebook.run(EXPERIMENT))


def test_the_top_level_neither_hangs_the_kernel_nor_prints(notebook):
    notebook.save(f"{RIGHT}\nprint('scratch')\nwhile True:\n    pass\n")
    shown = notebook.run(EXPERIMENT)
    assert "did not load" in shown and shown.endswith("[4.5]") and "scratch" not in shown


def test_a_helper_file_is_followed_too(notebook):
    helper = notebook.folder / "helper.py"
    body = "return HALF * (y - y_pred) ** 2"
    notebook.save(stub("hw1", squared_loss=body) + "\nfrom helper import HALF\n")
    helper.write_text("from linear_regression import predict\nHALF = 1.0\n")
    assert notebook.run(CALL) == "[9.]"
    helper.write_text("HALF = 0.5\ndef oops(:\n")
    assert notebook.run(EXPERIMENT) == notebook.run(CALL) == "[4.5]"


def test_work_after_an_answer_is_treated_as_in_the_check(notebook):
    notebook.save(f"{RIGHT}\nsquared_loss = squared_loss(1, 2)\n")
    assert notebook.run(EXPERIMENT).endswith("[4.5]")
    notebook.save(stub("hw1", squared_loss="return abs(y - y_pred) ** 2 / 2") + "\nabs = np.sign\n")
    assert "passes" in notebook.run(CHECK)
    shown = notebook.run(EXPERIMENT)
    assert "abs = np.sign" in shown and "was not run" in shown


def test_an_unwritten_exercise_says_where_the_code_may_be(notebook):
    notebook.save(stub("hw1"))
    assert "save it (Ctrl+S" in " ".join(notebook.run(CHECK).split())
    assert notebook.run("squared_loss(1, 2)").endswith("is called `my.squared_loss`.")
    notebook.run(f"def squared_loss(y, y_pred):\n    {LOSS}")
    for cell in (CHECK, EXPERIMENT):
        assert "You defined `squared_loss` in a cell" in notebook.run(cell)
    notebook.run("del squared_loss")
    notebook.save(stub("hw1", squared_loss=f"raise NotImplementedError()\n{LOSS}"))
    assert "never runs" in notebook.run(CHECK)


def test_the_stop_button_gives_one_line_and_later_checks_work(notebook, tmp_path):
    started = tmp_path / "started"
    body = f"if y is None:\n    open({str(started)!r}, 'w')\n    while True: pass\n{LOSS}"
    notebook.save(stub("hw1", squared_loss=body))
    shown = notebook.run("%%experiment\nmy.squared_loss(None, 0)", stop_when=started)
    assert re.fullmatch(r"Stopped in `squared_loss`, at line \d+ of linear_regression.py.*", shown)
    notebook.save(stub("hw1", squared_loss="while True: pass"))
    press = "import os, threading; threading.Timer(0.5, os.kill, (os.getpid(), 2)).start()"
    assert re.fullmatch(r"Stopped\. .*", notebook.run(f"{press}\n{CHECK}"))
    notebook.save(RIGHT)
    assert "passes" in notebook.run(CHECK)


def test_the_students_variables_and_the_handouts_stay_apart(notebook):
    notebook.run("bmi *= 0; y = np.array([1.0]); len = 3")
    assert notebook.run(f"%%experiment\nprint(len(y), bmi.min())\n{CALL}") == "442 18.0\n[4.5]"
    assert notebook.run("del len; print(y, diabetes.X.shape)") == "[1.] (442, 10)"


def test_a_hint_can_be_asked_for_in_any_natural_way(notebook):
    assert notebook.run("lab.hint()").startswith("add_intercept\nHint 1")
    for exercise in ("my.predict", '"my.predict"', "3"):
        assert notebook.run(f"lab.hint({exercise})").startswith("predict\nHint 1")
    shown = notebook.run('lab.hint("predcit")')
    assert shown == "There is no exercise 'predcit'. Did you mean \"predict\"?"
