"""What the judge found in one submission. No points, no policy and no marks.

All text here may come from a student. What lies under a secret test, but for its name and its
verdict, is for staff alone.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from grader.spec.model import Part, Python, Show

Verdict = Literal["passed", "failed", "not run"]

FailureKind = Literal[
    "wrong",  # a wrong value or output
    "error",  # an exception
    "limit",  # steps, time, memory, output or disk ran out
    "crash",  # the process ended or talked nonsense
    "syntax",  # the function does not compile
    "missing",  # no such file or function
    "not started",
    "misuse",  # of an abstract data type
]

NoteKind = Literal[
    "missing",  # no file for a problem
    "ambiguous",  # several files could be the one: staff must choose
    "renamed",
    "chosen",  # which of several copies was graded
    "syntax",
    "skipped",  # a top-level statement that failed while loading
    "magic",  # a notebook's lines that only IPython reads
    "python2",
    "header",
]


@dataclass(frozen=True)
class Frame:
    """A line of the student's own code."""

    file: str
    line: int
    function: str


@dataclass(frozen=True)
class Grid:
    """An input or answer that is best seen as a table, with the cells at fault."""

    label: str
    rows: tuple[tuple[str, ...], ...]
    marked: tuple[tuple[int, int], ...] = ()
    block: int = 0  # the side of the squares into which lines divide it, if any


@dataclass(frozen=True)
class ScreenText:
    """A piece of what a terminal shows. An empty "marked" one is where something is missing."""

    kind: Literal["output", "marked", "prompt", "typed", "error", "remark"]
    text: str


@dataclass(frozen=True)
class Terminal:
    """A run of a whole program, whose command is the failure's `call`."""

    screen: tuple[ScreenText, ...] = ()
    files: dict[str, str] = field(default_factory=dict)  # that it was given: how each begins
    compared_file: str = ""  # what `expected` and `actual` are about, if not the output
    exact: bool = True  # any difference between those two is a fault


@dataclass(frozen=True)
class Failure:
    """The smallest failing case of a test, explained."""

    kind: FailureKind
    message: str  # what went wrong, in plain words; `backticks` surround code
    advice: str = ""  # what to try
    call: str = ""  # with its arguments filled in, but for those shown in `grids`
    grids: tuple[Grid, ...] = ()
    typed: str = ""  # the scripted input
    about: Literal["value", "output"] = "value"  # whether the next two are reprs or printed text
    expected: str | None = None
    actual: str | None = None
    printed: str = ""  # output that was not compared
    traceback: tuple[Frame, ...] = ()  # outermost first
    snippet: str = ""  # to paste at the end of the file, to see it happen
    expected_plot: str = ""  # these two are as `grader.values.codec` writes them
    actual_plot: str = ""
    terminal: Terminal | None = None


@dataclass(frozen=True)
class TestFindings:
    __test__ = False  # not a class for pytest to collect

    name: str
    show: Show
    weight: Fraction
    verdict: Verdict  # of the student's own code
    cases: int = 0
    failed_cases: int = 0  # at least: a limit or a crash ends the test early
    failure: Failure | None = None
    hint: str = ""
    followed_through: bool = False  # failed, but passes once its helpers answer rightly
    stopped_early: bool = False  # it had failed, and the rest of its cases were left out
    skipped: bool = False  # not run, since a test that did not finish had lost the part already

    @property
    def earns(self) -> bool:
        return self.verdict == "passed" or self.followed_through


@dataclass(frozen=True)
class GrowthChart:
    bound: str
    points: tuple[tuple[int, int, int], ...]  # a size, the work done, and the work allowed
    stopped: bool = False  # at the last point, so the work there would have been more


@dataclass(frozen=True)
class StyleFault:
    file: str
    line: int
    code: str  # ruff's
    message: str


@dataclass(frozen=True)
class Violation:
    rule: str  # the spec's key: forbid, require, helpers, unchanged, names, sequence, abstract...
    function: str
    file: str
    line: int
    message: str
    cost: Fraction = Fraction(0)
    fails: tuple[str, ...] = ()  # the tests that are lost through it, where that is its cost
    secret: bool = False  # only a secret test reached its line
    chart: GrowthChart | None = None
    faults: tuple[StyleFault, ...] = ()  # of style; the first is at its line


@dataclass(frozen=True)
class Answer:
    """What a person is to mark. Its text is empty when absent or still the placeholder."""

    text: str
    code: str = ""  # the function that it is about
    line: int = 0


@dataclass(frozen=True)
class PartFindings:
    id: str
    file: str = ""  # the path that was graded; empty when none was found
    renamed: bool = False  # by the student
    python: Python = 3
    tests: tuple[TestFindings, ...] = ()
    lead: str = ""  # the failed test, never a secret one, that shows the mistake best
    violations: tuple[Violation, ...] = ()
    caused_by: str = ""  # the part whose wrong function this one fails through
    fails_alone: bool = False  # it was rerun with right helpers, and still failed
    behaviour: str = ""  # equal for two students whose code fails the same cases in the same way
    answer: Answer | None = None  # for a manual part

    @property
    def correct(self) -> bool | None:
        if self.answer is not None or not self.tests:
            return None
        return all(test.verdict == "passed" for test in self.tests)

    @property
    def design_cost(self) -> Fraction:
        return max((violation.cost for violation in self.violations), default=Fraction(0))

    def share_earned(self, part: Part) -> Fraction:
        tests = self.tests
        earning = [test for test in tests if test.earns]
        if tests and len(earning) == len(tests):
            return Fraction(1)
        if not earning or part.all_or_nothing:
            return Fraction(0)
        if total := sum(test.weight for test in tests):
            return Fraction(sum(test.weight for test in earning), total)
        # A handout may hold only a part's weightless examples. Right work must still be right.
        return Fraction(len(earning), len(tests))


@dataclass(frozen=True)
class Note:
    kind: NoteKind
    message: str
    file: str = ""
    line: int = 0


@dataclass(frozen=True)
class PartRun:
    """What running one part gave: the unit that is worth remembering."""

    findings: PartFindings
    notes: tuple[Note, ...] = ()
    repeatable: bool = True


@dataclass(frozen=True)
class Findings:
    parts: tuple[PartFindings, ...] = ()  # in the spec's order
    notes: tuple[Note, ...] = ()
    sources: dict[str, str] = field(default_factory=dict)  # the graded files' text, by path
    confinement: str = ""
    repeatable: bool = True  # False when a clock, not a count of steps, decided something
