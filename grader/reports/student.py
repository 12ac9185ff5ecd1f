"""One hand-in's report: the score, the first thing to fix, and then everything else."""

from collections.abc import Iterator
from fractions import Fraction

from grader.judge.findings import TestFindings
from grader.reports import wording
from grader.reports.charts import meter
from grader.reports.evidence import explained_test, explained_violation
from grader.reports.fixes import (
    Fix,
    Urgency,
    costly_violations,
    lead_test,
    standing,
    to_fix,
    violations,
)
from grader.reports.listing import link, listings
from grader.reports.markup import (
    Content,
    Html,
    definitions,
    document,
    join,
    preformatted,
    prose,
    section,
    tag,
)
from grader.reports.visibility import student_view
from grader.reports.wording import counted
from grader.scoring.model import Deduction, Grade, PartGrade
from grader.scoring.points import display


def student_page(grade: Grade, *, staff: bool = False, public_only: bool = False) -> str:
    """A page that needs no other file. Only the `staff` one shows what secret tests found."""
    if staff:
        return _page(grade, _Report(grade, public_only).body(), _staff_panel(grade))
    return _page(grade, _Report(student_view(grade), public_only).body())


def both_pages(grade: Grade) -> tuple[str, str]:
    """The student's page and the staff's, for the work of one where nothing was held back."""
    body = staff_body = _Report(student_view(grade), public_only=False).body()
    tests = (test for graded in grade.parts for test in graded.findings.tests)
    if grade.status == "error" or any(test.show == "secret" and test.failure for test in tests):
        staff_body = _Report(grade, public_only=False).body()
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


class _Report:
    def __init__(self, grade: Grade, public_only: bool) -> None:
        self.grade = grade
        self.public_only = public_only
        self.sources = grade.judged.findings.sources
        self.fixes = to_fix(grade)
        self.first = next((fix for fix in self.fixes if fix.urgency != Urgency.REJECTED), None)

    def body(self) -> Html:
        unread = self.grade.status == "rejected" and self.grade.judged.receipt.refusal
        if self.grade.status == "error" or unread:
            return join(self.header(), self.notes())
        details = {graded.part.id: self.details(graded) for graded in self.grade.parts}
        return join(
            self.header(),
            self.start_here(self.first) if self.first else None,
            section("parts", "Parts", self.table(details), self.passed_tests(details)),
            self.notes(),
            section("details", "Details", details.values()) if any(details.values()) else None,
            section("code", "Your code", listings(self.grade)) if self.sources else None,
        )

    def header(self) -> Html:
        grade = self.grade
        trouble = {"rejected": "Not accepted", "error": "Not graded yet"}.get(grade.status)
        return tag(
            "header",
            tag("h1", grade.title),
            tag("p.who", wording.names(grade) or grade.id),
            self.score(),
            tag("p.standfirst", " ".join(self.standfirst())),
            trouble
            and tag("div.card.bad", tag("h2", trouble), tag("p.lines", prose(grade.reason))),
            _comment(grade.comment),
        )

    def score(self) -> Content:
        grade = self.grade
        if grade.score is None:
            return None
        if self.public_only:
            tests = [test for graded in grade.parts for test in _attempted_tests(graded)]
            earned = Fraction(sum(test.verdict == "passed" for test in tests))
            whole, waiting, unit = Fraction(len(tests)), Fraction(0), " public tests passed"
        else:
            waiting = grade.waiting if grade.status == "graded" else Fraction(0)
            earned, whole, unit = grade.score, grade.max_score, " points"
        figure = tag("p.score", tag("strong", display(earned)), f" of {display(whole)}{unit}")
        return figure, meter(earned, whole, waiting)

    def standfirst(self) -> Iterator[str]:
        grade = self.grade
        if grade.status == "graded" and not self.fixes:
            yield "The tests found nothing to fix."
        if self.public_only:
            yield wording.MORE_TESTS
        elif grade.status == "graded" and grade.waiting:
            yield f"A marker has yet to decide {counted(grade.waiting, 'more point')}."
        elif grade.would_earn:
            yield f"Had it been accepted, it would earn {counted(grade.would_earn, 'point')}."
        if grade.late and grade.status == "graded":
            yield "It was handed in late."

    def start_here(self, fix: Fix) -> Html:
        if fix.test and fix.test.failure:
            account = explained_test(fix.test, fix.parts[0], self.sources)
        elif fix.violation:
            account = explained_violation(fix.violation, self.sources)
        else:
            account = tag("p.message", prose(fix.message))
        others = [
            graded.part.id
            for graded in self.grade.parts
            if graded.findings.caused_by in fix.parts and graded.part.id not in fix.parts
        ]
        return section(
            "first",
            "Fix this first",
            tag(
                "div.card.bad",
                tag(
                    "h3", _ids(fix.parts), tag("span.quiet", " ", fix.test.name if fix.test else "")
                ),
                account,
                others and tag("p.quiet", "This mistake also breaks ", _ids(others), "."),
            ),
        )

    def table(self, details: dict[str, Html]) -> Html:
        rows: list[Html] = []
        for number, graded in enumerate(self.grade.parts, 1):
            part = graded.part
            name = tag("code", part.id)
            if details[part.id]:
                name = tag("a", name, href=f"#part{number}")
            extra = ", ".join(filter(None, (part.title, "bonus" if part.bonus else "")))
            result = [_sign(graded), wording.outcome(graded)]
            if graded.overridden and not part.manual:
                result.append(". Points set by staff")
            head = tag("th", name, extra and tag("span.quiet", " ", extra), scope="row")
            why = [tag("div.outcome", result), *map(self.deduction, graded.deductions)]
            rows.append(self.row(head, why, _points(graded.score, part.points)))
        total = self.row(
            tag("th", "Total", scope="row"),
            list(map(self.deduction, self.grade.deductions)),
            _points(self.grade.score, self.grade.max_score),
        )
        titles = ("Part", "Result") if self.public_only else ("Part", "Result", "Points")
        return tag(
            "table.card.parts",
            tag("thead", tag("tr", (tag("th", title, scope="col") for title in titles))),
            tag("tbody", rows),
            None if self.public_only and not self.grade.deductions else tag("tfoot", total),
        )

    def row(self, head: Html, result: Content, points: Content) -> Html:
        # The public tests alone say little about the points to come.
        return tag(
            "tr", head, tag("td", result), None if self.public_only else tag("td.points", points)
        )

    def deduction(self, deduction: Deduction) -> Html:
        amount = "Penalty:" if self.public_only else f"\N{MINUS SIGN}{display(deduction.points)}"
        return tag("p.deduction", tag("strong", amount), " ", prose(deduction.reason))

    def passed_tests(self, details: dict[str, Html]) -> Content:
        entries = [
            (tag("code", graded.part.id), "; ".join(map(_test_title, graded.findings.tests)))
            for graded in self.grade.parts
            if standing(graded) == "passed" and not details[graded.part.id]
        ]
        summary = tag("summary", "The tests of the parts that passed")
        return entries and tag("details.aside", summary, definitions("dl.facts", entries))

    def notes(self) -> Content:
        items = [tag("li", prose(note)) for note in self.grade.judged.receipt.notes]
        for note in dict.fromkeys(self.grade.judged.findings.notes):
            where = (" ", link(self.sources, note.file, note.line)) if note.line else None
            items.append(tag("li", prose(note.message), where))
        return items and section("notes", "Notes", tag("ul.card.notes", items))

    def details(self, graded: PartGrade) -> Html:
        findings, stands = graded.findings, standing(graded)
        broken = violations(graded)
        answer = findings.answer.text if findings.answer else ""
        if not (stands == "failed" or broken or graded.comment or answer):
            return Html()
        lead = None if findings.caused_by else lead_test(findings)
        points = None if self.public_only else _points(graded.score, graded.part.points)
        return tag(
            "article.card",
            tag("h3", tag("code", graded.part.id), " ", tag("span.points", points)),
            findings.caused_by and tag("p", prose(wording.knock_on(findings.caused_by))),
            answer and definitions("dl.facts", [("Your answer", preformatted(answer))]),
            _comment(graded.comment),
            (
                tag(
                    "div.rule.bad" if each.cost else "div.rule",
                    explained_violation(each, self.sources),
                )
                for each in broken
            ),
            tag("ul.tests", (self.test(graded, test, test is lead) for test in findings.tests))
            if findings.tests
            else None,
            id=f"part{self.grade.parts.index(graded) + 1}",
        )

    def test(self, graded: PartGrade, test: TestFindings, is_lead: bool) -> Html:
        tone = "good" if test.verdict == "passed" else "bad" if test.verdict == "failed" else "none"
        title = (_icon(tone), tag("span", test.name, " ", tag("span.quiet", _verdict(test))))
        if not test.failure:
            return tag("li", tag("div.outcome", title))
        shown_above = self.first is not None and test is self.first.test
        return tag(
            "li",
            tag(
                "details",
                tag("summary.outcome", title),
                explained_test(test, graded.part.id, self.sources),
                open="" if is_lead and not shown_above else None,
            ),
        )


def _attempted_tests(graded: PartGrade) -> tuple[TestFindings, ...]:
    return () if standing(graded) == "untried" else graded.findings.tests


def _ids(parts: tuple[str, ...] | list[str]) -> Content:
    return [(", " if index else "", tag("code", part)) for index, part in enumerate(parts)]


def _comment(comment: str) -> Content:
    return comment and tag(
        "blockquote", tag("strong", "From the staff"), tag("p.lines", prose(comment))
    )


def _points(score: Fraction | None, most: Fraction) -> Content:
    return tag("strong", "?" if score is None else display(score)), f" / {display(most)}"


def _sign(graded: PartGrade) -> Html:
    stands = standing(graded)
    if stands in ("failed", "not started", "unanswered"):
        return _icon("mixed" if graded.findings.caused_by else "bad")
    if costly_violations(graded):
        return _icon("mixed")
    if stands == "marked":
        return _icon("good" if graded.score == graded.part.points else "mixed")
    return _icon("good" if stands == "passed" else "none")


def _icon(tone: str) -> Html:
    """Only ever beside words that say the same."""
    return Html(f'<i class="icon {tone}" aria-hidden="true"></i>')


def _test_title(test: TestFindings) -> str:
    return f"{test.name} (secret)" if test.show == "secret" else test.name


def _verdict(test: TestFindings) -> str:
    words = [test.verdict if test.show != "secret" else f"secret test, {test.verdict}"]
    if test.failure and test.failed_cases and test.cases > 1:
        # A limit or a crash ends a test early, so more cases may be wrong than were seen to be.
        bound = "at least " if test.failure.kind in ("limit", "crash") else ""
        words.append(f" on {bound}{test.failed_cases:,} of {test.cases:,} cases")
    if test.followed_through:
        words.append(", but you keep its points")
    return "".join(words)
