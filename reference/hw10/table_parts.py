"""The reference functions of other assignments that the table is built from."""

from pathlib import Path

from autograder.course.manifest import load_assignment
from autograder.course.modules import import_reference

_COURSE = Path(__file__).parents[2]
metrics = import_reference(load_assignment(_COURSE, "hw5"))
clicks = import_reference(load_assignment(_COURSE, "hw9"))
