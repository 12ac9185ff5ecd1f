"""What verifying an assignment found."""

from dataclasses import dataclass
from typing import Literal

from grader.errors import Place
from grader.source.cells import cell_and_line, is_notebook

Check = Literal[
    "reference",
    "starter",
    "repeatable",
    "fairness",
    "limits",
    "variants",
    "validators",
    "constants",
    "mutants",
]
State = Literal["passed", "warning", "failed"]


@dataclass(frozen=True)
class Finding:
    check: Check
    subject: str  # the part, test, variant or mutant that it is about
    state: State = "passed"
    message: str = ""  # one line
    detail: str = ""  # the evidence, and what to do
    place: Place | None = None
    cell: int = 0  # in a notebook, where the line of `place` counts within it
    heading: str = ""  # for a person, where `subject` would say too little


@dataclass(frozen=True)
class Verification:
    assignment: str
    findings: tuple[Finding, ...]
    finished: bool = True  # False when faults of the reference made the other checks pointless

    def count(self, state: State) -> int:
        return sum(finding.state == state for finding in self.findings)


def counted_by_cell(file: str, text: str, line: int) -> tuple[int, int]:
    """The cell, and the line within it. Outside a notebook, the cell is 0."""
    in_cell = cell_and_line(text, line) if is_notebook(file) else None
    return in_cell or (0, line)


def place_text(place: Place, cell: int) -> str:
    return f"{place.file}, cell {cell}, line {place.line}" if cell else str(place)
