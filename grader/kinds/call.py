"""`call`: an expression whose value or output must be what the reference's is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from grader.feedback.explain import wrong_message
from grader.feedback.grids import as_grid
from grader.feedback.wrong_output import wrong_output
from grader.findings import Failure, Grid
from grader.kinds.case_keys import (
    COMPARISON,
    GENERATION,
    INPUT,
    MATCH,
    PLOT_COMPARISON,
    SEARCH,
    SETUP,
    why_unlabelled,
)
from grader.kinds.case_kind import CaseTest
from grader.kinds.part_under_test import PartUnderTest
from grader.kinds.planning import Planning, Refused
from grader.kinds.written_keys import WrittenTest
from grader.plan.case import Case
from grader.plan.display import call_text, clipped
from grader.plan.model import PlannedTest, Statement
from grader.plan.support import BrokenValidator, Support
from grader.plan.verdict import Mismatch
from grader.runner.messages import Effect, Raised, Result
from grader.spec.model import Compare
from grader.spec.names import globals_bound, names_in
from grader.spec.python_shapes import EXPRESSION
from grader.spec.ready_made_inputs import READY_MADE
from grader.spec.scalars import COUNT, EXCEPTION, TEXT, choice
from grader.spec.shapes import Key
from grader.values.nested_values import why_incomparable


@dataclass(frozen=True)
class CallTest(CaseTest):
    TAG = "call"
    KEYS: ClassVar[dict[str, Key]] = {
        "call": Key(EXPRESSION, "Run in the student's module, and compared with the reference's."),
        **GENERATION,
        **INPUT,
        **SETUP,
        **COMPARISON,
        **PLOT_COMPARISON,
        **MATCH,
        **SEARCH,
        "compare": Key(choice("value", "output", "both"), "What must match the reference's."),
        "raises": Key(EXCEPTION, "Where the reference raises this, the student's code must."),
        "message": Key(TEXT, "With `raises`: text that the exception's message must hold."),
        "highlight": Key(
            EXPRESSION, "The (row, column) cells to mark in the failing input's grid."
        ),
        "blocks": Key(COUNT, "The side of the squares into which a grid's picture is divided."),
    }
    INHERITED = ("call", "domain", "highlight", "blocks", "labels", *SETUP, *COMPARISON, *MATCH)
    SHARED = ("blocks", *SETUP)
    PUBLIC = (*CaseTest.PUBLIC, "call", "compare", "raises", "message", "blocks")

    call: str = ""
    compare: Compare = "value"
    raises: str = ""
    message: str = ""
    highlight: str = ""
    blocks: int = 0

    @property
    def sources(self) -> tuple[str, ...]:
        return (self.setup, self.call) if self.setup else (self.call,)

    @classmethod
    def read(cls, written: WrittenTest) -> "CallTest":
        fields, scope = written.fields, written.scope
        if "call" not in fields and "call" not in written.part:
            cause = "This test needs a `call` (here or in its part) or a `transcript`."
            if any(fields.written("input", "compare")):
                cause += " To test a whole program, name its file in `run`."
            fields.refuse("call", cause)
        if "check" in fields:
            for key in fields.written("labels", *COMPARISON, *MATCH, *SEARCH):
                cause = f"`check` replaces the comparison, so `{key}` has no effect. Keep one."
                fields.refuse(key, cause)
        elif fields.get("compare", "value") == "value" and "compare" not in fields.faulty:
            for key in fields.written(*MATCH, *SEARCH):
                fields.refuse(key, f"`{key}` is about printed text. Add `compare: output`.")
        if "message" in fields and "raises" not in fields:
            fields.refuse("message", "`message` is that of an exception. Name one in `raises`.")
        # A part's `domain` and `highlight` are about the part's own `call`.
        about_call = fields if "call" in fields else scope
        test = cls(
            **written.common(),
            loop=fields.get("for"),
            **about_call.only("call", "domain", "highlight"),
            **scope.only("blocks", "labels", *SETUP, *COMPARISON, *MATCH),
            **fields.only("input", "compare", "raises", "message", "check", *SEARCH),
        )
        test.check_names(written)
        if test.loop:
            test.check_inherited(written, "highlight", test.highlight)
        return test

    def default_name(self) -> str:
        return self.call

    def wanted_error(self, statement: int) -> str:
        return self.raises

    def examine(
        self, planned: PlannedTest, case: Case, effects: Sequence[Effect], support: Support
    ) -> Mismatch | None:
        miss, actual = super().examine(planned, case, effects, support), effects[0]
        if miss or not self._lacks_message(actual):
            return miss
        return Mismatch(case, 0, "raised", case.expected_effects()[0], actual, self.raises)

    def is_fit(self, planned: PlannedTest, effects: Sequence[Effect]) -> bool:
        return super().is_fit(planned, effects) and not self._lacks_message(effects[0])

    def solve(self, cases: tuple[Case, ...], planning: Planning) -> PlannedTest:
        planned = PlannedTest(
            self, (Statement(self.call, self.compare),), cases, planning.continues
        )
        solved = planning.reference.solve(planning.problem, cases, self.batch(planned))
        for case, result in solved:
            if cause := self._unfit(planned, case, result, planning):
                call = clipped(call_text(self.call, case))
                raise Refused(f"For `{call}`, {cause}{planning.loading_trouble()}")
        if self.raises and not any(result.effects[0].raised for _, result in solved):
            raise Refused(f"The reference never raises {self.raises} in this test.")
        if self.labels:
            values = [result.effects[0].value for _, result in solved]
            if cause := why_unlabelled(values, self.labels):
                raise Refused(cause)
        return replace(planned, cases=tuple(case for case, _ in solved))

    def explain(self, planned: PlannedTest, miss: Mismatch, work: PartUnderTest) -> Failure:
        grids = self._grids(miss.case, work.support)
        failure = work.explainer.explain(planned, miss, grids, self.setup)
        if failure.kind == "wrong" and miss.actual.raised and self._lacks_message(miss.actual):
            return wrong_message(failure, self.raises, self.message, miss.actual.raised.message)
        matching = self.matching(miss.case)
        if failure.kind == "wrong" and miss.about == "output" and not matching.is_exact:
            texts = miss.expected.output, miss.actual.output
            if difference := matching.difference(*texts):
                words = wrong_output("Your code", "", *texts, matching, difference)
                return replace(failure, message=words.message, advice=words.advice)
        return failure

    def _lacks_message(self, effect: Effect) -> bool:
        raised = effect.raised
        return bool(raised and self.raises in raised.types and self.message not in raised.message)

    def _unfit(self, planned: PlannedTest, case: Case, result: Result, planning: Planning) -> str:
        """Why the reference's outcome cannot serve as the expected one."""
        effect = self.settled(planned, 0, result.effects[0])
        if effect.halted:
            return f"the reference was stopped ({effect.halted.reason})."
        if self._lacks_message(effect):
            return f"the message of the reference's {self.raises} does not hold {self.message!r}."
        if effect.raised:
            wanted = self.raises in effect.raised.types
            return "" if wanted else _unwanted_error(effect.raised, planning)
        if self.check:
            return self._refused_by_check(planned, case, result, planning.support)
        if self.compare != "value" and (cause := self.matching(case).unfit(effect.output)):
            return f"{cause}."
        cause = "" if self.compare == "output" else why_incomparable(effect.value, self.objects)
        return f"the reference gives {cause}" if cause else ""

    def _refused_by_check(
        self, planned: PlannedTest, case: Case, result: Result, support: Support
    ) -> str:
        try:
            miss = self.examine(planned, case, result.effects, support)
        except BrokenValidator as error:
            cause = f"`check` is broken: {error.crash}" if error.crash else str(error)
            raise Refused(cause, mismatch=False) from error
        return f"`check` does not give True for the reference. {miss.refusal}" if miss else ""

    def _grids(self, case: Case, support: Support) -> tuple[Grid, ...]:
        grids = []
        for name, value in case.scope().items():
            grid = as_grid(name, value, described=bool(self.highlight or self.blocks))
            if grid and name in names_in(self.call):
                marked = support.cells(self.highlight, case) if self.highlight else ()
                grids.append(replace(grid, marked=marked, block=self.blocks))
        return tuple(grids)


def _unwanted_error(raised: Raised, planning: Planning) -> str:
    kind = raised.types[0]
    undefined = re.match(r"name '(\w+)' is not defined", raised.message)
    if kind == "NameError" and undefined and not raised.sites:
        name = undefined[1]
        if name in (
            *READY_MADE,
            "provided",
            *globals_bound(planning.materials.support, nested=False),
        ):
            return (
                f"`{name}` is known only on the trusted side, and `call` sees the student's names. "
                "Use it in `for` to make the values, or define it in `setup`."
            )
        return f"`{name}` is not defined, in the reference or in `for`. Check its spelling."
    where = f" at {raised.sites[-1][0]}:{raised.sites[-1][1]}" if raised.sites else ""
    return (
        f"the reference raises {kind}{where}: {raised.message}. If it should, add `raises: {kind}`."
    )
