"""Foretells a test at scale from trials with less work, where the outcome is beyond doubt.

The test at full size is what counts. Trials only spare the wait for it, so the machine's speed
decides how many are made, and not the verdict. They go by CPU time and not by counted lines, since
quadratic work can hide in one line of C, such as `list.index`.
"""

from collections.abc import Callable
from functools import partial

from autograder.grading.collect import Test
from autograder.grading.scale.growth import judge_growth
from autograder.grading.scale.steps import has_slow_steps
from autograder.grading.scale.trials import Forecast, Measure, Scale, Trial
from autograder.sandbox.module import SandboxedModule
from autograder.sandbox.protocol import FaultError, StalledError

# This runs a test's body with a `size` or `steps` in place of its default, and with a limit in
# seconds on each call. It returns what the body raised, if anything.
RunTrial = Callable[[dict[str, int], float], BaseException | None]


def forecast_test(test: Test, program: SandboxedModule, run: RunTrial) -> Forecast:
    """Say how a program would do on a test at full size, if the test has trials that can tell."""
    if not (test.sizes and test.scale_seconds):
        return "unknown"
    scale = Scale(*test.sizes, test.scale_seconds, program.limits.scale_memory_mib, test.steps)
    measure = partial(_measure, program, run)
    return forecast(scale, partial(measure, "size"), partial(measure, "steps"))


def forecast(scale: Scale, at_size: Measure, with_steps: Measure) -> Forecast:
    """Choose trials, and judge them. Most answers need only the first.

    A wrong value or an error is left to the full size, so that its feedback is always the same.
    """
    limit = min(2 * scale.safe_seconds(scale.trial_size), scale.longest_seconds)
    first = at_size(scale.trial_size, limit)
    if scale.is_passed_by(first, scale.trial_size):
        return "passes"
    if first.outcome == "other":
        return "unknown"
    if first.outcome == "timeout":
        is_slow = has_slow_steps(scale, with_steps)
        return "quadratic" if is_slow else judge_growth(scale, first, at_size)
    # An answer that nearly passed is probably right, and then a larger size settles it sooner.
    found = judge_growth(scale, first, at_size)
    return "quadratic" if found == "unknown" and has_slow_steps(scale, with_steps) else found


def _measure(
    program: SandboxedModule, run: RunTrial, parameter: str, value: int, seconds: float
) -> Trial:
    try:
        with program.measuring() as usage:
            error = run({parameter: value}, seconds)
    except (StalledError, FaultError):  # A trial's short limit stalls sooner than the test's own.
        return Trial("other")
    if error is None:
        return Trial("right", usage.seconds, usage.memory_mib)
    is_timeout = isinstance(error, FaultError) and error.fault.kind == "timeout"
    return Trial("timeout" if is_timeout else "other", usage.seconds)
