import contextlib
import threading

import pytest

from grader.review.backend import Backend
from grader.review.server import listen
from tests.marks.course import Course


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@contextlib.contextmanager
def new_page(browser):
    """Fails its test on any script error."""
    errors = []
    with browser.new_context() as context:
        context.set_default_timeout(120_000)  # a busy machine is no failure
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert errors == []


@pytest.fixture
def page(browser):
    with new_page(browser) as page:
        yield page


@pytest.fixture
def second_page(browser):
    with new_page(browser) as page:
        yield page


@pytest.fixture
def review(course, page):
    """Grades some hand-ins, opens the page on them, and gives its address."""
    server, address = listen(Backend(course.location))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()

    def show(*handins):
        course.grade(*handins)
        page.goto(address)
        page.locator("#answer").wait_for()
        return address

    yield show
    server.shutdown()
