"""What staff ask of an export, and what they get."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grader.export.warnings import Warnings
from grader.intake.model import Person, System
from grader.scoring.model import Grade
from grader.spec.model import AssignmentSpec


@dataclass(frozen=True)
class ExportRequest:
    system: System
    assignment: AssignmentSpec
    grades: Sequence[Grade]
    roster: Sequence[Person] = ()
    sheet: Path | None = None  # the system's own, to fill in
    column: str = ""  # the assignment's name in the system, where staff have had to give it
    fault_problem: bool = False  # the assessment ends in a bundle's problem for grader faults
    warnings: Warnings = field(default_factory=Warnings)

    @property
    def system_title(self) -> str:
        return self.system.title()


@dataclass(frozen=True)
class Feedback:
    """The students' reports, for a system that takes them as a zip."""

    content: bytes  # empty if no report can be sent safely
    advice: str


@dataclass(frozen=True)
class Export:
    content: bytes
    count: int  # of the people who get a grade
    layout: str  # a sentence on where the grades went, for staff to check
    feedback: Feedback | None = None
