"""Trials on smaller inputs, which stand in for a test at scale where its outcome is clear."""

import math
import random

import numpy as np
import pytest

from autograder.grading.growth import Scale, Trial, forecast
from autograder.sandbox.module import Limits, SandboxedModule
from tests.support import exercise_of, losses, solution

SCALE = Scale(trial_size=150_000, full_size=900_000, seconds=30, memory_mib=2048)


def simulate(seconds_at, memory_mib=lambda share: 0, scale=SCALE, is_wasteful=False):
    """Return the forecast and the trials' times, for costs given by the share of the full size."""
    spent = []

    def measure(size, limit):
        share = size / scale.full_size
        seconds = round(seconds_at(share), 2)
        spent.append(min(seconds, limit))
        return Trial("right" if seconds <= limit else "timeout", spent[-1], memory_mib(share))

    return forecast(scale, measure, lambda: is_wasteful), spent


def test_a_quick_answer_passes_on_a_preview_and_one_trial():
    assert simulate(lambda share: 1.2 * share) == ("passes", [0.02, 0.2])


def test_the_preview_shows_that_a_slower_answer_is_linear():
    assert simulate(lambda share: 4.5 * share) == ("passes", [0.09, 0.75])


def test_a_wasteful_answer_that_is_slow_in_the_preview_needs_no_trial():
    verdict, spent = simulate(lambda share: 400 * share**2, is_wasteful=True)
    assert verdict == "quadratic" and sum(spent) < 0.11


def test_an_answer_that_is_quadratic_only_on_small_inputs_passes():
    assert simulate(lambda share: 9000 * share**2 if share < 0.1 else share)[0] == "passes"


def test_a_preview_that_was_stopped_is_no_evidence_of_linear_growth():
    times = iter([5, 0.75, 0.01, 0.01, 0.01])
    assert simulate(lambda share: next(times, 100))[0] != "passes"


def test_an_eighth_that_is_too_quick_for_the_clock_is_repeated_and_spares_a_larger_trial():
    forecast_and_times = simulate(lambda share: 0.55 * share, scale=Scale(4000, 20_000, 10, 2048))
    assert forecast_and_times == ("passes", [0.11, 0.01, 0.01, 0.01])


def test_a_sort_that_is_only_just_quick_enough_needs_no_larger_trial():
    verdict, spent = simulate(lambda share: 4 * share * math.log(share * 900_000, 150_000))
    assert (verdict, len(spent)) == ("passes", 2)


@pytest.mark.parametrize("seconds", [11, 15, 20, 30])
@pytest.mark.parametrize("linear", [0, 0.1, 0.3])
def test_a_quadratic_answer_does_not_pass_because_its_trial_fits_in_the_cache(seconds, linear):
    def seconds_at(share):
        return linear * share + seconds * share**2 / (3.5 if share < 0.3 else 1)

    assert simulate(seconds_at, scale=Scale(4000, 20_000, 10, 2048))[0] != "passes"


@pytest.mark.parametrize("seconds", [300, 3000, 10**5, 10**7])
def test_a_quadratic_answer_is_stopped_early(seconds):
    verdict, spent = simulate(lambda share: seconds * share**2 + 2 * share)
    assert verdict == "quadratic" and sum(spent) < 8


@pytest.mark.parametrize("speed", [0.1, 0.5, 1, 2, 5, 15])
def test_a_wasteful_answer_fails_soon_on_a_slow_or_a_fast_machine(speed):
    verdict, spent = simulate(lambda share: 130 * share**2 / speed, is_wasteful=True)
    assert verdict == "quadratic" and sum(spent) < 4


@pytest.mark.parametrize("seconds", [0.5, 2, 4.5])
def test_a_wasteful_answer_that_is_quick_all_the_same_passes(seconds):
    assert simulate(lambda share: seconds * share, is_wasteful=True)[0] == "passes"


def test_a_quick_wasteful_answer_is_not_stopped_for_its_memory():
    verdict, _ = simulate(lambda share: share, lambda share: 2100 * share, is_wasteful=True)
    assert verdict == "unknown"


def test_no_speed_or_load_turns_the_verdict_of_the_full_size():
    rng, verdicts = random.Random(0), set()
    for _ in range(5000):
        power, seconds = rng.choice([0, 1, 1.1, 1.5, 2]), math.exp(rng.uniform(-3, 9))

        def noisy(share, power=power, seconds=seconds):
            return seconds * share**power * rng.uniform(1, 2) + rng.choice([0, 0, 0, 0.2])

        verdict, spent = simulate(noisy)
        verdicts.add(verdict)
        assert verdict != ("passes" if seconds > 31 else "quadratic" if seconds < 30 else None)
        assert sum(spent) < SCALE.seconds * 2 / 3
    assert verdicts == {"passes", "quadratic", "unknown"}


def test_noise_in_a_small_trial_does_not_hide_an_answer_that_overruns_even_if_linear():
    seconds = {1 / 96: 10 / 96, 1 / 48: 0.42, 1 / 24: 0.9, 1 / 12: 4.5, 1 / 6: 18}
    curve = [0, *seconds], [0, *seconds.values()]
    verdict, spent = simulate(lambda share: float(np.interp(share, *curve)))
    assert verdict == "quadratic" and sum(spent) < 10


@pytest.mark.parametrize("seconds", range(200, 600, 25))
@pytest.mark.parametrize("scale", [SCALE, Scale(4000, 20_000, 10, 2048)])
def test_no_speed_falls_between_two_sizes_and_waits_for_the_full_one(scale, seconds):
    cost = seconds * scale.seconds / 30
    verdict, spent = simulate(lambda share: cost * share**2 + share, scale=scale)
    assert verdict == "quadratic" and sum(spent) < 8


def test_noise_and_a_linear_part_seldom_make_a_quadratic_answer_wait_for_the_full_size():
    rng = random.Random(0)
    verdicts = [
        simulate(lambda share: (250 * share**2 + 6 * share) * rng.uniform(1, 1.6))[0]
        for _ in range(1000)
    ]
    assert verdicts.count("quadratic") > 800


def test_one_slow_trial_at_an_eighth_of_the_size_only_delays_the_verdict():
    tried = []

    def seconds_at(share):
        is_first_eighth = len(tried) > 1 and share < tried[-1] and tried[-1] > tried[-2]
        tried.append(share)
        return 270 * share**2 + 3 * share + 0.1 * is_first_eighth

    verdict, spent = simulate(seconds_at)
    assert verdict == "quadratic" and max(spent) < 5


def test_heavy_noise_hardly_ever_makes_a_slow_right_answer_look_quadratic():
    rng = random.Random(0)
    verdicts = [simulate(lambda share: 10 * share**1.1 * rng.uniform(1, 4))[0] for _ in range(5000)]
    assert verdicts.count("quadratic") < 20


def test_a_machine_that_slows_down_is_not_taken_for_growth():
    slowdown = 1

    def seconds_at(share):
        nonlocal slowdown
        if 1 / 50 < share < 1 / 7:
            slowdown = min(2 * slowdown, 4)
        return 12 * share * slowdown

    assert simulate(seconds_at)[0] == "unknown"
    assert slowdown == 4


def test_memory_on_course_for_the_limit_is_left_to_the_full_size():
    assert simulate(lambda share: share, lambda share: 2000 * share)[0] == "passes"
    assert simulate(lambda share: share, lambda share: 2100 * share)[0] == "unknown"


def test_measured_calls_are_free_and_use_the_ordinary_worker(sandbox):
    source = """
import time
import numpy as np
def work():
    kept, began = np.ones(2**23), time.process_time()
    while time.process_time() < began + 0.3: pass
def nothing(): return 1
"""
    with SandboxedModule(sandbox[0], source, "sample", [], Limits()) as program:
        worker = program.load()
        program.allow(0.2)
        with program.measuring() as usage:
            program.call("work", (), {}, 5)
        assert usage.seconds > 0.25 and usage.memory_mib > 60
        assert program.call("nothing", (), {}).value == 1
        assert program.load() is worker and program.limits == Limits()


def test_a_linear_search_in_c_is_too_slow_and_its_mistake_is_named(grade):
    body = """
    positives, negatives = scores[y_true == 1].tolist(), np.sort(scores[y_true == 0])
    listed = negatives.tolist()
    wins = sum(np.searchsorted(negatives, score) + listed.count(score) / 2 for score in positives)
    return wins / len(positives) / len(negatives)
    """
    area = exercise_of(grade(solution("hw5", roc_auc=body), "hw5"), "roc_auc")
    assert (area.status, area.score, area.mistake) == ("timeout", 13, "compares_every_pair")


@pytest.mark.parametrize(
    "last_line",
    [
        "return (good * (below + bad / 2)).sum() / (np.int32(good.sum()) * np.int32(bad.sum()))",
        "return (good @ (2 * below + bad) % 2**32) / 2 / good.sum() / bad.sum()",
        # Only the largest group of tied scores overflows in these two.
        "return (good @ below + (good * bad).astype('i4').sum() / 2) / good.sum() / bad.sum()",
        "return good.astype('i2') @ (below + bad / 2) / good.sum() / bad.sum()",
    ],
)
def test_overflow_shows_in_a_trial(grade, last_line):
    body = f"""
    _, rank = np.unique(scores, return_inverse=True)
    good, bad = (np.bincount(rank, y).astype(int) for y in (y_true, 1 - y_true))
    below = np.cumsum(bad) - bad
    {last_line}
    """
    area = exercise_of(grade(solution("hw5", roc_auc=body), "hw5"), "roc_auc")
    assert (area.status, area.score) == ("failed", 13)


def test_an_answer_that_needs_more_than_a_trial_s_memory_is_judged_at_full_size(grade):
    body = """
    if len(w) > 1000:
        room = bytes(600 * 2**20)
    return w0 + X @ w + ((X @ V) ** 2 - X**2 @ V**2).sum(axis=1) / 2
    """
    assert losses(grade(solution("hw10", fm_score=body), "hw10")) == {}
