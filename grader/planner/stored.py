"""A plan as a file, for handouts and autograder bundles. Later releases must go on reading it."""

import json
from dataclasses import dataclass

# Imported so that their records can be read.
import grader.kinds.registry
import grader.rules.registry  # noqa: F401
from grader.errors import UserError
from grader.plan.model import Plan
from grader.planner.format_1 import upgrade
from grader.records import NewerFormat, from_json, to_json

FORMAT = 2


@dataclass(frozen=True)
class _Stored:
    format: int
    plan: Plan


def dump_plan(plan: Plan) -> bytes:
    return to_json(_Stored(FORMAT, plan)).encode("ascii")


def load_plan(data: bytes, name: str) -> Plan:
    try:
        stored = json.loads(data)
        if stored["format"] > FORMAT:
            raise NewerFormat
        if stored["format"] == 1:
            upgrade(stored["plan"])
            return from_json(Plan, json.dumps(stored["plan"]))
        return from_json(_Stored, data).plan
    except NewerFormat:
        advice = "Please update the grader, and try again."
        raise UserError(f"{name} was made by a newer grader. {advice}") from None
    except (ValueError, TypeError, KeyError, AttributeError, SyntaxError):
        raise UserError(f"{name} is damaged. Download it again.") from None
