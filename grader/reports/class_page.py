"""`index.html`: the whole class, for staff."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from urllib.parse import quote

from grader.intake.model import Person
from grader.reports.charts import histogram, meter
from grader.reports.evidence import facts
from grader.reports.markup import Content, Html, definitions, document, prose, section, tag
from grader.reports.rows import NEEDS, Mistake, Need, Row, by_need
from grader.reports.wording import counted, headline, opens_with, roster_id
from grader.scoring.points import display
from grader.spec.model import Assignment, Part

_FIRST_ROWS = 100  # laying out a table is what takes time, so the rest are hidden until wanted
_MOST_MISTAKES = 200
_SHORT_LIST = 8
_WAITING = tag("td.none", "?", title="Waiting for a marker")
_PRESSING: tuple[Need, ...] = ("error", "unreadable", "rejected", "ambiguous", "stale")


def class_page(assignment: Assignment, rows: Sequence[Row], missing: Sequence[Person]) -> str:
    links = {row.id: _link(row) for row in rows}
    graded = [row for row in rows if row.status == "graded"]
    scores = sorted((row.score for row in graded if row.score is not None), key=float)
    levels = ", ".join(sorted({row.confinement for row in rows} - {""}))
    body = tag(
        "main",
        tag(
            "header",
            tag("h1", assignment.title),
            tag("p.who", "For staff only: this page shows secret tests and every student."),
            _figures(assignment, rows, scores),
        ),
        _charts(assignment, graded, scores),
        _needs(assignment, rows, missing, links),
        _mistakes(rows, links),
        _students(assignment, rows, links),
        levels and tag("footer.quiet", f"Confinement of students' code: {levels}."),
    )
    return document(f"{assignment.title}: the class", body, style="class.css", script="class.js")


def _link(row: Row) -> Html:
    return tag("a", row.id, href=f"staff/reports/{quote(row.id, safe='', errors='replace')}.html")


def _figures(assignment: Assignment, rows: Sequence[Row], scores: Sequence[Fraction]) -> Html:
    out_of = tag("span", f" / {display(assignment.max_score)}")
    waiting = sum(bool(row.waiting) for row in rows)
    return definitions(
        "dl.figures",
        [
            ("Hand-ins", f"{len(rows):,}"),
            ("Graded", f"{len(scores):,}"),
            ("Waiting for a marker", f"{waiting:,}" if waiting else ""),
            ("Median", (display(statistics.median(scores)), out_of) if scores else ""),
            ("Mean", (display(statistics.mean(scores)), out_of) if scores else ""),
        ],
    )


def _charts(assignment: Assignment, graded: Sequence[Row], scores: Sequence[Fraction]) -> Content:
    if not scores:
        return None
    return tag("div.charts", _distribution(assignment, scores), _rates(assignment, graded))


def _distribution(assignment: Assignment, scores: Sequence[Fraction]) -> Html:
    caption = tag(
        "p.quiet", "Graded hand-ins by points so far. A bar starts at the number below it."
    )
    chart = histogram(scores, assignment.max_score)
    return section("scores", "Scores", tag("div.card", chart, caption))


def _rates(assignment: Assignment, graded: Sequence[Row]) -> Content:
    passes = Counter(part for row in graded for part in row.correct)
    lines = [
        tag(
            "tr",
            tag("th", _part_name(part), scope="row"),
            tag("td", meter(passes[part.id], len(graded))),
            tag("td.points", _percent(passes[part.id], len(graded))),
            title=f"{passes[part.id]:,} of {len(graded):,}",
        )
        for part in assignment.parts
        if not part.manual
    ]
    caption = tag("p.quiet", "Graded hand-ins that pass all of a part's tests, design aside.")
    table = tag("table.rates", lines, aria_labelledby="rates")
    return lines and section("rates", "Pass rate by part", tag("div.card", table, caption))


def _percent(count: int, whole: int) -> str:
    """Only none is 0%, and only all is 100%."""
    percent = round(100 * count / whole)
    return f"{min(max(percent, 1), 99) if 0 < count < whole else percent}%"


def _part_name(part: Part) -> Content:
    return tag("code", part.id), tag("span.quiet", " bonus") if part.bonus else None


def _needs(
    assignment: Assignment, rows: Sequence[Row], missing: Sequence[Person], links: dict[str, Html]
) -> Html:
    groups = []
    for need, students in by_need(rows).items():
        items = [
            tag("li", links[row.id], detail.strip() and (" ", prose(detail)))
            for row, detail in students
        ]
        brief = not any(detail.strip() for _, detail in students)
        listed: Content = tag("ul.names" if brief else "ul", items)
        if need == "waiting":
            command = tag("code", f"grader review {assignment.name}")
            listed = tag("p", "Mark the answers with ", command, "."), listed
        groups.append(_group(NEEDS[need], len(items), listed, pressing=need in _PRESSING))
    if missing:
        absent = (
            tag("li", " ".join(dict.fromkeys((roster_id(each), each.name)))) for each in missing
        )
        groups.append(_group("Nothing handed in", len(missing), tag("ul", absent), pressing=False))
    return section(
        "needs", "Needs a person", tag("div.card.groups", groups or tag("p", "Nothing."))
    )


def _group(title: Content, count: int, content: Content, *, pressing: bool) -> Html:
    badge = tag("span.count.bad" if pressing else "span.count", f"{count:,}")
    return tag(
        "details",
        tag("summary", badge, " ", tag("span", title)),
        tag("div", content),
        open="" if pressing and count <= _SHORT_LIST else None,
    )


def _mistakes(rows: Sequence[Row], links: dict[str, Html]) -> Content:
    alike: dict[tuple[str, str], list[tuple[str, Mistake]]] = defaultdict(list)
    for row in rows:
        for mistake in row.mistakes:
            alike[mistake.part, mistake.behaviour].append((row.id, mistake))
    ranked = sorted(alike.values(), key=len, reverse=True)
    groups = []
    for students in ranked[:_MOST_MISTAKES]:
        smallest = min((mistake for _, mistake in students), key=_size)
        who = tag("ul.names", (tag("li", links[id]) for id, _ in students))
        content = facts(smallest.failure, {}, whose="Their"), who
        groups.append(_group(_title(smallest), len(students), content, pressing=False))
    if rarer := groups[_SHORT_LIST:]:
        groups[_SHORT_LIST:] = [_group("Less common mistakes", len(rarer), rarer, pressing=False)]
    about = "Students are grouped when they fail the same cases alike, or break the same rule."
    if len(ranked) > _MOST_MISTAKES:
        about += f" These are the {_MOST_MISTAKES} largest of {len(ranked):,} groups."
    return groups and section(
        "mistakes", "Common mistakes", tag("p.quiet", about), tag("div.card.groups", groups)
    )


def _title(mistake: Mistake) -> Content:
    message = headline(mistake.failure)
    part = None if opens_with(message, mistake.part) else (tag("code", mistake.part), " ")
    return part, prose(message)


def _size(mistake: Mistake) -> int:
    failure = mistake.failure
    cells = sum(
        cell not in ("", "0") for grid in failure.grids for row in grid.rows for cell in row
    )
    return len(failure.call) + len(failure.typed) + cells


def _students(assignment: Assignment, rows: Sequence[Row], links: dict[str, Html]) -> Html:
    parts, maximum = assignment.parts, assignment.max_score
    titles: list[Content] = [
        "Student",
        "Status",
        "Score",
        *(tag("span", part.id) for part in parts),
    ]
    head = (tag("th", tag("button", title, type="button"), scope="col") for title in titles)
    lines = [
        tag(
            "tr",
            tag("th", links[row.id], row.name and tag("span", " ", row.name), scope="row"),
            _status(row.status, row.late, bool(row.waiting)),
            _cell(row.score, maximum),
            Html("".join(_part_cell(row, part) for part in parts)),
            data_needs=",".join({flag.need: None for flag in row.flags}) or None,
            hidden="" if index >= _FIRST_ROWS else None,
        )
        for index, row in enumerate(rows)
    ]
    arisen = {flag.need for row in rows for flag in row.flags}
    options = (tag("option", title, value=need) for need, title in NEEDS.items() if need in arisen)
    controls = tag(
        "div.controls",
        tag("label", "Find ", tag("input", id="find", type="search", placeholder="Name or ID")),
        tag(
            "label", "Show ", tag("select", tag("option", "Everyone", value=""), options, id="need")
        ),
        tag("output.quiet", counted(len(rows), "hand-in"), id="shown"),
        tag("a", "grades.csv", href="grades.csv"),
    )
    table = tag("table", tag("thead", tag("tr", head)), tag("tbody", lines), id="table")
    return section(
        "students",
        "Students",
        controls,
        tag("div.card.scroll", table, tabindex=0, role="group", aria_labelledby="students"),
        tag("button.more", "Show more", id="more", type="button", hidden="", data_step=_FIRST_ROWS),
    )


@lru_cache
def _status(status: str, late: bool, waiting: bool) -> Html:
    words = ["waiting" if waiting else status, *(["late"] if late else [])]
    return tag("td" if status == "graded" else "td.bad", ", ".join(words))


def _part_cell(row: Row, part: Part) -> Html:
    if row.status == "graded" and part.id in row.scores and row.scores[part.id] is None:
        return _WAITING
    return _cell(row.scores.get(part.id), part.points, optional=part.bonus)


def _cell(score: Fraction | None, most: Fraction, *, optional: bool = False) -> Html:
    if score is None:
        return tag("td")
    return _scored_cell(score.as_integer_ratio(), most.as_integer_ratio(), optional)


# A class has few distinct scores, and ints hash far faster than fractions.
@lru_cache(maxsize=4096)
def _scored_cell(score: tuple[int, int], most: tuple[int, int], optional: bool) -> Html:
    points = Fraction(*score)
    if points >= Fraction(*most):
        return tag("td", display(points))
    return tag("td.some" if points else "td.none" if optional else "td.bad", display(points))
