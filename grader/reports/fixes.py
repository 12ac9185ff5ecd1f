"""Where each part stands, and what to fix in which order."""

from dataclasses import dataclass, replace
from enum import IntEnum, auto
from fractions import Fraction
from typing import Literal

from grader.findings import Failure, Note, PartFindings, TestFindings, Violation
from grader.scoring.model import Grade, PartGrade

Standing = Literal[
    "passed",
    "failed",
    "not started",
    "untried",  # a bonus that is missing or not started
    "untested",  # none of its tests are among those that ran
    "waiting",
    "unanswered",
    "optional",  # a manual part that staff may award
    "marked",
]


class Urgency(IntEnum):
    """Root causes come first, since fixing one may fix what follows it."""

    REJECTED = auto()
    CANNOT_RUN = auto()  # a missing file or function, or a syntax error
    BREAKS_OTHERS = auto()
    WRONG = auto()
    DESIGN = auto()
    PENALTY = auto()
    NOT_STARTED = auto()
    KNOCK_ON = auto()  # fails through another part
    UNANSWERED = auto()


@dataclass(frozen=True)
class Fix:
    """One thing to do. Its evidence is a test, a violation, a note, or the message alone."""

    urgency: Urgency
    message: str  # `backticks` surround code
    parts: tuple[str, ...] = ()  # several when the same fault, such as a missing file, fails each
    test: TestFindings | None = None
    violation: Violation | None = None
    cause: str = ""  # the part that this one fails through
    note: Note | None = None


def standing(graded: PartGrade) -> Standing:
    findings, manual = graded.findings, graded.part.manual
    if graded.score is None:
        return "waiting"
    if manual:
        if graded.score or graded.overridden or graded.comment:
            return "marked"
        if manual.optional:
            return "optional"
        return "marked" if findings.answer and findings.answer.text else "unanswered"
    if not findings.tests:
        return "untested"
    if findings.correct:
        return "passed"
    kinds = {test.failure.kind for test in findings.tests if test.failure}
    if graded.part.bonus and kinds and kinds <= {"missing", "not started"}:
        return "untried"
    return "not started" if kinds == {"not started"} else "failed"


def lead_test(findings: PartFindings) -> TestFindings | None:
    """The failed test that shows the mistake best."""
    return min(
        (test for test in findings.tests if test.verdict != "passed"),
        key=lambda test: (test.name != findings.lead, not test.failure, test.show == "secret"),
        default=None,
    )


def violations(graded: PartGrade) -> list[Violation]:
    """Those worth showing. Where staff have lifted their cost, it is 0."""
    found = graded.findings.violations
    if not found or standing(graded) == "untried":
        return []
    charged = any(deduction.kind == "design" for deduction in graded.deductions)
    if graded.overridden or (graded.earned and not charged):
        return [replace(violation, cost=Fraction(0)) for violation in found]
    return list(found)


def costly_violations(graded: PartGrade) -> list[Violation]:
    return [violation for violation in violations(graded) if violation.cost]


def free_violations(graded: PartGrade) -> list[Violation]:
    """Mere notes. Misuse of an abstract type has no cost of its own, but it fails tests."""
    return [
        violation
        for violation in violations(graded)
        if not violation.cost and (violation.rule != "abstract" or graded.findings.correct)
    ]


def tests_lost_through(violation: Violation, findings: PartFindings) -> tuple[str, ...]:
    """Findings from before `Violation.fails` tell them by the function that a misuse names."""
    if violation.fails or violation.rule != "abstract":
        return violation.fails
    lost = []
    for test in findings.tests:
        frames = test.failure.traceback if test.failure and test.failure.kind == "misuse" else ()
        if any(frame.function == violation.function for frame in frames):
            lost.append(test.name)
    return tuple(lost)


def passed(grade: Grade) -> bool:
    """Whether `check` succeeds. An untried bonus and a manual part are not failures."""
    return (
        grade.status == "graded"
        and not grade.deductions
        and not any(
            standing(graded) in ("failed", "not started")
            or costly_violations(graded)
            or graded.deductions
            for graded in grade.parts
        )
    )


def to_fix(grade: Grade) -> list[Fix]:
    """Everything that the student can put right, the most useful first."""
    fixes = [Fix(Urgency.REJECTED, grade.reason)] if grade.status == "rejected" else []
    if fixes and grade.judged.receipt.refusal:
        return fixes
    causes = {graded.findings.caused_by for graded in grade.parts}
    for graded in sorted(grade.parts, key=lambda graded: graded.part.bonus):
        fixes += _part_fixes(graded, breaks_others=graded.part.id in causes)
    fixes = [*_merged(fixes), *_syntax_fixes(grade, fixes)]
    return sorted(fixes, key=lambda fix: fix.urgency)


def _syntax_fixes(grade: Grade, others: list[Fix]) -> list[Fix]:
    """The syntax errors that fail no test. Python still refuses to run a file that has one."""
    failures = [fix.test.failure for fix in others if fix.test and fix.test.failure]
    named = {
        (frame.file, frame.line)
        for failure in failures
        if failure.kind == "syntax"
        for frame in failure.traceback
    }
    advice = "Python cannot run your file until this is mended."
    return [
        Fix(Urgency.CANNOT_RUN, f"{note.message} {advice}", note=note)
        for note in dict.fromkeys(grade.judged.findings.notes)
        if note.kind == "syntax" and (note.file, note.line) not in named
    ]


def _part_fixes(graded: PartGrade, *, breaks_others: bool) -> list[Fix]:
    parts, stands = (graded.part.id,), standing(graded)
    test = lead_test(graded.findings) if stands in ("failed", "not started") else None
    free = free_violations(graded)
    fixes = [
        Fix(Urgency.DESIGN, violation.message, parts, violation=violation)
        for violation in violations(graded)
        if violation not in free and not (test and _message(test) == violation.message)
    ]
    fixes += [
        Fix(Urgency.PENALTY, deduction.reason, parts)
        for deduction in graded.deductions
        if deduction.kind in ("header", "renamed")
    ]
    if stands == "unanswered":
        fixes.append(Fix(Urgency.UNANSWERED, "No written answer was found.", parts))
    if test:
        urgency = _urgency(graded.findings, test.failure, breaks_others)
        fixes.append(Fix(urgency, _message(test), parts, test, cause=graded.findings.caused_by))
    return fixes


def _urgency(findings: PartFindings, failure: Failure | None, breaks_others: bool) -> Urgency:
    kind = failure.kind if failure else "wrong"
    if findings.caused_by:
        return Urgency.KNOCK_ON
    if kind in ("missing", "syntax"):
        return Urgency.CANNOT_RUN
    if kind == "not started":
        return Urgency.NOT_STARTED
    return Urgency.BREAKS_OTHERS if breaks_others else Urgency.WRONG


def _message(test: TestFindings) -> str:
    if test.failure:
        return test.failure.message
    if test.verdict == "not run":
        return f'The test "{test.name}" was not run.'
    return f'The secret test "{test.name}" failed. Think about which inputs you have not tried.'


def _merged(fixes: list[Fix]) -> list[Fix]:
    """One fix for a fault that several parts share. Wrong answers that read alike stay apart."""
    merged: dict[object, Fix] = {}
    for fix in fixes:
        shared = fix.test is None or fix.urgency == Urgency.CANNOT_RUN
        place = (fix.violation.file, fix.violation.line) if fix.violation else None
        key = (fix.urgency, fix.message, place, shared or fix.parts)
        if earlier := merged.get(key):
            fix = replace(earlier, parts=tuple(dict.fromkeys(earlier.parts + fix.parts)))
        merged[key] = fix
    return list(merged.values())
