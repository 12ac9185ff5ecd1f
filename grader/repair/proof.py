"""Decides whether a changed file is a repair. It is judged like a hand-in, and on fresh cases."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from grader.findings import PartFindings
from grader.kinds.protocol import kind_of
from grader.plan.support import BrokenValidator
from grader.repair.context import RepairContext
from grader.repair.hand_in_code import HandInCode
from grader.runner.session import Session

PartsFound = Mapping[str, PartFindings]


@dataclass(frozen=True)
class Proof:
    context: RepairContext
    before: PartsFound
    part: str
    changing: Collection[str]  # the functions that may have been changed
    affected: Collection[str]  # the other parts that run them
    fresh_for: Collection[str]  # the parts whose fresh cases it must pass
    misuser: str = ""  # if given, it is enough that this function now keeps the part's rule

    @property
    def fresh_cases(self) -> int:
        tests = [planned for id in self.fresh_for for planned in self.context.fresh(id).for_proof]
        return sum(len(planned.cases) for planned in tests)

    def findings(self, code: HandInCode) -> dict[str, PartFindings] | None:
        """Those of the parts that were judged again, or None if it is no repair."""
        try:
            if not self._passes_fresh_cases(code):
                return None
            found = judged(self.context, code, [self.part])
            if not self._is_mended(found[self.part]) or self._is_harmed(found[self.part]):
                return None
            found |= judged(self.context, code, list(filter(self.can_be_harmed, self.affected)))
        except BrokenValidator:
            return None
        return None if any(map(self._is_harmed, found.values())) else found

    def _passes_fresh_cases(self, code: HandInCode) -> bool:
        before = self.before[self.part]
        program = code.program(before.file, before.python)
        with Session(self.context.runner) as session:
            for id in self.fresh_for:
                work = self.context.work_on(id, program, session)
                for planned in self.context.fresh(id).for_proof:
                    if not kind_of(planned.test).run(planned, work, to_first_failure=True).passed:
                        return False
        return True

    def _is_mended(self, found: PartFindings) -> bool:
        if self.misuser:
            return all(violation.function != self.misuser for violation in found.violations)
        return bool(found.correct)

    def can_be_harmed(self, id: str) -> bool:
        """A wrong part's tests may pass by luck, which a repair of its helper may end."""
        return bool(self.before[id].correct) or self.context.parts[id][1].design.decides_tests

    def _is_harmed(self, found: PartFindings) -> bool:
        before = self.before[found.id]
        if before.correct and not found.correct:
            return True
        known = {(violation.rule, violation.function) for violation in before.violations}
        is_mended = found.id == self.part and not self.misuser
        for violation in found.violations:
            # In a part that is still wrong, code may now run on to a fault that it always had.
            is_ours = before.correct or is_mended or violation.function in self.changing
            if is_ours and (violation.rule, violation.function) not in known:
                return True
        return False


def judged(context: RepairContext, code: HandInCode, ids: list[str]) -> dict[str, PartFindings]:
    parts = context.judge.judge(code.submission, parts=ids).parts if ids else ()
    return {part.id: part for part in parts}
