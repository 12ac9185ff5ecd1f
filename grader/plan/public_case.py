"""Cuts a case down to what a student may hold."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from grader.plan.case import Case
from grader.plan.model import Statement
from grader.values.codec import decode, encode


def public_case(
    case: Case, statements: Sequence[Statement], checked: Collection[str] | None
) -> Case:
    """`checked` holds the names that the test's `check` reads, if it has one."""
    effects = [
        _effect(written, statement, checked is not None)
        for written, statement in zip(json.loads(case.expected[1:]), statements, strict=True)
    ]
    return Case(
        case.variables,
        private=renamed(case.private, {name: name for name in checked or ()}),
        typed=case.typed,
        # With spaces, unlike any line that a worker writes: an equal line passes unexamined, and
        # one that lacks the reference's output must not.
        expected=f"={json.dumps(effects)}",
        steps=case.steps,
        given=case.given,
        holds=case.holds,
    )


def renamed(encoded: str, names: Mapping[str, str]) -> str:
    """Only the values that `names` has a name for."""
    values = decode(encoded) if encoded else {}
    kept = {names[name]: value for name, value in values.items() if name in names}
    return encode(kept) if kept else ""


def _effect(written: list[Any], statement: Statement, checked: bool) -> list[Any]:
    """Only as much of what the reference did as is compared."""
    padded: list[Any] = [*written, "", "", None]  # a worker writes a lone value when that is all
    value, output, shown, error = padded[:4]
    if error:
        types, _, sites = error
        # Of the traceback, all that counts is whether it reached into the solution.
        error = [types, "", [["", 0, ""]] if sites else []]
    return [
        value if checked or statement.compare != "output" else None,
        output if statement.compare != "value" and not checked else "",
        shown if statement.as_repr else "",
        error,
        None,
    ]
