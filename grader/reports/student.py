"""One hand-in's report as a page that needs no other file."""

from grader.reports import wording
from grader.reports.templating import render
from grader.reports.view.report import staff_report, student_report
from grader.reports.visibility import has_secrets
from grader.scoring.model import Grade


def student_page(grade: Grade, *, staff: bool = False, public_only: bool = False) -> str:
    """Only the `staff` one shows what secret tests found."""
    make_view = staff_report if staff else student_report
    report = make_view(grade, public_only=public_only)
    return _page(grade, render("report.html", report=report), staff=staff)


def both_pages(grade: Grade) -> tuple[str, str]:
    """The student's page and the staff's, for the work of one where nothing is secret."""
    body = staff_body = render("report.html", report=student_report(grade))
    if has_secrets(grade):
        staff_body = render("report.html", report=staff_report(grade))
    return _page(grade, body, staff=False), _page(grade, staff_body, staff=True)


def _page(grade: Grade, body: str, *, staff: bool) -> str:
    title = f"{grade.title}: {wording.names(grade) or grade.id}"
    facts = _staff_facts(grade) if staff else {}
    return str(render("student.html", title=title, body=body, staff_facts=facts))


def _staff_facts(grade: Grade) -> dict[str, str]:
    receipt = grade.judged.receipt
    people = [
        ", ".join(filter(None, (person.name, person.email, person.username, person.student_id)))
        for person in receipt.people
    ]
    due = wording.moment(grade.due) if grade.due else ""
    facts = {
        "ID": grade.id,
        "Who": "; ".join(filter(None, people)),
        "From": receipt.origin + (f" ({receipt.system.title()})" if receipt.system else ""),
        "Handed in": wording.moment(grade.time, grade.due) if grade.time else "Time unknown",
        "Due": f"{due}, by an extension" if grade.extended else due,
        "Other attempts": "; ".join(wording.moment(at, grade.due) for at in receipt.other_times),
        "Stale marks": ", ".join(wording.stale_marks(grade)),
        "Confinement": grade.judged.findings.confinement,
    }
    return {label: text for label, text in facts.items() if text}
