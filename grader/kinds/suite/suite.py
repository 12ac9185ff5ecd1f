"""What every format of suite has in common: its keys, and which tests count for how much."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from fractions import Fraction
from typing import Any, ClassVar, TypeVar

from grader.errors import Place
from grader.kinds.part_under_test import PartUnderTest
from grader.kinds.planning import Refused
from grader.kinds.protocol import TestKind
from grader.kinds.written_keys import WrittenTest
from grader.plan.model import PlannedTest
from grader.runner.packages import HEAVY_PACKAGES
from grader.spec.model import Test
from grader.spec.scalars import ANY_TEXT, NUMBER, PATTERN, TEXT, choice
from grader.spec.shapes import Key, ListOf, MapOf, Scalar
from grader.spec.wording import quoted, suggestion

Some = TypeVar("Some", bound="SuiteTest")

_NAME_OR_PATTERN = Scalar("a test's name or a pattern", str.strip, {"type": "string"})


@dataclass(frozen=True)
class SuiteTest(TestKind):
    """As written it stands for a whole suite. Planning makes a small copy for each of its tests."""

    TAG = "suite"
    VARIANT_MODULES: ClassVar[dict[str, str]] = {
        "prompt": "grader.kinds.suite.prompt_test",
        "pytest": "grader.kinds.suite.pytest_test",
    }
    KEYS: ClassVar[dict[str, Key]] = {
        "suite": Key(
            ListOf(Scalar("a test file, or `doctests`", str.strip, ANY_TEXT)),
            "In place of `tests`: pytest, unittest, OK or Otter files, or `doctests`.",
        ),
        "only": Key(ListOf(_NAME_OR_PATTERN), "The tests of the suite that belong to this part."),
        "weights": Key(MapOf(_NAME_OR_PATTERN, NUMBER), "Shares for some of the suite's tests."),
        "withhold": Key(ListOf(_NAME_OR_PATTERN), "The tests that are kept out of the handout."),
        "ignore": Key(ListOf(PATTERN), "Printed lines in which this is found are left out."),
        "show": Key(choice("public", "graded", "secret"), "How much of the suite students see."),
        "hint": Key(TEXT, "Shown when one of the suite's tests fails."),
    }

    only: tuple[str, ...] = ()
    weights: tuple[tuple[str, Fraction], ...] = ()
    withhold: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    files: dict[str, bytes] = field(default_factory=dict)  # put beside the student's, by path
    names: tuple[str, ...] = ()  # those of the student's that it uses
    modules: tuple[str, ...] = ()  # that it imports, and that are neither installed nor its own
    installed: tuple[str, ...] = ()  # the other packages that it imports

    @classmethod
    def read(cls, written: WrittenTest) -> TestKind | None:
        from grader.kinds.suite.reading import read_suite  # most specs never need it

        return read_suite(written)

    @property
    def sources(self) -> tuple[str, ...]:
        return self.names

    @property
    def imports(self) -> tuple[str, ...]:
        return self.modules

    @property
    def packages(self) -> tuple[str, ...]:
        return tuple(name for name in self.installed if name not in sys.stdlib_module_names)

    @property
    def is_suite(self) -> bool:
        return True

    def default_name(self) -> str:
        return self.name

    def needs(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return self.names, self.names

    def member(self: Some, name: str, **fields: Any) -> Some:
        """One of its tests. `fields` are what the suite's own file says of it."""
        member = type(self)(name, self.place, self.show, self.weight, self.hint, self.limits)
        member = replace(member, **fields)
        for pattern, weight in self.weights:
            if is_named(name, [pattern]):
                member = replace(member, weight=weight)
        # Cases of one function cannot be handed out one without the other.
        function = name.partition("[")[0]
        withheld = [pattern.partition("[")[0] or pattern for pattern in self.withhold]
        if member.show == "public" and (
            is_named(function, withheld) or is_named(name, self.withhold)
        ):
            member = replace(member, show="graded")
        return member

    def as_found(self, name: str) -> Test:
        return self.member(name)

    def is_chosen(self, name: str) -> bool:
        return not self.only or is_named(name, self.only)

    def check_patterns(self, names: Sequence[str]) -> None:
        """A misspelt name would hand out a test, or weigh it wrongly, without a word."""
        weighted = [pattern for pattern, _ in self.weights]
        keys = {"only": self.only, "weights": weighted, "withhold": self.withhold}
        for key, patterns in keys.items():
            for pattern in patterns:
                if not any(is_named(name, [pattern]) for name in names):
                    known = [piece for name in names for piece in _ways_to_name(name)]
                    advice = suggestion(pattern, known, f"One is named {quoted(names[0])}.")
                    cause = f"In `{key}`, {quoted(pattern)} matches no test of the suite. {advice}"
                    raise Refused(cause, mismatch=False)

    def check_weights(self, planned: Sequence[PlannedTest], points: Fraction) -> None:
        if points and not any(each.test.weight for each in planned):
            cause = "Every test has weight 0, so nobody can earn the points. Give one a weight."
            raise Refused(cause, mismatch=False)

    def heavy_packages(self) -> tuple[str, ...]:
        return tuple(name for name in self.installed if name in HEAVY_PACKAGES - {"pytest"})

    def whole(self: Some, work: PartUnderTest) -> Some:
        """The suite to which this test belongs."""
        return next(test for test in work.part.tests if isinstance(test, type(self)))

    def for_handout(self, planned: PlannedTest) -> PlannedTest:
        return replace(planned, test=replace(self, place=Place("", 0)))

    def public_copy(self: Some, **fields: Any) -> Some:
        """For a handout. A field that is added later is left out until it is named here."""
        public = type(self)(self.name, Place("", 0), "public", limits=self.limits)
        kept = ("ignore", "names", "modules", "installed")
        return replace(public, **{name: getattr(self, name) for name in kept}, **fields)


def is_named(name: str, patterns: Iterable[str]) -> bool:
    ways = _ways_to_name(name)
    return any(way == pattern or fnmatchcase(way, pattern) for pattern in patterns for way in ways)


def _ways_to_name(name: str) -> list[str]:
    """`A::b[1]` is also `A::b`, `A`, `b` and `b[1]`."""
    function, bracket, parameters = name.partition("[")
    pieces = function.split("::")
    runs = [
        "::".join(pieces[start:end])
        for start in range(len(pieces))
        for end in range(start + 1, len(pieces) + 1)
    ]
    return [name, *runs, *(run + bracket + parameters for run in runs if function.endswith(run))]
