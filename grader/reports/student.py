"""One hand-in's report: the score, the first thing to fix, and then everything else."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from grader.reports import wording
from grader.reports.charts import meter
from grader.reports.evidence import explained_test, explained_violation
from grader.reports.fixes import Fix, Urgency, standing, to_fix
from grader.reports.listing import link, listings
from grader.reports.markup import Content, Html, definitions, document, join, prose, section, tag
from grader.reports.parts import Parts, staff_comment
from grader.reports.visibility import student_view
from grader.reports.wording import counted
from grader.scoring.model import Grade
from grader.scoring.points import display

_NOT_GRADED = {"rejected": "Not accepted", "error": "Not graded yet"}


def student_page(grade: Grade, *, staff: bool = False, public_only: bool = False) -> str:
    """A page that needs no other file. Only the `staff` one shows what secret tests found."""
    if staff:
        return _page(grade, _report(grade, public_only), _staff_panel(grade))
    return _page(grade, _report(student_view(grade), public_only))


def both_pages(grade: Grade) -> tuple[str, str]:
    """The student's page and the staff's, for the work of one where nothing was held back."""
    body = staff_body = _report(student_view(grade), public_only=False)
    tests = (test for graded in grade.parts for test in graded.findings.tests)
    if grade.status == "error" or any(test.show == "secret" and test.failure for test in tests):
        staff_body = _report(grade, public_only=False)
    return _page(grade, body), _page(grade, staff_body, _staff_panel(grade))


def _page(grade: Grade, body: Html, panel: Content = None) -> str:
    title = f"{grade.title}: {wording.names(grade) or grade.id}"
    return document(title, tag("main", panel, body), style="student.css")


def _staff_panel(grade: Grade) -> Html:
    receipt = grade.judged.receipt
    people = (
        ", ".join(filter(None, (each.name, each.email, each.username, each.student_id)))
        for each in receipt.people
    )
    others = (wording.moment(time, grade.due) for time in receipt.other_times)
    entries = [
        ("ID", grade.id),
        ("Who", "; ".join(filter(None, people))),
        ("From", receipt.origin + (f" ({receipt.system.title()})" if receipt.system else "")),
        ("Handed in", wording.moment(grade.time, grade.due) if grade.time else "Time unknown"),
        ("Due", wording.moment(grade.due) if grade.due else ""),
        ("Other attempts", "; ".join(others)),
        ("Stale marks", ", ".join(wording.stale_marks(grade))),
        ("Confinement", grade.judged.findings.confinement),
    ]
    return tag(
        "aside.staff",
        tag(
            "p",
            tag("strong", "Staff view."),
            " It shows secret tests, so do not pass it on. ",
            tag("a", "Back to the class", href="../../index.html"),
        ),
        definitions("dl", entries),
        aria_label="For staff",
    )


def _report(grade: Grade, public_only: bool) -> Html:
    fixes = to_fix(grade)
    header = tag(
        "header",
        tag("h1", grade.title),
        tag("p.who", wording.names(grade) or grade.id),
        _public_score(grade) if public_only else _score(grade),
        tag("p.standfirst", " ".join(_standfirst(grade, public_only, is_clean=not fixes))),
        _obstacle(grade),
        staff_comment(grade.comment),
    )
    if grade.status != "graded" and not grade.judged.findings.parts:
        return join(header, _notes(grade))
    first = next((fix for fix in fixes if fix.urgency != Urgency.REJECTED), None)
    parts = Parts(grade, with_points=not public_only, shown_above=first.test if first else None)
    code = listings(grade)
    return join(
        header,
        _first_fix(first, grade) if first else None,
        parts.table(),
        _notes(grade),
        parts.details(),
        code and section("code", "Your code", code),
    )


def _score(grade: Grade) -> Content:
    if grade.score is None:
        return None
    waiting = grade.waiting if grade.status == "graded" else 0
    out_of = f" of {counted(grade.max_score, 'point')}"
    figure = tag("p.score", tag("strong", display(grade.score)), out_of)
    return figure, meter(grade.score, grade.max_score, waiting)


def _public_score(grade: Grade) -> Content:
    if grade.status != "graded":
        return None
    tried = (graded for graded in grade.parts if standing(graded) != "untried")
    verdicts = [test.verdict for graded in tried for test in graded.findings.tests]
    passes = verdicts.count("passed")
    out_of = f" of {counted(len(verdicts), 'public test')} passed"
    return tag("p.score", tag("strong", str(passes)), out_of), meter(passes, len(verdicts))


def _standfirst(grade: Grade, public_only: bool, *, is_clean: bool) -> Iterator[str]:
    if grade.status != "graded":
        if grade.would_earn and not public_only:
            yield f"Had it been accepted, it would earn {counted(grade.would_earn, 'point')}."
        return
    bonus = sum((each.score for each in grade.parts if each.part.bonus and each.score), Fraction())
    if bonus and not public_only:
        yield f"This includes {counted(bonus, 'bonus point')}."
    if is_clean:
        yield "The tests found nothing to fix."
    if public_only:
        yield wording.MORE_TESTS
    elif grade.waiting:
        yield f"A marker has yet to decide {counted(grade.waiting, 'more point')}."
    if grade.late:
        yield "It was handed in late."


def _obstacle(grade: Grade) -> Content:
    if grade.status == "graded":
        return None
    heading = tag("h2", _NOT_GRADED[grade.status])
    return tag("div.card.bad", heading, tag("p.lines", prose(grade.reason)))


def _first_fix(fix: Fix, grade: Grade) -> Html:
    sources = grade.judged.findings.sources
    if fix.test and fix.test.failure:
        account = explained_test(fix.test, fix.parts[0], sources)
    elif fix.violation:
        account = explained_violation(fix.violation, sources)
    else:
        account = tag("p.message", prose(fix.message))
    others = [each.part.id for each in grade.parts if each.findings.caused_by in fix.parts]
    breaks = others and fix.test is not None
    card = tag(
        "div.card.bad",
        tag("h3", _ids(fix.parts), tag("span.quiet", " ", fix.test.name) if fix.test else None),
        fix.cause and tag("p", prose(wording.knock_on(fix.cause))),
        account,
        tag("p.quiet", "This mistake also breaks ", _ids(others), ".") if breaks else None,
    )
    return section("first", "Fix this first", card)


def _notes(grade: Grade) -> Content:
    findings = grade.judged.findings
    items = [tag("li", prose(note)) for note in grade.judged.receipt.notes]
    for note in dict.fromkeys(findings.notes):
        where = (" ", link(findings.sources, note.file, note.line)) if note.line else None
        items.append(tag("li", prose(note.message), where))
    return items and section("notes", "Notes", tag("ul.card.notes", items))


def _ids(parts: Iterable[str]) -> Html:
    return Html(", ".join(tag("code", part) for part in parts))
