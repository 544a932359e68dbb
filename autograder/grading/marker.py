"""Declares the pytest marker that `@exercise` sets."""

MARKER = "exercise(name, points, scale_seconds, trial_size): the exercise that a test grades"
