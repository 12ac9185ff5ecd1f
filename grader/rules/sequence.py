"""`sequence`: a problem's functions must stand in the file in the spec's order."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

from grader.findings import Violation
from grader.rules.evidence import Evidence
from grader.rules.protocol import RuleKind
from grader.rules.written_keys import WrittenPart
from grader.spec.scalars import COST
from grader.spec.shapes import Key


@dataclass(frozen=True)
class Sequence(RuleKind):
    TAG = "sequence"
    KEYS: ClassVar[dict[str, Key]] = {
        "sequence": Key(COST, "The cost of functions that do not stand in the spec's order.")
    }
    LEVELS = ("problem",)

    functions: tuple[str, ...] = ()

    @classmethod
    def read(cls, written: WrittenPart) -> Iterator["Sequence"]:
        cost = written.scope.get("sequence")
        if cost is not None:
            yield cls(cost, written.problem.functions)

    def violations(self, evidence: Evidence) -> Iterator[Violation]:
        program = evidence.program
        definitions = reversed(program.outlines[program.path].definitions)
        first = {found.name: found for found in definitions if not found.owner}
        defined = [first[name] for name in self.functions if name in first]
        for earlier, later in pairwise(defined):
            if later.name in evidence.part.functions and later.line < earlier.line:
                message = f"{{function}} should stand below `{earlier.name}`, as in the assignment."
                yield evidence.violation(self, message, program.path, later.line)
