"""What an edit of the spec means for findings that were stored before it."""

from dataclasses import replace
from fractions import Fraction

from grader.findings import PartFindings
from grader.plan.model import digest_of
from grader.scoring.model import Judged
from grader.spec.model import AssignmentSpec, Materials, Part


def tests_digest(assignment: AssignmentSpec, materials: Materials) -> str:
    """A digest of what the spec tells the judge. Points and policy only bear on scoring."""
    problems = [
        replace(problem, parts=tuple(map(_without_points, problem.parts)))
        for problem in assignment.problems
    ]
    header = assignment.header.fields if assignment.header else None
    return digest_of(problems, assignment.python, header, materials)


def changed_parts(assignment: AssignmentSpec, judged: Judged) -> list[str]:
    """The parts that have come, gone, or passed between the tests and a person."""
    if judged.error or judged.receipt.refusal:
        return []
    now = {(part.id, part.manual is not None) for part in assignment.parts}
    then = {(found.id, found.answer is not None) for found in judged.findings.parts}
    return sorted({id for id, _ in now ^ then})


def under_present_tests(assignment: AssignmentSpec, judged: Judged) -> Judged:
    """Earlier verdicts, weighted and hidden as the spec now says. The parts must be unchanged."""
    parts = {part.id: part for part in assignment.parts}
    found = tuple(_updated(parts[each.id], each) for each in judged.findings.parts)
    return replace(judged, findings=replace(judged.findings, parts=found))


def lacks_a_test(assignment: AssignmentSpec, judged: Judged) -> bool:
    names = {found.id: {test.name for test in found.tests} for found in judged.findings.parts}
    for part in assignment.parts:
        for test in part.tests:
            is_judged = bool(names[part.id]) if test.is_suite else test.name in names[part.id]
            if not is_judged:
                return True
    return False


def _without_points(part: Part) -> Part:
    return replace(part, points=Fraction(0), title="", bonus=False)


def _updated(part: Part, found: PartFindings) -> PartFindings:
    tests = []
    newly_secret = set()
    for earlier in found.tests:
        written = part.written_as(earlier.name)
        if written and not (written.is_suite and earlier.show == "secret"):
            test = written.as_found(earlier.name)
            tests.append(replace(earlier, show=test.show, weight=test.weight))
        else:  # it may live on as a secret test with another name
            tests.append(replace(earlier, show="secret"))
        if tests[-1].show == "secret" and earlier.show != "secret":
            newly_secret.add(earlier.name)
    violations = found.violations
    if newly_secret:  # which test reached a violation's line is not stored
        violations = tuple(replace(violation, secret=True) for violation in violations)
    lead = "" if found.lead in newly_secret else found.lead
    return replace(found, tests=tuple(tests), lead=lead, violations=violations)
