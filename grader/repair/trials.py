"""Runs drafts on cases, in confined workers, and compares their outcomes here."""

import ast
import marshal
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Protocol

from grader.kinds.case_kind import CaseTest, case_test
from grader.kinds.part_under_test import PartUnderTest
from grader.kinds.protocol import kind_of
from grader.plan.case import Case
from grader.plan.model import PlannedTest
from grader.plan.support import BrokenValidator
from grader.plan.verdict import Mismatch
from grader.repair.drafts import Draft, source, top_level
from grader.repair.line_syntax_tree import parsed
from grader.runner.messages import Result
from grader.source.instrument import Instrumenter
from grader.source.parse import parse
from grader.spec.model import AbstractType, Limits, Python
from grader.worker.events import Misuse
from grader.worker.version_driver import STOPPED, VERSION_FILE

# What work costs, in steps that each take about a microsecond.
_STEPS_TO_COMPILE_A_LINE = 60
_STEPS_TO_RUN_A_CASE = 100
_STEPS_TO_START_A_BATCH = 300
_STEPS_TO_LOAD = 8_000
_STEPS_TO_START_AFRESH = 3_000
_STEPS_FOR_A_LOST_WORKER = 200_000

_WRONG, _BROKEN = 2, 3  # an answer is nearer to right than an exception is
_WRONG_UNDER_RULE = 50
_LEAST_MEGABYTES = 256


@dataclass(frozen=True, eq=False)
class Check:
    """One case, or a whole test of a kind that has no cases to run alone."""

    planned: PlannedTest
    case: Case | None
    steps: int  # that it may take
    abstract: AbstractType | None = None  # misuse of this type fails it
    any_answer: bool = False  # and nothing else does
    secret: bool = False  # no report shows the student this case


class TrialOutcome(NamedTuple):
    faults: int  # 0 for a pass; more for what is further from one
    behaviour: object = None  # equal for drafts that fail alike
    steps: int = 0  # if they were counted


_PASSED = TrialOutcome(0)
_LOST = TrialOutcome(_BROKEN, "lost")


class Trials(Protocol):
    spent: int  # steps

    def compiles(self, draft: Draft) -> bool: ...

    def start_afresh(self) -> None:
        """What earlier drafts have done to the program's variables is undone."""

    def run(
        self, drafts: Sequence[Draft], checks: Sequence[Check], *, count: bool = False
    ) -> list[list[TrialOutcome]]:
        """Each draft's outcome of each check. The checks are of one test."""


def can_swap(planned: PlannedTest) -> bool:
    """Whether the test can be run on definitions that are put into a loaded program."""
    test = planned.test
    return isinstance(test, CaseTest) and test.batch(planned).driver == "statements"


class SwapTrials:
    """Puts each draft's definitions into a program that is loaded once."""

    def __init__(self, work: PartUnderTest) -> None:
        self._work = work.observing(limits=_tighter(work.setup.limits))
        self._is_fresh = False
        self._compiled: dict[Draft, tuple[bytes, ...] | None] = {}
        self._judged: dict[tuple[Check, bytes], TrialOutcome] = {}
        self.spent = 0

    def compiles(self, draft: Draft) -> bool:
        if draft not in self._compiled:
            python = self._work.program.python
            codes = tuple(_compiled(source(each), python) for each in top_level(draft))
            self._compiled[draft] = codes if all(codes) else None
            self.spent += _STEPS_TO_COMPILE_A_LINE * len(draft)
        return self._compiled[draft] is not None

    def start_afresh(self) -> None:
        self._is_fresh = False

    def run(
        self, drafts: Sequence[Draft], checks: Sequence[Check], *, count: bool = False
    ) -> list[list[TrialOutcome]]:
        rows: list[list[TrialOutcome]] = []
        while len(rows) < len(drafts):  # a draft that takes the worker down ends its batch
            outcomes = list(self._run_batch(drafts[len(rows) :], checks, count))
            outcomes += [_LOST] * (-len(outcomes) % len(checks))
            rows += [outcomes[at : at + len(checks)] for at in range(0, len(outcomes), len(checks))]
        return rows

    def _run_batch(
        self, drafts: Sequence[Draft], checks: Sequence[Check], count: bool
    ) -> Iterator[TrialOutcome]:
        planned = checks[0].planned
        batch = case_test(planned.test).batch(planned)
        versions = [self._compiled[draft] for draft in drafts]
        batch = replace(
            batch,
            driver="versions",
            options={"versions": versions, "each": len(checks), "options": dict(batch.options)},
            limits=_tighter(batch.limits),
            continues=self._is_fresh,
            secret=False,  # nothing that these workers say is shown to anyone
            count=count,
        )
        self.spent += _STEPS_TO_START_A_BATCH if self._is_fresh else _STEPS_TO_START_AFRESH
        self._is_fresh = True
        cases = [check.case for check in checks if check.case]
        calls = [
            planned.call(case)._replace(budget=check.steps)
            for case, check in zip(cases, checks, strict=True)
        ]
        work = self._work.observing(abstract=checks[0].abstract)
        for index, result in enumerate(
            work.run(batch, calls * len(drafts), planned.expected_lines)
        ):
            check, case = checks[index % len(checks)], cases[index % len(checks)]
            outcome = self._outcome(check, case, result)
            ran_out = outcome.behaviour == (STOPPED, "steps")
            self.spent += _STEPS_TO_RUN_A_CASE + (check.steps // 4 if ran_out else case.steps)
            if result.halted or outcome.behaviour == (STOPPED, "memory"):
                self.spent += _STEPS_FOR_A_LOST_WORKER
            yield outcome._replace(steps=result.steps) if count else outcome

    def _outcome(self, check: Check, case: Case, result: Result) -> TrialOutcome:
        if result.halted:
            return _LOST
        misuses = sum(map(_is_own_misuse, result.events)) if check.abstract else 0
        if (check, result.line) not in self._judged:
            test = case_test(check.planned.test)
            try:
                outcome = _outcome_of(
                    test.mismatch(check.planned, case, result, self._work.support)
                )
            except BrokenValidator:  # by an answer stranger than any student's
                outcome = _LOST
            self._judged[check, result.line] = outcome
        faults, behaviour, _ = self._judged[check, result.line]
        if check.any_answer and not _was_stopped(behaviour):
            return TrialOutcome(misuses, misuses)
        if misuses or (faults and check.abstract):  # to crash before a misuse is no progress
            return TrialOutcome(misuses + _WRONG_UNDER_RULE * faults, (misuses, behaviour))
        return TrialOutcome(faults, behaviour)


class ReloadTrials:
    """Loads the whole file anew for each draft. Slower, but it serves every kind of test."""

    def __init__(self, work_with: Callable[[Draft], PartUnderTest]) -> None:
        self._work_with = work_with
        self.spent = 0

    def compiles(self, draft: Draft) -> bool:
        self.spent += _STEPS_TO_COMPILE_A_LINE * len(draft)
        return bool(_compiled(source(draft), 3))

    def start_afresh(self) -> None:
        pass

    def run(
        self, drafts: Sequence[Draft], checks: Sequence[Check], *, count: bool = False
    ) -> list[list[TrialOutcome]]:
        rows = []
        for draft in drafts:
            work = replace(self._work_with(draft), tests=(checks[0].planned,))
            self.spent += _STEPS_TO_LOAD
            row: list[TrialOutcome] = []
            for check in checks:
                stopped = bool(row) and row[-1].behaviour in ("lost", "halted")
                row.append(row[-1] if stopped else self._outcome(work, check, count))
            rows.append(row)
        return rows

    def _outcome(self, work: PartUnderTest, check: Check, count: bool) -> TrialOutcome:
        planned, case = check.planned, check.case
        self.spent += _STEPS_TO_START_AFRESH + (case.steps if case else _STEPS_TO_LOAD)
        try:
            if case is None:
                run = kind_of(planned.test).run(planned, work, to_first_failure=True)
                return _PASSED if run.passed else _outcome_of(run.smallest)._replace(faults=_WRONG)
            test = case_test(planned.test)
            batch = replace(test.batch(planned), count=count)
            (result,) = work.run(batch, [planned.call(case)._replace(budget=check.steps)])
            outcome = _outcome_of(test.mismatch(planned, case, result, work.support))
        except BrokenValidator:
            return _LOST
        self.spent += check.steps // 4 if result.halted else 0
        return outcome._replace(steps=result.steps)


def _tighter(limits: Limits) -> Limits:
    """Many drafts run away, and should be stopped soon."""
    memory = max(limits.memory // 4, min(limits.memory, _LEAST_MEGABYTES))
    return replace(limits, memory=memory, seconds=limits.seconds / 5)


def _was_stopped(behaviour: object) -> bool:
    return isinstance(behaviour, tuple) and behaviour[0] == STOPPED


def _is_own_misuse(event: object) -> bool:
    return isinstance(event, Misuse) and event.file == VERSION_FILE and event.how != "clue"


def _outcome_of(miss: Mismatch | None) -> TrialOutcome:
    if miss is None:
        return _PASSED
    if miss.actual.halted:
        return TrialOutcome(_BROKEN, "halted")
    if raised := miss.actual.raised:
        return TrialOutcome(_BROKEN, (raised.types[0], raised.message))
    return TrialOutcome(_WRONG, (miss.statement, repr(miss.actual.value), miss.actual.output))


@lru_cache(maxsize=1 << 8)
def _compiled(text: str, python: Python) -> bytes:
    """With step counters in it. Empty for what is not Python."""
    tree = parsed(text)
    if tree is None:
        return b""
    statements = tree.body if python == 3 else parse(text, python).statements
    instrumenter = Instrumenter(statements, ())
    try:
        module = ast.Module([instrumenter.visit(each) for each in statements], [])
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return marshal.dumps(compile(module, VERSION_FILE, "exec", dont_inherit=True))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return b""
