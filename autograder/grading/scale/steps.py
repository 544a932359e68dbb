"""Judges the cost of a step, from trials that take few steps on an input of the full size.

A smaller input fits in a faster cache, so its time says little of an answer that is only a few
times too slow. Here the input stays as large, and the time of a step is measured, not foretold.
"""

from autograder.grading.scale.trials import SHORTEST_SECONDS, Measure, Scale, Trial

# Sixteen times the steps must take 5 times as long in all, which shows that the time is theirs.
# Less what is done once, they must take 11 times as long, which shows that it grows in proportion.
_SPAN, _LEAST_RATIO, _LEAST_NET_RATIO = 16, 5, 11
# All the steps must be on course for this many times the limit.
_HOPELESS = 3
# An answer that needs longer for its first few steps is left to the trials on smaller inputs.
_FIRST_SECONDS = 1
# The trials end once they have taken this long, or when one would at a hopeless pace.
_BUDGET_SECONDS = 3


def has_slow_steps(scale: Scale, measure: Measure) -> bool:
    """Say whether the steps are sure to overrun the limit. `measure` takes a number of steps."""
    if scale.steps is None:
        return False
    hopeless_pace = _HOPELESS * scale.seconds / scale.steps
    most_steps = min(_BUDGET_SECONDS, scale.longest_seconds) / hopeless_pace
    # This maps a number of steps to the longest that it has taken to give the right result.
    times: dict[int, float] = {}
    spent = 0.0

    def run(steps: int, seconds: float) -> Trial:
        nonlocal spent
        trial = measure(steps, min(seconds, scale.longest_seconds))
        spent += trial.seconds
        if trial.outcome == "right":
            times[steps] = max(times.get(steps, 0), trial.seconds)
        return trial

    def slowness(steps: int) -> float | None:
        """Return the time as a share of what would prove the steps slow. None ends the trials."""
        fewer = max(times[steps // _SPAN], SHORTEST_SECONDS)
        # The quickest trial stands for what is done once, but only beside far more steps.
        once = min(times.values()) if steps >= _SPAN**2 else 0
        net = max(_LEAST_NET_RATIO * (fewer - once), hopeless_pace * steps)
        proof = max(_LEAST_RATIO * fewer, once + net)
        trial = run(steps, proof)
        is_usable = trial.outcome == "right" or (
            trial.outcome == "timeout" and trial.seconds >= proof
        )
        return trial.seconds / proof if is_usable else None

    steps = _SPAN
    while steps <= most_steps and spent <= _BUDGET_SECONDS:
        fewer = steps // _SPAN
        if fewer not in times and run(fewer, _FIRST_SECONDS).outcome != "right":
            return False
        if (share := slowness(steps)) and share >= 1:
            # Both are measured again, since the machine may have had a hiccup, or become slower.
            if run(fewer, scale.longest_seconds).outcome != "right":
                return False
            if (share := slowness(steps)) and share >= 1:
                return True
        if share is None:
            return False
        steps *= 2 if share > 1 / 2 else 4
    return False
