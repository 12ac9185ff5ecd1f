"""What the course's rules on format and lateness mean for one hand-in."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from fractions import Fraction

from grader.intake.model import Receipt, is_late
from grader.scoring.marks import StudentMarks
from grader.scoring.points import percent
from grader.spec.policy import Form, Policy

_DAY = timedelta(days=1)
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


def deadline(policy: Policy, marks: StudentMarks, due: datetime | None) -> datetime | None:
    """The student's extension, or else the `due` that staff gave, or else the spec's."""
    return marks.time("extend") or due or policy.due


def rule(policy: Policy, receipt: Receipt, marks: StudentMarks, due: datetime | None) -> Ruling:
    own_due = deadline(policy, marks, due)
    time = marks.time("handed in") or receipt.time
    excused = marks.waives("waive late")
    if time and own_due:
        days = _days_begun(time, own_due)
        how_late = f"It was handed in {_span(time, own_due)} after the deadline"
    else:
        days = int(receipt.marked_late and not marks.find("handed in"))
        how_late = "The course system marked it as late"
        # The system knew only its own deadline, so under another this may be on time.
        excused = excused or own_due != policy.due

    rejections = [] if marks.waives("waive format") else _wrong_format(policy, receipt.form)
    if not days or excused or policy.late == "flag":
        return Ruling(own_due, days > 0, " ".join(rejections))
    if policy.late == "reject":
        rejections.append(f"{how_late}, and late work is not accepted.")
        return Ruling(own_due, True, " ".join(rejections))
    share = min(policy.late_cost * days, Fraction(1))
    reason = f"{how_late}, which costs {percent(share)} ({percent(policy.late_cost)} a day)."
    return Ruling(own_due, True, " ".join(rejections), share, reason)


def another_attempt_counts(attempts: Sequence[datetime], due: datetime | None) -> bool:
    """Whether a deadline that has moved now favours another than the first of `attempts`."""
    on_time = [time for time in attempts if not is_late(time, due)]
    return bool(on_time) and max(on_time) != attempts[0]


def _wrong_format(policy: Policy, form: Form) -> list[str]:
    if form == "folder" or form in policy.accept:
        return []
    wanted = [_FORMS[form] for form in policy.accept if form != "folder"] or [_FORMS["folder"]]
    return [f"It was handed in as {_FORMS[form]}, but it must be {' or '.join(wanted)}."]


def _days_begun(time: datetime, due: datetime) -> int:
    """Days of 24 hours, each ending as leniently as the deadline itself does."""
    if not is_late(time, due):
        return 0
    due = due.astimezone(timezone.utc)
    whole = math.floor((time - due) / _DAY)
    return whole + is_late(time, due + whole * _DAY)


def _span(time: datetime, due: datetime) -> str:
    hours, minutes = divmod((time - due.astimezone(timezone.utc)) // timedelta(minutes=1), 60)
    days, hours = divmod(hours, 24)
    counts = {"day": days, "hour": hours, "minute": minutes}
    return " ".join(f"{n} {unit}{'s' * (n != 1)}" for unit, n in counts.items() if n)
