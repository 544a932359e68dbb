"""What gives the right answer in the student's own Python gives it here."""

import pytest

from autograder.course.stubs import function_source
from autograder.grading.grader import Grader
from autograder.submissions.submission import parse_submission
from tests.downloads import HW6, answer_cells, cell, notebook
from tests.support import exercise_of, losses, solution, stub

SIGMOID = "return np.exp(-np.logaddexp(ZERO, -z))"
USES_ZERO = solution(sigmoid=SIGMOID)


@pytest.fixture(scope="module")
def graded(sandbox, suite_of):
    grader = Grader(suite_of("hw6"), *sandbox)
    return lambda text: grader.grade(
        parse_submission("a", text.encode(), "a", None, HW6.exercise_names)
    )


def as_notebook(above, source=USES_ZERO, below=()):
    imports, *answers = answer_cells(source)
    return notebook([imports, *map(cell, above), *answers, *map(cell, below)])


SETUPS = {
    "a try that goes on": "try:\n    import pandas\n    ZERO = 0\nexcept ImportError:\n    pass",
    "a try that gives up": "try:\n    import torch\n    ZERO = int()\nexcept:\n    exit()",
    "an import after a use": "try:\n    import pandas\n    pandas.set_option(1)\n"
    "    from math import floor\nexcept ImportError:\n    floor = None\nZERO = floor(0.5)",
    "a fallback": "try:\n    from scipy import sinh\nexcept ImportError:\n"
    "    from math import sinh\nZERO = sinh(0)",
    "a fallback above": "from math import sinh\ntry:\n    from scipy import sinh\n"
    "except ImportError:\n    pass\nZERO = sinh(0)",
    "a flag": "HAS = False\ntry:\n    import scipy\n    HAS = True\nexcept Exception:\n    pass\n"
    "ZERO = scipy.zero() if HAS else 0",
    "an else": "try:\n    import cupy\nexcept ImportError:\n    ZERO = 0\n"
    "else:\n    ZERO = cupy.zero()",
    "a test of type": "import pandas as pd\nZERO = int(isinstance(1, int | pd.Series)) - 1",
    "a progress bar": "from tqdm import tqdm, trange\nwith tqdm(total=2) as bar:\n"
    "    bar.update(2)\n    bar.set_postfix(a=1)\nZERO = bar.n - len(list(trange(2)))",
    "a plot": "from matplotlib.pyplot import *\nfig, axes = subplots(2, 2)\n"
    "n, bins, _ = hist([1])\nrcParams['a'] = 1\nZERO = len(list(axes.flat)) - 4",
    "annotations": "def f(x: int, y: Undefined = 0): pass\nZERO = f.__annotations__['x']()",
    "annotations as text": "from __future__ import annotations\ndef f(x: int): pass\n"
    "ZERO = len(f.__annotations__['x']) - 3",
    "caught warnings": "import warnings\nwith warnings.catch_warnings(record=True) as seen:\n"
    "    warnings.warn('a')\nZERO = len(seen) - 1",
    "a closed output": "import sys\nwith open('log', 'w') as sys.stdout: pass\nZERO = print() or 0",
    "a folder": "import os\nos.makedirs('a/b')\nopen('a/b/c', 'w').close()\n"
    "ZERO = os.path.getsize('a/b/c')",
    "a warm pool": "from concurrent.futures import ThreadPoolExecutor\n"
    "POOL = ThreadPoolExecutor(2)\nZERO = POOL.submit(int).result()",
    "a pool of processes": "import multiprocessing\nwith multiprocessing.Pool(2) as pool:\n"
    "    ZERO = sum(pool.map(abs, [0, 0]))",
    "a tuple": "import pandas\nX = pandas.read_csv('a')\n(n, d), ZERO = X.shape, 0",
    "a table of settings": "import torch\nCFG = {'on': torch.device(), 'z': [0]}\n"
    "ZERO = CFG['z'][0]",
    "a class of settings": "import torch\nclass C:\n    on = torch.device()\n    a = 1\n"
    "    z = a - 1\nZERO = C.z",
    "a global": "def set_up():\n    global ZERO\n    ZERO = 0\nset_up()",
    "a nested table": "CFG = {'a': {}}\nCFG['a']['b'] = 0\nZERO = CFG.copy()['a']['b']",
}


@pytest.mark.parametrize("setup", SETUPS.values(), ids=SETUPS)
def test_what_an_answer_needs_is_run(graded, confined, setup):
    assert graded(f"{setup}\n{USES_ZERO}").score == graded(as_notebook([setup])).score == 100


@pytest.mark.parametrize(
    "cells",
    [
        ["%pylab inline", "ZERO = zeros(1)[0] + len(plt.__name__) * 0"],
        ["if __name__ == '__main__':\n    display(1)\n    ZERO = 0"],
        [">>> ZERO = 0\n>>> ZERO"],
        ["1 - 1", "ZERO = _"],
        ["%%writefile mine.py\nZERO = 0", "import mine\nZERO = mine.ZERO"],
        ["%%writefile mine.py\n_zero = 0", "%run mine.py", "ZERO = _zero"],
        ["ZERO = 0", "%%timeit\nZERO = 1"],
    ],
    ids=lambda cells: cells[0][:16],
)
def test_a_notebook_runs_as_in_ipython(graded, cells):
    assert graded(as_notebook(cells)).score == 100


def test_slow_experiments_leave_time_for_what_the_answers_need(grade):
    experiments = "while True: pass\n" * 3
    result = grade(
        f"{experiments}{SETUPS['a global']}\n{USES_ZERO}", call_seconds=0.3, load_seconds=0.5
    )
    assert result.score == 100 and "allowed for loading" in result.notes[-1]


@pytest.mark.parametrize(
    "body",
    [
        "import scipy.special\nreturn scipy.special.expit(z)",
        "from scipy.constants import pi\nreturn pi",
        "import matplotlib.pyplot as plt\nreturn plt.hist(z)[0]",
    ],
)
def test_computing_with_another_package_still_costs_the_exercise(grade, body):
    result = grade(solution(sigmoid=body))
    assert (losses(result), result.cautions) == ({"sigmoid": "error"}, [])
    assert "only NumPy and the standard library" in exercise_of(result, "sigmoid").message


SCRATCH = {
    "float = 0": "changes `float`",
    "for ZERO in range(5): pass": "changes `ZERO`",
    "sigmoid = sigmoid(0.5)": "would replace your `sigmoid`",
    "from scipy.stats import entropy": "would replace your `entropy`",
    "from math import tanh as sigmoid": "would replace your `sigmoid`",
    "np.seterr(all='raise')": "raise')\", changes `np`",
    "globals().update(ZERO=1)": "changes `ZERO`",
    "__import__('numpy').seterr(all='raise')": "changes how `sigmoid` behaves",
    function_source(stub(), "sigmoid"): "A later stub was ignored",
    "def sigmoid(z): pass": "A later stub was ignored",
}


@pytest.mark.parametrize(("scratch", "words"), SCRATCH.items(), ids=range(len(SCRATCH)))
def test_scratch_work_after_an_answer_is_set_aside_with_a_note(graded, scratch, words):
    for text in (f"ZERO = 0\n{USES_ZERO}\n{scratch}", as_notebook(["ZERO = 0"], below=[scratch])):
        result = graded(text)
        assert result.score == 100 and words in result.notes[0]


def test_each_answer_sees_the_constant_as_it_was(graded):
    source = f"ZERO = 0\n{USES_ZERO}\nZERO = 1\n"
    source += "def predict_proba(X, theta): return sigmoid(X @ theta) * ZERO\nZERO = 2"
    result = graded(source)
    assert (result.score, result.cautions) == (100, [])


def test_the_rest_of_an_answers_cell_is_run(graded):
    answer = f"def sigmoid(z): {SIGMOID}\nZERO = 0"
    assert graded(as_notebook(["ZERO = 1"], solution(), [answer, "ZERO = 2"])).score == 100


@pytest.mark.parametrize(
    "later",
    [
        "def separates(X, y, theta): return True",
        "separates = lambda X, y, theta: True",
        "if True:\n    def separates(X, y, theta): return True",
        "separates = (lambda f: lambda *args: not f(*args))(separates)",
    ],
)
def test_a_later_real_definition_counts(graded, later):
    for text in (
        f"{solution()}\n{later}\nprint()",
        as_notebook([], solution(), [later, "print()"]),
    ):
        assert losses(graded(text)) == {"separates": "failed"}


def test_what_comes_before_an_answer_is_never_set_aside(graded):
    assert losses(graded(f"ZERO = 0\nZERO = 1\n{USES_ZERO}\nprint()")) == {"sigmoid": "failed"}


def test_in_a_module_a_later_helper_counts(graded):
    source = solution(sigmoid="ZERO = zero()\n" + SIGMOID)
    result = graded(f"def zero(): return 0\n{source}\ndef zero(): return 1\nprint()")
    assert losses(result) == {"sigmoid": "failed"}


@pytest.mark.parametrize("indent", ["\u00a0" * 4, "\u00a0 \u00a0 ", "\u3000" * 2, "\u3000"])
def test_pasted_indentation_is_read_as_spaces(graded, indent):
    source = solution().replace("\n    return", f"\n{indent}return\u00a0")
    for result in (
        graded(source),
        graded(as_notebook([], solution()).replace('"    return', f'"{indent}return')),
    ):
        assert result.score == 100 and "read as ordinary spaces" in result.notes[0]


def test_odd_spaces_in_strings_and_comments_are_left_alone():
    source = 'a = "\u3000"  # \u00a0\nb = """\n\u3000\u3000text"""\n'
    submission = parse_submission("a", source.encode(), "a.py")
    assert (submission.source, submission.notes) == (source, ())
