"""`tests_for`: its keys, and one scored test for each bug that the student's tests should catch."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from fractions import Fraction
from typing import TYPE_CHECKING, ClassVar

from grader.errors import Place
from grader.feedback import own_tests as words
from grader.findings import Failure
from grader.kinds.own_tests.conversation import Interface, interface_of
from grader.kinds.part_under_test import PartUnderTest, TestRun
from grader.kinds.planning import Planning, Refused
from grader.kinds.protocol import TestKind
from grader.kinds.written_keys import WrittenTest
from grader.plan.case import Case
from grader.plan.model import PlannedTest
from grader.plan.verdict import Mismatch
from grader.runner.messages import Effect
from grader.runner.program import Program
from grader.spec.model import Test
from grader.spec.scalars import ANY_TEXT, FILE_NAME
from grader.spec.shapes import Key, ListOf, Scalar
from grader.spec.variants import Variant
from grader.spec.wording import listed, quoted, suggestion
from grader.values.codec import encode

# What runs the tests is imported late, since every command loads this file and few specs use it.
if TYPE_CHECKING:
    from grader.kinds.own_tests.running import TestFile
    from grader.kinds.own_tests.trial import Verdicts

PASSING = "running your tests"  # the name of the test on which the others depend

_CASE = Case(encode({}))
# In a handout, for a student who has no solution of their own to run the tests on.
_ANY_NAME = b"""
from unittest import mock as _mock
def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    return _mock.MagicMock(name=name)
"""


@dataclass(frozen=True)
class OwnTests(TestKind):
    """As written it stands for all of the part's tests. The plan has a copy for each."""

    TAG = "tests_for"
    KEYS: ClassVar[dict[str, Key]] = {
        "tests_for": Key(FILE_NAME, "The student's file holds tests for this file."),
        "bugs": Key(
            ListOf(Scalar("a wrong variant's name or a pattern", str.strip, ANY_TEXT)),
            "The wrong variants that they must catch. Default: all that have a `# bug:` line.",
        ),
    }

    tests_for: str = ""
    bugs: tuple[str, ...] = ()
    # In the plan:
    variant: str = ""  # the name of the wrong one that this test is about
    interface: Interface = field(default_factory=Interface)

    @property
    def tested_file(self) -> str:
        return self.tests_for

    @property
    def packages(self) -> tuple[str, ...]:
        return ("pytest",)

    @property
    def is_suite(self) -> bool:
        return True

    @classmethod
    def read(cls, written: WrittenTest) -> "OwnTests | None":
        fields, file = written.fields, written.fields.get("tests_for")
        for key in fields.written("tests", "suite"):
            fields.refuse(key, f"`{key}` cannot share a part with `tests_for`. Give each its own.")
        if not file:
            return None
        if file in written.scope.get("file", ()):
            advice = f"Make `file` the student's test file, such as `test_{file}`."
            fields.refuse("tests_for", f"A file cannot hold the tests for itself. {advice}")
        elif not (file.endswith(".py") and file[:-3].isidentifier()):
            fields.refuse("tests_for", f"Tests cannot import {quoted(file)}. Name a Python module.")
        place, limits = fields.places["tests_for"], written.scope.limits
        name = f"tests for {file}"
        return cls(name, place, limits=limits, **fields.only("tests_for", "bugs"))

    def default_name(self) -> str:
        return self.name

    def as_found(self, name: str) -> Test:
        if name == PASSING:
            return replace(self, name=name, show="public", weight=Fraction(0))
        return replace(self, name=name)

    def plan(self, planning: Planning) -> Iterable[PlannedTest]:
        file, reference = self.tests_for, planning.reference
        if file not in planning.materials.reference:
            advice = suggestion(file, planning.materials.reference, "Put your solution there.")
            raise Refused(f"The reference has no {quoted(file)} to test. {advice}", mismatch=False)
        self._check_bugs(reference.variants)
        variants = self._variants(reference.variants)
        for variant in (None, *variants):
            _check_compiles(reference.version(file, variant), variant)
        versions = [reference.version(file, variant) for variant in variants]
        whole = replace(self, interface=interface_of(reference.version(file, None), versions))
        if reference.has(planning.problem):
            whole._check_model_tests(planning)

        tests = [whole.as_found(PASSING)]
        for variant in variants:
            if not variant.right:
                name = f"bug: {_short_name(variant).replace('_', ' ')}"
                tests.append(replace(whole, name=name, variant=variant.name))
        return [PlannedTest(test, (), (_CASE,)) for test in tests]

    def _variants(self, variants: Sequence[Variant]) -> list[Variant]:
        """The right ones, and the wrong ones that count."""
        return [
            variant
            for variant in variants
            if variant.file == self.tests_for and (variant.right or self._counts(variant))
        ]

    def _counts(self, variant: Variant) -> bool:
        is_chosen = not self.bugs or any(_is_named(variant, pattern) for pattern in self.bugs)
        return bool(variant.bug) and is_chosen

    def _check_bugs(self, variants: Sequence[Variant]) -> None:
        described = [each for each in variants if each.file == self.tests_for and each.bug]
        if not described:
            raise Refused(
                f"There is no bug to catch. Add wrong versions of {quoted(self.tests_for)} under "
                "the reference's variants/wrong/, each with a line such as `# bug: It forgets 0.`",
                mismatch=False,
            )
        for pattern in self.bugs:
            if not any(_is_named(variant, pattern) for variant in described):
                names = [_short_name(variant) for variant in described]
                advice = suggestion(
                    pattern, names, f"Those with a `# bug:`: {listed(names, 'and')}."
                )
                raise Refused(
                    f"In `bugs`, {quoted(pattern)} matches none. {advice}", mismatch=False
                )

    def _check_model_tests(self, planning: Planning) -> None:
        """A right variant that is not right would cost every student the part."""
        from grader.kinds.own_tests.running import TestFile
        from grader.kinds.own_tests.trial import Trial

        reference, problem = planning.reference, planning.problem
        tests = TestFile(reference.session, reference.setup(problem), problem, self.limits)
        right = [variant for variant in self._variants(reference.variants) if variant.right]
        verdicts = Trial(tests, reference, self.tests_for, self.interface).verdicts(right)
        if verdicts.failure:
            version = verdicts.failed_on or self.tests_for
            cause = f"The reference's tests do not pass on {quoted(version)}. A student would read:"
            raise Refused(f"{cause} {verdicts.failure.message}")

    def run(self, planned: PlannedTest, work: PartUnderTest, *, to_first_failure: bool) -> TestRun:
        verdicts = self._verdicts(work)
        passed = self.variant in verdicts.caught if self.variant else verdicts.failure is None
        run = TestRun(planned)
        run.add(None if passed else Mismatch(_CASE, 0, "value", Effect(), Effect()))
        return run

    def _verdicts(self, work: PartUnderTest) -> "Verdicts":
        from grader.kinds.own_tests.running import TestFile
        from grader.kinds.own_tests.trial import Trial, Verdicts

        if self.TAG not in work.notes:
            tests = TestFile(work.session, work.setup, work.problem, self.limits)
            if work.reference and self.interface.names:
                trial = Trial(tests, work.reference, self.tests_for, self.interface)
                work.notes[self.TAG] = trial.verdicts(self._variants(work.reference.variants))
            else:
                work.notes[self.TAG] = Verdicts(self._on_own_solution(tests))
        verdicts: Verdicts = work.notes[self.TAG]
        return verdicts

    def _on_own_solution(self, tests: "TestFile") -> Failure | None:
        """All that a handout can do. With no solution, it only looks for tests."""
        program = tests.program
        has_solution = self.tests_for in program.scratch
        ran = tests.run_beside({} if has_solution else {self.tests_for: _ANY_NAME})
        explainer = words.OwnTestsExplainer(program, self.tests_for)
        if ran.failed and has_solution:
            return explainer.fails_on_own_solution(ran.failed)
        return None if ran.passed or ran.failed else explainer.no_tests(ran.skipped)

    def explain(self, planned: PlannedTest, miss: Mismatch, work: PartUnderTest) -> Failure:
        failure = self._verdicts(work).failure
        if failure:
            return words.not_tried(failure) if self.variant else failure
        assert work.reference is not None
        bugs = {variant.name: variant.bug for variant in work.reference.variants}
        return words.missed(self.tests_for, bugs[self.variant])

    def best_example(self, planned: PlannedTest, miss: Mismatch, work: PartUnderTest) -> Failure:
        """It names the other bugs too, since the terminal shows only one failure."""
        failure, verdicts = self.explain(planned, miss, work), self._verdicts(work)
        if verdicts.failure or work.reference is None:
            return failure
        told = {self.variant, *verdicts.caught}
        wrong = [each for each in self._variants(work.reference.variants) if not each.right]
        return words.with_others_missed(failure, [v.bug for v in wrong if v.name not in told])

    def example_rank(self, planned: PlannedTest, miss: Mismatch) -> tuple[bool, int]:
        return bool(self.variant), 0

    def for_handout(self, planned: PlannedTest) -> PlannedTest:
        public = OwnTests(PASSING, Place("", 0), "public", Fraction(0), limits=self.limits)
        return replace(planned, test=replace(public, tests_for=self.tests_for))

    def cautions(self, planned: PlannedTest, planning: Planning) -> Iterator[str]:
        reference = planning.reference
        variant = next((each for each in reference.variants if each.name == self.variant), None)
        if variant is None:
            return
        right, wrong = (reference.version(self.tests_for, each) for each in (None, variant))
        for name in self.interface.names:
            wanted, found = right.find(name), wrong.find(name)
            if wanted and (found is None or found[1].parameters != wanted[1].parameters):
                yield (
                    f"In {variant.name}, `{name}` is missing or has other parameters than the "
                    "reference's. A test could catch that, and not the bug."
                )


def _short_name(variant: Variant) -> str:
    return variant.name.partition("/")[2].removesuffix(".py")


def _is_named(variant: Variant, pattern: str) -> bool:
    ways = (variant.name, _short_name(variant), posixpath.basename(variant.name))
    return any(fnmatchcase(way, pattern) for way in ways)


def _check_compiles(program: Program, variant: Variant | None) -> None:
    """Or else any test at all would catch it, or fail on it."""
    for outline in program.outlines.values():
        for fault in outline.faults:
            name = variant.name if variant else program.path
            cause = f"{quoted(name)} has a syntax error: {fault.sentence}"
            raise Refused(cause, mismatch=False, place=variant.place if variant else None)
