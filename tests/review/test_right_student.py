"""Every mark and comment lands on the answer that it was meant for, and none is lost."""

from datetime import datetime, timezone

from tests.marks.course import handin
from tests.review.marker import decide, fill_dialog, keys, open_dialog, refocus, saved, settle

CLASS = [handin(id, answer=f"Answer of {id}.") for id in ("ada", "bo", "cy")]


def author(page):
    return page.inner_text("#authors")


def hold_saves(page):
    """Saves wait in the list that this gives, until the test lets them go."""
    waiting = []
    page.route("**/marks", lambda route: waiting.append(route))
    return waiting


def test_after_a_conflict_the_marker_is_on_that_answer_and_can_replace_its_mark(
    course, page, review
):
    review(*CLASS)
    first = author(page)
    page.keyboard.press("j")
    second = author(page)
    course.type_marks(f"{first},puzzle,2,Well put.", f"{second},puzzle,1")
    keys(page, "kcMine.\n0")
    assert (author(page), page.input_value("#points")) == (first, "2")
    assert f"the answer of {first}" in page.inner_text("#problem")
    assert "2 points, “Well put.”" in page.inner_text("#problem")
    keys(page, "0")
    assert saved(course) == {first: (0, "Mine."), second: (1, "")}
    assert page.is_hidden("#problem")


def test_a_late_refusal_takes_no_key_that_was_meant_for_the_next_answer(course, page, review):
    page.clock.install()
    review(*CLASS)
    page.clock.pause_at(datetime(2100, 1, 1, tzinfo=timezone.utc))
    first, waiting = author(page), hold_saves(page)
    course.type_marks(f"{first},puzzle,2")
    with page.expect_request("**/marks"):
        page.keyboard.press("0")
    page.clock.run_for(3000)
    waiting.pop().continue_()
    page.locator("#problem").wait_for()
    page.keyboard.press("1")
    assert (author(page), "ignored" in page.inner_text("#status")) == (first, True)
    assert (saved(course), waiting) == ({first: (2, "")}, [])


def test_a_refusal_does_not_pull_away_a_marker_who_is_typing(course, page, review):
    review(*CLASS)
    first, waiting = author(page), hold_saves(page)
    course.type_marks(f"{first},puzzle,2")
    with page.expect_request("**/marks"):
        page.keyboard.type("0cHalf")
    second = author(page)
    waiting.pop().continue_()
    page.locator("#problem").wait_for()
    assert (author(page), page.input_value("#comment")) == (second, "Half")
    page.get_by_role("button", name="Go to that answer").click()
    assert (author(page), page.input_value("#comment")) == (first, "")


def test_a_comment_that_a_refusal_gives_back_is_shown_before_it_can_be_saved(course, page, review):
    review(handin("ada"))
    waiting = hold_saves(page)
    course.type_marks("ada,puzzle,2")
    with page.expect_request("**/marks"):
        page.keyboard.type("cFirst.\n0cSecond.\n1")
    page.route("**/class", lambda route: waiting.append(route))
    with page.expect_request("**/class"):
        waiting.pop().continue_()
    shown = page.input_value("#comment")
    page.keyboard.press("2")
    assert page.input_value("#comment") == shown
    page.unroute_all(behavior="ignoreErrors")


def test_the_dialog_shows_the_other_s_values_and_keeps_the_marker_s(course, page, review):
    review(*CLASS)
    open_dialog(page, "ada", "Override total")
    course.type_marks("ada,total,3,Agreed in class.")
    fill_dialog(page, "5", "Nearly.")
    page.locator("#editor-problem").wait_for()
    assert "3 points, “Agreed in class.”" in page.inner_text("#editor-problem")
    keys(page, "\n")
    assert saved(course, "override") == {"ada": (5, "Nearly.")}


def test_a_comment_on_a_marked_answer_waits_for_its_points(course, page, review):
    course.grade(handin("ada", answer="At first."))
    course.type_marks("ada,puzzle,1")
    review(*CLASS)
    page.locator("#strip button", has_text="!").click()
    keys(page, "cBetter.\n")
    assert (author(page), saved(course)) == ("ada", {"ada": (1, "")})
    assert "has changed" in page.inner_text("#caution")
    keys(page, "2")
    assert saved(course) == {"ada": (2, "Better.")}

    page.locator("#strip .done").click()
    keys(page, "cMuch.\n\n")  # a second Enter keeps the points
    assert saved(course) == {"ada": (2, "Much.")}
    second = author(page)
    page.keyboard.type("p1.5")
    page.keyboard.press("Tab")
    keys(page, "Close.\n")
    assert saved(course)[second] == (1.5, "Close.")


def test_one_student_s_comment_never_reaches_another(course, page, review):
    review(handin("ada"), handin("bo"), handin("cy"), handin("di", answer="It sorts."))
    decide(page, "ada", "Override puzzle", "2", "Private: illness.")
    decide(page, "bo", "Mark puzzle", "1", "Private: see me.")
    decide(page, "di", "Mark puzzle", "1", "Private: well done.")
    open_dialog(page, "cy", "Override puzzle")
    suggested = page.inner_html("#reasons")
    page.keyboard.press("Escape")
    page.click("#show-answers")
    assert "Private" not in page.input_value("#comment") + page.inner_text("#reusable") + suggested
    keys(page, "0")
    assert saved(course) == {
        "ada": (0, ""),
        "bo": (0, "Private: see me."),
        "cy": (0, ""),
        "di": (1, "Private: well done."),
    }
    assert "Private" not in str(course.result("cy")) + page.inner_text("#reusable")


def test_a_failed_undo_stops_the_undos_after_it(course, page, review):
    review(*CLASS)
    first = author(page)
    keys(page, "1")
    second = author(page)
    keys(page, "2")
    course.type_marks(f"{first},puzzle,1", f"{second},puzzle,0")
    for undos in ("uu", "u"):
        keys(page, undos)
        assert saved(course) == {first: (1, ""), second: (0, "")}
    page.get_by_role("button", name="further back").click()
    keys(page, "u")
    assert saved(course) == {second: (0, "")}


def test_deductions_add_up_and_an_undone_removal_keeps_staff_s_columns(course, page, review):
    header = "student,part,points,comment,action,Marker"
    course.type_marks("ada,total,1,No working.,deduct,Kim", header=header)
    review(*CLASS)
    decide(page, "ada", "Deduct total", "2", "No tests.")
    assert course.scores()["ada"] == "5"
    page.locator(".decision", has_text="No working.").get_by_text("Remove").dblclick()
    settle(page)
    assert course.scores()["ada"] == "6"
    keys(page, "u")
    assert "ada,total,1,No working.,deduct,Kim" in course.marks.read_text(encoding="utf-8")
    page.locator(".decision", has_text="No working.").get_by_text("Edit").click()
    fill_dialog(page, "3", "None shown.")
    assert "ada,total,3,None shown.,deduct,Kim" in course.marks.read_text(encoding="utf-8")
    assert course.scores()["ada"] == "3"


def test_the_place_the_typing_and_the_reuse_keys_outlast_moves_and_reloads(course, page, review):
    review(*CLASS)
    keys(page, "jjcLast.\n1cFirst.\n2")
    offered = page.inner_text("#reusable")
    page.locator("#strip .done").last.click()
    place = author(page)
    keys(page, "cDraft.\nkj")
    assert page.input_value("#comment") == "Draft."
    course.type_marks(f"{place},puzzle,0,A colleague's.")
    refocus(page)
    page.locator("#choices [aria-pressed=true]", has_text="0").wait_for()
    assert page.input_value("#comment") == "Draft."
    page.reload()
    page.locator("#answer").wait_for()
    assert (author(page), page.input_value("#comment")) == (place, "Draft.")
    assert page.inner_text("#reusable") == offered

    page.click("#show-students")
    page.keyboard.press("j")
    page.reload()
    assert page.inner_text("#student h2").startswith("bo")


def test_a_double_click_is_one_step(course, page, review):
    review(*CLASS)
    page.locator("#choices button").last.dblclick()
    settle(page)
    assert len(saved(course)) == 1
    open_dialog(page, "ada", "Override total")
    page.fill("#editor [name=points]", "5")
    page.fill("#editor [name=comment]", "Nearly.")
    page.locator("#editor .primary").dblclick()
    settle(page)
    keys(page, "u")
    assert (len(saved(course)), saved(course, "override")) == (1, {})


def test_marks_that_an_old_copy_dropped_are_named_and_restored(course, page, review):
    review(*CLASS)
    first = author(page)
    keys(page, "2")
    course.marks.write_bytes(b"")
    refocus(page)
    page.locator("#lost", has_text=f"{first}, puzzle: mark 2").wait_for()
    page.click("#restore-lost")
    page.locator("#lost").wait_for(state="hidden")
    assert course.scores()[first] == "10"


def test_an_extension_that_ends_before_the_deadline_is_pointed_out(course, page, review):
    review(handin("ada", time=datetime(2030, 3, 1, 12, tzinfo=timezone.utc)))
    open_dialog(page, "ada", "Extend the deadline")
    keys(page, "2030-02-03 22:00\n")
    assert "ends before the class's deadline" in page.inner_text("#student")
    assert course.scores() == {"ada": "8"}
