"""Outcomes as JUnit XML, in the form that GitLab and GitHub's test reporters read."""

from collections import Counter
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.ci.outcomes import Outcome
from grader.ci.workspace import in_workspace
from grader.reports.plain import one_line
from grader.reports.wording import printable


def junit_xml(title: str, outcomes: Sequence[Outcome]) -> str:
    root = Element("testsuites", _totals(title, outcomes))
    for name in dict.fromkeys(outcome.suite for outcome in outcomes):
        members = [outcome for outcome in outcomes if outcome.suite == name]
        suite = SubElement(root, "testsuite", _totals(name, members))
        seen: Counter[str] = Counter()
        for outcome in members:
            # GitLab keeps only the first of several tests with one name.
            seen[outcome.name] += 1
            copy = f" ({seen[outcome.name]})" if seen[outcome.name] > 1 else ""
            suite.append(_case(outcome, outcome.name + copy))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _totals(name: str, outcomes: Sequence[Outcome]) -> dict[str, str]:
    states = Counter(outcome.state for outcome in outcomes)
    return {
        "name": one_line(name),
        "tests": str(len(outcomes)),
        "failures": str(states["failed"]),
        "errors": "0",
        "skipped": str(states["skipped"]),
        "time": "0",
    }


def _case(outcome: Outcome, name: str) -> Element:
    case = Element("testcase", classname=one_line(outcome.suite), name=one_line(name), time="0")
    if file := in_workspace(outcome.file):
        case.set("file", one_line(file))
        if outcome.line:
            case.set("line", str(outcome.line))
    if outcome.state != "passed":
        tag = "failure" if outcome.state == "failed" else "skipped"
        reason = SubElement(case, tag, message=one_line(outcome.message))
        reason.text = printable(outcome.detail or outcome.message)
    return case
