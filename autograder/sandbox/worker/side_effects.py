"""Tells whether a submission can be loaded again in the same worker, as if in a new one.

Loading it again resets its own module. `reset_settings` resets what else homework often changes.
Code that could change anything more needs a new worker. The check errs on that side, and is meant
for accidents: code that is written to evade it can spoil only its own answers.
"""

import dis
import random
import sys
import warnings
from contextlib import ExitStack
from types import CodeType

import numpy as np

from autograder.sandbox.worker.imports import BUILTIN_NAME
from autograder.sandbox.worker.statements import KEEP_VALUE

# These modules of the standard library have no state that outlasts `reset_settings`.
_HARMLESS_MODULES = """
    __future__ bisect cmath collections copy dataclasses fractions functools hashlib heapq itertools
    math numbers operator pprint random re statistics string time typing warnings zlib
""".split()  # noqa: SIM905
_OTHER_MODULES = sys.stdlib_module_names.difference(_HARMLESS_MODULES)
# These names reach into other modules, into NumPy's shared tables and rarer settings, or into
# memory that earlier calls have used.
_FAR_REACHING_NAMES = frozenset(
    """
    attrgetter delattr eval exec getattr globals locals methodcaller setattr vars
    _core core ctypes ctypeslib lib ma polynomial sctypeDict set_bit_generator testing typecodes
    empty empty_like
    """.split()  # noqa: SIM905
)
# Python and the loader put these in ordinary code. Any other such name may reach another module.
_HARMLESS_SPECIAL_NAMES = {
    "__annotations__", "__doc__", "__future__", "__name__", "__version__",
    "__error__", "__parts__", BUILTIN_NAME, KEEP_VALUE,
}  # fmt: skip
_CHANGES_AN_ATTRIBUTE = dis.opmap["STORE_ATTR"], dis.opmap["DELETE_ATTR"]
_IMPORTS = dis.opmap["IMPORT_NAME"]

_first_settings = ExitStack()


def is_self_contained(code: CodeType) -> bool:
    """Say whether code, with all that it defines, has no way to change another module."""
    operations = code.co_code[::2]
    if any(operation in operations for operation in _CHANGES_AN_ATTRIBUTE):
        return False
    names = {part for name in code.co_names for part in name.split(".")} - _HARMLESS_SPECIAL_NAMES
    if _IMPORTS in operations and not names.isdisjoint(_OTHER_MODULES):
        return False
    if any(name in _FAR_REACHING_NAMES or name.startswith("__") for name in names):
        return False
    return all(is_self_contained(inner) for inner in code.co_consts if type(inner) is CodeType)


def reset_settings() -> None:
    """Put NumPy's settings and the filters of warnings back as they were at the first call.

    Every generator is seeded too, so that even unseeded code always earns the same score.
    """
    _first_settings.close()
    for settings in (np.errstate(), np.printoptions(), warnings.catch_warnings()):
        _first_settings.enter_context(settings)
    random.seed(0)
    np.random.seed(0)
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits
