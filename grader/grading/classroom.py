"""Grades a class, from the paths that staff name to the class page."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from grader.discovery.discover import discover
from grader.errors import UserError
from grader.gradebook import Gradebook
from grader.grading.cached_judging import CachedJudging
from grader.grading.class_member import MemberGrader, MemberResult
from grader.grading.earlier_ids import Identified, identify
from grader.grading.judging import Judging, LocalJudging, ReplaceableRunner, Timing
from grader.grading.planning import cases_digest, course_cache, plan_for, refuse_own_reference
from grader.grading.pool import map_unordered
from grader.grading.slowest import slowest_first
from grader.intake.handin import HandIn
from grader.plan.support import start_support_early
from grader.reports.rows import Row
from grader.reports.templating import load_templates
from grader.runner.runner import Runner
from grader.spec.course import Location, course_secrets

if TYPE_CHECKING:
    from grader.grading.cluster import Cluster

Progress = Callable[[int], contextlib.AbstractContextManager[Callable[[], None]]]
_MapTasks = Callable[..., Iterator[MemberResult]]


@dataclass(frozen=True)
class ClassOptions:
    jobs: int | None = None
    cache: bool = True
    unconfined: bool = False
    cluster: str | None = None  # a Dask scheduler's address


@dataclass(frozen=True)
class ClassResult:
    rows: list[Row]
    previous: list[Row]  # as they stood before this run
    ids: set[str]  # of this run; other rows are classmates' from earlier runs
    timings: dict[str, Timing]  # of those whose code had to be run
    warnings: list[str]


def grade_class(
    location: Location,
    book: Gradebook,
    paths: Sequence[Path],
    options: ClassOptions,
    progress: Progress,
) -> ClassResult:
    hidden = [*course_secrets(location), *paths, book.out]
    for path in paths:
        refuse_own_reference(path, location)
    cache = course_cache(location, enabled=options.cache)
    with contextlib.ExitStack() as stack:
        # Bad input is found before the folder is locked, which would create it.
        with Runner(hidden) as runner:
            previous = book.previous_rows()
            found = _find(location, book, paths, previous)
            load_templates()  # while the sandbox starts
            cluster = None
            if options.cluster is not None:
                from grader.grading.cluster import connect  # Dask takes a second to import

                cluster = stack.enter_context(connect(options.cluster, hidden))
            start_support_early(runner)
            runner.warm_up()
            level = confinement_level(runner, cluster, options)
            plan = plan_for(location, book.assignment, runner, cache)

        stack.enter_context(book.only_run())
        if (latest := book.previous_rows()) != previous:  # another run came first
            previous, found = latest, _find(location, book, paths, latest)
        receipts = [hand_in.receipt for hand_in in found.hand_ins]
        book.begin(found.origins, cases_digest(plan), receipts)

        local = LocalJudging(plan, ReplaceableRunner(hidden, level))
        stack.callback(local.close)
        judging: Judging = cluster.judging(plan) if cluster else local
        grader = MemberGrader(book, CachedJudging(judging, cache, plan, level), options.cache)
        seconds = cache.seconds()
        hand_ins = slowest_first(found.hand_ins, seconds)
        map_tasks = cluster.map_unordered if cluster else map_unordered
        results = []
        with progress(len(hand_ins)) as advance:
            for result in _grade_all(grader, hand_ins, map_tasks, options.jobs):
                results.append(result)
                advance()
        rows = book.finish(found.origins, [result.saved for result in results if result.saved])
    timings = {result.id: result.timing for result in results if result.timing}
    cache.keep_seconds(seconds | {id: timing.seconds for id, timing in timings.items()})
    return ClassResult(rows, previous, set(found.origins), timings, found.warnings)


def confinement_level(runner: Runner, cluster: "Cluster | None", options: ClassOptions) -> str:
    """Of wherever students' code will run. Raises UserError if that is not safe enough."""
    site = cluster or runner.sandbox
    if site.level == "none" and not options.unconfined:
        where = "the cluster's workers" if cluster else "this machine"
        raise UserError(_unconfined_warning(where, site.shortfalls))
    return site.level


def _find(
    location: Location, book: Gradebook, paths: Sequence[Path], rows: Sequence[Row]
) -> Identified:
    people = {row.id: row.own_people for row in rows}
    hand_ins = discover(paths, book.assignment, book.deadline, people, book.last_day)
    found = identify(hand_ins, paths, location.course, rows, book.settings.origins)
    book.check_marks(found.origins)
    return found


def _grade_all(
    grader: MemberGrader, hand_ins: Sequence[HandIn], map_tasks: _MapTasks, jobs: int | None
) -> Iterator[MemberResult]:
    postponed = set()
    for result in map_tasks(grader.grade, hand_ins, jobs, grader.give_up):
        if result.postponed:
            postponed.add(result.id)
        else:
            yield result
    # One at a time and at the end, since a classmate's code may be what filled the disk or memory.
    again = [hand_in for hand_in in hand_ins if hand_in.receipt.id in postponed]
    yield from map_tasks(replace(grader, last_try=True).grade, again, 1, grader.give_up)


def _unconfined_warning(where: str, shortfalls: Sequence[str]) -> str:
    why = f" ({'; '.join(shortfalls)})" if shortfalls else ""
    return (
        f"Students' code cannot be confined on {where}{why}, so it could read the answers "
        "and your own files. Grade on Linux, or add --unconfined if you trust these hand-ins."
    )
