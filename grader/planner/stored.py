"""A plan as a file, for handouts and autograder bundles. Later releases must go on reading it."""

import json
from dataclasses import dataclass

from grader.errors import UserError
from grader.plan.model import Plan
from grader.records import from_json, to_json

FORMAT = 1


@dataclass(frozen=True)
class _Stored:
    format: int
    plan: Plan


def dump_plan(plan: Plan) -> bytes:
    return to_json(_Stored(FORMAT, plan)).encode("ascii")


def load_plan(data: bytes, name: str) -> Plan:
    try:
        if json.loads(data)["format"] > FORMAT:
            raise UserError(f"{name} was made by a newer grader. Upgrade yours, and try again.")
        return from_json(_Stored, data).plan
    except (ValueError, TypeError, KeyError):
        raise UserError(f"{name} is damaged. Download it again.") from None
