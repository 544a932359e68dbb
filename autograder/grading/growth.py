"""Foretells a test at scale from trials on smaller inputs, where the outcome is beyond doubt.

The test at full size is what counts. Trials only spare the wait for it, so the machine's speed
decides how many sizes are tried, and not the verdict. They go by CPU time and not by counted steps,
since quadratic work can hide in one line of C, such as `list.index`.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Literal, NamedTuple

from autograder.grading.collect import Test
from autograder.sandbox.module import SandboxedModule
from autograder.sandbox.protocol import FaultError, StalledError

_SMALLEST_SIZE = 16
# Four times the size is 4 times the work if it is linear, and 16 times if it is quadratic. Growth
# counts as quadratic from this ratio, which noise alone cannot give to linear work.
_LEAST_RATIO = 9
# The same work often takes up to this many times as long at one moment as at another.
_NOISE = 1.5
# The system counts CPU time in ticks of 10 to 16 ms, so a shorter time is taken to be this long.
_SHORTEST_SECONDS = 0.04
# An answer is stopped early only if its last trial took this long, and it is on course for this
# many times the limit.
_LEAST_SECONDS, _HOPELESS = 1, 2
# Short of these two, a hiccup of the machine could be the cause, so a repeat of the trial must
# agree. The full size decides instead if the repeat would take over this share of the limit.
_CERTAIN_SECONDS, _CERTAIN = 2, 3
_REPEATED_SHARE = 1 / 6
# No trial may take more than this share of the limit, and none starts once they all have.
_LONGEST_SHARE = 1 / 4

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

    def is_passed_by(self, trial: Trial, size: int) -> bool:
        """Say whether a trial is right, large enough to show other faults, and cheap enough."""
        return (
            trial.outcome == "right"
            and size >= self.trial_size
            and trial.seconds <= self.safe_seconds(size)
            and trial.memory_mib <= self.memory_mib * size / self.full_size
        )


def forecast_test(test: Test, program: SandboxedModule, run: RunAtSize) -> Forecast:
    """Say how a program would do on a test at full size, if the test has trials that can tell."""
    if not (test.sizes and test.scale_seconds):
        return "unknown"
    scale = Scale(*test.sizes, test.scale_seconds, program.limits.scale_memory_mib)
    return forecast(scale, partial(_measure, program, run))


def forecast(scale: Scale, measure: Callable[[int, float], Trial]) -> Forecast:
    """Choose trials, and judge them. `measure` takes a size and a limit in seconds.

    A wrong value or an error is left to the full size, so that its feedback is always the same.
    """
    longest = scale.seconds * _LONGEST_SHARE
    first = measure(scale.trial_size, min(2 * scale.safe_seconds(scale.trial_size), longest))
    if scale.is_passed_by(first, scale.trial_size):
        return "passes"
    if first.outcome == "other":
        return "unknown"
    times: dict[int, float] = {}
    for size in _doubling_sizes(scale):
        if first.outcome == "right" and size <= scale.trial_size:
            continue
        trial = measure(size, longest)
        if scale.is_passed_by(trial, size):
            return "passes"
        if trial.outcome == "other":
            break
        times[size] = trial.seconds  # After a timeout, the true time is longer still.
        if _is_quadratic(times, scale, lambda smaller: measure(smaller, longest)):
            return "quadratic"
        # The next trial could show nothing if it had to stop short of quadratic growth.
        has_room = _LEAST_RATIO**0.5 * trial.seconds <= longest and sum(times.values()) <= longest
        if trial.outcome == "timeout" or not has_room:
            break
    return "unknown"


def _doubling_sizes(scale: Scale) -> Iterator[int]:
    """Yield the trial size with its halves and doubles, from a tiny size to half the full one."""
    size = float(scale.trial_size)
    while size >= 2 * _SMALLEST_SIZE:
        size /= 2
    while size <= scale.full_size / 2:
        yield round(size)
        size *= 2


def _is_quadratic(times: Mapping[int, float], scale: Scale, repeat: Callable[[int], Trial]) -> bool:
    """Say whether the last of the doubling sizes took far too long, beside a quarter of it."""
    if len(times) < 3:
        return False
    (quarter, before), _, (size, last) = list(times.items())[-3:]
    if _overrun(before / _NOISE, last, size, scale) <= _HOPELESS:
        return False
    # The median ignores one noisy trial, and follows a machine that has become slower meanwhile.
    again = [repeat(quarter), repeat(quarter)]
    _, earlier, _ = sorted([before, *(each.seconds for each in again)])
    if any(each.outcome != "right" for each in again):
        return False
    overrun = _overrun(earlier, last, size, scale)
    if overrun > _CERTAIN and last > _CERTAIN_SECONDS:
        return True
    if overrun <= _HOPELESS or last > scale.seconds * _REPEATED_SHARE:
        return False
    return _overrun(earlier, repeat(size).seconds, size, scale) > _HOPELESS


def _overrun(earlier: float, last: float, size: int, scale: Scale) -> float:
    """Return how many times its limit the full size would take, or 0 if growth is not quadratic.

    `last` is the time at `size`, and `earlier` at a quarter of it. A sum of powers of n grows ever
    faster, so the power between the two, less what noise may have added, errs on the short side.
    """
    ratio = last / max(earlier, _SHORTEST_SECONDS)
    if last < _LEAST_SECONDS or ratio < _LEAST_RATIO:
        return 0
    power = math.log(ratio / _NOISE, 4)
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
