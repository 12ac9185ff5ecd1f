"""The pages in Chromium and Firefox, where their content security policy is in force."""

from dataclasses import replace
from fractions import Fraction

import pytest

from grader.findings import Failure, Grid
from grader.reports.class_page import class_page
from grader.reports.rows import row_of
from grader.reports.student import student_page
from tests.reports.grades import ASSIGNMENT, FILE, LATE, grade, part
from tests.reports.tabs import ChromiumTab, firefox_tab

pytestmark = pytest.mark.slow

ATTACK = "</pre><script>document.title = 'run'</script><img src=x onerror=\"document.title='run'\">"
WIDE = Failure(
    "wrong",
    "w" * 60,
    call=ATTACK,
    grids=(Grid("table", (("0",) * 16,) * 16),),
    expected="1" * 900,
    actual="2" * 900,
)
PAGES = ["report.html", "index.html"]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("pages")
    hostile = grade(part("total", WIDE, behaviour="a"), name=ATTACK, sources={FILE: ATTACK})
    lost = grade(id="lost", error="No room.")
    rows = [row_of(hostile), row_of(grade(id="late", name="Zoë Example", time=LATE)), row_of(lost)]
    right = row_of(grade(id="s0"))
    rows += [replace(right, id=f"s{n}", score=Fraction(n, 10)) for n in range(1, 148)]
    (root / "staff/reports").mkdir(parents=True)
    pages = {
        "index.html": class_page(ASSIGNMENT, rows, ()),
        "report.html": student_page(hostile),
        "wide.html": student_page(grade(part("total", WIDE))),
        "staff/reports/lost.html": student_page(lost, staff=True),
        "staff/reports/s147.html": student_page(grade(id="s147"), staff=True),
    }
    for name, page in pages.items():
        (root / name).write_text(page, encoding="utf-8")
    return root


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def any_tab(request):
    if request.param == "firefox":
        with firefox_tab() as tab:
            yield tab
    else:
        yield ChromiumTab(request.getfixturevalue("browser"))


@pytest.fixture
def tab(any_tab):
    any_tab.visit("about:blank")
    any_tab.resize(360, 640)
    return any_tab


def listed(tab):
    return tab.evaluate("[...document.querySelectorAll('tbody th a')].map(a => a.textContent)")


def of(tab, selector, expression):
    return tab.evaluate(f"document.querySelector({selector!r}).{expression}")


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_styled_runs_nothing_and_fits_a_phone(tab, root, name):
    tab.visit((root / name).as_uri())
    tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert tab.evaluate("document.title").startswith("The shop")
    assert ATTACK in of(tab, "main", "innerText")
    assert tab.evaluate("getComputedStyle(document.body).margin") == "0px"
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize("name", PAGES)
def test_a_page_loads_nothing_and_breaks_no_policy(browser, root, name):
    page, requests, complaints = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.goto((root / name).as_uri())
    assert (requests, complaints) == ([page.url], [])


def test_expected_and_actual_are_on_a_phones_first_screen(tab, root):
    tab.visit((root / "wide.html").as_uri())
    for mark in ("mark.wanted", "mark.given"):
        assert 0 < of(tab, mark, "getClientRects()[0].bottom") < 640


def test_the_table_sorts_and_filters_the_whole_class(tab, root):
    tab.resize(1100, 640)
    tab.visit((root / "index.html").as_uri())
    assert of(tab, "#shown", "value") == "Showing 100 of 150"
    tab.click("[data-key=score] button")
    assert listed(tab)[:3] == ["late", "s1", "s2"]
    tab.click("[data-key=score] button")
    tab.click("#more")
    assert (listed(tab)[:2], listed(tab)[-2:]) == (["s147", "s146"], ["late", "lost"])
    tab.choose("#need", "error")
    assert listed(tab) == ["lost"]
    tab.choose("#need", "")
    tab.type("#find", "ZOE")
    assert listed(tab) == ["late"]


def test_back_and_reload_bring_back_the_filter_the_sort_and_the_open_groups(tab, root):
    def state():
        groups = tab.evaluate("[...document.querySelectorAll('details[open]')].map(d => d.id)")
        return listed(tab), of(tab, "#need", "value"), of(tab, "#find", "value"), groups

    tab.resize(1100, 640)
    tab.visit((root / "index.html").as_uri())
    tab.click("#need-error summary")
    tab.click("[id^=mistake-] summary")
    tab.click("[data-key=score] button")
    tab.click("[data-key=score] button")
    tab.type("#find", "s14")
    before = state()
    assert before[0][:2] == ["s147", "s146"]
    assert [group.partition("-")[0] for group in before[3]] == ["need", "mistake"]
    tab.click("tbody th a")
    tab.back()
    assert state() == before
    tab.reload()
    assert state() == before

    tab.visit((root / "index.html").as_uri() + "#show=late")  # nobody has that need
    assert (len(listed(tab)), of(tab, "#need", "value")) == (100, "")
    tab.choose("#need", "error")
    tab.click("tbody th a")
    assert "No room." in of(tab, "main", "innerText")
    tab.back()
    assert state()[:2] == (["lost"], "error")


def test_the_tables_headings_stay_in_view(tab, root):
    tab.visit((root / "index.html").as_uri())
    of(tab, "tbody tr:nth-child(90) th a", "scrollIntoView({block: 'center'})")
    assert 0 <= of(tab, "[data-key=score]", "getBoundingClientRect().top") < 320


def test_print_shows_every_row_and_who_needs_a_person(tab, root):
    tab.visit((root / "index.html").as_uri())
    closed = "document.querySelectorAll('.needs details:not([open])').length"
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert (tab.evaluate(closed), len(listed(tab))) == (0, 150)
    tab.evaluate("dispatchEvent(new Event('afterprint'))")
    assert (tab.evaluate(closed), len(listed(tab))) == (1, 100)
