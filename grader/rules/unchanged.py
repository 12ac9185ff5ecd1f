"""`unchanged`: a case's variables must be the same after the call."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

from grader.findings import Violation
from grader.kinds.case_kind import CaseTest
from grader.kinds.part_under_test import TestRun
from grader.kinds.reruns import Reruns
from grader.rules.evidence import Evidence
from grader.rules.protocol import RuleKind
from grader.rules.written_keys import WrittenPart
from grader.runner.requests import Setup
from grader.spec.scalars import COST_OR_FALSE
from grader.spec.shapes import Key
from grader.worker.events import Changed


@dataclass(frozen=True)
class Unchanged(RuleKind):
    TAG = "unchanged"
    KEYS: ClassVar[dict[str, Key]] = {
        "unchanged": Key(COST_OR_FALSE, "The cost of changing a case's variables.")
    }
    LEVELS = ("assignment", "problem", "part")

    @classmethod
    def read(cls, written: WrittenPart) -> Iterator["Unchanged"]:
        fields, cost = written.fields, written.scope.get("unchanged", False)
        if cost is False:
            return
        tests = [test for test in written.part.tests if isinstance(test, CaseTest)]
        has_variables = "probe" in fields or any(test.variables for test in tests)
        if "unchanged" in fields and not has_variables and "tests" not in fields.faulty:
            cause = "`unchanged` watches the variables of a `for`. Give a test one."
            fields.refuse("unchanged", cause)
        yield cls(cost)

    def observe(self, setup: Setup) -> Setup:
        return replace(setup, unchanged=True)

    def violations(self, evidence: Evidence) -> Iterator[Violation]:
        told = set()
        for run in sorted(evidence.runs, key=lambda run: run.secret):
            change = _change_in(run, evidence)
            if change and (change.variable, change.file, change.line) not in told:
                told.add((change.variable, change.file, change.line))
                message = (
                    f"{{function}} changes the caller's `{change.variable}`. "
                    "Work on a copy, so that it stays as it was."
                )
                yield evidence.violation(self, message, change.file, change.line, secret=run.secret)


def _change_in(run: TestRun, evidence: Evidence) -> Changed | None:
    """The run's first change of a variable, with its line if a rerun finds that."""
    test, cases = run.planned.test, run.planned.cases
    if isinstance(test, CaseTest):
        for index, change in run.numbered_events:
            if isinstance(change, Changed) and change.variable in test.variables:
                traced = Reruns(test, run.planned, evidence.work).find_change(cases[index])
                return traced if traced and traced.variable == change.variable else change
    return None
