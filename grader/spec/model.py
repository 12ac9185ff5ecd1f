"""What a spec says, as records. `docs/spec-reference.md` describes the YAML behind each field.

Defaults and inherited keys are already applied, and Python expressions are kept as source text.
A cost is a share of what a part earned: 0 is a note, 1 is the whole part.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import ClassVar, Literal

from grader.errors import Place
from grader.records import Tagged
from grader.spec.policy import Policy

Show = Literal["public", "graded", "secret"]
Compare = Literal["value", "output", "both"]
Python = Literal[2, 3]
RepairsShown = Literal["nothing", "line", "diff"]


@dataclass(frozen=True)
class Limits:
    steps: int = 1_000_000
    slowdown: int = 500
    load_steps: int = 2_000_000
    seconds: float = 5.0
    memory: int = 1024  # megabytes
    output: int = 1_000_000  # characters
    warn_above: float = 10.0  # seconds that an endless loop may cost before `verify` warns


@dataclass(frozen=True)
class Loop:
    """A `for` key: `target in source`, where `target` binds `names`."""

    target: str
    names: tuple[str, ...]
    source: str


@dataclass(frozen=True)
class Test(Tagged):
    """What every test has. Each of `grader.kinds` adds its own keys."""

    __test__ = False  # not a class for pytest to collect

    name: str  # unique within its part
    place: Place
    show: Show = "graded"
    weight: Fraction = Fraction(1)
    hint: str = ""
    limits: Limits = Limits()

    @property
    def sources(self) -> tuple[str, ...]:
        """The code that it runs in the student's module."""
        return ()

    @property
    def imports(self) -> tuple[str, ...]:
        """The student's modules that it imports for itself."""
        return ()

    @property
    def packages(self) -> tuple[str, ...]:
        """What must be installed to run it."""
        return ()

    @property
    def is_suite(self) -> bool:
        """Whether it stands for many tests, which hold their own answers. The plan lists them."""
        return False

    @property
    def needs_reference(self) -> bool:
        return not self.is_suite

    def as_found(self, name: str) -> "Test":
        """For a suite: how its test of that name is weighted and shown."""
        return self

    @property
    def script(self) -> str:
        """The file that it runs as a whole program, if it does."""
        return ""

    @property
    def tested_file(self) -> str:
        """The file whose variants it runs the student's own tests on, if it does."""
        return ""

    @property
    def variables(self) -> tuple[str, ...]:
        """The names in that code that are the test's own."""
        return ()


@dataclass(frozen=True)
class Rule(Tagged):
    """What every design rule has. Each of `grader.rules` adds its own keys."""

    # True of a rule by which the part's tests pass or fail, whatever their answers.
    DECIDES_TESTS: ClassVar[bool] = False

    cost: Fraction = Fraction(0)

    @property
    def uses(self) -> tuple[str, ...]:
        """The functions, modules and constructs whose use must be watched."""
        return ()

    @property
    def packages(self) -> tuple[str, ...]:
        """What must be installed to judge it."""
        return ()

    @property
    def helpers(self) -> tuple[str, ...]:
        """The student's functions that the part must rely on."""
        return ()


@dataclass(frozen=True)
class AbstractType:
    """Signatures map a function to the type name of each parameter."""

    name: str
    constructors: dict[str, tuple[str, ...]]
    selectors: tuple[str, ...]
    users: dict[str, tuple[str, ...]]
    exempt: tuple[str, ...] = ()


@dataclass(frozen=True)
class Design:
    rules: tuple[Rule, ...] = ()
    probe: Test | None = None  # the cases on which some rules take a closer look

    @property
    def uses(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(use for rule in self.rules for use in rule.uses))

    @property
    def helpers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for rule in self.rules for name in rule.helpers))

    @property
    def decides_tests(self) -> bool:
        return any(rule.DECIDES_TESTS for rule in self.rules)


@dataclass(frozen=True)
class Manual:
    answer: Literal["comment", "function", "additions", "file", "cell"]
    question: str = ""
    placeholder: str = ""  # a regular expression for a whole line that is not an answer
    optional: bool = False
    after: str = ""  # words of the question that a notebook's answer follows


@dataclass(frozen=True)
class Part:
    id: str
    place: Place
    points: Fraction
    title: str = ""
    bonus: bool = False
    functions: tuple[str, ...] = ()
    tests: tuple[Test, ...] = ()
    design: Design = Design()
    follow_through: bool = False
    all_or_nothing: bool = False
    manual: Manual | None = None
    limits: Limits = Limits()

    @property
    def runs_script(self) -> bool:
        return any(test.script for test in self.tests)

    @property
    def tested_file(self) -> str:
        return next((test.tested_file for test in self.tests if test.tested_file), "")

    @property
    def suite(self) -> Test | None:
        return next((test for test in self.tests if test.is_suite), None)

    def written_as(self, name: str) -> Test | None:
        """The test in the spec from which the planned test of this name comes."""
        return next((test for test in self.tests if test.name == name), self.suite)


@dataclass(frozen=True)
class Problem:
    """One YAML file: the parts that are graded from one of the student's files."""

    name: str
    files: tuple[str, ...]  # the right names for that file, the usual one first
    parts: tuple[Part, ...]
    anywhere: bool = False

    @property
    def needs_reference(self) -> bool:
        return any(test.needs_reference for part in self.parts for test in part.tests)

    @property
    def functions(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for part in self.parts for name in part.functions))


@dataclass(frozen=True)
class Header:
    """Each field's name, and a regular expression whose first group that matches is its value."""

    fields: dict[str, str]
    cost: Fraction = Fraction(0)


@dataclass(frozen=True)
class AssignmentSpec:
    name: str
    title: str
    problems: tuple[Problem, ...]
    policy: Policy = Policy()
    python: tuple[Python, ...] = (3,)
    header: Header | None = None
    archive: str = ""  # the name of the zip that students download and hand in
    repairs: RepairsShown = "line"  # what a student sees of them

    @property
    def parts(self) -> tuple[Part, ...]:
        return tuple(part for problem in self.problems for part in problem.parts)

    @property
    def tested_parts(self) -> tuple[Part, ...]:
        """Those that no person has to mark."""
        return tuple(part for part in self.parts if not part.manual)

    @property
    def functions(self) -> tuple[str, ...]:
        return tuple(name for part in self.parts for name in part.functions)

    @property
    def max_score(self) -> Fraction:
        return sum((part.points for part in self.parts if not part.bonus), Fraction(0))


@dataclass(frozen=True)
class Materials:
    """The files that go with a spec, by path within their folders."""

    support: str = ""
    provided: dict[str, bytes] = field(default_factory=dict)
    starter: dict[str, bytes] = field(default_factory=dict)
    reference: dict[str, bytes] = field(default_factory=dict)  # without its variants
    variants: dict[str, bytes] = field(default_factory=dict)  # in a plan, only if it needs them
