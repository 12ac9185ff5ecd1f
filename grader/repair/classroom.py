"""Repairs a graded class, from its stored findings to its reports."""

import contextlib
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from grader.errors import GraderError, UserError
from grader.gradebook import Gradebook
from grader.grading import pool
from grader.grading.cache import Cache
from grader.grading.classroom import ClassOptions, Progress, confinement_level
from grader.grading.judging import ReplaceableRunner
from grader.grading.planning import cases_digest, course_cache, plan_for
from grader.intake.handin import HandIn
from grader.plan.model import digest_of
from grader.records import from_json, to_json
from grader.repair import service
from grader.repair.gathering import Originals, as_graded, right_solutions
from grader.repair.hand_in_repair import RepairedHandIn
from grader.reports.folder import ReportFolder
from grader.runner.runner import Runner
from grader.spec.course import Location, course_secrets


class StudentResult(NamedTuple):
    id: str
    mended: RepairedHandIn
    error: str = ""  # the grader's own fault


class _RepairTask(NamedTuple):
    id: str
    hand_in: HandIn | None


@dataclass(frozen=True)
class _StudentRepairer:
    """Each process of a run has a copy."""

    folder: ReportFolder
    answer: Callable[[str], str]
    cache: Cache
    basis: str  # a digest of all that decides a repair, but for the hand-in

    def repair(self, task: _RepairTask) -> StudentResult:
        stored, checksum = self.folder.load_with_checksum(task.id)
        findings = stored.judged.findings
        request = to_json(service.RepairRequest(as_graded(task.hand_in, findings), findings))
        name = f"repairs/{digest_of(self.basis, request)}"
        try:
            mended = self.cache.remembered(RepairedHandIn, name, partial(self._search, request))
        except Exception as error:
            if not isinstance(error, GraderError):
                traceback.print_exception(error, file=sys.stderr)
            return StudentResult(task.id, RepairedHandIn(), str(error) or type(error).__name__)
        self.folder.repairs.store(task.id, checksum, mended.repairs, mended.files)
        return StudentResult(task.id, mended)

    def give_up(self, task: _RepairTask) -> StudentResult:
        return StudentResult(task.id, RepairedHandIn(), "The process that was repairing it died.")

    def _search(self, request: str) -> RepairedHandIn:
        try:
            return from_json(RepairedHandIn, self.answer(request))
        except GraderError:  # a lost process, say, which a second try will not meet
            return from_json(RepairedHandIn, self.answer(request))


def repair_class(
    location: Location, book: Gradebook, options: ClassOptions, progress: Progress
) -> list[StudentResult]:
    """One result for each student who has a wrong part, by ID."""
    hidden = _hidden(location, book)
    cache = course_cache(location, enabled=options.cache)
    with contextlib.ExitStack() as stack:
        with Runner(hidden) as runner:
            cluster = None
            if options.cluster is not None:
                from grader.grading.cluster import connect  # Dask takes a second to import

                cluster = stack.enter_context(connect(options.cluster, hidden))
            level = confinement_level(runner, cluster, options)
            plan = plan_for(location, book.assignment, runner, cache)

        stack.enter_context(book.only_run())
        rows = book.refresh(ids=())
        outdated = any(flag.need == "outdated" for row in rows for flag in row.flags)
        if outdated or book.settings.cases != cases_digest(plan):
            raise UserError(
                "The tests have changed since this class was graded. "
                f"Run `grader grade {book.assignment.name} PATH` first."
            )
        judged = [book.folder.load(row.id).judged for row in rows if row.status != "error"]
        shared = to_json(service.RightSolutions(tuple(right_solutions(location, plan, judged))))
        if cluster:
            cluster.use_service(service.NAME, shared)
            answer: Callable[[str], str] = partial(cluster.answer, plan)
        else:
            local = service.RepairService(plan, ReplaceableRunner(hidden, level), shared)
            stack.callback(local.close)
            answer = local.answer
        basis = digest_of(plan.digest, shared, level)
        repairer = _StudentRepairer(book.folder, answer, cache, basis)

        originals = Originals(location.course, book)
        tasks = [
            _RepairTask(each.receipt.id, originals.hand_in(each.receipt.id))
            for each in judged
            if any(part.correct is False for part in each.findings.parts)
        ]
        map_tasks = cluster.map_unordered if cluster else pool.map_unordered
        results = []
        with progress(len(tasks)) as advance:
            for result in map_tasks(repairer.repair, tasks, options.jobs, repairer.give_up):
                results.append(result)
                advance()
        book.refresh(ids=())
    return sorted(results, key=lambda result: (result.id.casefold(), result.id))


def _hidden(location: Location, book: Gradebook) -> list[Path]:
    """A student's code may read neither the course's secrets nor a classmate's work."""
    origins = book.settings.origins.values()
    places = {(location.course / origin.place).resolve() for origin in origins}
    return [*course_secrets(location), *sorted(filter(Path.exists, places)), book.out]
