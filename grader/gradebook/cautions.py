"""Why the scores in a reports folder may not be final, and what to do about it."""

from collections import Counter
from collections.abc import Sequence

from grader.intake.duplicates import shared_identifiers
from grader.marks.row import student_key
from grader.marks.sheet import MarkSheet
from grader.reports.class_record import ClassRecord
from grader.reports.rows import Row
from grader.scoring.marks import WITH_POINTS
from grader.scoring.policy import another_attempt_counts, deadline, extension_is_early, last_day
from grader.spec.policy import Policy

_MOST_NAMED = 20


def cautions(record: ClassRecord, marks: MarkSheet, policy: Policy) -> list[str]:
    rows, settings = record.rows, record.settings
    namesakes = Counter(student_key(row.id) for row in rows)

    def wrong_attempt(row: Row) -> bool:
        terms = (policy, marks.of(row.id), settings.dues.get(row.id))
        return another_attempt_counts(row.attempts, deadline(*terms), last_day(*terms))

    def early_extension(row: Row) -> bool:
        return extension_is_early(policy, marks.of(row.id), settings.dues.get(row.id))

    ids_by_cause: dict[str, Sequence[str]] = {
        "Marks that do not count, since no hand-in in these reports has the ID": [
            entry.student
            for entry in marks.entries()
            if entry.mark.action in WITH_POINTS and student_key(entry.student) not in namesakes
        ],
        "Under the present deadline another attempt counts, so run `grader grade` again": [
            row.id for row in rows if wrong_attempt(row)
        ],
        "These have an extension that ends before the class's deadline, so it changes nothing": [
            row.id for row in rows if early_extension(row)
        ],
        "The tests have changed since these were judged, so run `grader grade` on them again": [
            row.id for row in rows if any(flag.need == "outdated" for flag in row.flags)
        ],
        "These have no score, and their own pages are old, so run `grader grade` on them again": [
            row.id for row in rows if row.id not in record.stamps
        ],
        "A run of `grader grade` on these has not ended. If it was stopped, run it again, or "
        "delete the reports' folder to start afresh": settings.unfinished,
        "The roster lists these twice, for students who differ otherwise, so they can match "
        "nobody": shared_identifiers(settings.roster),
        "These IDs share their marks, since they differ only in case. Delete the reports' folder "
        "and grade them in one run": [row.id for row in rows if namesakes[student_key(row.id)] > 1],
    }
    return [f"{cause}: {listed(ids)}" for cause, ids in ids_by_cause.items() if ids]


def listed(names: Sequence[str]) -> str:
    distinct = sorted(set(names))
    more = f" and {len(distinct) - _MOST_NAMED:,} more" if len(distinct) > _MOST_NAMED else ""
    return "; ".join(distinct[:_MOST_NAMED]) + more
