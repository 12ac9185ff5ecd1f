"""Every link in the README and the manual leads to a file, and to a heading where it names one."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.M | re.S)


def anchors_of(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def is_broken(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return not target.exists() or (bool(anchor) and anchor not in anchors_of(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    without_code = re.sub(r"`[^`\n]*`", "", prose_of(page))
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", without_code)
    assert [link for link in links if is_broken(page, link)] == []


def test_a_missing_page_or_heading_is_noticed():
    assert not is_broken(PAGES[0], "docs/reports.md#resultjson")
    assert is_broken(PAGES[0], "docs/reports.md#no-such-heading")
    assert is_broken(PAGES[0], "docs/no-such-page.md")
