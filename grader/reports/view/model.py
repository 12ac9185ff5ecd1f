"""What a report says, whatever draws it. In messages, `backticks` surround code.

Points are in hundredths here, and those that are shown together add up. The records are named
tuples, since a class makes and hashes a great many of them.
"""

from fractions import Fraction
from typing import Literal, NamedTuple

from grader.findings import FailureKind, Verdict
from grader.reports.fixes import Standing, Urgency
from grader.reports.view.evidence import Evidence, PlacesEvidence
from grader.reports.view.files import FileView, PlaceView
from grader.reports.view.growth import GrowthEvidence
from grader.reports.view.repairs import RepairView
from grader.reports.view.style import StyleEvidence
from grader.scoring.model import Status
from grader.spec.model import Part, Show

Tone = Literal["good", "mixed", "bad", "none"]


class ScriptView(NamedTuple):
    """A program with which a student can see a failure happen."""

    instruction: str
    code: str
    warning: str = ""


class FailureView(NamedTuple):
    kind: FailureKind
    message: str
    evidence: tuple[Evidence, ...]
    advice: str
    call: str
    place: PlaceView | None  # the innermost line of the student's own
    script: ScriptView | None


class TestView(NamedTuple):
    name: str
    show: Show
    verdict: Verdict
    summary: str  # as in "failed on 3 of 20 cases"
    failure: FailureView | None = None
    hint: str = ""
    kept: str = ""  # why it keeps its points though it failed
    rerun: str = ""  # the command that runs it again
    skipped: bool = False  # not run, since the part was already lost


class ViolationView(NamedTuple):
    message: str
    place: PlaceView | None  # None when only a secret test reached it
    cost: str  # a sentence
    is_note: bool  # it neither costs points nor fails a test
    fails_design: bool  # its rule has a cost of its own
    growth: GrowthEvidence | None = None
    style: StyleEvidence | None = None

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        if self.style:
            return (self.style,)
        where = PlacesEvidence((self.place,)) if self.place else None
        return tuple(piece for piece in (where, self.growth) if piece)


class DeductionView(NamedTuple):
    kind: str
    points: Fraction
    reason: str


class PartRow(NamedTuple):
    """A part's line in the table of parts. Its figures are empty where no points are shown."""

    id: str
    about: str
    anchor: str  # of its details on the page; empty when it has none
    tone: Tone
    outcome: str  # how it went, in a few words
    earned: str  # empty too when nothing is deducted from it
    deductions: tuple[DeductionView, ...]
    points: str
    out_of: str


class PartView(NamedTuple):
    spec: Part
    row: PartRow
    standing: Standing
    is_untried_bonus: bool  # secret tests have a say in this, as they do in `check`'s exit code
    earned: Fraction | None
    score: Fraction | None  # None while it waits for a marker
    exact_score: Fraction  # for those who must add the parts up themselves
    file: str
    knock_on: str  # says which part this one fails through
    tests: tuple[TestView, ...]
    lead: TestView | None  # the failed test that shows the mistake best
    violations: tuple[ViolationView, ...]
    answer: str
    comment: str
    repair: RepairView | None = None

    @property
    def id(self) -> str:
        return self.spec.id

    @property
    def deductions(self) -> tuple[DeductionView, ...]:
        return self.row.deductions

    @property
    def design_faults(self) -> list[ViolationView]:
        return [violation for violation in self.violations if violation.fails_design]

    @property
    def notes(self) -> list[ViolationView]:
        return [violation for violation in self.violations if violation.is_note]


class NoteView(NamedTuple):
    message: str
    place: PlaceView | None = None


class FixView(NamedTuple):
    """One thing to do. It is shown by its test, its violation, or its message and place."""

    urgency: Urgency
    subjects: tuple[str, ...]  # the parts that need it, or else the file
    message: str
    brief: str  # for a list of fixes
    test: TestView | None = None
    violation: ViolationView | None = None
    evidence: tuple[Evidence, ...] = ()
    knock_on: str = ""
    also_breaks: tuple[str, ...] = ()
    repair: RepairView | None = None


class Adjustment(NamedTuple):
    """A line between the parts' scores and the total."""

    label: str
    points: Fraction  # negative for a loss
    reason: str


class ReportView(NamedTuple):
    title: str
    who: str
    status: Status
    reason: str  # why it was not graded
    is_unreadable: bool
    public_only: bool  # the public tests alone say little about the points, so none are shown
    passed: bool  # whether `check` succeeds
    score: Fraction | None
    max_score: Fraction
    waiting: Fraction
    tests_passed: int  # of `tests_run`, which leaves out a bonus that was not tried
    tests_run: int
    summary: tuple[str, ...]  # sentences that go with the score
    extension: str  # a sentence, if staff moved this student's deadline
    comment: str
    fixes: tuple[FixView, ...]  # the most useful first
    parts: tuple[PartView, ...]
    deductions: tuple[DeductionView, ...]  # from the total
    adjustments: tuple[Adjustment, ...]  # those deductions, rounding, and a rejection's loss
    notes: tuple[NoteView, ...]
    files: tuple[FileView, ...]

    @property
    def rows(self) -> list[PartRow]:
        return [part.row for part in self.parts]

    @property
    def passed_tests(self) -> list[tuple[str, tuple[str, ...]]]:
        """Each part of which there is no more to say than that it passed, with its tests' names."""
        return [
            (part.id, tuple([test.name for test in part.tests]))
            for part in self.parts
            if part.standing == "passed" and not part.row.anchor
        ]

    @property
    def first_fix(self) -> FixView | None:
        """The first in the work itself: a rejection is shown apart."""
        return next((fix for fix in self.fixes if fix.urgency != Urgency.REJECTED), None)
