"""The keys of an assignment that say when and in which form work is handed in."""

from datetime import datetime

from grader.spec.policy import Policy
from grader.spec.scalars import COST, LATE, ZONE, choice
from grader.spec.shapes import Fields, Key, ListOf, Scalar
from grader.spec.times import parse_time

POLICY_KEYS = {
    "due": Key(
        Scalar("a time", str.strip, {"type": "string"}), "The deadline: `2030-10-15 22:00`."
    ),
    "timezone": Key(ZONE, "Of `due`, and of times that carry no zone. Default: UTC."),
    "late": Key(LATE, "`flag`, `reject` or `10% per day`."),
    "accept": Key(ListOf(choice("zip", "tar", "file", "folder")), "The forms of a hand-in."),
    "renamed": Key(COST, "The cost of a changed file name. Default: note."),
}


def build_policy(fields: Fields) -> Policy:
    late, late_cost = fields.get("late", (Policy.late, Policy.late_cost))
    return Policy(
        due=_due(fields),
        late=late,
        late_cost=late_cost,
        accept=tuple(dict.fromkeys((*fields.get("accept", Policy.accept), "folder"))),
        **fields.only("timezone", "renamed"),
    )


def _due(fields: Fields) -> datetime | None:
    if not fields.get("due"):
        return None
    try:
        return parse_time(fields.get("due"), fields.get("timezone", Policy.timezone))
    except ValueError as error:
        fields.refuse("due", f"In `due`: {error}")
        return None
