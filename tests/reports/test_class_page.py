from dataclasses import replace
from fractions import Fraction

import pytest

from grader.findings import Failure, Grid, Violation
from grader.reports.class_page import class_page
from grader.reports.mistakes import group_mistakes, mistakes_of
from grader.reports.rows import row_of
from grader.scoring.marks import Mark, StudentMarks
from tests.reports.grades import ASSIGNMENT, COSTLY, FILE, LATE, WRONG, grade, part
from tests.reports.pages import Page


def groups(**students):
    found = group_mistakes({id: mistakes_of(graded) for id, graded in students.items()})
    return [(group.title, group.parts, group.students) for group in found]


def misusing(behaviour, *misuses):
    violations = tuple(
        Violation("abstract", function, FILE, line, f"`{function}` {how}. Open it first.")
        for line, (function, how) in enumerate(misuses, 1)
    )
    failure = Failure("misuse", violations[0].message)
    return grade(part("total", failure, violations=violations, behaviour=behaviour))


def test_breaks_of_an_abstraction_are_grouped_by_what_was_done():
    assert groups(
        ada=misusing("a", ("total", "indexes a sum")),
        bo=misusing("a", ("total", "calls a sum")),
        cy=misusing("b", ("add", "indexes a sum"), ("total", "indexes a sum")),
    ) == [
        ("In `total`: A function indexes a sum.", ("total",), ("ada", "cy")),
        ("`total` calls a sum.", ("total",), ("bo",)),
    ]


def test_one_line_that_breaks_a_rule_in_several_parts_is_one_mistake():
    ids = ("average", "total", "receipt")
    ((_, parts, _),) = groups(ada=grade(*(part(id, violations=(COSTLY,)) for id in ids)))
    assert parts == ids


def test_one_helper_that_fails_several_parts_is_one_mistake():
    source = "def add(p): pass\ndef average(p): add(p)\ndef total(p): add(p)\ndef receipt(p): p\n"
    ids = ("average", "total", "receipt")
    graded = grade(*(part(id, WRONG, behaviour=id) for id in ids), sources={FILE: source})
    parts = [
        replace(each, part=replace(each.part, functions=(each.part.id,))) for each in graded.parts
    ]
    graded = replace(graded, parts=tuple(parts))
    assert [group[1:] for group in groups(ada=graded, bo=graded)] == [
        (("average", "total"), ("ada", "bo")),
        (("receipt",), ("ada", "bo")),
    ]


@pytest.mark.parametrize(
    ("fields", "title"),
    [
        (
            {"call": "total(table)", "grids": (Grid("table", (("1",),)),)},
            "`total(table)` gives `2`, not `3`.",
        ),
        (
            {"about": "output", "expected": "Sum:\n3\n", "actual": "Sum:\n2\n"},
            "`total([1, 2])` prints `2`, not `3`.",
        ),
        ({"kind": "error", "message": "`add` stopped."}, "In `total`: `add` stopped."),
    ],
)
def test_a_title_tells_the_case(fields, title):
    assert groups(ada=grade(part("total", replace(WRONG, **fields), behaviour="a")))[0][0] == title


def test_the_table_shows_what_was_taken_from_the_total():
    fined = grade(id="fined", marks=StudentMarks((Mark("deduct", "", Fraction(2), "Why."),)))
    rows = list(map(row_of, [fined, grade(id="late", time=LATE)]))
    page = Page(class_page(ASSIGNMENT, rows, ()))
    assert "Deducted" in page.texts("button")
    assert page.texts("td.some") == ["2", "19"]


@pytest.mark.parametrize("has_similar", [True, False])
def test_the_page_links_to_similar_hand_ins_when_there_is_such_a_page(has_similar):
    links = Page(class_page(ASSIGNMENT, [], (), has_similar=has_similar)).find("a")
    assert ("staff/similar.html" in [link["href"] for link in links]) == has_similar
