"""Runs one test's cases in a session, and keeps what came of them."""

import hashlib
from dataclasses import dataclass, field, replace

from grader.plan.model import PlannedTest
from grader.plan.support import Support
from grader.plan.verdict import Mismatch, mismatch
from grader.runner.messages import Event
from grader.runner.session import Session

_MOST_EVENTS = 5000


@dataclass
class Trial:
    planned: PlannedTest
    passed_cases: int = 0
    failed_cases: int = 0
    smallest: Mismatch | None = None
    events: list[Event] = field(default_factory=list)
    behaviour: str = ""  # a digest of which cases failed, and how

    @property
    def passed(self) -> bool:
        return self.passed_cases == len(self.planned.cases)


def run_trial(
    session: Session,
    planned: PlannedTest,
    support: Support,
    *,
    unchanged: bool = False,
    to_first_failure: bool = False,
) -> Trial:
    trial, behaviour = Trial(planned), hashlib.sha256()
    batch = replace(planned.batch, unchanged=True) if unchanged else planned.batch
    results = session.run(batch, planned.calls, planned.expected_lines)
    for index, result in enumerate(results):
        if result.events and len(trial.events) < _MOST_EVENTS:
            trial.events += result.events
        case = planned.cases[index]
        miss = mismatch(planned, case, result, support)
        if miss is None:
            trial.passed_cases += 1
            continue
        trial.failed_cases += 1
        behaviour.update(f"{index} {miss.about};".encode())
        if trial.smallest is None or len(case.variables) < len(trial.smallest.case.variables):
            trial.smallest = miss
        if to_first_failure:
            results.close()
    trial.behaviour = behaviour.hexdigest()
    return trial
