"""Outcomes as JUnit XML, valid under Jenkins's `junit-10.xsd`, which GitLab and GitHub read too."""

from collections import Counter
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.ci.checkout_paths import in_workspace
from grader.ci.outcomes import Outcome
from grader.reports.plain import one_line
from grader.reports.wording import printable


def junit_xml(title: str, outcomes: Sequence[Outcome]) -> str:
    root = Element("testsuites", _totals(title, outcomes))
    suites: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        suites.setdefault(outcome.suite, []).append(outcome)
    for name, members in suites.items():
        suite = SubElement(root, "testsuite", _totals(name, members))
        suite.set("skipped", str(sum(outcome.state == "skipped" for outcome in members)))
        files = {in_workspace(outcome.file) for outcome in members} - {""}
        if len(files) == 1:  # the schema allows a suite a file, but not a case
            suite.set("file", one_line(files.pop()))
        suite.extend(map(_case, members, _distinct_names(members)))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _totals(name: str, outcomes: Sequence[Outcome]) -> dict[str, str]:
    return {
        "name": one_line(name),
        "tests": str(len(outcomes)),
        "failures": str(sum(outcome.state == "failed" for outcome in outcomes)),
        "errors": "0",
        "time": "0",
    }


def _distinct_names(outcomes: Sequence[Outcome]) -> list[str]:
    """GitLab keeps only the first of several tests whose names differ in no letter or digit."""
    copies: Counter[str] = Counter()
    names = []
    for outcome in outcomes:
        name = outcome.name
        while copies[_letters(name)]:
            copies[_letters(outcome.name)] += 1
            name = f"{outcome.name} ({copies[_letters(outcome.name)]})"
        copies[_letters(name)] += 1
        names.append(name)
    return names


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name))


def _case(outcome: Outcome, name: str) -> Element:
    case = Element("testcase", classname=one_line(outcome.suite), name=one_line(name), time="0")
    if outcome.state != "passed":
        tag = "failure" if outcome.state == "failed" else "skipped"
        reason = SubElement(case, tag, message=one_line(outcome.message))
        reason.text = printable(outcome.detail or outcome.message)
        file = in_workspace(outcome.file)
        if file and outcome.cell:
            reason.text += f"\n\nAt {one_line(file)}, cell {outcome.cell}, line {outcome.line}"
        elif file and outcome.line:
            reason.text += f"\n\nAt {one_line(file)}:{outcome.line}"
    return case
