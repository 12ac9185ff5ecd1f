"""Sifts thousands of drafts for those that pass every check, with few runs of each."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice
from typing import TypeVar

from grader.repair.drafts import DEFINING, Draft, DraftLine, opens_block, words
from grader.repair.trials import Check, TrialOutcome, Trials

Item = TypeVar("Item")

_FIRST_BATCH, _LARGEST_BATCH = 16, 256
_KILLERS = 3  # the checks that every draft of a batch meets
_OWN_SLOWDOWN = 5  # how much slower than the student's code a draft may be
_PATIENCE = 20  # how much longer than a draft the student's own code may run
_TRIPWIRE = "raise SystemError('reached')"
_SAMPLE_FAILING, _SAMPLE_PASSING = 6, 3
_DOES_NOT_COMPILE = TrialOutcome(1000)


class DraftFilter:
    """A draft must pass the `goals`, and those `guards` that the original passes."""

    def __init__(
        self, trials: Trials, original: Draft, goals: Sequence[Check], guards: Sequence[Check]
    ) -> None:
        self.trials = trials
        self._original = original
        self._checks: list[Check] = []
        self._before: dict[Check, TrialOutcome] = {}
        self._kills: Counter[Check] = Counter()
        self._verdicts: dict[Draft, bool] = {}
        self._survey(goals, guards)
        self.failing = sorted(filter(self._failed_before, self._checks), key=_size)
        self._kills.update(self.failing[:1])

    def passing(self, drafts: Iterable[Draft], budget: int) -> Iterator[Draft]:
        """Those that pass, in their order, until the trials have spent the budget."""
        waiting, size = filter(self._is_worth_trying, drafts), _FIRST_BATCH
        while self.trials.spent < budget and (batch := list(islice(waiting, size))):
            size = min(2 * size, _LARGEST_BATCH)
            self.trials.start_afresh()
            for check, _ in self._kills.most_common(_KILLERS):
                batch = self._survivors(batch, check)
            while batch and self.trials.spent < budget:
                draft = batch.pop(0)
                killer = None if draft in self._verdicts else self._first_failed(draft)
                if killer:
                    self._kills[killer] += 1
                    self._verdicts[draft] = False
                    batch = self._survivors(batch, killer)
                elif self._verdicts.setdefault(draft, True):
                    yield draft

    def most_hopeful(self, base: Draft, drafts: Sequence[Draft], budget: int) -> list[Draft]:
        """Those with fewer faults than `base`, the best first, and one for each way to fail."""
        self.trials.start_afresh()
        now = self._sample_outcomes(base)
        sample = list(now)
        first = evenly([check for check in sample if now[check].faults], 2)
        improved = []
        for start in range(0, len(drafts), _LARGEST_BATCH):
            if self.trials.spent < budget:
                batch = list(filter(self.trials.compiles, drafts[start : start + _LARGEST_BATCH]))
                for draft, row in zip(batch, self._table(batch, first), strict=True):
                    if _faults(row) < _faults(now[check] for check in first):
                        improved.append(draft)
        by_outcomes: dict[tuple[TrialOutcome, ...], Draft] = {}
        for draft, row in zip(improved, self._table(improved, sample), strict=True):
            if _faults(row) < _faults(now.values()):
                by_outcomes.setdefault(tuple(row), draft)
        return [by_outcomes[row] for row in sorted(by_outcomes, key=_hopelessness)]

    def _sample_outcomes(self, draft: Draft) -> dict[Check, TrialOutcome]:
        """Of a few checks, among which is one that it fails."""
        passed = [check for check in self._checks if not self._failed_before(check)]
        sample = evenly(self.failing, _SAMPLE_FAILING) + evenly(passed, _SAMPLE_PASSING)
        if not self.trials.compiles(draft):
            return dict.fromkeys(sample, _DOES_NOT_COMPILE)
        outcomes = dict(zip(sample, self._table([draft], sample)[0], strict=True))
        if not _faults(outcomes.values()) and (failed := self._first_failed(draft)):
            outcomes[failed] = self._table([draft], [failed])[0][0]
        return outcomes

    def passes_visible_checks(self, draft: Draft) -> bool:
        visible = [check for check in self._checks if not check.secret]
        return self.trials.compiles(draft) and not self._first_failed(draft, visible)

    def suspect_lines(self) -> set[int]:
        """The numbers of the lines in the blocks that a failing case enters."""
        draft = self._original
        probes: dict[int, Draft] = {}
        for index, line in enumerate(draft):
            starts_block = index > 0 and opens_block(draft[index - 1].code)
            if starts_block and words(draft[index - 1].code)[0] not in DEFINING:
                probe = (*draft[:index], DraftLine(line.depth, _TRIPWIRE), *draft[index:])
                if self.trials.compiles(probe):
                    probes[index] = probe
        checks = [check for check in evenly(self.failing, 3) if not check.abstract]
        before = [self._before[check].behaviour for check in checks]
        unreached = set()
        for index, row in zip(probes, self._table(list(probes.values()), checks), strict=True):
            if checks and [outcome.behaviour for outcome in row] == before:
                unreached.add(index)
        suspects, skipped_depth = set(), None
        for index, line in enumerate(draft):
            if skipped_depth is not None and line.depth < skipped_depth:
                skipped_depth = None
            if skipped_depth is None and index in unreached:
                skipped_depth = line.depth
            if skipped_depth is None:
                suspects.add(line.number)
        return suspects

    def _survey(self, goals: Sequence[Check], guards: Sequence[Check]) -> None:
        """Run the original, to learn what it fails and how many steps it needs."""
        if not self.trials.compiles(self._original):
            self._checks = list(goals)
            self._before = dict.fromkeys(goals, _DOES_NOT_COMPILE)
            return
        for is_goal, checks in ((True, goals), (False, guards)):
            for group in _by_test(checks):
                patient = [
                    replace(check, steps=_most_steps(check, _PATIENCE * check.steps))
                    for check in group
                ]
                (row,) = self.trials.run([self._original], patient, count=True)
                for check, outcome in zip(group, row, strict=True):
                    if is_goal or not outcome.faults:
                        steps = check.steps + _OWN_SLOWDOWN * outcome.steps
                        check = replace(check, steps=_most_steps(check, steps))
                        self._checks.append(check)
                        self._before[check] = outcome

    def _failed_before(self, check: Check) -> bool:
        return self._before[check].faults > 0

    def _is_worth_trying(self, draft: Draft) -> bool:
        return self._verdicts.get(draft, True) and self.trials.compiles(draft)

    def _survivors(self, drafts: list[Draft], check: Check) -> list[Draft]:
        survivors = []
        for draft, (outcome,) in zip(drafts, self.trials.run(drafts, [check]), strict=True):
            if outcome.faults:
                self._verdicts[draft] = False
                self._kills[check] += 1
            else:
                survivors.append(draft)
        return survivors

    def _first_failed(self, draft: Draft, checks: Sequence[Check] | None = None) -> Check | None:
        groups = _by_test(self._checks if checks is None else checks)
        # A test that has stopped other drafts is the likeliest to stop this one.
        groups.sort(key=lambda group: -sum(self._kills[check] for check in group))
        for group in groups:
            (row,) = self.trials.run([draft], group)
            failed = [check for check, outcome in zip(group, row, strict=True) if outcome.faults]
            if failed:
                return failed[0]
        return None

    def _table(self, drafts: Sequence[Draft], checks: Sequence[Check]) -> list[list[TrialOutcome]]:
        """Each draft's outcome of each check, whichever tests they are of."""
        columns = [self.trials.run(drafts, [check]) for check in checks]
        return [[column[index][0] for column in columns] for index in range(len(drafts))]


def _by_test(checks: Sequence[Check]) -> list[list[Check]]:
    return [list(group) for _, group in groupby(checks, key=lambda check: id(check.planned))]


def _most_steps(check: Check, wanted: int) -> int:
    return min(wanted, check.planned.call(check.case).budget) if check.case else wanted


def _size(check: Check) -> tuple[int, int]:
    return (check.case.steps, check.case.size) if check.case else (0, 0)


def evenly(items: Sequence[Item], count: int) -> list[Item]:
    """So many, from the first on and evenly apart."""
    count = min(count, len(items))
    return [items[index * len(items) // count] for index in range(count)]


def _faults(outcomes: Iterable[TrialOutcome]) -> int:
    return sum(outcome.faults for outcome in outcomes)


def _hopelessness(outcomes: Sequence[TrialOutcome]) -> tuple[bool, int]:
    """Code that always gives one answer passes some cases by luck, and leads nowhere."""
    wrong = [outcome.behaviour for outcome in outcomes if outcome.faults]
    return len(wrong) > 2 and len(set(wrong)) == 1, _faults(outcomes)
