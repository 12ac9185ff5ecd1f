"""Judges a part about an abstract data type: not what the answers are, but how they are reached."""

from dataclasses import dataclass, field, replace
from fractions import Fraction

from grader.feedback.explain import Explainer
from grader.findings import Failure, Frame, TestFindings, Violation
from grader.judge.rules import Blame
from grader.plan.model import PlannedTest
from grader.plan.support import Support, names_in
from grader.plan.verdict import Mismatch, mismatch
from grader.runner.messages import Event
from grader.runner.program import Program
from grader.runner.session import Session, Setup
from grader.spec.model import Abstract, Part

_MISUSES = {
    "compare": "compares a {type} directly, as with `==` or `in`",
    "hash": "uses a {type} as a key or as an item of a set",
    "len": "takes `len` of a {type}",
    "iterate": "goes through a {type} as if it were a sequence",
    "in": "looks inside a {type} with `in`",
    "index": "indexes a {type}",
    "call": "calls a {type} as if it were a function",
    "arithmetic": "uses an operator such as `+` on a {type}",
    "attribute": "uses `.{detail}` on a {type}",
    "raw": "gives `{detail}` a plain value where it needs a {type}",
    "unwanted": "gives `{detail}` a {type} where it needs a plain value",
    "remade": "gives `{detail}` something that is already a {type}",
    "mistyped": "gives `{detail}` the wrong type of value",
}
_BY_CONSTRUCTOR = ("raw", "remade", "mistyped")
_MOST_VIOLATIONS = 50


@dataclass
class _Evidence:
    planned: PlannedTest
    subject: str
    violations: list[Violation] = field(default_factory=list)
    misses: list[Mismatch] = field(default_factory=list)
    clue: tuple[str, int] = ("", 0)
    selected: bool = False
    answered: bool = False


class AbstractionJudge:
    def __init__(
        self,
        part: Part,
        abstract: Abstract,
        program: Program,
        session: Session,
        support: Support,
        explainer: Explainer,
    ) -> None:
        self._part = part
        self._abstract = abstract
        self._program = program
        self._session = session
        self._support = support
        self._explainer = explainer
        self._plain = Setup(part.limits, part.functions)

    def judge(self, tests: tuple[PlannedTest, ...]) -> tuple[list[TestFindings], list[Violation]]:
        self._session.reload(replace(self._plain, abstract=self._abstract))
        evidence = [self._observe(planned) for planned in tests]
        if any(planned.test.show == "secret" for planned in tests):
            self._session.close()
        self._session.reload(self._plain)
        for seen in evidence:
            if not seen.violations and self._is_right_unsealed(seen):
                seen.violations.append(self._dependence(seen))
        found = {
            (v.file, v.line, v.function): v
            for seen in evidence[::-1]
            for v in seen.violations[::-1]
        }
        violations = [found[place] for place in sorted(found)][:_MOST_VIOLATIONS]
        subjects = {seen.subject for seen in evidence}
        return [self._verdict(seen, violations, subjects) for seen in evidence], violations

    def _observe(self, planned: PlannedTest) -> _Evidence:
        named = [name for held in planned.statements for name in names_in(held.source)]
        subject = next((name for name in self._part.functions if name in named), self._part.id)
        seen = _Evidence(planned, subject)
        for index, result in enumerate(self._session.run(planned.batch, planned.calls)):
            for event in result.events:
                seen.selected |= event[0] == "selected"
                if event[0] == "misuse":
                    self._note_misuse(seen, event)
            seen.answered |= not (result.halted or result.effects[-1].raised)
            if miss := mismatch(planned, planned.cases[index], result, self._support):
                seen.misses.append(miss)
        return seen

    def _note_misuse(self, seen: _Evidence, event: Event) -> None:
        _, how, detail, path, line = event
        program, abstract = self._program, self._abstract
        if (
            not program.has_line(path, line)
            or program.outlines[path].function_at(line) in abstract.exempt
        ):
            return
        if how not in _MISUSES:
            seen.clue = path, line
        elif len(seen.violations) < _MOST_VIOLATIONS:
            detail = detail if detail in program.texts[path] else "..."  # it must carry no input
            what = _MISUSES[how].format(type=abstract.name, detail=detail)
            seen.violations.append(self._violation(seen, what, how in _BY_CONSTRUCTOR, path, line))

    def _is_right_unsealed(self, seen: _Evidence) -> bool:
        """Whether a case that failed on sealed values passes on the student's own."""
        planned = seen.planned
        cases = [miss.case for miss in seen.misses if not miss.actual.halted]
        results = list(self._session.run(planned.batch, [planned.call(case) for case in cases]))
        pairs = zip(cases, results, strict=False)
        return any(mismatch(planned, *pair, self._support) is None for pair in pairs)

    def _dependence(self, seen: _Evidence) -> Violation:
        raised = next(filter(None, (miss.actual.raised for miss in seen.misses)), None)
        place = seen.clue if seen.clue[1] or not (raised and raised.sites) else raised.sites[-1][:2]
        what = f"works only with your own representation of a {self._abstract.name}"
        return self._violation(seen, what, False, *place)

    def _violation(
        self, seen: _Evidence, what: str, making: bool, path: str, line: int
    ) -> Violation:
        abstract = self._abstract
        if making:
            ways = (
                f"`{name}({', '.join(types)})`" for name, types in abstract.constructors.items()
            )
            cure = f"A {abstract.name} is made only by {' or '.join(ways)}."
        else:
            cure = f"Open it with {' or '.join(f'`{name}`' for name in abstract.selectors)} first."
        blame = Blame(replace(self._part, functions=(seen.subject,)), self._program)
        # It costs nothing of its own, since it fails the test of the function at fault.
        return blame.at("abstract", Fraction(0), f"{{function}} {what}. {cure}", path, line)

    def _verdict(
        self, seen: _Evidence, violations: list[Violation], subjects: set[str]
    ) -> TestFindings:
        test, cases = seen.planned.test, len(seen.planned.cases)
        # A function answers for its own helpers: not another tested function's, nor the type's.
        others = {*subjects, *self._abstract.constructors, *self._abstract.selectors}
        answerable = self._program.reachable((seen.subject,), avoiding=others)
        own = [found for found in violations if found.function == seen.subject]
        own += [found for found in seen.violations if found.function in answerable]
        if not any(
            found.function in self._program.reachable(tuple(subjects)) for found in seen.violations
        ):
            own += seen.violations  # reached in a way that the outline does not show
        failure = self._failure(seen, own)
        if failure is None:
            return TestFindings(test.name, test.show, test.weight, "passed", cases)
        return TestFindings(
            test.name, test.show, test.weight, "failed", cases, 1, failure, test.hint
        )

    def _failure(self, seen: _Evidence, own: list[Violation]) -> Failure | None:
        if own:
            place = Frame(own[0].file, own[0].line, own[0].function)
            return Failure("misuse", own[0].message, traceback=(place,))
        halted = [miss for miss in seen.misses if miss.actual.halted]
        # A clean caller of a function that misuses the type may never reach a selector either.
        if not halted and (seen.violations or (seen.selected and seen.answered)):
            return None
        if seen.misses:
            return self._explainer.explain(seen.planned, (halted or seen.misses)[0])
        return Failure(
            "wrong", f"`{seen.subject}` never opens a {self._abstract.name} with a selector."
        )
