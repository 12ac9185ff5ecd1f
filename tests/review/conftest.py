import os
import shutil

import pytest

from tests.marks.course import Course

BROWSERS = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def without_browser(why):
    if os.environ.get("GRADER_REQUIRE_BROWSER") == "1":
        pytest.fail(f"GRADER_REQUIRE_BROWSER is set, but {why}", pytrace=False)
    pytest.skip(f"no browser to test with: {why}")


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not program:
        without_browser("chromium is not on PATH")
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError:
        without_browser("playwright is not installed")
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(executable_path=program)
        except Error as error:
            without_browser(f"{program} does not start: {error.message.splitlines()[0]}")
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """Fails its test on any script error."""
    errors = []
    with browser.new_context() as context:
        context.set_default_timeout(120_000)  # a busy machine is no failure
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert errors == []
