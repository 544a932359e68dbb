"""Searches small edits of a wrong function for those that make its tests pass."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from autograder.grading.collect import Case
from autograder.grading.locate.edited import AS_WRITTEN, Candidate, EditedProgram, OutOfWork
from autograder.grading.locate.progress import progress
from autograder.grading.locate.trials import Trial, try_case
from autograder.sandbox.protocol import LIKELY, POSSIBLE, UNLIKELY, FaultError

# A call may run this many lines of the student's code.
STEPS = 200_000
# No new candidate is tried after this much work, whatever the machine's speed, so results repeat.
# Those that have come through by then have as much again for the rest of the tests.
_MOST_WORK = 1_200_000
# On the case that sifts the candidates, one that loops for ever should cost little.
_FEWEST_SIFTING_STEPS, _MOST_SIFTING_STEPS = 3000, 20_000
_SIFTED_AT_ONCE = 125
_MOST_SIFTERS = 4
_MOST_SURVIVORS = 24
_MOST_LEADS = 12

# A check is the cases of one test. It is passed or failed as a whole.
Check = Sequence[Case]


class Repair(NamedTuple):
    """A candidate that passes the first failing check, and spoils none that passed before."""

    candidate: Candidate
    # These are the indices of the checks that it still fails.
    failing: tuple[int, ...]


class _Lead(NamedTuple):
    """A candidate to edit further, with a case that it fails and how it does so."""

    candidate: Candidate
    case: Case
    trial: Trial


class Search:
    """Searches one exercise. Making it runs the function as written, up to its first failure."""

    def __init__(self, edited: EditedProgram, checks: Sequence[Check]) -> None:
        self._edited, self._checks = edited, checks
        self._start = edited.work
        edited.allow(2 * _MOST_WORK)
        self._failures: dict[int, _Lead | None] = {}
        # This is the index of the first check that fails, or the number of checks if none does.
        self.target = next(filter(self._failure_on, range(len(checks))), len(checks))
        self._sifting_steps = _FEWEST_SIFTING_STEPS
        self._repairs: list[Repair] = []
        # These single edits mend the sifting case, but not its whole check.
        self._half_right: list[_Lead] = []
        self._others: list[_Lead] = []

    @property
    def first_failure(self) -> Trial:
        failure = self._failure_on(self.target)
        assert failure
        return failure.trial

    def best_repairs(self) -> list[Repair]:
        """Return the repairs that leave the fewest checks failing, and of those the cheapest."""
        with suppress(OutOfWork, FaultError):
            for lead, cost in self._plan():
                self._extend(lead, cost)
                if self._is_spent or any(not repair.failing for repair in self._repairs):
                    break
        best = min(map(_rank, self._repairs), default=None)
        return [repair for repair in self._repairs if _rank(repair) == best]

    @property
    def _is_spent(self) -> bool:
        return self._edited.work - self._start > _MOST_WORK

    def _plan(self) -> Iterator[tuple[_Lead, int]]:
        """Yield what to edit, and at what cost. The edits most likely to help come first."""
        written = self._cheapest_failure()
        yield written, LIKELY
        yield written, POSSIBLE
        leads = self._leads(written)
        yield from ((lead, LIKELY) for lead in leads[:3])
        if not self._repairs:
            yield written, UNLIKELY
        yield from ((lead, LIKELY) for lead in leads[3:])
        yield from ((lead, POSSIBLE) for lead in leads[:2])
        if not self._repairs:
            others = [lead for lead in self._others if lead.candidate.cost == LIKELY]
            tried = {lead.candidate for lead in leads}
            yield from ((lead, LIKELY) for lead in others if lead.candidate not in tried)

    def _cheapest_failure(self) -> _Lead:
        """Return the quickest of the first few failing cases, since every edit is tried on it."""
        failures: list[tuple[int, _Lead]] = []
        for case in self._checks[self.target]:
            before = self._edited.work
            [trial] = try_case(self._edited, case, [AS_WRITTEN], _MOST_SIFTING_STEPS)
            if trial.error:
                failures.append((self._edited.work - before, _Lead(AS_WRITTEN, case, trial)))
                if failures[-1][0] < _FEWEST_SIFTING_STEPS or len(failures) == _MOST_SIFTERS:
                    break
        if not failures:  # The function does not always answer alike.
            raise OutOfWork
        work, cheapest = min(failures, key=lambda failure: failure[0])
        if work < _MOST_SIFTING_STEPS:
            self._sifting_steps = max(min(2 * work, _MOST_SIFTING_STEPS), _FEWEST_SIFTING_STEPS)
        return cheapest

    def _leads(self, written: _Lead) -> list[_Lead]:
        """Return the single edits that most deserve a second one."""
        leads = [
            lead
            for candidate, failing in sorted(self._repairs, key=_rank)[:2]
            for lead in self._passing(self._checks[failing[0]], [candidate])[1]
        ]
        if not leads:
            before = progress(written.trial)
            nearer = [lead for lead in self._others if progress(lead.trial) > before]
            leads = self._half_right + sorted(nearer, key=_promise)
        return leads[:_MOST_LEADS]

    def _extend(self, lead: _Lead, cost: int) -> None:
        """Try each further edit of one cost, and keep the repairs and the leads among them."""
        survivors, failures = self._sift(lead, cost)
        survivors, later_failures = self._passing(self._checks[self.target], survivors)
        if lead.candidate is AS_WRITTEN:
            self._others += failures
            self._half_right += later_failures[::-1][:3]
        failing: dict[Candidate, list[int]] = {candidate: [] for candidate in survivors}
        for index, check in enumerate(self._checks):
            if index == self.target:
                continue
            passed, _ = self._passing(check, list(failing))
            if len(passed) < len(failing) and not self._failure_on(index):
                failing = {candidate: failing[candidate] for candidate in passed}
            for candidate in failing.keys() - passed:
                failing[candidate].append(index)
            best = sorted(failing, key=lambda candidate: (len(failing[candidate]), candidate))
            failing = {candidate: failing[candidate] for candidate in best[:_MOST_SURVIVORS]}
        self._repairs += [Repair(candidate, tuple(rest)) for candidate, rest in failing.items()]

    def _sift(self, lead: _Lead, cost: int) -> tuple[list[Candidate], list[_Lead]]:
        """Return the further edits that mend a lead's case, and one failure of each other kind."""
        candidates = self._edited.candidates(lead.candidate, cost)
        survivors, failures = list[Candidate](), list[_Lead]()
        while candidates and not self._is_spent:
            some, candidates = candidates[:_SIFTED_AT_ONCE], candidates[_SIFTED_AT_ONCE:]
            passed, failed = self._passing([lead.case], some, self._sifting_steps)
            survivors += passed
            failures += failed
        return survivors, failures

    def _passing(
        self, check: Check, candidates: list[Candidate], steps: int = STEPS
    ) -> tuple[list[Candidate], list[_Lead]]:
        """Return the candidates that pass a check, and the failures of the others in order."""
        failures = []
        for case in check:
            trials, candidates = try_case(self._edited, case, candidates, steps), []
            for trial in trials:
                if trial.error is None:
                    candidates += trial.candidates
                else:
                    failures.append(_Lead(trial.candidates[0], case, trial))
        return candidates, failures

    def _failure_on(self, index: int) -> _Lead | None:
        """Return how the function as it was written fails a check, if it does."""
        if index not in self._failures:
            _, failures = self._passing(self._checks[index], [AS_WRITTEN])
            self._failures[index] = failures[0] if failures else None
        return self._failures[index]


def _rank(repair: Repair) -> tuple[int, int]:
    return len(repair.failing), repair.candidate.cost


def _promise(lead: _Lead) -> tuple[float, ...]:
    return *(-part for part in progress(lead.trial)), lead.candidate.cost
