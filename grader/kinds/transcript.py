"""`transcript`: a session in doctest syntax, with which the reference must agree."""

import ast
from dataclasses import dataclass
from typing import ClassVar

from grader.kinds.case_keys import COMPARISON, INPUT, SETUP
from grader.kinds.case_kind import CaseTest
from grader.kinds.planning import Planning, Refused
from grader.kinds.written_keys import WrittenTest
from grader.plan.case import Case
from grader.plan.model import PlannedTest, Statement
from grader.runner.messages import Effect
from grader.spec.doctest_syntax import Example, parse_transcript
from grader.spec.python_shapes import STRING
from grader.spec.shapes import Block, Key
from grader.values.compare import same

_SESSION = Block("a session in doctest syntax", parse_transcript, {**STRING, "pattern": ">>> "})


@dataclass(frozen=True)
class TranscriptTest(CaseTest):
    TAG = "transcript"
    KEYS: ClassVar[dict[str, Key]] = {
        "transcript": Key(_SESSION, "In place of `call`: a session in doctest syntax.", True),
        **INPUT,
        **SETUP,
        **COMPARISON,
    }
    INHERITED = (*SETUP, *COMPARISON)
    PUBLIC = (*CaseTest.PUBLIC, "transcript")

    transcript: tuple[Example, ...] = ()

    @property
    def sources(self) -> tuple[str, ...]:
        typed = tuple(example.source for example in self.transcript)
        return (self.setup, *typed) if self.setup else typed

    @classmethod
    def read(cls, written: WrittenTest) -> "TranscriptTest":
        test = cls(
            **written.common(),
            **written.fields.only("transcript", "input"),
            **written.scope.only(*cls.INHERITED),
        )
        test.check_names(written)
        return test

    def default_name(self) -> str:
        return self.transcript[0].source.partition("\n")[0] if self.transcript else ""

    def wanted_error(self, statement: int) -> str:
        return self.transcript[statement].raises

    def solve(self, cases: tuple[Case, ...], planning: Planning) -> PlannedTest:
        everything = tuple(Statement(example.source, "both", True) for example in self.transcript)
        batch = self.batch(PlannedTest(self, everything, cases, planning.continues))
        ((case, result),) = planning.reference.solve(planning.problem, cases, batch)
        if result.halted:
            raise Refused(f"The reference was stopped in this transcript ({result.halted.reason}).")
        statements = []
        for example, effect in zip(self.transcript, result.effects, strict=False):
            statement = self._settle(example, effect)
            if statement is None:
                raise Refused(_disagreement(example, effect) + planning.loading_trouble())
            statements.append(statement)
        return PlannedTest(self, tuple(statements), (case,), planning.continues)

    def _settle(self, example: Example, effect: Effect) -> Statement | None:
        """How a line is compared, or None if the reference disagrees with it.

        `4` under `f(2)` may be returned or printed: the student must do as the reference does.
        """
        source, want = example.source, example.want.rstrip("\n")
        if example.raises or effect.raised:
            agrees = effect.raised and example.raises in effect.raised.types
            return Statement(source) if agrees else None
        if self._is_literal_of(want or "None", effect):
            return Statement(source)
        if want == effect.shown:
            return Statement(source, as_repr=True)
        if _trimmed(want) != _trimmed(effect.output + effect.shown):
            return None
        return Statement(source, "both", True) if effect.shown else Statement(source, "output")

    def _is_literal_of(self, want: str, effect: Effect) -> bool:
        try:
            literal = ast.literal_eval(want.strip())
        except (ValueError, SyntaxError, TypeError):
            return False
        printed_none = literal is None and effect.output.strip() == want.strip() != ""
        return not printed_none and same(literal, effect.value, self.order, self.tolerance)


def _trimmed(text: str) -> list[str]:
    """A transcript cannot show the spaces at the end of a line."""
    return [line.rstrip() for line in text.replace("<BLANKLINE>", "").rstrip().split("\n")]


def _disagreement(example: Example, effect: Effect) -> str:
    wanted = (
        f"raises {example.raises}"
        if example.raises
        else f"gives {example.want.strip() or 'nothing'}"
    )
    if effect.raised:
        found = f"raises {effect.raised.types[0]}: {effect.raised.message}"
    else:
        found = f"gives {(effect.output + effect.shown).strip() or 'nothing'}"
    return (
        f"The transcript says that `{example.source.strip()}` {wanted}, but the reference {found}. "
        "Correct whichever is wrong."
    )
