"""What a spec says, as records. `docs/spec-reference.md` describes the YAML behind each field.

Defaults and inherited keys are already applied, and Python expressions are kept as source text.
A cost is a share of what a part earned: 0 is a note, 1 is the whole part.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from grader.errors import Place
from grader.spec.policy import Policy
from grader.values.compare import Order

Show = Literal["public", "graded", "secret"]
Compare = Literal["value", "output", "both"]
Python = Literal[2, 3]

# What `forbid` and `require` take besides dotted names and "import MODULE".
CONSTRUCTS = ("loops", "for", "while", "comprehensions", "recursion", "lambda", "global", "try")


@dataclass(frozen=True)
class Limits:
    steps: int = 1_000_000
    slowdown: int = 500
    load_steps: int = 2_000_000
    seconds: float = 5.0
    memory: int = 1024  # megabytes
    output: int = 1_000_000  # characters


@dataclass(frozen=True)
class Loop:
    """A `for` key: `target in source`, where `target` binds `names`."""

    target: str
    names: tuple[str, ...]
    source: str


@dataclass(frozen=True)
class Example:
    """One `>>>` of a transcript, with the text below it."""

    source: str
    want: str = ""
    raises: str = ""  # the exception's name, when `want` is a traceback


@dataclass(frozen=True)
class Test:
    """Has either a `call` or a `transcript`. Its name is unique within its part."""

    __test__ = False  # not a class for pytest to collect

    name: str
    place: Place
    call: str = ""
    loop: Loop | None = None
    transcript: tuple[Example, ...] = ()
    show: Show = "graded"
    weight: Fraction = Fraction(1)
    input: str = ""
    compare: Compare = "value"
    order: Order = "fixed"
    tolerance: float = 0.0
    raises: str = ""
    check: str = ""
    domain: str = ""
    highlight: str = ""
    hint: str = ""
    limits: Limits = Limits()

    @property
    def sources(self) -> tuple[str, ...]:
        """The code that it runs in the student's module."""
        return tuple(example.source for example in self.transcript) or (self.call,)


@dataclass(frozen=True)
class Forbid:
    use: str
    cost: Fraction


@dataclass(frozen=True)
class Require:
    use: str
    cost: Fraction
    before: str = ""
    on: str = ""


@dataclass(frozen=True)
class Helper:
    """A helper that must be called and heeded: known by `name`, or else by what it `returns`."""

    cost: Fraction
    name: str = ""
    calls: str = ""  # an expression for a list of argument tuples; empty when any call will do
    returns: str = ""
    order: Order = "any"


@dataclass(frozen=True)
class Names:
    vague: tuple[str, ...]
    cost: Fraction


@dataclass(frozen=True)
class Sequence:
    """The order in which functions stand in the file."""

    functions: tuple[str, ...]
    cost: Fraction


@dataclass(frozen=True)
class Abstract:
    """An abstract data type. Signatures map a function to the type name of each parameter."""

    name: str
    constructors: dict[str, tuple[str, ...]]
    selectors: tuple[str, ...]
    users: dict[str, tuple[str, ...]]
    exempt: tuple[str, ...] = ()


@dataclass(frozen=True)
class Design:
    cost: Fraction = Fraction(1, 2)  # of a missing function that no test calls
    forbid: tuple[Forbid, ...] = ()
    require: tuple[Require, ...] = ()
    helpers: tuple[Helper, ...] = ()
    probe: Test | None = None  # the calls on which `helpers` and `on` are observed
    unchanged: Fraction | None = None
    names: Names | None = None
    sequence: Sequence | None = None
    abstract: Abstract | None = None

    @property
    def uses(self) -> tuple[str, ...]:
        """All that `forbid` and `require` name."""
        named = [rule.use for rule in self.forbid]
        named += [use for rule in self.require for use in (rule.use, rule.before) if use]
        return tuple(dict.fromkeys(named))


@dataclass(frozen=True)
class Manual:
    answer: Literal["comment", "function", "additions", "file"]
    question: str = ""
    placeholder: str = ""  # a regular expression for a whole line that is not an answer
    optional: bool = False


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


@dataclass(frozen=True)
class Problem:
    """One YAML file: the parts that are graded from one of the student's files."""

    name: str
    files: tuple[str, ...]  # the right names for that file, the usual one first
    parts: tuple[Part, ...]
    anywhere: bool = False

    @property
    def functions(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for part in self.parts for name in part.functions))


@dataclass(frozen=True)
class Header:
    """Each field's name, and a regular expression whose first group that matches is its value."""

    fields: dict[str, str]
    cost: Fraction = Fraction(0)


@dataclass(frozen=True)
class Assignment:
    name: str
    title: str
    problems: tuple[Problem, ...]
    policy: Policy = Policy()
    python: tuple[Python, ...] = (3,)
    header: Header | None = None
    archive: str = ""  # the name of the zip that students download and hand in

    @property
    def parts(self) -> tuple[Part, ...]:
        return tuple(part for problem in self.problems for part in problem.parts)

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
