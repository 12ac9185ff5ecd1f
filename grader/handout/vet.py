"""Reasons not to publish a handout: it gives work away, or it would fail right work."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from grader.findings import PartFindings
from grader.handout.excerpt import bare
from grader.intake.model import Receipt, Submission
from grader.judge.answers import model_answer
from grader.judge.judge import Judge
from grader.kinds.case_kind import CaseTest
from grader.plan.model import Plan, PlannedTest
from grader.plan.support import BrokenValidator, Support, SupportFault
from grader.runner.runner import Runner
from grader.source.parse import parse
from grader.source.text import decode
from grader.spec.model import Problem


def objections(plan: Plan, public: Plan, runner: Runner) -> list[str]:
    found = [
        *_solved_by_starter(plan, runner),
        *_answered_by_starter(plan),
        *_copies_of_reference(plan),
        *_solved_by_support(plan, public),
        *_broken_checks(plan, public, runner),
    ]
    return found or list(_unfair_to_reference(plan, public, runner))


def _judged(plan: Plan, runner: Runner, files: dict[str, bytes]) -> tuple[PartFindings, ...]:
    with Judge(plan, runner, brief=True) as judge:
        return judge.judge(Submission(Receipt("author"), files)).parts


def _solved_by_starter(plan: Plan, runner: Runner) -> Iterator[str]:
    judged = _judged(plan, runner, plan.materials.starter)
    for part, found in zip(plan.assignment.parts, judged, strict=True):
        if part.points and found.correct and not any(each.cost for each in found.violations):
            yield (
                f"starter/{found.file} is a solution: it earns all the points of {part.id}. "
                "Take the solution out of the starter."
            )


def _answered_by_starter(plan: Plan) -> Iterator[str]:
    assignment, materials = plan.assignment, plan.materials
    for part in assignment.parts:
        if (
            part.manual
            and part.manual.answer != "additions"
            and model_answer(assignment, part, replace(materials, starter={}))
            and not model_answer(assignment, part, materials)
        ):
            yield (
                f"The starter holds the reference's whole answer to {part.id}. "
                "Take it out of the starter, or write the model answer in the reference."
            )


def _copies_of_reference(plan: Plan) -> Iterator[str]:
    materials = plan.materials
    solutions = {
        tuple(materials.reference[name].split()): name
        for problem in plan.assignment.problems
        for name in problem.files
        if name in materials.reference and _leaves_work(plan, problem)
    }
    for folder, files in (("starter", materials.starter), ("provided", materials.provided)):
        for path, data in files.items():
            if name := solutions.get(tuple(data.split())):
                yield f"{folder}/{path} is a copy of the solution, {name}. Remove it."


def _leaves_work(plan: Plan, problem: Problem) -> bool:
    planned = plan.problems[problem.name].parts.values()
    return any(part.to_write for part in planned) or any(part.runs_script for part in problem.parts)


def _solved_by_support(plan: Plan, public: Plan) -> Iterator[str]:
    parts = (part for problem in plan.problems.values() for part in problem.parts.values())
    to_write = {name for part in parts for name in part.to_write}
    solutions = {
        _body(function): function.name
        for path, data in plan.materials.reference.items()
        if path.endswith(".py")
        for function in parse(decode(data), 3).statements
        if isinstance(function, ast.FunctionDef) and function.name in to_write
    }
    for function in ast.parse(public.materials.support).body:
        if isinstance(function, ast.FunctionDef):
            solved = function.name if function.name in to_write else solutions.get(_body(function))
            if solved:
                yield (
                    f"A public test's `check` needs `{function.name}` of support.py, which would "
                    f"give `{solved}` away. Use `expected` in that `check`, or take the test out "
                    "of the public ones."
                )


def _body(function: ast.FunctionDef) -> str:
    return bare(function).partition(f"def {function.name}(")[2]


def _broken_checks(plan: Plan, public: Plan, runner: Runner) -> Iterator[str]:
    """Each public `check` must still accept the reference, with only an excerpt of support.py."""
    with Support(runner, public.materials) as support:
        for name, problem in public.problems.items():
            for id, part in problem.parts.items():
                whole = {each.test.name: each for each in plan.problems[name].parts[id].tests}
                for planned in part.tests:
                    if _refuses_reference(planned, whole[planned.test.name], support):
                        yield (
                            f"{id}: the `check` of {planned.test.name!r} fails without the rest of "
                            "support.py. Make it name all that it needs, and use no random values."
                        )


def _refuses_reference(public: PlannedTest, whole: PlannedTest, support: Support) -> bool:
    test = public.test
    if not (isinstance(test, CaseTest) and test.check):
        return False
    try:
        return any(
            test.examine(public, case, solved.expected_effects(), support)
            for case, solved in zip(public.cases, whole.cases, strict=True)
        )
    except (BrokenValidator, SupportFault):
        return True


def _unfair_to_reference(plan: Plan, public: Plan, runner: Runner) -> Iterator[str]:
    for found in _judged(public, runner, plan.materials.reference):
        for test in found.tests if found.file else ():  # a suite needs no reference
            if test.verdict != "passed":
                yield (
                    f"{found.id}: the reference fails {test.name!r} when only the public tests "
                    "run. Make that test independent of the others."
                )
        for violation in found.violations:
            if violation.cost:
                yield (
                    f"{found.id}: on the public tests alone, even the reference is told: "
                    f"{violation.message} Add a public test on which it meets that rule."
                )
