"""What the course's rules on format and lateness mean for one hand-in."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, timezone, tzinfo
from fractions import Fraction

from grader.intake.model import Receipt, is_late
from grader.scoring.marks import StudentMarks
from grader.scoring.points import percent
from grader.spec.policy import Form, Policy
from grader.spec.times import find_zone

_DAY, _MINUTE = timedelta(days=1), timedelta(minutes=1)
_FORMS: dict[Form, str] = {
    "zip": "a zip file",
    "tar": "a tar file",
    "file": "a single file",
    "folder": "a folder",
}


@dataclass(frozen=True)
class Ruling:
    due: datetime | None = None
    late: bool = False
    rejection: str = ""
    late_share: Fraction = Fraction(0)  # of the total
    late_reason: str = ""
    class_due: datetime | None = None  # `due`, but for an extension


def deadline(policy: Policy, marks: StudentMarks, due: datetime | None) -> datetime | None:
    """The last minute in which this student's work is on time, with the grace period."""
    own_due = _own_due(policy, marks, due)
    return _with_grace(policy, own_due) if own_due else None


def last_day(policy: Policy, marks: StudentMarks, due: datetime | None) -> datetime | None:
    """The last minute in which this student's late work is accepted, if there is one."""
    own_due = _own_due(policy, marks, due)
    if own_due is None or marks.waives("waive late"):
        return None
    if policy.late_days is None:
        return _with_grace(policy, policy.late_until) if policy.late_until else None
    start, days = _with_grace(policy, own_due), policy.late_days * _DAY
    ends = [start.astimezone(zone) + days for zone in _zones(policy, start)]
    return max(ends, key=datetime.timestamp)


def extension_is_early(policy: Policy, marks: StudentMarks, due: datetime | None) -> bool:
    """Whether this student's extension ends before the class's deadline, and so does nothing."""
    extension, class_due = marks.time("extend"), due or policy.due
    if extension is None or class_due is None:
        return False
    return extension.timestamp() < class_due.timestamp()


def rule(policy: Policy, receipt: Receipt, marks: StudentMarks, due: datetime | None) -> Ruling:
    own_due = _own_due(policy, marks, due)
    time = marks.time("handed in") or receipt.time
    excused = marks.waives("waive late")
    if time and own_due:
        days = _days_begun(policy, time, own_due)
        how_late = f"It was handed in {_span(_delay(policy, time, own_due))} after the deadline"
    else:
        days = int(receipt.marked_late and not marks.find("handed in"))
        how_late = "The course system marked it as late"
        # The system knew only its own deadline, so under another this may be on time.
        excused = excused or own_due != policy.due or policy.grace_minutes > 0

    wrong_format = "" if marks.waives("waive format") else _wrong_format(policy, receipt.form)
    ruling = Ruling(own_due, days > 0, wrong_format, class_due=due or policy.due)
    if not days or excused:
        return ruling
    if policy.late == "reject" or is_late(time, last_day(policy, marks, due)):
        too_late = f"{how_late}, and {_limit_on_late_work(policy)}."
        return replace(ruling, rejection=f"{wrong_format} {too_late}".strip())
    if policy.late == "flag":
        return ruling
    share = min(policy.late_cost * days, Fraction(1))
    reason = f"{how_late}, which costs {percent(share)} ({percent(policy.late_cost)} a day)."
    return replace(ruling, late_share=share, late_reason=reason)


def another_attempt_counts(
    attempts: Sequence[datetime], due: datetime | None, last: datetime | None = None
) -> bool:
    """Whether a deadline or a `last` day that has moved favours another than the first attempt."""
    best = [time for time in attempts if not is_late(time, due)]
    if last and not best:
        best = [time for time in attempts if not is_late(time, last)]
    return bool(best) and max(best) != attempts[0]


def _own_due(policy: Policy, marks: StudentMarks, due: datetime | None) -> datetime | None:
    """The student's extension, or else the `due` that staff gave, or else the spec's."""
    extension = None if extension_is_early(policy, marks, due) else marks.time("extend")
    return extension or due or policy.due


def _with_grace(policy: Policy, due: datetime) -> datetime:
    return (due.astimezone(timezone.utc) + policy.grace_minutes * _MINUTE).astimezone(due.tzinfo)


def _wrong_format(policy: Policy, form: Form) -> str:
    if form == "folder" or form in policy.accept:
        return ""
    wanted = [_FORMS[form] for form in policy.accept if form != "folder"] or [_FORMS["folder"]]
    return f"It was handed in as {_FORMS[form]}, but it must be {' or '.join(wanted)}."


def _limit_on_late_work(policy: Policy) -> str:
    if policy.late_days is not None:
        return f"late work is accepted for only {_span(policy.late_days * _DAY)}"
    if policy.late_until:
        return f"late work was accepted only until {policy.late_until:%Y-%m-%d %H:%M}"
    return "late work is not accepted"


def _days_begun(policy: Policy, time: datetime, due: datetime) -> int:
    """Each day ends as leniently as the deadline: after its whole minute, and the grace period."""
    last_minute = _with_grace(policy, due).replace(second=0, microsecond=0)
    if not is_late(time, last_minute):
        return 0
    return (_delay(policy, time, last_minute) - _MINUTE) // _DAY + 1


def _delay(policy: Policy, time: datetime, due: datetime) -> timedelta:
    """How long after `due` it is. The hour that the clocks repeat in autumn starts no new day."""
    elapsed = time - due.astimezone(timezone.utc)
    if elapsed < _DAY:
        return elapsed
    return min(time.astimezone(zone) - due.astimezone(zone) for zone in _zones(policy, due))


def _zones(policy: Policy, due: datetime) -> list[tzinfo]:
    """Those in which days are counted. Within a zone, datetimes add and subtract by its clock."""
    zones: list[tzinfo] = [timezone.utc, due.tzinfo or timezone.utc]
    with contextlib.suppress(ValueError):  # an autograder's machine may have no zone database
        zones.append(find_zone(policy.timezone))
    return zones


def _span(delay: timedelta) -> str:
    hours, minutes = divmod(delay // _MINUTE, 60)
    days, hours = divmod(hours, 24)
    counts = {"day": days, "hour": hours, "minute": minutes}
    return " ".join(f"{n} {unit}{'s' * (n != 1)}" for unit, n in counts.items() if n)
