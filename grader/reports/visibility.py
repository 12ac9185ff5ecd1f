"""What a student may see of a grade. Every view that is meant for a student starts here."""

from dataclasses import replace

from grader.findings import TestFindings
from grader.scoring.model import Grade, PartGrade
from grader.spec.model import Test

# The grader's own account of a fault can quote a secret test's input.
_OUR_FAULT = "The grader could not finish. This is not your fault: please tell the course staff."


def student_view(grade: Grade) -> Grade:
    """The grade without anything that lies under a secret test, but for its name and verdict."""
    parts = tuple(map(_part, grade.parts))
    findings = replace(grade.judged.findings, parts=tuple(graded.findings for graded in parts))
    failed = grade.status == "error"
    return replace(
        grade,
        judged=replace(grade.judged, findings=findings, error=_OUR_FAULT if failed else ""),
        parts=parts,
        reason=_OUR_FAULT if failed else grade.reason,
    )


def _part(graded: PartGrade) -> PartGrade:
    part, findings = graded.part, graded.findings
    if any(test.show == "secret" for test in part.tests):
        part = replace(part, tests=tuple(map(_specified, part.tests)))
    if findings.behaviour or any(test.show == "secret" for test in findings.tests):
        findings = replace(findings, tests=tuple(map(_found, findings.tests)), behaviour="")
    if part is graded.part and findings is graded.findings:
        return graded
    return replace(graded, part=part, findings=findings)


# These two name what stays, so that a field added later is hidden until someone decides otherwise.
def _specified(test: Test) -> Test:
    if test.show != "secret":
        return test
    return Test(test.name, test.place, show=test.show, weight=test.weight)


def _found(test: TestFindings) -> TestFindings:
    if test.show != "secret":
        return test
    return TestFindings(
        test.name, test.show, test.weight, test.verdict, followed_through=test.followed_through
    )
