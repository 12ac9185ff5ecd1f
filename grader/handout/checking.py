"""Grades work against a handout's plan, where some parts have no test to run."""

import os
from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from grader.findings import PartFindings, TestFindings
from grader.grading.hand_in import grade_here, read_work
from grader.grading.judging import Request
from grader.handout.find import PLAN_PATH
from grader.intake.model import Submission
from grader.intake.names import is_archive
from grader.kinds.call import CallTest
from grader.plan.case import Case
from grader.plan.model import PartPlan, Plan, PlannedTest, Statement
from grader.reports.fixes import standing
from grader.runner.runner import Runner
from grader.scoring.marks import NO_MARKS
from grader.scoring.model import Grade, Judged, PartGrade
from grader.scoring.parts import grade_part
from grader.scoring.score import score
from grader.spec.model import AssignmentSpec, Design, Part
from grader.values.codec import encode

_PRESENCE_TEST = "is defined"
_NOT_THERE = ("missing", "syntax", "not started")


def grade_public(
    plan: Plan, runner: Runner, path: Path, parts: Collection[str] | None = None
) -> Grade:
    work = _read_handout_work(path, plan.assignment)
    grade = grade_here(plan, runner, Request(work, tuple(parts) if parts else None)).grade
    findings = grade.judged.findings
    if untested := [part.id for part in findings.parts if not part.tests and part.answer is None]:
        presence = grade_here(_presence_plan(plan), runner, Request(work, tuple(untested)))
        called = {part.id: part for part in presence.judgement.findings.parts}
        found = tuple(_with_absence(part, called.get(part.id)) for part in findings.parts)
        grade = score(plan.assignment, Judged(work.receipt, replace(findings, parts=found)))
    return replace(
        grade, parts=tuple(_with_penalties(plan.assignment, grade, part) for part in grade.parts)
    )


def _read_handout_work(path: Path, assignment: AssignmentSpec) -> Submission:
    """In a handout's folder, a zip is the download or an earlier pack, and never the work."""
    work = read_work(path, assignment)
    if not os.path.isfile(path / PLAN_PATH):
        return work
    loose = {}
    for name, data in work.files.items():
        folders = name.split("/")[:-1]
        if not any(map(is_archive, folders)):
            loose[name] = data
    return replace(work, files=loose)


def _presence_plan(plan: Plan) -> Plan:
    problems, planned = [], {}
    for problem in plan.assignment.problems:
        original = plan.problems[problem.name]
        tests = {part.id: _presence_test(part) for part in problem.parts if not part.manual}
        parts = (
            part if part.manual else replace(part, tests=(tests[part.id].test,), design=Design())
            for part in problem.parts
        )
        problems.append(replace(problem, parts=tuple(parts)))
        plans = {
            id: PartPlan((test,), None, original.parts[id].to_write) for id, test in tests.items()
        }
        planned[problem.name] = replace(original, parts=plans)
    return Plan(replace(plan.assignment, problems=tuple(problems)), plan.materials, planned)


def _presence_test(part: Part) -> PlannedTest:
    """Names the part's functions and always fails, so that the judge says what they lack."""
    call = f"len([{', '.join(part.functions)}])"
    test = CallTest(_PRESENCE_TEST, part.place, call=call, show="public", limits=part.limits)
    return PlannedTest(test, (Statement(call),), (Case(encode({}), expected="=[[-1]]"),))


def _with_absence(found: PartFindings, called: PartFindings | None) -> PartFindings:
    if called is None:
        return found
    tests = (test for test in called.tests if test.failure and test.failure.kind in _NOT_THERE)
    violations = (each for each in found.violations if each.rule != "functions")
    return replace(found, tests=tuple(tests), violations=tuple(violations))


def _with_penalties(assignment: AssignmentSpec, grade: Grade, graded: PartGrade) -> PartGrade:
    """List the penalties of a part with no score yet, at 0 points, so that they are shown."""
    if standing(graded) not in ("untested", "waiting"):
        return graded
    right = replace(graded.findings, tests=(TestFindings("", "public", Fraction(1), "passed"),))
    part = replace(graded.part, manual=None)
    to_come = grade_part(assignment, part, right, grade.judged.findings, NO_MARKS).deductions
    return replace(graded, deductions=tuple(replace(each, points=Fraction(0)) for each in to_come))
