"""Trials that take few steps on an input of the full size."""

import math
import random

import pytest

from autograder.errors import CourseError
from autograder.grading.collect import collect_tests
from autograder.grading.scale import forecast
from autograder.grading.scale.steps import has_slow_steps
from autograder.grading.scale.trials import Scale, Trial
from tests.support import exercise_of, solution

SCORES = Scale(200_000, 900_000, seconds=30, memory_mib=2048, steps=900_000)
EPOCH = Scale(4000, 20_000, seconds=10, memory_mib=2048, steps=20_000)


def simulate(seconds_at, scale=SCORES):
    """Return the verdict and the trials' total time, for costs given by the share of the steps."""
    spent = []

    def measure(steps, limit):
        assert 0 < steps < scale.steps and limit <= scale.longest_seconds
        seconds = round(seconds_at(steps / scale.steps), 2)
        spent.append(min(seconds, limit + 0.02))
        return Trial("right" if seconds <= limit else "timeout", spent[-1])

    return has_slow_steps(scale, measure), sum(spent)


@pytest.mark.parametrize(("overrun", "most_seconds"), [(3.5, 3), (5, 3), (10, 3), (100, 7)])
@pytest.mark.parametrize("scale", [SCORES, EPOCH])
def test_steps_that_are_too_slow_are_found_within_the_limit(scale, overrun, most_seconds):
    is_slow, spent = simulate(lambda share: 0.05 + overrun * scale.seconds * share, scale)
    assert is_slow and spent < most_seconds


@pytest.mark.parametrize("scale", [SCORES, EPOCH])
def test_no_load_stops_an_answer_that_is_within_the_limit(scale):
    rng = random.Random(0)
    for _ in range(10_000):
        once, power = math.exp(rng.uniform(-5, 0.5)), rng.choice([0.1, 0.5, 1, 1.5, 2])
        rest = rng.uniform(0, scale.seconds - once)
        # Work that grows more slowly than the steps is told apart under less noise.
        noise = 2.5 if power >= 1 else 1.6

        def noisy(share, once=once, rest=rest, power=power, noise=noise):
            return (once + rest * share**power) * rng.uniform(1, noise)

        is_slow, spent = simulate(noisy, scale)
        assert not is_slow and spent < scale.seconds * 3 / 4


@pytest.mark.parametrize("trial", range(7))
def test_one_long_hiccup_is_not_taken_for_slow_steps(trial):
    delays = iter([0] * trial + [5])
    assert not simulate(lambda share: 0.1 + 5 * share + next(delays, 0))[0]


def test_a_machine_that_becomes_slower_is_not_taken_for_slow_steps():
    assert simulate(lambda share: 0.1 * (10 if share > 1e-3 else 1))[0]
    slowdowns = iter([1] * 4)
    assert not simulate(lambda share: 0.1 * next(slowdowns, 10))[0]


@pytest.mark.parametrize(
    ("seconds_at", "verdict", "tries_steps"),
    [
        (lambda share: 3 * share, "passes", False),
        (lambda share: 9 * share, "passes", False),
        (lambda share: 50 * share**2, "quadratic", True),
        (lambda share: 100 * share**2, "quadratic", True),
    ],
)
def test_steps_are_tried_only_where_larger_sizes_do_not_pass(seconds_at, verdict, tries_steps):
    tried = []

    def trial(seconds, limit):
        return Trial("right" if seconds <= limit else "timeout", min(seconds, limit))

    def at_size(size, limit):
        return trial(seconds_at(size / SCORES.full_size), limit)

    def with_steps(steps, limit):
        tried.append(steps)
        return trial(0.02 + 150 * steps / SCORES.steps, limit)

    assert (forecast.forecast(SCORES, at_size, with_steps), bool(tried)) == (verdict, tries_steps)


def test_a_wrong_value_after_a_long_wait_is_left_to_the_full_size():
    def measure(steps, limit):
        return Trial("right", 0.05) if steps < 1000 else Trial("other", limit + 1)

    assert not has_slow_steps(SCORES, measure)


@pytest.mark.parametrize(
    ("name", "exercise", "body", "score", "mistake"),
    [
        (
            "hw5",
            "roc_curve",
            """
    cuts = np.append(np.inf, np.unique(scores)[::-1])
    rates = [[np.mean(scores[y_true == y] >= cut) for cut in cuts] for y in (0, 1)]
    return rates[0], rates[1]
    """,
            13,
            "recounts_for_each_threshold",
        ),
        (
            "hw9",
            "sparse_sgd_epoch",
            """
    for i in order:
        (indices, values), theta = rows[i], np.sqrt(theta**2) * np.sign(theta)
        error = y[i] - np.exp(-np.logaddexp(0, -theta[0] - theta[indices] @ values))
        theta[indices] = (1 - lam * lr) * theta[indices] + lr * error * values
        theta[0] += lr * error
    return theta
    """,
            12,
            "copies_at_each_step",
        ),
    ],
)
def test_the_course_s_trials_with_few_steps_are_sound(
    grade, monkeypatch, name, exercise, body, score, mistake
):
    outcomes, measure = [], forecast._measure

    def noting(program, run, parameter, value, seconds):
        trial = measure(program, run, parameter, value, seconds)
        outcomes.extend([trial.outcome] if parameter == "steps" else [])
        return trial

    monkeypatch.setattr(forecast, "_measure", noting)
    result = exercise_of(grade(solution(name, **{exercise: body}), name), exercise)
    assert (result.status, result.score, result.mistake) == ("timeout", score, mistake)
    assert outcomes and "other" not in outcomes


def test_a_default_of_steps_must_be_a_count(tmp_path):
    (path := tmp_path / "test_sample.py").write_text(
        """
from autograder.testing import exercise

@exercise("f", scale_seconds=5, trial_size=100)
def test_at_scale(student, size=1000, steps=None):
    "It is quick."
"""
    )
    with pytest.raises(CourseError, match="test_at_scale's `steps` must be a whole number"):
        collect_tests(path)
