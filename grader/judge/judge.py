"""Judges a whole submission. The findings depend on the plan and the submission alone."""

import contextlib
import math
from collections.abc import Collection, MutableMapping
from dataclasses import replace
from fractions import Fraction

from grader.feedback.causes import with_causes
from grader.feedback.notes import header_notes, magic_notes, skipped_notes, syntax_notes
from grader.findings import Answer, Failure, Findings, Note, PartFindings, PartRun, TestFindings
from grader.intake.model import Submission
from grader.judge.locate import Located, Locator
from grader.judge.part import JudgeContext, PartJudge, in_spec_order
from grader.judge.starter import Starter
from grader.plan import files_read
from grader.plan.model import Plan, digest_of
from grader.plan.notebook_packages import require_notebook_packages
from grader.plan.packages import require_packages
from grader.plan.reference import Reference
from grader.plan.support import Support
from grader.runner.program import Program, Sources
from grader.runner.runner import Runner
from grader.runner.session import Session
from grader.spec.model import Part

Memo = MutableMapping[str, PartRun]
Timings = dict[tuple[str, str], float]  # by part and test


class Judge:
    """`brief` gives verdicts as fast as may be, with rougher feedback."""

    def __init__(self, plan: Plan, runner: Runner, *, brief: bool = False) -> None:
        materials = plan.materials
        # A plan may have come from another machine.
        require_notebook_packages(plan.assignment, materials)
        require_packages(plan.assignment)
        reference = Reference(runner, plan.assignment, materials) if materials.reference else None
        support = Support(runner, materials)
        self._context = JudgeContext(plan, runner, support, Starter(runner, plan), reference, brief)
        self._runner = runner

    def __enter__(self) -> "Judge":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def has_read_unplanned_files(self) -> bool:
        """Whether support.py has read a file that the plan's digest does not stand for."""
        read = files_read.outside_packages(self._context.support.files_read)
        return not files_read.digests(read) <= self._context.plan.files_read

    def close(self) -> None:
        self._context.support.close()
        if self._context.reference:
            self._context.reference.close()

    def judge(
        self,
        submission: Submission,
        *,
        parts: Collection[str] | None = None,
        deadline: float = math.inf,
        memo: Memo | None = None,
        timings: Timings | None = None,
    ) -> Findings:
        """Judge all parts, or those named.

        Tests that cannot end by `deadline`, a `time.monotonic()`, are "not run". `memo` holds
        earlier runs of this same submission, and gains the new ones. `timings` gains the
        seconds of each test that is run.
        """
        judge = _SubmissionJudge(
            self._context, self._runner, submission, deadline, {} if memo is None else memo
        )
        with contextlib.closing(judge):
            findings = judge.findings(parts)
        if timings is not None:
            timings.update(judge.timings)
        return findings


class _SubmissionJudge:
    def __init__(
        self,
        context: JudgeContext,
        runner: Runner,
        submission: Submission,
        deadline: float,
        memo: Memo,
    ) -> None:
        plan = context.plan
        self._context = context
        self._runner = runner
        self._memo = memo
        self._assignment = plan.assignment
        self._functions_digest = digest_of(plan.assignment.functions)
        self._sources = Sources(runner, plan.assignment, submission.files, plan.materials.provided)
        self._locator = Locator(plan.assignment, submission, self._sources, context.starter)
        self._problems = {
            part.id: problem for problem in plan.assignment.problems for part in problem.parts
        }
        self._runs: dict[tuple[str, str, int], PartRun] = {}
        self._notes: list[Note] = []
        self._texts: dict[str, str] = {}
        self._session = Session(runner, deadline=deadline)
        self.timings: Timings = {}
        self._repeatable = True

    def close(self) -> None:
        self._session.close()

    def findings(self, ids: Collection[str] | None) -> Findings:
        wanted = [part for part in self._assignment.parts if ids is None or part.id in ids]
        located = {part.id: self._locate(part.id) for part in wanted}
        self._notes += filter(None, (place.note for place in located.values()))
        judged: dict[str, PartFindings] = {}
        programs: dict[str, Program] = {}
        for path in dict.fromkeys(place.path for place in located.values() if place.path):
            here = [part for part in wanted if located[part.id].path == path]
            automatic = [part for part in here if not part.manual]
            if automatic:
                program = self._best_reading(path, automatic)
                self._note_program(program, automatic)
                # Helpers' parts that were not asked for may still be the cause of a failure.
                for (id, *reading), run in self._runs.items():
                    if reading == [path, program.python] and self._locate(id).path == path:
                        judged[id], programs[id] = run.findings, program
            judged |= {part.id: self._manual(part, path) for part in here if part.manual}
            outline = program.outlines[path] if automatic else self._sources.outline(path)
            self._notes += header_notes(self._assignment.header, path, outline)
            self._texts.setdefault(path, self._sources.text(path))
        judged = with_causes(self._assignment, judged, programs)
        return Findings(
            tuple(
                replace(judged[part.id], renamed=located[part.id].renamed)
                if part.id in judged
                else self._absent(part, located[part.id])
                for part in wanted
            ),
            tuple(dict.fromkeys(self._notes)),
            self._texts,
            self._runner.sandbox.level,
            self._repeatable,
        )

    def _locate(self, id: str) -> Located:
        return self._locator.locate(self._problems[id], id)

    def _best_reading(self, path: str, parts: list[Part]) -> Program:
        """Where a file could be either version of Python, the student gets the better result."""
        first, *others = self._sources.readings(path)
        if others and not self._context.brief:  # all the file's parts have a say
            parts = [
                part for part in self._assignment.tested_parts if self._locate(part.id).path == path
            ]
        best = self._sources.program(path, first)
        merit = self._merit(best, parts)
        note = f"`{path}` was graded as Python 2." if first == 2 else ""
        for python in others if merit < (sum(part.points for part in parts), len(parts)) else ():
            other = self._sources.program(path, python)
            if self._may_beat(other, best, parts) and (rival := self._merit(other, parts)) != merit:
                best = other if rival > merit else best
                note = (
                    f"`{path}` could be Python 2 or 3, so it was judged both ways. "
                    f"The better result was kept: Python {best.python}."
                )
        if note:
            self._notes.append(Note("python2", note, path))
        return best

    def _merit(self, program: Program, parts: list[Part]) -> tuple[Fraction, int]:
        """The points that a reading earns, and then how many parts it gets wholly right."""
        points, right = Fraction(0), 0
        for part in parts:
            found = self._run(part, program).findings
            points += part.points * found.share_earned(part) * (1 - found.design_cost)
            right += found.correct is not False and not found.design_cost
        return points, right

    def _may_beat(self, other: Program, best: Program, parts: list[Part]) -> bool:
        for part in parts:
            earlier = self._run(part, best).findings
            hopeful = self._part_judge(part, other).may_beat(earlier)
            self._repeatable &= self._session.repeatable
            if hopeful:
                return True
        return False

    def _note_program(self, program: Program, parts: list[Part]) -> None:
        only_scripts = all(test.script for part in parts for test in part.tests)
        for path, outline in program.outlines.items():
            self._notes += syntax_notes(path, outline, salvaged=not only_scripts)
        self._notes += [note for part in parts for note in self._run(part, program).notes]
        if self._sources.is_notebook(program.path):
            self._notes += magic_notes(program.path, program.texts[program.path])
        self._texts |= program.texts

    def _run(self, part: Part, program: Program, callers: tuple[str, ...] = ()) -> PartRun:
        place = part.id, program.path, program.python
        if place not in self._runs:
            problem = self._problems[part.id]
            wrong_helpers = self._wrong_helpers(part, program, callers)
            planned = self._context.plan.problems[problem.name]
            key = digest_of(planned.digest, place, wrong_helpers, self._functions_digest)
            run = self._memo.get(key) or self._run_afresh(part, program, wrong_helpers)
            self._runs[place] = run
            if run.repeatable:
                self._memo[key] = run
        return self._runs[place]

    def _run_afresh(self, part: Part, program: Program, wrong_helpers: tuple[str, ...]) -> PartRun:
        judge = self._part_judge(part, program)
        findings = judge.judge(wrong_helpers)
        self._repeatable &= self._session.repeatable
        self.timings |= {(part.id, test): seconds for test, seconds in judge.seconds.items()}
        return PartRun(findings, tuple(skipped_notes(program)), self._session.repeatable)

    def _part_judge(self, part: Part, program: Program) -> PartJudge:
        self._session.repeatable = True
        work = self._context.under_test(self._problems[part.id], part, program, self._session)
        return PartJudge(self._context, work)

    def _wrong_helpers(
        self, part: Part, program: Program, callers: tuple[str, ...]
    ) -> tuple[str, ...]:
        if not part.follow_through:
            return ()
        callers = (*callers, part.id)
        wrong: set[str] = set()
        for owner in self._assignment.tested_parts:
            if owner.design.decides_tests or owner.id in callers:
                continue
            in_same_file = self._problems[owner.id].files == self._problems[part.id].files
            helpers = set(owner.functions).intersection(part.design.helpers) - wrong
            if in_same_file and helpers and self._is_wrong(owner, program, callers):
                wrong |= helpers
        return tuple(name for name in part.design.helpers if name in wrong)

    def _is_wrong(self, part: Part, program: Program, callers: tuple[str, ...]) -> bool:
        return self._run(part, program, callers).findings.correct is False

    def _manual(self, part: Part, path: str) -> PartFindings:
        answer = self._context.starter.answer(self._problems[part.id], part, self._sources, path)
        return PartFindings(part.id, path, answer=answer)

    def _absent(self, part: Part, located: Located) -> PartFindings:
        if part.manual:
            return PartFindings(part.id, answer=Answer(""))
        problem = self._problems[part.id]
        message = located.note.message if located.note else f"No file defines `{part.id}`."
        failure = Failure("missing", message, f"Hand it in as `{problem.files[0]}`.")
        planned = self._context.plan.problems[problem.name].parts[part.id].tests
        tests = [
            TestFindings(test.name, test.show, test.weight, "failed", failure=failure)
            for test in in_spec_order(part, [each.test for each in planned])
        ]
        return PartFindings(part.id, tests=tuple(tests), behaviour="missing")
