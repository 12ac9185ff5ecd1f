"""Decides the tests of a part about an abstract data type, from the misuse that they saw."""

from dataclasses import dataclass, field, replace

from grader.findings import Failure, Frame, TestFindings, Violation
from grader.kinds.part_under_test import TestRun
from grader.kinds.protocol import findings_of, kind_of
from grader.rules.evidence import Evidence
from grader.spec.model import AbstractType, Rule
from grader.spec.names import names_in
from grader.worker.events import Misuse, Selected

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
class _ObservedTest:
    run: TestRun
    function: str  # the one that the test is about
    violations: list[Violation] = field(default_factory=list)
    cases: dict[Violation, set[int]] = field(default_factory=dict)  # in which each was seen
    clue: tuple[str, int] = ("", 0)  # a harmless look at a value, which may explain a failure


class AbstractionJudge:
    def __init__(self, rule: Rule, abstract: AbstractType, evidence: Evidence) -> None:
        self._rule = rule
        self._abstract = abstract
        self._evidence = evidence
        self._program = evidence.program

    def judge(self) -> tuple[list[TestFindings], list[Violation]]:
        tests = [self._observe(run) for run in self._evidence.runs]
        by_place: dict[tuple[str, int, str], Violation] = {}
        for test in tests:  # the secret ones come last
            for found in test.violations:
                by_place.setdefault(_place(found), found)
        violations = sorted(by_place.values(), key=lambda found: (found.secret, _place(found)))
        violations = violations[:_MOST_VIOLATIONS]
        tested = {test.function for test in tests}
        verdicts = []
        fails: dict[tuple[str, int, str], list[str]] = {}
        for test in tests:
            own = self._answered_for(test, violations, tested)
            verdicts.append(self._verdict(test, own))
            for place in set(map(_place, own)):
                fails.setdefault(place, []).append(test.run.planned.test.name)
        costed = [replace(found, fails=tuple(fails.get(_place(found), ()))) for found in violations]
        return verdicts, costed

    def _observe(self, run: TestRun) -> _ObservedTest:
        part = self._evidence.part
        named = [name for each in run.planned.statements for name in names_in(each.source)]
        function = next((name for name in part.functions if name in named), part.id)
        test = _ObservedTest(run, function)
        for index, event in run.numbered_events:
            if isinstance(event, Misuse):
                self._note_misuse(test, event, index)
        if not test.violations and (passing := self._passing_unsealed(run)):
            dependence = self._dependence(test)
            test.violations.append(dependence)
            test.cases[dependence] = passing
        return test

    def _note_misuse(self, test: _ObservedTest, misuse: Misuse, case: int) -> None:
        program, (how, detail, path, line) = self._program, misuse
        if not program.has_line(path, line):
            return
        if program.outlines[path].function_at(line) in self._abstract.exempt:
            return
        if how not in _MISUSES:
            test.clue = path, line
            return
        detail = detail if detail in program.texts[path] else "..."  # it must carry no input
        what = _MISUSES[how].format(type=self._abstract.name, detail=detail)
        violation = self._violation(test, what, how in _BY_CONSTRUCTOR, path, line)
        if violation not in test.cases and len(test.violations) < _MOST_VIOLATIONS:
            test.violations.append(violation)
        test.cases.setdefault(violation, set()).add(case)

    def _passing_unsealed(self, run: TestRun) -> set[int]:
        """Of the cases that failed on sealed values, those that pass on the student's own."""
        cases = tuple(run.failed[:-1] if run.halted else run.failed)
        plain = self._evidence.work.observing(abstract=None)
        again = kind_of(run.planned.test).run(
            replace(run.planned, cases=cases), plain, to_first_failure=False
        )
        return set(range(again.passed_cases))

    def _dependence(self, test: _ObservedTest) -> Violation:
        (path, line), raised = test.clue, test.run.raised
        if not line and raised and raised.sites:
            path, line, _ = raised.sites[-1]
        what = f"works only with your own representation of a {self._abstract.name}"
        return self._violation(test, what, False, path, line)

    def _violation(
        self, test: _ObservedTest, what: str, making: bool, path: str, line: int
    ) -> Violation:
        abstract = self._abstract
        if making:
            ways = [
                f"`{name}({', '.join(types)})`" for name, types in abstract.constructors.items()
            ]
            cure = f"A {abstract.name} is made only by {' or '.join(ways)}."
        else:
            cure = f"Open it with {' or '.join(f'`{name}`' for name in abstract.selectors)} first."
        message = f"{{function}} {what}. {cure}"
        return self._evidence.violation(
            self._rule, message, path, line, secret=test.run.secret, function=test.function
        )

    def _answered_for(
        self, test: _ObservedTest, violations: list[Violation], tested: set[str]
    ) -> list[Violation]:
        """A function answers for its own helpers: not another tested function's, nor the type's."""
        others = {*tested, *self._abstract.constructors, *self._abstract.selectors}
        answerable = self._program.reachable((test.function,), avoiding=others)
        own = [found for found in violations if found.function == test.function]
        own += [found for found in test.violations if found.function in answerable]
        outlined = self._program.reachable(tuple(tested))
        if not any(found.function in outlined for found in test.violations):
            own += test.violations  # reached in a way that the outline does not show
        return own

    def _verdict(self, test: _ObservedTest, own: list[Violation]) -> TestFindings:
        run = test.run
        if own:
            places = set(map(_place, own))
            seen_in = [cases for found, cases in test.cases.items() if _place(found) in places]
            return findings_of(run.planned, _misuse(own[0]), len(set().union(*seen_in)))
        # A clean caller of a function that misuses the type may never reach a selector either.
        used_properly = run.answered and any(isinstance(event, Selected) for event in run.events)
        if not run.halted and (test.violations or used_properly):
            return findings_of(run.planned)
        if miss := run.halted or run.smallest:
            failure = kind_of(run.planned.test).explain(run.planned, miss, self._evidence.work)
            return findings_of(run.planned, failure, len(run.failed))
        message = f"`{test.function}` never opens a {self._abstract.name} with a selector."
        return findings_of(run.planned, Failure("wrong", message), len(run.planned.cases))


def _place(violation: Violation) -> tuple[str, int, str]:
    return violation.file, violation.line, violation.function


def _misuse(violation: Violation) -> Failure:
    if violation.secret:
        return Failure("misuse", "In a secret test, this function misuses the abstract type.")
    place = Frame(violation.file, violation.line, violation.function)
    return Failure("misuse", violation.message, traceback=(place,))
