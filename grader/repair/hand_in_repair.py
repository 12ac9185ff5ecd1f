"""Repairs one hand-in, part by part: a root cause first, and then whatever relied on it."""

from collections.abc import Collection
from dataclasses import dataclass, field

from grader.findings import Findings, PartFindings
from grader.intake.model import Submission
from grader.kinds.part_under_test import PartUnderTest
from grader.repair import checks
from grader.repair.context import RepairContext
from grader.repair.describe import Renumbering, pattern_of
from grader.repair.draft_filter import DraftFilter
from grader.repair.drafts import Draft, top_level
from grader.repair.hand_in_code import HandInCode
from grader.repair.layout import name_of
from grader.repair.proof import Proof, judged
from grader.repair.search import Patch, Search
from grader.repair.target import (
    LONGEST_FILE,
    RepairTarget,
    Targeting,
    names_reached,
    names_run_at_top_level,
    names_tested,
)
from grader.repair.trials import Check, ReloadTrials, SwapTrials, Trials, can_swap
from grader.repairs import Repair
from grader.runner.program import Program
from grader.runner.session import Session

STEPS = 2_800_000  # for one part
_SLOWER_TO_RELOAD = 4  # how many times as many a part gets if each draft needs a new load


@dataclass(frozen=True)
class RepairedHandIn:
    repairs: tuple[Repair, ...] = ()
    files: dict[str, bytes] = field(default_factory=dict)  # those that were changed
    unrepaired: dict[str, str] = field(default_factory=dict)  # why, for each other wrong part


@dataclass(frozen=True)
class _Progress:
    """The hand-in with some changes made, and what the judge now finds."""

    code: HandInCode
    found: dict[str, PartFindings]
    changed: frozenset[str] = frozenset()  # the top-level names; "" for any other statement
    patches: tuple[tuple[Draft, Patch], ...] = ()
    fresh_cases: int = 0
    secret: bool = False


class HandInRepairer:
    def __init__(
        self, context: RepairContext, submission: Submission, findings: Findings, steps: int = STEPS
    ) -> None:
        self._context = context
        self._steps = steps
        self._given = submission
        found = {part.id: part for part in findings.parts if part.id in context.parts}
        self._now = _Progress(HandInCode(context.runner, context.plan, submission), found)
        self._repairs: dict[str, Repair] = {}
        self._changed: dict[str, frozenset[str]] = {}  # by each part's repair
        self._unrepaired: dict[str, str] = {}
        self._numbering: dict[str, Renumbering] = {}

    def mend(self) -> RepairedHandIn:
        while waiting := [id for id in self._wrong() if id not in self._unrepaired]:
            roots = [id for id in waiting if not set(self._wrong_helpers(id)) & set(waiting)]
            id = (roots or waiting)[0]
            if cause := self._mend_part(id, waiting):
                self._unrepaired[id] = cause
        files = self._now.code.submission.files
        return RepairedHandIn(
            tuple(self._repairs[id] for id in self._now.found if id in self._repairs),
            {path: data for path, data in files.items() if data != self._given.files[path]},
            {id: cause for id, cause in self._unrepaired.items() if id not in self._repairs},
        )

    def _wrong(self) -> list[str]:
        wrong = [id for id, found in self._now.found.items() if found.correct is False]
        return [id for id in wrong if checks.is_repairable(self._context.parts[id][1])]

    def _mend_part(self, id: str, waiting: Collection[str]) -> str:
        """Gives the reason if it cannot."""
        found = self._now.found[id]
        if not found.file:
            return "not started"
        if len(self._now.code.text(found.file)) > LONGEST_FILE:
            return "with no repair found"
        if not self._targeting(self._now, id).is_started(found):
            return "not started"
        if any(helper not in waiting for helper in self._wrong_helpers(id)):
            return "relying on a part that is still wrong"
        by_rule = self._context.parts[id][1].design.decides_tests
        progress = self._mend_misuse(id) if by_rule else self._mend_answers(id)
        if progress is None:
            return "with no repair found"
        self._record(id, progress)
        return ""

    def _mend_answers(self, id: str) -> _Progress | None:
        target = self._targeting(self._now, id).for_tests()
        if target is None:
            return None
        return self._search(self._now, id, target, checks.part_goals(self._context, id))

    def _mend_misuse(self, id: str) -> _Progress | None:
        """One function after another. It counts only if the part is right in the end."""
        progress: _Progress | None = self._now
        tried = set()
        while progress and not progress.found[id].correct:
            violations = [each for each in progress.found[id].violations if each.fails]
            function = next(
                (each.function for each in violations if each.function not in tried), ""
            )
            target = self._targeting(progress, id).for_rule(function)
            if target is None:
                return None
            tried.add(function)
            tests = {
                test for each in violations if each.function == function for test in each.fails
            }
            goals = checks.rule_goals(self._context, id, tests)
            progress = self._search(progress, id, target, goals, function)
        return progress

    def _search(
        self, start: _Progress, id: str, target: RepairTarget, goals: list[Check], misuser: str = ""
    ) -> _Progress | None:
        context, path = self._context, start.found[id].file
        changing = _names(target.draft)
        affected = self._affected(start, id, changing)
        proof = Proof(context, start.found, id, changing, affected, target.right_in, misuser)
        proven: dict[Draft, tuple[HandInCode, dict[str, PartFindings] | None]] = {}

        def code_with(draft: Draft) -> HandInCode:
            return start.code.with_text(path, target.layout.rewritten(target.draft, draft))

        def work_with(draft: Draft) -> PartUnderTest:
            program = code_with(draft).program(path, start.found[id].python)
            return context.work_on(id, program, session)

        def proves(draft: Draft) -> bool:
            if draft not in proven:
                code = code_with(draft)
                proven[draft] = code, proof.findings(code)
            return proven[draft][1] is not None

        with Session(context.runner) as session:
            work = context.work_on(id, self._program(start, id), session)
            if not target.is_whole_program and all(can_swap(goal.planned) for goal in goals):
                trials: Trials = SwapTrials(work)
                guarded = [other for other in affected if proof.can_be_harmed(other)]
                guards, steps = checks.guards(context, guarded), self._steps
            else:
                trials = ReloadTrials(work_with)
                guards, steps = [], self._steps * _SLOWER_TO_RELOAD
            screen = DraftFilter(trials, target.draft, goals, guards)
            if not screen.failing:
                return None
            search = Search(target, screen, context.solutions, proves)
            patch = search.smallest(steps)
            if patch is None:
                return None
            has_secrets = any(test.show == "secret" for test in start.found[id].tests)
            secret = has_secrets and search.needs_only_secret_checks(patch)
        code, found = proven[patch.draft]
        assert found is not None
        changed = _names_changed(target.draft, patch.draft)
        callers = [other for other in self._affected(start, id, changed) if other not in found]
        return _Progress(
            code,
            start.found | found | judged(context, code, callers),
            start.changed | changed,
            (*start.patches, (target.draft, patch)),
            start.fresh_cases + proof.fresh_cases,
            start.secret or secret,
        )

    def _record(self, id: str, progress: _Progress) -> None:
        path, wrong = progress.found[id].file, self._wrong()
        before, after = self._now.code.text(path), progress.code.text(path)
        numbering = self._numbering.setdefault(path, Renumbering(before))
        repair = Repair(
            id,
            path,
            numbering.hunks(after),
            sum(patch.size for _, patch in progress.patches),
            self._relied_on(id),
            progress.fresh_cases,
            pattern_of([(original, patch.draft) for original, patch in progress.patches]),
            any(patch.by_classmate for _, patch in progress.patches),
            progress.secret,
        )
        self._repairs[id], self._changed[id] = repair, progress.changed
        self._now = _Progress(progress.code, progress.found)
        for other in wrong:
            if other != id and progress.found[other].correct:
                relied_on = self._relied_on(other) or (id,)
                self._repairs[other] = Repair(other, progress.found[other].file, after=relied_on)

    def _relied_on(self, id: str) -> tuple[str, ...]:
        """The parts whose changes it runs."""
        reached = self._reached(self._now, id)
        same_file = self._program(self._now, id).outlines
        return tuple(
            other
            for other, names in self._changed.items()
            if self._repairs[other].file in same_file and (reached is None or names & reached)
        )

    def _wrong_helpers(self, id: str) -> list[str]:
        """The other wrong parts whose functions it runs."""
        if not self._now.found[id].file:
            return []
        part, program = self._context.parts[id][1], self._program(self._now, id)
        reached = names_reached(program, names_tested(part))
        if not part.design.decides_tests:
            reached -= set(part.functions)
        helpers = []
        for other in self._wrong():
            owner, file = self._context.parts[other][1], self._now.found[other].file
            is_owner = other != id and not owner.design.decides_tests and file in program.outlines
            if is_owner and reached.intersection(owner.functions):
                helpers.append(other)
        return helpers

    def _affected(self, progress: _Progress, id: str, names: Collection[str]) -> list[str]:
        """The other parts that may behave differently once these statements change."""
        affected = []
        for other, found in progress.found.items():
            if other == id or not found.file:
                continue
            if progress.found[id].file in self._program(progress, other).outlines:
                reached = self._reached(progress, other, while_loading=True)
                if reached is None or "" in names or reached.intersection(names):
                    affected.append(other)
        return affected

    def _reached(
        self, progress: _Progress, id: str, *, while_loading: bool = False
    ) -> set[str] | None:
        """The top-level names that a part's tests can come to, or None if any."""
        part, program = self._context.parts[id][1], self._program(progress, id)
        if part.runs_script or not all(test.sources for test in part.tests):
            return None
        names = names_tested(part)
        if while_loading:
            names += names_run_at_top_level(program)
        return names_reached(program, names)

    def _program(self, progress: _Progress, id: str) -> Program:
        return progress.code.program(progress.found[id].file, progress.found[id].python)

    def _targeting(self, progress: _Progress, id: str) -> Targeting:
        context = self._context
        program = self._program(progress, id)
        return Targeting(context.plan.assignment, *context.parts[id], program, context.starter)


def _names(draft: Draft) -> frozenset[str]:
    return frozenset(map(name_of, top_level(draft)))


def _names_changed(original: Draft, draft: Draft) -> frozenset[str]:
    changed = set(top_level(original)) ^ set(top_level(draft))
    return frozenset(map(name_of, changed)) or _names(original)
