"""What is known about a test that failed."""

from dataclasses import dataclass

from autograder.result import Evidence, Status


@dataclass
class Failure:
    """Why a test failed. Only `message` and `evidence` reach the student."""

    status: Status
    message: str
    evidence: Evidence
    # This names the test, if time or memory ran out on it.
    exhausted: str | None = None
    # This is what the test's own code raised, for its author alone.
    error: BaseException | None = None
    # This is the entry of the catalogue that the test itself recognised.
    mistake: str | None = None
    # This tells staff that the cause may not be the student's mistake.
    caution: str = ""
    # If a call raised, these are the main file's lines in its traceback, with the innermost last.
    raised_on: tuple[int, ...] = ()
    # This function has the student's code, but reached the stub's `raise NotImplementedError`.
    leftover_in: str | None = None
    # This line of the main file makes the answer quadratic, by a count of what it allocates.
    wasteful_line: int | None = None
