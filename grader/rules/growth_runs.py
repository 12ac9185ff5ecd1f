"""Runs a student's code on inputs of each size, compiled so that all its work is counted."""

from dataclasses import replace
from typing import NamedTuple

from grader.kinds.case_kind import case_test
from grader.kinds.part_under_test import PartUnderTest
from grader.plan.model import PlannedTest
from grader.plan.verdict import Mismatch
from grader.runner.program import Program
from grader.runner.requests import Setup
from grader.runner.runner import Runner
from grader.values.codec import decode
from grader.worker.events import Work
from grader.worker.requests import COUNT_WORK

_NO_WORK = Work(0, "", 0, 0)
_COUNTED_PER_SECOND = 100_000  # at the least, so that no clock decides before the count does


class Measured(NamedTuple):
    """The case of one size that took most work, or else the one that went wrong."""

    size: int
    work: Work
    mismatch: Mismatch | None

    @property
    def stopped(self) -> bool:
        return self.mismatch is not None and self.mismatch.about == "halted"

    @property
    def place(self) -> tuple[str, int]:
        return self.work.file, self.work.line


class WorkMeasurer:
    def __init__(self, planned: PlannedTest, work: PartUnderTest, size_name: str) -> None:
        self._planned = planned
        self._sizes = [decode(case.wanted)[size_name] for case in planned.cases]
        program = _counting(work.program, work.runner)
        self._work = replace(work, setup=Setup(program, work.part.limits, work.part.functions))

    def measure(self, most_work: dict[int, int]) -> list[Measured]:
        """For each of these sizes, up to one at which a case goes wrong or passes its most work."""
        planned, test = self._planned, case_test(self._planned.test)
        cases = [
            pair for pair in zip(self._sizes, planned.cases, strict=True) if pair[0] in most_work
        ]
        calls = [planned.call(case)._replace(given=str(most_work[size])) for size, case in cases]
        seconds = test.limits.seconds + max(most_work.values()) / _COUNTED_PER_SECOND
        limits = replace(test.limits, seconds=seconds)
        batch = replace(test.batch(planned), driver="work", imported=False, limits=limits)
        worst: dict[int, Measured] = {}
        results = self._work.run(batch, calls, planned.expected_lines)
        for index, result in enumerate(results):
            size, case = cases[index]
            work = next((event for event in result.events if isinstance(event, Work)), _NO_WORK)
            mismatch = test.mismatch(planned, case, result, self._work.support)
            if mismatch or size not in worst or work.total > worst[size].work.total:
                worst[size] = Measured(size, work, mismatch)
            if mismatch:
                results.close()
        return list(worst.values())


def _counting(program: Program, runner: Runner) -> Program:
    python, modules = program.python, {}
    for name, (path, code) in program.modules.items():
        if path:
            code = runner.compile(path, program.texts[path], (python,), python, (COUNT_WORK,)).code
        modules[name] = path, code
    return replace(program, modules=modules, skipped=dict(program.skipped), traceless=False)
