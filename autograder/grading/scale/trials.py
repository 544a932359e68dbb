"""What a trial measures, and the sizes and limits that it is judged by."""

from collections.abc import Callable
from typing import Literal, NamedTuple

# The system counts CPU time in ticks of 10 to 16 ms, so a shorter time is taken to be this long.
SHORTEST_SECONDS = 0.04

Forecast = Literal["passes", "quadratic", "unknown"]


class Trial(NamedTuple):
    """How one run of a test's body ended, and what the worker used for it."""

    outcome: Literal["right", "timeout", "other"]
    seconds: float = 0
    memory_mib: float = 0


# This makes a trial. It takes a size or a number of steps, and a limit in seconds on each call.
Measure = Callable[[int, float], Trial]


class Scale(NamedTuple):
    """The two sizes of a test, and its limits at the full one."""

    trial_size: int
    full_size: int
    seconds: float
    memory_mib: float
    # The full size takes this many steps, if the test can ask for fewer.
    steps: int | None = None

    @property
    def longest_seconds(self) -> float:
        """No trial may take longer, and a series of trials ends once they have together."""
        return self.seconds / 4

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
