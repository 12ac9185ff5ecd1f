"""`names`: the helpers that a part uses must have names that say something."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from grader.findings import Violation
from grader.rules.evidence import Evidence
from grader.rules.protocol import RuleKind
from grader.rules.written_keys import WrittenPart
from grader.spec.scalars import COST, NAME
from grader.spec.shapes import Key, ListOf, Record

VAGUE_NAMES = (
    *("foo", "bar", "baz", "fn", "fun", "func", "function", "myfunc", "myfunction"),
    *("helper", "helperfn", "helperfunc", "helperfunction", "myhelper", "aux"),
    *("temp", "tmp", "thing", "stuff", "dostuff", "doit"),
)

_RULE = Record(
    "rule",
    {
        "vague": Key(ListOf(NAME), "The names that say nothing, in place of the usual ones."),
        "cost": Key(COST, "What a vague name costs. Default: note."),
    },
    short="cost",
)


@dataclass(frozen=True)
class Names(RuleKind):
    TAG = "names"
    KEYS: ClassVar[dict[str, Key]] = {
        "names": Key(_RULE, "The cost of helpers whose names say nothing.")
    }

    vague: tuple[str, ...] = ()

    @classmethod
    def read(cls, written: WrittenPart) -> Iterator["Names"]:
        if rule := written.fields.get("names"):
            yield cls(rule.get("cost", Fraction(0)), rule.get("vague", VAGUE_NAMES))

    def violations(self, evidence: Evidence) -> Iterator[Violation]:
        reached = evidence.program.reachable(evidence.part.functions)
        vague = set(map(_letters, self.vague))
        for path, outline in evidence.program.outlines.items():
            for found in outline.definitions:
                if (found.owner or found.name) not in reached or evidence.is_given(found.name):
                    continue
                letters = _letters(found.name)
                if len(letters) < 2 or letters in vague:
                    message = f"The name `{found.name}` says nothing. Name it for what it does."
                    yield Violation(self.TAG, found.name, path, found.line, message, self.cost)


def _letters(name: str) -> str:
    return re.sub(r"[\d_]", "", name.casefold())
