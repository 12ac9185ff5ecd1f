"""Grades a class, from the paths that staff name to the class page."""

import contextlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from grader.discovery.discover import discover
from grader.errors import UserError
from grader.files import remove_drafts, write_file
from grader.gradebook import Gradebook
from grader.grading.class_member import Clerk, LocalJudging
from grader.grading.planning import course_cache, plan_for, refuse_own_reference
from grader.grading.pool import share
from grader.reports.rows import Row
from grader.runner.runner import Runner
from grader.spec.course import Location, course_secrets

Progress = Callable[[int], contextlib.AbstractContextManager[Callable[[], None]]]


@dataclass(frozen=True)
class Options:
    jobs: int | None = None
    cache: bool = True
    unconfined: bool = False
    cluster: str | None = None  # a Dask scheduler's address


@dataclass(frozen=True)
class ClassResult:
    rows: list[Row]
    previous: list[Row]  # as they stood before this run
    ids: set[str]  # of this run; other rows are classmates' from earlier runs


def grade_class(
    location: Location, book: Gradebook, paths: Sequence[Path], options: Options, progress: Progress
) -> ClassResult:
    hidden = [*course_secrets(location), *paths, book.out]
    for path in paths:
        refuse_own_reference(path, location)
    cache = course_cache(location, enabled=options.cache)
    with contextlib.ExitStack() as stack:
        with Runner(hidden) as runner:
            previous = book.previous_rows()
            earlier = {row.id: row.people for row in previous}
            hand_ins = discover(paths, book.assignment, book.deadline, earlier)
            book.check_marks(hand_in.receipt.id for hand_in in hand_ins)
            cluster = None
            if options.cluster is not None:
                from grader.grading.cluster import connect  # Dask takes a second to import

                cluster = stack.enter_context(connect(options.cluster, hidden))
            site = cluster or runner.sandbox
            level = site.level
            if level == "none" and not options.unconfined:
                where = "the cluster's workers" if cluster else "this machine"
                raise UserError(_unconfined_warning(where, site.shortfalls))
            plan = plan_for(location, book.assignment, runner, cache)

        stamps = _take_stamps(book.out, previous if options.cache else [])
        local = stack.enter_context(contextlib.closing(LocalJudging(plan, hidden, level)))
        judging = cluster.judging(plan) if cluster else local
        spread = cluster.share if cluster else share
        clerk = Clerk(plan, judging, cache, book, dict(stamps))
        give_up = partial(clerk.give_up, cause="The process that was judging this hand-in died.")
        rows = []
        with progress(len(hand_ins)) as advance:
            for done in spread(clerk.process, hand_ins, options.jobs, give_up):
                stamps[done.id] = done.stamp
                rows += [done.row] if done.row else []
                advance()
    everyone = book.finish(sorted(rows, key=lambda row: row.id))
    write_file(_stamps_file(book.out), json.dumps(stamps, sort_keys=True))
    return ClassResult(everyone, previous, {hand_in.receipt.id for hand_in in hand_ins})


def _stamps_file(out: Path) -> Path:
    return out / "staff" / "stamps.json"


def _take_stamps(out: Path, rows: Sequence[Row]) -> dict[str, str]:
    """What these rows' outputs were made from. The file is gone until the run has ended well."""
    try:
        stamps = json.loads(_stamps_file(out).read_bytes())
        _stamps_file(out).unlink()
        return {row.id: stamps[row.id] for row in rows if row.id in stamps}
    except (OSError, ValueError, TypeError):
        remove_drafts(out / "students")  # the last run may have been killed
        remove_drafts(out / "staff")
        return {}


def _unconfined_warning(where: str, shortfalls: Sequence[str]) -> str:
    why = f" ({'; '.join(shortfalls)})" if shortfalls else ""
    return (
        f"Students' code cannot be confined on {where}{why}, so it could read the answers "
        "and your own files. Grade on Linux, or add --unconfined if you trust these hand-ins."
    )
