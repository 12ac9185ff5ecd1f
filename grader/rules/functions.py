"""`functions`: each of a part's functions must exist, even one that no test calls."""

from collections.abc import Iterator
from dataclasses import dataclass

from grader.findings import Violation
from grader.rules.evidence import Evidence
from grader.rules.protocol import RuleKind
from grader.rules.written_keys import WrittenPart
from grader.spec.model import Part
from grader.spec.names import names_in


@dataclass(frozen=True)
class Functions(RuleKind):
    TAG = "functions"

    names: tuple[str, ...] = ()  # those whose absence fails no test

    @classmethod
    def read(cls, written: WrittenPart) -> Iterator["Functions"]:
        if names := untested_functions(written.part):
            yield cls(written.cost(), names)

    def violations(self, evidence: Evidence) -> Iterator[Violation]:
        for name in self.names:
            if evidence.program.find(name) is None:
                yield evidence.violation(self, f"There must be a function named `{name}`.")


def untested_functions(part: Part) -> tuple[str, ...]:
    tested = {name for test in part.tests for source in test.sources for name in names_in(source)}
    return tuple(name for name in part.functions if name not in tested)
