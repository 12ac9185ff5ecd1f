"""What a student may see of a grade. Every view that is meant for a student starts here."""

from dataclasses import replace

from grader.findings import Failure, PartFindings, TestFindings, Violation
from grader.repairs import Hunk, Repair
from grader.scoring.model import Grade, PartGrade
from grader.spec.model import Test

# The grader's own account of a fault can quote a secret test's input.
_OUR_FAULT = "The grader could not finish. This is not your fault: please tell the course staff."
_SECRET_VIOLATION = (
    "A design rule of this part (`{rule}`) was broken during a secret test, so the line is not "
    "shown. Check the code that runs only in unusual cases against the assignment's rules."
)


def has_secrets(grade: Grade) -> bool:
    """Whether staff have more to see than the student has."""
    if grade.status == "error" or any(graded.repair for graded in grade.parts):
        return True
    for findings in grade.judged.findings.parts:
        if any(test.show == "secret" and test.verdict != "passed" for test in findings.tests):
            return True
        if any(violation.secret for violation in findings.violations):
            return True
    return False


def student_view(grade: Grade) -> Grade:
    """The grade without anything that lies under a secret test, but for its name and verdict."""
    parts = tuple(_with_visible_repair(_part(graded), grade) for graded in grade.parts)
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
    if any(violation.secret for violation in findings.violations):
        findings = _without_secret_lines(findings)
    if part is graded.part and findings is graded.findings:
        return graded
    return replace(graded, part=part, findings=findings)


def _with_visible_repair(graded: PartGrade, grade: Grade) -> PartGrade:
    """Its lines may hold the changes of the repairs that it relies on, so those count too."""
    repair = graded.repair
    if repair is None:
        return graded
    relied_on = [each.repair for each in grade.parts if each.part.id in repair.after]
    involved = [repair, *filter(None, relied_on)]
    if grade.repairs_shown == "nothing" or any(each.secret for each in involved):
        return replace(graded, repair=None)
    hunks = repair.hunks
    if grade.repairs_shown == "line" or any(each.by_classmate for each in involved):
        hunks = tuple(Hunk(hunk.line, ("",) * len(hunk.removed)) for hunk in hunks)
    return replace(graded, repair=Repair(repair.part, repair.file, hunks, after=repair.after))


def _without_secret_lines(findings: PartFindings) -> PartFindings:
    """Which lines a secret test reached, and how many, could spell out its input."""
    secret = [violation for violation in findings.violations if violation.secret]
    shown = [violation for violation in findings.violations if not violation.secret]
    for rule in sorted({violation.rule for violation in secret}):
        shown.append(_placeless([each for each in secret if each.rule == rule], findings))
    tests = tuple(_without_misuse(test, secret) for test in findings.tests)
    return replace(findings, tests=tests, violations=tuple(shown))


def _placeless(violations: list[Violation], findings: PartFindings) -> Violation:
    """One for all the secret violations of a rule, at the cost that the score already tells."""
    rule = violations[0].rule
    lost = {name for violation in violations for name in violation.fails}
    return Violation(
        rule,
        function="",
        file="",
        line=0,
        message=_SECRET_VIOLATION.format(rule=rule),
        cost=max(violation.cost for violation in violations),
        fails=tuple(test.name for test in findings.tests if test.name in lost),
        secret=True,
    )


def _without_misuse(test: TestFindings, secret: list[Violation]) -> TestFindings:
    """A test that is not secret can fail for a misuse that only a secret one met."""
    if test.failure is None or test.failure.kind != "misuse":
        return test
    places = {(frame.file, frame.line) for frame in test.failure.traceback}
    for violation in secret:
        if (violation.file, violation.line) in places:
            failure = Failure("misuse", _SECRET_VIOLATION.format(rule=violation.rule))
            return replace(test, failure=failure, failed_cases=0)
    return test


# These two name what stays, so that a field added later is hidden until someone decides otherwise.
def _specified(test: Test) -> Test:
    if test.show != "secret":
        return test
    return Test(test.name, test.place, show=test.show, weight=test.weight)


def _found(test: TestFindings) -> TestFindings:
    if test.show != "secret":
        return test
    return TestFindings(
        test.name,
        test.show,
        test.weight,
        test.verdict,
        followed_through=test.followed_through,
        skipped=test.skipped,
    )
