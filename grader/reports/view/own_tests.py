"""Words for a part that asks for tests, where "2 of 5 tests failed" would be about the wrong ones.

Its first test is the run on right code, and each of the others is a bug.
"""

from grader.findings import PartFindings, TestFindings
from grader.reports.wording import counted


def outcome(findings: PartFindings) -> str:
    """Empty where the usual words serve."""
    if len(findings.tests) < 2 or any(test.verdict == "not run" for test in findings.tests):
        return ""
    on_right_code, *bugs = findings.tests
    if failure := on_right_code.failure:
        return "" if failure.kind in ("missing", "syntax", "not started") else "No bug caught yet"
    caught = sum(bug.verdict == "passed" for bug in bugs)
    return f"{caught} of {counted(len(bugs), 'bug')} caught" if caught < len(bugs) else ""


def summary(test: TestFindings, findings: PartFindings) -> str:
    on_right_code = findings.tests[0]
    if test is on_right_code or test.verdict == "not run":
        return test.verdict
    if on_right_code.failure:
        return "not tried"
    return "caught" if test.verdict == "passed" else "missed"
