"""The parts of one report: their table, the details of those that went wrong, and the answers."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache

from grader.findings import TestFindings
from grader.reports import wording
from grader.reports.evidence import explained_test, explained_violation
from grader.reports.fixes import costly_violations, free_violations, lead_test, standing, violations
from grader.reports.markup import Content, Html, definitions, preformatted, prose, section, tag
from grader.scoring.model import Deduction, Grade, PartGrade
from grader.scoring.points import display


@dataclass(frozen=True)
class Parts:
    grade: Grade
    with_points: bool  # the public tests alone say little about the points to come
    shown_above: TestFindings | None  # as the first thing to fix

    def table(self) -> Html:
        grade = self.grade
        rows = (self._part_row(number, graded) for number, graded in enumerate(grade.parts, 1))
        deductions = list(map(self._deduction, grade.deductions))
        total = self._row("Total", deductions, _points(grade.score, grade.max_score))
        titles = ("Part", "Result", "Points") if self.with_points else ("Part", "Result")
        table = tag(
            "table.card.parts",
            tag("thead", tag("tr", (tag("th", title, scope="col") for title in titles))),
            tag("tbody", rows),
            tag("tfoot", total) if self.with_points or deductions else None,
        )
        return section("parts", "Parts", table, self._passed_tests())

    def details(self) -> Content:
        tested, written = [], []
        for number, graded in enumerate(self.grade.parts, 1):
            if _has_details(graded) and graded.part.manual:
                written.append(self._article("article", number, graded, _answer(graded)))
            elif _has_details(graded):
                tested.append(self._article("article.card", number, graded, self._findings(graded)))
        return (
            tested and section("details", "Details", tested),
            written and section("answers", "Your answers", tag("div.card.answers", written)),
        )

    def _part_row(self, number: int, graded: PartGrade) -> Html:
        part = graded.part
        name = tag("code", part.id)
        if _has_details(graded):
            name = tag("a", name, href=f"#part{number}")
        about = ", ".join(filter(None, (part.title, "bonus" if part.bonus else "")))
        outcome = wording.outcome(graded)
        if graded.overridden and not part.manual:
            outcome += ". Points set by staff"
        return self._row(
            (name, about and tag("span.quiet", " ", about)),
            (tag("div.outcome", _sign(graded), outcome), map(self._deduction, graded.deductions)),
            _points(graded.score, part.points),
        )

    def _row(self, head: Content, result: Content, points: Html) -> Html:
        last = tag("td.points", points) if self.with_points else None
        return tag("tr", tag("th", head, scope="row"), tag("td", result), last)

    def _deduction(self, deduction: Deduction) -> Html:
        amount = f"\N{MINUS SIGN}{display(deduction.points)}" if self.with_points else "Penalty:"
        return tag("p.deduction", tag("strong", amount), " ", prose(deduction.reason))

    def _passed_tests(self) -> Content:
        entries = [
            (tag("code", graded.part.id), "; ".join(test.name for test in graded.findings.tests))
            for graded in self.grade.parts
            if standing(graded) == "passed" and not _has_details(graded)
        ]
        summary = tag("summary", "The tests of the parts that passed")
        return entries and tag("details.aside", summary, definitions("dl.facts", entries))

    def _article(self, name: str, number: int, graded: PartGrade, content: Content) -> Html:
        points = _points(graded.score, graded.part.points) if self.with_points else None
        heading = tag("h3", tag("code", graded.part.id), " ", tag("span.points", points))
        return tag(name, heading, content, staff_comment(graded.comment), id=f"part{number}")

    def _findings(self, graded: PartGrade) -> Content:
        findings, sources = graded.findings, self.grade.judged.findings.sources
        lead = None if findings.caused_by else lead_test(findings)
        free = free_violations(graded)
        rules = [
            tag("div.rule" if each in free else "div.rule.bad", explained_violation(each, sources))
            for each in violations(graded)
        ]
        tests = [
            _test(
                test,
                explained_test(test, graded.part.id, sources),
                is_open=test is lead and test is not self.shown_above,
            )
            for test in findings.tests
        ]
        cause = findings.caused_by and tag("p", prose(wording.knock_on(findings.caused_by)))
        return cause, rules, tests and tag("ul.tests", tests)


def staff_comment(comment: str) -> Content:
    if not comment:
        return None
    return tag("blockquote", tag("strong", "From the staff"), tag("p.lines", prose(comment)))


def _has_details(graded: PartGrade) -> bool:
    answer = graded.findings.answer
    return bool(
        graded.comment
        or (answer and answer.text)
        or standing(graded) == "failed"
        or violations(graded)
    )


def _answer(graded: PartGrade) -> Content:
    answer, manual = graded.findings.answer, graded.part.manual
    if not answer or not answer.text:
        return None
    text = wording.shortened(answer.text, 4000)
    is_prose = manual and manual.answer == "comment"
    return tag("p.lines", text) if is_prose else preformatted(text)


def _test(test: TestFindings, account: Html, *, is_open: bool) -> Html:
    tone = {"passed": "good", "failed": "bad"}.get(test.verdict, "none")
    title = _icon(tone), tag("span", test.name, " ", tag("span.quiet", _verdict(test)))
    if not account:
        return tag("li", tag("div.outcome", title))
    summary = tag("summary.outcome", title)
    return tag("li", tag("details", summary, account, open="" if is_open else None))


def _verdict(test: TestFindings) -> str:
    words = f"secret test, {test.verdict}" if test.show == "secret" else test.verdict
    if test.failure and test.failed_cases == test.cases > 1:
        words += " on every case"
    elif test.failure and 0 < test.failed_cases < test.cases:
        # A limit or a crash ends a test early, so more cases may be wrong than were seen to be.
        bound = "at least " if test.failure.kind in ("limit", "crash") else ""
        words += f" on {bound}{test.failed_cases:,} of {test.cases:,} cases"
    return f"{words}, but you keep its points" if test.followed_through else words


@lru_cache(maxsize=1024)  # a class has few distinct scores, and rounding fractions is slow
def _points(score: Fraction | None, most: Fraction) -> Html:
    return Html(f"<strong>{'?' if score is None else display(score)}</strong> / {display(most)}")


def _sign(graded: PartGrade) -> Html:
    stands = standing(graded)
    if stands in ("failed", "not started", "unanswered"):
        return _icon("mixed" if graded.findings.caused_by else "bad")
    if costly_violations(graded) or graded.deductions:
        return _icon("mixed")
    if stands == "marked":
        return _icon("good" if graded.score == graded.part.points else "mixed")
    return _icon("good" if stands == "passed" else "none")


@cache
def _icon(tone: str) -> Html:
    """Only ever beside words that say the same."""
    return Html(f'<i class="icon {tone}" aria-hidden="true"></i>')
