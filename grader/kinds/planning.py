"""What a kind of test has at hand while the plan is made."""

from dataclasses import dataclass
from pathlib import Path

from grader.errors import Place
from grader.plan.case import Case, CaseRecipe
from grader.plan.reference import Reference
from grader.plan.support import Support, SupportFault
from grader.spec.course import SUPPORT_FILE
from grader.spec.model import Materials, Part, Problem, Test


class Refused(Exception):
    """A test cannot be planned. With `mismatch`, the spec is sound but its reference fails it."""

    def __init__(self, cause: str, *, mismatch: bool = True, place: Place | None = None) -> None:
        super().__init__(cause)
        self.cause, self.mismatch, self.place = cause, mismatch, place


@dataclass(frozen=True)
class Planning:
    problem: Problem
    part: Part
    materials: Materials
    reference: Reference
    support: Support
    continues: bool = False  # the test is to start from what the one before it left behind

    def cases(self, test: Test, recipe: CaseRecipe) -> tuple[Case, ...]:
        try:
            return self.support.cases(recipe, seed=f"{self.part.id}/{test.name}")
        except SupportFault as fault:
            file = Path(test.place.file).with_name(SUPPORT_FILE)
            where = f" (in {file}:{fault.line})" if fault.line else ""
            raise Refused(f"Cannot make the cases: {fault}{where}.", mismatch=False) from fault

    def loading_trouble(self) -> str:
        """What went wrong while the reference was loading, which is often a fault's real cause."""
        program = self.reference.program(self.problem)
        for path, outline in program.outlines.items():
            for fault in outline.faults:
                return f" The reference has a syntax error at {path}:{fault.line}: {fault.sentence}"
        for (path, line), skipped in program.skipped.items():
            cause = skipped.raised.message if skipped.raised else ""
            return f" While the reference loaded, {path}:{line} failed: {skipped.halted or cause}."
        return ""
