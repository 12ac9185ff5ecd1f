"""The pages in Chromium, where their content security policy is in force."""

from dataclasses import replace
from fractions import Fraction

import pytest

from grader.findings import Failure, Grid
from grader.reports.folder import ReportFolder
from tests.reports.grades import ASSIGNMENT, FILE, LATE, grade, part

ATTACK = "</pre><script>document.title = 'run'</script><img src=x onerror=\"document.title='run'\">"
WIDE = Failure(
    "wrong",
    "w" * 200,
    call=ATTACK,
    grids=(Grid("table", (("0",) * 16,) * 16),),
    expected="1" * 900,
    actual="2" * 900,
)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = ReportFolder(tmp_path_factory.mktemp("pages"))
    rows = [
        folder.save(grade(part("total", WIDE, behaviour="a"), name=ATTACK, sources={FILE: ATTACK})),
        folder.save(grade(id="late", name="Zoë Example", time=LATE)),
        folder.save(grade(id="lost", error="No room.")),
    ]
    right = folder.save(grade(id="s0"))
    rows += [replace(right, id=f"s{n}", score=Fraction(n, 10)) for n in range(1, 148)]
    folder.finish(ASSIGNMENT, rows)
    return folder.root


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 360, "height": 700})
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    yield page
    page.close()
    assert not complaints


def listed(page):
    return page.locator("#table tbody th a").all_text_contents()


@pytest.mark.parametrize("name", ["students/ada/report.html", "index.html"])
def test_a_page_is_styled_loads_nothing_runs_nothing_and_fits_a_phone(page, root, name):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((root / name).as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert requests == [page.url]
    assert page.title().startswith("The shop")
    assert ATTACK in page.inner_text("main")
    assert page.evaluate("getComputedStyle(document.body).margin") == "0px"
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_table_sorts_and_filters_the_whole_class(page, root):
    page.goto((root / "index.html").as_uri())
    assert page.inner_text("#shown") == "Showing 100 of 150"
    score = page.get_by_role("button", name="Score")
    score.click()
    assert listed(page)[:3] == ["late", "s1", "s2"]
    score.press("Enter")
    page.click("#more")
    assert (listed(page)[:2], listed(page)[-2:]) == (["s147", "s146"], ["late", "lost"])
    page.fill("#find", "ZOE")
    assert listed(page) == ["late"]
    page.fill("#find", "")
    page.select_option("#need", "error")
    assert listed(page) == ["lost"]
    page.click("#table tbody a")
    assert "No room." in page.inner_text("main")
