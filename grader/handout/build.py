"""The files of a handout."""

from dataclasses import dataclass

from grader.errors import UserError
from grader.handout.find import PLAN_PATH
from grader.handout.public import public_plan, public_support
from grader.handout.readme import README, readme
from grader.handout.vet import objections
from grader.plan.model import Plan
from grader.planner.stored import dump_plan
from grader.runner.runner import Runner
from grader.spec.model import Part


@dataclass(frozen=True)
class BuiltHandout:
    files: dict[str, bytes]
    public_tests: int
    support_names: tuple[str, ...]  # what students can read of support.py
    gaps: tuple[str, ...]  # what they lack, and what `check` cannot tell them


def build_handout(plan: Plan, runner: Runner) -> BuiltHandout:
    public = public_plan(plan)
    if reasons := objections(plan, public, runner):
        raise UserError("\n".join(["No handout was made.", *dict.fromkeys(reasons)]))
    assignment, materials = public.assignment, public.materials
    files = {README: readme(public)} | materials.starter | materials.provided
    return BuiltHandout(
        files | {PLAN_PATH: dump_plan(public)},
        sum(len(part.tests) for each in public.problems.values() for part in each.parts.values()),
        public_support(plan).names,
        (*filter(None, map(_gap, plan.assignment.parts, assignment.parts)), *_unstarted(public)),
    )


def _unstarted(plan: Plan) -> list[str]:
    if plan.materials.starter:
        return []
    return ["Students get no file to start from. To give them one, put it in the spec's starter/."]


def _gap(part: Part, public: Part) -> str:
    if part.tests and not public.tests:
        return f"{part.id} has no public test, so students learn only whether it is defined."
    if part.design.probe and not public.design.probe:
        return f"{part.id} has no public `probe`, so its `helpers` and `on` rules are left out."
    return ""
