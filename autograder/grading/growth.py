"""Foretells a test at scale from trials on smaller inputs, where the outcome is beyond doubt.

Trials spare the wait for the full size, so the machine's speed decides how many sizes are tried,
and not the verdict. They go by CPU time, since quadratic work can hide from any count in one line
of C, such as `list.index`. A count of allocated bytes, from `allocations.py`, often settles a slow
answer sooner, and fails it even where the full size would have finished in time.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from autograder.grading.collect import SMALLEST_SIZE, Test
from autograder.sandbox.module import SandboxedModule
from autograder.sandbox.protocol import FaultError, Place, StalledError

# Eight times the size is 8 times the work if it is linear, and 64 times if it is quadratic. Growth
# counts as quadratic from this ratio, which noise alone cannot give to linear work. Over a shorter
# span, the linear part of a quadratic answer often hides the rest.
_SPAN, _LEAST_RATIO = 8, 20
# The same work often takes up to this many times as long at one moment as at another.
_NOISE = 1.5
# The system counts CPU time in ticks of up to the first of these times. A time shorter than the
# second is too rough to divide by, so it is taken to be that long.
_TICK_SECONDS, _SHORTEST_SECONDS = 0.016, 0.04
# Work that goes over the whole input can be this many times as slow once that outgrows the cache.
_CACHE_FACTOR = 4
# Work still counts as linear if eight times the size takes this many times as long, as a sort does.
_LINEAR_RATIO = 10
# An answer is stopped early only if its last trial took this long, and it is on course for this
# many times the limit.
_LEAST_SECONDS, _HOPELESS = 1, 2
# Short of these two, a hiccup of the machine could be the cause, so a repeat of the trial must
# agree. The full size decides instead if the repeat would take too long.
_CERTAIN_SECONDS, _CERTAIN = 2, 3
_LONGEST_REPEAT_SECONDS = 5
# A trial that takes the first of these times can foretell the size that will take the second.
_AIMING_SECONDS, _AIMED_SECONDS = 0.2, 2.4
# No trial may take more than this share of the limit, and none starts once they all have.
_LONGEST_SHARE = 1 / 4
# A preview needs a limit of at least this. Below it the clock is too rough, and the wait is short.
_LEAST_PREVIEW_SECONDS = 0.1

Forecast = Literal["passes", "quadratic", "unknown"]
# This runs a test's body on an input of some size, with a limit in seconds on each call. It returns
# what the body raised, if anything.
RunAtSize = Callable[[int, float], BaseException | None]


class Trial(NamedTuple):
    """How one run of a test's body ended, and what the worker used for it."""

    outcome: Literal["right", "timeout", "other"]
    seconds: float = 0
    memory_mib: float = 0


class Scale(NamedTuple):
    """The two sizes of a test, and its limits at the full one."""

    trial_size: int
    full_size: int
    seconds: float
    memory_mib: float

    def safe_seconds(self, size: int) -> float:
        """Return the time at this size from which even quadratic growth stays within the limit."""
        return self.seconds * (size / self.full_size) ** 2

    def is_quick(self, trial: Trial, size: int) -> bool:
        """Say whether even quadratic work that outgrows the cache would stay within the limit."""
        return _CACHE_FACTOR * trial.seconds <= self.safe_seconds(size)

    def is_passed_by(self, trial: Trial, size: int, measure: Callable[[int], Trial]) -> bool:
        """Say whether a trial is right, large enough to show other faults, and cheap enough.

        A trial that is only just cheap enough must also show, beside an eighth of its size, that
        most of its time grows in proportion.
        """
        share, safe = size / self.full_size, self.safe_seconds(size)
        if trial.outcome != "right" or size < self.trial_size or trial.seconds > safe:
            return False
        if trial.memory_mib > self.memory_mib * share:
            return False
        if self.is_quick(trial, size):
            return True
        if not (smaller := _time_an_eighth(size, measure, enough=_SHORTEST_SECONDS)):
            return False
        least = max(sum(smaller) - _TICK_SECONDS, 0) / len(smaller)
        linear = min(trial.seconds, _LINEAR_RATIO * least)
        return linear * share + _CACHE_FACTOR * (trial.seconds - linear) <= safe


def forecast_test(
    test: Test,
    program: SandboxedModule,
    run: RunAtSize,
    find_line: Callable[[], Place | None],
) -> Forecast:
    """Say how a program would do on a test at full size, if the test has trials that can tell.

    `find_line` returns the line that a count of allocations blames, if any.
    """
    if not (test.sizes and test.scale_seconds):
        return "unknown"
    scale = Scale(*test.sizes, test.scale_seconds, program.limits.scale_memory_mib)
    return forecast(scale, partial(_measure, program, run), lambda: find_line() is not None)


def forecast(
    scale: Scale, measure: Callable[[int, float], Trial], is_wasteful: Callable[[], bool]
) -> Forecast:
    """Choose trials, and judge them. `measure` takes a size and a limit in seconds.

    `is_wasteful` says whether the allocations are quadratic. That is partly an extrapolation,
    so it counts only once a trial has proved the answer slow.

    A wrong value or an error is left to the full size, so that its feedback is always the same.
    """
    spent, longest = 0.0, scale.seconds * _LONGEST_SHARE
    safe, eighth = scale.safe_seconds(scale.trial_size), math.ceil(scale.trial_size / _SPAN)
    # A preview that is right also serves as the next trial of its size.
    unused: dict[int, Trial] = {}
    if eighth >= SMALLEST_SIZE and safe / _SPAN >= _LEAST_PREVIEW_SECONDS:
        preview = measure(eighth, safe / _SPAN)
        if preview.outcome == "right":
            unused[eighth] = preview
        # Slowness here proves nothing by itself, since a larger input may get another method.
        elif preview.outcome == "timeout" and is_wasteful():
            return "quadratic"

    def run(size: int) -> Trial:
        nonlocal spent
        trial = unused.pop(size) if size in unused else measure(size, longest)
        spent += trial.seconds
        return trial

    first = measure(scale.trial_size, min(2 * safe, longest))
    if scale.is_passed_by(first, scale.trial_size, run):
        return "passes"
    if first.outcome == "other":
        return "unknown"
    if first.seconds > safe and is_wasteful():
        return "quadratic"
    size = 2 * scale.trial_size if first.outcome == "right" else SMALLEST_SIZE
    while size <= scale.full_size / 2 and spent <= longest:
        trial = run(size)
        if scale.is_passed_by(trial, size, run):
            return "passes"
        if trial.outcome == "other":
            break
        if size > scale.trial_size and not scale.is_quick(trial, size) and is_wasteful():
            return "quadratic"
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
    if last < _LEAST_SECONDS or not (smaller := _time_an_eighth(size, measure)):
        return False
    # The slowest is the likeliest to have met the same load as the larger size did.
    earlier = max(smaller)
    overrun = _overrun(earlier, last, size, scale)
    if overrun > _CERTAIN and last > _CERTAIN_SECONDS:
        return True
    if overrun <= _HOPELESS or last > _LONGEST_REPEAT_SECONDS:
        return False
    return _overrun(earlier, measure(size).seconds, size, scale) > _HOPELESS


def _time_an_eighth(
    size: int, measure: Callable[[int], Trial], enough: float = math.inf
) -> list[float]:
    """Return the times of three trials at an eighth of a size, or of fewer that take `enough`.

    There are none if that size is too small, or if a trial is not right.
    """
    eighth, times = math.ceil(size / _SPAN), list[float]()
    while eighth >= SMALLEST_SIZE and len(times) < 3 and sum(times) < enough:
        if (trial := measure(eighth)).outcome != "right":
            return []
        times.append(trial.seconds)
    return times


def _overrun(earlier: float, last: float, size: int, scale: Scale) -> float:
    """Return how many times its limit the full size would take, or 0 if growth is not quadratic.

    `last` is the time at `size`, and `earlier` at an eighth of it. A sum of powers of n grows ever
    faster, so the power between the two, less what noise may have added, errs on the short side.
    """
    ratio = last / max(earlier, _SHORTEST_SECONDS)
    if last < _LEAST_SECONDS or ratio < _LEAST_RATIO:
        return 0
    power = math.log(ratio / _NOISE, _SPAN)
    return last * math.pow(scale.full_size / size, power) / scale.seconds


def _measure(program: SandboxedModule, run: RunAtSize, size: int, seconds: float) -> Trial:
    try:
        with program.measuring() as usage:
            error = run(size, seconds)
    except (StalledError, FaultError):  # A trial's short limit stalls sooner than the test's own.
        return Trial("other")
    if error is None:
        return Trial("right", usage.seconds, usage.memory_mib)
    is_timeout = isinstance(error, FaultError) and error.fault.kind == "timeout"
    return Trial("timeout" if is_timeout else "other", usage.seconds)
