from datetime import datetime, timezone

from tests.marks.course import by, handin
from tests.review.marker import status_says

HOSTILE = '<img src=x onerror="window.ran = 1"></pre><script>window.ran = 1</script>'


def test_identical_answers_are_marked_once_and_undone_together(course, page, review):
    review(handin("ada"), handin("bo"), handin("cy", answer="It sorts."), handin("di", answer=""))
    assert "0 of 2 different answers marked" in page.inner_text("#progress")
    assert "Finds the dearest item." in page.inner_text("#model")

    page.keyboard.type("cSay which.\n1")
    assert page.inner_text("#answer") == "It sorts."
    page.keyboard.press("a")
    status_says(page, "Saved")
    assert course.scores() == {"ada": "9", "bo": "9", "cy": "9", "di": "8"}
    assert course.result("cy")["parts"][1]["comment"] == "Say which."

    page.keyboard.type("p0,5\nuuu")
    status_says(page, "Undone: 1 point on puzzle for 2 students")
    assert course.scores() == {"ada": "8", "bo": "8", "cy": "8", "di": "8"}
    assert course.sheet()["ada"]["waiting"] == "2"


def test_a_colleague_s_mark_is_shown_and_not_overwritten(course, page, review):
    review(handin("ada"))
    course.type_marks("ada,puzzle,2")
    page.keyboard.press("0")
    page.locator("#problem", has_text="Someone else").wait_for()
    page.locator("#choices [aria-pressed=true]", has_text="2").wait_for()
    assert course.scores() == {"ada": "10"}


def test_an_extension_and_a_deduction(course, page, review):
    review(handin("ada", time=datetime(2030, 3, 2, 12, tzinfo=timezone.utc)))
    page.click("#show-students")
    page.get_by_role("button", name="Extend the deadline").click()
    page.keyboard.type("next week\n")
    page.locator("#editor-problem", has_text="not a time").wait_for()
    page.get_by_label("New deadline").fill("2030-03-02 13:00")
    page.keyboard.press("Enter")
    status_says(page, "Saved: Extend")
    page.get_by_role("button", name="Deduct total").click()
    page.keyboard.type("3")
    page.keyboard.press("Tab")
    page.keyboard.type("No working.\n")
    status_says(page, "Saved: Deduct")
    assert (page.inner_text("#total"), course.scores()) == ("5 / 10", {"ada": "5"})


def test_hidden_names_are_nowhere_on_the_page(page, review):
    review(handin("aquill", code="# Ada Quill", **by({"name": "Ada Quill"})))
    assert "Ada Quill" in page.inner_text("body")
    page.keyboard.press("h")
    assert "quill" not in page.inner_text("body").lower()
    page.click("#show-students")
    page.locator("#sources summary").wait_for()
    assert "quill" not in page.inner_text("body").lower()


def test_a_student_s_markup_stays_text(page, review):
    review(handin("ada", answer=HOSTILE, code=HOSTILE, **by({"name": HOSTILE})))
    assert page.inner_text("#answer") == page.inner_text("#authors") == HOSTILE
    page.click("#show-students")
    assert HOSTILE in page.inner_text("#sources pre")
    assert page.locator("body img, body script").count() == 0
    assert page.evaluate("window.ran") is None


def test_namesakes_are_told_apart_by_their_ids(page, review):
    review(*(handin(id, **by({"name": "Ada Quill"})) for id in ("quill-1", "quill-2")))
    assert "quill-1, quill-2" in page.inner_text("body")
