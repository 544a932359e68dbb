"""Judges the cost of a step, from trials that take few steps on an input of the full size.

A smaller input fits in a faster cache, so its time says little of an answer that is only a few
times too slow. Here the input stays as large, and the time of a step is measured, not foretold.
"""

from autograder.grading.scale.trials import SHORTEST_SECONDS, Measure, Scale, Trial

_FACTOR = 4
# Sixteen times the steps must take 5 times as long in all, which shows that the time is theirs.
# Less what is done once, they must take 10 times as long, which shows that it grows in proportion.
_SPAN, _LEAST_RATIO, _LEAST_NET_RATIO = 16, 5, 10
# All the steps must be on course for this many times the limit.
_HOPELESS = 3
# An answer that needs longer for its first few steps is left to the trials on smaller inputs.
_FIRST_SECONDS = 1
# The trials end before the number of steps that would take this long at a hopeless pace.
_LAST_SECONDS = 2


def has_slow_steps(scale: Scale, measure: Measure) -> bool:
    """Say whether the steps are sure to overrun the limit. `measure` takes a number of steps."""
    if scale.steps is None:
        return False
    hopeless_pace = _HOPELESS * scale.seconds / scale.steps
    times: dict[int, float] = {}
    spent = 0.0

    def run(steps: int, seconds: float) -> Trial:
        nonlocal spent
        trial = measure(steps, min(seconds, scale.longest_seconds))
        spent += trial.seconds
        return trial

    def telling_seconds(steps: int) -> float:
        fewer = max(times[steps // _SPAN], SHORTEST_SECONDS)
        # The quickest trial stands for what is done once, but only beside far more steps.
        once = min(times.values()) if steps >= _SPAN**2 else 0
        net = max(_LEAST_NET_RATIO * (fewer - once), hopeless_pace * steps)
        return max(_LEAST_RATIO * fewer, once + net)

    def is_repeated(steps: int) -> bool:
        """Measure both again, since the machine may have had a hiccup, or have become slower."""
        fewer = run(steps // _SPAN, scale.longest_seconds)
        times[steps // _SPAN] = max(times[steps // _SPAN], fewer.seconds)
        limit = telling_seconds(steps)
        if fewer.outcome != "right" or limit > scale.longest_seconds:
            return False
        again = run(steps, limit)
        return again.outcome != "other" and again.seconds >= limit

    steps = 1
    most_steps = min(_LAST_SECONDS, scale.longest_seconds) / hopeless_pace
    while steps <= most_steps and spent <= scale.longest_seconds:
        can_tell = steps // _SPAN in times
        limit = telling_seconds(steps) if can_tell else _FIRST_SECONDS
        trial = run(steps, limit)
        if can_tell and trial.outcome != "other" and trial.seconds >= limit:
            if is_repeated(steps):
                return True
        elif trial.outcome == "right":
            times[steps] = trial.seconds
        else:
            break
        steps *= _FACTOR
    return False
