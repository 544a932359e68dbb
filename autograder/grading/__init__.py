"""Grades one submission against one suite of tests. `steps.py` shows the order of the work."""

# This declares the pytest marker that `@exercise` sets.
MARKER = "exercise(name, points, scale_seconds, trial_size): the exercise that a test grades"
