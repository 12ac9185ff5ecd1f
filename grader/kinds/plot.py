"""`plot` and `figure`: what a call draws, and what a file's top level has drawn."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from grader.feedback.plots import missing_figure
from grader.findings import Failure
from grader.kinds.call import CallTest
from grader.kinds.case_keys import GENERATION, INPUT, PLOT_COMPARISON, SETUP, why_unlabelled
from grader.kinds.case_kind import CaseTest
from grader.kinds.part_under_test import PartUnderTest
from grader.kinds.planning import Planning, Refused
from grader.kinds.written_keys import WrittenTest
from grader.plan.case import Case
from grader.plan.model import PlannedTest, Statement
from grader.plan.verdict import About, Mismatch
from grader.runner.messages import Effect
from grader.runner.requests import Batch
from grader.spec.python_shapes import EXPRESSION
from grader.spec.scalars import COUNT
from grader.spec.shapes import Key
from grader.values.compare import difference
from grader.values.nested_values import why_incomparable
from grader.values.types.plots.model import Plot


@dataclass(frozen=True)
class PlotTest(CallTest):
    TAG = "plot"
    KEYS: ClassVar[dict[str, Key]] = {
        "plot": Key(EXPRESSION, "Like `call`, but what it draws is compared.", True),
        **GENERATION,
        **INPUT,
        **SETUP,
        **PLOT_COMPARISON,
    }
    INHERITED = ("domain", *SETUP, *PLOT_COMPARISON)
    SHARED = (*SETUP,)

    @property
    def packages(self) -> tuple[str, ...]:
        return ("matplotlib",)

    @classmethod
    def read(cls, written: WrittenTest) -> "PlotTest":
        fields = written.fields
        if "check" in fields:
            for key in fields.written(*PLOT_COMPARISON):
                cause = f"`check` replaces the comparison, so `{key}` has no effect. Keep one."
                fields.refuse(key, cause)
        test = cls(
            **written.common(),
            call=fields.get("plot", ""),
            loop=fields.get("for"),
            **written.scope.only(*cls.INHERITED),
            **fields.only("input", "check"),
        )
        test.check_names(written)
        return test

    def batch(self, planned: PlannedTest) -> Batch:
        return replace(super().batch(planned), driver="plot")

    def solve(self, cases: tuple[Case, ...], planning: Planning) -> PlannedTest:
        planned = super().solve(cases, planning)
        if not any(case.expected_effects()[0].value.charts for case in planned.cases):
            raise Refused(
                "The reference draws nothing here. For a figure that its top level draws, "
                f"use `figure: 1`.{planning.loading_trouble()}"
            )
        return planned


@dataclass(frozen=True)
class FigureTest(CaseTest):
    """Students add and remove figures of their own, so any one of theirs may match."""

    TAG = "figure"
    KEYS: ClassVar[dict[str, Key]] = {
        "figure": Key(COUNT, "Which of the figures of the reference's top level to draw.", True),
        **PLOT_COMPARISON,
    }
    INHERITED = (*PLOT_COMPARISON,)
    PUBLIC = (*CaseTest.PUBLIC, "figure")

    figure: int = 0

    @property
    def sources(self) -> tuple[str, ...]:
        return ()

    @property
    def packages(self) -> tuple[str, ...]:
        return ("matplotlib",)

    @classmethod
    def read(cls, written: WrittenTest) -> "FigureTest":
        own = written.fields.only("figure")
        return cls(**written.common(), **own, **written.scope.only(*PLOT_COMPARISON))

    def default_name(self) -> str:
        return f"figure {self.figure}"

    def batch(self, planned: PlannedTest) -> Batch:
        return Batch(self.name, self.limits, "figures", {"number": 0})

    def solve(self, cases: tuple[Case, ...], planning: Planning) -> PlannedTest:
        planned = PlannedTest(self, (Statement("None"),), cases, planning.continues)
        batch = replace(self.batch(planned), options={"number": self.figure})
        ((case, result),) = planning.reference.solve(planning.problem, cases, batch)
        plots = result.effects[0].value
        if not plots:
            cause = f"The reference's top level draws no figure {self.figure}."
            raise Refused(cause + planning.loading_trouble())
        if cause := why_incomparable(plots, self.objects):
            raise Refused(f"The reference gives {cause}")
        if cause := why_unlabelled(plots, self.labels):
            raise Refused(cause)
        return replace(planned, cases=(case,))

    def difference(
        self, case: Case, statement: Statement, expected: Effect, actual: Effect
    ) -> About | None:
        (wanted,) = expected.value
        differences = (difference(wanted, plot, self.options) for plot in _plots(actual.value))
        return "value" if all(differences) else None

    def explain(self, planned: PlannedTest, miss: Mismatch, work: PartUnderTest) -> Failure:
        if miss.about != "value":
            return replace(super().explain(planned, miss, work), call="", snippet="")
        (wanted,) = miss.expected.value
        return missing_figure(wanted, list(_plots(miss.actual.value)), self.options)


def _plots(value: Any) -> Iterable[Plot]:
    """A worker may lie."""
    return [item for item in value if type(item) is Plot] if type(value) is list else []
