"""The view of one part: its tests, its violations and its points."""

from fractions import Fraction

from grader.findings import Failure, Findings, TestFindings
from grader.reports import wording
from grader.reports.fixes import Standing, free_violations, lead_test, standing, violations
from grader.reports.view import own_tests
from grader.reports.view.evidence import evidence_of
from grader.reports.view.files import Listings
from grader.reports.view.growth import growth_evidence
from grader.reports.view.model import FailureView, PartRow, PartView, TestView, Tone, ViolationView
from grader.reports.view.repairs import repair_view
from grader.reports.view.reproduction import script_view
from grader.reports.view.style import style_evidence
from grader.reports.view.totals import part_deductions
from grader.reports.view.violation_costs import Costs
from grader.scoring.model import PartGrade
from grader.scoring.points import display, rounded

_NOTHING = Fraction(0)
_KEPT = "You keep this test's points: it passes once the functions that it calls are right."


def part_view(
    graded: PartGrade,
    hand_in: Findings,
    listings: Listings,
    *,
    number: int,
    is_untried_bonus: bool,
    with_points: bool,
) -> PartView:
    findings, stands = graded.findings, standing(graded)
    broken = _violations(graded, listings, with_points)
    tests = tuple(_test(test, graded, hand_in, listings) for test in findings.tests)
    lead = None if stands == "passed" else lead_test(findings)
    answer = findings.answer.text if findings.answer else ""
    has_details = bool(graded.comment or answer or broken) or stands == "failed"
    anchor = f"part{number}" if has_details else ""
    return PartView(
        spec=graded.part,
        row=_row(graded, anchor, _tone(graded, stands, broken), with_points),
        standing=stands,
        is_untried_bonus=is_untried_bonus,
        earned=None if graded.earned is None else rounded(graded.earned),
        score=None if graded.score is None else rounded(graded.score),
        exact_score=graded.score or _NOTHING,
        file=findings.file,
        knock_on=wording.knock_on(findings.caused_by) if findings.caused_by else "",
        tests=tests,
        lead=tests[findings.tests.index(lead)] if lead else None,
        violations=broken,
        answer=answer,
        comment=graded.comment,
        repair=repair_view(graded.repair, listings) if graded.repair else None,
    )


def part_outcome(graded: PartGrade) -> str:
    """How a part of any kind went, in a few words."""
    about_bugs = own_tests.outcome(graded.findings) if graded.part.tested_file else ""
    return about_bugs or wording.outcome(graded)


def _row(graded: PartGrade, anchor: str, tone: Tone, with_points: bool) -> PartRow:
    part, outcome = graded.part, part_outcome(graded)
    about = part.title
    if part.bonus:
        about = f"{about}, bonus" if about else "bonus"
    if graded.overridden and not part.manual:
        outcome += ". Points set by staff"
    earned = points = out_of = ""
    if with_points:
        points = "?" if graded.score is None else display(graded.score)
        out_of = display(part.points)
        if graded.deductions and graded.earned is not None:
            earned = display(graded.earned)
    deductions = part_deductions(graded)
    return PartRow(part.id, about, anchor, tone, outcome, earned, deductions, points, out_of)


def _tone(graded: PartGrade, stands: Standing, broken: tuple[ViolationView, ...]) -> Tone:
    if stands in ("failed", "not started", "unanswered"):
        return "mixed" if graded.findings.caused_by else "bad"
    if graded.deductions or any(violation.fails_design for violation in broken):
        return "mixed"
    if stands == "marked":
        return "good" if graded.score == graded.part.points else "mixed"
    return "good" if stands == "passed" else "none"


def _violations(
    graded: PartGrade, listings: Listings, with_points: bool
) -> tuple[ViolationView, ...]:
    found = violations(graded)
    if not found:
        return ()
    costs, free = Costs(graded, found, with_points), free_violations(graded)
    views = []
    for violation in found:
        file, line, is_note = violation.file, violation.line, violation in free
        place = listings.place(file, line, violation.function) if file else None
        style = None
        if violation.faults:
            style = style_evidence(violation.faults, listings, costly=not is_note)
        else:
            listings.remark(file, line, violation.message, costly=not is_note)
        cost = costs.of(violation)
        growth = growth_evidence(violation.chart) if violation.chart else None
        costly = violation.cost > 0
        views.append(ViolationView(violation.message, place, cost, is_note, costly, growth, style))
    return tuple(views)


def _test(test: TestFindings, graded: PartGrade, hand_in: Findings, listings: Listings) -> TestView:
    asks_for_tests = bool(graded.part.tested_file)
    summary = own_tests.summary(test, graded.findings) if asks_for_tests else _summary(test)
    if test.verdict == "passed":
        return TestView(test.name, test.show, test.verdict, summary)
    # A handout runs a student's tests on their own solution, where they may well pass.
    can_rerun = test.show == "public" and not asks_for_tests
    return TestView(
        test.name,
        test.show,
        test.verdict,
        summary,
        failure=_failure(test.failure, graded, hand_in, listings) if test.failure else None,
        hint=test.hint if test.verdict == "failed" else "",
        skipped=test.skipped,
        kept=_KEPT if test.followed_through else "",
        rerun=wording.rerun_command(graded.part.id) if can_rerun else "",
    )


def _summary(test: TestFindings) -> str:
    words = f"secret test, {test.verdict}" if test.show == "secret" else test.verdict
    if test.skipped:
        words += ", since the part was already lost"
    elif test.failure and test.failed_cases == test.cases > 1:
        words += " on every case"
    elif test.failure and 0 < test.failed_cases < test.cases:
        ended_early = test.stopped_early or test.failure.kind in ("limit", "crash")
        bound = "at least " if ended_early else ""
        words += f" on {bound}{test.failed_cases:,} of {test.cases:,} cases"
    return f"{words}, but you keep its points" if test.followed_through else words


def _failure(
    failure: Failure, graded: PartGrade, hand_in: Findings, listings: Listings
) -> FailureView:
    place = None
    if failure.traceback:
        last = failure.traceback[-1]
        place = listings.place(last.file, last.line, last.function)
        listings.remark(last.file, last.line, failure.message, costly=failure.kind != "not started")
    return FailureView(
        failure.kind,
        failure.message,
        evidence_of(failure, listings),
        failure.advice,
        failure.call,
        place,
        script_view(failure, graded.findings, hand_in),
    )
