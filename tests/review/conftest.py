import pytest

from tests.marks.course import Course


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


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
