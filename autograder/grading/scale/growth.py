"""Judges how an answer's time grows, from trials on inputs of growing size."""

import math
from collections.abc import Callable
from statistics import median

from autograder.grading.scale.trials import SHORTEST_SECONDS, Forecast, Measure, Scale, Trial

_SMALLEST_SIZE = 16
# Eight times the size is 8 times the work if it is linear, and 64 times if it is quadratic. Growth
# counts as quadratic from this ratio, which noise alone cannot give to linear work. Over a shorter
# span, the linear part of a quadratic answer often hides the rest.
_SPAN, _LEAST_RATIO = 8, 20
# The same work often takes up to this many times as long at one moment as at another.
_NOISE = 1.5
# An answer is stopped early only if its last trial took this long, and it is on course for this
# many times the limit.
_LEAST_SECONDS, _HOPELESS = 1, 2
# Short of these two, a hiccup of the machine could be the cause, so a repeat of the trial must
# agree. The full size decides instead if the repeat would take too long.
_CERTAIN_SECONDS, _CERTAIN = 2, 3
_LONGEST_REPEAT_SECONDS = 5
# A trial that takes the first of these times can foretell the size that will take the second.
_AIMING_SECONDS, _AIMED_SECONDS = 0.2, 2.4


def judge_growth(scale: Scale, first: Trial, measure: Measure) -> Forecast:
    """Try more sizes, for an answer whose `first` trial took too much time or memory to pass."""
    spent, longest = 0.0, scale.longest_seconds

    def run(size: int) -> Trial:
        nonlocal spent
        trial = measure(size, longest)
        spent += trial.seconds
        return trial

    size = 2 * scale.trial_size if first.outcome == "right" else _SMALLEST_SIZE
    while size <= scale.full_size / 2 and spent <= longest:
        trial = run(size)
        if scale.is_passed_by(trial, size):
            return "passes"
        if trial.outcome == "other":
            break
        # After a timeout, the true time is longer still.
        if _is_quadratic(size, trial.seconds, scale, run):
            return "quadratic"
        step = _step(trial.seconds, longest)
        # A trial that had to stop short of quadratic growth could show nothing.
        telling_seconds = trial.seconds * step ** math.log(_LEAST_RATIO, _SPAN)
        if trial.outcome == "timeout" or telling_seconds > longest:
            break
        size = round(size * step)
    return "unknown"


def _step(seconds: float, longest: float) -> float:
    """Return 2, or the factor on a size at which quadratic work takes just long enough to judge."""
    aim = min(_AIMED_SECONDS, longest * 2 / 3)
    return max(math.sqrt(aim / seconds), 1.5) if seconds > _AIMING_SECONDS else 2


def _is_quadratic(size: int, last: float, scale: Scale, measure: Callable[[int], Trial]) -> bool:
    """Say whether a size, which took `last` seconds, took far too long beside an eighth of it."""
    eighth = math.ceil(size / _SPAN)
    if last < _LEAST_SECONDS or eighth < _SMALLEST_SIZE:
        return False
    # The median ignores one noisy trial. All three follow a machine that has become slower.
    smaller = [measure(eighth) for _ in range(3)]
    if any(each.outcome != "right" for each in smaller):
        return False
    earlier = median(each.seconds for each in smaller)
    overrun = _overrun(earlier, last, size, scale)
    if overrun > _CERTAIN and last > _CERTAIN_SECONDS:
        return True
    if overrun <= _HOPELESS or last > _LONGEST_REPEAT_SECONDS:
        return False
    return _overrun(earlier, measure(size).seconds, size, scale) > _HOPELESS


def _overrun(earlier: float, last: float, size: int, scale: Scale) -> float:
    """Return how many times its limit the full size would take, or 0 if growth is not quadratic.

    `last` is the time at `size`, and `earlier` at an eighth of it. A sum of powers of n grows ever
    faster, so the power between the two, less what noise may have added, errs on the short side.
    """
    ratio = last / max(earlier, SHORTEST_SECONDS)
    if last < _LEAST_SECONDS or ratio < _LEAST_RATIO:
        return 0
    power = math.log(ratio / _NOISE, _SPAN)
    return last * math.pow(scale.full_size / size, power) / scale.seconds
