"""What the class page says. It is for staff, and shows what secret tests found."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple
from urllib.parse import quote

from grader.intake.model import Person
from grader.reports.mistakes import MistakeGroup, group_mistakes
from grader.reports.rows import NEEDS, Need, Row, by_need
from grader.reports.view.charts import Bar, PassRate, histogram, pass_rates
from grader.reports.view.class_repairs import RepairGroup, near_misses, same_repairs
from grader.reports.view.evidence import Evidence, evidence_of
from grader.reports.view.files import Listings
from grader.reports.view.links import StudentLink
from grader.reports.wording import roster_id
from grader.scoring.points import display
from grader.spec.model import AssignmentSpec, Part

_MOST_MISTAKES = 200
_SHORT_LIST = 8
_PRESSING: tuple[Need, ...] = ("error", "unreadable", "rejected", "ambiguous", "stale")


@dataclass(frozen=True)
class NeedView:
    id: str
    need: Need | None  # None for those who handed nothing in, and so are not in the table
    title: str
    students: tuple[tuple[StudentLink, str], ...]  # each with the details
    advice: str = ""

    @property
    def is_pressing(self) -> bool:
        return self.need in _PRESSING

    @property
    def is_open(self) -> bool:
        return self.is_pressing and len(self.students) <= _SHORT_LIST

    @property
    def has_details(self) -> bool:
        return any(detail for _, detail in self.students)


@dataclass(frozen=True)
class MistakeView:
    id: str
    title: str
    message: str  # empty when the title says it
    parts: tuple[str, ...]
    evidence: tuple[Evidence, ...]
    students: tuple[StudentLink, ...]


class TableCell(NamedTuple):
    text: str
    tone: Literal["", "some", "none", "bad"] = ""
    hint: str = ""


@dataclass(frozen=True)
class TableRow:
    student: StudentLink
    name: str
    contacts: str
    needs: str  # joined by commas
    cells: tuple[TableCell, ...]  # the status, the score, each part, and what was deducted


@dataclass(frozen=True)
class ClassView:
    title: str
    max_score: Fraction
    graded: int
    waiting: int
    median: Fraction | None
    mean: Fraction | None
    bars: tuple[Bar, ...]
    rates: tuple[PassRate, ...]
    needs: tuple[NeedView, ...]
    mistakes: tuple[MistakeView, ...]  # the most common of `mistake_count`
    mistake_count: int
    near_misses: tuple[RepairGroup, ...]
    same_repairs: tuple[RepairGroup, ...]
    part_ids: tuple[str, ...]
    students: tuple[TableRow, ...]
    confinement: str
    has_similar: bool


def class_view(
    assignment: AssignmentSpec, rows: Sequence[Row], missing: Sequence[Person], has_similar: bool
) -> ClassView:
    links = {row.id: _link(row.id) for row in rows}
    graded = [row for row in rows if row.status == "graded"]
    scores = sorted((row.score for row in graded if row.score is not None), key=float)
    mistakes = group_mistakes({row.id: row.mistakes for row in rows})
    parts = assignment.parts
    return ClassView(
        title=assignment.title,
        max_score=assignment.max_score,
        graded=len(scores),
        waiting=sum(bool(row.waiting) for row in rows),
        median=statistics.median(scores) if scores else None,
        mean=statistics.mean(scores) if scores else None,
        bars=histogram(scores, assignment.max_score),
        rates=pass_rates(assignment, graded),
        needs=_needs(assignment, rows, missing, links),
        mistakes=tuple(_mistake(group, links) for group in mistakes[:_MOST_MISTAKES]),
        mistake_count=len(mistakes),
        near_misses=near_misses(rows, links),
        same_repairs=same_repairs(rows, links),
        part_ids=tuple(part.id for part in parts),
        students=tuple(_table_row(row, links[row.id], parts) for row in rows),
        confinement=", ".join(sorted({row.confinement for row in rows} - {""})),
        has_similar=has_similar,
    )


def _link(id: str) -> StudentLink:
    return StudentLink(id, f"staff/reports/{quote(id, safe='', errors='replace')}.html")


def _needs(
    assignment: AssignmentSpec,
    rows: Sequence[Row],
    missing: Sequence[Person],
    links: dict[str, StudentLink],
) -> tuple[NeedView, ...]:
    advice = {"waiting": f"Mark the answers with `grader review {assignment.name}`."}
    groups = []
    for need, found in by_need(rows).items():
        students = tuple((links[row.id], detail.strip()) for row, detail in found)
        id = f"need-{need.replace(' ', '-')}"
        groups.append(NeedView(id, need, NEEDS[need], students, advice.get(need, "")))
    if missing:
        absent = tuple(map(_absent, missing))
        groups.append(NeedView("need-hand-in", None, "Nothing handed in", absent))
    return tuple(groups)


def _absent(person: Person) -> tuple[StudentLink, str]:
    id = roster_id(person)
    return StudentLink(id), "" if person.name == id else person.name


def _mistake(group: MistakeGroup, links: dict[str, StudentLink]) -> MistakeView:
    failure = group.example.failure
    return MistakeView(
        f"mistake-{group.id}",
        group.title,
        "" if failure.message in group.title else failure.message,
        group.parts,
        evidence_of(failure, Listings({})),
        tuple(links[id] for id in group.students),
    )


def _table_row(row: Row, link: StudentLink, parts: Sequence[Part]) -> TableRow:
    status: str = "waiting" if row.waiting else row.status
    if row.late:
        status += ", late"
    lost = row.deducted + row.would_earn if row.would_earn else row.deducted
    cells = (
        TableCell(status, "" if row.status == "graded" else "bad"),
        TableCell("" if row.score is None else display(row.score)),
        *(_part_cell(row, part) for part in parts),
        TableCell(display(lost), "some") if lost else TableCell(""),
    )
    contacts = [text for one in row.people for text in (one.email, one.student_id) if text]
    needs = dict.fromkeys(flag.need for flag in row.flags)
    return TableRow(link, row.name, " ".join(contacts), ",".join(needs), cells)


def _part_cell(row: Row, part: Part) -> TableCell:
    score = row.scores.get(part.id)
    if score is not None:
        return _scored_cell(score.as_integer_ratio(), part.points.as_integer_ratio(), part.bonus)
    if row.status == "graded" and part.id in row.scores:
        return TableCell("?", "none", "Waiting for a marker")
    return TableCell("")


# A class has few distinct scores, and ints hash far faster than fractions.
@lru_cache(maxsize=4096)
def _scored_cell(score: tuple[int, int], most: tuple[int, int], is_bonus: bool) -> TableCell:
    points = Fraction(*score)
    if points >= Fraction(*most):
        return TableCell(display(points))
    if points:
        return TableCell(display(points), "some")
    return TableCell("0", "none" if is_bonus else "bad")
