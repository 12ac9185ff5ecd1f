"""What the browser tests do and read as a marker."""

from grader.marks.file import MarksFile


def status_says(page, text):
    page.locator("#status", has_text=text).wait_for()


def settle(page):
    """Waits until every save has been answered, and the page takes keys."""
    page.wait_for_selector("#status:not(:has-text('Saving'))", state="attached")
    page.wait_for_selector("#marking:not([aria-busy=true])", state="attached")


def keys(page, text):
    page.keyboard.type(text)
    settle(page)


def refocus(page):
    with page.expect_response("**/class") as response:
        page.evaluate("dispatchEvent(new Event('focus'))")
    response.value.finished()


def open_dialog(page, student, button):
    page.click("#show-students")
    page.locator("#roll button", has_text=student).click()
    page.get_by_role("button", name=button, exact=True).click()


def fill_dialog(page, points, comment):
    page.fill("#editor [name=points]", points)
    page.fill("#editor [name=comment]", comment)
    keys(page, "\n")


def decide(page, student, button, *typed):
    open_dialog(page, student, button)
    fill_dialog(page, *typed)


def saved(course, action="mark"):
    """Each student's points and comment, from the marks file."""
    return {
        entry.student: (entry.mark.points, entry.mark.comment)
        for entry in MarksFile(course.root, course.assignment).read().entries()
        if entry.mark.action == action
    }
