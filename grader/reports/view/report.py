"""Makes the view of a whole grade."""

from fractions import Fraction

from grader.reports import wording
from grader.reports.fixes import Fix, Urgency, passed, standing, to_fix, violations
from grader.reports.view.evidence import PlacesEvidence
from grader.reports.view.files import Listings
from grader.reports.view.model import FixView, NoteView, PartView, ReportView
from grader.reports.view.parts import part_view
from grader.reports.view.totals import adjustments, total_deductions
from grader.reports.visibility import student_view
from grader.reports.wording import counted
from grader.scoring.model import Grade
from grader.scoring.points import rounded

_LONGEST_BRIEF = 240


def student_report(grade: Grade, *, public_only: bool = False) -> ReportView:
    """All that a student may be told of a grade."""
    return _report(student_view(grade), grade, public_only)


def staff_report(grade: Grade, *, public_only: bool = False) -> ReportView:
    """The same, with what secret tests found."""
    return _report(grade, grade, public_only)


def _report(shown: Grade, whole: Grade, public_only: bool) -> ReportView:
    """`whole` only decides what `check`'s exit code tells anyway."""
    listings = Listings(shown.judged.findings.sources)
    parts = _parts(shown, whole, listings, public_only)
    notes = _notes(shown, listings)
    fixes = tuple(_fix(fix, shown, parts, listings) for fix in to_fix(shown))
    verdicts = [test.verdict for part in parts if not part.is_untried_bonus for test in part.tests]
    return ReportView(
        title=shown.title,
        who=wording.names(shown) or shown.id,
        status=shown.status,
        reason=shown.reason,
        is_unreadable=bool(shown.judged.receipt.refusal),
        public_only=public_only,
        passed=passed(whole),
        score=None if shown.score is None else rounded(shown.score),
        max_score=shown.max_score,
        waiting=shown.waiting if shown.status == "graded" else Fraction(0),
        tests_passed=verdicts.count("passed"),
        tests_run=len(verdicts),
        summary=tuple(_summary(shown, public_only, has_fixes=bool(fixes))),
        extension=_extension(shown),
        comment=shown.comment,
        fixes=fixes,
        parts=parts,
        deductions=total_deductions(shown),
        adjustments=adjustments(shown),
        notes=notes,
        files=listings.files(),
    )


def _parts(
    shown: Grade, whole: Grade, listings: Listings, public_only: bool
) -> tuple[PartView, ...]:
    untried = {
        graded.part.id
        for graded in whole.parts
        if graded.part.bonus and standing(graded) == "untried"
    }
    return tuple(
        part_view(
            graded,
            shown.judged.findings,
            listings,
            number=number,
            is_untried_bonus=graded.part.id in untried,
            with_points=not public_only,
        )
        for number, graded in enumerate(shown.parts, 1)
    )


def _notes(grade: Grade, listings: Listings) -> tuple[NoteView, ...]:
    notes = [NoteView(message) for message in grade.judged.receipt.notes]
    for note in dict.fromkeys(grade.judged.findings.notes):
        listings.remark(note.file, note.line, note.message, costly=note.kind == "syntax")
        place = listings.place(note.file, note.line) if note.line else None
        notes.append(NoteView(note.message, place))
    return tuple(notes)


def _fix(fix: Fix, grade: Grade, parts: tuple[PartView, ...], listings: Listings) -> FixView:
    brief = _brief(fix, listings)
    if fix.note:
        where = PlacesEvidence((listings.place(fix.note.file, fix.note.line),))
        return FixView(fix.urgency, (fix.note.file,), fix.message, brief, evidence=(where,))
    if not fix.test and not fix.violation:
        return FixView(fix.urgency, fix.parts, fix.message, brief)
    index = [part.id for part in parts].index(fix.parts[0])
    if fix.violation:
        violation = parts[index].violations[violations(grade.parts[index]).index(fix.violation)]
        return FixView(fix.urgency, fix.parts, fix.message, brief, violation=violation)
    broken = [each.part.id for each in grade.parts if each.findings.caused_by in fix.parts]
    return FixView(
        fix.urgency,
        fix.parts,
        fix.message,
        brief,
        test=parts[index].lead,
        violation=next((v for v in parts[index].violations if v.message == fix.message), None),
        knock_on=parts[index].knock_on,
        also_breaks=tuple(broken),
        repair=parts[index].repair,
    )


def _brief(fix: Fix, listings: Listings) -> str:
    if fix.cause:
        return f"Fix `{fix.cause}` first."
    if fix.urgency == Urgency.NOT_STARTED:
        return "Not started."
    failure = fix.test.failure if fix.test else None
    message = wording.headline(failure) if failure else fix.message
    message = wording.shortened(message, _LONGEST_BRIEF)
    located = fix.violation or fix.note
    if located and located.line:
        return f"{message} ({listings.place(located.file, located.line).brief})"
    return message


def _summary(grade: Grade, public_only: bool, *, has_fixes: bool) -> list[str]:
    if grade.status != "graded":
        if grade.would_earn and not public_only:
            return [f"Had it been accepted, it would earn {counted(grade.would_earn, 'point')}."]
        return []
    sentences = []
    bonus = sum((each.score for each in grade.parts if each.part.bonus and each.score), Fraction())
    if bonus and not public_only:
        sentences.append(f"This includes {counted(bonus, 'bonus point')}.")
    if not has_fixes and any(note.kind == "skipped" for note in grade.judged.findings.notes):
        sentences.append(
            "The tests passed, but only with some of your statements skipped: see the notes."
        )
    elif not has_fixes:
        sentences.append("The tests found nothing to fix.")
    if public_only:
        sentences.append(wording.MORE_TESTS)
    elif grade.waiting:
        sentences.append(f"A marker has yet to decide {counted(grade.waiting, 'more point')}.")
    if grade.late:
        sentences.append("It was handed in late.")
    return sentences


def _extension(grade: Grade) -> str:
    if not grade.extended or grade.due is None:
        return ""
    own = wording.moment(grade.due, grade.class_due)
    if grade.class_due is None:
        return f"Your own deadline is {own}."
    usual = wording.moment(grade.class_due)
    return f"You were given an extension: your deadline is {own}, in place of {usual}."
