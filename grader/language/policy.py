"""The keys of an assignment that say when and in which form work is handed in."""

import re
from datetime import datetime

from grader.spec.policy import Policy
from grader.spec.scalars import COST, LATE, MINUTES, ZONE, choice
from grader.spec.shapes import Fields, Key, ListOf, Scalar
from grader.spec.times import parse_time

# Read once the time zone is known.
_TIME = Scalar("a time", str.strip, {"type": "string"})

POLICY_KEYS = {
    "due": Key(_TIME, "The deadline: `2030-10-15 22:00`."),
    "timezone": Key(ZONE, "Of `due`, and of times that carry no zone. Default: UTC."),
    "late": Key(LATE, "`flag`, `reject` or `10% per day`."),
    "grace": Key(MINUTES, "Work that is at most this late is on time: `15 minutes`."),
    "late_until": Key(_TIME, "The last day for late work: `3 days`, or `2030-10-18 22:00`."),
    "accept": Key(ListOf(choice("zip", "tar", "file", "folder")), "The forms of a hand-in."),
    "renamed": Key(COST, "The cost of a changed file name. Default: note."),
}


def build_policy(fields: Fields) -> Policy:
    late, late_cost = fields.get("late", (Policy.late, Policy.late_cost))
    due = _time(fields, "due")
    late_days = _late_days(fields)
    policy = Policy(
        due=due,
        late=late,
        late_cost=late_cost,
        accept=tuple(dict.fromkeys((*fields.get("accept", Policy.accept), "folder"))),
        grace_minutes=fields.get("grace", Policy.grace_minutes),
        late_until=None if late_days else _time(fields, "late_until", near=due),
        late_days=late_days,
        **fields.only("timezone", "renamed"),
    )
    if "late_until" in fields and late == "reject":
        fields.refuse(
            "late_until",
            "`late: reject` accepts no late work, so `late_until` would do nothing. "
            "Write `late: flag`, or a cost like `late: 10% per day`.",
        )
    elif due and policy.late_until and policy.late_until < due:
        fields.refuse("late_until", "`late_until` is before `due`. Write a later time.")
    return policy


def _late_days(fields: Fields) -> int | None:
    found = re.fullmatch(r"([1-9][0-9]{0,3}) ?days?", fields.get("late_until", "").lower())
    return int(found[1]) if found else None


def _time(fields: Fields, key: str, near: datetime | None = None) -> datetime | None:
    if not fields.get(key):
        return None
    try:
        return parse_time(fields.get(key), fields.get("timezone", Policy.timezone), near)
    except ValueError as error:
        other_form = " Or write whole days, like `3 days`." if key == "late_until" else ""
        fields.refuse(key, f"In `{key}`: {error}{other_form}")
        return None
