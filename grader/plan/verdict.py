"""Decides whether the outcome of one case is right. Only a positive answer passes."""

from collections.abc import Iterable
from operator import length_hint
from typing import Any, Literal, NamedTuple

from grader.errors import GraderError
from grader.plan.case import Case
from grader.plan.model import PlannedTest, Statement
from grader.plan.support import Support
from grader.runner.messages import Effect, Halted, Result
from grader.spec.model import Test
from grader.values.compare import same

About = Literal["halted", "raised", "not raised", "value", "output", "refused"]


class Mismatch(NamedTuple):
    """The first statement of a case that went wrong."""

    case: Case
    statement: int
    about: About
    expected: Effect
    actual: Effect
    refusal: str = ""  # a validator's own words


class BrokenValidator(GraderError):
    """A `check` crashed, or gave something that is no verdict."""


def mismatch(planned: PlannedTest, case: Case, result: Result, support: Support) -> Mismatch | None:
    if result.line == case.expected.encode("ascii"):
        return None  # the plan has seen the reference pass
    return examine(planned, case, result.effects, support)


def examine(
    planned: PlannedTest, case: Case, effects: list[Effect], support: Support
) -> Mismatch | None:
    test = planned.test
    for index, expected in enumerate(case.expected_effects()):
        statement = planned.statements[index]
        actual = effects[index] if index < len(effects) else Effect(halted=Halted("garbled", []))
        if ends_normally(test, statement, actual):
            actual = actual._replace(raised=None)
        if ends_normally(test, statement, expected):
            expected = expected._replace(raised=None)
        about = _difference(test, statement, expected, actual)
        refusal = ""
        if not about and test.check and not expected.raised:
            accepted, refusal = _validate(test, case, expected, actual, support)
            about = None if accepted else "refused"
        if about:
            return Mismatch(case, index, about, expected, actual, refusal)
    return None


def ends_normally(test: Test, statement: Statement, effect: Effect) -> bool:
    """A program that is judged by what it prints may finish with `sys.exit()`."""
    exited = effect.raised is not None and "SystemExit" in effect.raised.types
    return (
        exited
        and test.raises != "SystemExit"
        and (bool(test.check) or statement.compare == "output")
    )


def _difference(test: Test, statement: Statement, expected: Effect, actual: Effect) -> About | None:
    if actual.halted:
        return "halted"
    if expected.raised:
        if not actual.raised:
            return "not raised"
        wanted = test.raises.rpartition(".")[2] or expected.raised.types[0]
        # A call that never got into the student's code has not raised anything of theirs.
        entered = bool(actual.raised.sites) or not expected.raised.sites
        return None if wanted in actual.raised.types and entered else "raised"
    if actual.raised:
        return "raised"
    if test.check:
        return None
    if statement.compare != "output" and not (
        expected.shown == actual.shown
        if statement.as_repr
        else same(expected.value, actual.value, test.order, test.tolerance)
    ):
        return "value"
    return "output" if statement.compare != "value" and expected.output != actual.output else None


def _validate(
    test: Test, case: Case, expected: Effect, actual: Effect, support: Support
) -> tuple[bool, str]:
    outcome = {"result": actual.value, "output": actual.output, "expected": expected.value}
    unforeseen = _shape(actual.value) != _shape(expected.value)
    other_length = length_hint(actual.value) != length_hint(expected.value)
    try:
        verdict = support.evaluate(test.check, case.scope() | outcome)
    except AssertionError as refusal:
        return False, str(refusal)
    except Exception as error:
        if unforeseen or (isinstance(error, IndexError | ValueError) and other_length):
            return False, ""
        # Its message is left out, since it may quote a secret input.
        raise BrokenValidator(
            f"`check` of the test {test.name!r} crashed ({type(error).__name__})."
        ) from error
    if isinstance(verdict, str):
        return False, verdict
    if callable(verdict):
        raise BrokenValidator("`check` must call its function, as in `is_sorted(result)`.")
    if isinstance(verdict, Iterable) and verdict:  # Python holds `(False, "why")` to be true
        kind = type(verdict).__name__
        raise BrokenValidator(f"`check` gave a {kind}. It must give True, False or a sentence.")
    return bool(verdict), ""


def _shape(value: Any) -> object:
    """The types in a value, and the lengths of its inner sequences."""
    if isinstance(value, dict):
        value = [*value.items()]
        return dict, frozenset(map(_shape, value))
    if type(value) in (list, tuple, set, frozenset):
        inner = {(_shape(item), len(item) if type(item) in (list, tuple) else 0) for item in value}
        return type(value), frozenset(inner)
    return type(value)
