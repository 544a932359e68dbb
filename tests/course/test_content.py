"""What every assignment holds. `linlab audit` proves its tests strong and fair."""

import doctest
from itertools import chain

import numpy as np
import pytest

from autograder.course.modules import import_reference
from autograder.grading.proxy import Student
from tests.support import ASSIGNMENTS, stub

EACH_ASSIGNMENT = pytest.mark.parametrize("name", ASSIGNMENTS)


def test_the_course_has_ten_assignments_of_100_points():
    assert list(ASSIGNMENTS) == [f"hw{number}" for number in range(1, 11)]
    assert {assignment.manifest.points for assignment in ASSIGNMENTS.values()} == {100}
    assert sum(len(assignment.exercise_names) for assignment in ASSIGNMENTS.values()) == 89


@EACH_ASSIGNMENT
def test_every_exercise_has_a_hint_and_a_worked_example_that_is_right(name):
    reference = import_reference(ASSIGNMENTS[name])
    for exercise in ASSIGNMENTS[name].manifest.exercises:
        function = getattr(reference, exercise.name)
        [test] = doctest.DocTestFinder().find(function, globs=vars(reference))
        failed, attempted = doctest.DocTestRunner().run(test)
        assert exercise.hints and attempted and not failed, exercise.name


@EACH_ASSIGNMENT
def test_a_docstring_states_the_time_limit_of_each_test_at_scale(name, suite_of):
    reference = import_reference(ASSIGNMENTS[name])
    for exercise, tests in suite_of(name).tests.items():
        text = " ".join(getattr(reference, exercise).__doc__.split())
        limits = {f"{test.scale_seconds:g} s of CPU time" for test in tests if test.scale_seconds}
        assert all(limit in text for limit in limits), exercise
        assert bool(limits) == ("of CPU time" in text), exercise


@EACH_ASSIGNMENT
def test_the_module_s_rules_state_the_limits_of_every_other_test(name, suite_of):
    reference, suite, rows = import_reference(ASSIGNMENTS[name]), suite_of(name), []

    def call(function, /, *args, **kwargs):
        values = *args, *kwargs.values()
        rows.extend(len(each) for each in values if type(each) is list or getattr(each, "ndim", 0))
        return getattr(reference, function)(*args, **kwargs)

    with np.errstate(all="ignore"):
        for test in chain.from_iterable(suite.tests.values()):
            for case in [] if test.scale_seconds else suite.cases[test.name]:
                test.body(student=Student(call), **case)
    limits = ASSIGNMENTS[name].manifest.limits
    stated = f"5,000 rows, {limits.call_seconds:g} s of CPU time and {limits.memory_mib} MiB"
    assert stated in reference.__doc__ and max(rows) <= 5000
    assert f"get {limits.exercise_seconds:g} s together" in reference.__doc__


def test_the_trainer_s_docstring_states_its_data_and_pass_marks(suite_of):
    first = suite_of("hw9").tests["train_ctr_model"][0]
    hidden = first.body.__globals__
    (rows, _, n_features), _, _ = hidden["flights"]()
    for words in (
        f"{len(rows):,} flights",
        f"{n_features:,} features",
        f"AUC of at least {hidden['SOME_SIGNAL_AUC']:.2f}",
        f"AUC of at least {hidden['GOOD_AUC']:.2f}",
        f"log loss of at most {hidden['GOOD_LOG_LOSS']}",
    ):
        assert words in stub("hw9")
    marks = f"auc_mark={hidden['GOOD_AUC']}, loss_mark={hidden['GOOD_LOG_LOSS']}"
    assert marks in ASSIGNMENTS["hw9"].notebook_path.read_text("utf-8")
