"""`growth`: the work that a call does may grow only so fast with the size of its input."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

from grader.feedback.growth import outgrows, wrong_when_large
from grader.findings import GrowthChart, Violation
from grader.kinds.call import CallTest
from grader.kinds.case_keys import GENERATION
from grader.kinds.case_kind import case_test
from grader.kinds.planning import Planning
from grader.plan.model import PlannedTest
from grader.rules.evidence import Evidence
from grader.rules.growth_bound import SMALL_SIZES, Bound, parse_bound
from grader.rules.growth_runs import Measured, WorkMeasurer
from grader.rules.protocol import OWN_COST, RuleKind
from grader.rules.written_keys import WrittenPart
from grader.spec.model import Loop
from grader.spec.names import names_in
from grader.spec.python_shapes import EXPRESSION, LOOP
from grader.spec.scalars import COUNT
from grader.spec.shapes import Fields, Key, ListOf, Record, Scalar

SIZE = "n"

_FEWEST_SIZES, _LEAST_SPREAD = 4, 8
_HOPELESS = 6  # times the allowed work, at which a call is stopped

_RULE = Record(
    "rule",
    {
        "at_most": Key(
            Scalar("a bound", parse_bound, {"type": ["string", "integer"]}),
            "How fast the work may grow: `log n`, `n`, `n log n`, `n^2`.",
            True,
        ),
        "for": Key(LOOP, "A `for` that gives the inputs of size `n`."),
        "sizes": Key(ListOf(COUNT), "The values of `n`."),
        "call": Key(EXPRESSION, "In place of the part's `call`."),
        "check": GENERATION["check"],
        **OWN_COST,
    },
    short="at_most",
)


@dataclass(frozen=True)
class Growth(RuleKind):
    TAG = "growth"
    KEYS: ClassVar[dict[str, Key]] = {
        "growth": Key(_RULE, "How fast the work may grow with the size of the input.")
    }

    bound: Bound = Bound()
    sizes: tuple[int, ...] = ()
    inputs: CallTest | None = None  # of every size

    @classmethod
    def read(cls, written: WrittenPart) -> Iterator["Growth"]:
        rule = written.fields.get("growth")
        if rule is None or rule.faulty:
            return
        bound = rule.get("at_most")
        sizes = tuple(sorted(set(rule.get("sizes") or bound.usual_sizes())))
        if len(sizes) < _FEWEST_SIZES or sizes[-1] < sizes[0] * _LEAST_SPREAD:
            rule.refuse(
                "sizes",
                f"Give at least {_FEWEST_SIZES} sizes, the largest {_LEAST_SPREAD} times the "
                "smallest or more. Growth cannot be told from fewer.",
            )
        yield cls(written.cost(rule), bound, sizes, _inputs(rule, sizes, written))

    def plan(self, planning: Planning) -> PlannedTest:
        test = self.inputs
        assert test is not None
        recipe = replace(test.recipe(test.sources), wanted=(SIZE,))
        return test.solve(planning.cases(test, recipe), planning)

    def for_handout(self, aliases: Mapping[str, str]) -> "Growth":
        return replace(self, inputs=None)  # its cases are planned, and their making stays private

    def violations(self, evidence: Evidence) -> Iterator[Violation]:
        planned = evidence.planned.for_rules[self.TAG]
        if not evidence.any_case_passed:
            return
        measured, allowed = self._measure(WorkMeasurer(planned, evidence.work, SIZE), planned)
        last, work = measured[-1], [each.work.total for each in measured]
        if last.mismatch and not last.stopped:
            # One bug is not also a broken rule, but speed is worth nothing with a wrong answer.
            if all(run.passed for run in evidence.runs):
                failure = case_test(planned.test).explain(planned, last.mismatch, evidence.work)
                yield evidence.violation(self, wrong_when_large(failure, last.size))
        elif last.stopped or not self.bound.holds(self.sizes, work):
            points = tuple(zip(self.sizes, work, allowed, strict=False))
            chart = GrowthChart(self.bound.text, points, last.stopped)
            file, line = last.place
            busiest = last.work if evidence.program.has_line(file, line) else None
            message = outgrows(chart, busiest, evidence.program.line_name(line, file))
            yield replace(evidence.violation(self, message, *last.place), chart=chart)

    def _measure(
        self, measurer: WorkMeasurer, planned: PlannedTest
    ) -> tuple[list[Measured], list[int]]:
        """The work at each size up to one that goes wrong, and the work that is allowed there."""
        small, large = self.sizes[:SMALL_SIZES], self.sizes[SMALL_SIZES:]
        measured = measurer.measure(dict.fromkeys(small, planned.test.limits.steps))
        finished = [each.work.total for each in measured if not each.stopped] or [0]
        allowed = self.bound.allowed(self.sizes, finished)
        if not measured[-1].mismatch:
            most = [_HOPELESS * work for work in allowed[SMALL_SIZES:]]
            measured += measurer.measure(dict(zip(large, most, strict=True)))
        return measured, allowed


def _inputs(rule: Fields, sizes: tuple[int, ...], written: WrittenPart) -> CallTest:
    scope = written.scope.entering(rule)
    if not scope.get("call"):
        rule.refuse("call", "`growth` needs a `call`, here or in its part.")
    loop: Loop | None = rule.get("for")
    names = written.trusted.plus([SIZE])
    if loop is None:
        if SIZE not in names_in(scope.get("call", SIZE)) + names_in(scope.get("setup", "")):
            rule.refuse("for", f"Give a `for` that makes the inputs of size `{SIZE}`.")
        every_size = Loop(SIZE, (SIZE,), repr(sizes))
    else:
        if SIZE in loop.names:
            rule.refuse("for", f"`{SIZE}` is the size, and is given. Use another name here.")
        names.check(loop.source, rule, "for")
        every_size = Loop(
            f"{SIZE}, ({loop.target})",
            (SIZE, *loop.names),
            f"[({SIZE}, item) for {SIZE} in {sizes} for item in ({loop.source}\n)]",
        )
    names.plus([*every_size.names, *CallTest.GIVEN_TO_CHECK]).check(
        rule.get("check", ""), rule, "check"
    )
    return CallTest(
        name="growth",
        place=rule.place,
        show="public",
        limits=written.part.limits,
        loop=every_size,
        **scope.only(*set(CallTest.INHERITED) - {"domain", "highlight"}),
        **rule.only("check"),
    )
